"""One person's match against bots. It makes one move a call, so that a frontend sets the pace."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from pydantic import FiniteFloat

from golf_agents.bot import Bot
from golf_agents.names import parse_name
from golf_agents.play import coaching, prompts, scoring
from golf_agents.play.narration import Narrator
from golf_agents.play.scene import Hint, Review, Scene, Seat, Stage
from golf_agents.words import YOU
from golf_env import GolfError, IllegalMoveError, Record, Rules, State
from golf_env.match import Matches, places
from golf_env.moves import action_of
from golf_env.rules.words import counted
from golf_env.views.writing import View


@dataclass(frozen=True)
class Deal:
    """As far as it has been played."""

    cards: list[str]
    moves: list[str]


@dataclass(frozen=True)
class Progress:
    """All that has happened in a match. With its rules, that is enough to go on."""

    id: str
    seed: int
    """Of the cards, those still to come too."""
    step: int
    seconds: FiniteFloat
    deals: list[Deal]


class Match:
    """The player sits at `seat`, and `opponents` follow in playing order. `coach` gives the hints."""

    def __init__(
        self,
        rules: Rules,
        opponents: Sequence[Bot],
        coach: Bot,
        *,
        seat: int = 0,
        seed: int | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.rules, self.seat, self.id = rules, seat, secrets.token_hex(8)
        self.step = 0
        """Counts the changes."""
        self.records: list[Record] = []
        """Of the finished deals."""
        self._bots = {(seat + number) % rules.players: bot for number, bot in enumerate(opponents, 1)}
        self._coach, self._seed = coach, secrets.randbits(63) if seed is None else seed
        self._narrator = Narrator(rules, self._name)
        self._hint: Hint | None = None
        self._finished, self._earlier_seconds = False, 0.0
        self.tables = Matches(
            rules, 1, self._seed, record=True, clock=lambda: clock() + self._earlier_seconds
        )
        self.tables.start(self.tables.rows)

    @property
    def stage(self) -> Stage:
        if self.tables.public["over"][0]:
            return Stage.MATCH_OVER if self._finished else Stage.DEAL_OVER
        return Stage.YOUR_MOVE if self._mover == self.seat else Stage.BOTS_MOVE

    def view(self) -> View:
        return self.tables.view(0, self.seat)

    def scene(self) -> Scene:
        stage, view = self.stage, self.view()
        seats, over = self._seats(view), stage in (Stage.DEAL_OVER, Stage.MATCH_OVER)
        return Scene(
            stage,
            view,
            seats,
            mover=None if over else self._mover,
            progress=prompts.progress(self.rules, len(self.records) + (not over)),
            events=self._narrator.tell(self.tables.events(0, self.seat)),
            notice=scoring.deal_ending(self.records[-1], view, seats)
            if over
            else prompts.notice(self.rules, view, seats),
            prompt=self._prompt(view, seats),
        )

    def play(self, move: str) -> None:
        """Makes the player's move."""
        legal = self.view()["legal"]
        if move not in legal:
            raise IllegalMoveError(f"{move!r} is not among your moves now: {', '.join(legal) or 'none'}")
        self._make(action_of(self.rules, move))

    def advance(self) -> None:
        """Makes a bot's move, or starts the next deal."""
        if self.stage == Stage.BOTS_MOVE:
            self._make(int(self._bots[self._mover].choose(self.tables.decisions(self.tables.rows))[0]))
        else:
            self._deal_again()

    def hint(self) -> Hint:
        """What the coach would do in the player's place. Asking again gives the same answer."""
        if self.stage != Stage.YOUR_MOVE:
            raise IllegalMoveError("there is a hint only when it is your move")
        if self._hint is None:
            self._hint = coaching.hint(self.rules, self._coach, self.view(), self._name)
        return self._hint

    def reviewer(self) -> Callable[[], Review]:
        """Reviews the deal that has just ended. That takes seconds, in which the match may go on."""
        if self.stage not in (Stage.DEAL_OVER, Stage.MATCH_OVER):
            raise IllegalMoveError("there is a review only when the deal is over")
        return self._reviewer

    @property
    def record_name(self) -> str:
        return f"golf-{self.rules.base}-{self.id[:8]}.jsonl"

    def record_file(self) -> bytes:
        """The finished deals, as `read_records` and `golf review` read them."""
        if not self.records:
            raise GolfError("there is nothing to save until a deal is over")
        return "".join(record.as_line() for record in self.records).encode()

    def progress(self) -> Progress:
        state = State(self.tables)
        deals = [Deal(record.cards, record.moves) for record in self.records]
        if not state.is_over:
            deals.append(Deal(state.cards, state.moves))
        seconds = self.tables.clock() - float(self.tables.started[0])
        return Progress(self.id, self._seed, self.step, seconds, deals)

    def catch_up(self, progress: Progress) -> None:
        """Replays a match into this one, which must be new and have its seed."""
        self.id = progress.id
        for number, deal in enumerate(progress.deals):
            if number:
                self._deal_again()
            for move in deal.moves:
                self._make(action_of(self.rules, move))
        if self.progress().deals != progress.deals:
            raise GolfError("its cards are not those that its seed deals")
        self.step, self._earlier_seconds = progress.step, progress.seconds

    def close(self) -> None:
        for bot in (*self._bots.values(), self._coach):
            bot.close()

    @property
    def _mover(self) -> int:
        return int(self.tables.public["mover"][0])

    def _name(self, seat: int) -> str:
        return YOU if seat == self.seat else f"Bot {(seat - self.seat) % self.rules.players}"

    def _label(self, seat: int) -> str | None:
        return parse_name(self._bots[seat].name).label if seat in self._bots else None

    def _make(self, action: int) -> None:
        if self.rules.knock_after_turn and (view := self.view())["phase"] == "call":
            self._narrator.calls.add(len(view["history"]))
        _, over = self.tables.play_one(0, action)
        self.step, self._hint = self.step + 1, None
        if over:
            self._finished = bool(self.tables.settle(self.tables.rows).over[0])
            players = [self._label(seat) or "person" for seat in range(self.rules.players)]
            record = Record.of(State(self.tables), players, f"{self.id}-{len(self.records)}")
            self.records.append(record)
            self._reviewer = cache(partial(coaching.review, record, self.seat, self._name))

    def _deal_again(self) -> None:
        if self.stage != Stage.DEAL_OVER:
            raise IllegalMoveError("the match is over" if self._finished else "it is your move")
        self.tables.go_on(self.tables.rows)
        self.step, self._narrator = self.step + 1, Narrator(self.rules, self._name)

    def _seats(self, view: View) -> list[Seat]:
        sight = self.tables.sights(self.tables.rows, np.array([self.seat], np.int64))[0]
        ranking = places(view["totals"])
        return [
            Seat(
                self._name(seat),
                self._label(seat),
                known_sum=int(sight["hands"][seat]["known_sum"]),
                points=[record.scores[seat] for record in self.records],
                total=view["totals"][seat],
                place=int(ranking[seat]),
                combinations=list(
                    scoring.combinations(
                        self.rules, [slot["card"] for slot in hand], is_shown=bool(sight["over"])
                    )
                ),
            )
            for seat, hand in enumerate(view["hands"])
        ]

    def _prompt(self, view: View, seats: Sequence[Seat]) -> str:
        match self.stage:
            case Stage.YOUR_MOVE:
                return prompts.options(self.rules, view, seats)
            case Stage.BOTS_MOVE:
                return f"{self._name(self._mover)} is playing."
            case Stage.DEAL_OVER:
                return f"You score {counted(seats[self.seat].points[-1], 'point')} in this deal."
            case Stage.MATCH_OVER:
                return scoring.result(seats)
