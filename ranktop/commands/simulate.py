"""`ranktop simulate`."""

import math
import random
import signal
import threading
from typing import TYPE_CHECKING, Any

import click

from leaderboard import MAX_COHORT, show_duration
from ranktop import options, output

if TYPE_CHECKING:
    from simulator.plan import Plan
    from simulator.run import Outcome

cohort_option = click.option(
    "--cohort",
    type=click.IntRange(2, MAX_COHORT),
    metavar="N",
    help="Play a new game's leagues in cohorts of this size.",
)


def _rate(text: str) -> float:
    if not 0 <= (rate := float(text)) < math.inf:
        raise ValueError("the rate must be 0 or more")
    return rate


@click.command(
    epilog=options.example("ranktop simulate", "ranktop simulate load --rate 0 --workers 2 --duration 30s --verify")
)
@click.argument("name", default="demo")
@click.option("--players", type=click.IntRange(1, 10_000_000), default=600, show_default=True, help="How many players.")
@click.option(
    "--rate",
    type=options.Parsed("number", _rate),
    default=200,
    show_default=True,
    help="Updates a second; 0 for as fast as possible.",
)
@click.option("--duration", type=options.LENGTH, help="Stop after this long, such as 30s or 5m.")
@click.option("--updates", type=click.IntRange(0, 10**15), help="Stop after this many updates.")
@click.option("--batch", type=click.IntRange(1, 100_000), help="Updates per call. Default: 1, more above 2,000/s.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, show_default=True, help="How many processes write.")
@click.option("--seed", type=int, help="The same seed and number of updates give the same standings.")
@click.option("--verify", is_flag=True, help="At the end, check that the server has every acknowledged point, once.")
@click.option("--every", metavar="LENGTH", help="How long a season of a new game lasts. Default: 5m.")
@click.option("--history", type=options.HISTORY, help="A new game's history. Default: 100000 for demo, else none.")
@cohort_option
@click.option("--force", is_flag=True, help="Write to a board that the simulator did not make.")
@click.option("--head-start", type=click.IntRange(0, 10**6), default=0, hidden=True)
@click.option("--showcase", is_flag=True, hidden=True)
@options.output_format
@options.url
def simulate(form: str, seed: int | None, showcase: bool, **settings: Any) -> None:
    """Send made-up scores, to watch or to load-test.

    On a new NAME it makes a game with bronze, silver and gold leagues. Ctrl-C stops it.
    """
    stop = threading.Event()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: stop.set())

    from simulator import run
    from simulator.plan import Plan

    plan = Plan(seed=random.randrange(10**6) if seed is None else seed, **settings)
    if showcase:
        from simulator import showcase as other_boards

        threading.Thread(target=other_boards.play, args=(plan.url, plan.seed, stop), daemon=True).start()
    with output.ProgressLine() as line:

        def progress(seconds: float, updates: int, errors: int) -> None:
            counts = f"{updates:,} updates  {updates / seconds:,.0f}/s  {errors:,} errors"
            line.show(f"{plan.name}  {show_duration(seconds)}  {counts}")

        outcome = run.simulate(plan, stop, progress)
    _print_summary(plan, outcome, form)


def _print_summary(plan: "Plan", outcome: "Outcome", form: str) -> None:
    tally, differences = outcome.tally, outcome.differences
    reached = tally.rate(plan.rate, plan.head_start)
    held = tally.held(plan.rate, plan.head_start)
    summary = {
        "board": plan.name,
        "seed": plan.seed,
        "updates": tally.updates,
        "seconds": round(tally.seconds, 3),
        "rate_asked": plan.rate,
        "rate_reached": round(reached, 2),
        "rate_held": held,
        "batch": plan.batch_size,
        "workers": plan.workers,
        "p50_ms": tally.latency_ms(0.5),
        "p99_ms": tally.latency_ms(0.99),
        "errors": tally.errors,
        "verified": None if differences is None else not differences,
    }
    output.record(summary, form)
    if held is False and tally.updates:
        output.note(f"Could not hold {plan.rate:,.15g} updates a second; reached {reached:,.0f}. Try a larger --batch.")
    if differences:
        raise click.ClickException(f"{len(differences):,} differences from the ledger, such as {differences[0]}")
    if tally.errors or tally.fatal:
        raise click.ClickException(f"{tally.last_error} (updates that failed: {tally.errors:,})")
