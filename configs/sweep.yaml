# golf sweep configs/sweep.yaml
# Each trial is a run of this config with values drawn from the ranges. The best is written as a config.
rules: knock4
steps: 2_000_000
sweep:
  trials: 8
  ranges:
    ppo.learning_rate: {low: 0.0005, high: 0.008, log: true}
    ppo.gae_lambda: {low: 0.5, high: 0.95}
    ppo.minibatches: {choices: [8, 16, 32]}
