"""Guilds, a ranked ladder and tournaments. Each write depends on what is stored, and none needs a lock."""

import asyncio
from itertools import chain

from fastapi import APIRouter, HTTPException
from pydantic import AwareDatetime, BaseModel

from examples.game_service import boards
from examples.game_service.shared import Boards, Name, Row
from leaderboard import Member, Result

router = APIRouter()


class Transfer(BaseModel):
    id: str
    player: str
    old: Name
    new: Name | None


class Game(BaseModel):
    id: str
    sides: list[list[str]]
    """The winners first."""


class Attempt(BaseModel):
    id: str
    player: str
    points: int


async def refuse_banned(server: Boards, *players: str) -> None:
    """A board that was made after a ban does not know of it, so the arena is asked."""
    for snapshot in await asyncio.gather(*(boards.arena(server).snapshot(count=0, player=each) for each in players)):
        if snapshot.banned:
            raise HTTPException(403, "the player is banned")


@router.get("/guilds")
async def top_guilds(server: Boards) -> list[Row]:
    return [Row.of(entry) for entry in await boards.guilds(server).page()]


@router.get("/guilds/{guild}")
async def members(guild: Name, server: Boards) -> list[Member]:
    return await boards.guilds(server).members(guild)


@router.post("/transfers")
async def transfer(move: Transfer, server: Boards) -> bool:
    """Takes this week's points along, or with no `new` guild drops them. False if there are none in the old one."""
    return await boards.guilds(server).transfer(move.player, move.old, move.new, id=move.id)


@router.post("/ladder")
async def rate(game: Game, server: Boards) -> list[Result]:
    await refuse_banned(server, *chain(*game.sides))
    return await boards.ladder(server).submit_ranking(game.sides, id=game.id)


@router.get("/ladder")
async def top_of_ladder(server: Boards) -> list[Row]:
    return [Row.of(entry) for entry in await boards.ladder(server).page(profiles=True)]


@router.put("/tournaments/{name}", status_code=204)
async def open_tournament(name: Name, ends: AwareDatetime, server: Boards) -> None:
    await boards.tournament(server, name).create(ends=ends)


@router.post("/tournaments/{name}")
async def attempt(name: Name, played: Attempt, server: Boards) -> Result:
    """The board refuses a fourth attempt and impossible points. A repeat of an id uses no attempt."""
    tournament = boards.tournament(server, name)
    if not (await tournament.rules()).ends:
        raise HTTPException(404, "there is no such tournament")
    await refuse_banned(server, played.player)
    return await tournament.submit(played.player, played.points, id=played.id)


@router.get("/tournaments/{name}")
async def top_of_tournament(name: Name, server: Boards) -> list[Row]:
    return [Row.of(entry) for entry in await boards.tournament(server, name).page(profiles=True)]
