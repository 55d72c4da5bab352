"""Subcommands that enter a result: `submit` and `match`."""

import json
from dataclasses import asdict, replace
from typing import Any

import click

from dashboard.live.editing.conventions import TypedScore
from leaderboard import (
    Leaderboard,
    MatchRow,
    Mode,
    Needs,
    Result,
    Row,
    Server,
    Snapshot,
    batches,
    check_needs,
    checks,
    times,
)
from ranktop import near_matches, options, output
from ranktop.results import headings, typed
from ranktop.results.rules import Plan

round_option = click.option("--round", "round_name", metavar="NAME", help="The round that the result belongs to.")
at_option = click.option("--at", metavar="TIME", help="Backdate the result, such as to yesterday, 14:30 or 2027-01-31.")


def _data(text: str) -> Any:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("""it must be a JSON object, such as {"replay": "r7"}""") from None
    checks.data(data)
    return data


def _fields(result: Result, form: str) -> dict[str, object]:
    """A table for people leaves out every field that is not set, but keeps a score of 0."""
    fields = asdict(result)
    values = fields.pop("values")
    optional = fields.keys() - {"score"} if form == "table" else {"submission", "held", "cohort"}
    unset = {name for name in optional if fields[name] is None or fields[name] is False}
    kept = {name: value for name, value in fields.items() if name not in unset}
    return kept | ({"values": output.Numbers(values)} if values else {})


def _checked_handle(server: Server, plan: Plan, row: Row | MatchRow, write_id: str | None) -> Leaderboard:
    """Returns the board to write to. `plan.handle` may store rules, so every check on the row comes before it."""
    if plan.is_finished:
        return server.board(plan.board)  # A finished table refuses the row itself, and says why.
    checks.optional_id(write_id, "an id")
    columns = batches.checked_match(row) if isinstance(row, MatchRow) else batches.checked_score(row)
    check_needs(plan.owner, plan.rules, Needs.of_batch(columns))
    if row.at is not None and plan.is_new:
        times.check_not_in_future(row.at, plan.now, plan.rules.tz)
    others = [name for name in plan.round_names if row.round and headings.key(name) == headings.key(str(row.round))]
    if others and row.round not in others:
        raise click.ClickException(f"{plan.board!r} has the round {others[0]!r}; spell it so, or it would count twice")
    target = plan.handle(server)
    target.check_eviction()
    return target


def _note_if_new(board: Leaderboard, before: Snapshot, result: Result) -> None:
    is_waiting = result.held and board.snapshot(count=0, player=result.player).waiting.get(result.player, 0) > 1
    if before.exists and result.previous_score is None and not (result.duplicate or is_waiting):
        this_season = " in this season" * bool(result.season)
        output.note(f"{result.player!r} is a new player{this_season}{near_matches.player_hint(board, result.player)}")


def _note_new_round(plan: Plan, name: str | None) -> None:
    """A mistyped round counts beside the right one, so it should be noticed at once."""
    if name and plan.round_names and name not in plan.round_names:
        match = near_matches.closest(name, plan.round_names)
        output.note(f"{name!r} is a new round" + (f"; did you mean {match!r}?" if match else "."))


@options.about_a_player(
    "ranktop submit weekly ana 25 --id match-1041",
    "ranktop submit laps 44 1:36.012",
    "ranktop submit quiz Owls 7 --round 3",
    "ranktop submit contest ana 100 penalty=35",
    "ranktop submit guilds owls 30 --member ana",
    "ranktop submit steps ana 9200 --at yesterday",
)
@click.argument("score", type=options.Parsed("score", typed.score))
@click.argument("values", nargs=-1, type=options.Parsed("NAME=VALUE", typed.value), metavar="[NAME=VALUE]...")
@click.option("--member", metavar="ID", help="The member who scored, if PLAYER is a team.")
@round_option
@at_option
@options.correction
@click.option("--data", type=options.Parsed("json", _data), help="A JSON object to store with the score.")
@click.option("--id", "write_id", metavar="ID", help="For a day, ignore a repeat with this id for this player.")
@click.option("--mode", type=click.Choice(["add", "set", "best"]), help="Use this mode in place of the board's own.")
@options.output_format
@options.url
def submit(
    board: str,
    player: str,
    score: TypedScore,
    values: tuple[tuple[str, float], ...],
    member: str | None,
    round_name: str | None,
    at: str | None,
    correction: bool,
    data: dict[str, Any] | None,
    write_id: str | None,
    mode: Mode | None,
    form: str,
    url: str | None,
) -> None:
    """Apply one score. In a game, it goes to the player's own league.

    If the board is new, a time such as 19:58 makes each player's fastest time count. With --round, a new board adds up
    its rounds, and sending a round again corrects it.
    """
    named = options.without_repeats(values, "name")
    server = options.connect(url)
    before = server.board(board).info()
    plan = Plan.of(board, before, {})
    if mode and (score.is_time or round_name):
        plan = replace(plan, given={"mode": mode}, rules=replace(plan.rules, mode=mode) if plan.is_new else plan.rules)
    plan = typed.plan_for(plan, score._replace(values=named), has_round=round_name is not None)
    if score.is_time and score.is_false_best_time(plan.rules.order, mode or plan.rules.mode):
        raise click.ClickException("a time of 0 or less is no result, and would win; a plain number is taken as is")
    row = Row(player, score.value, named, round_name, data, at, member)
    target = _checked_handle(server, plan, row, write_id)
    result = target.submit(
        player,
        score.value,
        values=named,
        round=round_name,
        data=data,
        at=at,
        correction=correction,
        id=write_id,
        mode=mode,
        member=member,
    )
    output.record(_fields(result, form), form, plan.rules.display)
    if not before.exists:
        output.note(near_matches.new_board(url, board))
    _note_if_new(target, before, result)
    _note_new_round(plan, round_name)
    has_only_values = plan.rules.rounds and round_name is None
    if not (result.duplicate or result.held or member or has_only_values):
        _note_other_score(
            options.in_season(target, result.season), result, score.value, round_name, mode or plan.rules.mode
        )
    for note in plan.notes(has_times=score.is_time):
        output.note(note)


def _note_other_score(board: Leaderboard, result: Result, sent: float, round_name: str | None, mode: Mode) -> None:
    """Explains why the stored score differs from the one that was sent. A running total needs no explanation."""
    entry = None if round_name is None else board.entry(result.player)
    if (entry.rounds.get(round_name or "") if entry else result.score) == sent:
        return
    if mode == "best":
        output.note(f"{result.player!r} keeps a better score. --mode set overwrites it.")
    elif mode == "set":
        output.note(f"{result.player!r} keeps a score with a later time. Undo that one, or give this a later time.")
    elif entry:
        output.note(f"That is added to what {result.player!r} had in that round. --mode set overwrites it.")


@options.about_a_player("ranktop match office Sales 2-1 Dev", role="home")
@click.argument("result", type=options.Parsed("result", typed.result))
@click.argument("away")
@round_option
@at_option
@options.correction
@click.option("--id", "write_id", metavar="ID", help="For a day, ignore a repeat with this id for these sides.")
@options.output_format
@options.url
def match(
    board: str,
    home: str,
    result: tuple[float, float],
    away: str,
    round_name: str | None,
    at: str | None,
    correction: bool,
    write_id: str | None,
    form: str,
    url: str | None,
) -> None:
    """Apply one match to both of its sides.

    A new board gives 3 points for a win and 1 for a draw. On a board with --scoring, a match changes both ratings.

    To dock points, `submit` a negative score. If the board has rounds, give that score a round of its own.
    """
    server = options.connect(url)
    before = server.board(board).info()
    plan = Plan.of(board, before, {})
    plan = (plan if round_name is None or plan.rules.is_rated else plan.for_rounds()).for_matches()
    target = _checked_handle(server, plan, MatchRow(home, result[0], away, result[1], round_name, at), write_id)
    results = target.submit_match(
        home, result[0], away, result[1], round=round_name, at=at, correction=correction, id=write_id
    )
    if form == "json":
        records = [_fields(each, form) for each in results]
    else:
        records = [{"rank": each.rank, "player": each.player, "score": each.score, **each.values} for each in results]
    if form == "table" and plan.rules.is_rated:
        for record, each in zip(records, results, strict=True):
            record.update({name: round(value, 2) for name, value in each.values.items()})
    columns = list(dict.fromkeys(name for record in records for name in record))
    output.rows(columns, ([record.get(name) for name in columns] for record in records), form, plan.rules.display)
    if results[0].held:
        output.note(f"{board} is frozen, so the match is held until it is revealed.")
    if not before.exists:
        output.note(near_matches.new_board(url, board))
    if results[0].duplicate:
        output.note("That id was used for these sides already, so nothing has changed.")
    for each in results:
        _note_if_new(target, before, each)
    _note_new_round(plan, round_name)
    for note in plan.notes(has_times=False):
        output.note(note)
