"""Play against a bot in the same process: python with_python.py [BOT]"""

import sys

from game import play

import golf_agents

bot = golf_agents.load(sys.argv[1] if sys.argv[1:] else "champion", "classic6", difficulty="medium")
play(bot.move)
