"""Draws an emulated terminal's screen as an image. It needs the fonts DejaVu and, for avatars, Noto Color Emoji."""

from contextlib import suppress
from functools import cache

import pyte
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

CELL_WIDTH, CELL_HEIGHT, _FONT_SIZE = 9, 18, 15
_EMOJI_SIZE = 109
"""The only size that the font has."""
_BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


def picture(screen: pyte.Screen) -> Image.Image:
    image = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
    for y in range(screen.lines):
        for x in range(screen.columns):
            cell = screen.buffer[y][x]
            front, back = _colour(cell.fg, "#dbe2ee"), _colour(cell.bg, "#10141c")
            front, back = (back, front) if cell.reverse else (front, back)
            if cell.data:
                image.paste(_tile(cell.data, front, back, cell.bold), (x * CELL_WIDTH, y * CELL_HEIGHT))
    return image


def _colour(name: str, default: str) -> str:
    return f"#{name}" if all(digit in "0123456789abcdef" for digit in name) else default


@cache
def _font(name: str, size: int = _FONT_SIZE) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, size)


@cache
def _tile(text: str, front: str, back: str, bold: bool) -> Image.Image:
    tile = Image.new("RGB", (CELL_WIDTH * max(1, cell_len(text)), CELL_HEIGHT), back)
    draw, code = ImageDraw.Draw(tile), ord(text[0])
    if 0x2800 <= code <= 0x28FF:
        for bit, (x, y) in enumerate(_BRAILLE_DOTS):
            if code >> bit & 1:
                draw.rectangle((1 + 4.5 * x, 1 + 4.5 * y, 3 + 4.5 * x, 3 + 4.5 * y), front)
    elif 0x2581 <= code <= 0x2588:
        draw.rectangle((0, CELL_HEIGHT - CELL_HEIGHT * (code - 0x2580) / 8, CELL_WIDTH, CELL_HEIGHT), front)
    elif code >= 0x1F300:
        with suppress(OSError):
            emoji = Image.new("RGB", (136, 136), back)
            ImageDraw.Draw(emoji).text((0, 4), text, font=_font("NotoColorEmoji.ttf", _EMOJI_SIZE), embedded_color=True)
            tile.paste(emoji.resize((CELL_HEIGHT - 2,) * 2, Image.Resampling.LANCZOS), (1, 1))
    else:
        draw.text((0, 0), text, front, _font("DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf"))
    return tile
