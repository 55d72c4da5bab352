"""Which league and cohort of a game a player belongs to, and who moves between leagues."""

from dataclasses import replace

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
    season, layout = _pinned(game, layout)
    return season.cohort(found[0], found[1], layout) if found else None


def cohort(game: BoardContext, league: str, number: int) -> BoardContext:
    number = checks.integer(number, "the number of a cohort", 1, 10**9 - 1)
    return game.cohort(checks.new_id(league, "a league's name"), number, game.state.layout)


async def cohorts(game: BoardContext) -> list[BoardContext]:
    layout, counts = await game.run(scripts.COHORT_COUNTS)
    season, layout = _pinned(game, layout)
    leagues = reversed(list(zip(layout.rules.leagues, counts, strict=True)))
    return [season.cohort(league, number, layout) for league, count in leagues for number in range(1, count + 1)]


def _pinned(game: BoardContext, layout: Layout) -> tuple[BoardContext, Layout]:
    """The game fixed to its present season, since next season a cohort's number stands for other players."""
    return game.owner(layout, layout.label), replace(layout, chosen_by_label=bool(layout.season))


async def moves(game: BoardContext) -> list[Move]:
    layout = await game.locate()
    if not layout.rules.promote and not layout.is_over:
        return []
    season, found = game.owner(layout, layout.label), list[Move]()
    for number, league in reversed(list(enumerate(layout.rules.leagues, 1))):
        request = {"set": number, "count": layout.rules.within_cohort_step(1000)}
        steps = await season.run_in_steps(layout, scripts.MOVES, request)
        in_order = sorted((cohort, -step, player) for each in steps for player, step, cohort in each["moves"])
        found += (
            Move(player, "up" if step < 0 else "down", league, cohort or None) for cohort, step, player in in_order
        )
    return found
