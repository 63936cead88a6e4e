# golf experiment configs/experiment.yaml --out results
# Every combination of the values is trained with every seed.
rules: knock4
steps: 1_000_000
experiment:
  seeds: 3
  vary:
    ppo.width: [32, 128]
    ppo.learning_rate: [0.002, 0.008]
