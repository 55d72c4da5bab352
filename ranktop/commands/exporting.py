"""`ranktop export`."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import click

from leaderboard import HALL, Entry, Leaderboard, Snapshot, own_profiles
from ranktop import handouts, options, output, standings_output
from ranktop.commands.standings import note_missing_names
from ranktop.results.competitions.competition import table_heading


@click.command(
    epilog=options.example(
        "ranktop export weekly --season -1 > last-week.csv", "ranktop export quiz --format html > results.html"
    )
)
@click.argument("board")
@options.unfrozen
@options.season
@options.viewing
@options.format_option("csv", *handouts.FORMATS)
@options.url
def export(board: str, unfrozen: bool, season: str | None, form: str, url: str | None, **view: Any) -> None:
    """Print a whole board, for `import` or as a handout.

    The formats xlsx, html and md are handouts, to print or to post.
    """
    options.check_workbook_goes_to_a_file(form)
    found, snapshot = options.existing(server := options.viewed(options.connect(url), view), board, season)
    rules = snapshot.rules
    has_own_names = rules.profiles == own_profiles(snapshot.owner) and not rules.simulated
    has_names = has_own_names or bool(view["names"] or view["name_field"])
    if form in handouts.FORMATS:
        others = [options.existing(server, name) for name in options.with_their_tables(server, [board])[1:]]
        _write_handout([(found, snapshot), *others], form, unfrozen)
    elif form == "table" or has_names or rules.has_records or (unfrozen and rules.has_freeze):
        standings_output.show(_entries(found, unfrozen, with_names=has_names), snapshot, form)
    else:
        output.places(found.rankings(), form)
    if view["names"]:
        note_missing_names(found.page(1, 100, profiles=True), view)
    if not unfrozen:
        options.note_freeze(snapshot)


def _write_handout(boards: Sequence[tuple[Leaderboard, Snapshot]], form: str, unfrozen: bool) -> None:
    snapshot = boards[0][1]
    if form == "xlsx":
        from ranktop.handouts import workbook

        workbook.check_fits_a_sheet(snapshot.size)
    sections = [
        handouts.Section(table_heading(snapshot.owner, state.owner), state, _entries(each, unfrozen, with_names=True))
        for each, state in boards
    ]
    league = "Hall of fame" if snapshot.league == HALL else snapshot.league
    season = f"Season {snapshot.season.label}" if snapshot.season else None
    subtitle = " · ".join(filter(None, (league, season, "Frozen" * (snapshot.frozen and not unfrozen))))
    handouts.write(snapshot.rules.title or snapshot.owner, subtitle, sections, form)


def _entries(board: Leaderboard, unfrozen: bool, *, with_names: bool) -> list[Entry]:
    entries = board.standings(unfrozen=unfrozen)
    if not with_names:
        return entries
    profiles = board.profiles([entry.player for entry in entries], ["username"])
    return [dataclasses.replace(each, profile=named) if (named := profiles[each.player]) else each for each in entries]
