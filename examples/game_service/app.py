"""The HTTP service. It trusts its callers, so in a real game it would stand behind your own sign-in."""

import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import FastAPI, HTTPException, Query, Request
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, Field

from examples.game_service import boards, competitions
from examples.game_service.shared import Boards, Name, Row
from examples.game_service.telemetry import record_call
from leaderboard import (
    AsyncServer,
    BannedError,
    ConflictError,
    Erasure,
    InvalidInputError,
    NoAttemptsLeftError,
    OutOfRangeError,
    Result,
    UnavailableError,
)

REFUSALS = {
    OutOfRangeError: (422, "nobody can score that"),
    InvalidInputError: (422, "an id or a name is unusable, or the match came before with other points"),
    BannedError: (403, "the player is banned"),
    NoAttemptsLeftError: (409, "the player has no attempts left"),
    ConflictError: (409, "the board cannot take that now, as when a tournament has ended"),
    UnavailableError: (503, "send it again later"),
}


class Match(BaseModel):
    id: str
    player: str
    name: str = Field(max_length=40)
    country: str = Field(pattern="^[A-Z]{2}$")
    guild: Name | None = None
    points: int = Field(ge=0, le=10_000)


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with AsyncServer(on_call=record_call) as app.state.server:
        yield


app = FastAPI(lifespan=lifespan)
app.include_router(competitions.router)


async def refuse(_: Request, error: Exception) -> JSONResponse:
    logging.getLogger("uvicorn.error").info("refused: %s", error)
    status, detail = next(refusal for kind, refusal in REFUSALS.items() if isinstance(error, kind))
    return JSONResponse({"detail": detail}, status)


for kind in REFUSALS:
    app.add_exception_handler(kind, refuse)


@app.post("/matches")
async def finish_match(match: Match, server: Boards) -> dict[str, Result]:
    """The match's id makes it safe for a phone to send this again."""
    score = match.player, match.points
    # The arena goes first, so that a ban there also keeps the score from a guild, and from a new country's boards.
    in_arena = await boards.arena(server).submit(*score, id=match.id, profile={"username": match.name})
    rankings = boards.rankings(server, match.country, match.guild)
    return {"arena": in_arena} | await server.submit_to(rankings, *score, id=match.id, team=match.guild)


@app.put("/bans/{player:path}", status_code=204)
async def ban(player: str, server: Boards) -> None:
    await boards.arena(server).ban(player)
    await server.ban(player, boards=boards.OTHERS)


@app.delete("/bans/{player:path}", status_code=204)
async def unban(player: str, server: Boards) -> None:
    """The arena goes last, so that no match counts on only some of the boards."""
    await server.unban(player, boards=boards.OTHERS)
    await boards.arena(server).unban(player)


@app.get("/top/{period}")
async def top(
    period: boards.Period, server: Boards, scope: str = "global", count: Annotated[int, Query(ge=1, le=100)] = 10
) -> list[Row]:
    return [Row.of(entry) for entry in await boards.ranking(server, scope, period).page(1, count, profiles=True)]


@app.get("/players/{player:path}/around")
async def around(player: str, server: Boards) -> list[Row]:
    """The player's neighbours in this week's cohort."""
    return [Row.of(entry) for entry in await boards.arena(server).around(player, 2, profiles=True)]


@app.get("/players/{player:path}/live")
async def live(player: str, server: Boards) -> StreamingResponse:
    """Server-sent events, each with the player's whole cohort. The stream ends with the week."""
    cohort = await boards.arena(server).cohort_of(player)
    if cohort is None:
        raise HTTPException(404, "the player has not scored this week")

    async def tables() -> AsyncIterator[str]:
        async with cohort.events() as events:
            while (await cohort.info()).time_left:
                rows = [Row.of(entry).model_dump() for entry in await cohort.page(1, 100, profiles=True)]
                yield f"data: {json.dumps(rows)}\n\n"
                # An event only says when to read again. The end of the week has none, hence the timeout.
                await events.get(timeout=15)

    return StreamingResponse(tables(), media_type="text/event-stream")


@app.delete("/players/{player:path}")
async def erase(player: str, server: Boards) -> Erasure:
    return await server.erase(player, boards=["arena", *boards.OTHERS])
