"""How two sets of rules differ, and whether a bot trained for one can play the other."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from pydantic import BaseModel

from golf_env.rules.model import Rules

_TOLD_APART = ("rows", "columns", "deck", "double_deck_from", "values", "powers", "combinations")


def differences(a: Rules, b: Rules) -> list[str]:
    """How a deal under `b` differs from one under `a`, as in `value of K (values): 10 instead of 0`.

    The number of players, the limits of a match, the starter and the base's name do not count.
    """
    shared = [rank for rank in a.ranks if rank in b.ranks]
    return [
        *_grid(a, b),
        *_ranks(a, b),
        *_copies(a, b),
        *_by_rank(a, b, "values", shared),
        *_by_rank(a, b, "powers", shared),
        *_options(a.combinations, b.combinations, "combinations.", ()),
        *_options(a, b, "", (*Rules.of_scope("match"), *_TOLD_APART)),
    ]


def changes(a: Rules, b: Rules) -> list[str]:
    """Every option in which `b` differs from `a`, those of the match and the table too."""
    found: list[str] = []
    for key, field in Rules.model_fields.items():
        old, new = getattr(a, key), getattr(b, key)
        if isinstance(old, BaseModel):
            found += _options(old, new, f"{key}.", ())
        elif key == "deck":
            absent = dict.fromkeys((*a.ranks, *b.ranks), 0)
            found += _changed_copies({**absent, **old}, {**absent, **new}, "")
        elif key in ("values", "powers"):
            found += _by_rank(a, b, key, b.ranks)
        elif old != new and key != "base":
            found.append(_change(field.title, key, old, new))
    return found


def obstacles(trained_for: Rules, asked: Rules) -> list[str]:
    """The differences that keep a bot trained for some rules from playing others, at `asked.players`."""
    found = [*_grid(trained_for, asked), *_ranks(trained_for, asked)]
    if _added_moves(trained_for) != _added_moves(asked):
        moves = (_in_words(_added_moves(rules)) for rules in (asked, trained_for))
        found.append("further moves (powers, exchange_sets): {} instead of {}".format(*moves))
    for key in Rules.of_scope("learned", "tied"):
        was, now = bool(getattr(trained_for, key)), bool(getattr(asked, key))
        if now > was or (was > now and key in Rules.of_scope("tied")):
            title = Rules.model_fields[key].title
            found.append(f"{title} ({key}): the bot learned a game {'with' if was else 'without'} that")
    players, counts = asked.players, trained_for.player_counts
    if players not in counts:
        return [*found, f"players: {players}, but the bot plays tables of {counts[0]} to {counts[-1]}"]
    known = _deck(trained_for, players)
    more = {rank: n for rank, n in _deck(asked, players).items() if n > known.get(rank, n)}
    return [*found, *_changed_copies(known, more, f" with {players} players")]


def _added_moves(rules: Rules) -> tuple[str, ...]:
    """The verbs that only some rules have. They lengthen the table of moves, to which a bot is tied."""
    spies, swaps = (power in rules.powers.values() for power in ("spy", "swap"))
    verbs = {"target": spies or swaps, "spy": spies, "give": swaps, "get": swaps, "mark": rules.exchange_sets}
    return tuple(verb for verb, is_added in verbs.items() if is_added)


def _by_rank(a: Rules, b: Rules, key: str, ranks: Iterable[str]) -> Iterator[str]:
    for rank in ranks:
        old, new = getattr(a, key).get(rank) if rank in a.ranks else None, getattr(b, key).get(rank)
        if old != new:
            yield _change(f"{key.removesuffix('s')} of {rank}", key, old, new)


def _grid(a: Rules, b: Rules) -> Iterator[str]:
    if (a.rows, a.columns) != (b.rows, b.columns):
        yield f"grid (rows, columns): {b.rows}x{b.columns} instead of {a.rows}x{a.columns}"


def _ranks(a: Rules, b: Rules) -> Iterator[str]:
    if added := [rank for rank in b.ranks if rank not in a.ranks]:
        yield f"ranks (deck): {' '.join(added)} added"
    if removed := [rank for rank in a.ranks if rank not in b.ranks]:
        yield f"ranks (deck): {' '.join(removed)} removed"


def _copies(a: Rules, b: Rules) -> list[str]:
    """Doubling makes a deck depend on the table, so this compares every table that both rules seat."""
    shared = [players for players in a.player_counts if players in b.player_counts] or [b.min_players]
    for players in shared:
        where = "" if players == shared[0] else f" with {players} players"
        if found := _changed_copies(_deck(a, players), _deck(b, players), where):
            return found
    return []


def _deck(rules: Rules, players: int) -> dict[str, int]:
    return dict(zip(rules.ranks, rules.copies(players), strict=True))


def _changed_copies(old: dict[str, int], new: dict[str, int], where: str) -> list[str]:
    changes: dict[str, list[str]] = {}
    for rank, copies in new.items():
        if old.get(rank, copies) != copies:
            changes.setdefault(f"{copies} instead of {old[rank]}", []).append(rank)
    return [f"copies of {' '.join(ranks)}{where} (deck): {change}" for change, ranks in changes.items()]


def _options(a: BaseModel, b: BaseModel, prefix: str, skipped: Collection[str]) -> Iterator[str]:
    for key, field in type(a).model_fields.items():
        old, new = getattr(a, key), getattr(b, key)
        if key not in skipped and old != new:
            yield _change(field.title, prefix + key, old, new)


def _change(title: str | None, key: str, old: object, new: object) -> str:
    return f"{title} ({key}): {_in_words(new)} instead of {_in_words(old)}"


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, BaseModel):
        return f"({'; '.join(f'{key} {_in_words(each)}' for key, each in value.model_dump().items())})"
    if isinstance(value, Mapping):
        value = tuple(f"{_in_words(points)} for {count}" for count, points in value.items())
    if isinstance(value, tuple):
        value = ", ".join(map(str, value)) or None
    return "none" if value is None else str(value)
