"""The value of each name that the Lua modules write in capitals. One that does not apply to a board is None, and nil.

Bytes become a string, a list or a mapping becomes a table, and a str is a word from a few choices.
"""

from collections.abc import Callable, Sequence

from leaderboard.model import events, times
from leaderboard.model.checks import encode
from leaderboard.model.rules import COHORT_ROWS_IN_A_STEP, HALL, MAX_ROUNDS, MEMBER_MARK
from leaderboard.model.seasons import FINAL
from leaderboard.storage.features import AMENDMENT_COST
from leaderboard.storage.layout import HELD_KEYS, LOG_KEYS, LONGEST_STEP_BACK, Layout
from leaderboard.storage.scripts import Script


def _of_board(kind: str) -> Callable[[Layout], bytes]:
    return lambda layout: layout.board_key(kind)


def _moved(layout: Layout) -> bytes | None:
    return layout.season_key("moved") if layout.rules.leagues and layout.is_over and not layout.rules.cohort else None


# docs/storage.md says what each key holds.
KEYS: dict[str, Callable[[Layout], bytes | None]] = {
    **{
        kind.upper(): _of_board(kind)
        for kind in (
            *("rules", "replaced", "deleted", "bans", "writers", "ids", "lock", "rebuilding", "restored"),
            *("seasons", "calendar", "claims", "claimed", "members", "moves", "pending", "stayed"),
        )
    },
    "OLD_WRITERS": _of_board("writers-old"),
    "OLD_IDS": _of_board("ids-old"),
    "BARE_RECORDS": _of_board("records"),
    "NAME": lambda layout: encode(layout.owner),
    "AMBIGUOUS_NAME": lambda layout: encode(layout.owner) if layout.must_hold_scores else None,
    "NEWCOMERS": lambda layout: layout.newcomers_key() if layout.staging else None,
    "DEADLINE": lambda layout: layout.season_key("deadline"),
    "ARRIVALS": lambda layout: layout.season_key("arrivals"),
    "MOVED": _moved,
}
SET_KEYS = {
    *("SCORES", "BANNED_SCORES", "INDEX", "INDEX_METADATA", "DISTINCT", "RECORDS", "ROUNDS", "DETAILS", "COHORTS"),
    *LOG_KEYS,
    *HELD_KEYS,
}
"""Each of these is a list with a key for each sorted set."""


def keys_of_sets(name: str, seasons: Sequence[Layout]) -> list[bytes]:
    sets = [(layout, league) for layout in seasons for league in layout.standings]
    if name == "SCORES":
        return [layout.scores_key(league) for layout, league in sets]
    if name == "BANNED_SCORES":
        return [layout.season_key("parked") for layout, _ in sets]
    kind = seasons[0].side_kinds.get(name)
    return [layout.side_key(kind, league) for layout, league in sets] if kind else []


def _milliseconds(seconds: float | None) -> int | None:
    return None if seconds is None else round(seconds * 1000)


def _text(value: object) -> bytes | None:
    return None if value is None else encode(str(value))


def _leagues(layout: Layout) -> bytes:
    weights = dict(zip(layout.rules.leagues, layout.rules.weights, strict=False))
    return encode("".join(f":{n:02}/{name}/{weights.get(name or '', 1)}" for n, name in enumerate(layout.standings, 1)))


def _window(window: Layout, first: Layout) -> dict[str, object]:
    has_events = window is first or window.season == first.current
    return {
        "label": window.label,
        "ends": _SETTINGS["SEASON_END"](window),
        "expires": _milliseconds(window.expires_at) if window.is_over else None,
        "event_start": events.message_start(first.owner, window.label) if has_events else None,
    }


# Times are in Unix milliseconds, but ENDS and FROZEN_FROM are in microseconds.
_SETTINGS: dict[str, Callable[[Layout], object]] = {
    "KNOWN_RULES": lambda layout: encode(layout.stored_rules),
    "CHANNEL": lambda layout: layout.channel(HALL if layout.rules.leagues else None),
    "GAME_CHANNEL": lambda layout: layout.channel(None) if layout.rules.leagues else None,
    "EVENT_START": lambda layout: _text(events.message_start(layout.owner, layout.label)),
    "IS_STAGED": lambda layout: bool(layout.staged),
    # Scoring and order.
    "DESCENDING": lambda layout: layout.rules.order == "desc",
    "DEFAULT_MODE": lambda layout: layout.rules.mode,
    "TIES": lambda layout: layout.rules.ties,
    "SCORE_DECIDES_FIRST": lambda layout: not (layout.rules.finished or layout.rules.short_ranks_last),
    "FIRST_TIER": lambda layout: layout.rules.finished and (0 if layout.rules.order == "desc" else 0xFFFF),
    "SUMS_UP": lambda layout: (layout.rules.mode == "add" or layout.rules.has_parts) and not layout.rules.history,
    "MIN_SCORE": lambda layout: layout.rules.min_score,
    "MAX_SCORE": lambda layout: layout.rules.max_score,
    "MEMBER_MARK": lambda layout: encode(MEMBER_MARK) if layout.rules.members else None,
    "HAS_MEMBERS": lambda layout: bool(layout.rules.members),
    "CAP": lambda layout: layout.rules.cap,
    "VALUE_NAMES": lambda layout: layout.rules.stored_values,
    "HAS_NOTES": lambda layout: layout.rules.has_notes,
    "TIEBREAKS": lambda layout: [each.name for each in layout.rules.tiebreaks],
    "TIEBREAK_SIGNS": lambda layout: [-1 if each.lowest_wins else 1 for each in layout.rules.tiebreaks],
    "MOST_ROUNDS": lambda layout: MAX_ROUNDS if layout.rules.rounds else None,
    # Sorted sets, by their numbers.
    "SET_COUNT": lambda layout: len(layout.standings),
    "LAST_PLAYED": lambda layout: len(layout.rules.leagues) or 1,
    "SHOWN": lambda layout: layout.standings.index(layout.league or layout.standings[-1]) + 1,
    "SHOWN_COUNTER": lambda layout: encode("#" + (layout.league or layout.standings[-1] or "")),
    "LOG_COUNT": lambda layout: layout.log_count,
    "OWN_LOG_COUNT": lambda layout: len(layout.rules.leagues) or layout.rules.span or 1,
    # Games.
    "LEAGUES": lambda layout: _leagues(layout) if layout.rules.leagues else None,
    "LEAGUE_COUNT": lambda layout: len(layout.rules.leagues),
    "HALL": lambda layout: len(layout.standings) if layout.rules.leagues else None,
    "HALL_MODE": lambda layout: "add" if layout.rules.hall == "sum" else "best",
    "NAMED_LEAGUE": lambda layout: layout.standings.index(layout.league) + 1 if layout.league else None,
    "PROMOTE": lambda layout: layout.rules.promote,
    "AMENDMENT_COST": lambda _: AMENDMENT_COST,
    "HAS_COHORTS": lambda layout: bool(layout.rules.cohort),
    "COHORT_SIZE": lambda layout: layout.rules.cohort,
    "NAMED_COHORT": lambda layout: layout.cohort,
    "COHORT_ROWS_IN_A_STEP": lambda _: COHORT_ROWS_IN_A_STEP,
    # Seasons and times.
    "SEASON": lambda layout: _text(layout.label),
    "SEASON_START": lambda layout: layout.season and _milliseconds(layout.season.start),
    "SEASON_END": lambda layout: layout.season and _text(_milliseconds(layout.season.end)),
    "SEASON_EXPIRY": lambda layout: _milliseconds(layout.expires_at),
    "KEPT_AFTER": lambda layout: _text(layout.kept_after),
    "IS_CURRENT_SEASON": lambda layout: layout.season == layout.current,
    "IS_OVER": lambda layout: layout.is_over,
    "IS_KEPT": lambda layout: layout.is_kept,
    "CURRENT_SEASON": lambda layout: layout.current and _text(layout.current.label),
    "CURRENT_START": lambda layout: _milliseconds(layout.current.start if layout.current else 0),
    "KNOWN_LATEST": lambda layout: _text(layout.latest_season),
    "EARLIEST_TIME": lambda layout: layout.current and _milliseconds(layout.current.start - LONGEST_STEP_BACK),
    "NEXT_TURN": lambda layout: (
        2**53 if layout.is_last_season else layout.current and _milliseconds(layout.current.end)
    ),
    "ENDS": lambda layout: layout.rules.ends and times.microseconds(layout.rules.ends),
    "FROZEN_FROM": lambda layout: times.microseconds(layout.rules.freeze_at) if layout.rules.freeze_at else 0,
    "CLOCK_SKEW": lambda _: times.CLOCK_SKEW,
}


def value_of(name: str, layout: Layout, script: Script) -> object:
    windows = layout.windows if script.reach != "season" else (layout,)
    match name:
        case "WRITES":
            return script.writes
        case "NEEDS_LOG":
            return script.needs_log or script.is_backdated or layout.rules.looks_at_opponents
        case "WINDOW_COUNT":
            return len(windows)
        case "WINDOWS":
            return [_window(each, layout) for each in windows] if len(windows) > 1 else None
        case "CLAIMABLE":
            seasons = (each.season for each in layout.windows if each.season)
            claimable = [(each.label, _milliseconds(each.end)) for each in seasons] or [(FINAL, 0)]
            return claimable if script.is_backdated else None
    return _SETTINGS[name](layout)
