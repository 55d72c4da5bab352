"""Pays the rewards of each week and each tournament, once. Run any number of these beside the service."""

import asyncio
import logging
import sqlite3
import sys
from contextlib import closing, suppress

from examples.game_service import boards
from leaderboard import AsyncGame, AsyncServer, LeaderboardError

PRIZES = {1: 100, 2: 50, 3: 25}
PROMOTION_BONUS = 10

Reward = tuple[str, str, int]
"""The player, the reason and the coins."""


def open_ledger(path: str) -> sqlite3.Connection:
    ledger = sqlite3.connect(path)
    ledger.execute("CREATE TABLE IF NOT EXISTS paid_seasons (season PRIMARY KEY)")
    ledger.execute("CREATE TABLE IF NOT EXISTS rewards (season, player, reason, coins)")
    return ledger


async def rewards_of(week: AsyncGame) -> list[Reward]:
    rewards = [(move.player, "promotion", PROMOTION_BONUS) for move in await week.moves() if move.direction == "up"]
    for cohort in await week.cohorts():
        podium = await cohort.page(1, len(PRIZES))
        rewards += [(entry.player, f"#{entry.rank} in {cohort.name}", PRIZES[entry.rank]) for entry in podium]
    return rewards


def pay(ledger: sqlite3.Connection, season: str, rewards: list[Reward]) -> None:
    """A worker may die after this and before its claim is done. The next one then finds the season paid."""
    with ledger:
        if ledger.execute("INSERT OR IGNORE INTO paid_seasons VALUES (?)", [season]).rowcount:
            ledger.executemany("INSERT INTO rewards VALUES (?, ?, ?, ?)", [(season, *each) for each in rewards])


async def pay_ended_weeks(server: AsyncServer, ledger: sqlite3.Connection) -> None:
    while claim := await boards.arena(server).claim_season("payout"):
        async with claim:
            pay(ledger, claim.season.label, await rewards_of(claim.board))


async def pay_ended_tournaments(server: AsyncServer, ledger: sqlite3.Connection) -> None:
    for name in await server.names([boards.TOURNAMENTS]):
        if claim := await server.board(name).claim_season("payout"):
            async with claim:
                podium = await claim.board.page(1, len(PRIZES))
                pay(ledger, name, [(entry.player, f"#{entry.rank} in {name}", PRIZES[entry.rank]) for entry in podium])


async def main(path: str) -> None:
    with closing(open_ledger(path)) as ledger:
        async with AsyncServer() as server:
            while True:
                try:
                    await pay_ended_weeks(server, ledger)
                    await pay_ended_tournaments(server, ledger)
                except LeaderboardError:
                    logging.exception("the payout will be tried again")
                await asyncio.sleep(60)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main(sys.argv[1]))
