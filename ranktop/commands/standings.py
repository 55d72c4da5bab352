"""Subcommands that read: `top`, `rank`, `boards` and `events`."""

import gc
import math
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import Any

import click

from leaderboard import (
    EVENT_FIELDS,
    EVENT_VERSION,
    Entry,
    Event,
    Snapshot,
    Summary,
    patterns,
    printable,
    show_gap,
    show_score,
)
from ranktop import options, output, standings_output

_ORDERS: dict[str, Callable[[Summary], Any]] = {
    "name": attrgetter("name"),
    "size": lambda board: -board.size,
    "time": lambda board: math.inf if board.time_left is None else board.time_left,
}


@click.command(epilog=options.example("ranktop top weekly -n 3 --season -1", "ranktop top arena/gold --format json"))
@click.argument("board")
@click.option("-n", "count", type=click.IntRange(0), default=10, show_default=True, help="How many players.")
@click.option("--at", metavar="TIME", help="Print the standings at a past time, such as 14:30, yesterday or '2h ago'.")
@options.unfrozen
@options.season
@options.viewing
@options.output_format
@options.url
def top(
    board: str, count: int, at: str | None, unfrozen: bool, season: str | None, form: str, url: str | None, **view: Any
) -> None:
    """Print the best players. For a game, they come from its hall of fame."""
    server = options.connect(url)
    if at is not None and view["order"] not in (None, server.board(board).rules().order):
        raise click.UsageError("--at replays the board's history, which holds only in its own order; leave out --order")
    found, snapshot = options.existing(options.viewed(server, view), board, season)
    if at is None and not unfrozen:
        waiting = found.waiting() if snapshot.frozen else None
        standings_output.show(entries := found.page(1, count, profiles=True), snapshot, form, waiting)
    else:
        # A replay makes many small objects and no cycles, and collecting would take a third of its time.
        gc.disable()
        entries = found.standings(at=at, unfrozen=unfrozen)[:count]
        profiles = found.profiles([entry.player for entry in entries], ["username"])
        entries = [replace(entry, profile=profiles[entry.player]) for entry in entries]
        standings_output.show(entries, replace(snapshot, rounds=_rounds_in(entries, snapshot), leader=None), form)
    note_missing_names(entries, view)
    if not unfrozen:
        options.note_freeze(snapshot)


def note_missing_names(entries: list[Entry], view: dict[str, Any]) -> None:
    if view["names"] and entries and not any(entry.profile for entry in entries):
        key = view["names"].replace("{id}", entries[0].player)
        output.note(
            f"No names were found: {key!r}, for one, is no hash with the field {view['name_field'] or 'name'!r}."
        )


def _rounds_in(entries: list[Entry], snapshot: Snapshot) -> tuple[str, ...]:
    return tuple(name for name in snapshot.rounds if any(name in entry.rounds for entry in entries))


@options.about_a_player("ranktop rank weekly ana --around 2")
@click.option("--around", type=click.IntRange(0, 1000), default=0, metavar="N", help="Add N rows above and below.")
@options.season
@options.viewing
@options.output_format
@options.url
def rank(board: str, player: str, around: int, season: str | None, form: str, url: str | None, **view: Any) -> None:
    """Print a player's place. In a game, that is within their own league or cohort."""
    server = options.viewed(options.connect(url), view)
    found, snapshot = options.existing(server, board, season)
    if not (entries := found.around(player, around, profiles=True)):
        own = found.snapshot(count=0, player=player)
        if own.banned:
            why = "is banned from"
        elif snapshot.rules.members and player not in own.waiting:
            why = "is not among the teams, which alone have ranks, on"
        else:
            why = "has only held scores on" if player in own.waiting else "has no score on"
        ids = [match.player for match in found.search(player) if match.username == player] if view["names"] else []
        raise click.ClickException(
            f"{player!r} {why} {board!r}" + "".join(f"; it is the name of the id {each!r}" for each in ids[:1])
        )
    note_missing_names(entries, view)
    if snapshot.parts_of(board) and (own := found.snapshot(count=0, player=player)).home:
        home = "/".join(str(part) for part in (board, own.home, own.home_cohort) if part)
        snapshot = options.existing(server, home, season)[1]
        if own.home_cohort:
            output.note(f"{player} is in {home}.")
    standings_output.show(entries, snapshot, form, found.waiting() if snapshot.frozen else None)
    options.note_freeze(snapshot)


@click.command(epilog=options.example("ranktop boards", "ranktop boards 'lb:*' --sort size"))
@click.argument("wanted", nargs=-1, metavar="[PATTERN]...")
@click.option(
    "--sort",
    type=click.Choice(list(_ORDERS)),
    default="name",
    show_default=True,
    help="`size` puts the largest first, and `time` the first to end.",
)
@options.output_format
@options.url
def boards(wanted: tuple[str, ...], sort: str, form: str, url: str | None) -> None:
    """List the boards, games and other sorted sets.

    A PATTERN has the wildcards of Redis's SCAN. If a board has exactly that name, it means only that board.
    """
    server = options.connect(url)
    globs = options.as_patterns(server, wanted) or list(map(patterns.literal, wanted))
    found = sorted(server.boards(server.names(globs)), key=_ORDERS[sort])
    if wanted and not found:
        output.note(f"No board matches {' or '.join(wanted)}.")
    rows = ((each.name, each.size, each.time_left, each.rules.every, each.rules.leagues) for each in found)
    output.rows(("name", "players", "time_left", "every", "leagues"), rows, form)


def _describe(event: Event) -> str:
    words = [event.board, event.type, event.player or "", f"{event.count:,}" if event.count else ""]
    if event.score is not None:
        words += [show_score(event.score), show_gap(event.score, event.previous_score or 0.0), f"#{event.rank}"]
    if event.round and event.rounds:
        words.append(f"{event.round}: {show_score(event.rounds[event.round])}")
    words += [f"{name}={show_score(value)}" for name, value in (event.values or {}).items()]
    return "  ".join(filter(None, words))


def _as_json(event: Event) -> str:
    """Values, rounds and the cohort are there only where the board has them."""
    fields = {name: getattr(event, name) for name in EVENT_FIELDS}
    unused = [name for name in ("values", "rounds", "round", "cohort") if fields[name] is None]
    return output.json_line({"v": EVENT_VERSION} | {name: fields[name] for name in fields if name not in unused})


@click.command(epilog=options.example("ranktop events weekly | jq .player"))
@click.argument("board")
@click.option("-n", "count", type=click.IntRange(0), help="Stop after this many events.")
@options.format_option("json")
@options.url
def events(board: str, count: int | None, form: str, url: str | None) -> None:
    """Stream a board's changes, as JSON lines, until Ctrl-C."""
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with options.connect(url).board(board).events() as subscription:
            output.note(f"Listening to {board}")
            received = islice(subscription, count)
            if form == "csv":
                output.rows(EVENT_FIELDS, map(attrgetter(*EVENT_FIELDS), received), form)
            else:
                for event in received:
                    print(_as_json(event) if form == "json" else printable(_describe(event)))
    except KeyboardInterrupt:
        return
