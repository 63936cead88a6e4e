"""Pictures of single cards. Each is drawn large, shrunk for smooth edges, and kept."""

import math
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from golf_env.rendering.scene import Card

WIDTH, HEIGHT, CORNER = 64, 88, 7
SHADOW = 6
"""The margin around a card's picture."""

_ZOOM = 4
_PAPER, _INK, _RED, _NAVY, _LATTICE, _GOLD = "#fdfbf5", "#1d2430", "#c0272d", "#24457e", "#3a62a6", "#f2c14e"
_MIDDLE = WIDTH / 2


@cache
def font(size: int) -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    """Pillow's own font, so that no system needs one installed."""
    return ImageFont.load_default(size)


@lru_cache(maxsize=256)
def card_picture(card: Card) -> Image.Image:
    """A face-down card whose rank is known is a back with the rank on it."""
    face = Image.new("RGBA", (WIDTH * _ZOOM, HEIGHT * _ZOOM))
    ImageDraw.Draw(face).rounded_rectangle(_zoomed(0, 0, WIDTH, HEIGHT), CORNER * _ZOOM, _PAPER)
    if card.face_up and card.rank is not None:
        _draw_front(face, card.rank)
    else:
        _draw_back(face, card.rank)
    if card.locked:
        _draw_lock(ImageDraw.Draw(face))
    face = face.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
    picture = Image.new("RGBA", (WIDTH + 2 * SHADOW, HEIGHT + 2 * SHADOW))
    picture.paste((0, 0, 0, 110), (SHADOW, SHADOW + 2), face)
    picture = picture.filter(ImageFilter.GaussianBlur(2))
    picture.alpha_composite(face, (SHADOW, SHADOW))
    return picture


def _draw_front(face: Image.Image, rank: str) -> None:
    corners = Image.new("RGBA", face.size)
    _draw_rank(ImageDraw.Draw(corners), rank, 11, 12, 13)
    face.alpha_composite(corners)
    face.alpha_composite(corners.rotate(180))
    _draw_rank(ImageDraw.Draw(face), rank, _MIDDLE, HEIGHT / 2, 36)


def _draw_back(face: Image.Image, rank: str | None) -> None:
    lattice, window = Image.new("RGBA", face.size, _NAVY), Image.new("L", face.size)
    for x in range(-HEIGHT, WIDTH, 8):
        ImageDraw.Draw(lattice).line(_zoomed(x, 0, x + HEIGHT, HEIGHT), _LATTICE, _ZOOM)
        ImageDraw.Draw(lattice).line(_zoomed(x, HEIGHT, x + HEIGHT, 0), _LATTICE, _ZOOM)
    ImageDraw.Draw(window).rounded_rectangle(_zoomed(4, 4, WIDTH - 4, HEIGHT - 4), 4 * _ZOOM, 255)
    face.paste(lattice, mask=window)
    draw = ImageDraw.Draw(face)
    if rank is None:
        draw.ellipse(_zoomed(16, 28, 48, 60), _NAVY, _PAPER, _ZOOM)
        draw.ellipse(_zoomed(23, 51, 35, 55), _LATTICE)
        draw.polygon(_zoomed(29, 34, 41, 39, 29, 44), _GOLD)
        draw.line(_zoomed(29, 34, 29, 53), _PAPER, _ZOOM + 2)
    else:
        draw.ellipse(_zoomed(12, 24, 52, 64), _PAPER)
        _draw_rank(draw, rank, _MIDDLE, HEIGHT / 2, 24)


def _draw_rank(draw: ImageDraw.ImageDraw, rank: str, x: float, y: float, size: int) -> None:
    if rank == "X":
        radii = [size * (0.22 if point % 2 else 0.52) for point in range(10)]
        star = [
            _zoomed(x + radius * math.sin(point * math.pi / 5), y - radius * math.cos(point * math.pi / 5))
            for point, radius in enumerate(radii)
        ]
        draw.polygon(star, _RED)
        return
    colour = _RED if rank.isalpha() else _INK
    letters = font(round(size * _ZOOM * min(1, 2.2 / len(rank))))
    draw.text(
        (x * _ZOOM, y * _ZOOM), rank, colour, letters, "mm", stroke_width=size // 10, stroke_fill=colour
    )


def _draw_lock(draw: ImageDraw.ImageDraw) -> None:
    draw.ellipse(_zoomed(44, 2, 62, 20), _GOLD)
    draw.rounded_rectangle(_zoomed(50, 5.5, 56, 14), 3 * _ZOOM, outline=_INK, width=_ZOOM + 1)
    draw.rounded_rectangle(_zoomed(48.5, 10, 57.5, 16.5), _ZOOM, _INK)


def _zoomed(*lengths: float) -> tuple[float, ...]:
    return tuple(length * _ZOOM for length in lengths)
