rules: rules.yaml
steps: 512
evaluation_deals: 100
ppo: {width: 16, slot_width: 8, tables: 8, batch: 256, minibatches: 2}
