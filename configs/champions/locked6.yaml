# Tunes the locked6 champion for the match. To repeat the shipped file, set start_from to a run of locked6-lone-deal.yaml.
rules: locked6
objective: match
start_from: champion:locked6
seed: 1
steps: 11_000_000
checkpoint_seconds: 60
evaluation_steps: 4_000_000
ppo:
  learned_share: 0.5
  learning_rate: 0.002
  gae_lambda: 0.4
  entropy: 0.015
  final_entropy: 0.004
  delay_cost: 0
  tables: 2048
  batch: 65536
  minibatches: 12
  lone_deals: 0.25
