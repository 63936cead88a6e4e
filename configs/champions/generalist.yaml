# Trains the shipped generalist. It plays drawn house rules; `rules` only says how it is evaluated and stored.
rules: knock9
start_from: champion:knock9
seed: 1
steps: 48_000_000
checkpoint_seconds: 60
evaluation_steps: 10_000_000
ppo:
  learned_share: 0.5
  house_rules: 6
  imitation: 0.5
  delay_cost: 0.015
  learning_rate: 0.005
  gae_lambda: 0.5
  entropy: 0.045
  final_entropy: 0.005
  tables: 3072
  batch: 98304
  minibatches: 16
  other_counts: 0.15
  least_views: 0.05
