"""How scores, times and users' text are written for people."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal

_FORMULA = re.compile(r"'*[\s=+\-@]|.*\s\Z", re.DOTALL)
# Terminals disagree on the width of emoji that are joined, tinted or tagged, and agree on their parts.
_EMOJI_GLUE = re.compile("[\u200c\u200d\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")


def plain_number(score: float) -> str:
    """The shortest digits that read back as the same score, with no separator. Only an extreme one has an exponent."""
    text = repr(score)
    return _digits(score, "f") if "e" in text or score == 0 else text.removesuffix(".0")


def json_number(score: float) -> int | float | str:
    """A whole score loses its decimal point. JSON has no infinity, so that becomes text."""
    if math.isinf(score):
        return repr(score)
    return int(score) if score % 1 == 0 and abs(score) < 1e18 else score


def json_numbers(numbers: Mapping[str, float]) -> dict[str, int | float | str]:
    """Values or rounds, each as `json_number` gives it."""
    return {name: json_number(number) for name, number in numbers.items()}


def _digits(score: float, style: str) -> str:
    if abs(score) < 1e18 and score == int(score):
        return format(int(score), style.replace("f", "d"))
    return format(Decimal(repr(score)), style) if 1e-9 <= abs(score) < 1e18 else repr(score)


def decimals_in(scores: Iterable[float]) -> int:
    """The most decimal places that any of the scores has."""
    texts = (plain_number(score) for score in scores if math.isfinite(score) and score % 1)
    return max((len(text.partition(".")[2]) for text in texts if "e" not in text), default=0)


def show_score(score: float, display: str = "number", decimals: int = 0) -> str:
    """48,210 or 395.5; under the `time` display, 1:36.012. A time gets at least `decimals` places."""
    score = round(score, 2) if display == "rounded" else score
    if math.isinf(score):
        return "∞" if score > 0 else "-∞"
    if display == "date" and (seconds := unix_seconds(score)) is not None:
        return f"{datetime.fromtimestamp(math.floor(seconds)):%Y-%m-%d %H:%M:%S}"
    if display != "time" or "e" in plain_number(score):
        return _digits(score, ",f")
    whole, _, fraction = plain_number(abs(score)).partition(".")
    minutes, seconds = divmod(int(whole), 60)
    hours, minutes = divmod(minutes, 60)
    clock = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}" if minutes else str(seconds)
    return f"{'-' if score < 0 else ''}{clock}.{fraction.ljust(decimals, '0')}".removesuffix(".")


def unix_seconds(score: float) -> float | None:
    """A timestamp in seconds, milliseconds, microseconds or nanoseconds, whichever puts it between 1973 and 5138."""
    return next((score / unit for unit in (1, 1e3, 1e6, 1e9) if 1e8 <= score / unit < 1e11), None)


def show_gap(score: float, base: float, display: str = "number", decimals: int = 0) -> str:
    """How far `score` is from `base`, with its sign; empty if they are equal or either is infinite."""
    if score == base or math.isinf(score) or math.isinf(base):
        return ""
    gap = score - base
    if display == "date":
        late, early = unix_seconds(score), unix_seconds(base)
        return ("+" if gap > 0 else "-") + show_duration(round(abs(late - early))) if late and early else ""
    if not (score.is_integer() and base.is_integer()):
        gap = float(Decimal(repr(score)) - Decimal(repr(base)))
    return ("+" if gap > 0 else "") + show_score(gap, display, decimals)


def show_duration(seconds: float) -> str:
    """04:37, 2:04:37 or 3d 02:04:37, rounded up so that 00:00 means over."""
    minutes, secs = divmod(math.ceil(max(0.0, seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    return (f"{days}d {hours:02}:" if days else f"{hours}:" if hours else "") + f"{minutes:02}:{secs:02}"


def as_text_cell(text: str) -> str:
    """`text` with an apostrophe before it if a spreadsheet would see a formula, or an import would trim a space."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_text_cell(cell: str) -> str:
    """The inverse of `as_text_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def printable(text: str) -> str:
    """`text` with a visible stand-in for each character that could control a terminal or shift a column."""
    text = text if text.isascii() else _EMOJI_GLUE.sub("", text) or "\ufffd"
    return text if text.isprintable() else "".join(map(_stand_in, text))


def without_controls(text: str) -> str:
    """As `printable`, for a web page, where emoji and joined scripts can stay as they are."""
    return (
        text if text.isprintable() else "".join(each if _EMOJI_GLUE.match(each) else _stand_in(each) for each in text)
    )


def _stand_in(character: str) -> str:
    code = ord(character)
    if code < 0x20:
        return chr(0x2400 + code)
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"
    return "\ufffd" if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp") else character
