# sb3-contrib's MaskablePPO on the native VecEnv. The result is a bot like any other.
rules: knock4
algorithm: sb3
seconds: 120

sb3:
  # Each deal draws its opponent from these bots and the snapshots.
  opponents: [heuristic]
  snapshots: 1 # past copies of the learner, which keep it from fitting one bot's habits
  tables: 1024
  n_steps: 16
