"""Work that an outage has cut short is finished by the next attempt, and counts once."""

import pytest

from leaderboard import Server, UnavailableError
from ranktop.following.files import Follower
from ranktop.results.choices import Choices
from tests.support.servers import turn_season


@pytest.fixture
def impatient(proxy):
    with Server(proxy.url, retry_for=0) as server:
        yield server


def test_a_claim_is_marked_as_done_by_a_second_call(impatient, proxy, raw):
    board = impatient.board("scores", rules={"every": "1h"})
    board.submit("ana", 1)
    turn_season(raw, "scores")
    claim = board.claim_season("prizes", lease=3600)
    proxy.fate = lambda: "cut early"
    with pytest.raises(UnavailableError):
        claim.done()
    proxy.lose(0)
    assert len(board.pending_seasons("prizes")) == 1
    claim.done()
    assert board.pending_seasons("prizes") == []


def test_a_save_whose_reply_was_lost_is_not_added_twice(impatient, proxy, blocking, tmp_path):
    (path := tmp_path / "results.csv").write_text("name,points\nana,5\n")
    follower = Follower(impatient, "scores", [str(path)], Choices(), {"mode": "add"})
    follower.start()
    # This loads the script, so that the next save's write is applied before its reply is lost.
    path.write_text("name,points\nana,5\nbo,1\n")
    follower.start()
    path.write_text("name,points\nana,5\nbo,1\nana,2\n")
    proxy.fate = lambda: "cut"
    with pytest.raises(UnavailableError):
        follower.start()
    proxy.lose(0)
    assert blocking.board("scores").get_score("ana") == 7
    follower.start()
    assert blocking.board("scores").get_score("ana") == 7
