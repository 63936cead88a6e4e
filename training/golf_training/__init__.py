"""Training Golf bots: configs, learners, runs and export. Importing this package does not import torch."""

from golf_training.config import Config, load_config
from golf_training.runs.training import Result, train

__all__ = ["Config", "Result", "load_config", "train"]
