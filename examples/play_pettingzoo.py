"""The PettingZoo loop: one deal of random moves, printed as it goes."""

import golf_env

env = golf_env.env("knock4", players=3, render_mode="human", render_view="all")
env.reset(seed=0)
for agent in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(f"{agent} scores {info['points']}, for a reward of {reward:+.1f}")
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(observation["action_mask"]))
