"""A training config: what to train, with which algorithm, and for how long."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from golf_env import Rules
from golf_training.ppo.settings import PpoSettings


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    rules: Rules
    seed: int = 0
    algorithm: Literal["ppo", "sb3"] = "ppo"
    ppo: PpoSettings = PpoSettings()
