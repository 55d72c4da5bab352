"""The sums of competitions, with no server. The seeded tests compare them with slow, plain versions in fractions."""

import random
import statistics
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from openskill.models import PlackettLuce

from leaderboard import InvalidInputError, LeaderboardError, MatchRow, Row, Rules, scoring
from leaderboard.scoring import Format

H2H = Rules(matches=(3, 1, 0), tiebreak=("head-to-head",))
RACE = Rules(order="asc")
SWISS = ("buchholz", "buchholz-cut1", "sonneborn-berger")


def places(table):
    return [(entry.place, entry.player, entry.score) for entry in table.entries]


def order(results, format):
    return " ".join(f"{entry.rank}{entry.player}" for entry in scoring.standings(results, format))


def matches(text):
    """Each is written as a2-1b."""
    return [MatchRow(each[0], int(each[1]), each[4], int(each[3])) for each in text.split()]


def rounds(data=None, **players):
    return [
        Row(player, score, None, str(n), (data or {}).get(player))
        for player, scores in players.items()
        for n, score in enumerate(scores, 1)
        if score is not None
    ]


def clubs(**members):
    return [Row(f"{club}{n}", score, data={"Club": club}) for club in members for n, score in enumerate(members[club])]


def test_head_to_head_comes_before_difference_and_says_so():
    first, second, *_ = scoring.standings(matches("a1-0b b5-0c c0-0d"), H2H)
    assert (first.player, first.notes["why"]) == ("a", "ahead of b on head-to-head")
    assert (second.player, second.notes["why"]) == ("b", "behind a on head-to-head")
    assert order(matches("a1-0b b5-0c c0-0d"), replace(H2H, tiebreak=("difference", "head-to-head"))) == "1b 2a 3d 4c"


def test_head_to_head_is_applied_again_to_those_still_level():
    # Among a, b and c, c is parted on goals. Then a's win over b decides, though b has beaten d by more.
    assert order(matches("a2-1b b2-1c c1-0a a1-0d b9-0d c1-0d"), H2H) == "1b 2c 3a 4d"
    assert order(matches("a1-0b b2-1c c2-1a a1-0d b9-0d c1-0d"), H2H) == "1c 2a 3b 4d"


def plain_head_to_head(players, played):
    def tally(player, among):
        sides = [
            (m[1], m[3]) if m[0] == player else (m[3], m[1]) for m in played if {m[0], m[2]} <= among and player in m
        ]
        return sum(3 * (a > b) + (a == b) for a, b in sides), sum(a - b for a, b in sides), sum(a for a, _ in sides)

    def key(player, level):
        still = {other for other in level if tally(other, level) == tally(player, level)}
        return () if still == level else (tally(player, level), *key(player, still))

    whole = {player: tally(player, players) for player in players}
    return {p: (whole[p][0], key(p, {o for o in players if whole[o][0] == whole[p][0]}), whole[p][1:]) for p in players}


@pytest.mark.parametrize("seed", range(5))
def test_head_to_head_in_any_group(seed):
    chance = random.Random(seed)
    for _ in range(60):
        pairs = list(combinations("abcdef"[: chance.randint(3, 6)], 2)) * chance.randint(1, 2)
        played = [MatchRow(a, chance.randrange(3), b, chance.randrange(2)) for a, b in pairs]
        keys = plain_head_to_head({side for pair in pairs for side in pair}, played)
        expected = {player: 1 + sum(other > key for other in keys.values()) for player, key in keys.items()}
        assert {entry.player: entry.rank for entry in scoring.standings(played, H2H)} == expected


def test_overtime_has_points_of_its_own():
    played = [
        MatchRow("a", 3, "b", 2, kind="overtime"),
        MatchRow("c", 1, "d", 0),
        MatchRow("e", 0, "a", 0, kind="fixture"),
    ]
    table = scoring.table(played, Rules(matches=(3, 2, 1, 0)))
    assert {e.player: (e.score, e.values["played"]) for e in table.entries} == {
        "c": (3, 1), "a": (2, 1), "b": (1, 1), "d": (0, 1), "e": (0, 0),
    }  # fmt: skip


def swiss(games):
    table = scoring.table(games, scoring.chess(Rules(rounds="all", tiebreak=SWISS)))
    return {entry.player: (entry.score, *(entry.values[name] for name in SWISS)) for entry in table.entries}


def test_the_tie_breaks_of_a_swiss_with_every_kind_of_unplayed_round():
    games = [
        MatchRow("a", 1, "b", 0, 1),
        MatchRow("c", 0.5, "d", 0.5, 1),
        MatchRow("e", 1, "", 0, 1, kind="bye"),
        MatchRow("a", 1, "e", 0, 2, kind="forfeit"),
        MatchRow("c", 0, "b", 1, 2),
        MatchRow("d", 0.5, "", 0.5, 2, kind="bye"),
        MatchRow("e", 0.5, "d", 0.5, 3),
        MatchRow("a", 0, "b", 0, 3, kind="forfeit"),
    ]
    # c withdrew after two rounds, and so counts as 1 for opponents.
    assert swiss(games) == {
        "a": (2, 1 + 2 + 2, 1 + 2, 1 + 2),
        "b": (1, 2 + 1 + 1, 2 + 1, 1),
        "c": (0.5, 1.5 + 1 + 0.5, 1.5 + 1, 0.75),
        "d": (1.5, 1 + 1.5 + 1.5, 1 + 1.5, 0.5 + 0.75 + 0.75),
        "e": (1.5, 1.5 + 1.5 + 1.5, 3, 1.5 + 0.75),
    }
    assert swiss(games[::-1]) == swiss(games)


def test_a_bye_with_no_points_in_the_last_round_is_a_withdrawal():
    games = [MatchRow("a", 1, "b", 0, 1), MatchRow("b", 0, "", 1, 2, kind="bye"), MatchRow("a", 1, "c", 0, 2)]
    assert swiss(games)["a"][1] == 0.5


def test_countback():
    rules = Rules(order="asc", rounds="all", tiebreak=("countback",))
    assert order(rounds(g=[1, 4, 4], t=[3, 3, 3], u=[4, 1, 4]), rules) == "1g 1u 3t"
    assert order(rounds(a=[9, 1, 2], b=[9, 0, 2]), Rules(rounds=2, tiebreak=("countback",))) == "1a 2b"


def test_under_points_countback_compares_places_that_score_nothing():
    series = Format(Rules(rounds="all", tiebreak=("countback",)), score=[scoring.points_by_place([5], RACE)])
    assert order(rounds(a=[30, 33], b=[32, 30], c=[31, 31], d=[33, 32]), series) == "1b 2a 3c 4d"


def test_a_value_wins_over_the_tie_break_of_its_name():
    rows = [Row("a", 1, {"countback": 1}), Row("b", 1, {"countback": 2})]
    assert order(rows, Rules(tiebreak=("countback:asc",))) == "1a 2b"


SERIES = Format(Rules(rounds=2, mode="set"), score=[scoring.points_by_place([10, 8, 6], RACE)], notes=["Sex"])
RUNNERS = {"a": {"Sex": "F", "Club": "x"}, "b": {"Sex": "M", "Club": "x"}, "c": {"Sex": "F", "Club": "y"}, "d": {}}
RACES = rounds(RUNNERS, a=[20, 21, None], b=[19, 21, 19], c=[21, 20, None], d=[22, 23, 18])


def test_a_series_counts_the_best_places_and_shares_those_of_equal_times():
    table = scoring.table(RACES, SERIES)
    assert places(table) == [(1, "b", 18), (2, "c", 16), (2, "a", 16), (4, "d", 10)]
    assert (table.entries[0].rounds, table.entries[0].dropped) == ({"1": 10, "2": 8, "3": 8}, ("3",))
    assert (table.entries[0].notes, table.rules.round_names) == ({"Sex": "M"}, ("1", "2", "3"))


def test_in_a_category_places_are_counted_within_it():
    tables = scoring.categories(RACES, SERIES, "Sex")
    assert {name: places(table) for name, table in tables.items()} == {
        "F": [(1, "c", 18), (1, "a", 18)],
        "M": [(1, "b", 20)],
    }
    assert list(scoring.categories(RACES, SERIES, "Sex", "Club")) == ["F x", "F y", "M x"]


def test_a_result_with_no_category_counts_for_its_players_own():
    rows = [Row("a", 1, data={"Age": "U11"}), Row("a", 2), Row("b", 4, data={"Age": "U9"}), Row("c", 8)]
    rows += [Row("b", 16, data={"Age": "U11"}), Row("b", 32)]
    tables = scoring.categories(rows, Rules(), "Age")
    assert [(name, places(table)) for name, table in tables.items()] == [
        ("U9", [(1, "b", 4)]),
        ("U11", [(1, "b", 16), (2, "a", 3)]),
    ]


def test_a_guest_has_no_place_and_takes_no_points_from_others():
    table = scoring.table(RACES, replace(SERIES, unranked=["b"]))
    assert places(table) == [(1, "c", 18), (1, "a", 18), (3, "d", 16), (None, "b", 18)]
    assert places(scoring.teams(RACES, replace(SERIES, unranked=["b"]), "Club")) == [(1, "y", 18), (1, "x", 18)]


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("sum", [("a", 0.6), ("b", 0.5)]),
        ("average", [("b", 0.5), ("a", 0.2)]),
        ("best:2", [("b", 0.5), ("a", 0.5)]),
        ("nth:2", [("a", 0.2), ("b", 0.5)]),
    ],
)
def test_a_teams_score(score, expected):
    table = scoring.teams([*clubs(a=[0.1, 0.2, 0.3], b=[0.5]), Row("loner", 9)], Rules(), "Club", score)
    assert [(entry.player, entry.score) for entry in table.entries] == expected


@pytest.mark.parametrize(
    ("score", "winners"), [("sum", "bac"), ("best:3", "bac"), ("nth:3", "bac"), ("average", "cab")]
)
def test_where_the_lowest_wins_a_team_gains_nothing_by_lacking_members(score, winners):
    table = scoring.teams(clubs(a=[30, 30], b=[31, 32, 33], c=[20]), RACE, "Club", score)
    assert "".join(entry.player for entry in table.entries) == winners


def test_a_team_lists_its_members_and_marks_those_who_count():
    (entry,) = scoring.teams(clubs(a=[1, 3, 2]), Format(names={"a1": "Ana"}), "Club", "best:2").entries
    assert [tuple(each.values()) for each in entry.notes["members"]] == [
        ("Ana", 3, True),
        ("a2", 2, True),
        ("a0", 1, False),
    ]
    (entry,) = scoring.teams(clubs(a=range(130)), Rules(), "Club").entries
    assert (len(entry.notes["members"]), entry.notes["more"]) == (100, 30)


def test_with_rounds_a_team_is_scored_in_each_and_a_transfer_leaves_results_behind():
    rows = rounds({"a": {"Club": "x"}, "b": {"Club": "x"}}, a=[None, 1, 5], b=[None, 4, 2])
    rows = [Row("c", 7, None, "1", {"Club": "y"}), *rows, Row("c", 9, None, "3", {"Club": "x"})]
    table = scoring.teams(rows, Rules(rounds="all"), "Club", "best:1")
    assert [(e.player, e.score, e.rounds) for e in table.entries] == [("x", 13, {"2": 4, "3": 9}), ("y", 7, {"1": 7})]
    assert table.rules.round_names == ("1", "2", "3")


def test_a_round_in_which_a_team_was_incomplete_does_not_count():
    rows = rounds({p: {"Club": p[0]} for p in ("x1", "x2", "y1", "y2")}, x1=[1, 1], x2=[2, None], y1=[3, 2], y2=[4, 3])
    table = scoring.teams(rows, Rules(rounds="all", order="asc"), "Club", "best:2")
    assert [(e.player, e.rounds) for e in table.entries] == [("y", {"1": 7, "2": 5}), ("x", {"1": 3})]


def test_averages_rounding_and_adjustments():
    rows = rounds(a=[1, 2, 2], b=[1.6, 1.7, None], c=[0, 1.7, 1.6])
    average = Format(Rules(rounds="all"), total=scoring.average)
    assert places(scoring.table(rows, average)) == [(1, "a", 1.66666666666667), (2, "b", 1.65), (3, "c", 1.1)]
    assert places(scoring.table(rows, replace(average, precision=1))) == [(1, "b", 1.7), (1, "a", 1.7), (3, "c", 1.1)]
    best = scoring.table(rows, replace(average, rules=Rules(rounds=2), adjust={"a": -0.35}))
    assert [(e.rank, e.score, e.values) for e in best.entries if e.player == "a"] == [(1, 1.65, {"adjustment": -0.35})]
    assert places(scoring.table([("a", 1), ("a", 2), ("b", 2.675)], Format(total=scoring.average, precision=2))) == [
        (1, "b", 2.68),
        (2, "a", 1.5),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_equal_means_of_marks_tie(seed):
    chance = random.Random(seed)
    for _ in range(300):
        marks = [chance.randrange(50, 100) for _ in range(chance.randint(3, 7))]
        exact = Fraction(sum(sorted(marks)[1:-1]), 10 * (len(marks) - 2))
        assert scoring.trimmed_mean([mark / 10 for mark in marks], 1) == float(f"{float(exact):.15g}")


def test_a_joker_doubles_its_round():
    rows = rounds({"o": {"joker": "2"}, "b": {"joker": "1"}}, o=[5, 10], b=[3, 13])
    assert places(scoring.table(rows, Format(Rules(rounds="all"), score=[scoring.joker()]))) == [
        (1, "o", 25),
        (2, "b", 19),
    ]


def test_elo_in_the_order_played():
    ratings, played = {}, matches("a1-0b b2-2c c0-3a a0-1b")
    for home, scored, away, conceded, *_ in played:
        first, second = ratings.get(home, 1200), ratings.get(away, 1200)
        gain = 20 * (
            (scored > conceded)
            + (scored == conceded) / 2
            - 10 ** (first / 400) / (10 ** (first / 400) + 10 ** (second / 400))
        )
        ratings |= {home: first + gain, away: second - gain}
    entries = scoring.standings([*played, MatchRow("a", 1, "d", 0, kind="forfeit")], scoring.elo(k=20, start=1200))
    assert {entry.player: entry.score for entry in entries} == pytest.approx(ratings, abs=1e-9)
    assert entries[0].values == {"played": 3, "won": 2, "drawn": 0, "lost": 1}
    assert [e.score for e in scoring.standings(matches("a1-0b"), Rules(scoring="elo"))] == [1516, 1484]


def test_openskill_for_teams_and_for_games_of_many_players():
    model = PlackettLuce()
    (a, b), (c,), (d,) = model.rate(
        [[model.rating(), model.rating()], [model.rating()], [model.rating()]], ranks=[2, 1, 2]
    )
    (a,), (c,) = model.rate([[a], [c]])
    rows = [Row("a", 2, None, "1", {"Side": "x"}), Row("b", 2, None, "1", {"Side": "x"}), Row("c", 1, None, "1")]
    rows += [Row("d", 2, None, "1"), Row("a", 1, None, "2"), Row("c", 2, None, "2"), Row("alone", 1, None, "3")]
    entries = scoring.standings(rows, scoring.openskill(RACE, "Side"))
    assert {e.player: (e.score, e.values["mu"], e.values["sigma"]) for e in entries} == {
        name: (each.ordinal(), each.mu, each.sigma) for name, each in zip("abcd", (a, b, c, d), strict=True)
    }


def submissions(text):
    """Each is written as team,problem,seconds,verdict."""
    parts = (each.split(",") for each in text.split())
    return [Row(team, int(seconds), None, problem, {"verdict": verdict}) for team, problem, seconds, verdict in parts]


def test_icpc():
    log = submissions(
        "a,B,3659,OK a,B,60,WA a,B,70,CE a,B,4000,TLE a,A,10,WA b,B,4859,accepted c,A,5,RTE d,B,3600,AC d,B,0,WA"
    )
    table = scoring.table(log, scoring.icpc())
    assert [(e.rank, e.player, e.score, e.values["penalty"]) for e in table.entries] == [
        (1, "d", 1, 80),
        (1, "a", 1, 80),
        (3, "b", 1, 80),
        (4, "c", 0, 0),
    ]
    assert table.entries[2].notes == {"why": "behind a on last accept"}
    assert scoring.standings(log, scoring.icpc(penalty=5))[0].values == {"penalty": 65}


@pytest.mark.parametrize(("solvers", "worth"), [(1, 500), (2, 499), (11, 400), (20, 139), (21, 100), (40, 100)])
def test_a_challenge_is_worth_less_with_each_solver(solvers, worth):
    log = [Row(f"p{n}", 0, round="heap") for n in range(solvers)] * 2
    entries = scoring.standings([Row("late", 0, None, "heap", {"verdict": "false"}), *log], scoring.dynamic())
    assert [(e.rank, e.player, e.score) for e in entries] == [
        *((n + 1, f"p{n}", worth) for n in range(solvers)),
        (solvers + 1, "late", 0),
    ]


def test_a_category_of_a_contest_has_the_whole_fields_scores():
    log = [Row(player, 0, None, "heap", {"Year": player[0]}) for player in ("x1", "y1", "y2")]
    assert places(scoring.categories(log, scoring.dynamic(decay=2), "Year")["x"]) == [(1, "x1", 100)]


def test_a_function_of_ones_own_for_each_stage():
    format = Format(
        Rules(tiebreak=("alphabet",)),
        select=lambda result: result.score > 0,
        score=[lambda results: [each._replace(score=min(each.score, 10)) for each in results]],
        total=scoring.of_scores(statistics.median),
        tiebreaks={"alphabet": lambda level, field: {player: -ord(player) for player in level}},
    )
    assert order([("b", 50), ("b", 10), ("b", 1), ("a", 0), ("a", 11), ("c", 3)], format) == "1a 2b 3c"


@pytest.mark.parametrize("seed", range(4))
def test_a_format_with_nothing_but_rules_gives_what_a_board_would(seed):
    chance = random.Random(seed)
    for _ in range(50):
        rules = Rules(
            order=chance.choice(["asc", "desc"]),
            mode=chance.choice(["add", "set", "best"]),
            ties=chance.choice(["shared", "dense", "first"]),
            rounds=chance.choice([None, "all", 2]),
            tiebreak=chance.choice([(), ("t",), ("t:asc",)]),
        )
        rows = [
            Row(
                chance.choice("abcdefgh"),
                chance.choice([0.1, 0.2, 0.3, 2 / 3, -1, 0.25]),
                {"t": chance.randrange(2)} if rules.tiebreak and chance.random() < 0.7 else None,
                chance.choice("xyz") if rules.rounds else None,
            )
            for _ in range(chance.randrange(25))
        ]
        as_a_table = [replace(entry, notes={}) for entry in scoring.table(rows, rules).entries]
        assert as_a_table == scoring.standings(rows, rules)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: scoring.table([("a", float("nan"))]), "row 1"),
        (lambda: scoring.table([("a", 1), "b"]), "row 2"),
        (lambda: scoring.table([Row("a", 1), *matches("a1-0b")]), "not both"),
        (lambda: scoring.table(matches("a1-0a"), H2H), "both sides"),
        (lambda: scoring.table(matches("a1-0b")), "need the rule matches"),
        (lambda: scoring.table([("a", 1)], H2H), "needs matches"),
        (lambda: scoring.table(matches("a1-1b"), Rules(matches=(3, 2, 1, 0))), "cannot end level"),
        (lambda: scoring.table([("a", 1)], Rules(rounds="all")), "must name its round"),
        (lambda: scoring.table([("a", 1)], scoring.elo()), "openskill"),
        (lambda: scoring.table([("a", 1), ("a", 2)], scoring.openskill()), "two results"),
        (lambda: scoring.table([("a", 1)], scoring.icpc()), "name its problem"),
        (lambda: scoring.teams([("a", 1)], Rules(), "Club", "best"), "best:N"),
        (lambda: scoring.teams(matches("a1-0b"), H2H, "Club"), "not matches"),
        (lambda: scoring.trimmed_mean([1, 2], 1), "leaves none"),
        (lambda: scoring.dynamic(decay=0), "decay above 0"),
        (lambda: scoring.standings([], Rules(scoring="eloo")), "did you mean 'elo'"),
        (lambda: scoring.standings([], Rules(scoring="elo:q=1")), "k=32"),
    ],
)
def test_what_does_not_fit_is_refused(call, message):
    with pytest.raises(InvalidInputError, match=message):
        call()


def test_any_stage_can_follow_points_by_place():
    by_place = scoring.points_by_place([10, 8])
    results = rounds({"b": {"joker": "1"}}, a=[7], b=[5])
    doubled = Format(Rules(rounds="all"), score=[by_place, scoring.joker()])
    assert places(scoring.table(results, doubled)) == [(1, "b", 16), (2, "a", 10)]
    with_own_values = [*results, Row("a", 0, {"x": 1})]
    assert order(with_own_values, Format(Rules(rounds="all", show=("x",)), score=[by_place])) == "1a 2b"


def test_teams_score_points_by_place_in_a_single_race():
    results = [Row(player, score, data={"Club": club}) for player, score, club in [("a", 3, "X"), ("b", 2, "Y")]]
    format = Format(score=[scoring.points_by_place([10, 8])])
    assert places(scoring.teams(results, format, "Club")) == [(1, "X", 10), (2, "Y", 8)]


def test_zero_names_a_team_as_any_other_number_does():
    results = [Row(player, 9 - n // 2, round="g", data={"side": n // 2}) for n, player in enumerate("abcd")]
    assert places(scoring.teams(results, Rules(), "side")) == [(1, "0", 18), (2, "1", 16)]
    assert list(scoring.categories(results, Rules(), "side")) == ["0", "1"]
    assert scoring.standings(results, Format(notes=["side"]))[0].notes == {"side": "0"}
    named = [row._replace(data={"side": f"team {row.data['side']}"}) for row in results]
    assert scoring.standings(results, scoring.openskill(side="side")) == scoring.standings(
        named, scoring.openskill(side="side")
    )


@pytest.mark.parametrize("rules", [Rules(members=2), Rules(members="average"), Rules(members="all", order="asc")])
def test_a_table_of_members_is_what_a_board_would_show(rules):
    results = [
        Row("owls", 5, member="a"),
        Row("owls", 3, member=7),
        Row("owls", 1, member="c"),
        Row("bats", 6, member="d"),
    ]
    expected = [(each.rank, each.player, each.score, each.values) for each in scoring.standings(results, rules)]
    assert [(e.rank, e.player, e.score, e.values) for e in scoring.table(results, rules).entries] == expected
    with pytest.raises(InvalidInputError, match="must name its member"):
        scoring.table([Row("owls", 5)], rules)


def test_a_joker_needs_scores():
    with pytest.raises(InvalidInputError, match="not matches"):
        scoring.table(matches("a1-0b"), Format(H2H, score=[scoring.joker()]))


def test_a_forfeit_by_both_sides_is_two_losses_with_points_for_overtime_too():
    table = scoring.table([MatchRow("a", 0, "b", 0, kind="forfeit")], Rules(matches=(3, 2, 1, 0)))
    assert [(each.score, each.values["lost"]) for each in table.entries] == [(0, 1), (0, 1)]


@pytest.mark.parametrize("rule", [{"cap": 1}, {"attempts": 1}, {"attempts": 2}, {"min_score": 4}, {"max_score": 5}])
@pytest.mark.parametrize("rows", [[("a", 5), ("b", 3)], [("a", 5), ("b", 4), ("a", 6)]])
def test_a_table_keeps_the_limits_that_standings_keep(rule, rows):
    def outcome(entries_of):
        try:
            return [(each.player, each.score, each.values) for each in entries_of(rows, Rules(**rule))]
        except LeaderboardError as error:
            return repr(error)

    assert outcome(lambda *given: scoring.table(*given).entries) == outcome(scoring.standings)
