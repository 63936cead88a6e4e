# Teaches last turns and sloppy positions. The shipped file started from a run of starts/skyjo.yaml.
rules: skyjo
objective: match
start_from: champion:skyjo
seed: 1
steps: 1_200_000
checkpoint_seconds: 120
evaluation_steps: 20_000_000
ppo:
  last_turns: 0.15
  sloppy_starts: 0.1
  imitation: 16
  final_imitation: 16
  tables: 1024
  batch: 32768
  minibatches: 24
  learned_share: 1
  learning_rate: 0.0005
  entropy: 0.005
  other_counts: 0.5
  lone_deals: 0.5
  delay_cost: 0
