"""A mistyped name does not make a new player or board in silence."""

import pytest

from ranktop import near_matches


def test_submit_says_what_is_new(ranktop, blocking):
    blocking.board("quiz").submit("Les Quizerables", 5)
    assert ranktop("submit", "quiz", "Les Quizerables", 7).stderr == ""
    assert ranktop("submit", "quiz", "Les Quizerable", 7).stderr == (
        "'Les Quizerable' is a new player; did you mean 'Les Quizerables'?\n"
    )
    assert ranktop("submit", "quizz", "Owls", 7).stderr == "'quizz' is a new board; did you mean 'quiz'?\n"


def test_import_and_ban_give_the_near_match_too(ranktop, blocking):
    blocking.board("quiz").submit("cheater", 5)
    assert "new board; did you mean 'quiz'?" in ranktop("import", "Quiz", stdin="a,1\n").stderr
    assert "had no score there; did you mean 'cheater'?" in ranktop("ban", "quiz", "cheatr").stderr


@pytest.mark.parametrize(("name", "match"), [("ANA", "ana"), ("week 1", "week1"), ("week2", None), ("zed", None)])
def test_what_counts_as_near(name, match):
    assert near_matches.closest(name, ["ana", "week1", name]) == match


def test_a_large_board_is_not_read_whole(blocking, raw):
    raw.zadd("b", {"Les Quizerables": -1} | {f"p{n}": n for n in range(3 * near_matches.TOP_PLAYERS)})
    for typo in ("Les Quizerable", "Les Quizerabels", "les quizerables", "Les Quiserables", "LesQuizerables"):
        assert near_matches.player_hint(blocking.board("b"), typo) == "; did you mean 'Les Quizerables'?"
    # Two slips away, and below the players that are read.
    assert near_matches.player_hint(blocking.board("b"), "Les Quiserable") == "."


def test_a_server_with_too_many_keys_to_scan(url, raw, monkeypatch):
    raw.zadd("pub-quiz", {"a": 1})
    for limit in ("SCAN_SECONDS", "LOOKUP_SECONDS"):
        monkeypatch.setattr(near_matches, limit, 60)
    assert "did you mean 'pub-quiz'?" in near_matches.new_board(url, "pubquizz")
    monkeypatch.setattr(near_matches, "SCAN_SECONDS", 0)
    assert near_matches.new_board(url, "pubquizz") == "'pubquizz' is a new board."
    assert "did you mean 'pub-quiz'?" in near_matches.new_board(url, "pub-quizz")
