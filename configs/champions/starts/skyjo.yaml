# Trains the bot that ../skyjo.yaml goes on from.
rules: skyjo
objective: match
start_from: champion:eight
seed: 1
steps: 14_000_000
checkpoint_seconds: 60
evaluation_steps: 4_000_000
ppo:
  learned_share: 0.5
  delay_cost: 0
  learning_rate: 0.005
  gae_lambda: 0.4
  entropy: 0.04
  final_entropy: 0.004
  batch: 65536
  minibatches: 20
  other_counts: 0.3
  lone_deals: 0.6
  nesterov: false
