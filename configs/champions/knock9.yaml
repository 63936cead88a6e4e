# Tunes the knock9 champion for the match. The shipped file started from a run of starts/knock9.yaml.
rules: knock9
objective: match
start_from: champion:knock9
seed: 1
steps: 24_000_000
checkpoint_seconds: 60
evaluation_steps: 20_000_000
ppo:
  delay_cost: 0
  lone_deals: 0.25
  tables: 2048
  batch: 65536
  minibatches: 12
  learning_rate: 0.002
  gae_lambda: 0.6
  entropy: 0.025
  final_entropy: 0.006
  other_counts: 0.12
  least_views: 0.05
  random_openings: 0.3
  nesterov: false
