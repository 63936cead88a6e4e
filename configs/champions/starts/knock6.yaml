# Trains the bot that ../knock6.yaml tunes for the match.
rules: knock6
seed: 1
steps: 48_000_000
checkpoint_seconds: 60
evaluation_seconds: 60
ppo:
  learned_share: 1
  delay_cost: 0
  learning_rate: 0.005
  gae_lambda: 0.6
  entropy: 0.08
  final_entropy: 0.01
  batch: 65536
  minibatches: 24
  other_counts: 0.12
  least_views: 0.05
  random_openings: 0.3
  nesterov: false
