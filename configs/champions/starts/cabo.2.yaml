# Trains a run of cabo.yaml further, most at two players. ../cabo.yaml goes on from it.
rules: cabo
players: 2
objective: match
start_from: champion:cabo
seed: 1
steps: 40_000_000
checkpoint_seconds: 60
evaluation_steps: 20_000_000
ppo:
  learning_rate: 0.0035
  entropy: 0.04
  final_entropy: 0.006
  tables: 2048
  batch: 65536
  minibatches: 12
  other_counts: 0.36
  least_views: 0.05
  lone_deals: 0.7
  nesterov: false
