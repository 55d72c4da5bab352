"""Which league and cohort of a game a player belongs to, and who moves between leagues."""

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.results import Move
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def league_of(game: BoardContext, player: PlayerId) -> str | None:
    _, league = await game.run(scripts.LEAGUE_OF, {"player": checks.existing_id(player)})
    return league or None


async def assign(game: BoardContext, player: PlayerId, league: str) -> None:
    request = {"player": checks.new_id(player), "league": checks.new_id(league, "a league's name")}
    await game.run(scripts.ASSIGN, request)


async def cohort_of(game: BoardContext, player: PlayerId) -> BoardContext | None:
    layout, found = await game.run(scripts.COHORT_OF, {"player": checks.existing_id(player)})
    return game.cohort(layout, *found) if found else None


def cohort(game: BoardContext, league: str, number: int) -> BoardContext:
    return game.league(f"{league}/{checks.integer(number, 'the number of a cohort', 1, 10**9 - 1)}")


async def moves(game: BoardContext) -> list[Move]:
    layout = await game.locate()
    if not layout.rules.promote and not layout.is_over:
        return []
    season, found = game.owner(layout, layout.label), list[Move]()
    for number, league in reversed(list(enumerate(layout.rules.leagues, 1))):
        request = {"standings": number, "count": layout.rules.within_cohort_step(1000)}
        steps = await season.run_in_steps(layout, scripts.MOVES, request)
        in_order = sorted((cohort, -step, player) for each in steps for player, step, cohort in each["moves"])
        found += (
            Move(player, "up" if step < 0 else "down", league, cohort or None) for cohort, step, player in in_order
        )
    return found


async def regroup(owner: BoardContext, layout: Layout, *, seats: bool = False, lock: str | None = None) -> None:
    """Works out each cohort's moves anew. With `seats`, those whom another program has added first get a cohort."""
    if not layout.rules.cohort:
        return
    for number in range(1, len(layout.rules.leagues) + 1):
        request = {"standings": number, "count": layout.rules.within_cohort_step(1000), "lock": lock}
        if seats:
            await owner.run_in_steps(layout, scripts.REGROUP, request | {"seats": True})
        if not layout.is_over:
            await owner.run_in_steps(layout, scripts.REGROUP, request)
