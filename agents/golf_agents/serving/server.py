"""Runs the HTTP interface on a port."""

import gc
import sys
from collections.abc import Sequence

from golf_agents.console import say
from golf_agents.loading import load
from golf_agents.serving.api import EXAMPLE, make_app
from golf_agents.serving.listening import listen, run_app, url_of
from golf_agents.serving.roster import Roster

SWITCH_INTERVAL = 0.0002
"""Seconds. A quick request needs the GIL many times, and waits this long each time if a lane is busy."""


def serve_http(roster: Roster, host: str, port: int, origins: Sequence[str]) -> None:
    """Serves until interrupted. Port 0 takes any free one."""
    _warm_up(roster)
    app = make_app(roster, origins)
    with listen(host, port) as listener:
        gc.freeze()  # Otherwise each full collection walks all of Numba, and pauses every request.
        sys.setswitchinterval(SWITCH_INTERVAL)
        address = url_of(host, listener)
        say(
            f"Serving {', '.join(roster.bots)} at {address}/v1/move; see {address}/docs. Ctrl-C stops it.",
            err=True,
        )
        run_app(app, listener)


def _warm_up(roster: Roster) -> None:
    """Loads the compiled code and calibrates now, so that the first request does not wait for that."""
    load("heuristic").answer(EXAMPLE)
    for bot in roster.bots.values():
        if (rules := bot.own_rules) and not bot.needs_views:
            hands = [[None] * rules.slots] * rules.players
            view = {"seat": 0, "hands": hands, "discards": rules.ranks[:1], "stall": 0}
            bot.answers([view | {"difficulty": roster.difficulty}])
            bot.seed(bot.last_seed)
