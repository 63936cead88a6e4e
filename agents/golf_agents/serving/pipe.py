"""The line protocol: for every line in, exactly one line out."""

import json
import logging
from typing import Any, BinaryIO

from golf_agents.serving.roster import Roster, decode
from golf_env import GolfError

MAX_LINE_BYTES = 4 << 20


def serve_lines(roster: Roster, source: BinaryIO, sink: BinaryIO) -> None:
    """Answers until the input ends."""

    def answer(line: bytes) -> dict[str, Any]:
        try:
            request = roster.read(decode(line))
            return request.reply(roster.bots[request.bot].answer(request.view))
        except GolfError as error:
            return {"error": str(error)}
        except Exception as error:  # A fault of ours must not end someone's game.
            logging.getLogger(__name__).exception("could not answer a view")
            return {"error": f"golf-env failed on this view: {error!r}"}

    while line := source.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = source.readline(MAX_LINE_BYTES)
            reply = {"error": f"view: the line is over the limit of {MAX_LINE_BYTES >> 20} MiB"}
        else:
            reply = answer(line)
        sink.write(json.dumps(reply).encode("ascii") + b"\n")
        sink.flush()
