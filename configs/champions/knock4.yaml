# Tunes the knock4 champion for the match. To repeat the shipped file, set start_from to a run of knock4-lone-deal.yaml.
rules: knock4
objective: match
start_from: champion:knock4
seed: 1
steps: 14_000_000
checkpoint_seconds: 60
evaluation_steps: 4_000_000
ppo:
  learned_share: 0.5
  learning_rate: 0.002
  gae_lambda: 0.6
  entropy: 0.02
  final_entropy: 0.008
  delay_cost: 0
  tables: 2048
  batch: 65536
  minibatches: 12
  lone_deals: 0.25
  other_counts: 0.12
  least_views: 0.05
