"""Subcommands on a board's past and its freeze: `history`, `undo`, `freeze` and `reveal`."""

import shlex
import time
from collections.abc import Sequence
from itertools import count as count_from

import click

from leaderboard import (
    Entry,
    Leaderboard,
    Rules,
    Submission,
    describe_submissions,
    is_one_match,
    printable,
    show_duration,
    show_score,
    time_zone,
    times,
)
from ranktop import options, output, standings_output
from ranktop.output import Numbers

_OPTIONAL_COLUMNS = ("league", "member", "round", "opponent", "values", "data", "held")


@click.command(
    epilog=options.example(
        "ranktop history quiz", "ranktop history weekly eve --season -1", "ranktop history weekly --after start"
    )
)
@click.argument("board")
@click.argument("player", required=False)
@click.option("-n", "count", type=click.IntRange(0), default=25, show_default=True, help="How many to list.")
@click.option("--before", metavar="ID", help="List the submissions before this one, to get the next page.")
@click.option("--after", metavar="ID|start|now", help="List later submissions, oldest first and across seasons.")
@options.unfrozen
@options.season
@options.output_format
@options.url
def history(
    board: str,
    player: str | None,
    count: int,
    before: str | None,
    after: str | None,
    unfrozen: bool,
    season: str | None,
    form: str,
    url: str | None,
) -> None:
    """List a board's or a player's submissions, newest first.

    AMOUNT is the number that was sent, and SCORE is the player's score after it. Give an ID to `undo` to take that
    submission back. On a rated board, AMOUNT is 1, 0.5 or 0 for a match, and the place for a ranking.
    """
    found, snapshot = options.existing(options.connect(url), board, season)
    after = found.history_cursor() if after == "now" else after
    submissions = found.history(player, count + 1, before=before, after=after, unfrozen=unfrozen)
    _show(shown := submissions[:count], snapshot.rules, form)
    if len(submissions) > count > 0:
        output.note(f"There are more; --{'after' if after else 'before'} {shlex.quote(shown[-1].id)} goes on.")
    elif after:
        output.note(f"--after {shlex.quote(shown[-1].id if shown else after)} goes on from here.")
    if not unfrozen:
        options.note_freeze(snapshot)


def _show(submissions: Sequence[Submission], rules: Rules, form: str) -> None:
    zone = time_zone(rules.tz)
    extra = [name for name in _OPTIONAL_COLUMNS if any(getattr(each, name) for each in submissions)]
    columns = ["id", "at", "player", "amount", "score", *extra, "void"]
    if any(each.mode != rules.mode for each in submissions):
        columns.insert(columns.index("score"), "mode")

    def cell(submission: Submission, column: str) -> object:
        value = getattr(submission, column)
        if column == "values":
            # A rated match's goals are not among the board's values.
            names = ("for", "against") if rules.is_rated else rules.values
            return Numbers((name, value[name]) for name in names if name in value)
        if column == "data":
            return dict(value) or None
        return value.astimezone(zone) if column == "at" else value

    output.rows(columns, ([cell(each, column) for column in columns] for each in submissions), form, rules.display)


@click.command(epilog=options.example("ranktop undo quiz", "ranktop undo quiz 6641a2f0c93b7"))
@click.argument("board")
@click.argument("submissions", nargs=-1, metavar="[SUBMISSION]...")
@options.yes
@options.season
@options.url
def undo(board: str, submissions: tuple[str, ...], yes: bool, season: str | None, url: str | None) -> None:
    """Take back the last write, or submissions by their ids.

    The last write may be a score, a match or a whole import. `undo` asks first if it is more than one score or match.
    The board ends up as if the submissions had never been sent. Run `undo` again to go further back.
    """
    found, snapshot = options.existing(options.connect(url), board, season)
    last = [] if submissions else found.last_write()
    if not (submissions or last):
        raise click.ClickException(f"there is nothing left to undo on {board!r}")
    if len(last) > 1 and not is_one_match(last):
        what = describe_submissions(last, snapshot.rules)
        options.confirm(f"Take back {what}?", yes, f"this takes back {what}")
    if not (taken := found.void(submissions or last)):
        raise click.ClickException("that was taken back already, so nothing has changed")
    click.echo(printable(f"Took back {describe_submissions(taken, snapshot.rules)}."))


@click.command(epilog=options.example("ranktop freeze contest", "ranktop freeze contest --at 16:00"))
@click.argument("board")
@click.option("--at", metavar="TIME", help="When the freeze starts, such as 16:00, 90m or '2027-01-31 16:00'.")
@options.url
def freeze(board: str, at: str | None, url: str | None) -> None:
    """Hold new scores back until `reveal`.

    Scores are still checked and accepted, but every screen shows only how many each player has waiting.
    `ranktop top BOARD --unfrozen` prints the true table.
    """
    found, before = options.existing(server := options.connect(url), board)
    for each in options.with_their_tables(server, [board]):
        server.board(each).freeze(at)
    snapshot, name = found.info(), shlex.quote(board)
    start = snapshot.rules.freeze_at
    if start and not snapshot.frozen:
        when = f"{times.show(start, snapshot.rules.tz)}, in {show_duration(start.timestamp() - snapshot.now)}"
        output.note(f"{board} freezes at {when}. `ranktop reveal {name} --all` calls that off.")
        if snapshot.rules.ends and snapshot.rules.ends <= start:
            output.note(
                f"That holds nothing, since {board} ends at {times.show(snapshot.rules.ends, snapshot.rules.tz)}."
            )
        return
    since = f" from {times.show(start, snapshot.rules.tz)}" if start else ""
    output.note(f"{board} is frozen{since}. `ranktop reveal {name}` uncovers one player at a time.")
    if start and before.size and not snapshot.rules.history:
        output.note(
            "It keeps no history, so the scores that it has taken already stay on the board. To hide those too, "
            "import them into a new board with --history all, and freeze that."
        )


@click.command(epilog=options.example("ranktop reveal contest", "ranktop reveal contest --every 3s"))
@click.argument("board")
@click.option("--every", type=options.LENGTH, help="Reveal every player in turn, this far apart, such as 3s.")
@click.option("--all", "at_once", is_flag=True, help="Reveal everyone at once, and end the freeze.")
@options.output_format
@options.url
def reveal(board: str, every: float | None, at_once: bool, form: str, url: str | None) -> None:
    """Uncover the lowest-placed player who has scores waiting.

    Players who are not on the board yet come first. The freeze ends when the last player is revealed.
    """
    if at_once and every is not None:
        raise click.UsageError("--all and --every exclude each other")
    found, snapshot = options.existing(server := options.connect(url), board)
    if not (snapshot.frozen or (at_once and snapshot.rules.has_freeze)):
        start = snapshot.rules.freeze_at
        until = f" until {times.show(start, snapshot.rules.tz)}" if start else ""
        output.note(f"{board} is not frozen{until}, so there is nothing to reveal.")
    elif at_once:
        output.note(f"{board} is no longer frozen; players revealed: {found.unfreeze():,}.")
    elif snapshot.players_waiting or any(found.season(each).waiting() for each in found.seasons()):
        _reveal_in_turn(found, every, form)
    else:
        output.note(f"Nobody is waiting, so {board} stays frozen. --all ends the freeze.")
    if snapshot.rules.tables and snapshot.rules.has_freeze and not found.rules().has_freeze:
        for each in options.with_their_tables(server, [board]):
            server.board(each).unfreeze()


def _reveal_in_turn(board: Leaderboard, every: float | None, form: str) -> None:
    """As a table, it prints a line as each player is revealed. JSON and CSV are printed at the end."""
    revealed: list[Entry] = []
    began = time.monotonic()
    for turn in count_from(1):
        entry, snapshot = board.reveal(), board.info()
        revealed += [entry] if entry else []
        if entry and form == "table":
            score = show_score(entry.score, snapshot.rules.display)
            name = board.profile(entry.player, ["username"]).get("username", entry.player)
            click.echo(printable(f"{name} is now #{entry.rank:,} with {score}"))
        if every is None or not snapshot.frozen:
            break
        time.sleep(max(0, began + turn * every - time.monotonic()))
    if form != "table":
        standings_output.show(revealed, snapshot, form)
    left = f"Players still waiting: {snapshot.players_waiting:,}."
    output.note(left if snapshot.frozen else f"Nobody is waiting, so {board.name} is no longer frozen.")
