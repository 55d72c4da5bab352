"""Moving a player to another id, and merging two accounts."""

from dataclasses import replace
from functools import partial
from itertools import count
from unittest.mock import patch

import pytest

from leaderboard import ConflictError, InvalidInputError, Leaderboard, ScoreTooLargeError
from leaderboard.operations.history import replays
from leaderboard.operations.players import traces
from leaderboard.transport.retry import Backoff
from tests.support.traces import KINDS, cut_short, keys_with, play, seasons_of

OTHERS = ["cy", "di", "ed", "fay"]


def rows(entries):
    """Which of two equal rounds is dropped depends on when each came, and a merge does not keep that."""
    return [replace(entry, dropped=len(entry.dropped)) for entry in entries]


def left_of_guest(url):
    """Other than the profile that boards share, and the ids of scores that may be sent again."""
    return {
        key for key in keys_with(url, "guest-7") if not key.endswith((b"ranktop:profile:guest-7", b":ids", b":ids-old"))
    }


def everything(board):
    """Without the ids and times of submissions, which differ between boards."""
    rules, found = board.rules(), []
    for season in seasons_of(board):
        found += [rows(each.standings()) for each in (season, *map(getattr(season, "league", None), rules.leagues))]
        # A repeat may record a merged score twice.
        found += (
            [[(e.player, e.amount, e.opponent) for e in season.history() if e.mode == rules.mode]]
            if rules.history == "all"
            else []
        )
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
    assert left_of_guest(url) <= {b"{window}:2027-03-02"}
    assert everything(board) == everything(expected)
    if "matches" not in KINDS[kind]:
        sent = {"round": "2-0"} if "rounds" in KINDS[kind] else {"values": {"wins": 0}} if kind == "values" else {}
        for player in ("ana", "guest-7"):
            assert board.submit(player, 2, id="2-0", **sent).duplicate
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


@pytest.mark.parametrize("rules", [{}, {"every": "7d", "span": 3, "ties": "first"}])
def test_a_correction_of_one_account_does_not_wipe_the_other(clock, board, rules):
    board.create(history="all", **rules)
    first = board.submit("ana", 100)
    board.submit("guest", 50), board.remove("guest"), board.add_player("guest", 5)
    clock.advance(days=7)
    board.rename("guest", "ana")
    board.void(board.submit("ana", 1))
    for earlier in (first, board.history("ana")[1]):
        with pytest.raises(ConflictError, match="merge of two accounts"):
            board.void(earlier)
    assert board.get_top() == [("ana", 105)]
    assert board.standings(at="now") == board.standings()


@pytest.mark.parametrize("cohort", [None, 2])
def test_merged_accounts_keep_a_move_that_either_made(clock, server, cohort):
    game = server.game("arena", rules={"leagues": ["low", "mid"], "every": "7d", "promote": 1, "cohort": cohort})
    game.submit_many({"guest": 9, "bo": 2, "cy": 3, "ana": 1})
    clock.advance(days=7)
    game.rename("guest", "ana")
    assert "ana" in [move.player for move in game.season(-1).moves()]


@pytest.mark.parametrize("kind", ["plain", "no-history", "first", "game", "cohorts"])
def test_a_repeat_finishes_a_call_that_was_cut_short_anywhere(clock, blocking, url, raw, kind):
    clock.set_time("2027-03-01 12:00")
    (board,) = play(blocking, clock, [kind], ["guest-7", "ana", *OTHERS]).values()
    dump, outcomes = list(blocking.dump([kind])), []
    for step in count(1):
        blocking.restore(dump, replace=True)
        was_cut = cut_short(partial(board.rename, "guest-7", "ana"), step)
        raw.delete(f"ranktop:{{{kind}}}:lock")  # It would lapse after ten seconds.
        board.rename("guest-7", "ana")
        assert left_of_guest(url) == set()
        outcomes.append(everything(board))
        if not was_cut:
            break
    assert step > 3
    assert outcomes == outcomes[-1:] * step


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


@pytest.mark.parametrize("higher", ["ana", "guest"])
@pytest.mark.parametrize("rules", [{}, {"history": "all", "ties": "first", "cohort": 2}])
def test_accounts_of_different_leagues_count_once_in_the_hall(server, higher, rules):
    game = server.game("race", rules={"order": "asc", "mode": "best", "leagues": ["rookie", "pro"], **rules})
    game.assign(higher, "pro")
    game.submit_many({"ana": 55, "guest": 50, "slow": 90})
    game.rename("guest", "ana")
    assert game.get_top() == [("ana", 50), ("slow", 90)]
    assert (game.league("pro").get_top(), game.league("rookie").get_top()) == ([("ana", 50)], [("slow", 90)])
    if rules:
        game.void(game.submit("ana", 40))
        assert game.standings(at="now") == game.standings()
        assert game.cohort_of("ana").get_top() == [("ana", 50)]


def test_a_rename_on_every_board_moves_the_shared_profile(server, url):
    server.submit_to(["a", "b"], "guest", 5, profile={"username": "Real Name", "avatar": "x"})
    server.submit_to(["b", "c"], "ana", 1, profile={"avatar": "y"})
    assert server.rename("guest", "ana", boards="*") == ["a", "b"]
    assert [server.board(name).get_score("ana") for name in "abc"] == [5, 6, 1]
    assert server.board("c").profile("ana") == {"username": "Real Name", "avatar": "y"}
    assert keys_with(url, "guest") == []


def test_a_merged_best_keeps_the_time_at_which_it_was_reached(board):
    board.create(mode="best", ties="first")
    board.submit_many([("guest", 9), ("bo", 9), ("ana", 1)])
    board.rename("guest", "ana")
    assert board.get_top() == [("ana", 9), ("bo", 9)]


def test_rounds_that_only_the_old_id_has_keep_their_places(board):
    board.create(rounds="all")
    board.submit("guest", 1, round="first"), board.submit("ana", 1, round="second")
    board.rename("guest", "ana")
    assert board.snapshot().rounds == ("first", "second")


def test_scores_from_before_the_history_are_merged_too(board):
    board.submit_many({"guest": 5, "ana": 2})
    board.create(history="all")
    board.rename("guest", "ana")
    board.void(board.submit("ana", 1))
    assert board.get_score("ana") == 7


def test_a_trim_folds_merged_entries_in_the_order_of_their_times(board):
    board.create(history="all")
    board.submit("ana", 1), board.submit("guest", 10, at="1h ago"), board.submit("bo", 1)
    board.rename("guest", "ana")
    board.create(history=2)
    board.void(board.submit("ana", 100))
    assert board.get_score("ana") == 11


def test_no_trim_comes_before_the_log_is_rewritten(blocking, url, monkeypatch):
    """It would fold the old id's entries into a base, which belongs to neither account."""
    board, scrub = blocking.board("scores"), traces.scrub
    board.create(mode="set", history=2)
    for player, score in (("ana", 1), ("guest", 2.5), ("bo", 3)):
        board.submit(player, score)

    async def after_scores(*arguments, **options):
        if "until_moment" in options:
            monkeypatch.undo()
            # A client's first score is due to trim.
            for player, score in (("guest", 7), ("bo", 4), ("bo", 5)):
                with Leaderboard("scores", url=url) as other, patch.object(Backoff, "next_pause", side_effect=OSError):
                    other.submit(player, score)
        return await scrub(*arguments, **options)

    monkeypatch.setattr(traces, "scrub", after_scores)
    board.rename("guest", "ana")
    board.void(board.submit("ana", 100))
    assert (board.get_score("ana"), board.get_score("guest")) == (2.5, 7)


def test_an_undo_that_waits_for_a_rename_follows_it(blocking, url, monkeypatch):
    board, load = blocking.board("scores"), replays.load
    board.create(history="all")
    board.submit("guest", 2.5)
    mistake = board.submit("guest", 40)

    async def after_a_rename(*arguments):
        monkeypatch.undo()
        with Leaderboard("scores", url=url) as other:
            other.rename("guest", "ana")
        return await load(*arguments)

    monkeypatch.setattr(replays, "load", after_a_rename)
    assert [each.player for each in board.void(mistake)] == ["ana"]
    assert board.get_score("ana") == 2.5


def test_scores_go_on_while_the_log_is_rewritten(blocking, url, monkeypatch):
    board, scrub, results = blocking.board("scores"), traces.scrub, []
    board.create(history="all")
    board.submit("guest", 2.5)

    async def after_a_score(*arguments, **options):
        if "until_moment" in options:
            with Leaderboard("scores", url=url) as other, patch.object(Backoff, "next_pause", side_effect=TimeoutError):
                results.append(other.submit("ana", 1).score)
        return await scrub(*arguments, **options)

    monkeypatch.setattr(traces, "scrub", after_a_score)
    board.rename("guest", "ana")
    assert (results, [each.amount for each in board.history("ana")]) == ([3.5], [1, 2.5])


def test_a_lost_reply_does_not_hide_a_refusal(connect, proxy):
    board = connect(proxy.url).board("scores", rules={"matches": (3, 1, 0), "rounds": "all", "mode": "set"})
    board.submit_match("old", 1, "new", 0, round=1)
    for _ in range(2):  # The first call has the server load the script.
        with pytest.raises(ConflictError, match="something else in that round"):
            board.rename("old", "new")
        proxy.lose(1)
    assert (board.get_top(), proxy.faults) == ([("old", 3), ("new", 0)], 1)


@pytest.mark.parametrize("side", [0, 1])
def test_a_match_between_merged_accounts_is_undone_whole(board, side):
    board.create(matches=(3, 1, 0), history="all")
    sides = board.submit_match("old", 0, "new", 1)
    board.rename("old", "new")
    assert (len(board.void(sides[side])), board.size()) == (2, 0)
