"""Self-play PPO on the batch engine."""
