"""The names of ranks, and the other ways in which people spell them."""

from collections.abc import Collection

from golf_env.errors import GolfError

_FACES_BY_NUMBER = {"1": "A", "11": "J", "12": "Q", "13": "K"}
_PLACES = {"A": 1, "J": 11, "Q": 12, "K": 13, "X": 1_000_000}


def rank_order(rank: str) -> tuple[int, str]:
    """Sorts ranks as a new pack lies: A, 2 to 10, J, Q, K, then jokers."""
    return _PLACES[rank] if rank in _PLACES else int(rank), rank


def read_rank(spelling: object, ranks: Collection[str]) -> str:
    """The one of `ranks` that `spelling` means."""
    name = str(spelling).strip().upper()
    if name not in ranks:
        name = _FACES_BY_NUMBER.get(name, name)
    if name not in ranks:
        raise GolfError(f"{spelling!r} is not a rank of this deck; choose from {' '.join(ranks)}")
    return name
