"""Subcommands about players: `profile`, `remove` and `bans`, and for teams `members` and `transfer`."""

import click

from ranktop import options, output


def _field(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ValueError(f"{text!r} is not FIELD=VALUE")
    return name, value


@options.about_a_player("ranktop profile weekly ana username='Ana Lima' avatar=🦊")
@click.argument("fields", nargs=-1, type=options.Parsed("FIELD=VALUE", _field), metavar="[FIELD=VALUE]...")
@click.option("--delete", is_flag=True, help="Delete the profile. Every board that shares it loses it.")
@options.output_format
@options.url
def profile(
    board: str, player: str, fields: tuple[tuple[str, str], ...], delete: bool, form: str, url: str | None
) -> None:
    """Show or set a player's profile."""
    target = options.connect(url).board(board)
    if delete and fields:
        raise click.UsageError("--delete takes no fields")
    given = options.without_repeats(fields, "field")
    if delete:
        if not target.delete_profile(player):
            raise click.ClickException(f"{player!r} has no profile to delete")
        options.no_effect("--format", "--delete prints no result")
        output.note(f"Deleted the profile of {player}")
        return
    target.set_profile(player, given)
    # Of an application's own hash, `profile` reads only the username and avatar. So add the fields that were just set.
    if not (found := {**target.profile(player), **given}):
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


@click.command(epilog=options.example("ranktop bans weekly"))
@click.argument("board")
@options.output_format
@options.url
def bans(board: str, form: str, url: str | None) -> None:
    """List the banned players."""
    target = options.existing(options.connect(url), board)[0]
    profiles = target.profiles(target.bans(), ["username"])
    output.rows(("player", "username"), ((player, each.get("username")) for player, each in profiles.items()), form)


@options.about_a_player("ranktop members guilds owls", role="team")
@options.season
@options.output_format
@options.url
def members(board: str, team: str, season: str | None, form: str, url: str | None) -> None:
    """List a team's members, best first."""
    target, snapshot = options.existing(options.connect(url), board, season)
    if not (found := target.members(team)):
        raise click.ClickException(f"{team!r} has no score on {board!r}")
    names = target.profiles([each.player for each in found], ["username"])
    rows = ((each.player, names[each.player].get("username"), each.score, each.counts) for each in found)
    output.rows(("player", "username", "score", "counts"), rows, form, snapshot.rules.display)


@options.about_a_player("ranktop transfer guilds ana owls bats", role="member")
@click.argument("old")
@click.argument("new", required=False)
@options.url
def transfer(board: str, member: str, old: str, new: str | None, url: str | None) -> None:
    """Move a member and their score to another team.

    Without NEW, the member only leaves the team OLD. Past seasons stay as they are.
    """
    if not options.existing(options.connect(url), board)[0].transfer(member, old, new):
        raise click.ClickException(f"{member!r} has no score for {old!r} on {board!r}")
    output.note(f"Moved {member} from {old} to {new}" if new else f"Took {member} out of {old}")
