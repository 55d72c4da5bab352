"""Subcommands about one player: `submit`, `profile`, `remove`, `ban` and `unban`."""

from collections import Counter
from dataclasses import asdict, replace
from typing import NamedTuple

import click

from leaderboard import Mode
from ranktop import near_matches, options, output
from ranktop.results.rules import Plan
from ranktop.results.scores import read_cell


class _Score(NamedTuple):
    value: float
    is_time: bool


def _score(text: str) -> _Score:
    try:
        reading = read_cell(text)
    except ValueError as error:
        raise ValueError(f"{text!r} {error}") from None
    if isinstance(reading, str) or reading.with_point is None or "," in text or (reading.is_time and reading.has_plus):
        raise ValueError(f"{text!r} is not a score such as 1250, -0.5 or 1:36.012")
    return _Score(reading.with_point, reading.is_time)


def _field(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ValueError(f"{text!r} is not FIELD=VALUE")
    return name, value


@options.about_a_player("ranktop submit weekly ana 25 --id match-1041", "ranktop submit laps 44 1:36.012")
@click.argument("score", type=options.Parsed("score", _score))
@click.option("--id", "write_id", metavar="ID", help="Makes a repeat for this player harmless for a day.")
@click.option("--mode", type=click.Choice(["add", "set", "best"]), help="Instead of the board's own.")
@options.output_format
@options.url
def submit(
    board: str, player: str, score: _Score, write_id: str | None, mode: Mode | None, form: str, url: str | None
) -> None:
    """Apply one score. For a game, in the player's own league.

    A time such as 19:58 makes a new board on which each player's fastest counts.
    """
    server = options.connect(url)
    target = server.board(board)
    before = target.snapshot(count=0)
    plan = Plan.of(board, before, {})
    if score.is_time:
        plan = replace(plan, given={"mode": mode} if mode else {}).for_times(as_clock=True)
        is_deduction = score.value < 0 and (mode or plan.rules.mode) == "add"
        if score.value <= 0 and plan.rules.order == "asc" and not is_deduction:
            raise click.ClickException("a time of 0 or less is no result, and would win; a plain number is taken as is")
        target = plan.handle(server)
    target.check_eviction()
    result = target.submit(player, score.value, id=write_id, mode=mode)
    output.record(
        {name: value for name, value in asdict(result).items() if value or form != "table" or name == "score"},
        form,
        plan.rules.display,
    )
    if not before.exists:
        output.note(near_matches.new_board(url, board))
    elif result.previous_score is None and not result.duplicate:
        this_season = " in this season" * bool(result.season)
        output.note(f"{player!r} is a new player{this_season}{near_matches.player_hint(target, player)}")
    elif (mode or plan.rules.mode) == "best" and result.score != score.value and not result.duplicate:
        output.note(f"{player!r} keeps a better score. --mode set overwrites it.")
    for note in plan.notes(has_times=score.is_time):
        output.note(note)


@options.about_a_player("ranktop profile weekly ana username='Ana Lima' avatar=🦊")
@click.argument("fields", nargs=-1, type=options.Parsed("FIELD=VALUE", _field), metavar="[FIELD=VALUE]...")
@click.option("--delete", is_flag=True, help="Delete the profile, for every board that shares it.")
@options.output_format
@options.url
def profile(
    board: str, player: str, fields: tuple[tuple[str, str], ...], delete: bool, form: str, url: str | None
) -> None:
    """Show or set a player's profile."""
    target = options.connect(url).board(board)
    if delete and fields:
        raise click.UsageError("--delete takes no fields")
    for name, count in Counter(name for name, _ in fields).items():
        if count > 1:
            raise click.UsageError(f"the field {name!r} takes one value, and is given {count} times")
    if delete and target.delete_profile(player):
        options.no_effect("--format", "--delete prints no result")
        output.note(f"Deleted the profile of {player}")
        return
    target.set_profile(player, dict(fields))
    # An application's own hash shows only its username and avatar, and the fields that are named.
    if not (found := {**target.profile(player), **dict(fields)}):
        raise click.ClickException(f"{player!r} has no profile; give it fields such as username=Ana")
    output.record(found, form)


@options.about_a_player("ranktop remove weekly ana")
@options.season
@options.url
def remove(board: str, player: str, season: str | None, url: str | None) -> None:
    """Remove a player's score. The profile stays."""
    if not options.existing(options.connect(url), board, season)[0].remove(player):
        raise click.ClickException(f"{player!r} has no score on {board!r}")
    output.note(f"Removed {player} from {board}")


@options.about_a_player("ranktop ban weekly cheat")
@options.url
def ban(board: str, player: str, url: str | None) -> None:
    """Hide a player and refuse their scores, until `unban`."""
    target = options.existing(options.connect(url), board)[0]
    had_score, new = target.get_score(player) is not None, target.ban(player)
    output.note(f"Banned {player} from {board}" if new else f"{player} was already banned from {board}")
    if new and not had_score:
        output.note(f"{player!r} had no score there{near_matches.player_hint(target, player)}")


@options.about_a_player("ranktop unban weekly cheat")
@options.url
def unban(board: str, player: str, url: str | None) -> None:
    """Lift a ban, and bring the player's scores back."""
    if not options.existing(options.connect(url), board)[0].unban(player):
        raise click.ClickException(f"{player!r} is not banned from {board!r}")
    output.note(f"{player} is back on {board}")
