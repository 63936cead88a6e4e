# classic6 on a GPU, which needs many tables at once. These sizes are a first guess: no GPU has run them.
rules: classic6
seconds: 20
device: cuda
ppo:
  tables: 65536
  batch: 1048576
  minibatches: 16
