"""The command. A subcommand is imported only when it runs, so that the others start without Textual or Faker."""

import os
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from leaderboard import LeaderboardError, UnavailableError, import_on_demand, printable
from ranktop import options

# The sections of --help. Each maps a module of ranktop/commands to its subcommands.
_JOBS = {
    "Put standings on a screen": {"live": "demo watch", "show": "show", "web": "web"},
    "Enter results": {"host": "host", "importing": "import", "scores": "submit match", "boards": "merge"},
    "Correct and reveal": {"history": "history undo freeze reveal"},
    "Print standings": {"standings": "top rank boards events", "seasons": "seasons", "exporting": "export"},
    "Look after players": {"players": "profile remove bans members transfer", "moderation": "ban unban rename erase"},
    "Look after boards": {"boards": "create expire reset delete repair", "dumps": "dump restore"},
    "Set up and load-test": {"serve": "serve", "simulate": "simulate", "completion": "completion"},
}
_HOMES = {name: module for job in _JOBS.values() for module, names in job.items() for name in names.split()}
_NO_SERVER = "Try `ranktop demo`, start a server with `ranktop serve` or `docker compose up`, or name one with --url."


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_HOMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _HOMES:
            return None
        members = vars(import_module(f"ranktop.commands.{_HOMES[cmd_name]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _HOMES))
        for job, modules in _JOBS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in " ".join(modules.values()).split()))
            with formatter.section(job):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(100)) for each in commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        bare = not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version"))
        return super().parse_args(ctx, self._command_first(ctx, args) if bare and not ctx.resilient_parsing else args)

    def _command_first(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Moves a command's name in front of the options that precede it. If none is named, the command is `watch`."""
        watch = self.get_command(ctx, "watch")
        assert watch
        with_value = {name for param in watch.params if options.takes_a_value(param) for name in param.opts}
        at = 0
        while at < len(args) and args[at].startswith("-") and args[at] != "--":
            at += 2 if args[at] in with_value else 1
        return [args[at], *args[:at], *args[at + 1 :]] if at < len(args) and args[at] in _HOMES else ["watch", *args]

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # Caught here, because click would report it as a failure.
            return _reader_left()

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in _HOMES and not ctx.resilient_parsing:
            guess = get_close_matches(args[0], _HOMES, 1) or [f"watch {args[0]}"]
            raise click.UsageError(f"there is no command {args[0]!r}; did you mean `ranktop {guess[0]}`?")
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            options.refuse_repeats(command, rest, ctx)
        return name, command, rest


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="ranktop", message="ranktop %(version)s")
def ranktop() -> None:
    """top for leaderboards: watch, keep and load-test Redis sorted sets.

    With no command it runs `watch`. New here? Run `ranktop demo`, or `ranktop show` with a spreadsheet.
    """


def _fail(message: str, status: int) -> int:
    click.echo(f"ranktop: {printable(' '.join(message.splitlines()))}", err=True)
    return status


def run() -> int:
    """Runs the command line, and returns the exit status."""
    import_on_demand()
    try:
        status = ranktop.main(prog_name="ranktop", standalone_mode=False)
        sys.stdout.flush()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "ranktop"
        return _fail(f"{error.format_message()} (see `{command} --help`)", 2)
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        return 130
    except UnavailableError as error:
        return _fail(str(error) if error.uncertain else f"{error}. {_NO_SERVER}", 1)
    except LeaderboardError as error:
        return _fail(str(error), 1)
    except BrokenPipeError:
        return _reader_left()
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    return status or 0


def _reader_left() -> int:
    """Ends quietly when stdout's reader has gone, as under `| head`. Python's last flush goes to /dev/null."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
