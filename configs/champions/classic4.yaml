# Tunes the classic4 champion for the match. The shipped file started from a run of starts/classic4.yaml.
rules: classic4
objective: match
start_from: champion:classic4
seed: 1
steps: 36_000_000
checkpoint_seconds: 60
evaluation_steps: 20_000_000
ppo:
  delay_cost: 0
  lone_deals: 0.5
  tables: 2048
  batch: 131072
  minibatches: 12
  learning_rate: 0.0015
  gae_lambda: 0.4
  entropy: 0.012
  final_entropy: 0.002
  other_counts: 0.3
  nesterov: false
