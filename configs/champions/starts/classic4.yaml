# Trains the bot that ../classic4.yaml tunes for the match.
rules: classic4
seed: 1
steps: 32_000_000
checkpoint_seconds: 60
evaluation_seconds: 60
ppo:
  learned_share: 1
  delay_cost: 0
  learning_rate: 0.004
  gae_lambda: 0.4
  entropy: 0.04
  final_entropy: 0.003
  batch: 65536
  minibatches: 16
  other_counts: 0.3
  nesterov: false
