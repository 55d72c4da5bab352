"""Subcommands about players: `profile`, `remove`, `ban`, `unban`, `bans`, `rename` and `erase`."""

from collections import Counter

import click

from leaderboard import Leaderboard
from ranktop import near_matches, options, output


def _field(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ValueError(f"{text!r} is not FIELD=VALUE")
    return name, value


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


@click.command(epilog=options.example("ranktop bans weekly"))
@click.argument("board")
@options.output_format
@options.url
def bans(board: str, form: str, url: str | None) -> None:
    """List the banned players."""
    target = options.existing(options.connect(url), board)[0]
    profiles = target.profiles(target.bans(), ["username"])
    output.rows(("player", "username"), ((player, each.get("username")) for player, each in profiles.items()), form)


@options.about_a_player("ranktop rename weekly guest-41 ana", role="old")
@click.argument("new")
@click.option("--yes", is_flag=True, help="Do not ask before merging two accounts.")
@options.url
def rename(board: str, old: str, new: str, yes: bool, url: str | None) -> None:
    """Move a player to another id, or merge two accounts."""
    target = options.existing(options.connect(url), board)[0]
    merges = old != new and _has_played(target, new) and _has_played(target, old)
    if merges:
        options.confirm(f"{new} has scores too. Merge {old} into {new} for good?", yes, "this merges two accounts")
    if not target.rename(old, new):
        raise click.ClickException(f"{board!r} has no player {old!r}{near_matches.player_hint(target, old)}")
    output.note(f"Merged {old} into {new}" if merges else f"Renamed {old} to {new}")


def _has_played(board: Leaderboard, player: str) -> bool:
    seasons = [board.season(each) for each in board.seasons()] or [board]
    return board.snapshot(count=0, player=player).banned or any(each.get_score(player) is not None for each in seasons)


@click.command(
    cls=options.PlayerCommand, epilog=options.example("ranktop erase ana --yes", "ranktop erase ana --also 'lb:*'")
)
@click.argument("player")
@click.option(
    "--also", metavar="PATTERN", multiple=True, help="Other sorted sets to take them out of. May be repeated."
)
@click.option("--yes", is_flag=True, help="Do not ask.")
@options.output_format
@options.url
def erase(player: str, also: tuple[str, ...], yes: bool, form: str, url: str | None) -> None:
    """Remove every trace of a player from every board.

    That is their scores, history, ids, bans, leagues and ranktop's profiles. Sorted sets that ranktop has never written
    to may be job queues, so they are only listed, unless --also names them. It is safe to repeat.
    """
    server = options.connect(url)
    options.confirm(f"Erase {player} from every board on {server.address}, for good?", yes)
    done = server.erase(player, also=also)
    rows = [
        *done.boards.items(),
        *((key, ("profile",)) for key in done.profiles),
        *((key, ()) for key in done.untouched),
    ]
    output.rows(("name", "erased"), rows, form)
    if done.untouched:
        output.note(f"Keys that are not ranktop's and still have {player!r}: {len(done.untouched):,}.")
        output.note("--also takes a player out of a sorted set. An application's own hashes are for it to delete.")
    elif not rows:
        output.note(f"There is no trace of {player!r}.")
