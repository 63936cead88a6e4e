# Distils search into a run of classic6.2.yaml. ../classic6.yaml goes on from it.
rules: classic6
objective: match
start_from: champion:classic6
seed: 1
steps: 1_300_000
checkpoint_seconds: 120
evaluation_steps: 20_000_000
ppo:
  distil: 12
  delay_cost: 0
  lone_deals: 0.4
  tables: 512
  batch: 32768
  minibatches: 24
  epochs: 4
  learned_share: 1
  learning_rate: 0.0006
  gae_lambda: 0.6
  entropy: 0.003
  final_entropy: 0.003
  random_openings: 0.3
  nesterov: false
