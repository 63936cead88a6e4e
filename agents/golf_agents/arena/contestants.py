"""From BOTs and RULES as users name them to bots that are ready to play each other."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from golf_agents.bot import Bot, BotError
from golf_agents.bots.process import ProcessBot
from golf_agents.loading import BotLike, load
from golf_agents.search import SearchBot
from golf_env import GolfError, Rules, RulesLike, load_rules

MAX_TIMEOUT = 86_400


@contextmanager
def line_up(
    bots: Sequence[BotLike],
    rules: RulesLike | None,
    *,
    players: int | None = None,
    timeout: float | None = None,
    playouts: int | None = None,
) -> Iterator[tuple[Rules, list[Bot]]]:
    """Loads the bots, and closes those again that were given by name.

    Without `rules` they play by those of the first that has its own. `timeout` is for `cmd:` bots
    and `playouts` for `search`.
    """
    if timeout is not None and not 0 < timeout <= MAX_TIMEOUT:
        raise GolfError(f"timeout: {timeout} is not a number of seconds above 0 and up to {MAX_TIMEOUT:,}")
    with ExitStack() as stack:

        def ready(bot: BotLike, rules: Rules | None) -> Bot:
            loaded = load(bot, rules)
            return loaded if isinstance(bot, Bot) else stack.enter_context(loaded)

        given = list(bots)
        if rules is None:
            for position, bot in enumerate(given):
                given[position] = candidate = ready(bot, None)
                if rules := candidate.own_rules:
                    break
            else:
                raise BotError(
                    "only a trained bot knows its rules; say which to play, as in --rules classic6"
                )
        rules = load_rules(rules) if players is None else load_rules(rules, players=players)
        loaded = [ready(bot, rules) for bot in given]
        for position, bot in enumerate(loaded):
            if timeout is not None and isinstance(bot, ProcessBot):
                bot.timeout = timeout
            if playouts is not None and isinstance(bot, SearchBot):
                loaded[position] = SearchBot(rules, playouts)
        yield rules, loaded
