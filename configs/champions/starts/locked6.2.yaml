# Tunes a run of locked6.yaml for the match. ../locked6.yaml goes on from it.
rules: locked6
objective: match
start_from: champion:locked6
seed: 1
steps: 36_000_000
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
