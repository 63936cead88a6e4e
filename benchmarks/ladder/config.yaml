# The protocol of docs/benchmark.md. run.py adds each task's rules, observation and opponent.
players: 2
steps: 1_000_000
evaluation_steps: 200_000
evaluation_deals: 3000
checkpoint_steps: 1_000_000
experiment: {seeds: 5}

# The best trial of each sweep in tuning/, rounded.
ppo:
  tables: 512
  batch: 4096
  minibatches: 16
  learning_rate: 0.003
  entropy: 0.19
  gae_lambda: 0.37
  other_counts: 0
  least_views: 0
  random_openings: 0
  delay_cost: 0
dmc: {batch: 8192, minibatches: 16, learning_rate: 0.0045, epsilon: 0.05}
nfsp: {batch: 8192, learning_rate: 0.006, anticipation: 0.5, epsilon: 0.14, recency: 2}
mmd: {batch: 8192, minibatches: 16, learning_rate: 0.007, temperature: 0.06, proximity: 0.35}
sb3:
  tables: 512
  n_steps: 8
  minibatches: 16
  learning_rate: 0.00085
  entropy: 0.096
  gae_lambda: 0.37
  opponents: []
  snapshots: 1
  snapshot_every: 1
