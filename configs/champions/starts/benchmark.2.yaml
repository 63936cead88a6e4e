# Tunes a run of benchmark.yaml for the match. ../benchmark.yaml goes on from it.
rules: ../../rules/benchmark.yaml
objective: match
start_from: champion:benchmark
seed: 1
steps: 14_000_000
checkpoint_seconds: 60
evaluation_steps: 20_000_000
ppo:
  delay_cost: 0
  lone_deals: 0.25
  tables: 2048
  batch: 65536
  minibatches: 12
  learning_rate: 0.003
  gae_lambda: 0.4
  entropy: 0.02
  final_entropy: 0.003
  nesterov: false
