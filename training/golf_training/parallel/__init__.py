"""Data-parallel learning with Ray Train and torch.distributed."""
