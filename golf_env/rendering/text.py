"""A scene in plain ASCII, which every terminal and log can hold."""

from golf_env.rendering.scene import Card, Scene

MARGIN = 12


def as_text(scene: Scene) -> str:
    piles = f"stock {scene.stock}   discard {_card(scene.top) if scene.top else 'none'}"
    if scene.drawn:
        piles += f"  drawn {_card(scene.drawn)}"
    lines = [f"{scene.title} ({scene.caption})", piles]
    for seat in scene.seats:
        first, *others = (" ".join(map(_card, row)) for row in seat.rows)
        label = f"{'>' if seat.to_move else ' '} {seat.name}"
        lines += ["", f"{label:{MARGIN}}{first}  {seat.note}", *(" " * MARGIN + row for row in others)]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _card(card: Card) -> str:
    """`[ 7]` lies face up, `( 7)` face down, and `[##]` is unknown. A star marks a locked slot."""
    if card.gone:
        return " --  "
    left, right = "[]" if card.face_up or card.rank is None else "()"
    return f"{left}{card.rank or '##':>2}{right}{'*' if card.locked else ' '}"
