"""An application's own hashes are neither handed out nor deleted."""

import pytest

from leaderboard import ConflictError

USER = {"username": "Ana", "avatar": "🦊", "country": "BR", "password_hash": "secret"}


@pytest.fixture
def users(board, raw):
    board.create(profiles="user:")
    board.submit("ana", 1)
    raw.hset("user:ana", mapping=USER)
    yield board
    assert raw.hgetall("user:ana") == USER
    raw.delete("user:ana")


@pytest.mark.parametrize(("choice", "more"), [(True, {}), (["country"], {"country": "BR"})])
def test_entries_carry_the_name_the_avatar_and_the_fields_asked_for(users, choice, more):
    entries = [
        *users.page(profiles=choice),
        users.entry("ana", profiles=choice),
        *users.around("ana", profiles=choice),
        *users.between(0, 9, profiles=choice),
        *users.friends(["ana"], profiles=choice),
        *users.entries(profiles=choice),
        users.random_entry(profiles=choice),
    ]
    assert [entry.profile for entry in entries] == [{"username": "Ana", "avatar": "🦊", **more}] * 7


def test_so_does_a_profile(users):
    assert users.profile("ana") == users.profiles(["ana"])["ana"] == {"username": "Ana", "avatar": "🦊"}
    assert users.profile("ana", ["country"]) == {"country": "BR"}


def test_no_deletion_reaches_them(users):
    with pytest.raises(ConflictError, match="application's own"):
        users.delete_profile("ana")
    users.remove("ana")
    users.delete()


@pytest.mark.parametrize("connect", ["blocking"], indirect=True)
def test_the_command_neither_shows_nor_deletes_them(users, ranktop):
    for command in (["profile", "scores", "ana"], ["rank", "scores", "ana"], ["top", "scores"], ["watch", "scores"]):
        shown = ranktop(*command, "--format", "json").stdout
        assert ("Ana" in shown, "secret" in shown) == (True, False)
    assert "application's own" in ranktop("profile", "scores", "ana", "--delete", status=1).stderr
    assert "BR" in ranktop("profile", "scores", "ana", "country=BR").stdout
