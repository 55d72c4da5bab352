"""Each test has a Redis server of its own, from ranktop's fixture `ranktop_server`."""

import asyncio
import socket

import httpx
import pytest
import uvicorn

from examples.game_service.app import app


@pytest.fixture
async def http(ranktop_server):
    ranktop_server.set_time("2027-03-24 12:00")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        service = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
        serving = asyncio.create_task(service.serve([listener]))
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False) as http:
            yield http
        service.should_exit = True
        await serving
