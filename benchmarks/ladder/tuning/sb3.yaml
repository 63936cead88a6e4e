rules: knock4
algorithm: sb3
seed: 100
steps: 1_000_000
evaluation_steps: 1_000_000
evaluation_deals: 20_000
evaluate_against: [../opponents/knock4-v1.onnx]
sb3: {tables: 512, opponents: [], snapshots: 1, snapshot_every: 1}
sweep:
  trials: 8
  ranges:
    sb3.n_steps: {choices: [8, 16, 32]}
    sb3.minibatches: {choices: [4, 8, 16]}
    sb3.learning_rate: {low: 0.0005, high: 0.008, log: true}
    sb3.entropy: {low: 0.01, high: 0.1, log: true}
    sb3.gae_lambda: {low: 0.2, high: 0.8}
