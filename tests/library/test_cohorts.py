"""Leagues that are played in cohorts."""

import random
from collections import defaultdict
from itertools import count
from unittest.mock import patch

import pytest

from leaderboard import ConflictError, InvalidInputError, Move, Row
from leaderboard.operations.managing import repair
from tests.support.clients import calls

RULES = {"leagues": ["low", "mid", "top"], "every": "week", "promote": 1, "cohort": 3}


@pytest.fixture
def game(clock, server):
    clock.set_time("2027-01-05")
    game = server.game("arena")
    game.create(**RULES)
    return game


def play(game, **scores):
    return [game.submit(player, score) for player, score in scores.items()]


def rows(entries):
    return [(entry.rank, entry.player, entry.score) for entry in entries]


def test_cohorts_fill_in_order_and_answer_for_their_players(game, server):
    results = play(game, a=5, b=9, c=1, d=2, e=2)
    assert [(each.cohort, each.rank) for each in results] == [(1, 1), (1, 1), (1, 3), (2, 1), (2, 1)]
    assert rows(game.around("a", 10)) == [(1, "b", 9), (2, "a", 5), (3, "c", 1)]
    assert (game.entry("d").rank, game.get_rank("c"), game.get_score("c")) == (1, 2, 1)
    assert (game.size(), game.hall.size(), game.league("low").entry("d").rank) == (5, 5, 3)
    second = game.cohort_of("d")
    assert (second.name, game.cohort_of("nobody")) == ("arena/low/2", None)
    for board in (second, game.cohort("low", 2), server.board("arena/low/2")):
        assert rows(board.page()) == rows(board.standings()) == [(1, "e", 2), (1, "d", 2)]
        assert (board.size(), board.get_score("a"), board.entry("a"), board.around("a")) == (2, None, None, [])
        assert [each.players for each in board.rankings()] == [["e", "d"]]
        assert [each.player for each in board.search("a")] == []
    snapshot = game.cohort("low", 1).snapshot(player="d")
    assert (snapshot.cohort, snapshot.cohorts, snapshot.home, snapshot.home_cohort) == (1, 2, "low", 2)
    assert (snapshot.promoted, snapshot.movers) == (1, {"b": 1})
    assert game.cohort("low", 3).page() == []
    with pytest.raises(InvalidInputError, match="no league 'lwo'"):
        game.cohort("lwo", 1).page()


def test_a_cohort_takes_no_writes(game):
    game.create(history="all")
    (result,), cohort = play(game, a=1), game.cohort_of("a")
    for write in (
        lambda: cohort.void(result),
        lambda: cohort.submit("a", 1),
        lambda: cohort.remove("a"),
        lambda: cohort.submit_many({"a": 1}),
    ):
        with pytest.raises(ConflictError, match="can only be read"):
            write()
    with pytest.raises(ConflictError, match="keep their cohorts"):
        game.replace({"a": 2})
    assert game.get_score("a") == 1


def test_the_rule(game, server, clock):
    with pytest.raises(InvalidInputError, match="set leagues"):
        server.board("plain").create(cohort=30)
    play(game, a=1)
    with pytest.raises(ConflictError, match="cohort cannot change"):
        game.create(cohort=None)
    game.create(cohort=2, promote=None)
    assert [each.cohort for each in play(game, b=1, c=1, d=1)] == [1, 1, 2]
    clock.advance(days=7)
    assert [each.cohort for each in play(game, b=1, c=1, d=1)] == [1, 1, 2]
    assert game.submit("a", 1).cohort == 2


def test_a_seat_is_kept_for_a_player_who_leaves(game):
    play(game, a=1, b=2, c=3)
    game.ban("a"), game.ban("b"), game.remove("c")
    assert game.submit("d", 1).cohort == 2
    game.unban("a")
    assert game.submit("c", 1).cohort == 1
    assert rows(game.cohort("low", 1).page()) == [(1, "c", 1), (1, "a", 1)]


def test_moves_outlive_the_scores_and_ignore_later_changes(game, clock):
    game.create(keep=1)
    play(game, a=5, b=9, c=1, d=3, e=2)
    assert game.moves() == [Move("b", "up", "low", 1), Move("d", "up", "low", 2)]
    cohort = game.cohort_of("a")
    clock.advance(days=7)
    game.season(-1).remove("d")
    assert game.season(-1).moves() == [Move("b", "up", "low", 1)]
    assert cohort.size() == 3
    clock.advance(days=70)
    play(game, z=1)
    assert cohort.size() == 0
    assert [game.league_of(player) for player in "abcde"] == ["low", "mid", "low", "mid", "low"]
    assert game.submit("d", 1).league == "mid"


@pytest.mark.parametrize("empty", [lambda game: game.reset(), lambda game: game.set_expiry(60)])
def test_scores_that_go_before_the_end_move_nobody(game, clock, empty):
    play(game, a=5, b=9)
    empty(game)
    clock.advance(hours=1)
    play(game, c=1)
    clock.advance(days=7)
    assert [game.league_of(player) for player in "abc"] == ["low", "low", "mid"]


@pytest.mark.parametrize(("is_overtaken", "winner"), [(False, "p249"), (True, "p199")])
def test_a_batch_that_outlasts_its_season_counts_unless_the_next_has_begun(clock, blocking, is_overtaken, winner):
    game = blocking.game("arena", rules=RULES | {"cohort": 300, "every": "7d"})

    def turn(done):
        if done == 200:
            clock.advance(days=7)
            play(game, **{"early": 1} if is_overtaken else {})

    game.submit_many([(f"p{n}", n) for n in range(250)], progress=turn)
    assert game.season(-1).moves() == [Move(winner, "up", "low", 1)]
    assert [player for player in ("p199", "p249") if game.league_of(player) == "mid"] == [winner]


def test_a_batch_that_reaches_many_cohorts_goes_in_shorter_steps(game):
    game.create(cohort=200)
    game.submit_many((n, 0) for n in range(4000))
    done = []
    game.submit_many(((n, 1) for n in range(0, 4000, 200)), progress=done.append)
    assert (done, len(game.moves())) == ([16, 20], 20)


def test_reading_every_cohort_takes_one_call_for_each(clock, blocking, raw):
    game = blocking.game("arena", rules=RULES)
    game.submit_many((n, n) for n in range(30))
    game.submit("ana", 1, league="top")
    game.cohorts()[0].size()
    before = calls(raw, "evalsha_ro")
    assert [(each.name, each.size()) for each in game.cohorts()][:2] == [("arena/top/1", 1), ("arena/low/1", 3)]
    assert game.cohort("low", 10).size() == 3
    assert calls(raw, "evalsha_ro") - before == 1 + 11 + 1


def test_a_change_of_rules_reaches_every_cohort(game, clock):
    game.submit_many((f"p{n}", n) for n in range(9))
    game.create(promote=2, leagues=["low", "new", "mid", "top"])
    clock.advance(days=7)
    assert [game.league_of(f"p{n}") for n in range(9)] == ["low", "new", "new"] * 3


def test_another_programs_players_get_seats_when_the_hall_is_rebuilt(game, raw):
    label = game.submit("a", 1).season
    raw.zadd(f"{{arena}}/low:{label}", {"b": 5})
    assert rows(game.around("b")) == [(1, "b", 5)]
    game.rebuild_hall()
    assert rows(game.around("b")) == [(1, "b", 5), (2, "a", 1)]
    assert game.moves() == [Move("b", "up", "low", 1)]


def test_a_cohort_hears_only_its_own_events(game):
    play(game, a=1, b=2, c=3, d=4)
    with game.cohort_of("a").events() as own, game.events() as every:
        play(game, d=1, a=9)
        game.submit_many({"b": 1, "c": 1, "d": 1})
        game.reset()
        heard = [own.get(10) for _ in range(3)]
        assert [(e.board, e.cohort, e.rank) for e in (every.get(10), every.get(10))] == [
            ("arena/low", 2, 1),
            ("arena/low", 1, 1),
        ]
    assert [(e.type, e.board, e.rank, e.previous_rank, e.count) for e in heard] == [
        ("score", "arena/low/1", 1, 3, None),
        ("batch", "arena/low/1", None, None, 2),
        ("reset", "arena", None, None, None),
    ]


def test_history_and_matches_go_by_the_cohort(game, clock):
    game.create(history="all", matches=(3, 1, 0))
    game.submit_match("a", 1, "b", 0)
    home, away = game.submit_match("c", 0, "d", 5)
    assert [(each.cohort, each.rank) for each in (home, away)] == [(1, 3), (2, 1)]
    before = clock.advance(hours=1)
    clock.advance(hours=1)
    game.submit_match("b", 9, "c", 0)
    cohort = game.cohort_of("a")
    assert [entry.player for entry in cohort.standings(at=before)] == ["a", "b", "c"]
    assert {each.player for each in cohort.history()} == {"a", "b", "c"}
    assert game.moves()[0].player == "b"
    game.void(game.last_write())
    assert game.moves()[0].player == "a"


def test_a_dump_keeps_seats_and_due_moves(game, server, clock):
    play(game, a=5, b=9, c=1, d=3)
    clock.advance(days=7)
    server.restore(list(server.dump(["arena"])), rename="copy")
    copy = server.game("copy")
    assert (copy.league_of("b"), copy.season(-1).cohort_of("d").name) == ("mid", "copy/low/2")


def test_a_guest_in_a_zone_is_not_listed_as_moving(server, clock):
    game = server.game("arena", rules=RULES | {"cohort": None})
    play(game, guest=1, ana=2)
    game.submit("guest", 9, league="mid")
    expected = [Move("ana", "up", "low")]
    assert game.moves() == expected
    clock.advance(days=7)
    assert game.season(-1).moves() == expected
    play(game, guest=1)
    game.assign("guest", "mid")
    assert game.season(-1).moves() == expected


VARIANTS = {
    "plain": {},
    "dense": {"ties": "dense", "order": "asc", "mode": "best"},
    "first": {"ties": "first", "mode": "set", "history": "all"},
    "first-add": {"ties": "first", "history": "all"},
    "tiebreak": {"tiebreak": ["wins"]},
    "tiebreak-dense": {"tiebreak": ["wins:asc"], "ties": "dense", "history": "all"},
    "tiebreak-first": {"tiebreak": ["wins"], "ties": "first", "order": "asc"},
    "rounds": {"rounds": 2, "order": "asc", "mode": "set"},
}


class CohortModel:
    """Seats and moves in plain Python. The order comes from the whole league, which has a model of its own."""

    def __init__(self, game, size, promote):
        self.game, self.size, self.promote = game, size, promote
        self.leagues, self.rules = game.rules().leagues, game.rules()
        self.own, self.seats = {}, defaultdict(list)

    def scored(self, player, league):
        self.own.setdefault(player, league)
        if player not in self.seats[league]:
            self.seats[league].append(player)

    def cohorts(self):
        for league, seats in self.seats.items():
            whole = self.game.league(league).standings()
            for start in range(0, len(seats), self.size):
                yield league, start // self.size + 1, [e for e in whole if e.player in seats[start : start + self.size]]

    def ranks(self, entries):
        in_league = [entry.rank for entry in entries]
        return [(sorted(set(in_league)) if self.rules.ties == "dense" else in_league).index(r) + 1 for r in in_league]

    def moves(self):
        for league, number, entries in self.cohorts():
            level, size = self.leagues.index(league), len(entries)
            for entry in entries:
                at_or_above = sum(other.rank <= entry.rank for other in entries)
                at_or_below = sum(other.rank >= entry.rank for other in entries)
                if self.own.get(entry.player, league) != league:
                    continue
                if level < len(self.leagues) - 1 and at_or_above <= min(self.promote, (size + 1) // 2):
                    yield Move(entry.player, "up", league, number)
                elif level and at_or_below <= min(self.promote, size // 2):
                    yield Move(entry.player, "down", league, number)

    def turn(self, moves):
        for move in moves:
            self.own[move.player] = self.leagues[
                self.leagues.index(move.league) + (1 if move.direction == "up" else -1)
            ]
        self.seats.clear()

    def check(self):
        for league, number, entries in self.cohorts():
            board, ranks = self.game.cohort(league, number), self.ranks(entries)
            expected = [(rank, entry.player, entry.score) for rank, entry in zip(ranks, entries, strict=True)]
            assert rows(board.page()) == rows(board.standings()) == rows(board.between(-1e9, 1e9)) == expected
            assert rows(board.page(2, 2)) == expected[1:3]
            assert [each.board_rank for each in board.friends([entry.player for entry in entries])] == ranks
            assert board.count_between(2, 4) == sum(2 <= entry.score <= 4 for entry in entries)
            assert all(board.position_of_rank(rank) == ranks.index(rank) + 1 for rank in ranks)
            ahead = [entry for entry in entries if entry.rank < self.game.league(league).rank_for(3)]
            assert board.rank_for(3) == len({e.rank for e in ahead} if self.rules.ties == "dense" else ahead) + 1


@pytest.mark.parametrize("variant", VARIANTS)
def test_cohorts_against_a_model(clock, blocking, variant):
    rules, dice, ids = VARIANTS[variant], random.Random(variant), count()
    game = blocking.game("arena")
    game.create(**RULES | {"cohort": 5, "promote": 2, "every": "7d"} | rules)
    model, banned, players = CohortModel(game, 5, 2), set(), [f"p{n}" for n in range(16)]

    def row():
        values = {"wins": dice.randrange(2)} if "tiebreak" in rules else None
        free = [player for player in players if player not in banned]
        return Row(dice.choice(free), dice.randrange(1, 4), values, dice.choice("abc") if "rounds" in rules else None)

    for step in range(1, 241):
        player, action = dice.choice(players), dice.random()
        if action < 0.65:
            sent, league = row(), dice.choice([None] * 9 + ["mid"])
            before = league is None and game.league_of(sent.player) and game.entry(sent.player)
            result = game.submit(*sent[:2], values=sent.values, round=sent.round, league=league, id=next(ids))
            assert result.league == (league or model.own.get(sent.player, "low"))
            model.scored(sent.player, result.league)
            assert result.cohort == model.seats[result.league].index(sent.player) // 5 + 1
            assert result.rank == game.cohort(result.league, result.cohort).entry(sent.player).rank
            if before and result.previous_score is not None:
                assert (result.previous_rank, result.rank) == (before.rank, game.entry(sent.player).rank)
        elif action < 0.75:
            batch = [row() for _ in range(6)]
            game.submit_many(batch)
            for each in batch:
                model.scored(each.player, model.own.get(each.player, "low"))
        elif action < 0.82:
            player = min(banned, default=player)
            (game.unban if banned else game.ban)(player)
            banned ^= {player}
        elif action < 0.86:
            game.remove(player)
            model.own.pop(player, None)
        elif action < 0.92:
            model.own[player] = dice.choice(model.leagues)
            game.assign(player, model.own[player])
        elif "history" in rules and (own := game.history(player, 1)):
            try:
                game.void(own)
            except ConflictError as error:
                assert "begins after that time" in str(error)  # noqa: PT017
        moves = set(model.moves())
        assert set(game.moves()) == moves
        if step % 10 == 0:
            model.check()
        if step % 60 == 0:
            clock.advance(days=dice.choice([7, 14]))
            model.turn(moves)
            assert {player: game.league_of(player) for player in players if game.league_of(player)} == model.own


def test_a_change_of_rules_that_is_cut_short_is_finished_by_the_next(game):
    game.submit_many((f"p{n}", n) for n in range(9))
    with patch.object(repair, "regroup", side_effect=LookupError("cut")), pytest.raises(LookupError):
        game.create(promote=2)
    game.create(promote=2)
    assert len(game.moves()) == 6


def test_an_undo_that_only_reorders_a_tie_changes_the_moves(game):
    game.create(ties="first", mode="set", history="all")
    play(game, a=5, b=5)
    slip = game.submit("a", 3)
    game.submit("a", 5)
    game.void(slip)
    assert game.moves() == [Move("a", "up", "low", 1)]


def test_the_seats_expire_with_the_scores(game, clock):
    play(game, a=1, b=1, c=1)
    game.set_expiry(60)
    clock.advance(minutes=2)
    assert game.submit("d", 1).cohort == 1
