"""Which keys do something on the main screen as it is now: all for the help, and the main ones for the hints."""

from typing import TYPE_CHECKING

from dashboard.terminal import keymap
from dashboard.terminal.screens.main.navigator import Navigator
from dashboard.terminal.screens.main.panes import Panes
from leaderboard import RESULTS, Snapshot

if TYPE_CHECKING:
    from dashboard.terminal.screens.main.edit_keys import EditKeys

_CHART_KEYS = ("r", "race"), ("d", "distribution"), ("v", "results")


def key_groups(navigator: Navigator, editing: "EditKeys | None") -> keymap.Groups:
    frame, has_tabs = navigator.frame, len(navigator.tabs.names) > 1
    scoring = editing and editing.takes_scores
    features = {
        "tabs": has_tabs,
        "tab numbers": has_tabs and not scoring,
        "seasons": frame and frame.snapshot.season,
        "cohorts": navigator.cohort_place,
        "pages": frame and (frame.table.columns or frame.snapshot.rules.finished or frame.snapshot.rules.history),
        "scoring": scoring,
        "no scoring": not scoring,
        "freezing": editing and editing.can_freeze,
        "scorekeepers": editing and editing.has_scorekeepers,
    }
    return keymap.available(keymap.BOARD, [name for name, is_there in features.items() if is_there])


def hints(navigator: Navigator, panes: Panes, editing: "EditKeys | None", *, is_paused: bool) -> list[keymap.Hint]:
    """The hints for the bottom line, most needed first."""
    if editing and (modal := editing.modal_hints()):
        return modal
    edits, tabs = editing.hints() if editing else [], _tab_hints(navigator)
    seasons = [("[ ]", "season")] * bool(navigator.frame and navigator.frame.snapshot.season)
    if panes.projecting:
        main = [("f", "back to the table"), *[("↑↓", "page")] * (panes.projector.pages > 1), *tabs, *seasons]
    else:
        widen = [("w", "side panes")] if panes.is_full_width else [("w", "widen")] * panes.can_widen
        race, bars, results = ((key, "close" if name == panes.chart.kind else name) for key, name in _CHART_KEYS)
        boards, projector = ("b", "boards"), ("f", "projector")
        charts = [results] if panes.chart.kind == "results" else [race, bars]
        first = charts if panes.chart.kind else [projector, boards] * bool(edits)
        listed = [results] * bool(navigator.frame and _has_results(navigator.frame.snapshot))
        usual = [("⏎", "pick"), ("/", "find"), *widen, *tabs, *listed, race, boards]
        usual += [("i", "describe"), *seasons, projector, bars]
        main = list(dict.fromkeys([*first, *usual, ("p", "resume" if is_paused else "pause")]))
    return [*edits, *main, ("?", "help"), ("q", "quit")]


def _has_results(snapshot: Snapshot) -> bool:
    return bool(snapshot.rules.history or (snapshot.leader and RESULTS in snapshot.leader.notes))


def _tab_hints(navigator: Navigator) -> list[keymap.Hint]:
    tabs = [("tab", "league" if navigator.tabs.game else "next board")] * (len(navigator.tabs.names) > 1)
    if navigator.is_on_pick_in_hall:
        return [*tabs, ("c", "their cohort")]
    return [*tabs, ("n N C", "cohort")] if navigator.cohort_place else tabs
