"""Stable-Baselines3: a native `VecEnv`, `algorithm: sb3`, and bots from MaskablePPO models."""
