"""Which trained bots a result is of."""

from collections.abc import Mapping

from golf_agents.bot import Bot
from golf_agents.bots.trained import TrainedBot
from golf_agents.runs import Checkpoint


def digests_of(bots: Mapping[str, Bot | Checkpoint]) -> dict[str, str]:
    """The SHA-256 of each trained bot, by its name. Other bots are left out."""
    return {name: digest for name, bot in bots.items() if (digest := _digest_of(bot))}


def _digest_of(bot: Bot | Checkpoint) -> str | None:
    if isinstance(bot, TrainedBot | Checkpoint):
        return bot.sha256
    inner = getattr(bot, "bot", None)  # An easier bot has the digest of the one inside it.
    return _digest_of(inner) if isinstance(inner, Bot) else None
