"""Stable-Baselines3: MaskablePPO on the native VecEnv, and its model as an exported bot."""

from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

import golf_agents
from golf_training.sb3 import GolfVecEnv, to_bot

env = VecMonitor(GolfVecEnv("knock4", 512, opponent="heuristic"))
model = MaskablePPO(
    "MultiInputPolicy", env, n_steps=16, batch_size=1024, n_epochs=2, learning_rate=0.002, gamma=1, seed=0
)
model.learn(600_000)

bot = to_bot(model, "knock4", out="knock4-sb3.onnx")
result = golf_agents.evaluate(bot, golf_agents.load("heuristic", "knock4"), bot.rules)
print(f"margin over heuristic: {result.margin:+.2f}")
