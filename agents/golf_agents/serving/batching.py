"""Each bot answers each set of rules on a thread of its own, so that slow or new rules hold up no others.

The requests that wait there are answered together, since a batch costs little more than one. Nothing waits
for a batch to fill: it is whatever came in while the bot was busy.
"""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from golf_agents.answer import Answer
from golf_agents.bot import Bot
from golf_agents.serving.roster import Request
from golf_env import GolfError, Rules, load_rules
from golf_env.views.fields import Notes
from golf_env.views.schema import ViewForm
from golf_env.views.stated_rules import stated_rules

MAX_BATCH = 64
MAX_LANES = 32
"""For other rules than the bots' own. Beyond that, the one that was used longest ago is closed."""


class Lanes:
    """Only one thread may ask."""

    def __init__(self, bots: Mapping[str, Bot]) -> None:
        self._bots = bots
        self._own = {name: _Lane(partial(bots.__getitem__, name)) for name in bots}
        self._other: OrderedDict[tuple[str, Rules], _Lane] = OrderedDict()

    def ask(self, request: Request) -> Future[Answer]:
        bot, rules = self._bots[request.bot], _rules_in(request.view)
        if rules is None or bot.plays(rules):
            return self._own[request.bot].ask(request)
        key = (request.bot, load_rules(rules, players=rules.player_counts[0]))  # A bot plays them all.
        if key not in self._other:
            self._other[key] = _Lane(partial(bot.sibling, rules))
        self._other.move_to_end(key)
        if len(self._other) > MAX_LANES:
            self._other.popitem(last=False)[1].close()
        return self._other[key].ask(request)


def _rules_in(view: object) -> Rules | None:
    """None also if the view is wrong, which the bot will explain."""
    fields = Notes().fields_in("view", view, ViewForm.model_fields) if isinstance(view, dict) else {}
    if isinstance(fields.get("hands"), list):
        with suppress(GolfError):
            return stated_rules(ViewForm.model_construct(**fields))
    return None


class _Waiting(NamedTuple):
    request: Request
    reply: Future[Answer]


class _Lane:
    """Makes its bot on its own thread, when the first request comes."""

    def __init__(self, make: Callable[[], Bot]) -> None:
        self._make = make
        self._bot: Bot | None = None
        self._waiting: SimpleQueue[_Waiting | None] = SimpleQueue()
        Thread(target=self._serve, daemon=True).start()

    def ask(self, request: Request) -> Future[Answer]:
        waiting = _Waiting(request, Future())
        self._waiting.put(waiting)
        return waiting.reply

    def close(self) -> None:
        """Those that are waiting still get their answers."""
        self._waiting.put(None)

    def _serve(self) -> None:
        taken: list[_Waiting | None] = []
        while None not in taken:
            taken = [self._waiting.get() for _ in range(min(self._waiting.qsize(), MAX_BATCH) or 1)]
            if wanted := [each for each in taken if each and each.reply.set_running_or_notify_cancel()]:
                self._answer(wanted)
        if self._bot:
            self._bot.close()

    def _answer(self, batch: list[_Waiting]) -> None:
        results: list[Answer | Exception]
        try:
            self._bot = self._bot or self._make()
            results = [*self._bot.answers([each.request.view for each in batch])]
        except Exception as error:
            if self._bot and len(batch) > 1:  # A fault must reach only the request that set it off.
                for each in batch:
                    self._answer([each])
                return
            results = [error] * len(batch)
        for each, result in zip(batch, results, strict=True):
            if isinstance(result, Exception):
                each.reply.set_exception(result)
            else:
                each.reply.set_result(result)
