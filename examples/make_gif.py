"""Records a deal between bots as a GIF: `python examples/make_gif.py docs/images/deal.gif`."""

import sys

from PIL import Image

import golf_agents
import golf_env

env = golf_env.env("classic6", players=2, render_mode="rgb_array")
bot = golf_agents.load("heuristic", env.rules)
env.reset(seed=0)
frames = [Image.fromarray(env.render())]
while env.scores is None:
    env.step(env.action_of(bot.move(env.view(env.agent_selection))))
    frames.append(Image.fromarray(env.render()))

# With one palette for all frames, each stores only what changed.
both_ends = Image.new("RGB", (frames[0].width * 2, frames[0].height))
both_ends.paste(frames[0])
both_ends.paste(frames[-1], (frames[0].width, 0))
palette = both_ends.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
out = sys.argv[1] if len(sys.argv) > 1 else "deal.gif"
first.save(out, save_all=True, append_images=others, duration=[800] * len(others) + [4000], loop=0)
print(f"wrote {len(frames)} frames to {out}")
