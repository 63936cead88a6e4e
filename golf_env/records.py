"""Played deals as lines of JSON. A record holds cards and no seed, so it outlives changes to the shuffle."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from golf_env.documents.spelling import read_name
from golf_env.errors import GolfError
from golf_env.limits import MAX_DEALS
from golf_env.rules import VARIANTS, Rules, load_rules
from golf_env.rules.loading import short_form
from golf_env.state import State

FORMAT_VERSION = 1
MAX_LINE_BYTES = 4 << 20


class _Line(BaseModel):
    model_config = ConfigDict(strict=True)

    version: Annotated[int, Field(ge=1)]
    rules: str | dict[str, Any]
    players: int
    starter: int | None
    totals: list[int]
    deals_left: Annotated[int, Field(ge=0, le=MAX_DEALS)] | None
    bots: list[str]
    deck_id: str
    cards: list[str]
    moves: list[str]
    scores: list[int]


FIELDS = frozenset(_Line.model_fields)


@dataclass(frozen=True)
class Record:
    """One finished deal."""

    rules: Rules
    starter: int | None
    """The seat that had the first turn; None if the highest face-up sum decided."""
    totals: list[int]
    """Of the match, before this deal."""
    deals_left: int | None
    bots: list[str]
    """Who played each seat."""
    deck_id: str
    """The seatings of one deck share it."""
    cards: list[str]
    """In the order in which they left the stock, after reshuffles too."""
    moves: list[str]
    scores: list[int]

    @classmethod
    def of(cls, state: State, bots: Sequence[str], deck_id: str) -> Self:
        if (scores := state.scores) is None:
            raise GolfError("only a deal that is over can be recorded")
        return cls(
            state.rules,
            state.starter,
            state.totals_before,
            state.match[1],
            list(bots),
            deck_id,
            state.cards,
            state.moves,
            scores,
        )

    @classmethod
    def from_line(cls, line: str | bytes) -> Self:
        """Reads a record, and plays it through to check it."""
        content = _parse(line)
        # A name is that of a variant, and never a file's.
        named = read_name(content.rules, VARIANTS) if isinstance(content.rules, str) else content.rules
        rules = load_rules(named, players=content.players)
        record = cls(rules, **content.model_dump(exclude={"version", "rules", "players"}))
        for field in ("totals", "bots", "scores"):
            if len(getattr(record, field)) != rules.players:
                raise GolfError(f"{field}: give one for each of the {rules.players} players")
        last = State.replay(rules, record.cards, record.moves, starter=record.starter)
        if not last.is_over:
            raise GolfError("moves: they stop before the deal is over")
        if len(last.cards) != len(record.cards):
            raise GolfError(f"cards: these moves use {len(last.cards)}, not {len(record.cards)}")
        if last.scores != record.scores:
            raise GolfError(f"scores: these cards and moves give {last.scores}, not {record.scores}")
        return record

    def as_line(self) -> str:
        """With its line end, and in ASCII."""
        head = {"version": FORMAT_VERSION, "rules": short_form(self.rules), "players": self.rules.players}
        rest = {name: value for name, value in vars(self).items() if name != "rules"}
        return json.dumps(head | rest, separators=(",", ":")) + "\n"

    def states(self) -> Iterator[State]:
        """A state of its own before each move, and one after the last."""
        state = State.replay(self.rules, self.cards, starter=self.starter).in_match(
            self.totals, self.deals_left
        )
        for move in self.moves:
            yield state.clone()
            state.play(move)
        yield state


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The deals in a file, one at a time. An error names the line."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (so that a missing file is an error at once)
    except OSError as error:
        raise GolfError(f"{path}: {error.strerror}") from None

    def records() -> Iterator[Record]:
        with file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
                try:
                    if line.strip():
                        yield Record.from_line(line)
                except GolfError as error:
                    raise GolfError(f"{path}: line {number}: {error}") from None

    return records()


def _parse(line: str | bytes) -> _Line:
    if len(line) > MAX_LINE_BYTES:
        raise GolfError(f"it is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
    try:
        content = json.loads(line)
    except (ValueError, RecursionError):
        raise GolfError(
            "it is cut short, or not a line of JSON in UTF-8; a record file has one deal a line"
        ) from None
    if not isinstance(content, Mapping):
        raise GolfError("it is not a recorded deal; `golf eval --record` writes those")
    if isinstance(version := content.get("version"), int) and version > FORMAT_VERSION:
        raise GolfError(f"it has the newer version {version}; upgrade golf-env to read it")
    try:
        return _Line.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        raise GolfError(f"{fault['loc'][0]}: {fault['msg'].lower()}") from None
