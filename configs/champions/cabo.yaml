# Teaches last turns again, with more freedom. The shipped file started from a run of starts/cabo.3.yaml.
rules: cabo
objective: match
start_from: champion:cabo
seed: 2
steps: 4_000_000
checkpoint_seconds: 120
evaluation_steps: 20_000_000
ppo:
  last_turns: 0.6
  sloppy_starts: 0.1
  cancel_luck: true
  imitation: 6
  final_imitation: 6
  tables: 1024
  batch: 32768
  minibatches: 24
  learned_share: 1
  learning_rate: 0.003
  entropy: 0.005
  other_counts: 0.5
  lone_deals: 0.5
