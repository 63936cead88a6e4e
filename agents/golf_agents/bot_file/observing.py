"""Any observer's numbers, computed inside the ONNX file from its inputs."""

from collections.abc import Callable
from functools import partial

from golf_agents.bot_file.extended import extended_observation
from golf_agents.bot_file.features import Features
from golf_agents.bot_file.graph import Value
from golf_env.observers.raw import NUMBERS, further_fields, slot_fields


def raw_observation(features: Features, remembers: bool = True) -> Value:
    """It mirrors `golf_env.observers.raw`."""
    rules, graph, given = features.rules, features.graph, features.given
    most = rules.player_counts[-1]
    numbers = {
        **given,
        **{name: given[name] + 1 for name in ("top", "drawn", "round", "power", "given")},
        **{
            name: (features.seats.equals(given[name]) * (features.order + 1)).sum(1, keep=True)
            for name in ("closer", "target")
        },
        "players": features.players,
        "mover": features.players * 0 + 1,
    }
    viewers = features.padded(graph.node("Transpose", given["seen_by"], perm=[0, 1, 3, 2]), most, axis=2)
    planes = {
        **given,
        "cards": given["cards"] + 1 if remembers else (given["cards"] + 1) * given["face_up"],
        **{f"seen_by_{n}": viewers.pick(n, 2) for n in range(most)},
    }
    seats = graph.join([given["totals"].unsqueeze(2), *(planes[name] for name in slot_fields(rules))], 2)
    marked = [given["marked"]] if rules.exchange_sets else []
    parts = [
        features.row(numbers, NUMBERS),
        given["discards"] if remembers else given["discards"] * 0,
        *marked,
        features.padded(seats, most).reshape(0, -1),
        *(features.padded(given[name].unsqueeze(2), most).reshape(0, -1) for name in further_fields(rules)),
    ]
    return graph.join(parts, 1)


OBSERVATIONS: dict[str, Callable[[Features], Value]] = {
    "features-1": Features.observation,
    "features-2": extended_observation,
    "raw-1": raw_observation,
    "table-1": partial(raw_observation, remembers=False),
}
"""By the observer's name."""
