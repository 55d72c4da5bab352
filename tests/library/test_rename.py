"""Moving a player to another id, and merging two accounts."""

from dataclasses import replace

import pytest

from leaderboard import ConflictError, InvalidInputError, ScoreTooLargeError
from tests.support.traces import KINDS, keys_with, play, seasons_of

OTHERS = ["cy", "di", "ed", "fay"]


def rows(entries):
    """Which of two equal rounds is dropped depends on when each came, and a merge does not keep that."""
    return [replace(entry, dropped=len(entry.dropped)) for entry in entries]


def everything(board):
    """Without the ids and times of submissions, which differ between boards."""
    rules, found = board.rules(), []
    for season in seasons_of(board):
        found += [rows(each.standings()) for each in (season, *map(getattr(season, "league", None), rules.leagues))]
        found += [[(e.player, e.amount, e.opponent) for e in season.history()]] if rules.history == "all" else []
        found += [season.moves(), season.league_of("ana")] if rules.leagues else []
    return found


@pytest.mark.parametrize("kind", KINDS)
def test_a_renamed_player_is_as_if_they_had_always_had_the_id(clock, blocking, url, kind):
    clock.set_time("2027-03-01 12:00")
    board, expected = play(blocking, clock, [kind], ["guest-7", "bo", *OTHERS], ["ana", "bo", *OTHERS]).values()
    board.ban("bo")
    board.unban("bo")
    assert board.rename("guest-7", "ana")
    assert not board.rename("guest-7", "ana")
    assert set(keys_with(url, "guest-7")) <= {b"ranktop:profile:guest-7", b"{window}:2027-03-02"}
    assert everything(board) == everything(expected)
    if "matches" not in KINDS[kind]:
        assert board.submit("ana", 1, id="2-0", round="x" if "rounds" in KINDS[kind] else None).duplicate
        assert board.profile("ana") == {"avatar": "x"}
    for each in (board, expected) if KINDS[kind].get("history") == "all" else ():
        each.void(each.history("ana", 1))
    assert everything(board) == everything(expected)


@pytest.mark.parametrize("kind", [kind for kind, rules in KINDS.items() if "leagues" not in rules])
def test_merged_accounts_are_as_if_they_had_been_one(clock, blocking, kind):
    clock.set_time("2027-03-01 12:00")
    board, expected = play(blocking, clock, [kind], ["guest-7", "ana", *OTHERS], ["ana", "ana", *OTHERS]).values()
    board.rename("guest-7", "ana")
    assert everything(board) == everything(expected)
    if KINDS[kind].get("history"):
        assert rows(board.standings(at="now")) == rows(board.standings())
        for each in (board, expected):
            each.void(each.history("ana", 2))
        assert everything(board) == everything(expected)


def test_under_set_without_history_the_new_ids_score_stands(board):
    board.create(mode="set")
    board.submit_many([("ana", 5), ("guest", 9)])
    board.rename("guest", "ana")
    assert board.get_top() == [("ana", 5)]


def test_a_correction_of_one_account_does_not_wipe_the_other(board):
    board.create(history="all")
    board.submit("ana", 100), board.submit("guest", 50), board.remove("guest"), board.add_player("guest", 5)
    board.rename("guest", "ana")
    board.void(board.submit("ana", 1))
    assert board.get_top() == [("ana", 105)]
    assert board.standings(at="now") == board.standings()


@pytest.mark.parametrize("cohort", [None, 2])
def test_merged_accounts_take_the_higher_league(clock, server, cohort):
    game = server.game("arena", rules={"leagues": ["low", "mid", "top"], "every": "7d", "promote": 1, "cohort": cohort})
    game.submit_many({"guest": 9, "bo": 1})
    clock.advance(days=7)
    game.submit_many({"ana": 5, "bo": 1})
    game.rename("guest", "ana")
    assert [(move.player, move.league) for move in game.season(-1).moves()] == [("ana", "low")]
    assert (game.league_of("ana"), game.league_of("guest"), game.moves()) == ("mid", None, [])
    assert (game.submit("ana", 2).league, game.hall.get_score("ana")) == ("mid", 7)
    clock.advance(days=7)
    assert game.league_of("ana") == "top"


@pytest.mark.parametrize("banned", ["guest", "ana"])
def test_a_ban_of_either_account_holds_for_both(board, banned):
    board.submit_many({"guest": 5, "ana": 2, "bo": 1})
    board.ban(banned), board.ban("zed")
    board.rename("guest", "ana")
    assert (board.bans(), board.get_top()) == (["ana", "zed"], [("bo", 1)])
    board.unban("ana")
    assert board.get_score("ana") == 7


def test_a_refusal_in_any_season_changes_none(clock, board):
    board.create(every="7d")
    board.submit_many({"guest": 2**53, "ana": 1})
    clock.advance(days=7)
    board.submit("guest", 1)
    with pytest.raises(ScoreTooLargeError):
        board.rename("guest", "ana")
    board.freeze()
    board.submit("guest", 1)
    with pytest.raises(ConflictError, match="reveal them first"):
        board.rename("guest", "bo")
    with pytest.raises(InvalidInputError, match="both"):
        board.rename("guest", "guest")
    assert board.get_top() == [("guest", 1)]


def test_the_only_player_keeps_the_expiry_and_the_events_tell_of_it(board):
    board.submit("guest", 1)
    board.set_expiry(3600)
    with board.events() as events:
        board.rename("guest", "ana")
        assert [(e.type, e.player) for e in (events.get(10), events.get(10))] == [("remove", "guest"), ("score", "ana")]
    assert board.get_ttl() > 3000
