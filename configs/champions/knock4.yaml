# Tunes the knock4 champion for the match. The shipped file started from a run of starts/knock4.yaml.
rules: knock4
objective: match
start_from: champion:knock4
seed: 1
steps: 60_000_000
checkpoint_seconds: 60
evaluation_steps: 20_000_000
ppo:
  delay_cost: 0
  lone_deals: 0.25
  tables: 2048
  batch: 65536
  minibatches: 12
  learning_rate: 0.003
  gae_lambda: 0.6
  entropy: 0.04
  final_entropy: 0.006
  other_counts: 0.12
  least_views: 0.05
  nesterov: false
