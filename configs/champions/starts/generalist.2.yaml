# Trains the network that generalist.3.yaml goes on from. It starts from a run of generalist.yaml in this folder.
rules: classic6
start_from: generalist
seed: 2
steps: 120_000_000
checkpoint_seconds: 240
evaluation_steps: 100_000_000
ppo:
  house_rules: 16
  rule_gates: true
  tables: 2048
  batch: 524288
  minibatches: 32
  learned_share: 0.35
  learning_rate: 0.0025
  gae_lambda: 0.65
  entropy: 0.025
  final_entropy: 0.003
  other_counts: 0.1
  least_views: 0.05
  random_openings: 0.1
  nesterov: false
