"""A list of which only some items count."""


def test_its_key_stays_taken(web, b):
    b.ban("bo")
    ana, bo = ({"board": "b", "player": player, "score": 10} for player in ("ana", "bo"))
    web.post([ana, bo], 403, key="k")
    assert web.post([ana | {"score": 20}], 422, key="k")["error"] == "key_reused"
    assert b.get_top() == [("ana", 10)]
