"""An export with values, rounds, data or names, imported again."""

import random

import pytest

from leaderboard import Row, Rules, own_profiles
from ranktop.results import FileError

ROUND_TRIPS = {
    "values": {"tiebreak": ["=wins", "penalty:asc"], "show": ["played"], "mode": "best", "ties": "dense"},
    "first": {"rounds": "all", "ties": "first", "mode": "set"},
    "best-rounds": {"rounds": 2, "tiebreak": ["penalty:asc"], "show": ["wins"]},
    "golf": {"rounds": 3, "order": "asc", "mode": "set", "show": ["wins"], "display": "time"},
    "league": {"matches": (2, 1, 0)},
    "league-by-wins": {"matches": (3, 1, 0), "tiebreak": ["won", "against:asc"]},
    "data": {"data": True},
}


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize("rules", ROUND_TRIPS.values(), ids=ROUND_TRIPS)
@pytest.mark.sampled
def test_an_export_imports_back_with_or_without_its_rules(ranktop, blocking, rules, form):
    board, dice = blocking.board("b"), random.Random(0)
    names, players = board.create(**rules).values, [f"p{n}" for n in range(40)]
    for home, away in (dice.sample(players, 2) for _ in range(120)):
        if "matches" in rules:
            board.submit_match(home, dice.randrange(3), away, dice.randrange(3))
        else:
            values = {name: dice.choice([0, 1, -0.5]) for name in names if dice.random() < 0.8}
            round = dice.choice(["score", "=1", "wins", "é, 2"]) if "rounds" in rules else None
            data = dice.choice([None, {"n": 1, "text": '"é"'}])
            board.submit(home, dice.choice([1, 1, 2.5, 0]), values=values, round=round, data=data)
    exported = ranktop("export", "b", "--format", form).stdout
    blocking.board("same").create(**rules)
    ranktop("import", "same", stdin=exported)
    # Nothing marks a CSV of incomplete values as an export, so it needs its rules.
    options = "--mode best --tiebreak =wins,penalty:asc --show played" * (
        form == "csv" and rules is ROUND_TRIPS["values"]
    )
    ranktop("import", "bare", *options.split(), stdin=exported)

    def standings(name):
        found = blocking.board(name).page(1, 99)
        return [(e.rank, e.player, e.score, e.values, list(e.rounds.items()), len(e.dropped), e.data) for e in found]

    assert standings("same") == standings("bare") == standings("b")


@pytest.mark.parametrize(
    "content",
    [
        "rank,player,score,country,age\n1,ana,5,NO,30\n",
        "rank,player,score,notes\n1,ana,5,\n",
        "rank,player,score,bonus\n1,ana,5,1\n1,ana,0,2\n",
        "rank,player,score,data\n1,ana,5,{oops\n",
    ],
)
def test_a_file_that_only_starts_like_an_export_is_read_as_any_other(read, content):
    assert (read(content, new={})[0], read.plan.rules) == (("ana", 5), Rules())


def test_an_exports_names_go_only_into_a_boards_own_profiles(read):
    for rules, names in (
        (Rules(), {}),
        (Rules(profiles="user:"), {}),
        (Rules(profiles=own_profiles("b")), {"a": "Ana"}),
    ):
        read("rank,player,score,username\n1,a,5,Ana\n", rules)
        assert read.results.names == names


@pytest.mark.parametrize(
    "content",
    [
        "Rank, Player ,SCORE,wins,Counted,a,b,Remarks\n1.0,ana,5,1,1.0,5,3,checked\n2.0,bo,5,0,1.0,,5,\n",
        '[{"dropped": ["b"], "rounds": {"a": 5, "b": 3}, "values": {"wins": 1}, "score": 5, "rank": 1, "player":"ana"},'
        '{"dropped": [], "rounds": {"b": 5}, "values": {"wins": 0}, "score": 5, "player": "bo", "rank": 2}]',
    ],
    ids=["csv", "json"],
)
def test_an_export_that_was_saved_again_keeps_its_meaning(read, content):
    read(content, new={})
    assert read.plan.rules == Rules(mode="set", rounds=1, tiebreak=("wins",), history="all")
    assert read.results.submissions[0] == [
        Row("ana", 5, None, "a"),
        Row("ana", 3, None, "b"),
        Row("ana", 0, {"wins": 1}),
    ]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("rank,player,score,counted,a,Total\n1,ana,5,,5,5\n", "line 2: its rounds do not add up"),
        ("a,counted,score,player,rank\n5,1,5,ana,1\n", "no longer follow 'counted'"),
    ],
)
def test_an_export_whose_rounds_were_changed_is_refused(read, content, said):
    with pytest.raises(FileError, match=said):
        read(content, new={})


@pytest.mark.parametrize("ranks", [("1E+00", "2E+00"), ("", ""), ("first", "second")])
@pytest.mark.parametrize(("scores", "order"), [((9, 5), "desc"), ((5, 9), "asc")])
def test_without_readable_ranks_the_rows_show_the_order(read, ranks, scores, order):
    rows = (f"{rank},p{score},{score},1,{score}\n" for rank, score in zip(ranks, scores, strict=True))
    read("rank,player,score,counted,a\n" + "".join(rows), new={})
    assert read.plan.rules.order == order


def test_an_inherited_set_is_exported_as_top_shows_it(ranktop, raw):
    raw.zadd("runs", {"1": 95.5, "2": 61})
    raw.hset("user:2", "nick", "Ana")
    assert ranktop("export", "runs", "--order", "asc").stdout.split()[1:] == ["1,2,61", "2,1,95.5"]
    view = "--order", "asc", "--display", "time", "--names", "user:{id}", "--name-field", "nick"
    assert "Ana" in ranktop("export", "runs", *view).stdout.split()[1]
    assert "| 1:01.0 | Ana |" in " ".join(ranktop("export", "runs", *view, "--format", "md").stdout.split())
    assert "No names were found" in ranktop("export", "runs", "--names", "user:{id}").stderr
    raw.delete("user:2")
