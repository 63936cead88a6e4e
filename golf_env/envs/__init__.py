"""The game as PettingZoo and Gymnasium environments, and as a batch."""
