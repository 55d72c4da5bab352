"""`ranktop export`."""

import dataclasses
import sys

import click

from leaderboard import Entry, Leaderboard, Snapshot, own_profiles
from ranktop import options, standings_output

_HANDOUTS = ("xlsx", "html", "md")


@click.command(
    epilog=options.example(
        "ranktop export weekly --season -1 > last-week.csv", "ranktop export quiz --format html > results.html"
    )
)
@click.argument("board")
@options.unfrozen
@options.season
@click.option(
    "--format", "form", type=click.Choice(["table", "json", "csv", *_HANDOUTS]), default="csv", show_default=True
)
@options.url
def export(board: str, unfrozen: bool, season: str | None, form: str, url: str | None) -> None:
    """Print a whole board: for `import` to read back, or as a handout."""
    if form == "xlsx" and sys.stdout.isatty():
        raise click.UsageError("send the workbook to a file, as in `ranktop export quiz --format xlsx > quiz.xlsx`")
    found, snapshot = options.existing(options.connect(url), board, season)
    rules = snapshot.rules
    has_names = rules.profiles == own_profiles(snapshot.owner) and not rules.simulated
    if form in _HANDOUTS:
        from ranktop import handouts

        if form == "xlsx":
            handouts.workbook.check_fits_a_sheet(snapshot.size)
        handouts.write(
            _entries(found, unfrozen, with_names=True), snapshot, form, is_frozen=snapshot.frozen and not unfrozen
        )
    elif form == "table" or has_names or _has_more_than_places(snapshot, unfrozen):
        standings_output.show(_entries(found, unfrozen, with_names=has_names), snapshot, form)
    else:
        standings_output.show_places(found.rankings(), form)
    if not unfrozen:
        options.note_freeze(snapshot)


def _has_more_than_places(snapshot: Snapshot, unfrozen: bool) -> bool:
    return snapshot.rules.has_records or (unfrozen and snapshot.rules.has_freeze)


def _entries(board: Leaderboard, unfrozen: bool, *, with_names: bool) -> list[Entry]:
    entries = board.standings(unfrozen=unfrozen)
    if not with_names:
        return entries
    profiles = board.profiles([entry.player for entry in entries], ["username"])
    return [dataclasses.replace(each, profile=named) if (named := profiles[each.player]) else each for each in entries]
