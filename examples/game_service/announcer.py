"""Announces each new leader of the week, once, however long this worker was down. Run any number beside the service."""

import asyncio
import logging
import sqlite3
import sys
from contextlib import closing, suppress

from examples.game_service import boards
from leaderboard import AsyncLeaderboard, AsyncServer, HistoryGapError, LeaderboardError

Standing = tuple[str | None, str, float]
"""The week, a player and their score."""


def open_notices(path: str) -> sqlite3.Connection:
    notices = sqlite3.connect(path)
    notices.executescript("""
        CREATE TABLE IF NOT EXISTS progress (id PRIMARY KEY, cursor);
        CREATE TABLE IF NOT EXISTS leaders (week PRIMARY KEY, player, score);
        CREATE TABLE IF NOT EXISTS announcements (week, player, score);
        INSERT OR IGNORE INTO progress VALUES (1, NULL);
    """)
    return notices


def record(
    notices: sqlite3.Connection, cursor: str | None, onward: str, scores: list[Standing], *, is_top: bool = False
) -> None:
    """Moves the cursor, the leaders and the announcements together. Does nothing if another worker has moved on."""
    with notices:
        if not notices.execute("UPDATE progress SET cursor = ? WHERE cursor IS ?", [onward, cursor]).rowcount:
            return
        for week, player, score in scores:
            leader = notices.execute("SELECT player, score FROM leaders WHERE week = ?", [week]).fetchone()
            if is_top or not leader or score > leader[1]:
                notices.execute("REPLACE INTO leaders VALUES (?, ?, ?)", [week, player, score])
                if not leader or player != leader[0]:
                    notices.execute("INSERT INTO announcements VALUES (?, ?, ?)", [week, player, score])


async def top_of(board: AsyncLeaderboard) -> list[Standing]:
    snapshot = await board.snapshot(count=1)
    return [(snapshot.season.label if snapshot.season else None, each.player, each.score) for each in snapshot.rows]


async def has_lost_score(board: AsyncLeaderboard, notices: sqlite3.Connection, week: str | None) -> bool:
    """Whether the week's leader was banned or erased, or had a score undone. None of those is a submission."""
    leader = notices.execute("SELECT player, score FROM leaders WHERE week = ?", [week]).fetchone()
    return bool(leader) and (await board.get_score(leader[0]) or 0) < leader[1]


async def announce_new_leaders(server: AsyncServer, notices: sqlite3.Connection) -> None:
    board = boards.ranking(server, "global", "week")
    while True:
        (cursor,) = notices.execute("SELECT cursor FROM progress").fetchone()
        try:
            page = await board.history(after=cursor or "start")
        except HistoryGapError as gap:
            logging.warning("some leaders may go unannounced: %s", gap)
            record(notices, cursor, gap.resume, [])
            continue
        if not page:
            break
        # A match never takes points away, so whoever passes the leader's score leads.
        banned = set(await board.bans())
        scores = [(e.season, e.player, e.score) for e in page if e.score and not e.void and e.player not in banned]
        record(notices, cursor, page[-1].id, scores)
    if (top := await top_of(board)) and await has_lost_score(board, notices, top[0][0]):
        record(notices, cursor, cursor, top, is_top=True)


async def main(path: str) -> None:
    with closing(open_notices(path)) as notices:
        async with AsyncServer() as server:
            while True:
                try:
                    await announce_new_leaders(server, notices)
                except LeaderboardError:
                    logging.exception("the history will be read again")
                await asyncio.sleep(1)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main(sys.argv[1]))
