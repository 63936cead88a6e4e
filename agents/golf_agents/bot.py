"""What every bot is."""

import warnings
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy, deepcopy
from typing import NamedTuple, Self

import numpy as np

from golf_agents.answer import Answer, write_answer
from golf_env import GolfError, Rules, ViewError
from golf_env.arrays import Floats, Ints
from golf_env.documents.spelling import find_name, plain, read_number, shown
from golf_env.errors import suggestion
from golf_env.moves import illegal_move, move_names
from golf_env.rules.compare import differences
from golf_env.tables import Decisions, Seed, checked_seed
from golf_env.views.doubts import read_with_care
from golf_env.views.reading import Reading, decisions_of
from golf_env.views.schema import parse_view
from golf_env.views.stated_rules import stated_rules
from golf_env.views.writing import View

MAX_OTHER_RULES = 16
"""For how many sets of other rules a bot keeps a sibling ready."""

LEVELS = {"easy": 0.25, "medium": 0.5, "hard": 1.0}


class BotError(GolfError):
    """A bot that cannot be loaded, cannot play the rules, or failed to move."""


def read_difficulty(given: object, error: type[GolfError] = BotError) -> float:
    """A name or a number, as a number from 0 to 1 in whole hundredths."""
    if name := find_name(given, LEVELS):
        return LEVELS[name]
    with suppress(GolfError):
        if 0 <= (number := read_number(given)) <= 1:
            return int(float(number) * 100 + 0.5) / 100
    raise error(
        f"difficulty: {shown(given)} is no number from 0 to 1; {suggestion(plain(given)[:40], LEVELS)}"
    )


class Judgement(NamedTuple):
    """A bot's opinion of some decisions, a row for each."""

    probabilities: Floats
    """By action; zero for illegal ones."""
    margin: Floats | None
    """The margin that it expects from the deal, in points, if it has a view on that."""


class Bot(ABC):
    """Plays one set of rules at all their player counts, and keeps no memory between moves.

    Frontends call `move` or `answer` with a view. Tables call `choose`, which a new bot must define.
    """

    needs_views = False
    """Whether it reads `Decisions.view`, for which tables must record their moves."""

    history_length = 0
    """The longest `Decisions.history` that it reads."""

    samples = False
    """Whether it draws a move by its probabilities, rather than taking the likeliest."""

    warnings: tuple[str, ...] = ()
    """Why it may play its rules badly. Each of its answers has them."""

    maker: "Callable[[Rules], Bot] | None" = None
    """Makes its sibling for other rules. `load` sets this."""

    def __init__(self, name: str, rules: Rules | None) -> None:
        self.name, self.own_rules = name, rules
        self._siblings: dict[Rules, Bot] = {}
        self.seed(None)

    @property
    def rules(self) -> Rules:
        """A bot that was loaded without any can only answer views that state theirs."""
        if self.own_rules is None:
            raise BotError(
                f"rules: missing. {self.name} plays any rules, so say which:"
                " with --rules, to `load`, or in the view"
            )
        return self.own_rules

    @abstractmethod
    def choose(self, decisions: Decisions) -> Ints:
        """A legal action for each decision."""

    def checked_choice(self, decisions: Decisions) -> Ints:
        """`choose`, for callers that have no table to refuse what is not a legal action."""
        chosen, legal = self.choose(decisions), decisions.sights["legal"]
        actions = np.asarray(chosen, object)
        if actions.shape != legal.shape or not all(isinstance(each, int | np.integer) for each in actions):
            raise BotError(f"{self.name} chose {shown(chosen)}; return an integer action for each decision")
        for action, mask in zip(map(int, actions), legal.tolist(), strict=True):
            if action < 0 or not mask >> action & 1:
                raise BotError(f"{self.name}: {illegal_move(self.rules, action, mask)}")
        return actions.astype(np.int64)

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities = np.zeros((len(decisions), len(move_names(self.rules))), np.float32)
        probabilities[np.arange(len(decisions)), self.checked_choice(decisions)] = 1
        return Judgement(probabilities, None)

    def pick(self, probabilities: Floats) -> Ints:
        """An action from each row; never one of probability zero."""
        if not self.samples:
            return np.asarray(probabilities.argmax(axis=1), np.int64)
        reach = probabilities.cumsum(axis=1, dtype=np.float64)
        luck = (1 - self._random.random((len(reach), 1))) * reach[:, -1:]
        return np.asarray((reach < luck).sum(axis=1), np.int64)

    def move(self, view: View) -> str:
        """The move for a view, such as "take 2". Raises `ViewError` if the view is wrong."""
        return self.answer(view).move

    def answer(self, view: View) -> Answer:
        """The move for a view, with its parts, every legal move's probability and the expected margin."""
        (answer,) = self.answers([view])
        if isinstance(answer, GolfError):
            raise answer
        return answer

    def answers(self, views: Sequence[object]) -> list[Answer | GolfError]:
        """For each view its answer, or else its error. A trained bot is far faster on many at once."""
        results: dict[int, Answer | GolfError] = {}
        waiting: dict[tuple[Bot, float | None, int], dict[int, Reading]] = defaultdict(dict)
        for index, view in enumerate(views):
            try:
                form = parse_view(view)
                rules = stated_rules(form) or self.rules
                bot, reading = self.under(rules), read_with_care(form, rules)
                if form.strict and bot.warnings:
                    raise ViewError(bot.warnings[0])
                level = None if form.difficulty is None else read_difficulty(form.difficulty, ViewError)
                waiting[bot, level, len(form.hands)][index] = reading
            except GolfError as error:
                results[index] = error
        for (bot, level, _), readings in waiting.items():
            try:
                player = bot if level is None else bot.at(level)
                results.update(zip(readings, player._answer(list(readings.values())), strict=True))
            except GolfError as error:
                results.update(dict.fromkeys(readings, error))
        return [results[index] for index in range(len(views))]

    def at(self, difficulty: object) -> "Bot":
        """This bot at a difficulty. The two share their random stream, and all that `close` releases."""
        if (level := read_difficulty(difficulty)) == 1:
            return self
        from golf_agents.bots.difficulty import EasierBot  # It imports onnx, which other bots do not need.

        return EasierBot(self, level)

    def under(self, rules: Rules) -> "Bot":
        """This bot if its rules play the same as those; otherwise its sibling for them."""
        if rules in self._siblings:
            return self._siblings[rules]
        bot = self if self.plays(rules) else self.sibling(rules)
        if len(self._siblings) >= MAX_OTHER_RULES:
            oldest = self._siblings.pop(next(iter(self._siblings)))
            if oldest is not self:
                oldest.close()
        self._siblings[rules] = bot
        return bot

    def plays(self, rules: Rules) -> bool:
        own = self.own_rules
        return own is not None and rules.players in own.player_counts and not differences(own, rules)

    def sibling(self, rules: Rules) -> "Bot":
        """A new bot like this one, for other rules. It is the caller's to close."""
        sibling = self._make_sibling(rules)
        sibling.maker, sibling.samples = self.maker, sibling.samples or self.samples
        sibling.seed(self.last_seed)
        return sibling

    def twin(self, *, sample: bool = False) -> Self:
        """A copy whose random stream, siblings and inner bots are its own. It shares all else."""
        twin = copy(self)
        fields = vars(twin)
        fields |= {key: inner.twin(sample=sample) for key, inner in fields.items() if isinstance(inner, Bot)}
        twin._siblings, twin._random, twin.samples = {}, deepcopy(self._random), self.samples or sample
        return twin

    def warn(self, text: str) -> None:
        """Says why it may play its rules badly: now as a Python warning, and later with each answer."""
        self.warnings += (f"rules: {text}",)
        warnings.warn(text, stacklevel=3)

    def seed(self, seed: Seed) -> None:
        """Restarts the bot's own random stream. The seed also decides which cards an easier bot forgets."""
        self.last_seed, self._random = seed, np.random.default_rng(checked_seed(seed))
        number = seed if isinstance(seed, int | np.integer) else np.random.default_rng(seed).integers(2**16)
        self.memory_seed = int(number) % 2**16
        for sibling in self._siblings.values():
            if sibling is not self:
                sibling.seed(seed)

    def close(self) -> None:
        """Releases what the bot holds, such as a child process."""
        while self._siblings:
            if (sibling := self._siblings.popitem()[1]) is not self:
                sibling.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _make_sibling(self, rules: Rules) -> "Bot":
        if self.maker is None:
            listed = "; ".join(differences(self.rules, rules)) or f"players: {rules.players}"
            raise BotError(f"rules: {self.name} was made for other rules ({listed})")
        return self.maker(rules)

    def _answer(self, readings: Sequence[Reading]) -> list[Answer]:
        probabilities, margins = self.judge(decisions_of(readings))
        return [
            write_answer(
                reading,
                int(action),
                probabilities[row],
                None if margins is None else float(margins[row]),
                self.warnings,
            )
            for row, (reading, action) in enumerate(zip(readings, self.pick(probabilities), strict=True))
        ]
