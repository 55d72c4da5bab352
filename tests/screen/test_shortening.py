"""Shortened names of values and rounds can still be told apart."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from dashboard.terminal.shortening import shortened


@pytest.mark.parametrize(
    ("names", "width", "labels"),
    [
        (["Round 9", "Round 10", "Music"], 8, ["Round 9", "Round 10", "Music"]),
        (["Round 9", "Round 10", "Geography"], 7, ["R9", "R10", "Geogra…"]),
        (["Round 1", "Relay 1"], 5, ["Roun…", "Rela…"]),
        (["Crypto: RSA 1", "Crypto: RSA 2", "Crypto: Padding"], 6, ["RSA 1", "RSA 2", "Paddi…"]),
        (["Crypto: part A", "Crypto: part B"], 5, ["Cry…A", "Cry…B"]),
        (["2025-03-01", "2025-03-08", "2025-04-01"], 5, ["03-01", "03-08", "04-01"]),
        (["得点王の記録", "\x1b[31m"], 5, ["得点…", "␛[31m"]),
        (["Total", "Total"], 5, ["Total", "To…~2"]),
    ],
)
def test_labels(names, width, labels):
    assert shortened(names, [width] * len(names)) == labels


@given(st.lists(st.text("ab 1得\x1b", min_size=1, max_size=12), max_size=8, unique=True), st.integers(5, 9))
def test_any_names_get_different_labels_that_fit(names, width):
    labels = shortened(names, [width] * len(names))
    assert len(set(labels)) == len(names)
    assert all(cell_len(label) <= width and label.isprintable() for label in labels)
