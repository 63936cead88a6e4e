# A quick bot for knock4. docs/training.md lists the other keys.
rules: knock4
seconds: 75
threads: auto
ppo: # So small a game needs only a small network, which trains faster.
  width: 64
  slot_width: 16
  minibatches: 8
