"""Self-play PPO. `ppo.py` is the whole algorithm."""
