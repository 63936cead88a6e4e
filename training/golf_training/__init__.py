"""Training Golf bots: configs, learners, runs and export. Importing this package does not import torch."""
