# Tunes a run of classic6.yaml for the match. classic6.3.yaml goes on from it.
rules: classic6
objective: match
start_from: champion:classic6
seed: 1
steps: 40_000_000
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
  random_openings: 0.3
  nesterov: false
