"""The names of ranks, and the other ways in which people spell them."""

import re
from collections.abc import Collection

from golf_env.documents.spelling import NUMBER_WORDS, plain, shown
from golf_env.errors import GolfError

FACES_BY_NUMBER = {"1": "A", "11": "J", "12": "Q", "13": "K"}
_PLACES = {"A": 1, "J": 11, "Q": 12, "K": 13, "X": 1_000_000}
_WORDS = {
    **{word + end: str(number) for number, word in enumerate(NUMBER_WORDS) for end in ("", "s", "es")},
    **dict.fromkeys(("deuce", "deuces"), "2"),
    **dict.fromkeys(("a", "ace", "aces"), "A"),
    "t": "10",
    **dict.fromkeys(("j", "jack", "jacks", "knave", "knaves"), "J"),
    **dict.fromkeys(("q", "queen", "queens"), "Q"),
    **dict.fromkeys(("k", "king", "kings"), "K"),
    **dict.fromkeys(("x", "joker", "jokers", "star", *"*★☆⭐🌟🃏"), "X"),
}
_NUMBER = r"(?P<number>[-+]?[0-9]{1,3})(\.0*)?"
_WORD = f"(?P<word>{'|'.join(map(re.escape, sorted(_WORDS, key=len, reverse=True)))})"
_SUIT = r"(?P<suit>[-_ ]?(of[-_ ])?([shdc♠♥♦♣♤♡♢♧]|(spade|heart|diamond|club)s?))"
_CARD = re.compile(f"({_NUMBER}|{_WORD}){_SUIT}?")


def rank_order(rank: str) -> tuple[int, str]:
    """Sorts ranks as a new pack lies: A, 2 to 10, J, Q, K, then jokers."""
    return _PLACES[rank] if rank in _PLACES else int(rank), rank


def rank_name(spelling: object) -> str | None:
    """The rank that `spelling` names in any deck: A, J, Q, K, X or a number of up to three digits."""
    card = _CARD.fullmatch(plain(spelling))
    if card is None:
        return None
    return _WORDS[card["word"]] if card["word"] else str(int(card["number"]))


def has_suit(spelling: object) -> bool:
    card = _CARD.fullmatch(plain(spelling))
    return bool(card and card["suit"])


def read_rank(spelling: object, ranks: Collection[str]) -> str:
    """The one of `ranks` that `spelling` means. Where they lack 1, 11, 12 or 13, those are A, J, Q and K."""
    if type(spelling) is str and spelling in ranks:
        return spelling
    name = rank_name(spelling) or ""
    if name not in ranks:
        name = FACES_BY_NUMBER.get(name, name)
    if name not in ranks:
        raise GolfError(f"{shown(spelling)} is not a rank of this deck; choose from {' '.join(ranks)}")
    return name
