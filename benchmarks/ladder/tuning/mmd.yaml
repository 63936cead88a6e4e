rules: knock4
algorithm: mmd
seed: 100
steps: 1_000_000
evaluation_steps: 1_000_000
evaluation_deals: 20_000
evaluate_against: [../opponents/knock4-v1.onnx]
sweep:
  trials: 8
  ranges:
    mmd.batch: {choices: [4096, 8192, 16384]}
    mmd.minibatches: {choices: [4, 8, 16]}
    mmd.learning_rate: {low: 0.002, high: 0.016, log: true}
    mmd.temperature: {low: 0.01, high: 0.1, log: true}
    mmd.proximity: {low: 0.01, high: 0.5, log: true}
