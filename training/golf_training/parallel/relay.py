"""The Ray actor through which the training loop and its workers talk. It imports no torch."""

import asyncio
from collections.abc import Sequence
from typing import Any

Order = tuple[str, Any]
"""What to do, and with what."""


class Relay:
    def __init__(self, workers: int) -> None:
        self._orders: list[asyncio.Queue[Order]] = [asyncio.Queue() for _ in range(workers)]
        self._replies: list[asyncio.Queue[Any]] = [asyncio.Queue() for _ in range(workers)]

    async def ask(self, orders: Sequence[Order]) -> list[Any]:
        """Gives the first workers an order each, and returns their replies.

        One that is an error comes back alone and at once, since the others may be waiting for its worker.
        """
        for queue, order in zip(self._orders, orders, strict=False):
            queue.put_nowait(order)
        replies = [asyncio.create_task(queue.get()) for queue in self._replies[: len(orders)]]
        for coming in asyncio.as_completed(replies):
            if isinstance(reply := await coming, Exception):
                return [reply]
        return [task.result() for task in replies]

    async def next_order(self, worker: int) -> Order:
        return await self._orders[worker].get()

    async def reply(self, worker: int, reply: Any) -> Order:
        """Returns the worker's next order."""
        self._replies[worker].put_nowait(reply)
        return await self.next_order(worker)
