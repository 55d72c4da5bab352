"""The rule `members`."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from leaderboard import (
    BannedError,
    ConflictError,
    InvalidInputError,
    Member,
    Row,
    Server,
    TeamFullError,
    own_profiles,
)
from tests.support.processes import run_together
from tests.support.stored import differences, stored
from tests.support.traces import keys_with

SCORES = [("owls", "ana", 30), ("owls", "bo", 0.1), ("owls", "bo", 0.2), ("owls", "cy", 7), ("bats", "di", 35)]


def guilds(server, name="guilds", **rules):
    board = server.board(name)
    board.create(**{"members": "all", **rules})
    for team, member, score in SCORES:
        board.submit(team, score, member=member)
    return board


def members(board, team):
    return {each.player: each.score for each in board.members(team)}


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, [("owls", 37.3), ("bats", 35)]),
        ({"members": 2}, [("owls", 37), ("bats", 35)]),
        ({"members": "average", "mode": "best"}, [("bats", 35), ("owls", 12.4)]),
        ({"members": 2, "order": "asc", "mode": "best"}, [("owls", 7.1), ("bats", 35)]),
        ({"members": 3, "order": "asc", "mode": "set"}, [("owls", 37.2), ("bats", 35)]),
    ],
    ids=["sum", "best two", "average", "lowest two", "a short team ranks last"],
)
def test_a_teams_score(server, rules, expected):
    board = guilds(server, **rules)
    assert board.get_top() == expected
    assert board.entry("owls").values == {"members": 3}


def test_members_are_listed_best_first(server):
    board = guilds(server, members=2)
    assert board.members("owls") == [Member("ana", 30, True), Member("cy", 7, True), Member("bo", 0.3, False)]
    assert board.members("nobody") == []


@pytest.mark.parametrize("seed", range(6))
def test_scores_transfers_and_undos_agree_with_a_plain_count(blocking, seed):
    rng = random.Random(seed)
    mode, rule = ["add", "best", "set"][seed % 3], ["all", 2][seed % 2]
    board = blocking.board("guilds", rules={"members": rule, "mode": mode, "history": "all", "ties": "first"})
    combine = {"add": lambda old, new: old + new, "best": max, "set": lambda _, new: new}[mode]
    states = [{}]

    def give(state, key, score):
        state[key] = combine(state[key], score) if key in state else score

    for _ in range(80):
        state, kind = dict(states[-1]), rng.random()
        (team, other), member, score = rng.sample("ABC", 2), rng.choice("wxyz"), rng.randrange(-20, 400) / 4
        if kind < 0.15 and len(states) > 1:
            board.void(board.last_write())
            states.pop()
        elif kind < 0.4:
            assert board.transfer(member, team, other) == ((team, member) in state)
            if (team, member) in state:
                moved = state.pop((team, member))
                give(state, (other, member), state.get((other, member), moved) if mode == "set" else moved)
                states.append(state)
        else:
            if kind < 0.5:
                board.submit_many([Row(team, score, member=member)])
            else:
                board.submit(team, score, member=member)
            give(state, (team, member), score)
            states.append(state)
        if rng.random() < 0.05:
            blocking.ban(member, boards="guilds")
            assert not any(member in members(board, team) for team in "ABC")
            blocking.unban(member, boards="guilds")
        expected = {team: {m: score for (t, m), score in states[-1].items() if t == team} for team in "ABC"}
        assert {team: members(board, team) for team in "ABC"} == expected
        best = {team: sorted(own.values())[-2 if rule == 2 else 0 :] for team, own in expected.items() if own}
        assert dict(board.get_top()) == {team: sum(scores) for team, scores in best.items()}


def test_one_call_scores_a_player_and_their_guild(server):
    boards = [server.board("players", rules={"show": ["wins"]}), server.board("guilds", rules={"members": "all"})]
    for _ in range(2):
        results = server.submit_to(boards, "ana", 30, team="owls", id="m1", values={"wins": 1}, profile={"avatar": "x"})
    assert [(each.player, each.score, each.duplicate) for each in results.values()] == [
        ("ana", 30, True),
        ("owls", 30, True),
    ]
    assert server.submit_to(boards, "ana", 30, team="bats", id="m1", values={"wins": 1})["guilds"].duplicate
    assert (boards[1].get_top(), boards[1].profiles(["owls"])) == ([("owls", 30)], {"owls": {}})


def test_a_new_connection_finds_out_which_boards_have_members(blocking, url, round_trips):
    guilds(blocking)
    with Server(url) as other:

        def score():
            return other.submit_to(["players", "guilds"], "ana", 1, team="owls")

        assert [each.player for each in score().values()] == ["ana", "owls"]
        assert round_trips(score) == 1
    assert members(blocking.board("guilds"), "owls")["ana"] == 32


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda board: board.submit("owls", 1), "must name its member"),
        (lambda board: board.update_score("owls", 1), "must name its member"),
        (lambda board: board.submit_many([Row("owls", 1, member="ana"), Row("owls", 1)]), "must name its member"),
        (lambda board: board.submit("owls", 1, member="ana", data={"x": 1}), "nothing but a score"),
        (lambda board: board.submit("owls", 1, member="ana", values={"members": 5}), "nothing but a score"),
        (lambda board: board.submit("owls", 1, member=""), "member"),
        (lambda board: board.transfer("ana", "owls", "owls"), "both the old team and the new"),
    ],
)
def test_a_score_that_does_not_fit_changes_nothing(blocking, url, write, message):
    board, before = guilds(blocking), stored(url)
    with pytest.raises(InvalidInputError, match=message):
        write(board)
    assert differences(stored(url), before) == []


def test_a_board_without_members_says_how_to_get_them(board):
    with pytest.raises(InvalidInputError, match="--members all"):
        board.submit("owls", 1, member="ana")
    for call in (lambda: board.members("owls"), lambda: board.transfer("ana", "owls", "bats")):
        with pytest.raises(ConflictError, match="has no members"):
            call()


def test_a_team_has_up_to_a_thousand_members(blocking):
    board = guilds(blocking)
    board.submit_many(Row("full", 1, member=n) for n in range(1000))
    for write in (lambda: board.submit("full", 1, member="ana"), lambda: board.transfer("ana", "owls", "full")):
        with pytest.raises(TeamFullError):
            write()
    assert (board.submit("full", 1, member=0).score, board.get_score("owls")) == (1001, 37.3)


def test_a_transfer_is_whole_and_is_for_this_season(clock, server):
    board = guilds(server, every="day", history="all")
    clock.advance(days=1)
    board.submit("owls", 5, member="ana"), board.ban("cheats")
    with pytest.raises(BannedError):
        board.transfer("ana", "owls", "cheats")
    assert board.transfer("ana", "owls", "bats", id="t1")
    assert (board.get_top(), board.season(-1).get_score("owls")) == ([("bats", 5)], 37.3)
    assert not board.transfer("ana", "owls", "bats")
    board.transfer("ana", "bats", "owls")
    assert board.transfer("ana", "owls", "bats", id="t1")
    assert board.get_top() == [("owls", 5)]
    assert board.transfer("ana", "owls", None)
    assert board.get_top() == []


def test_a_score_that_a_transfer_took_along_is_undone_after_the_transfer(blocking):
    board = guilds(blocking, history="all")
    score = board.submit("owls", 4, member="ana")
    board.transfer("ana", "owls", "bats")
    with pytest.raises(ConflictError, match="undo that transfer first"):
        board.void(score)
    board.void(board.history("bats")[0]), board.void(score)
    assert board.get_top() == [("owls", 37.3), ("bats", 35)]


def test_a_backdated_score_and_past_standings(clock, blocking):
    board = guilds(blocking, history="all", mode="set")
    clock.advance(hours=2)
    board.submit("owls", 10, member="ana")
    board.submit("owls", 50, member="ana", at=clock.now() - timedelta(hours=1))
    assert board.get_score("owls") == 17.2
    assert [each.score for each in board.standings(at=clock.now() - timedelta(minutes=30))] == [57.2, 35]


def test_a_freeze_holds_the_members_too(blocking):
    board = guilds(blocking)
    board.freeze()
    board.submit("bats", 100, member="ed")
    assert (members(board, "bats"), board.get_score("bats")) == ({"di": 35}, 35)
    with pytest.raises(ConflictError, match="frozen"):
        board.transfer("di", "bats", "owls")
    board.unfreeze()
    assert (members(board, "bats"), board.get_score("bats")) == ({"ed": 100, "di": 35}, 135)


def test_a_team_keeps_its_members_through_a_ban_a_rename_and_a_dump(blocking):
    board, expected = guilds(blocking, history="all"), {"ana": 30, "cy": 7, "bo": 0.3}
    board.ban("owls")
    assert members(board, "owls") == {}
    board.unban("owls"), board.rename("owls", "hawks")
    assert (members(board, "owls"), members(board, "hawks")) == ({}, expected)
    with pytest.raises(ConflictError, match="transfer the members instead"):
        board.rename("hawks", "bats")
    dump = list(blocking.dump(["guilds"]))
    board.delete()
    blocking.restore(dump)
    assert board.submit("hawks", 1, member="bo").score == 38.3


@pytest.mark.parametrize("new", [None, "zed", "bo"], ids=["erase", "rename", "merge"])
@pytest.mark.parametrize("state", ["no history", "playing", "trimmed", "banned", "frozen"])
def test_erase_and_rename_reach_a_member_everywhere(clock, blocking, url, state, new):
    """A twin board, on which the member has always had the new id or has never played, must come out the same."""
    rules = {"members": 2, "every": "day", "history": None if state == "no history" else "all"}
    board, twin = guilds(blocking, **rules), guilds(blocking, "twin", **rules)
    for day in range(2):
        for each, member in [(board, "mallory"), (twin, new)]:
            each.submit("owls", 1, member="cy")
            if member:
                each.submit("owls", 40 + day, member=member, id=f"m{day}")
                each.submit("alone", 3, member=member)
                each.transfer(member, "alone", "bats", id=f"t{day}")
            if day and state == "trimmed":
                each.create(history=1)
            elif day and state == "banned":
                each.ban("owls")
            elif day and state == "frozen":
                each.freeze()
                each.submit("owls", 2, member=member or "cy"), each.submit("owls", -2, member=member or "cy")
        clock.advance(days=1 - day)
    if new:
        assert blocking.rename("mallory", new, boards="guilds") == ["guilds"]
        assert board.submit("owls", 41, member=new, id="m1").duplicate or state == "banned"
    else:
        assert blocking.erase("mallory", boards="guilds").boards.keys() == {"guilds"}
    assert [key for key in keys_with(url, "mallory") if not (new and b":ids" in key)] == []
    for each in (board, twin):
        each.unfreeze(), each.unban("owls")
        if state != "no history":
            each.void(each.submit("owls", 1, member="ana"))
    for ours, theirs in [(board, twin), (board.season(-1), twin.season(-1))]:
        assert ours.get_top() == theirs.get_top()
        assert all(ours.members(team) == theirs.members(team) for team in ("owls", "bats", "alone"))


def test_a_call_about_a_player_leaves_a_team_with_the_same_id_alone(blocking):
    board = guilds(blocking)
    board.submit("ana", 9, member="ed"), blocking.board("players").submit("ana", 30)
    assert blocking.ban("ana", boards="*") == ["guilds", "players"]
    assert (board.get_score("owls"), board.get_score("ana")) == (7.3, 9)
    assert blocking.unban("ana", boards="guilds") == ["guilds"]
    with pytest.raises(ConflictError, match="both a team and a member"):
        blocking.rename("ana", "anna", boards="guilds")
    blocking.rename("ana", "anna", boards="*")
    assert (members(board, "owls")["anna"], board.get_score("ana")) == (30, 9)
    blocking.erase("ana", boards="*")
    assert board.get_score("ana") == 9
    assert blocking.ban("ana", boards="guilds") == ["guilds"]
    assert board.get_score("ana") is None


@pytest.mark.parametrize("history", [None, "all", 2])
@pytest.mark.parametrize("rule", ["all", "average", 2])
@pytest.mark.parametrize("order", ["desc", "asc"])
def test_a_banned_member_counts_for_nothing_in_any_season_until_the_unban(blocking, clock, order, rule, history):
    rules = {"members": rule, "order": order, "every": "day", "history": history}
    board, without = blocking.board("guilds", rules=rules), blocking.board("without", rules=rules)
    for _ in range(2):
        clock.advance(days=1)
        board.submit_many(Row(team, score, member=member) for team, member, score in SCORES)
        without.submit_many(Row(team, score, member=member) for team, member, score in SCORES if member != "ana")
    before = board.standings(), board.season(-1).standings()
    assert blocking.ban("ana", boards="guilds", dry_run=True) == blocking.ban("ana", boards="guilds") == ["guilds"]
    assert (blocking.ban("ana", boards="guilds"), board.bans()) == ([], ["ana"])
    with pytest.raises(BannedError):
        board.submit("bats", 1, member="ana")
    assert board.submit_many([Row("bats", 1, member="ana"), Row("bats", 0, member="di")]).skipped == 1
    assert not board.transfer("ana", "owls", "bats")
    for ours, theirs in (board, without), (board.season(-1), without.season(-1)):
        assert (ours.standings(), ours.members("owls")) == (theirs.standings(), theirs.members("owls"))
    if history == "all":
        assert board.history("owls")[-1].member == "ana"
        board.void(board.submit("owls", 5, member="cy"))
        assert board.standings() == without.standings()
    assert blocking.unban("ana", boards="guilds") == ["guilds"]
    assert (board.standings(), board.season(-1).standings(), board.bans()) == (*before, [])


@pytest.mark.parametrize("rule", ["all", "average"])
def test_a_team_of_banned_members_does_not_win_with_nothing(blocking, rule):
    board = guilds(blocking, members=rule, order="asc")
    blocking.ban("di", boards="guilds")
    assert [(each.player, each.values["members"]) for each in board.standings()] == [("owls", 3), ("bats", 0)]


def test_a_members_ban_follows_a_rename_and_goes_with_an_erase(blocking, url):
    board = guilds(blocking, history="all")
    board.submit("owls", 1, member="mallory", id="m1", profile={"username": "Mal"})
    assert (board.profile("mallory"), board.profile("owls")) == ({"username": "Mal"}, {})
    blocking.ban("mallory", boards="*"), blocking.rename("mallory", "cy", boards="*")
    assert (board.bans(), board.get_score("owls")) == (["cy"], 30.3)
    blocking.unban("cy", boards="*")
    assert members(board, "owls")["cy"] == 8
    blocking.rename("cy", "trudy", boards="*"), blocking.ban("trudy", boards="*")
    assert blocking.erase("trudy", boards="*").boards == {"guilds": ("scores", "history", "ids", "ban")}
    assert (keys_with(url, "trudy"), board.get_score("owls")) == ([], 30.3)


def test_a_members_ban_holds_through_a_replacement_and_goes_with_the_rule(blocking):
    board = guilds(blocking)
    blocking.ban("ana", boards="guilds")
    rows = [Row("owls", 9, member="ana"), Row("owls", 1, member="bo"), Row("owls", 2, member="cy")]
    assert board.replace(rows, progress=lambda _: blocking.ban("cy", boards="guilds")).skipped == 1
    assert board.get_top() == [("owls", 1)]
    blocking.unban("ana", boards="guilds")
    assert board.get_top() == [("owls", 10)]
    board.reset(), board.create(members=None)
    assert board.bans() == []


def test_a_members_ban_holds_where_a_season_is_replaced_under_its_key(blocking, clock):
    board = guilds(blocking, every="week")
    blocking.ban("ana", boards="guilds")
    by_key = blocking.board(f"{{guilds}}:{board.info().season.label}")
    assert by_key.replace([Row("owls", 9, member="ana"), Row("owls", 1, member="bo")]).skipped == 1
    assert board.get_top() == [("owls", 1)]


def test_a_ban_or_an_unban_that_is_cut_short_is_finished_by_a_repeat(blocking, raw):
    board, marked = guilds(blocking, history="all"), b"\xffmember:ana"
    raw.sadd("ranktop:{guilds}:bans", marked)
    with pytest.raises(BannedError):
        board.transfer("ana", "owls", "bats")
    assert blocking.ban("ana", boards="guilds", dry_run=True) == blocking.ban("ana", boards="guilds") == ["guilds"]
    assert board.get_score("owls") == 7.3
    raw.srem("ranktop:{guilds}:bans", marked)
    assert blocking.erase("ana", boards="*", dry_run=True).boards == {"guilds": ("scores", "history")}
    assert blocking.unban("ana", boards="guilds") == ["guilds"]
    assert board.get_score("owls") == 37.3


def test_bans_and_unbans_at_once_agree_on_one_outcome(blocking):
    board = guilds(blocking, history="all")
    with ThreadPoolExecutor(2) as pool:
        for _ in range(15):
            list(pool.map(lambda call: call("ana", boards="guilds"), [blocking.ban, blocking.unban]))
            assert board.get_score("owls") == (7.3 if board.bans() else 37.3)


def test_a_members_profile_is_kept_dumped_and_moved_as_a_players_is(blocking):
    shared, own = guilds(blocking), guilds(blocking, "own", profiles=own_profiles("own"))
    for board in shared, own:
        board.submit("owls", 1, member="ana", profile={"username": "Ana Lima"})
    blocking.board("solo").submit("ana", 1), blocking.erase("ana", boards="solo")
    assert shared.profile("ana") == {"username": "Ana Lima"}
    assert "Ana Lima" in "".join(blocking.dump(["guilds"]))
    blocking.rename("ana", "anna", boards="own")
    assert (own.profile("ana"), own.profile("anna")) == ({}, {"username": "Ana Lima"})


def test_a_team_and_a_member_with_one_id_keep_their_write_ids_apart(blocking):
    board = blocking.board("guilds", rules={"members": "all"})
    board.submit(7, 1, member=7, id="match"), board.rename(7, 9)
    assert board.submit(9, 2, member=9, id="match").score == 3
    assert board.transfer(9, 9, 7, id="move")
    blocking.erase(7, boards="*")
    assert board.transfer(9, 9, 7, id="move")


def test_under_set_a_transfer_keeps_the_score_that_the_new_team_has(blocking):
    board = blocking.board("guilds", rules={"members": "all", "mode": "set"})
    board.submit("owls", 10, member="uma"), board.submit("bats", 50, member="uma")
    board.transfer("uma", "owls", "bats")
    assert board.get_top() == [("bats", 50)]


def test_accounts_are_not_merged_where_a_transfer_could_not_be_replayed(blocking):
    board = guilds(blocking, mode="best", history="all")
    board.transfer("ana", "owls", "bats")
    with pytest.raises(ConflictError, match="undo that transfer"):
        blocking.rename("ana", "cy", boards="guilds")
    board.void(board.last_write()), blocking.rename("ana", "cy", boards="guilds")
    board.void(board.submit("owls", 99, member="cy"))
    assert members(board, "owls") == {"cy": 30, "bo": 0.2}


def test_a_score_that_is_backdated_to_before_a_transfer_can_be_undone(blocking, clock):
    board = guilds(blocking, history="all")
    clock.advance(hours=1)
    board.transfer("ana", "owls", "bats")
    board.void(board.submit("owls", 2, member="ana", at=clock.now() - timedelta(minutes=5)))
    assert board.get_top() == [("bats", 65), ("owls", 7.3)]


def score_and_move(url, start, share):
    member, count = share
    with Server(url) as server:
        board = server.board("guilds")
        start.wait(60)
        for _ in range(count):
            board.submit("owls", 0.1, member=member)
            assert board.transfer(member, "owls", "bats")


@pytest.mark.parametrize("count", [20, pytest.param(500, marks=pytest.mark.long)])
def test_eight_processes_score_and_transfer_in_the_same_guilds(blocking, url, count):
    board = blocking.board("guilds")
    board.create(members="all")
    assert run_together(score_and_move, url, [(f"p{n}", count) for n in range(8)]) == [0] * 8
    assert board.get_top() == [("bats", count * 8 / 10)]
    assert members(board, "bats") == {f"p{n}": count / 10 for n in range(8)}


def test_a_boards_own_calls_refuse_a_member_and_name_the_call_that_does_it(blocking):
    board = blocking.board("guilds", rules={"members": "all"})
    board.submit("owls", 5, member="cheat")
    calls = {"server.ban": board.ban, "transfer": board.remove, "server.rename": lambda id: board.rename(id, "x")}
    for cure, call in calls.items():
        with pytest.raises(ConflictError, match=cure):
            call("cheat")
    assert not board.bans()
    assert blocking.ban("cheat", boards="guilds") == ["guilds"]
    with pytest.raises(ConflictError, match=r"server\.unban"):
        board.unban("cheat")
    assert (board.remove("bats"), board.rename("bats", "x"), board.ban("bats")) == (False, False, True)


def test_a_player_with_no_team_passes_over_the_boards_of_teams(blocking, server):
    blocking.board("guilds").create(members="all")
    for total in 5, 10:
        results = server.submit_to(["weekly", "guilds"], "solo", 5, team=None)
        assert {name: each.score for name, each in results.items()} == {"weekly": total}
    with pytest.raises(InvalidInputError, match="team=None"):
        server.submit_to(["weekly", "guilds"], "solo", 5)
    assert blocking.board("guilds").size() == 0
