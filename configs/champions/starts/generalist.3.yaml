# Trains the network that ../generalist.yaml goes on from. It starts from a run of generalist.2.yaml.
rules: classic6
start_from: generalist
seed: 3
steps: 375_000_000
checkpoint_seconds: 240
evaluation_steps: 100_000_000
ppo:
  house_rules: 12
  rule_gates: true
  rule_terms: true
  cancel_luck: true
  tables: 4096
  batch: 589824
  minibatches: 12
  learning_rate: 0.003
  weight_decay: 0.05
  gae_lambda: 0.7
  entropy: 0.035
  final_entropy: 0.004
  other_counts: 0.1
  least_views: 0.05
  random_openings: 0.1
  nesterov: false
