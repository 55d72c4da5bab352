"""Names are found however they are typed."""

import pytest

from leaderboard import Wanted

NAMES = ["Søren", "Lech Wałęsa", "José María García", "Seán O’Neill", "Sean O'Neill", "Weiß", "Þóra", "Zoe\u0308"]
NAMES += ["李雷", "Li Na", "Ёжик", "a]b-c^d\\e", "🦊", "¼mile"]
FOUND = {
    "soren": ["Søren"],
    "SØREN": ["Søren"],
    "walesa": ["Lech Wałęsa"],
    "garcia jose": ["José María García"],
    "Sean O'Neill": NAMES[3:5],
    "oneill seán": NAMES[3:5],
    "weiss": ["Weiß"],
    "thora": ["Þóra"],
    "zoë": ["Zoe\u0308"],
    "李": ["李雷"],
    "ежик": ["Ёжик"],
    "]b-c^d\\": ["a]b-c^d\\e"],
    "'": ["Sean O'Neill"],
    "fox": [],
    "¼mi": ["¼mile"],
    "jose walesa": [],
}


@pytest.mark.parametrize("are_ids", [True, False])
def test_case_accents_and_the_order_of_words_do_not_count(blocking, are_ids):
    board, names = blocking.board("b"), {name if are_ids else str(n): name for n, name in enumerate(NAMES)}
    board.submit_many(dict.fromkeys(names, 1))
    board.set_profiles({} if are_ids else {player: {"username": name} for player, name in names.items()})
    found = {text: sorted(names[match.player] for match in board.search(text)) for text in FOUND}
    assert found == {text: sorted(expected) for text, expected in FOUND.items()}


def test_redis_passes_on_few_ids_that_do_not_match(raw):
    raw.zadd("b", {f"p{n}": n for n in range(20_000)})
    pattern = Wanted("P1234").pattern().encode(errors="surrogateescape")
    assert 11 <= len(list(raw.zscan_iter("b", pattern, 5000))) < 400


def test_usernames_do_not_wait_for_a_long_search_of_ids(blocking, raw, round_trips):
    raw.eval("for n = 1, 60000 do redis.call('ZADD', 'large', n, 'p' .. n) end", 0)
    board = blocking.board("large")
    board.set_profile("p7", {"username": "Ana García"})
    assert [match.player for match in board.search("garcia")] == ["p7"]
    assert round_trips(lambda: next(board.search("garcia"))) < 8
