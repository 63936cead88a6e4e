# Trains the generalist's network for rules with a knock, on drawn house rules that end as these do.
# The shipped file started from a run of starts/generalist-knock.3.yaml.
rules: knock6
start_from: generalist
seed: 5
steps: 590_000_000
checkpoint_seconds: 240
evaluation_steps: 100_000_000
ppo:
  house_rules: 8
  rule_gates: true
  rule_terms: true
  cancel_luck: true
  tables: 4096
  batch: 65536
  minibatches: 1
  learning_rate: 0.003
  weight_decay: 0.05
  gae_lambda: 0.7
  entropy: 0.03
  final_entropy: 0.004
  value_weight: 0.2
  other_counts: 0.1
  least_views: 0.05
  random_openings: 0.1
  nesterov: false
