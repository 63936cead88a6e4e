"""Spares a person a match that would never end."""

from golf_agents.arena import evaluate
from golf_agents.bot import Bot
from golf_agents.bots.trained import TrainedBot
from golf_env import GolfError, Rules
from golf_env.limits import MAX_DEALS
from golf_env.rules.loading import short_form

TRIAL_DEALS = 1000


def check_it_ends(rules: Rules, opponent: Bot) -> None:
    """Under house rules that only points end, some deals show whether totals rise. A quick bot plays them."""
    if rules.deals or rules.time_limit or not rules.points_limit or isinstance(short_form(rules), str):
        return
    bot = opponent.twin() if isinstance(opponent, TrainedBot) else "heuristic"
    points = evaluate(bot, bot, rules, deals=TRIAL_DEALS).points
    if points * MAX_DEALS < rules.points_limit:
        raise GolfError(
            f"points_limit: this match would not end. Bots score {points:.1f} points a deal, so their totals"
            f" do not reach {rules.points_limit:,}; give a number of deals, as in --deals 9"
        )
