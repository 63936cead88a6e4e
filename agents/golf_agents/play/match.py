"""One person's match against bots. It makes one move a call, so that a frontend sets the pace."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from golf_agents.bot import Bot
from golf_agents.play import narration
from golf_agents.play.scene import Choice, Event, Hint, Scene, Seat, Stage
from golf_agents.words import YOU, counted, move_in_words
from golf_env import IllegalMoveError, Rules
from golf_env.moves import action_of, move_of
from golf_env.tables import Seed, Tables, places
from golf_env.views.writing import View

CHOICES_IN_A_HINT = 3
LEAST_PROBABILITY = 0.01


class Match:
    """The player sits at `seat`, and `opponents` follow in playing order. `coach` gives the hints."""

    def __init__(
        self,
        rules: Rules,
        opponents: Sequence[Bot],
        coach: Bot,
        *,
        seat: int = 0,
        seed: Seed = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.rules, self.seat = rules, seat
        self.tables = Tables(rules, 1, seed, episode="match", record=True)
        self._bots = {(seat + number) % rules.players: bot for number, bot in enumerate(opponents, 1)}
        self._coach = coach
        self._scorecard: list[list[int]] = [[] for _ in range(rules.players)]
        self._events: list[Event] = []
        self._hint: Hint | None = None
        self._finished = False
        self.tables.deal(self.tables.rows)
        self._clock, self._started = clock, clock()

    @property
    def stage(self) -> Stage:
        if self.tables.public["over"][0]:
            return Stage.MATCH_OVER if self._finished else Stage.DEAL_OVER
        return Stage.YOUR_MOVE if self._mover == self.seat else Stage.BOTS_MOVE

    def view(self) -> View:
        return self.tables.view(0, self.seat)

    def scene(self) -> Scene:
        stage, view, seats = self.stage, self.view(), self._seats()
        over = stage in (Stage.DEAL_OVER, Stage.MATCH_OVER)
        return Scene(
            stage,
            view,
            seats,
            mover=None if over else self._mover,
            progress=narration.progress(self.rules, len(seats[0].points) + (not over)),
            events=list(self._events),
            notice=(narration.deal_ending if over else narration.notice)(self.rules, view, seats),
            prompt=self._prompt(view, seats),
        )

    def play(self, move: str) -> None:
        """Makes the player's move."""
        legal = self.view()["legal"]
        if move not in legal:
            raise IllegalMoveError(f"{move!r} is not among your moves now: {', '.join(legal) or 'none'}")
        self._make(move)

    def advance(self) -> None:
        """Makes a bot's move, or starts the next deal."""
        rows = self.tables.rows
        if self.stage == Stage.BOTS_MOVE:
            action = self._bots[self._mover].choose(self.tables.decisions(rows))[0]
            self._make(move_of(self.rules.slots, int(action)))
        elif self.stage == Stage.DEAL_OVER:
            self.tables.deal(rows, new_match=False)
            self._events = []
        else:
            raise IllegalMoveError("the match is over" if self._finished else "it is your move")

    def hint(self) -> Hint:
        """What the coach would do in the player's place. Asking again gives the same answer."""
        if self.stage != Stage.YOUR_MOVE:
            raise IllegalMoveError("there is a hint only when it is your move")
        if self._hint is None:
            self._hint = self._ask_coach(self.view())
        return self._hint

    def close(self) -> None:
        for bot in (*self._bots.values(), self._coach):
            bot.close()

    @property
    def _mover(self) -> int:
        return int(self.tables.public["mover"][0])

    def _name(self, seat: int) -> str:
        return YOU if seat == self.seat else f"Bot {(seat - self.seat) % self.rules.players}"

    def _make(self, move: str) -> None:
        mover, before = self._mover, self.view()
        self.tables.play(self.tables.rows, np.array([action_of(self.rules.slots, move)], np.int64))
        text = narration.last_move(self.rules, self._name(mover), before, self.view())
        self._events.append(Event(mover, move, text))
        self._hint = None
        if self.tables.public["over"][0]:
            self._score_deal()

    def _score_deal(self) -> None:
        for seat, points in enumerate(self._scorecard):
            points.append(int(self.tables.state["scores"][0, seat]))
        limit = self.rules.time_limit
        time_is_up = limit is not None and self._clock() - self._started >= limit
        self._finished = time_is_up or bool(self.tables.match_is_over(self.tables.rows)[0])

    def _seats(self) -> list[Seat]:
        sight = self.tables.sights(self.tables.rows, np.array([self.seat], np.int64))[0]
        ranking = places([sum(points) for points in self._scorecard])
        return [
            Seat(
                self._name(seat),
                _label(self._bots[seat]) if seat in self._bots else None,
                known_sum=int(sight["hands"][seat]["known_sum"]),
                points=list(points),
                total=sum(points),
                place=int(ranking[seat]),
            )
            for seat, points in enumerate(self._scorecard)
        ]

    def _prompt(self, view: View, seats: Sequence[Seat]) -> str:
        match self.stage:
            case Stage.YOUR_MOVE:
                return narration.options(self.rules, view)
            case Stage.BOTS_MOVE:
                return f"{self._name(self._mover)} is playing."
            case Stage.DEAL_OVER:
                return f"You score {counted(seats[self.seat].points[-1], 'point')} in this deal."
            case Stage.MATCH_OVER:
                return narration.result(seats)

    def _ask_coach(self, view: View) -> Hint:
        answer = self._coach.answer(view)
        text = f"The bot would {move_in_words(self.rules, answer.move, view)}."
        if answer.margin is not None:
            text += f" {narration.expectation(answer.margin)}"
        likeliest = sorted(answer.probabilities.items(), key=lambda entry: -entry[1])[:CHOICES_IN_A_HINT]
        choices = [
            Choice(move, move_in_words(self.rules, move, view), probability)
            for move, probability in likeliest
            if probability >= LEAST_PROBABILITY
        ]
        return Hint(answer.move, text, choices if len(choices) > 1 else [])


def _label(bot: Bot) -> str:
    """A short name, which gives away neither a folder nor a command's arguments."""
    return "program" if bot.name.startswith("cmd:") else Path(bot.name).stem
