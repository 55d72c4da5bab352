import click

from benchmarks import (
    backends,
    distance,
    durability,
    features,
    files,
    history,
    library,
    overview,
    races,
    rebuilds,
    report,
    scale,
    scorekeeper,
    screen,
    sums,
    tables,
    values,
    web,
)

COMPARISONS = {
    "library": library.run,
    "screen": screen.run,
    "values": values.run,
    "history": history.run,
    "files": files.run,
    "posts": web.posts,
    "races": races.run,
}
TABLES = {
    "overview": overview.run,
    "spectators": web.spectators,
    "scorekeeper": scorekeeper.run,
    "rules": features.rules,
    "tables": tables.run,
    "replays": history.costs,
    "backends": backends.run,
    "contention": races.contention,
    "distance": distance.run,
    "erasing": backends.erasing,
    "server": scale.server_time,
    "upkeep": scale.upkeep,
    "rebuilds": rebuilds.run,
    "commands": features.commands,
    "bulk": files.costs,
    "show": files.show,
    "formats": sums.formats,
    "sums": sums.commands,
    "keys": features.keys,
    "simulator": features.simulator,
    "durability": durability.costs,
    "stalls": durability.stalls,
}


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice([*COMPARISONS, *TABLES]))
@click.option("--record", is_flag=True, help="Write the results to docs/.")
def main(suites: tuple[str, ...], record: bool) -> None:
    """Run some suites, or all. Leave the machine otherwise idle."""
    for suite in suites or (*COMPARISONS, *TABLES):
        results = list(COMPARISONS[suite]()) if suite in COMPARISONS else []
        table = [report.HEADER, *map(report.row, results)] if results else TABLES[suite]()
        click.echo(f"{suite}\n\n{report.markdown(table)}")
        if record:
            report.record(suite, table, results)


if __name__ == "__main__":
    main()
