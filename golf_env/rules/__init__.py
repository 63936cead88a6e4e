"""Rules as data: the model, its files, and the score table that follows from it."""

from golf_env.rules.compare import differences, obstacles
from golf_env.rules.loading import RulesLike, load_rules
from golf_env.rules.model import Rules
from golf_env.rules.scoring import score, score_table
from golf_env.rules.variants import VARIANTS

__all__ = ["VARIANTS", "Rules", "RulesLike", "differences", "load_rules", "obstacles", "score", "score_table"]
