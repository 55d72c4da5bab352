"""Asks the server what a name stands for: a board, or a league or season of one."""

from dataclasses import replace

from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rules import HALL
from leaderboard.storage import keys, scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.evaluation import evaluate
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Transport


async def read_stored(transport: Transport, name: str) -> tuple[str, int, bool]:
    """The rules stored under `name`, the server's time in ms, and whether `name` is a key. It makes one attempt."""
    if transport.cluster and keys.hash_tag(name) is None:
        raise InvalidInputError(f"on a cluster, the braces in {name!r} must enclose a hash tag, as in {{game}}:scores")
    stored, now, is_key = await evaluate(transport, bind(Layout(name, transport.db), scripts.LOCATE), (b"",), name)
    return stored, now, is_key


async def look_up(transport: Transport, name: str) -> tuple[Layout, bool]:
    """The name's layout now, and whether it can be kept until a script finds it stale. It makes one attempt."""
    game = None
    for owner, league, label in keys.possible_owners(name):
        if transport.cluster and keys.hash_tag(owner) is None:
            continue
        stored, now, _ = await read_stored(transport, owner)
        layout = Layout.of(owner, transport.db, stored, now)
        schedule = layout.rules.schedule()
        if league in layout.standings and (label is None or (schedule and schedule.labelled(label))):
            layout = replace(layout, league=league)
            return (layout.in_season(label) if label else layout), True
        if layout.rules.leagues and name == f"{owner}/{league}":
            game = layout

    stored, now, is_key = await read_stored(transport, name)
    layout = Layout.of(name, transport.db, stored, now)
    if stored or not keys.is_ambiguous(name):
        return layout, True
    if game and not is_key:
        choices, league = ", ".join((*game.rules.leagues, HALL)), name.rpartition("/")[2]
        raise InvalidInputError(f"the game {game.owner!r} has no league {league!r}; it has {choices}")
    # An unused name such as arena/gold may yet become a league, so it is looked up again at each call.
    return replace(layout, must_hold_scores=is_key), is_key
