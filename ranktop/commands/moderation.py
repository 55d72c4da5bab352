"""`ban`, `unban`, `rename` and `erase`, on one board or with --boards on many."""

from collections.abc import Callable, Sequence
from functools import partial

import click

from leaderboard import Erasure, Leaderboard, Server, patterns
from ranktop import near_matches, options, output

Names = tuple[str, ...]

_many_boards = options.several(
    {
        "boards": {
            "metavar": "PATTERN",
            "multiple": True,
            "help": "Act on all the boards that match, such as 'lb:*' or '*'. May be repeated.",
        },
        "also": {
            "metavar": "PATTERN",
            "multiple": True,
            "help": "Also act on these sorted sets that only other programs write. May be repeated.",
        },
        "yes": {"is_flag": True, "help": "Do not ask for confirmation."},
    }
)


def _command(*roles: str, examples: Sequence[str]) -> Callable[[Callable[..., None]], click.Command]:
    """Makes a subcommand that takes BOARD and the `roles`, or the `roles` and --boards."""

    def declare(function: Callable[..., None]) -> click.Command:
        words = click.argument("words", nargs=-1, metavar=" ".join(("[BOARD]", *roles)))
        command = click.command(cls=options.PlayerCommand, epilog=options.example(*examples))
        return command(words(_many_boards(options.url(function))))

    return declare


def _check_words(words: Names, boards: Names, also: Names, *roles: str) -> None:
    if also and not boards:
        raise click.UsageError("--also goes with --boards")
    if len(words) != len(roles) + (not boards):
        raise click.UsageError(f"give BOARD {' '.join(roles)}, or {' '.join(roles)} --boards PATTERN")


def _check_patterns(server: Server, boards: Names) -> None:
    """A mistyped pattern must not look like a player who is on no board."""
    for pattern in boards:
        if pattern != "*":
            options.matching(server, [pattern], [pattern])


def _as_member(server: Server, words: Names) -> Names:
    """BOARD as a pattern, if the id after it may be a team member's. Only the methods of `Server` reach members."""
    board, snapshot = options.existing(server, words[0])
    return (patterns.literal(words[0]),) if snapshot.rules.members and not _has_played(board, words[1]) else ()


def _on_many(server: Server, call: Callable[..., list[str]], boards: Names, also: Names, yes: bool, what: str) -> None:
    """Lists the boards that `call` would change, asks for confirmation, and then makes the call."""
    _check_patterns(server, boards)
    call = partial(call, boards=boards, also=also)
    changed = call(dry_run=not yes)
    output.rows(("board",), zip(changed), "table")
    if changed and not yes:
        options.confirm(f"{what} on these boards?", yes, "this would change the boards above")
        changed = call()
    output.note(f"Boards changed: {len(changed):,}.")
    if not (changed or also):
        output.note("A sorted set that only other programs write is left alone, unless --also names it.")


@_command("PLAYER", examples=["ranktop ban weekly cheat", "ranktop ban cheat --boards 'lb:*'"])
def ban(words: Names, boards: Names, also: Names, yes: bool, url: str | None) -> None:
    """Hide a player and refuse their scores, until `unban`."""
    _check_words(words, boards, also, "PLAYER")
    server, player = options.connect(url), words[-1]
    if boards := boards or _as_member(server, words):
        _on_many(server, partial(server.ban, player), boards, also, yes, f"Ban {player}")
        return
    target = options.existing(server, board := words[0])[0]
    had_score, new = target.get_score(player) is not None, target.ban(player)
    output.note(f"Banned {player} from {board}" if new else f"{player} was already banned from {board}")
    if new and not had_score:
        output.note(f"{player!r} had no score there{near_matches.player_hint(target, player)}")


@_command("PLAYER", examples=["ranktop unban weekly cheat", "ranktop unban cheat --boards 'lb:*'"])
def unban(words: Names, boards: Names, also: Names, yes: bool, url: str | None) -> None:
    """Lift a ban, and bring the player's scores back."""
    _check_words(words, boards, also, "PLAYER")
    server, player = options.connect(url), words[-1]
    if boards := boards or _as_member(server, words):
        _on_many(server, partial(server.unban, player), boards, also, yes, f"Lift the ban of {player}")
    elif options.existing(server, board := words[0])[0].unban(player):
        output.note(f"{player} is back on {board}")
    else:
        raise click.ClickException(f"{player!r} is not banned from {board!r}")


@_command("OLD", "NEW", examples=["ranktop rename weekly guest-41 ana", "ranktop rename guest-41 ana --boards 'lb:*'"])
def rename(words: Names, boards: Names, also: Names, yes: bool, url: str | None) -> None:
    """Move a player to another id, or merge two accounts."""
    _check_words(words, boards, also, "OLD", "NEW")
    server, (old, new) = options.connect(url), words[-2:]
    if boards := boards or _as_member(server, words):
        question = f"Move {old} to {new}, merging the two for good where both have scores,"
        _on_many(server, partial(server.rename, old, new), boards, also, yes, question)
        return
    target = options.existing(server, board := words[0])[0]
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
    cls=options.PlayerCommand,
    epilog=options.example("ranktop erase ana --boards '*'", "ranktop erase ana --boards arena --also 'lb:*' --yes"),
)
@click.argument("player")
@_many_boards
@options.output_format
@options.url
def erase(player: str, boards: Names, also: Names, yes: bool, form: str, url: str | None) -> None:
    """Remove every trace of a player from the boards that you name.

    It removes their scores, history, write ids, bans, league places and the profiles that ranktop stores. It lists what
    would go, and asks first. A sorted set that only other programs write could be a job queue, so it is left alone
    unless --also names it. The command is safe to repeat.
    """
    if not boards:
        raise click.UsageError("name the boards with --boards PATTERN; --boards '*' is all of them")
    server = options.connect(url)
    _check_patterns(server, boards)
    call = partial(server.erase, player, boards=boards, also=also)
    report = call(dry_run=not yes)
    _print_erasure(report, form)
    if not yes and (report.boards or report.profiles):
        options.confirm(f"Erase {player} from these on {server.address}, for good?", yes)
        output.note(f"Boards changed: {len(call().boards):,}.")


def _print_erasure(erasure: Erasure, form: str) -> None:
    rows = [
        *erasure.boards.items(),
        *((key, ("profile",)) for key in erasure.profiles),
        *((key, ()) for key in erasure.untouched),
    ]
    output.rows(("name", "erased"), rows, form)
    if erasure.untouched:
        output.note(f"The keys with nothing under ERASED keep {erasure.player!r}.")
        output.note(
            "--also takes a player out of another program's sorted set. A profile stays if it is the application's "
            "own hash, or if a board that --boards leaves out needs it."
        )
    elif not rows:
        output.note(f"There is no trace of {erasure.player!r}.")
