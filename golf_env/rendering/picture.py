"""A scene as a picture: the seats in two rows, with the piles between them."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageOps

from golf_env.rendering.cards import CORNER, HEIGHT, SHADOW, WIDTH, card_picture, font
from golf_env.rendering.scene import Card, Scene, Seat

GAP, PADDING, LABEL, HEADER = 8, 14, 30, 44
PILES_HEIGHT = HEIGHT + 56
LEAST_WIDTH = 560
_TEXT, _FAINT, _GOLD = "#f4f7f2", "#b9d6c4", "#f2c14e"


def as_picture(scene: Scene) -> Image.Image:
    """All scenes of one game have the same size, in multiples of 16 as video encoders like."""
    grid = scene.seats[0].rows
    seat_width = max(len(grid[0]) * (WIDTH + GAP) - GAP + 2 * PADDING, 230)
    seat_height = len(grid) * (HEIGHT + GAP) - GAP + LABEL + PADDING
    near = (len(scene.seats) + 1) // 2
    width = max(near * (seat_width + PADDING) + 3 * PADDING, LEAST_WIDTH)
    height = HEADER + 2 * seat_height + PILES_HEIGHT + PADDING
    picture = _felt(width + -width % 16, height + -height % 16).copy()

    draw = ImageDraw.Draw(picture, "RGBA")
    draw.text((PADDING, HEADER / 2), scene.title, _FAINT, font(15), "lm")
    draw.text((picture.width - PADDING, HEADER / 2), scene.caption, _TEXT, font(17), "rm")
    rows = {HEADER: scene.seats[near:][::-1], HEADER + seat_height + PILES_HEIGHT: scene.seats[:near]}
    for top, seats in rows.items():
        start = (picture.width + PADDING - len(seats) * (seat_width + PADDING)) // 2
        for position, seat in enumerate(seats):
            left = start + position * (seat_width + PADDING)
            _draw_seat(picture, seat, (left, top, left + seat_width, top + seat_height))
    _draw_piles(picture, scene, HEADER + seat_height + 18)
    return picture


@lru_cache(maxsize=4)
def _felt(width: int, height: int) -> Image.Image:
    return ImageOps.colorize(Image.radial_gradient("L").resize((width, height)), "#23845a", "#0c3f2b")


def _draw_seat(picture: Image.Image, seat: Seat, box: tuple[int, int, int, int]) -> None:
    left, top, right, _ = box
    draw = ImageDraw.Draw(picture, "RGBA")
    draw.rounded_rectangle(box, 12, (0, 0, 0, 45), _GOLD if seat.to_move else None, 2)
    draw.text((left + PADDING, top + LABEL / 2), seat.name, _GOLD if seat.to_move else _TEXT, font(15), "lm")
    draw.text((right - PADDING, top + LABEL / 2), seat.note, _GOLD, font(14), "rm")
    for row, cards in enumerate(seat.rows):
        start = (left + right + GAP - len(cards) * (WIDTH + GAP)) // 2
        for column, card in enumerate(cards):
            if not card.gone:
                _lay(picture, card, start + column * (WIDTH + GAP), top + LABEL + row * (HEIGHT + GAP))


def _draw_piles(picture: Image.Image, scene: Scene, top: int) -> None:
    draw, pitch = ImageDraw.Draw(picture, "RGBA"), WIDTH + 3 * GAP
    piles = {f"stock {scene.stock}": Card(None, face_up=False) if scene.stock else None, "discard": scene.top}
    if scene.drawn:
        piles["drawn"] = scene.drawn._replace(face_up=True)
    for position, (name, card) in enumerate(piles.items()):
        left = (picture.width - pitch - WIDTH) // 2 + position * pitch
        if card:
            _lay(picture, card, left, top)
        else:
            draw.rounded_rectangle(
                (left, top, left + WIDTH, top + HEIGHT), CORNER, None, (255, 255, 255, 70), 2
            )
        draw.text((left + WIDTH / 2, top + HEIGHT + 15), name, _FAINT, font(14), "mm")


def _lay(picture: Image.Image, card: Card, left: int, top: int) -> None:
    sprite = card_picture(card)
    picture.paste(sprite, (left - SHADOW, top - SHADOW), sprite)
