"""The table of keys. The bindings, the help screen and the command palette are all made from it."""

from collections.abc import Collection
from typing import NamedTuple

from textual.binding import Binding

Hint = tuple[str, str]
"""A key, and a word or two for what it does."""


class Key(NamedTuple):
    keys: str
    action: str
    label: str
    description: str
    command: bool = True
    """Whether the palette offers it."""
    needs: str = ""
    """It is listed only while the screen has this, such as "seasons"."""


def _listed(label: str, description: str, needs: str = "") -> Key:
    """A key that is handled elsewhere."""
    return Key("", "", label, description, command=False, needs=needs)


Groups = dict[str, tuple[Key, ...]]
_MOVE = (
    Key("up,k", "cursor(-1)", "↑ k", "Up a row", command=False),
    Key("down,j", "cursor(1)", "↓ j", "Down a row", command=False),
    Key("pageup", "page(-1)", "PgUp", "Up a page", command=False),
    Key("pagedown", "page(1)", "PgDn", "Down a page", command=False),
    Key("g,home", "first", "g Home", "Go to the top"),
    Key("G,end", "last", "G End", "Go to the bottom"),
)
_APP = (
    Key("t", "app.light_or_dark", "t", "Light or dark theme"),
    _listed("Ctrl-P", "Command palette"),
    _listed("Ctrl-Z", "Suspend"),
    _listed("Ctrl-L", "Redraw"),
    Key("question_mark", "help", "?", "Help"),
    Key("q", "app.quit", "q Ctrl-C", "Quit"),
)
BOARD: Groups = {
    "Edit": (
        _listed("0–9 -", "Type the row's score", "scoring"),
        _listed("=", "Overwrite the row's score", "scoring"),
        _listed("o", "Choose the round", "scoring"),
        _listed("a", "Add a player", "scoring"),
        _listed("m", "Enter a match", "scoring"),
        _listed("u", "Undo", "scoring"),
        _listed("x", "Ban the row's player", "scoring"),
        _listed("z", "Freeze, or reveal all", "freezing"),
        _listed("Space", "Reveal the next player", "freezing"),
        Key("s", "app.scorekeepers", "s", "The scorekeepers' code", needs="scorekeepers"),
    ),
    "Move": (
        *_MOVE,
        Key("colon,number_sign", "rank", ": #", "Go to a rank"),
        Key("plus,equals_sign", "top(1)", "+", "Show more rows"),
        Key("minus,underscore", "top(-1)", "- _", "Show fewer rows", needs="no scoring"),
        Key("", "top(-1)", "_", "Show fewer rows", needs="scoring"),
    ),
    "Players": (
        Key("enter", "pick", "Enter", "Pick the row (or click)", command=False),
        Key("slash", "find", "/", "Find a player"),
        Key("c", "centre", "c", "Go to the picked player"),
        Key("escape", "back", "Esc", "Drop the pick, or go back"),
        Key("greater_than_sign,full_stop", "scorecard(1)", "> .", "Next page: rounds, results", needs="pages"),
        Key("less_than_sign,comma", "scorecard(-1)", "< ,", "Previous page", command=False, needs="pages"),
        Key("y", "copy", "y", "Copy the row"),
    ),
    "Boards": (
        Key("b", "boards", "b", "Overview of all boards"),
        Key("i", "describe", "i", "Describe this board"),
        Key("tab,right,l", "next_tab(1)", "Tab → l", "Next tab", needs="tabs"),
        Key("shift+tab,left,h", "next_tab(-1)", "⇧Tab ← h", "Previous tab", command=False, needs="tabs"),
        _listed("1–9", "That tab", "tab numbers"),
        Key("n", "next_cohort(1)", "n", "Next cohort", needs="cohorts"),
        Key("N", "next_cohort(-1)", "N", "Previous cohort", needs="cohorts"),
        Key("C", "cohort", "C", "Go to a cohort by number", needs="cohorts"),
        Key("left_square_bracket", "season(1)", "[", "Earlier season", needs="seasons"),
        Key("right_square_bracket", "season(-1)", "]", "Later season", needs="seasons"),
    ),
    "Results and charts": (
        Key("v", "chart('results')", "v", "Latest results"),
        Key("r", "chart('race')", "r", "The race"),
        Key("R", "gaps", "R", "The race, as gaps"),
        Key("d", "chart('distribution')", "d", "Distribution of scores"),
    ),
    "Screen": (
        Key("p", "pause", "p", "Pause or resume"),
        Key("f", "projector", "f", "Projector view"),
        Key("O", "order", "O", "Lowest or highest first"),
        Key("D", "display", "D", "Numbers, dates or times"),
        Key("w", "full_width", "w", "Full-width table"),
        Key("T", "pane('countdown')", "T", "Hide or show the time left"),
        Key("P", "pane('around')", "P", "Hide or show the player"),
        Key("A", "pane('activity')", "A", "Hide or show the activity"),
        *_APP,
    ),
}
OVERVIEW: Groups = {
    "Move": _MOVE,
    "Boards": (
        Key("enter", "open", "Enter", "Open the line (or click)", command=False),
        Key("i", "describe", "i", "Describe the board"),
        Key("slash", "filter", "/", "Filter as you type"),
        Key("escape", "back", "Esc", "Clear filter, or go back"),
        Key("b", "back", "b", "The same", command=False),
    ),
    "Sort": (
        Key("tab,right,l", "next_column(1)", "Tab → l", "By the next column"),
        Key("shift+tab,left,h", "next_column(-1)", "⇧Tab ← h", "By the previous one", command=False),
        _listed("1–5", "By that column (or click)"),
        Key("r", "reverse", "r", "The other way round"),
    ),
    "Screen": _APP,
}


def bindings(groups: Groups, digit_action: str) -> list[Binding]:
    """A priority binding runs before the next key is read, so text typed right after `/` reaches the search dialog."""
    keys = [key for group in groups.values() for key in group if key.keys]
    return [
        *(Binding(key.keys, key.action, key.description, priority=True) for key in keys),
        *(Binding(str(number), f"{digit_action}({number - 1})", priority=True) for number in range(1, 10)),
    ]


def available(groups: Groups, present: Collection[str]) -> Groups:
    chosen = {name: tuple(key for key in keys if key.needs in ("", *present)) for name, keys in groups.items()}
    return {name: keys for name, keys in chosen.items() if keys}
