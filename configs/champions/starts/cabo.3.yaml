# Teaches last turns and sloppy positions. The shipped file started from a run of starts/cabo.2.yaml.
rules: cabo
objective: match
start_from: champion:cabo
seed: 1
steps: 6_000_000
checkpoint_seconds: 120
evaluation_steps: 20_000_000
ppo:
  last_turns: 0.5
  sloppy_starts: 0.1
  imitation: 15
  final_imitation: 15
  tables: 1024
  batch: 32768
  minibatches: 24
  learned_share: 1
  learning_rate: 0.002
  entropy: 0.005
  other_counts: 0.5
  lone_deals: 0.5
