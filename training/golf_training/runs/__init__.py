"""A training run: its folder, its checkpoints, and the loop that fills them."""
