"""The Gymnasium loop: random moves in one seat, against a pool of two bots."""

import gymnasium

import golf_env

env = gymnasium.wrappers.RecordEpisodeStatistics(golf_env.gym_env("classic6", ["heuristic", "random"]))
env.action_space.seed(0)
for deal in range(100):
    observation, info = env.reset(seed=deal)
    terminated = False
    while not terminated:
        action = env.action_space.sample(observation["action_mask"])
        observation, reward, terminated, truncated, info = env.step(action)
print(f"margin: {sum(env.return_queue) / len(env.return_queue):+.2f}")
