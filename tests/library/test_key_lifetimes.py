"""The keys beside a season's scores expire when the scores do."""

from datetime import timedelta

import pytest


def test_clearing_an_expiry_keeps_the_record_of_a_reset(blocking, raw):
    board = blocking.board("scores")
    board.create(history="all")
    board.submit("ana", 1)
    board.reset()
    board.set_expiry(600)
    board.set_expiry(None)
    board.submit("ana", 1)
    assert [key for key in raw.scan_iter() if raw.ttl(key) != -1] == []


@pytest.mark.parametrize(("rules", "kind"), [({"leagues": ["low", "high"], "promote": 1}, "moved"), ({}, "arrivals")])
def test_a_far_expiry_lets_no_key_outlast_keep(clock, blocking, raw, rules, kind):
    board = blocking.board("scores")
    board.create(every="1h", keep=1, ties="first", **rules)
    board.submit("ana", 1)
    board.set_expiry(timedelta(days=30))
    earlier = clock.now()
    clock.advance(minutes=70)
    board.submit("ana", 1)
    board.submit("bo", 1, at=earlier)
    assert 0 < raw.ttl(f"ranktop:{{scores}}:{kind}:1") <= 3600
    assert [key for key in raw.keys("*:1") if not 0 < raw.ttl(key) <= 3600] == []
