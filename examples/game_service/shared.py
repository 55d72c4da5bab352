"""What the service's routes have in common."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, Field

from leaderboard import AsyncServer, Entry

Name = Annotated[str, Field(pattern="^[a-z0-9-]{1,32}$")]
"""That of a guild or a tournament."""


class Row(BaseModel):
    rank: int
    player: str
    name: str
    score: float

    @classmethod
    def of(cls, entry: Entry) -> "Row":
        name = (entry.profile or {}).get("username", entry.player)
        return cls(rank=entry.rank, player=entry.player, name=name, score=entry.score)


async def the_server(request: Request) -> AsyncServer:
    server: AsyncServer = request.app.state.server
    return server


Boards = Annotated[AsyncServer, Depends(the_server)]
