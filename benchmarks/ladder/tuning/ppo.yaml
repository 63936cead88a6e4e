rules: knock4
algorithm: ppo
seed: 100
steps: 1_000_000
evaluation_steps: 1_000_000
evaluation_deals: 20_000
evaluate_against: [../opponents/knock4-v1.onnx]
ppo: {tables: 512, other_counts: 0, least_views: 0, random_openings: 0, delay_cost: 0}
sweep:
  trials: 8
  ranges:
    ppo.batch: {choices: [4096, 8192, 16384]}
    ppo.minibatches: {choices: [4, 8, 16]}
    ppo.learning_rate: {low: 0.002, high: 0.016, log: true}
    ppo.entropy: {low: 0.02, high: 0.2, log: true}
    ppo.gae_lambda: {low: 0.2, high: 0.8}
