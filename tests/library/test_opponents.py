"""Stored boards with head-to-head or a rating."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import count

import pytest

from leaderboard import AsyncServer, BannedError, ConflictError, InvalidInputError, MatchRow, Server
from leaderboard.operations.lock import Lock
from leaderboard.operations.opponents import rating_replays
from leaderboard.operations.opponents.head_to_head import LeagueScores
from tests.support import model_opponents as model
from tests.support.model_opponents import Event
from tests.support.processes import run_together
from tests.support.traces import cut_short, keys_with

LEAGUE = {"matches": (3, 1, 0), "tiebreak": ["head-to-head"]}
ELO, OPENSKILL = {"scoring": "elo", "history": "all"}, {"scoring": "openskill", "history": "all"}
KINDS = {
    "league": LEAGUE,
    "rounds": LEAGUE | {"rounds": "all", "mode": "set"},
    "seasons": LEAGUE | {"every": "1000d"},
    "elo": ELO,
    "openskill": OPENSKILL | {"every": "1000d"},
}
GROUP = [MatchRow("Ash", 1, "Birch", 0), MatchRow("Birch", 5, "Cedar", 0), MatchRow("Cedar", 0, "Dale", 0)]


def table(entries):
    return [(entry.rank, entry.player, entry.score, entry.notes.get("why")) for entry in entries]


def check(entries, rules, events, hidden=()):
    if "scoring" not in rules:
        assert table(entries) == model.league(events, hidden, corrects="rounds" in rules)
        return
    expected = model.ratings(events, hidden, rules["scoring"])
    assert {e.player: e.values["played"] for e in entries} == {player: own[1] for player, own in expected.items()}
    assert {e.player: e.score for e in entries} == pytest.approx({player: own[0] for player, own in expected.items()})


class Walk:
    """Random calls through two connections, and the events that they should amount to."""

    def __init__(self, boards, rules, seed):
        self.boards, self.rules, self.chance = boards, rules, random.Random(seed)
        self.players, self.events, self.banned, self.erased = [f"team{n}" for n in range(6)], [], set(), set()
        self.rounds = {}

    def step(self, number):
        self.number, self.board = number, self.chance.choice(self.boards)
        weights = {"match": 8, "batch": 2, "other": 2, "undo": 4, "ban": 2, "remove": 1, "rename": 1, "erase": 0.4}
        getattr(self, *self.chance.choices([*weights, "replace"], [*weights.values(), 0.4]))()
        check(self.board.page(1, 100), self.rules, self.standing(), self.banned | self.erased)

    def standing(self):
        return [event for event in self.events if event.kind != "undone"]

    def a_match(self):
        players, goals = self.chance.sample(self.players, 2), [self.chance.randrange(3) for _ in range(2)]
        name = None
        if "rounds" in self.rules:
            name = self.rounds.setdefault((frozenset(players), self.chance.randrange(2)), str(len(self.rounds)))
        return Event("match", players, goals, name), MatchRow(players[0], goals[0], players[1], goals[1], name)

    def send(self, event, call):
        if self.banned.intersection(event.players):
            with pytest.raises(BannedError):
                call()
            return
        results, repeated = call(), call()
        assert [(e.rank, e.score) for e in map(self.board.entry, event.players)] == [(r.rank, r.score) for r in results]
        assert all(each.duplicate for each in repeated)
        event.id = self.chance.choice(results).submission
        self.events.append(event)

    def match(self):
        event, row = self.a_match()
        self.send(event, lambda: self.board.submit_match(*row[:4], round=row.round, id=self.number))

    def other(self):
        if self.rules.get("scoring") == "openskill":
            a, b, c, d = players = self.chance.sample(self.players, 4)
            event = Event("ranking", players, [0, 0, 1, 2])
            self.send(event, lambda: self.board.submit_ranking([[a, b], [c], d], id=self.number))
        elif "matches" in self.rules:
            team, points, name = self.chance.choice(self.players), -self.chance.randrange(3), "rounds" in self.rules
            event = Event("points", [team], [points], "deduction" if name else None)
            self.send(event, lambda: [self.board.submit(team, points, round=event.round, id=self.number)])

    def batch(self):
        events, rows = zip(*(self.a_match() for _ in range(5)), strict=True)
        self.board.submit_many(rows, singly=self.chance.random() < 0.3)
        self.events += [event for event in events if self.banned.isdisjoint(event.players)]

    def replace(self):
        events, rows = zip(*(self.a_match() for _ in range(8)), strict=True)
        self.board.replace(rows)
        self.events = list(events)

    def undo(self):
        if not (with_ids := [at for at, event in enumerate(self.events) if event.id]):
            return
        event, *later = self.events[(at := self.chance.choice(with_ids)) :]
        # An erased player's later game stands in the way of a rated undo, even if that game was undone.
        concerned = [event, *later] if "scoring" in self.rules else [event]
        is_refused = any(self.erased.intersection(each.players) for each in concerned) or any(
            each.kind == "remove" and each.players[0] in event.players for each in later
        )
        if is_refused:
            with pytest.raises((ConflictError, InvalidInputError)):
                self.board.void(event.id)
            return
        assert len(self.board.void(event.id)) == len(event.players)
        self.events[at] = Event("undone", event.players)

    def ban(self):
        player = self.chance.choice(sorted(self.banned) * 4 + self.players)
        (self.board.unban if player in self.banned else self.board.ban)(player)
        self.banned ^= {player}

    def remove(self):
        if self.board.remove(player := self.chance.choice(self.players)):
            self.events.append(Event("remove", [player]))

    def rename(self):
        old, new = self.chance.choice(self.players), f"team{self.chance.randrange(10)}-{self.number}"
        self.board.rename(old, new)
        for names in (self.players, *(event.players for event in self.events)):
            names[:] = [new if name == old else name for name in names]
        self.banned = {new if name == old else name for name in self.banned}
        self.rounds = {(frozenset(new if n == old else n for n in k[0]), k[1]): v for k, v in self.rounds.items()}

    def erase(self):
        self.server.erase(player := self.players.pop(0), boards="*")
        self.erased.add(player)
        self.banned.discard(player)
        self.players.append(f"late{self.number}")


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 12))])
@pytest.mark.parametrize("kind", KINDS)
def test_any_calls_leave_the_table_that_the_results_give(server, blocking, kind, seed):
    boards = [each.board("table", rules=KINDS[kind]) for each in (server, blocking)]
    boards[0].create()
    walk = Walk(boards, KINDS[kind], f"{kind}{seed}{type(server)}")
    walk.server = server
    for number in range(120):
        walk.step(number)
    time.sleep(0.002)  # "now" is in whole milliseconds.
    check(boards[0].standings(at="now"), walk.rules, walk.standing(), walk.banned | walk.erased)
    assert not boards[0].repair()


def test_a_match_moves_teams_that_did_not_play_and_gives_them_no_event(server):
    board = server.board("group", rules=LEAGUE)
    assert not board.unban("Ash")
    board.submit_many([*GROUP[:2], MatchRow("Dale", 0, "Elm", 0, kind="fixture")])
    assert table(board.page(1, 2)) == [
        (1, "Ash", 3, "ahead of Birch on head-to-head"),
        (2, "Birch", 3, "behind Ash on head-to-head"),
    ]
    with board.events() as events:
        cedar, _ = board.submit_match("Cedar", 1, "Ash", 0)
        board.submit("Elm", -1)
        seen = [events.get(5) for _ in range(3)]
    assert [(e.player, e.rank) for e in seen] == [("Cedar", 3), ("Ash", 2), ("Elm", 5)]
    assert list(seen[0].values) == list(cedar.values) == list(board.rules().values)
    assert table(board.page(1, 1)) == [(1, "Birch", 3, "ahead of Ash on head-to-head")]


def test_a_rating_has_its_values_display_and_settings(server):
    board = server.board("ladder", rules={"scoring": "Elo: start=1000, k=32"})
    board.submit_many([MatchRow("ana", 0, "cy", 0, kind="fixture")])
    ana, bo = board.submit_match("ana", 1, "bo", 0, round=1)
    assert (ana.score, bo.score, ana.values) == (1016, 984, {"played": 1, "won": 1, "drawn": 0, "lost": 0})
    assert (board.rules().scoring, board.rules().display, board.size()) == ("elo:start=1000", "rounded", 2)


def test_a_chart_and_past_standings_have_the_ratings_of_the_time(clock, blocking):
    board = blocking.board("ladder", rules=ELO)
    board.submit_match("ana", 1, "bo", 0)
    clock.advance(hours=2)
    later, _ = board.submit_match("ana", 1, "bo", 0)
    assert [point.score for point in board.scores_over_time(["ana"])["ana"]] == [1516, later.score]
    assert [entry.score for entry in board.standings(at=board.history()[-1].at)] == [1516, 1484]


def test_sides_of_a_ranking_can_be_level(board):
    board.create(scoring="openskill")
    assert [each.rank for each in board.submit_ranking(["a", "b", "c"], places=[1, 1, 3], id=1)] == [1, 1, 3]
    for sides in ("ab", [["a"]], [["a"], []], [["a"], ["b", "a"]], {"a", "b"}, [list(range(200)), ["a"]]):
        with pytest.raises(InvalidInputError):
            board.submit_ranking(sides)
    with pytest.raises(InvalidInputError, match="another score"):
        board.submit_ranking(["a", "b", "c"], id=1)


@pytest.mark.parametrize("rules", [LEAGUE, ELO], ids=["league", "elo"])
def test_a_long_batch_counts_once_and_can_be_undone(blocking, rules):
    board, chance = blocking.board("table", rules=rules), random.Random(1)
    events = [Event("match", chance.sample("abcdefghijkl", 2), [chance.randrange(3), 1]) for _ in range(1300)]
    rows = [MatchRow(e.players[0], e.numbers[0], e.players[1], e.numbers[1]) for e in events]
    board.replace(rows[:600])
    assert [board.submit_many(rows[600:], id="b").duplicate for _ in range(2)] == [False, True]
    check(board.standings(), rules, events)
    board.void(board.last_write())
    check(board.standings(), rules, events[:600])


@pytest.mark.parametrize("rules", [LEAGUE, OPENSKILL], ids=["league", "openskill"])
def test_an_erased_player_leaves_no_trace_and_later_matches_can_be_undone(blocking, url, rules):
    board = blocking.board("table", rules=rules)
    (early, _), _, _ = (board.submit_match(*m[:4], id=-n) for n, m in enumerate(GROUP[2::-1]))
    if "scoring" in rules:
        board.submit_ranking([["Ash", "Dale"], ["Cedar", "Birch"]], id=2)
        board.void(early)
    board.ban("Ash")
    (late, _), before = board.submit_match("Cedar", 2, "Dale", 0), board.get_score("Dale")
    board.submit_match("Dale", 2, "Elm", 0)
    blocking.erase("Birch", boards="*")
    assert keys_with(url, "Birch") == []
    with pytest.raises(ConflictError, match="erased"):
        board.void(board.history("Ash"))
    board.void(board.last_write())
    assert board.get_score("Dale") == before
    assert len(board.void(late)) == 2


@pytest.mark.parametrize("rules", [LEAGUE, ELO], ids=["league", "elo"])
def test_work_that_is_cut_short_is_finished_by_a_repeat(blocking, url, raw, rules):
    board, step, was_cut_short = blocking.board("table", rules=rules), 0, True
    events = [Event("match", [m[0], m[2].replace("Dale", "Oak")], [m[1], m[3]]) for m in GROUP]
    while was_cut_short:
        board.replace(GROUP)
        step, was_cut_short = step + 1, False
        for call in (lambda: board.rename("Dale", "Oak"), lambda: blocking.erase("Birch", boards="*")):
            was_cut_short |= cut_short(call, step)
            raw.delete("ranktop:{table}:lock")
            call()
        check(board.standings(), rules, events, {"Birch"})
        assert keys_with(url, "Birch") == []


@pytest.mark.parametrize("rules", [LEAGUE, ELO], ids=["league", "elo"])
def test_a_dump_brings_back_a_table_that_goes_on(blocking, url, rules):
    board = blocking.board("table", rules=rules)
    board.submit_many(GROUP[1:])
    dump = list(blocking.dump(["table"]))
    board.submit_match("Birch", 3, "Ash", 0)
    board.submit_match("Elm", 3, "Dale", 0)
    blocking.restore(dump, replace=True)
    with Server(url) as other:
        other.board("table").submit_match(*GROUP[0][:4])
    board.submit_match("Dale", 0, "Elm", 1)
    rows = [*GROUP[1:], GROUP[0], MatchRow("Dale", 0, "Elm", 1)]
    check(board.standings(), rules, [Event("match", [m[0], m[2]], [m[1], m[3]]) for m in rows])


def test_each_season_has_its_own_table_and_a_ban_reaches_them_all(clock, blocking):
    board = blocking.board("table", rules=LEAGUE | {"every": "day"})
    board.submit_many(GROUP)
    clock.advance(days=1)
    board.submit_many([MatchRow("Birch", 1, "Ash", 0), MatchRow("Ash", 5, "Cedar", 0)])
    assert [each.page()[0].player for each in (board, board.season(-1))] == ["Birch", "Ash"]
    board.ban("Ash")
    assert [each.entry("Birch").notes for each in (board, board.season(-1))] == [{}, {}]
    board.unban("Ash")
    board.rename("Ash", "Oak")
    assert board.season(-1).entry("Birch").notes == {"why": "behind Oak on head-to-head"}
    assert board.season(-1).standings(at="now") == board.season(-1).standings()
    board.create(ties="dense", show=["cards"])
    assert board.submit("Oak", 0, values={"cards": 2}).rank == 2


@pytest.mark.parametrize("rules", [LEAGUE, ELO], ids=["league", "elo"])
def test_what_cannot_be_kept_right_is_refused_before_any_change(board, connect, url, rules):
    for more in (
        *({"ties": "first"}, {"history": 10}, {"leagues": ["a"]}, {"every": "day", "span": 2}, {"rounds": 3}),
        *({"order": "asc"}, {"data": True}, {"scoring": "icpc"}, {"scoring": "elo", "matches": (3, 1, 0)}),
    ):
        with pytest.raises(InvalidInputError, match="cannot"):
            board.create(**rules | more)
    board.create(**rules)
    board.submit_many(GROUP)
    before = board.standings(), board.history(), board.rules()
    for call in (
        board.freeze,
        lambda: board.submit_match("Ash", 1, "Dale", 0, at="2026-01-01"),
        lambda: board.submit("Ash", 1, at="2026-01-01"),
        lambda: board.submit("Ash", 1, data={"a": 1}),
        lambda: board.submit_many(GROUP, at="2026-01-01"),
        lambda: connect(url).board(board.name).submit_many({"Ash": 1}, at="2026-01-01"),
        lambda: board.replace([GROUP[0]._replace(at="2026-01-01")]),
        lambda: board.submit_ranking(["Ash", "Dale"]),
        lambda: board.rename("Ash", "Dale"),
        lambda: board.revise(GROUP, GROUP[1:]),
        lambda: board.sync(GROUP[1:]),
        lambda: board.create(tiebreak=["won"] * ("matches" in rules), scoring=None),
        *[lambda: board.add_player("Ash", 1), lambda: board.submit_many({"Ash": 1})] * ("scoring" in rules),
    ):
        with pytest.raises((ConflictError, InvalidInputError)):
            call()
    assert (board.standings(), board.history(), board.rules()) == before


def test_a_pairing_that_a_round_refuses_changes_nothing_and_each_deduction_has_its_own_outcome(board):
    board.create(**KINDS["rounds"])
    board.submit_match("Ash", 1, "Birch", 0, round=1)
    with pytest.raises(ConflictError, match="something else in that round"):
        board.submit_many([MatchRow("Ash", 1, "Cedar", 0, 1)])
    scores = [{"player": "Ash", "score": -1, "round": name} for name in ("fine", 1, "late", "kit")]
    assert [getattr(each, "score", None) for each in board.submit_each(scores)] == [2, None, 1, 0]
    assert table(board.page())[0] == (1, "Ash", 0, "ahead of Birch on head-to-head")


def test_a_rated_undo_has_limits_and_finishes_when_it_is_repeated(blocking, raw, monkeypatch):
    board = blocking.board("table", rules={"scoring": "elo"})
    board.submit_match("Ash", 1, "Dale", 0)
    board.create(history="all")
    first, *_ = (board.submit_match(*match[:4])[0] for match in GROUP)
    monkeypatch.setattr(rating_replays, "MOST_LATER_GAMES", 1)
    with pytest.raises(ConflictError, match="too many"):
        board.void(first)
    monkeypatch.setattr(rating_replays, "MOST_LATER_GAMES", 2)
    rating = raw.zscore("table", "Dale")
    raw.zadd("table", {"Dale": 7})
    with pytest.raises(ConflictError, match="does not give the rating"):
        board.void(first)
    raw.zadd("table", {"Dale": rating})
    monkeypatch.setattr(rating_replays, "_PLAYERS_IN_A_STEP", 2)
    step = 0
    while cut_short(lambda: board.void(first), step := step + 1):
        raw.delete("ranktop:{table}:lock")
    rows = [MatchRow("Ash", 1, "Dale", 0), *GROUP[1:]]
    check(board.standings(), ELO, [Event("match", [m[0], m[2]], [m[1], m[3]]) for m in rows])


@pytest.mark.parametrize("rules", [LEAGUE, ELO], ids=["league", "elo"])
def test_a_merge_takes_only_the_totals(blocking, rules):
    board, merged = blocking.board("table", rules=rules), blocking.board("merged")
    board.submit_many(GROUP)
    merged.merge([board])
    assert dict(merged.get_top()) == pytest.approx(dict(board.get_top()))
    assert not merged.rules().looks_at_opponents


def play(url, start, seed):
    async def matches():
        chance = random.Random(seed)
        async with AsyncServer(url) as server:
            board = server.board("table")
            pairs = [chance.sample("abcdef", 2) for _ in range(25)]
            await asyncio.gather(*(board.submit_match(home, chance.randrange(3), away, 1) for home, away in pairs))

    start.wait()
    asyncio.run(matches())


@pytest.mark.parametrize("rules", [LEAGUE, ELO], ids=["league", "elo"])
def test_processes_and_tasks_write_at_once(blocking, url, rules):
    board = blocking.board("table", rules=rules)
    board.create()
    assert run_together(play, url, range(3)) == [0] * 3
    homes = board.history(count=1000)[::-2]
    assert len(homes) == 75
    events = [Event("match", [e.player, e.opponent], [e.values["for"], e.values["against"]]) for e in homes]
    check(board.standings(), rules, events)


def test_a_match_that_another_overtakes_is_ranked_again(blocking, url, monkeypatch):
    board = blocking.board("table", rules=LEAGUE)
    board.submit_match("Birch", 5, "Cedar", 0)
    real, rivals = LeagueScores.fields, [lambda other: other.ban("Birch"), lambda other: other.submit("Elm", 3)]

    def overtaken(scores):
        if "Ash" in scores.teams and rivals:
            with Server(url) as other:
                rivals.pop()(other.board("table"))
        return real(scores)

    monkeypatch.setattr(LeagueScores, "fields", overtaken)
    board.submit_match("Ash", 1, "Dale", 0)
    assert table(board.page(1, 2)) == [
        (1, "Ash", 3, "ahead of Elm on difference"),
        (2, "Elm", 3, "behind Ash on difference"),
    ]


def events_of(rows, **names):
    return [Event("match", [names.get(m[0], m[0]), names.get(m[2], m[2])], [m[1], m[3]]) for m in rows]


def cuts(board, raw, call, before=lambda: None):
    """Leaves the board as a process would that is killed before each of the call's writes in turn."""
    for step in count(1):
        board.unban("Ash")
        board.replace(GROUP)
        before()
        if not cut_short(call, step):
            return
        raw.delete("ranktop:{table}:lock")
        yield


@pytest.mark.parametrize("call", ["ban", "unban", "remove", "replace"])
def test_the_next_write_ranks_a_table_that_a_killed_process_left(blocking, raw, call):
    board, played = blocking.board("table", rules=LEAGUE), MatchRow("Elm", 0, "Fir", 0)
    work = partial(getattr(board, call), GROUP if call == "replace" else "Ash")
    for _ in cuts(board, raw, work, lambda: call in ("unban", "replace") and board.ban("Ash")):
        board.submit_match(*played[:4])
        check(board.standings(), LEAGUE, events_of([*GROUP, played]), () if board.entry("Ash") else {"Ash"})


@pytest.mark.parametrize("then", ["match", "repeat", "undo", "erase"])
@pytest.mark.parametrize("rules", [LEAGUE, ELO], ids=["league", "elo"])
def test_a_rename_that_is_cut_short_loses_nothing(blocking, url, raw, rules, then):
    board = blocking.board("table", rules=rules)
    for _ in cuts(board, raw, lambda: board.rename("Ash", "Oak")):
        rows, name = GROUP, "Oak" if board.entry("Oak") else "Ash"
        if then == "erase":
            blocking.erase(name, boards="*")
            assert keys_with(url, "Ash") == keys_with(url, "Oak") == []
            continue
        if then == "match":
            board.submit_match(name, 0, "Dale", 1)
            rows = [*GROUP, MatchRow("Ash", 0, "Dale", 1)]
        elif then == "undo":
            board.void(board.history("Birch")[0])
            rows = [GROUP[0], GROUP[2]]
        if then != "repeat":
            check(board.standings(), rules, events_of(rows, Ash=name))
        board.rename("Ash", "Oak")
        check(board.standings(), rules, events_of(rows, Ash="Oak"))
        assert keys_with(url, "Ash") == []


def test_a_game_waits_for_the_erasure_of_its_player(blocking, url, monkeypatch):
    board, narrow = blocking.board("table", rules=ELO), Lock.hold_only_replays
    board.submit_many(GROUP)
    with Server(url) as other, ThreadPoolExecutor(1) as pool:

        async def then_play(lock):
            monkeypatch.undo()
            await narrow(lock)
            wait([pool.submit(other.board("table").submit_match, "Ash", 1, "Dale", 0)], 0.1)

        monkeypatch.setattr(Lock, "hold_only_replays", then_play)
        blocking.erase("Ash", boards="*")
        pool.shutdown()
    before = board.standings()
    board.void(board.submit_match("Cedar", 1, "Dale", 0)[0])
    assert board.standings() == before


def test_a_connection_guesses_no_rating_from_a_board_that_had_other_rules(board):
    for scoring in ("openskill", "elo"):
        board.reset()
        board.create(scoring=scoring)
        home, _ = board.submit_match("ana", 1, "bo", 0)
    assert home.score == 1516
