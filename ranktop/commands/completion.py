"""`ranktop completion`."""

import click
from click.shell_completion import get_completion_class

from ranktop import options


@click.command(epilog=options.example('eval "$(ranktop completion bash)"', "ranktop completion fish | source"))
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script."""
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "ranktop", "_RANKTOP_COMPLETE").source())
