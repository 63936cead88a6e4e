"""Draws a scene in the terminal. Every mark is a character, so nothing depends on colour."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from golf_agents.console import Console
from golf_agents.play.scene import Scene, marks_in
from golf_env import Rules
from golf_env.views.writing import View

Slot = Mapping[str, Any]

_GAP = 3
_GONE = ".."
_NAME_AND_TOTAL_WIDTH = 27
_DEAL_WIDTH = 7


class _Card(NamedTuple):
    slot: Slot
    number: str = ""
    marks: str = ""
    fresh: bool = False


class Drawing:
    """Fits the console: ASCII where it has no Unicode, and plain lists where a grid would be too wide."""

    def __init__(self, console: Console, rules: Rules) -> None:
        self._console, self._rules = console, rules
        self._inner = max(4, 2 + max(map(len, rules.ranks)), rules.players + 1 if rules.powers else 0)
        plain = console.options.ascii_only
        self._border, self._locked_border = ("+-+|++", "#=####") if plain else ("┌─┐│└┘", "╔═╗║╚╝")
        self._back = "/" if plain else "░"

    def table(self, scene: Scene) -> RenderableType:
        """The opponents in playing order, then the player's hand beside the stock and the pile."""
        own, players = scene.view["seat"], len(scene.seats)
        opponents = [self._hand(scene, (own + step) % players) for step in range(1, players)]
        near = [self._hand(scene, own), *self._piles(scene)]
        return Group(Columns(opponents, padding=(1, _GAP)), "", Columns(near, padding=(1, _GAP)))

    def position(self, view: View) -> Text:
        """The player's cards in one line, with those on offer."""
        cards, columns = (
            [self._token(_Card(slot)) for slot in view["hands"][view["seat"]]],
            self._rules.columns,
        )
        rows = [Text(" ").join(cards[start : start + columns]) for start in range(0, len(cards), columns)]
        pile = f"; pile {view['discards'][-1]}" if view["discards"] else ""
        return Text.assemble("You had ", Text(" | ").join(rows), pile)

    def legend(self) -> str:
        rules, possible = self._rules, marks_in(self._rules)
        marks = {
            f"{self._back * 2} face down": True,
            "(7) face down, but you know it": "secret" in possible or "public" in possible,
            "* a slot that its owner looked at": "looked_at" in possible,
            "digits on top: the bots that know it": "seen_by" in possible,
            "! marked": "marked" in possible,
            f"{_GONE} gone": "gone" in possible,
            "& scored together": "combined" in possible,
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
        latest = [touched for event in scene.events[-1:] for touched in event.slots]
        numbered = who.bot is None or self._rules.powers
        cards = [
            _Card(entry, str(slot) if numbered else "", _marks(scene, seat, slot), (seat, slot) in latest)
            for slot, entry in enumerate(hand)
        ]
        title = who.name + (f" ({who.bot})" if who.bot else "")
        lines = [Text(title, "bold yellow" if seat == scene.view["closer"] else "bold")]
        for start in range(0, len(hand), columns):
            row = cards[start : start + columns]
            if columns * (self._inner + 2) > self._console.width:
                lines.append(Text(" ").join(map(self._token, row)))
            else:
                lines += [Text().join(pieces) for pieces in zip(*map(self._card, row), strict=True)]
        complete = all(slot["card"] is not None or slot.get("gone") for slot in hand)
        lines.append(Text(f"{'sum' if complete else 'known'} {who.known_sum}, total {who.total}", "dim"))
        return Text("\n", overflow="fold").join(lines)

    def _piles(self, scene: Scene) -> list[Text]:
        view, empty = scene.view, [Text("empty", "dim")]
        piles = {
            f"Stock {view['stock']}": self._card(_loose(None)) if view["stock"] else empty,
            "Pile": self._card(_loose(view["discards"][-1])) if view["discards"] else empty,
        }
        if view["drawn"] is not None:
            piles["Drawn"] = self._card(_loose(view["drawn"])._replace(fresh=True))
        return [Text("\n").join([Text(name), *lines]) for name, lines in piles.items()]

    def _card(self, card: _Card) -> list[Text]:
        if card.slot.get("gone"):
            return [Text(line.center(self._inner + 2), "dim") for line in ("", _GONE, "")]
        top_left, line, top_right, side, bottom_left, bottom_right = tuple(
            self._locked_border if card.slot["locked"] else self._border
        )
        style = "yellow" if card.fresh else ""
        face = self._face(card.slot)
        face.align("center", self._inner)
        return [
            Text(top_left + card.marks.rjust(self._inner, line) + top_right, style),
            Text.assemble((side, style), face, (side, style)),
            Text(bottom_left + card.number.center(self._inner, line) + bottom_right, style),
        ]

    def _token(self, card: _Card) -> Text:
        if card.slot.get("gone"):
            return Text(_GONE, "dim")
        marks = card.marks + (self._locked_border[3] if card.slot["locked"] else "")
        face = self._back * 2 if card.slot["card"] is None else self._face(card.slot)
        return Text.assemble(f"{card.number}:" if card.number else "", face, marks)

    def _face(self, slot: Slot) -> Text:
        if slot["card"] is None:
            return Text(self._back * self._inner, "blue")
        if not slot["face_up"]:
            return Text(f"({slot['card']})", "cyan")
        return Text(slot["card"], "bold green" if self._rules.values[slot["card"]] <= 0 else "bold")


def _marks(scene: Scene, seat: int, slot: int) -> str:
    """Under powers, the numbers of the bots that know a card take the place of `*`."""
    view, entry = scene.view, scene.view["hands"][seat][slot]
    marks = "*" if entry["looked_at"] else ""
    if "seen_by" in entry:
        numbers = sorted((other - view["seat"]) % len(scene.seats) for other in entry["seen_by"])
        marks = "" if entry["face_up"] else "".join(str(number) for number in numbers if number)
    combined = any(slot in combination.slots for combination in scene.seats[seat].combinations)
    return "&" * combined + marks + ("!" if entry.get("marked") else "")


def _loose(rank: str | None) -> _Card:
    """A card that lies in no grid."""
    return _Card({"card": rank, "face_up": rank is not None, "locked": False})
