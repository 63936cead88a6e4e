"""Plays a match in the terminal, a line of input for each move."""

import io
import sys
import time
from pathlib import Path

from rich.padding import Padding

from golf_agents.console import Console, say
from golf_agents.play.drawing import Drawing
from golf_agents.play.entry import COMMANDS, offer, read_entry
from golf_agents.play.match import Match
from golf_agents.play.scene import Stage
from golf_agents.play.sitting import Sitting
from golf_env import GolfError, IllegalMoveError
from golf_env.outputs import keep_output
from golf_env.rules.explain import explain


class Terminal:
    """`pace` is the pause before each move of a bot, in seconds. Output to a pipe never pauses."""

    def __init__(self, sitting: Sitting, pace: float, *, reviews: bool = True) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")  # A backspace can leave half a character in a line.
        self._sitting, self._reviews = sitting, reviews
        self._console = Console()
        self._pace = pace if sys.stdout.isatty() else 0
        self._unread: list[str] = []

    def run(self) -> None:
        """Plays until the match ends or the player leaves, and shows the scorecard either way."""
        try:
            if self._sitting.resumed:
                self._offer_to_go_on()
            self._console.print(f"Golf: {self._match.rules.base}. The lowest total wins.", style="bold")
            self._console.print("Type a move, or hint, rules, help or quit.")
            self._console.print(self._drawing.legend())
            while self._play_deal():
                self._sitting.advance()
        except (EOFError, KeyboardInterrupt):
            self._console.print("\nYou left the match.\n")
            self._show_scorecard()
        if self._sitting.record_path:
            say(f"The record is in {self._sitting.record_path}", err=True)

    @property
    def _match(self) -> Match:
        return self._sitting.match

    @property
    def _drawing(self) -> Drawing:
        return Drawing(self._console, self._match.rules)

    def _offer_to_go_on(self) -> None:
        """Piped input that starts with no answer is a script. It gets a new match, and its usual output."""
        sitting, scene, piped = self._sitting, self._match.scene(), not (sys.stdin and sys.stdin.isatty())
        console = Console(stderr=piped)
        console.print(f"You have an unfinished match of {self._match.rules.base}. {scene.progress}.")
        console.print(self._drawing.scorecard(scene))
        while True:
            console.print("Go on with it? No ends it. [Y/n] > ", style="bold", end="\n" if piped else "")
            line = self._next_line()
            answer = line.strip().lower() if line else "quit"
            if answer in ("", "y", "yes"):
                return None
            if answer in ("n", "no"):
                return sitting.start(sitting.command)
            if piped:
                self._unread.append(line)
                return sitting.start(sitting.command, keep_old=True)
            if answer in ("q", "quit", "exit"):
                raise EOFError

    def _play_deal(self) -> bool:
        """Plays a deal and shows its result. Says whether another follows."""
        match, scene = self._match, self._match.scene()
        self._console.print()
        self._console.rule(scene.progress, style="dim")
        for event in scene.events:
            self._console.print(event.text)
        while match.stage in (Stage.YOUR_MOVE, Stage.BOTS_MOVE):
            if match.stage == Stage.YOUR_MOVE:
                self._show_table()
                self._sitting.play(self._ask_move())
                self._console.print()
            else:
                time.sleep(self._pace)
                self._sitting.advance()
            self._console.print(match.scene().events[-1].text)
        self._show_table()
        self._console.print()
        self._show_scorecard()
        if self._reviews:
            self._show_review()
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
        line = self._next_line()
        if not line:
            raise EOFError
        if not sys.stdin.isatty():
            self._console.print("".join(filter(str.isprintable, line[:80])))
        return line

    def _next_line(self) -> str:
        if self._unread:
            return self._unread.pop()
        return sys.stdin.readline() if sys.stdin else ""

    def _obey(self, command: str) -> None:
        match command:
            case "hint":
                hint = self._match.hint()
                self._console.print(f"{hint.text} Its move: {hint.move}", style="cyan")
                if hint.choices:
                    self._console.print("How likely it is to choose each move:", style="cyan")
                for choice in hint.choices:
                    self._console.print(f"{choice.probability:>6.0%}  {choice.move}", style="cyan")
            case "scores":
                self._show_scorecard()
            case "save":
                self._save_record()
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

    def _save_record(self) -> None:
        try:
            path = keep_output(Path(self._match.record_name), self._match.record_file())
        except (GolfError, OSError) as error:
            self._console.print(f"Not saved: {error}.", style="red")
        else:
            self._console.print(f"Saved. Grade it with: golf review {path}")

    def _show_review(self) -> None:
        review = self._match.reviewer()()
        self._console.print(
            "\nYour costliest moves:" if review.mistakes else f"\n{review.verdict}", style="cyan"
        )
        for mistake in review.mistakes:
            self._console.print(mistake.text, style="cyan")
            self._console.print(Padding(self._drawing.position(mistake.view), (0, 0, 0, 2), expand=False))

    def _show_table(self) -> None:
        scene = self._match.scene()
        self._console.print("", self._drawing.table(scene), "")
        if scene.notice:
            self._console.print(scene.notice, style="bold yellow")
        self._console.print(scene.prompt)

    def _show_scorecard(self) -> None:
        self._console.print(self._drawing.scorecard(self._match.scene()))
