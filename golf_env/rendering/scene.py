"""What a rendering shows. One seat's scene is made from its view, so it can show no secret."""

from typing import NamedTuple

from golf_env.tables import Tables
from golf_env.views.writing import View


class Card(NamedTuple):
    rank: str | None
    """None if the viewer does not know it."""
    face_up: bool
    locked: bool = False
    gone: bool = False


class Seat(NamedTuple):
    name: str
    note: str
    to_move: bool
    rows: list[list[Card]]


class Scene(NamedTuple):
    title: str
    caption: str
    seats: list[Seat]
    stock: int
    top: Card | None
    drawn: Card | None


def scene_of(tables: Tables, row: int, viewer: int | None) -> Scene:
    """The table as the seat `viewer` knows it; for None, with every card shown."""
    rules, table = tables.rules, tables.state[row]
    mover, over = int(table["public"]["mover"]), bool(table["public"]["over"])
    view = tables.view(row, mover if viewer is None else viewer)
    seats = []
    for seat, hand in enumerate(view["hands"]):
        cards = [
            Card(slot["card"], slot["face_up"], slot["locked"] and not over, slot.get("gone", False))
            for slot in hand
        ]
        if viewer is None:
            ranks = table["cards"][seat, : rules.slots]
            cards = [card._replace(rank=rules.ranks[rank]) for card, rank in zip(cards, ranks, strict=True)]
        notes = {
            f"scores {table['scores'][seat]}": over,
            "closer": view["closer"] == seat and not over,
            f"total {view['totals'][seat]}": table["public"]["match"]["deals"] > 1,
        }
        seats.append(
            Seat(
                f"player_{seat}",
                ", ".join(note for note, applies in notes.items() if applies),
                seat == mover and not over,
                [cards[start : start + rules.columns] for start in range(0, rules.slots, rules.columns)],
            )
        )
    shown = "all cards shown" if viewer is None or over else f"seen by player_{viewer}"
    return Scene(
        f"{rules.base}, {_progress(view, over, bool(table['hit_limit']))}, {shown}",
        "player_{seat}: {move}".format(**view["history"][-1]) if view["history"] else "a new deal",
        seats,
        view["stock"],
        Card(view["discards"][-1], face_up=True) if view["discards"] else None,
        Card(view["drawn"], face_up=False) if view["phase"] == "drawn" else None,
    )


def _progress(view: View, over: bool, hit_limit: bool) -> str:
    if over:
        return "ended by the round limit" if hit_limit else "deal over"
    if view["closer"] is not None:
        return "last turns"
    return "opening" if view["phase"] == "opening" else f"round {view['round'] + 1}"
