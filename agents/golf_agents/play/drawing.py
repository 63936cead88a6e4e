"""Draws a scene in the terminal. Every mark is a character, so nothing depends on colour."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from golf_agents.play.scene import Scene, marks_in
from golf_env import Rules

Slot = Mapping[str, Any]

_GAP = 3
_NAME_AND_TOTAL_WIDTH = 27
_DEAL_WIDTH = 7


class Drawing:
    """Fits the console: ASCII where it has no Unicode, and plain lists where a grid would be too wide."""

    def __init__(self, console: Console, rules: Rules) -> None:
        self._console, self._rules = console, rules
        self._inner = max(2, *map(len, rules.ranks)) + 2
        plain = console.options.ascii_only
        self._border, self._locked_border = ("+-+|++", "#=####") if plain else ("┌─┐│└┘", "╔═╗║╚╝")
        self._back = "/" if plain else "░"

    def table(self, scene: Scene) -> RenderableType:
        """The opponents in playing order, then the player's hand beside the stock and the pile."""
        own, players = scene.view["seat"], len(scene.seats)
        opponents = [self._hand(scene, (own + step) % players) for step in range(1, players)]
        near = [self._hand(scene, own), *self._piles(scene)]
        return Group(Columns(opponents, padding=(1, _GAP)), "", Columns(near, padding=(1, _GAP)))

    def legend(self) -> str:
        rules, possible = self._rules, marks_in(self._rules)
        marks = {
            f"{self._back * 2} face down": True,
            "(7) face down, but you know it": "secret" in possible or "public" in possible,
            "* a slot that its owner looked at": "looked_at" in possible,
            f"{self._locked_border[3]} locked": "locked" in possible,
            "X joker": "X" in rules.ranks,
        }
        return "Marks: " + "; ".join(mark for mark, applies in marks.items() if applies) + "."

    def scorecard(self, scene: Scene) -> RenderableType:
        """The places and totals, with as many of the latest deals as fit."""
        played = len(scene.seats[0].points)
        fitting = max(0, (self._console.width - _NAME_AND_TOTAL_WIDTH) // _DEAL_WIDTH)
        deals = range(max(0, played - fitting), played)
        card = Table("Place", "Player", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for heading in (*(str(deal + 1) for deal in deals), "Total"):
            card.add_column(heading, justify="right")
        for column in card.columns:
            column.overflow = "fold"
        for seat in sorted(scene.seats, key=lambda seat: seat.place):
            cells = (seat.place, seat.name, *(seat.points[deal] for deal in deals), seat.total)
            card.add_row(*map(str, cells), style="bold" if seat.bot is None else None)
        return card

    def _hand(self, scene: Scene, seat: int) -> Text:
        who, hand, columns = scene.seats[seat], scene.view["hands"][seat], self._rules.columns
        latest = {event.move.partition(" ")[2] for event in scene.events[-1:] if event.seat == seat}
        numbers = [str(slot) if who.bot is None else "" for slot in range(len(hand))]
        title = who.name + (f" ({who.bot})" if who.bot else "")
        lines = [Text(title, "bold yellow" if seat == scene.view["closer"] else "bold")]
        for start in range(0, len(hand), columns):
            row = range(start, start + columns)
            if columns * (self._inner + 2) > self._console.width:
                lines.append(Text(" ").join(self._token(hand[slot], numbers[slot]) for slot in row))
            else:
                cards = [self._card(hand[slot], numbers[slot], str(slot) in latest) for slot in row]
                lines += [Text().join(pieces) for pieces in zip(*cards, strict=True)]
        complete = all(slot["card"] is not None for slot in hand)
        lines.append(Text(f"{'sum' if complete else 'known'} {who.known_sum}, total {who.total}", "dim"))
        return Text("\n", overflow="fold").join(lines)

    def _piles(self, scene: Scene) -> list[Text]:
        view, empty = scene.view, [Text("empty", "dim")]
        piles = {
            f"Stock {view['stock']}": self._card(_loose(None)) if view["stock"] else empty,
            "Pile": self._card(_loose(view["discards"][-1])) if view["discards"] else empty,
        }
        if view["drawn"] is not None:
            piles["Drawn"] = self._card(_loose(view["drawn"]), marked=True)
        return [Text("\n").join([Text(name), *lines]) for name, lines in piles.items()]

    def _card(self, slot: Slot, number: str = "", marked: bool = False) -> list[Text]:
        top_left, line, top_right, side, bottom_left, bottom_right = tuple(
            self._locked_border if slot["locked"] else self._border
        )
        top = ("*" if slot["looked_at"] else "").rjust(self._inner, line)
        style = "yellow" if marked else ""
        face = self._face(slot)
        face.align("center", self._inner)
        return [
            Text(top_left + top + top_right, style),
            Text.assemble((side, style), face, (side, style)),
            Text(bottom_left + number.center(self._inner, line) + bottom_right, style),
        ]

    def _token(self, slot: Slot, number: str) -> Text:
        marks = ("*" if slot["looked_at"] else "") + (self._locked_border[3] if slot["locked"] else "")
        face = self._back * 2 if slot["card"] is None else self._face(slot)
        return Text.assemble(f"{number}:" if number else "", face, marks)

    def _face(self, slot: Slot) -> Text:
        if slot["card"] is None:
            return Text(self._back * self._inner, "blue")
        if not slot["face_up"]:
            return Text(f"({slot['card']})", "cyan")
        return Text(slot["card"], "bold green" if self._rules.values[slot["card"]] <= 0 else "bold")


def _loose(rank: str | None) -> Slot:
    """A card that lies in no grid."""
    return {"card": rank, "face_up": rank is not None, "looked_at": False, "locked": False}
