# golf sweep configs/sweep.yaml
# Each trial is a run of this config with values drawn from the ranges. The best is written as a config.
rules: knock4
steps: 2_000_000
evaluation_steps: 2_000_000
evaluation_deals: 10_000
sweep:
  trials: 8
  ranges:
    ppo.learning_rate: {low: 0.002, high: 0.02, log: true}
    ppo.gae_lambda: {low: 0.3, high: 0.9}
    ppo.minibatches: {choices: [8, 16, 32]}
