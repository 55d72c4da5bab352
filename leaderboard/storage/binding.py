"""Gives the keys and arguments that a script declares their values for one board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from leaderboard.model import events, times
from leaderboard.model.checks import encode
from leaderboard.model.packing import pack
from leaderboard.model.rules import HALL
from leaderboard.model.seasons import Season
from leaderboard.storage import features, scripts
from leaderboard.storage.assembly import CALL_ARGS, Assembled, assemble
from leaderboard.storage.keys import TEST_CLOCK_OFFSET
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script
from leaderboard.transport.prepared import PreparedCommand


@dataclass(frozen=True, slots=True)
class BoundScript:
    script: Assembled
    command: PreparedCommand
    """EVALSHA with the keys and all the arguments but those of the call."""
    key: bytes
    """Any key in the board's cluster slot."""

    def in_full(self) -> tuple[str | bytes, ...]:
        """The command for a server that does not have the script yet."""
        return "EVAL" if self.script.writes else "EVAL_RO", self.script.source, *self.command.start[2:]


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def _known(season: Season | None) -> Season:
    assert season, "only the parts in seasons/ and moves/ may declare this"
    return season


def _leagues(layout: Layout) -> str:
    weights = dict(zip(layout.rules.leagues, layout.rules.weights, strict=False))
    return "".join(f":{n:02}/{name}/{weights.get(name or '', 1)}" for n, name in enumerate(layout.standings, 1))


def _values(layout: Layout) -> bytes:
    tiebreaks = layout.rules.tiebreaks
    signs = [-1 if each.lowest_wins else 1 for each in tiebreaks]
    return pack({"names": layout.rules.values, "tiebreaks": [each.name for each in tiebreaks], "signs": signs})


def _windows(layout: Layout) -> bytes:
    def described(window: Layout) -> list[object]:
        expires = window.is_over and window.expires_at is not None and _milliseconds(window.expires_at)
        has_events = window is layout or window.season == layout.current
        events_start = has_events and events.message_start(layout.owner, window.label)
        return [window.label, str(_milliseconds(_known(window.season).end)), expires, events_start]

    return pack(list(map(described, layout.windows)))


def _standings_key(layout: Layout, name: str, league: str | None) -> bytes:
    if name == "WINDOW_BANNED_SCORES":
        return KEYS["BANNED_SCORES"](layout)
    return layout.scores_key(league) if name == "SCORES" else layout.side_key(layout.side_kinds[name], league)


# docs/storage.md says what each key holds.
KEYS: dict[str, Callable[[Layout], bytes]] = {
    "CLOCK_OFFSET": lambda _: encode(TEST_CLOCK_OFFSET),
    "NAME": lambda layout: encode(layout.owner),
    "RULES": lambda layout: layout.board_key("rules"),
    "BARE_RECORDS": lambda layout: layout.board_key("records"),
    "REPLACED": lambda layout: layout.board_key("replaced"),
    "BANS": lambda layout: layout.board_key("bans"),
    "WRITERS": lambda layout: layout.board_key("writers"),
    "OLD_WRITERS": lambda layout: layout.board_key("writers-old"),
    "IDS": lambda layout: layout.board_key("ids"),
    "OLD_IDS": lambda layout: layout.board_key("ids-old"),
    "SEASONS": lambda layout: layout.board_key("seasons"),
    "CALENDAR": lambda layout: layout.board_key("calendar"),
    "DELETED": lambda layout: layout.board_key("deleted"),
    "LOCK": lambda layout: layout.board_key("lock"),
    "MEMBERS": lambda layout: layout.board_key("members"),
    "NEWCOMERS": Layout.newcomers_key,
    "MOVES": lambda layout: layout.board_key("moves"),
    "PENDING": lambda layout: layout.board_key("pending"),
    "STAYED": lambda layout: layout.board_key("stayed"),
    "CLAIMS": lambda layout: layout.board_key("claims"),
    "CLAIMED": lambda layout: layout.board_key("claimed"),
    "REBUILDING": lambda layout: layout.board_key("rebuilding"),
    "RESTORED": lambda layout: layout.board_key("restored"),
    "DEADLINE": lambda layout: layout.season_key("deadline"),
    "MOVED": lambda layout: layout.season_key("moved"),
    "BANNED_SCORES": lambda layout: layout.season_key("parked"),
    "ARRIVALS": lambda layout: layout.season_key("arrivals"),
}
# Times are in Unix milliseconds, but ENDS and FROZEN_FROM in microseconds. An empty argument stands for none.
ARGS: dict[str, Callable[[Layout], bytes | str | int | None]] = {
    "KNOWN_RULES": lambda layout: layout.stored_rules,
    "CHANNEL": lambda layout: layout.channel(HALL if layout.rules.leagues else None),
    "LEAGUE_CHANNEL_START": lambda layout: layout.channel(None) + b"/",
    "EVENT_START": lambda layout: events.message_start(layout.owner, layout.label),
    "CAP": lambda layout: layout.rules.cap,
    "LEAGUES": _leagues,
    "LEAGUE_COUNT": lambda layout: len(layout.rules.leagues),
    "NAMED_LEAGUE": lambda layout: layout.standings.index(layout.league) + 1 if layout.league else "",
    "GAME_CHANNEL": lambda layout: layout.channel(None),
    "COHORT_SIZE": lambda layout: layout.rules.cohort,
    "NAMED_COHORT": lambda layout: layout.cohort or "",
    "PROMOTE": lambda layout: layout.rules.promote,
    "VALUES": _values,
    "TIEBREAK_COUNT": lambda layout: len(layout.rules.tiebreaks),
    "COUNTED_ROUNDS": lambda layout: "inf" if layout.rules.rounds == "all" else layout.rules.rounds,
    "MATCH_POINTS": lambda layout: pack(dict(zip(("won", "drawn", "lost"), layout.rules.matches, strict=True))),
    "SEASON": lambda layout: layout.label,
    "SEASON_START": lambda layout: _milliseconds(_known(layout.season).start),
    "SEASON_END": lambda layout: _milliseconds(_known(layout.season).end),
    "SEASON_EXPIRY": lambda layout: _milliseconds(layout.expires_at or 0),
    "KNOWN_LATEST": lambda layout: layout.latest_season,
    "CURRENT_SEASON": lambda layout: _known(layout.current).label,
    "CURRENT_START": lambda layout: _milliseconds(layout.current.start) if layout.current else 0,
    "CURRENT_END": lambda layout: _milliseconds(_known(layout.current).end),
    "NEXT_TURN": lambda layout: "inf" if layout.is_last_season else _milliseconds(_known(layout.current).end),
    "KEPT_AFTER": lambda layout: layout.kept_after,
    "WINDOWS": _windows,
    "LOG_COUNT": lambda layout: layout.log_count,
    "OWN_LOG_COUNT": lambda layout: len(layout.rules.leagues) or layout.rules.span or 1,
    "ENDS": lambda layout: times.microseconds(layout.rules.ends) if layout.rules.ends else None,
    "FROZEN_FROM": lambda layout: times.microseconds(layout.rules.freeze_at) if layout.rules.freeze_at else 0,
}


def bind(layout: Layout, script: Script) -> BoundScript:
    """The script as assembled for the layout's rules, with the layout's keys and arguments."""
    bound: BoundScript | None = layout.bound_scripts.get(script)
    if bound is None:
        bound = layout.bound_scripts[script] = _bind(layout, script)
    return bound


def with_more_keys(bound: BoundScript, more: Sequence[bytes]) -> BoundScript:
    """Passes further keys after the declared ones, for a script that takes any number."""
    verb, sha, count, *rest = bound.command.start
    keys, args = (*rest[: int(count)], *more), rest[int(count) :]
    command = PreparedCommand((verb, sha, b"%d" % len(keys), *keys, *args), bound.command.more)
    return BoundScript(bound.script, command, bound.key)


def bind_with_twins(layout: Layout, script: Script, twins: Layout) -> BoundScript:
    """As `bind`, with the sorted sets of `twins` after the layout's own. lua/common/twins.lua says what for."""
    return _bind(layout, script, twins)


def _bind(layout: Layout, script: Script, twins: Layout | None = None) -> BoundScript:
    if script.is_upkeep:
        layout = replace(layout, shows_unkept=True)
    present, values = features.features(layout, script), ARGS
    call_args = len(CALL_ARGS) if script.writes else 1
    if lacking := [feature for feature in script.requires if feature not in present]:
        refusal = f"NEEDS_{lacking[0].upper()}"
        script, values = scripts.REFUSE, ARGS | {"REFUSAL": lambda _: refusal}
    assembled = assemble(script.name, present + script.options, features.constants(layout))
    keys = [KEYS[name](layout) for name in assembled.keys]
    for each in (layout, twins) if twins else _reached(layout, script):
        keys += [_standings_key(each, name, league) for league in each.standings for name in assembled.standings_keys]
    args = [values[name](layout) for name in assembled.args]
    encoded = (arg if isinstance(arg, bytes) else encode(str(arg)) for arg in args)
    verb = "EVALSHA" if assembled.writes else "EVALSHA_RO"
    start = (verb, assembled.sha.encode(), b"%d" % len(keys), *keys, *encoded)
    return BoundScript(assembled, PreparedCommand(start, call_args), keys[0] if keys else KEYS["RULES"](layout))


def _reached(layout: Layout, script: Script) -> tuple[Layout, ...]:
    """The seasons whose sorted sets a script is passed."""
    if script.reach == "logs" or (script.is_backdated and layout.rules.history):
        return layout.overlapping
    return layout.windows if script.reach == "windows" else (layout,)
