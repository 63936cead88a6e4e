# Trains the bot that cabo.2.yaml goes on from.
rules: cabo
objective: match
seed: 1
steps: 16_000_000
checkpoint_seconds: 60
evaluation_steps: 4_000_000
ppo:
  learned_share: 0.5
  learning_rate: 0.006
  gae_lambda: 0.5
  entropy: 0.07
  final_entropy: 0.008
  batch: 65536
  minibatches: 20
  other_counts: 0.5
  least_views: 0.05
  lone_deals: 0.6
  nesterov: false
