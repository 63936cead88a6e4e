# Trains the network that generalist-knock.2.yaml goes on from.
rules: knock6
seed: 1
steps: 220_000_000
checkpoint_seconds: 120
evaluation_steps: 40_000_000
ppo:
  width: 192
  slot_width: 48
  house_rules: 8
  imitation: 0.5
  tables: 2048
  batch: 131072
  minibatches: 16
  learning_rate: 0.004
  final_entropy: 0.005
  other_counts: 0.15
  least_views: 0.05
  gae_lambda: 0.6
  entropy: 0.07
  nesterov: false
