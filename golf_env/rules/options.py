"""Every option, declared once. Each class is a table of docs/house-rules.md.

The schemas, those tables, the JavaScript types, the engine's spec and `golf rules --against` follow from
here. After a change, run `make generated`.
"""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from frozendict import frozendict
from pydantic import AfterValidator, BaseModel, Field, field_validator, model_serializer

from golf_env.limits import (
    MAX_CARDS,
    MAX_DEALS,
    MAX_PLAYERS,
    MAX_POINTS,
    MAX_RESETS,
    MAX_ROUNDS,
    MAX_SLOTS,
)
from golf_env.rules.declaring import Options, option

MAX_MATCH_LIMIT = 1_000_000
"""The largest `points_limit`, and the largest `time_limit` in seconds."""
CHOSEN_OR_FIXED = (("opening_flips", "flip_slots"), ("opening_peeks", "peek_slots"))
"""Either option of a pair replaces the base's other."""

Players = Annotated[int, Field(ge=2, le=MAX_PLAYERS)]
Points = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)]
Size = Annotated[int, Field(ge=0, le=MAX_POINTS)]
MatchLimit = Annotated[int, Field(ge=1, le=MAX_MATCH_LIMIT)]
Total = Annotated[int, Field(ge=-MAX_MATCH_LIMIT, le=MAX_MATCH_LIMIT)]
Side = Annotated[int, Field(ge=1, le=MAX_SLOTS)]
Cards = Annotated[int, Field(ge=0, le=MAX_SLOTS)]
Several = Annotated[int, Field(ge=2, le=MAX_SLOTS)]
Slots = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=MAX_SLOTS)], ...],
    Field(max_length=MAX_SLOTS),
    AfterValidator(lambda slots: tuple(sorted(slots))),
]
Power = Literal["peek", "spy", "swap"]
Key = TypeVar("Key")
Value = TypeVar("Value")
Map = Annotated[Mapping[Key, Value], AfterValidator(lambda entries: frozendict(entries))]


class RankCombinations(BaseModel):
    """One rank's own combinations. A key that is left out is the general one, and null removes that."""

    model_config = Options.model_config

    column: Points | None = None
    row: Points | None = None
    diagonal: Points | None = None
    square: Points | None = None
    equal: Map[Side, Points] | None = None
    column_bonus: Map[Several, Points] | None = None

    @model_serializer
    def stated(self) -> dict[str, Any]:
        stated = ((key, value) for key, value in self if key in self.model_fields_set)
        return {key: dict(value) or None if isinstance(value, Mapping) else value for key, value in stated}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RankCombinations) and self.stated() == other.stated()

    def __hash__(self) -> int:
        return hash(frozenset(self.model_fields_set))


def _drawn_by_rank(rules: Any, chance: Random) -> dict[str, Any]:
    own = [
        {"column": -10},
        {"column": None},
        {"column_bonus": {2: -20}},
        {"equal": {1: 1}},
        {"equal": {2: -4}},
    ]
    return {"by_rank": {chance.choice(rules.ranks): chance.choice(own)}}


def _drawn_powers(rules: Any, chance: Random) -> dict[str, str | None]:
    """Cabo's, on the seven highest ranks: all of them, some kinds, or in another order."""
    ranks = [rank for rank in rules.ranks if rank != "X"][-7:]
    kept = chance.sample(get_args(Power), chance.choice([0, 1, 2, 3, 3, 3]))
    powers = [power if power in kept else None for power in get_args(Power) for _ in range(2)] + [None]
    if chance.random() < 0.3:
        powers = chance.choices([*powers, None, None], k=len(powers))
    return dict(zip(ranks, powers, strict=False))


class Combinations(Options):
    """What equal cards score together, in place of their values. A card is in one combination at most."""

    column: Points | None = option("points for an equal column", None)
    """What a whole column of one rank scores, of two cards or more."""
    row: Points | None = option("points for an equal row", None)
    """What a whole row of one rank scores, of two cards or more."""
    diagonal: Points | None = option("points for an equal diagonal", None)
    """What either long diagonal of a square grid scores, if it is of one rank."""
    square: Points | None = option("points for an equal 2x2 square", None)
    """What four cards of one rank in a 2x2 block score."""
    equal: Map[Several, Points] = option("points for equal cards anywhere", {})
    """From a number of equal cards in any slots to what they score. Replaces the base's whole map."""
    column_bonus: Map[Several, Points] = option("bonus for several equal columns", {})
    """From a number of equal columns of one rank to the points added in all. Replaces the base's whole
    map."""
    by_rank: Map[str, RankCombinations] = option("combinations of single ranks", {}, added=True)
    """From a rank to its own `column`, `row`, `diagonal`, `square`, `equal` or `column_bonus`, which replace
    the general ones for that rank. `null` removes one. Here `equal` may have 1 card."""
    optional: bool = option("combinations are optional", False)
    """Whether cards may count singly where that scores less."""
    negatives_keep_value: bool = option("negative cards keep their value in combinations", False)
    """Cards worth less than nothing score their value on top of their combination's."""

    @field_validator("by_rank")
    @classmethod
    def _without_empty_ranks(cls, by_rank: Mapping[str, RankCombinations]) -> Mapping[str, RankCombinations]:
        return frozendict({rank: own for rank, own in by_rank.items() if own.model_fields_set})

    @property
    def exist(self) -> bool:
        shapes = (self.column, self.row, self.diagonal, self.square)
        general = bool(self.equal) or any(points is not None for points in shapes)
        return general or any(self.of_rank(rank).exist for rank in self.by_rank)

    def of_rank(self, rank: str) -> Self:
        """Those that count for one rank."""
        own = self.by_rank[rank].stated() if rank in self.by_rank else {}
        maps = {key: frozendict(own[key] or {}) for key in ("equal", "column_bonus") if key in own}
        return self.model_copy(update=own | maps | {"by_rank": frozendict()})

    def scores(self, shape: str) -> bool:
        """Whether a column, a row, a diagonal or a square is a combination for any rank."""
        return any(getattr(each, shape) is not None for each in (self, *self.by_rank.values()))


class OfTheMatch(Options):
    """The table and the match"""

    version: Literal[1] = option("version", 1, scope="match")
    """The version of the file format."""
    base: str = option("base", scope="match")
    """The variant whose options apply wherever this file is silent."""
    players: Players = option("players", scope="match")
    """How many sit at the table."""
    min_players: Players = option("fewest players", 2, scope="match")
    """The fewest players that the game allows, and that a bot is trained for."""
    max_players: Players = option("most players", scope="match")
    """The most players that the game allows, as far as the deck has cards for them."""
    deals: Annotated[int, Field(ge=1, le=MAX_DEALS)] | None = option("deals in a match", 9, scope="match")
    """The deals in a match. `null` leaves the end to `points_limit` or `time_limit`."""
    points_limit: MatchLimit | None = option("points limit", None, scope="match")
    """The match ends after the deal in which a total reaches this. Where totals fall, as in the knock games,
    set `deals` too."""
    total_resets: Annotated[Map[Total, Total], Field(max_length=MAX_RESETS)] = option(
        "totals that are reset",
        {},
        scope="limit",
        says=("match", "A total that lands exactly on one of these is reset at once: {}."),
        draws=({100: 50}, {50: 25, 100: 50}, {50: 0}),
        added=True,
    )
    """A total that is exactly a key after a deal becomes that key's value, before `points_limit` is checked.
    The deal's points stay."""
    time_limit: MatchLimit | None = option("time limit", None, scope="match")
    """Seconds after which no new deal starts. Training ignores it."""
    max_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] = option(
        "round limit", 50, scope="limit", draws=(4, 8, 12, 20, 100)
    )
    """A deal that nobody has closed after this many rounds is scored as it lies."""
    starter: Literal["rotate", "fixed", "closer", "highest"] = option(
        "who starts a deal", "rotate", scope="match", draws=("fixed", "highest")
    )
    """Who has the first turn. `rotate`: the next seat in each deal. `fixed`: always seat 0. `highest`: the
    highest face-up sum after the opening. `closer`: the last deal's closer, or else the highest sum."""


class OfTheCards(Options):
    """The cards"""

    rows: Side = option("rows")
    """The rows of a player's grid, which has 12 slots at most."""
    columns: Side = option("columns")
    """The columns of a player's grid, which has 12 slots at most."""
    deck: Map[str, Annotated[int, Field(ge=0, le=MAX_CARDS)]] = option("deck")
    """From rank to copies, merged over the base's. 0 removes a rank. Setting it turns the base's
    `double_deck_from` off."""
    double_deck_from: Players | None = option("players from which the deck is doubled", None)
    """With this many players or more, the deck is used twice."""
    values: Map[str, Points] = option("values")
    """From rank to points, merged over the base's. A new rank needs one."""
    combinations: Combinations = option("combinations", Combinations(), draws=_drawn_by_rank)
    """What equal cards score together. Each key overrides the base's, and `null` removes them all."""
    start_pile: bool = option("a card starts the discard pile", True)
    """Whether the stock's top card starts the discard pile."""


class OfTheTurns(Options):
    """The opening and the turns"""

    opening_flips: Cards = option("cards turned up in the opening", 0, draws=(0, 1, 2, 2, 3, 4))
    """Cards that each player chooses and turns up. Setting it drops the base's `flip_slots`."""
    flip_slots: Slots = option("fixed slots dealt face up", ())
    """Slots that are dealt face up, from 0, row by row. Setting it drops the base's `opening_flips`."""
    opening_peeks: Cards = option("cards looked at in the opening", 0, draws=(0, 1, 2, 2, 3))
    """Cards that each player chooses and looks at. Setting it drops the base's `peek_slots`."""
    peek_slots: Slots = option("fixed slots looked at", ())
    """Slots that everybody looks at, from 0, row by row. Setting it drops the base's `opening_peeks`."""
    stock: Literal["draw", "pass"] = option(
        "use of the stock", "draw", draws=("draw", "draw", "draw", "pass")
    )
    """`draw`: look at its top card, then place or discard it. `pass`: turn it up for the next player."""
    discard_drawn: bool = option("a drawn card may be discarded", True, scope="moves")
    """Whether a drawn card may be discarded, or must be placed."""
    after_discard: Literal["nothing", "may_flip", "must_flip", "must_flip_unless_last"] = option(
        "what follows a discard",
        "nothing",
        scope="moves",
        draws=("nothing", "may_flip", "must_flip", "must_flip_unless_last"),
    )
    """Whether a player who discards the drawn card then turns one of their own up."""
    flip_turn: bool = option(
        "a turn may be just a flip",
        False,
        scope="moves",
        says=("turn", "Turn one of your face-down cards up."),
    )
    """Whether turning one of one's own cards up is a whole turn."""
    empty_turn: bool = option(
        "a turn may be skipped", False, scope="learned", says=("turn", "Skip: do nothing."), added=True
    )
    """Whether `skip` is a whole turn, in last turns too."""
    new_cards: Literal["face_up", "face_down"] = option("how new cards lie", "face_up")
    """How a card lies that is taken or placed."""
    column_locks: bool = option(
        "face-up columns lock",
        False,
        says=("during", "Once a whole column is face up, none of its cards can be replaced."),
    )
    """No card of a column can be replaced once the whole column is face up."""
    clear_columns: bool = option(
        "equal face-up columns are cleared",
        False,
        scope="learned",
        says=(
            "during",
            "A face-up column of one rank is cleared at once: it goes on top of the discard pile.",
        ),
    )
    """A column whose cards are all face up and equal goes onto the discard pile, as in `skyjo`."""
    clear_rows: bool = option(
        "equal face-up rows are cleared",
        False,
        scope="learned",
        says=(
            "during",
            "So is a row, after the columns. What is left of a row or a column is cleared too, if it is two"
            " equal cards or more. Whatever would be cleared when all cards are shown counts nothing.",
        ),
        added=True,
    )
    """Rows are cleared too, so the grid shrinks both ways. It needs `clear_columns`, and no combination but
    `column: 0`."""
    replace_once: bool = option("slots are replaced only once", False)
    """A slot can be replaced only once, unless it was looked at in the opening."""
    stall_guard: bool = option("stall guard", False, scope="moves")
    """After a whole round of takes into looked-at slots, the next player may not make another."""


class OfThePowers(Options):
    """Powers and sets"""

    powers: Map[str, Power] = option("powers of discarded cards", {}, scope="learned", draws=_drawn_powers)
    """From rank to what discarding a drawn card of it allows. Merged over the base's. `null` removes one, and
    `powers: null` all."""
    closer_immune: bool = option(
        "the closer is safe from powers",
        False,
        scope="moves",
        says=("during", "No power may be used on the closer's cards."),
    )
    """Nobody may spy on the closer or swap with them."""
    exchange_sets: bool = option(
        "equal cards may be exchanged for one",
        False,
        says=(
            "during",
            "A new card may replace several cards of one rank: mark all but one, and put it in place of that"
            " one. They all go onto the discard pile, and your grid is smaller. If their ranks differ, they"
            " are shown and stay, the new card goes to the pile, and your turn is over.",
        ),
    )
    """A new card may replace several cards of one rank. If they differ, they are shown and stay."""


class OfTheEnd(Options):
    """Closing and scoring"""

    ends_by: Literal["all_face_up", "knock", "either"] = option(
        "how a deal ends", "all_face_up", draws=("all_face_up", "knock", "either")
    )
    """What makes a player the closer: a grid that is all face up, a knock, or either."""
    knock_after_turn: bool = option(
        "a knock comes after a turn",
        False,
        scope="tied",
        says=("ending", "You may knock at the end of your turn, if you think that you have the lowest sum."),
        added=True,
    )
    """Nobody knocks in place of a turn. Until there is a closer, each turn ends with the phase `call`, whose
    moves are `knock` and `skip`."""
    last_turn: bool = option("the others get a last turn", True)
    """Whether the others have a turn after the closer's, or the deal ends at once."""
    zero_at: Points | None = option(
        "sum that counts as 0",
        None,
        says=("grid", "A sum of exactly {} counts as 0, also for deciding who is lowest."),
        draws=(21, 21, 21, 21, 13, 25),
        added=True,
    )
    """A hand with exactly this sum has the sum 0, also for deciding who is lowest."""
    scoring: Literal["own_hand", "knocker"] = option("who scores", "own_hand")
    """`own_hand`: each scores their sum. `knocker`: the closer scores against the highest sum, the others
    0."""
    others_score_hand: bool = option("the others score their sums", False)
    """Under `scoring: knocker`, the other players score their sums and not 0."""
    zero_for: Literal["nobody", "closer", "lowest"] = option(
        "who scores 0 if lowest", "nobody", draws=("closer", "lowest")
    )
    """`closer`: a closer who is lowest scores 0. `lowest`: besides, if the closer is not, those who are score
    0."""
    closer_ties: Literal["right", "wrong"] = option("a closer who ties for lowest is", "right")
    """`right`: a closer who shares the lowest sum counts as lowest. `wrong`: the sum must be lower than
    all."""
    closer_penalty: Size = option("penalty for a closer who is not lowest", 0, draws=(0, 5, 5, 10, 10, 20))
    """Points added to the score of a closer who is not lowest."""
    closer_doubled: bool = option("a closer who is not lowest scores double", False)
    """Doubles the positive score of a closer who is not lowest, before `closer_penalty` is added."""
    closer_bonus: Size = option("bonus for a closer who is lowest", 0, draws=(2, 5, 10))
    """Points taken off the score of a closer who is lowest."""
    closing_bonus: Size = option(
        "bonus for any closer",
        0,
        says=("deal", "Then {} is taken off the closer's points, lowest or not."),
        draws=(2, 5, 5, 10),
        added=True,
    )
    """Points taken off the score of the closer, lowest or not."""
    lowest_bonus: Size = option(
        "bonus for the fewest points",
        0,
        says=("deal", "Then {} is taken off for every player with the fewest points."),
        draws=(3, 3, 5, 10),
        added=True,
    )
    """Points then taken off for every seat with the fewest points."""
    tie_penalty: Size = option(
        "penalty for equal points",
        0,
        says=("deal", "Then {} is added for every player whose points equal another's."),
        draws=(5, 5, 10),
        added=True,
    )
    """Points then added for every seat whose points equal another's."""
    failed_set_penalty: Size = option(
        "penalty for a failed exchange",
        0,
        scope="tied",
        says=(
            "deal",
            "Last, {} is added for each time that you tried to exchange cards that were not equal.",
        ),
        draws=(2, 5, 5, 10),
        added=True,
    )
    """Points then added for each of a seat's failed exchanges, under `exchange_sets`."""
