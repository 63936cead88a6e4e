"""Plays a match in the terminal, a line of input for each move."""

import io
import sys
import time

from rich.console import Console
from rich.padding import Padding

from golf_agents.play.drawing import Drawing
from golf_agents.play.entry import COMMANDS, offer, read_entry
from golf_agents.play.match import Match
from golf_agents.play.scene import Stage
from golf_env import IllegalMoveError
from golf_env.rules.explain import explain


class Terminal:
    """`pace` is the pause before each move of a bot, in seconds. Output to a pipe never pauses."""

    def __init__(self, match: Match, pace: float) -> None:
        for stream in (sys.stdin, sys.stdout):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        self._match = match
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._drawing = Drawing(self._console, match.rules)
        self._pace = pace if sys.stdout.isatty() else 0

    def run(self) -> None:
        """Plays until the match ends or the player leaves, and shows the scorecard either way."""
        self._console.print(f"Golf: {self._match.rules.base}. The lowest total wins.", style="bold")
        self._console.print("Type a move, or hint, rules, help or quit.")
        self._console.print(self._drawing.legend())
        try:
            while self._play_deal():
                self._match.advance()
        except (EOFError, KeyboardInterrupt):
            self._console.print("\nYou left the match.\n")
            self._show_scorecard()

    def _play_deal(self) -> bool:
        """Plays a deal and shows its result. Says whether another follows."""
        match = self._match
        self._console.print()
        self._console.rule(match.scene().progress, style="dim")
        while match.stage in (Stage.YOUR_MOVE, Stage.BOTS_MOVE):
            if match.stage == Stage.YOUR_MOVE:
                self._show_table()
                match.play(self._ask_move())
                self._console.print()
            else:
                time.sleep(self._pace)
                match.advance()
            self._console.print(match.scene().events[-1].text)
        self._show_table()
        self._console.print()
        self._show_scorecard()
        if match.stage == Stage.MATCH_OVER:
            return False
        self._pause()
        return True

    def _ask_move(self) -> str:
        legal = self._match.view()["legal"]
        while True:
            try:
                entry = read_entry(self._read(f"{offer(legal)} > "), legal)
            except IllegalMoveError as error:
                self._console.print(str(error), style="red")
                continue
            if entry in legal:
                return entry
            if entry == "auto":
                return self._match.hint().move
            self._obey(entry)

    def _pause(self) -> None:
        """Waits between deals. Any line goes on, but for the commands that make sense here."""
        while True:
            try:
                entry = read_entry(self._read("\nPress Enter for the next deal > "), [])
            except IllegalMoveError:
                return
            if entry in ("hint", "auto"):
                return
            self._obey(entry)

    def _read(self, prompt: str) -> str:
        self._console.print(prompt, style="bold", end="", soft_wrap=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not line:
            raise EOFError
        if not sys.stdin.isatty():
            self._console.print("".join(filter(str.isprintable, line[:80])))
        return line

    def _obey(self, command: str) -> None:
        match command:
            case "hint":
                hint = self._match.hint()
                self._console.print(f"{hint.text} Its move: {hint.move}", style="cyan")
                for choice in hint.choices:
                    self._console.print(f"{choice.probability:>6.0%}  {choice.move}", style="cyan")
            case "scores":
                self._show_scorecard()
            case "rules":
                for heading, paragraphs in explain(self._match.rules).items():
                    self._console.print(heading, style="bold")
                    self._console.print(Padding("\n".join(paragraphs), (0, 0, 1, 2), expand=False))
            case "help":
                self._console.print("Type a move such as 'take 2', or shorten it to 't2'.")
                self._console.print("Your slots' numbers are on the lower edges of your cards.")
                self._console.print(self._drawing.legend())
                for name, purpose in COMMANDS.items():
                    self._console.print(f"  {name:<8}{purpose}")
            case "quit":
                raise EOFError

    def _show_table(self) -> None:
        scene = self._match.scene()
        self._console.print("", self._drawing.table(scene), "")
        if scene.notice:
            self._console.print(scene.notice, style="bold yellow")
        self._console.print(scene.prompt)

    def _show_scorecard(self) -> None:
        self._console.print(self._drawing.scorecard(self._match.scene()))
