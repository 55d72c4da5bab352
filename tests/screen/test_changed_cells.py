"""A terminal that gets only the changes must show what one that gets everything does."""

import pyte
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.terminal.changed_cells import TerminalCopy

WIDTH, HEIGHT = 40, 4
_CODES = st.sampled_from(
    [
        "38;5;1;48;5;2",
        "38;5;32;48;5;2",
        "1;38;5;1;48;5;2",
        "7;38;5;1;48;5;2",
        "38;2;1;2;3;48;2;4;5;6",
        "48;5;2",
        "39;49",
        "1",
    ]
)
_SPANS = st.lists(st.tuples(_CODES, st.text("  ab━é", max_size=6)), max_size=4)
_UPDATES = st.lists(st.tuples(st.integers(1, HEIGHT), st.sampled_from([1, 3, 11]), _SPANS), min_size=1, max_size=3)


def painting(chops):
    """As Textual writes it."""
    lines = (f"\x1b[{y};{x}H" + "".join(f"\x1b[{c}m{text}\x1b[0m" for c, text in spans) for y, x, spans in chops)
    return "\n".join(lines) + "\x1b[2;5H"


def shown(outputs):
    screen = pyte.Screen(WIDTH, HEIGHT + 1)
    pyte.Stream(screen).feed("".join(outputs))
    cells = (screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH))
    seen = [cell.bg if cell.data == " " and not cell.reverse else cell for cell in cells]
    return seen, screen.cursor.x, screen.cursor.y, screen.cursor.attrs


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(_UPDATES, min_size=1, max_size=6))
def test_the_terminal_ends_up_the_same(updates):
    copy, outputs = TerminalCopy(), list(map(painting, updates))
    assert shown([copy.changes(output, HEIGHT) for output in outputs]) == shown(outputs)


def sent_second(first, second, between=""):
    copy = TerminalCopy()
    for output in filter(None, (painting([(1, 1, [("38;5;1;48;5;2", first)])]), between)):
        copy.changes(output, HEIGHT)
    return copy.changes(painting([(1, 1, [("38;5;1;48;5;2", second)])]), HEIGHT)


def test_only_the_changed_digit_is_sent():
    assert sent_second("ana   1,204", "ana   1,207") == "\x1b[1;11H\x1b[38;5;1;48;5;2m7\x1b[0m\x1b[2;5H"


def test_all_that_follows_a_character_of_unsure_width_is_sent():
    assert "e\u0301 2" in sent_second("Jose\u0301 1", "Jose\u0301 2")
    assert "ef" in sent_second("Jose\u0301", "Josef")
    assert "☀️ ana 1,207\x1b" in sent_second("1 ☀️ ana 1,204", "1 ☀️ ana 1,207")
    assert "1,207" in sent_second("1 伊 ana 1,204", "1 ab ana 1,207")


def test_the_copy_is_dropped_when_the_screen_may_have_changed():
    whole_screen = painting([(y, 30, []) for y in range(1, HEIGHT + 1)])
    for between in ("\x1b[?1049h", whole_screen):
        assert "ana" in sent_second("ana 1", "ana 2", between)
    assert "ana" not in sent_second("ana 1", "ana 2", "\x1b[?2026h")
