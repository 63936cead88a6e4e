rules: knock4
algorithm: dmc
seed: 100
steps: 1_000_000
evaluation_steps: 1_000_000
evaluation_deals: 20_000
evaluate_against: [../opponents/knock4-v1.onnx]
sweep:
  trials: 8
  ranges:
    dmc.batch: {choices: [4096, 8192, 16384]}
    dmc.minibatches: {choices: [4, 8, 16]}
    dmc.learning_rate: {low: 0.002, high: 0.016, log: true}
    dmc.epsilon: {low: 0.02, high: 0.4, log: true}
