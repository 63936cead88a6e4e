rules: knock4
algorithm: nfsp
seed: 100
steps: 1_000_000
evaluation_steps: 1_000_000
evaluation_deals: 20_000
evaluate_against: [../opponents/knock4-v1.onnx]
nfsp: {recency: 0}
sweep:
  trials: 8
  ranges:
    nfsp.batch: {choices: [4096, 8192, 16384]}
    nfsp.learning_rate: {low: 0.002, high: 0.016, log: true}
    nfsp.anticipation: {low: 0.1, high: 0.5}
    nfsp.epsilon: {low: 0.05, high: 0.4, log: true}
