"""`ranktop dump` and `ranktop restore`."""

import json
import sys
from io import TextIOWrapper

import click

from leaderboard import Restored
from ranktop import options, output

_LONGEST_LINE = 1 << 28


@click.command(epilog=options.example("ranktop dump quiz arena > backup.jsonl", "ranktop dump --all | gzip > all.gz"))
@click.argument("boards", nargs=-1, metavar="BOARD...")
@click.option("--all", "everything", is_flag=True, help="Dump every board, game and other sorted set.")
@options.url
def dump(boards: tuple[str, ...], everything: bool, url: str | None) -> None:
    """Print a backup of boards and games, for `restore`.

    A dump has their rules, seasons, scores, tie order, history, bans, leagues and profiles. It also has the scores that
    a freeze is holding back.
    """
    if bool(boards) == everything:
        raise click.UsageError("name the boards, or pass --all")
    if sys.stdout.isatty():
        raise click.UsageError("send the dump to a file, as in `ranktop dump quiz > quiz.dump`")
    server = options.connect(url)
    names = list(boards) or server.names()
    for name in boards:
        options.existing(server, name)
    sys.stdout.writelines(server.dump(names))
    for each in server.boards(names):
        if each.rules.has_application_profiles:
            output.note(f"The profiles of {each.name} are an application's own hashes, and are not in the dump.")


@click.command(
    epilog=options.example(
        "ranktop restore backup.jsonl --url redis://new-server",
        "ranktop dump quiz | ranktop restore - --as quiz-2026",
    )
)
@click.argument("file", type=click.Path(allow_dash=True, readable=False), required=False)
@click.argument("boards", nargs=-1, metavar="[BOARD]...")
@click.option("--as", "rename", metavar="NAME", help="Restore a single board under this name.")
@click.option("--replace", is_flag=True, help="Overwrite boards that exist, with their rules and all their seasons.")
@options.output_format
@options.url
def restore(
    file: str | None, boards: tuple[str, ...], rename: str | None, replace: bool, form: str, url: str | None
) -> None:
    """Restore all the boards of a dump, or the ones that you name.

    Each board is restored whole or not at all. With no FILE, or with -, it reads stdin.
    """
    if file is None and sys.stdin.isatty():
        raise click.UsageError("name a file, or pipe one in")
    done: list[Restored] = []
    is_stdin = file in (None, "-")
    with open(sys.stdin.fileno() if is_stdin else str(file), "rb", closefd=not is_stdin) as data:
        text = TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), "replace")
        lines = iter(lambda: text.readline(_LONGEST_LINE), "")
        try:
            options.connect(url).restore(
                lines, boards=boards or None, rename=rename, replace=replace, progress=done.append
            )
        except BaseException:
            if done:
                output.note(f"Restored before the fault: {', '.join(each.name for each in done)}")
            raise
    output.rows(("board", "players"), ((each.name, each.size) for each in done), form)
    for each in done:
        if each.had_expired:
            output.note(f"The scores of {each.name} would have expired since the dump, and now have no expiry.")
