"""Answers the requests that are waiting for a bot together, since a batch costs little more than one.

Nothing waits for a batch to fill: it is whatever came in while the bot was busy.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from golf_agents.answer import Answer
from golf_agents.bot import Bot

MAX_BATCH = 64


class _Request(NamedTuple):
    bot: Bot
    view: object
    reply: asyncio.Future[Answer]


class Desk:
    """Serves one bot, at any difficulty, on a thread of its own: a slow bot holds up nothing else."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[_Request] = []
        self._work: asyncio.Task[None] | None = None

    async def ask(self, bot: Bot, view: object) -> Answer:
        request = _Request(bot, view, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._work is None or self._work.done():
            self._work = asyncio.create_task(self._serve())
        return await request.reply

    async def _serve(self) -> None:
        while self._waiting:
            bot, front = self._waiting[0].bot, self._waiting[:MAX_BATCH]
            batch = [request for request in front if request.bot is bot]
            self._waiting[:MAX_BATCH] = [request for request in front if request.bot is not bot]
            results = await asyncio.wrap_future(self._thread.submit(_answer_all, batch))
            for request, result in zip(batch, results, strict=True):
                if request.reply.cancelled():
                    continue
                if isinstance(result, Exception):
                    request.reply.set_exception(result)
                else:
                    request.reply.set_result(result)


def _answer_all(batch: list[_Request]) -> list[Answer | Exception]:
    try:
        return [*batch[0].bot.answers([request.view for request in batch])]
    except Exception as error:  # A fault of ours must reach only the request that set it off.
        return [error] if len(batch) == 1 else [_answer_all([request])[0] for request in batch]
