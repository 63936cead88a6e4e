"""The matches that one command plays. Each change goes to disk, so that a later command can go on."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from golf_agents.bot import BotError
from golf_agents.names import BUILT_IN, parse_name
from golf_agents.play import kept
from golf_agents.play.lineup import Lineup
from golf_agents.play.match import Match
from golf_agents.play.scene import Stage
from golf_env import GolfError


class Sitting:
    """Goes on with the latest unfinished match that the same `command` began, or else starts one.

    With `any_game`, another command's match will do too. A file can name only the built-in bots and those
    of this command, so it never decides what program is run.
    """

    def __init__(self, command: Lineup, *, resume: bool = True, any_game: bool = False) -> None:
        self.command = command
        self.news: list[str] = []
        """What the player should be told about the files, until the next change."""
        self.resumed = resume and any(self._resume(file, any_game) for file in kept.latest_first())
        if not self.resumed:
            self._seat(command, command, command.start())

    def play(self, move: str) -> None:
        self.match.play(move)
        self.save()

    def advance(self) -> None:
        self.match.advance()
        self.save()

    def start(self, lineup: Lineup, *, keep_old: bool = False) -> None:
        """Replaces the match, unless the new one cannot start."""
        match = lineup.start()
        match.step = self.match.step + 1
        if not keep_old:
            with self._writing():
                self._end()
        self.close()
        self._seat(self.command, lineup, match)

    def save(self) -> None:
        self.news = []
        with self._writing():
            if self.match.stage == Stage.MATCH_OVER:
                self._end()
            else:
                self._file.write(self._began_by, self.lineup, self.match.progress())

    def close(self) -> None:
        self._file.release()
        self.match.close()

    def _seat(
        self, began_by: Lineup, lineup: Lineup, match: Match, file: kept.MatchFile | None = None
    ) -> None:
        self._began_by, self.lineup, self.match = began_by, lineup, match
        self.record_path: Path | None = None
        """Set when the match has ended."""
        self._file = file or kept.MatchFile(kept.folder() / f"{match.id}.json")

    def _end(self) -> None:
        """The record of its finished deals takes the match's place."""
        if self.match.records:
            self.record_path = self._file.write_record(self.match.record_file())
        self._file.remove()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"the match is not being saved in {kept.folder()}: {error.strerror}"
            self._tell("This match cannot be saved; it ends with the command.", message)

    def _resume(self, file: kept.MatchFile, any_game: bool) -> bool:
        try:
            if file.claim() and file.path.exists() and self._go_on_with(file, any_game):
                return True
        except (OSError, BotError, kept.NewerFormatError) as error:
            self._tell("A saved match cannot be opened.", f"{file.path} is left as it is: {error}")
        except GolfError as error:
            with self._writing():
                self._tell(
                    "A saved match was damaged, and is set aside.", f"{file.set_aside()} is damaged: {error}"
                )
        file.release()
        return False

    def _go_on_with(self, file: kept.MatchFile, any_game: bool) -> bool:
        content = file.read()
        began_by, lineup = content.command.lineup(), content.settings.lineup()
        foreign = [name for name in lineup.bots - self.command.bots if parse_name(name).kind not in BUILT_IN]
        if began_by == self.command and foreign:
            raise GolfError("it names a bot that its command does not")
        if foreign or not (any_game or began_by == self.command):
            return False
        self._seat(began_by, lineup, lineup.start(content.progress), file)
        return True

    def _tell(self, news: str, details: str) -> None:
        """The details name files, so they go to the console only."""
        self.news.append(news)
        warnings.warn(details, stacklevel=2)
