"""What one would write without ranktop, on the same Starlette, uvicorn and uvloop. It takes a URL and a port."""

import asyncio
import json
import sys

import redis.asyncio
import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

client = redis.asyncio.Redis(
    connection_pool=redis.asyncio.BlockingConnectionPool.from_url(
        sys.argv[1], max_connections=64, decode_responses=True
    )
)


async def stream(request):
    """A read for each viewer."""
    board, player = request.query_params["board"], request.query_params.get("player")

    async def rows(first, last):
        found = await client.zrevrange(board, first, last, withscores=True)
        return [{"rank": rank, "player": each, "score": score} for rank, (each, score) in enumerate(found, first + 1)]

    async def frames():
        while True:
            pause, frame = asyncio.create_task(asyncio.sleep(0.2)), {"rows": await rows(0, 24)}
            if player:
                position = await client.zrevrank(board, player)
                frame["follow"] = {"rows": await rows(max(0, position - 1), position + 1)}
            yield f"data: {json.dumps(frame)}\n\n"
            await pause

    return StreamingResponse(frames(), media_type="text/event-stream")


async def scores(request):
    body = await request.json()
    score = await client.zincrby(body["board"], body["score"], body["player"])
    rank = await client.zrevrank(body["board"], body["player"])
    await client.publish("scores", json.dumps(body))
    return JSONResponse({"player": body["player"], "score": score, "rank": rank + 1})


routes = [Route("/api/scores", scores, methods=["POST"]), Route("/api/stream", stream)]
uvicorn.run(
    Starlette(routes=routes), port=int(sys.argv[2]), log_level="error", backlog=4096, timeout_graceful_shutdown=1
)
