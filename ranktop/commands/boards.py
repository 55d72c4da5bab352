"""Subcommands on a whole board: `create`, `repair`, `merge`, `expire`, `reset` and `delete`."""

import shlex
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

import click

from leaderboard import DEFAULTS, Leaderboard, Rules, changed_rules, show_duration, time_zone, times
from ranktop import options, output
from ranktop.commands import rule_options
from ranktop.results.rules import usual_history
from ranktop.results.similar_names import look_alikes

_INTERNAL_RULES = "origin", "simulated", "index_slot", "data", "head_to_head"
_OPTIONAL_RULES = [rule.name for rule in fields(Rules) if "format" in rule.metadata]
"""The rules that came after the first release. `create` prints them only where they are set."""


@click.command(
    epilog=options.example(
        "ranktop create laps --order asc --mode best --display time",
        "ranktop create arena --leagues bronze,silver,gold --every week --tz Europe/Rome --promote 5",
    )
)
@click.argument("name")
@rule_options.declare_all
@click.option("--rebuild-hall", is_flag=True, help="Rebuild a game's hall of fame after another program's writes.")
@options.output_format
@options.url
def create(name: str, rebuild_hall: bool, form: str, url: str | None, **values: Any) -> None:
    """Store a board's or game's rules, and print them.

    It is safe to repeat. Where an option lists its choices, the first is the default. A rule that you leave out keeps
    its value, and `none` turns an optional rule off. --tiebreak and --show each replace their whole list.
    """
    server = options.connect(url)
    board, given = server.board(name), rule_options.take(values)
    before = board.info() if "history" not in given else None
    if before and not (before.has_rules or before.size):
        given |= usual_history(changed_rules(before.rules, given, round(before.now * 1000)))
    rules = board.create(**given)
    rule_options.note_unused(rules)
    if rebuild_hall:
        server.game(name).rebuild_hall()
    output.record({"name": name} | _rules_in_use(rules), form)
    if given.get("ends") and (snapshot := board.info()).rules.ends:
        left = snapshot.rules.ends.timestamp() - snapshot.now
        output.note(f"{name} ends in {show_duration(left)}." if left > 0 else f"{name} has ended.")


def _rules_in_use(rules: Rules) -> dict[str, Any]:
    """The rules that have an effect on this board, with times in the board's zone."""
    unused = {*_INTERNAL_RULES, *(rule for rule in _OPTIONAL_RULES if getattr(rules, rule) == getattr(DEFAULTS, rule))}
    if not rules.every:
        unused |= {"keep"} if rules.history or rules.ends else {"keep", "tz"}
    if not rules.leagues:
        unused |= {"leagues", "promote", "hall", "weights"}
    return {
        rule: value.astimezone(time_zone(rules.tz)) if isinstance(value, datetime) else value
        for rule, value in asdict(rules).items()
        if rule not in unused
    }


@click.command(epilog=options.example("ranktop repair weekly", "ranktop repair weekly --season -1"))
@click.argument("board")
@options.season
@options.url
def repair(board: str, season: str | None, url: str | None) -> None:
    """Rebuild a tie index after another program's writes.

    It checks every score of every kept season in small steps, so other programs can go on writing. Only boards with
    tie-breaks, --ties dense or --ties first have an index. A game's hall of fame needs
    `ranktop create GAME --rebuild-hall` as well.
    """
    server = options.connect(url)
    target = options.in_season(server.board(board), season)
    rules = target.rules()
    if not rules.has_index:
        options.existing(server, board, season)
        output.note(f"{board} has shared ties, and so no index to repair")
    elif target.repair():
        output.note(f"Repaired the tie index of {board}")
    else:
        output.note(f"The tie index of {board} agrees with its scores")
    if rules.leagues:
        game = shlex.quote(target.info().owner)
        output.note(f"If another program wrote to a league, also run `ranktop create {game} --rebuild-hall`")


@click.command(
    epilog=options.example(
        "ranktop merge overall races sprints --weights 1,0.5",
        "ranktop merge fortnight weekly --season -1 --season -2",
        "ranktop merge series may june july --points 10,8,6,5,4,3,2,1 --rounds 2",
    )
)
@click.argument("dest")
@click.argument("sources", nargs=-1, required=True)
@click.option("--weights", type=options.NUMBERS, help="A multiplier for each source, or for each of its seasons.")
@click.option(
    "--aggregate",
    type=click.Choice(["sum", "min", "max"]),
    default="sum",
    show_default=True,
    help="How to combine a player's scores.",
)
@click.option("--missing", type=click.Choice(["skip", "keep"]), help="Skip or keep players missing from a source.")
@click.option("--rounds", type=rule_options.ROUNDS, help="Treat each source as a round. All or the best N count.")
@click.option("--points", type=options.POINTS, help="Points for each place in a source. `place` adds up the places.")
@click.option("--season", "seasons", metavar="N|LABEL", multiple=True, help="Use this season. May be repeated.")
@click.option("--replace", is_flag=True, help="Overwrite the scores that DEST holds.")
@options.output_format
@options.url
def merge(
    dest: str, sources: tuple[str, ...], seasons: tuple[str, ...], form: str, url: str | None, **how: Any
) -> None:
    """Combine boards, or past seasons, into one board or a series."""
    server = options.connect(url)
    boards = [options.existing(server, name, season)[0] for name in sources for season in seasons or [None]]
    if len(boards) == 1:
        options.no_effect("--aggregate", "there is only one source")
        options.no_effect("--missing", "there is only one source")
    target = server.board(dest)
    target.check_eviction()
    is_new = not target.info().has_rules
    output.record({"board": dest, "players": target.merge(boards, **how)}, form)
    if is_new and (history := usual_history(target.rules())):
        target.create(**history)
    if target.rules().rounds:
        _note_other_names(target, boards)


def _note_other_names(series: Leaderboard, sources: list[Leaderboard]) -> None:
    """Warns of a name that is spelt in two ways, and of an id, such as a bib, that belongs to two people."""
    names = {entry.player: (entry.profile or {}).get("username") for entry in series.page(1, 1000, profiles=True)}
    for note in look_alikes(list(names), "players"):
        output.note(note)
    for source in sources:
        for player, profile in source.profiles(names, ["username"]).items():
            if names[player] and profile.get("username", names[player]) != names[player]:
                output.note(
                    f"{player!r} is {profile['username']!r} on {source.name!r} and {names[player]!r} later, and counts "
                    "as one player. Import each race with an id that stays the same."
                )
                return


@click.command(
    epilog=options.example(
        "ranktop expire contest 2h", "ranktop expire contest --at 17:00", "ranktop expire contest never"
    )
)
@click.argument("board")
@click.argument(
    "length",
    required=False,
    type=options.Parsed("length", lambda text: text if text == "never" else options.seconds(text)),
)
@click.option("--at", metavar="TIME", help="A time in place of LENGTH, such as 17:00 or '2027-01-31 17:00'.")
@options.url
def expire(board: str, length: float | str | None, at: str | None, url: str | None) -> None:
    """Delete the scores after LENGTH (90s, 2h, 7d), or `never`."""
    if (length is None) == (at is None):
        raise click.UsageError("give either LENGTH or --at")
    target, snapshot = options.existing(options.connect(url), board)
    if at is not None:
        output.note(f"The scores of {board} will be deleted at {times.show(target.expire_at(at), snapshot.rules.tz)}")
    elif length is None or isinstance(length, str):
        target.set_expiry(None)
        output.note(f"The expiry of {board} is cleared")
    else:
        target.set_expiry(length)
        output.note(f"The scores of {board} will be deleted in {show_duration(length)}")


@click.command(epilog=options.example("ranktop reset weekly --yes"))
@click.argument("board")
@options.season
@options.yes
@options.url
def reset(board: str, season: str | None, yes: bool, url: str | None) -> None:
    """Empty a board or game. Its rules and other seasons stay."""
    target, snapshot = options.existing(options.connect(url), board, season)
    options.confirm(f"Delete every score of {board} (players: {snapshot.size:,})?", yes)
    target.reset()
    output.note(f"Emptied {board}")


@click.command(epilog=options.example("ranktop delete demo --yes"))
@click.argument("board")
@options.yes
@options.url
def delete(board: str, yes: bool, url: str | None) -> None:
    """Delete a board, game or event with its rules and seasons."""
    options.existing(server := options.connect(url), board)
    names = options.with_their_tables(server, [board])
    options.confirm(f"Delete {', '.join(names)}, with its rules and the scores of every season?", yes)
    for name in reversed(names):
        server.board(name).delete()
    output.note(f"Deleted {', '.join(names)}")
