"""How `ranktop show` prints the standings once, with no server."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from ranktop import handouts, output, standings_output
from ranktop.commands import live
from ranktop.commands.event_options import Event
from ranktop.following.kept_freezes import KeptFreeze
from ranktop.results import first_few
from ranktop.results.competitions.competition import caption_notes, table_heading, table_name

if TYPE_CHECKING:
    from ranktop.results.standings import Ranked

NO_ROWS = "the input has no rows with a score"


def as_frozen(board: str, event: Event, kept: KeptFreeze) -> Event:
    output.note(
        f"Frozen since {kept.since}, so these are the standings of that time. --fresh prints the files as they are."
    )
    files, choices, given = kept.steps[0].save.stated(event[:3], event.file)
    if not files:
        raise click.ClickException("all the results in these files are held")
    return Event(files, kept.with_its_columns(choices, board), given)


def pages_of(board: str, event: Event, table: str | None) -> dict[str, "Ranked"]:
    """The standings of each board of the event, or of the one that --table names."""
    from ranktop.results import groups

    found = groups.read_afresh(board, event.files, event.choices, event.given, lambda _: None)
    for results in found.boards:
        if results.players and not (results.competition or results.are_backdated):
            results.plan.check_has_not_ended()
    pages = found.standings(board)
    for note in found.notes:
        output.note(note)
    if not any(results.players for results in found.boards):
        raise click.ClickException(NO_ROWS)
    pages = {name: pages[name] for name in chosen(board, list(pages), table)}
    for note in caption_notes(board, {name: page.rules for name, page in pages.items()}):
        output.note(note)
    return pages


def is_called(event: str, board: str, table: str | None) -> bool:
    """Whether --table names this board. Case does not matter, nor the marks between a combination's values."""

    def words(name: str) -> list[str]:
        return re.sub("[,:/]", " ", name).casefold().split()

    return table is None or table == board or words(table) == words(table_name(event, board))


def chosen(event: str, boards: Sequence[str], table: str | None) -> list[str]:
    found = [name for name in boards if table == table_name(event, name)]
    if not (found := found or [name for name in boards if is_called(event, name, table)]) and boards:
        names = [table_name(event, name) for name in boards]
        raise click.ClickException(f"there is no table {table!r}; the tables are {first_few(names, 40)}")
    return found


def print_pages(event: str, pages: Mapping[str, "Ranked"], top: int | None, form: str) -> None:
    live.note_unused_options()
    sections = [handouts.Section(table_heading(event, name), each, each.entries[:top]) for name, each in pages.items()]
    if form in handouts.FORMATS:
        handouts.write(sections[0].board.rules.title or event, "", sections, form)
    elif form == "table":
        standings_output.show_sections(sections)
    else:
        standings_output.show_boards([(name, *each[1:]) for name, each in zip(pages, sections, strict=True)], form)
