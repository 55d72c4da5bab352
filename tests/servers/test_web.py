"""The web server on a cluster, and as the manual's ACL users."""

from leaderboard import Server
from tests.support import topologies
from tests.support.servers import add_user
from tests.support.web import serving


def fill(url):
    with Server(url) as server:
        game = server.game("arena")
        game.create(leagues=["low", "high"], every="1h", history="all")
        game.submit_many((f"p{n}", n) for n in range(40))
        game.set_profile("p3", {"username": "Zed"})


def everything_can_be_read(web):
    assert web.get("search", board="arena", q="zed")["rows"][0]["player"] == "p3"
    assert web.get("neighbours", board="arena", player="p3")["board"] == "arena/low"
    assert len(web.get("seasons", board="arena")["seasons"]) == 1
    with web.stream(board="arena/low", player="p3", race=1) as frames:
        assert frames.until(lambda frame: "race" in frame)["race"]["traces"][0]["player"] == "p39"
        assert frames.until(lambda frame: "follow" in frame)["follow"]["rows"][1]["name"] == "Zed"


def test_on_a_cluster(tmp_path):
    with topologies.cluster(tmp_path) as nodes, serving(nodes[0].url, "arena", "a", "b") as web:
        fill(nodes[0].url)
        everything_can_be_read(web)
        scores = [
            {"board": name, "player": "p1", "score": 2, "profile": {"avatar": "🦊"}} for name in ("arena", "a", "b")
        ]
        for _ in range(2):
            assert [each["score"] for each in web.post(scores, key="k")] == [3, 2, 2]


def test_as_the_viewer_and_the_writer(raw, url):
    fill(url)
    score = {"board": "arena", "player": "p1", "score": 2}
    with serving(add_user(raw, url, "viewer"), "arena") as web:
        everything_can_be_read(web)
        refusal = web.post(score, 502)
        assert (refusal["error"], "hunter2" in refusal["message"]) == ("redis_refused", False)
    with serving(add_user(raw, url, "writer"), "arena") as web:
        assert web.post(score, key="k")["score"] == 3
