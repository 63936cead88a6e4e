"""Lays a user's options over the rules that they start from."""

from collections.abc import Callable, Mapping
from typing import Any

from golf_env.documents.checking import build, tidy
from golf_env.documents.spelling import shown
from golf_env.errors import RulesError
from golf_env.rules.idle import without_idle_options
from golf_env.rules.model import Rules
from golf_env.rules.options import CHOSEN_OR_FIXED
from golf_env.rules.ranks import FACES_BY_NUMBER, has_suit, rank_name, rank_order


def override(rules: Rules, content: Mapping[str, Any], source: str) -> Rules:
    """`rules` with the options in `content`. Whether the result can be played is not checked here."""
    stated = tidy(Rules, content, source)
    merged = rules.as_file()
    try:
        _merge(merged, stated)
    except RulesError as error:
        raise RulesError(f"{source}: {error}") from None
    result = build(Rules, merged, source)
    if "players" not in stated:
        players = min(max(result.players, result.min_players), result.max_players)
        result = result.model_copy(update={"players": players})
    return without_idle_options(result, stated, source)


def _merge(merged: dict[str, Any], stated: dict[str, Any]) -> None:
    inherited = dict(merged)
    if "deck" in stated:
        merged["double_deck_from"] = None
    for pair in CHOSEN_OR_FIXED:
        if stated.keys() & pair:
            merged.update(dict.fromkeys(pair))
    merged.update(stated, base=inherited["base"])
    deck = merged["deck"] = _deck(inherited["deck"], stated.get("deck", {}))
    merged["values"] = _of_deck("values", inherited["values"], stated.get("values", {}), deck)
    if stated.get("powers"):
        merged["powers"] = _of_deck("powers", inherited["powers"], stated["powers"], deck)
    if isinstance(combinations := merged["combinations"] or {}, dict):
        merged["combinations"] = combinations and inherited["combinations"] | combinations
        if by_rank := (stated.get("combinations") or {}).get("by_rank"):
            merged["combinations"]["by_rank"] = _of_deck("combinations.by_rank", {}, by_rank, deck)


def _deck(inherited: dict[str, int], stated: dict[str, Any]) -> dict[str, Any]:
    """A removed rank stays, with no copies: without it, the base would bring the rank back."""

    def meaning(name: str) -> str:
        face = FACES_BY_NUMBER.get(name)
        is_face = name not in inherited and face in inherited and face not in map(rank_name, stated)
        return str(face) if is_face else name

    deck = inherited | _by_rank("deck", stated, meaning)
    return {rank: deck[rank] for rank in sorted(deck, key=rank_order)}


def _of_deck(
    key: str, inherited: dict[str, Any], stated: dict[str, Any], deck: dict[str, Any]
) -> dict[str, Any]:
    def meaning(name: str) -> str:
        rank = name if name in deck else FACES_BY_NUMBER.get(name, name)
        if rank not in deck:
            raise RulesError(f"{key}.{name}: has no effect: the deck has no {name}; add it under `deck`")
        return rank

    merged = inherited | _by_rank(key, stated, meaning)
    return {rank: merged[rank] for rank in deck if rank in merged}


def _by_rank(key: str, stated: dict[str, Any] | None, meaning: Callable[[str], str]) -> dict[str, Any]:
    if stated is None:
        raise RulesError(f"{key}: null is not a map; write it as {{K: 4, X: 2}}, or leave it out")
    by_rank: dict[str, Any] = {}
    for spelling, value in stated.items():
        name = rank_name(spelling)
        if name is None:
            raise RulesError(
                f"{key}: {shown(spelling)} is not a rank; write A, J, Q, K, X (a joker) or a whole number"
                " of up to three digits"
            )
        if has_suit(spelling):
            raise RulesError(f"{key}: {shown(spelling)} has a suit, but suits never matter; write {name}")
        if (rank := meaning(name)) in by_rank:
            raise RulesError(f"{key}.{rank}: duplicate rank, spelt {shown(spelling)}; keep one of the two")
        by_rank[rank] = value
    return by_rank
