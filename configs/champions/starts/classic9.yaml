# Trains the bot that classic9.2.yaml tunes for the match.
rules: classic9
seed: 1
steps: 12_000_000
checkpoint_seconds: 60
evaluation_seconds: 60
ppo:
  learned_share: 1
  delay_cost: 0
  learning_rate: 0.006
  gae_lambda: 0.4
  entropy: 0.05
  final_entropy: 0.005
  batch: 65536
  minibatches: 24
  random_openings: 0.3
  nesterov: false
