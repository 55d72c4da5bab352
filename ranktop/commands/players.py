"""Subcommands about one player: `submit`, `profile`, `remove`, `ban` and `unban`."""

from collections import Counter
from dataclasses import asdict

import click

from leaderboard import Mode
from ranktop import options, output
from ranktop.results.scores import read_cell


def _score(text: str) -> float:
    try:
        reading = read_cell(text)
    except ValueError as error:
        raise ValueError(f"{text!r} {error}") from None
    if isinstance(reading, str) or reading.with_point is None or "," in text or (reading.is_time and reading.has_plus):
        raise ValueError(f"{text!r} is not a score such as 1250, -0.5 or 1:36.012")
    return reading.with_point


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
    board: str, player: str, score: float, write_id: str | None, mode: Mode | None, form: str, url: str | None
) -> None:
    """Apply one score. For a game, in the player's own league."""
    target = options.connect(url).board(board)
    display = target.rules().display
    result = target.submit(player, score, id=write_id, mode=mode)
    output.record(
        {name: value for name, value in asdict(result).items() if value or form != "table" or name == "score"},
        form,
        display,
    )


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
    if not (found := target.profile(player)):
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
    new = options.existing(options.connect(url), board)[0].ban(player)
    output.note(f"Banned {player} from {board}" if new else f"{player} was already banned from {board}")


@options.about_a_player("ranktop unban weekly cheat")
@options.url
def unban(board: str, player: str, url: str | None) -> None:
    """Lift a ban, and bring the player's scores back."""
    if not options.existing(options.connect(url), board)[0].unban(player):
        raise click.ClickException(f"{player!r} is not banned from {board!r}")
    output.note(f"{player} is back on {board}")
