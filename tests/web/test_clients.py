"""Requests as other languages' clients send them."""

import json
import socket
import time
from http.client import HTTPResponse

import pytest

from tests.support.web import TOKEN

BODY = json.dumps({"board": "b", "player": "ana", "score": 10})
OFFERS = {
    "java": "Connection: Upgrade, HTTP2-Settings\r\nHTTP2-Settings: AAEAAEAAAAIAAAAB\r\nUpgrade: h2c",
    "websocket": "Connection: upgrade\r\nUpgrade: websocket",
}
FRAMINGS = {
    "length": f"Content-Length: {len(BODY)}\r\n\r\n{BODY}",
    "chunked": f"Transfer-Encoding: chunked\r\n\r\n{len(BODY):x}\r\n{BODY}\r\n0\r\n\r\n",
}


def post(offer, framing):
    return f"POST /api/scores HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n{offer}\r\n{framing}"


@pytest.fixture
def connection(web):
    with socket.create_connection(("127.0.0.1", web.port), 20) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection


def ask(connection, request, piece=1000):
    for start in range(0, len(request), piece):
        connection.sendall(request[start : start + piece].encode())
        time.sleep(0.001)
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.read()


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("offer", OFFERS)
def test_an_offer_to_upgrade_is_ignored(connection, offer, framing):
    replies = [ask(connection, post(OFFERS[offer], FRAMINGS[framing]), piece) for piece in (1000, 7, 1)]
    assert [(status, json.loads(body).get("score")) for status, body in replies] == [(200, 10), (200, 20), (200, 30)]


def test_an_offer_to_upgrade_may_also_close_the_connection(connection):
    assert ask(connection, post("Connection: close, Upgrade\r\nUpgrade: h2c", FRAMINGS["length"]))[0] == 200
    assert connection.recv(1) == b""


@pytest.mark.parametrize("line", ["CONNECT / HTTP/1.1", "nonsense"])
def test_a_tunnel_and_nonsense_are_refused(connection, line):
    assert ask(connection, f"{line}\r\nHost: localhost\r\n\r\n")[0] == 400
