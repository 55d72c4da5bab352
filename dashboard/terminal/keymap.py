"""The table of keys. The bindings, the help screen and the command palette are all made from it."""

from typing import NamedTuple

from textual.binding import Binding


class Key(NamedTuple):
    keys: str
    action: str
    label: str
    description: str
    command: bool = True
    """Whether the palette offers it."""
    for_cohorts: bool = False
    """Whether it is listed only while there is another cohort to go to."""


GROUPS = {
    "Move": (
        Key("up,k", "cursor(-1)", "↑ k", "Up a row", command=False),
        Key("down,j", "cursor(1)", "↓ j", "Down a row", command=False),
        Key("pageup", "page(-1)", "PgUp", "Up a page", command=False),
        Key("pagedown", "page(1)", "PgDn", "Down a page", command=False),
        Key("g,home", "first", "g Home", "Go to the top"),
        Key("G,end", "last", "G End", "Go to the bottom"),
        Key("colon,number_sign", "rank", ": #", "Go to a rank"),
        Key("plus,equals_sign", "top(1)", "+", "Show more rows"),
        Key("minus", "top(-1)", "-", "Show fewer rows"),
    ),
    "Players": (
        Key("enter", "pick", "Enter", "Pick the row (or click)", command=False),
        Key("slash", "find", "/", "Find a player"),
        Key("c", "centre", "c", "Go to the picked player"),
        Key("escape", "back", "Esc", "Drop the pick"),
        Key("greater_than_sign,full_stop", "scorecard(1)", "> .", "Next page of their rounds"),
        Key("less_than_sign,comma", "scorecard(-1)", "< ,", "Previous page", command=False),
        Key("y", "copy", "y", "Copy the row"),
    ),
    "Boards": (
        Key("tab,right,l", "next_tab(1)", "Tab → l", "Next league or board"),
        Key("shift+tab,left,h", "next_tab(-1)", "⇧Tab ← h", "Previous one", command=False),
        Key("", "", "1–9", "That league or board", command=False),
        Key("n", "next_cohort(1)", "n", "Next cohort", for_cohorts=True),
        Key("N", "next_cohort(-1)", "N", "Previous cohort", for_cohorts=True),
        Key("C", "cohort", "C", "Go to a cohort by number", for_cohorts=True),
        Key("left_square_bracket", "season(1)", "[", "Earlier season"),
        Key("right_square_bracket", "season(-1)", "]", "Later season"),
        Key("b", "boards", "b", "Open another board"),
    ),
    "Screen": (
        Key("p", "pause", "p", "Pause or resume"),
        Key("w", "full_width", "w", "Full-width table"),
        Key("f", "projector", "f", "Projector view"),
        Key("t", "app.light_or_dark", "t", "Light or dark theme"),
        Key("", "", "Ctrl-P", "Command palette", command=False),
        Key("", "", "Ctrl-Z", "Suspend", command=False),
        Key("question_mark", "help", "?", "Help"),
        Key("q", "app.quit", "q Ctrl-C", "Quit"),
    ),
}
KEYS = [key for group in GROUPS.values() for key in group]
# A priority binding runs before the next key is read, so text typed right after `/` reaches the search dialog.
BINDINGS = [
    *(Binding(key.keys, key.action, key.description, priority=True) for key in KEYS if key.keys),
    *(Binding(str(number), f"tab({number - 1})", priority=True) for number in range(1, 10)),
]


def hints(
    *, tabs: bool, others: list[tuple[str, str]], seasons: bool, projector: bool, can_widen: bool, full_width: bool
) -> list[tuple[str, str]]:
    """The keys for the bottom line, most needed first."""
    main = [("f", "back to the table")] if projector else [("↑↓", "move"), ("⏎", "pick"), ("/", "find")]
    if not projector and (can_widen or full_width):
        main.append(("w", "side panes" if full_width else "widen"))
    more = [] if projector else [("b", "boards"), ("p", "pause"), ("f", "projector")]
    boards = [("tab", "league")] * tabs + others + [("[ ]", "season")] * seasons
    return [*main, *boards, *more, ("?", "help"), ("q", "quit")]
