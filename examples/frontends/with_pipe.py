"""Play against a bot in a child process, as a program in any language can: python with_pipe.py [BOT]"""

import json
import sys
from subprocess import PIPE, Popen

from game import play

with Popen(["golf", "serve", "--stdio", *sys.argv[1:]], stdin=PIPE, stdout=PIPE, encoding="utf-8") as server:

    def ask(view):
        print(json.dumps(view), file=server.stdin, flush=True)
        answer = json.loads(server.stdout.readline() or '{"error": "the bot has exited"}')
        return answer.get("move") or sys.exit(answer["error"])

    play(ask)
