"""Subcommands for a board of teams: `members` and `transfer`."""

import click

from ranktop import options, output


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
