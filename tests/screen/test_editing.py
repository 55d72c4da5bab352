import functools

import pytest

from dashboard.live.score_sheet import round_after, round_named

TEAMS = [f"Team {letter}" for letter in "ABCDEFGHIJKL"]


@pytest.fixture
def edit(watch):
    return functools.partial(watch, edit={})


def round_scores(board, name):
    return {entry.player: entry.rounds[name] for entry in board.standings(unfrozen=True) if name in entry.rounds}


@pytest.mark.parametrize("variant", ["plain", "low terminal", "frozen", "paused"])
async def test_a_round_of_twelve_takes_twelve_numbers_and_twelve_enters(edit, quiz, variant):
    """The scores turn the table upside down as they go in."""
    if variant == "frozen":
        quiz.freeze()
    async with edit("quiz", size=(100, 12 if variant == "low terminal" else 30)) as viewer:
        await viewer.sees("R3 Team A:")
        if variant == "paused":
            await viewer.press("p")
            await viewer.sees("paused")
        await viewer.type("".join(f"{100 * n}\n" for n in range(12)))
        await viewer.sees("R3 is complete", "R4 Team")
        assert round_scores(quiz, "R3") == {team: 100 * n for n, team in enumerate(TEAMS)}
        await viewer.type("uu5\n6\n")
        await viewer.until(lambda: [round_scores(quiz, "R3").get(team) for team in TEAMS[-3:]] == [900, 5, 6])


async def test_an_unfinished_round_goes_on_and_another_can_be_corrected(edit, quiz):
    quiz.submit_many((team, 1, None, "R3") for team in TEAMS[:10])
    async with edit("quiz") as viewer:
        await viewer.sees("R3 Team K:")
        await viewer.type("o1\n")
        await viewer.press("g", "j")
        await viewer.type("9")
        await viewer.sees("R1 Team B: 9", "replaces 11")
        await viewer.type("\n")
        await viewer.sees("R1 Team C:")
        assert quiz.entry("Team B").rounds == {"R1": 9, "R2": 22, "R3": 1}


async def test_after_a_typo_no_later_score_goes_to_the_wrong_team(edit, quiz):
    async with edit("quiz") as viewer:
        await viewer.sees("R3 Team A:")
        await viewer.type("1\n2x\n3\n4\n")
        await viewer.sees("Nothing was changed: '2x'")
        assert round_scores(quiz, "R3") == {"Team A": 1}
        await viewer.press("backspace", "backspace", "enter")
        await viewer.until(lambda: round_scores(quiz, "R3") == {"Team A": 1, "Team B": 2})


async def test_a_quiz_from_nothing(edit, blocking):
    board = blocking.board("new")
    async with edit("new") as viewer:
        await viewer.sees("Press a to add a player")
        await viewer.type("o\naOwls\n\naquiet [b]ones\n\naOWLS\n")
        await viewer.sees("Owls is on the board already", "Round 1 Owls:")
        await viewer.type("7\n4\n")
        await viewer.sees("Round 1 is complete")
    assert round_scores(board, "1") == {"Owls": 7, "quiet [b]ones": 4}
    assert (board.rules().mode, board.rules().history) == ("set", "all")


async def test_a_new_board_of_times_has_the_fastest_first(edit, blocking):
    async with edit("new") as viewer:
        await viewer.sees("Press a")
        await viewer.type("aana\n19:58\nabo\n18:10\nacy\n\n")
        await viewer.sees("1 ▲ bo 18:10", "cy needs a score")
        await viewer.type("0\n")
    assert blocking.board("new").get_top() == [("bo", 1090), ("ana", 1198)]


@pytest.mark.parametrize(
    "rules",
    [{}, {"mode": "set"}, {"mode": "best"}, {"rounds": "all", "mode": "set"}, {"rounds": 1}, {"tiebreak": ["wins"]}],
    ids=str,
)
@pytest.mark.parametrize("history", [None, "all"])
async def test_undo_puts_back_what_was_there(edit, blocking, rules, history):
    board = blocking.board("b")
    board.create(**rules, history=history)
    board.submit_many((name, score, None, "1" if "rounds" in rules else None) for name, score in (("a", 30), ("b", 20)))
    before = board.standings()
    async with edit("b") as viewer:
        await viewer.sees("a:")
        await viewer.type(f"45{' wins=2' * ('tiebreak' in rules)}\n=3\nac\n8\n")
        await viewer.sees("Entered 8 for c")
        assert board.get_score("b") in (3, 20, 23)
        assert board.get_score("a") in (45, 75)
        await viewer.type("uuu")
        await viewer.sees("Took back 45 for a")
    assert board.standings() == before


async def test_undo_asks_before_it_takes_back_someone_elses_write(edit, quiz):
    quiz.submit("Team L", 50, round="R2")
    async with edit("quiz") as viewer:
        await viewer.sees("R3")
        await viewer.type("u")
        await viewer.sees("Take back 50 for 'Team L'")
        await viewer.type("\nn")
        assert quiz.get_score("Team L") == 51
        await viewer.type("uy")
        await viewer.until(lambda: quiz.get_score("Team L") == 3)


async def test_matches(edit, league):
    async with edit("league") as viewer:
        await viewer.sees("Dev:")
        await viewer.type("mlegal 3-0 sa\t\n")
        await viewer.sees("Entered Legal 3–0 Sales")
        await viewer.type("2:2 Legal\n")
        await viewer.sees("Entered Dev 2–2 Legal")
        assert league.get_top() == [("Dev", 5), ("Sales", 4), ("Legal", 4)]
        await viewer.type("mDve 1-0 Sales\n")
        await viewer.sees("Add Dve to the table?")
        await viewer.type("nuu")
        await viewer.until(lambda: league.get_top() == [("Dev", 4), ("Sales", 4), ("Legal", 0)])
        assert league.entry("Legal").values["played"] == 2


async def test_a_ban_asks_and_can_be_undone(edit, quiz):
    async with edit("quiz") as viewer:
        await viewer.sees("Team A:")
        await viewer.type("x")
        await viewer.sees("Ban Team A? y/n")
        assert quiz.bans() == []
        await viewer.type("y")
        await viewer.until(lambda: quiz.bans() == ["Team A"])
        await viewer.type("u")
        await viewer.until(lambda: quiz.get_score("Team A") == 36)


async def test_freeze_and_reveal(edit, quiz):
    async with edit("quiz") as viewer:
        await viewer.sees("Team A:")
        await viewer.type("z777\n888\n999\n")
        await viewer.sees("frozen, 3 waiting", "a held score for Team C")
        assert "999" not in viewer.text()
        await viewer.type(" ")
        await viewer.sees("Team C is now #1", "frozen, 2 waiting")
        await viewer.type("z")
        await viewer.sees("Reveal all 2 waiting at once?")
        await viewer.type("y")
        await viewer.sees("The freeze is over", "813")


async def test_a_leagues_row_scores_in_that_league_and_a_view_changes_no_write(edit, arena):
    async with edit("arena", view={"order": "asc"}) as viewer:
        await viewer.sees("gold0:")
        await viewer.press("tab")
        await viewer.sees("silver0:")
        await viewer.type("100\n")
        await viewer.sees("silver1:")
    assert arena.league("silver").get_top(1) == [("silver0", 120)]


@pytest.mark.parametrize("settings", [None, {"except_boards": ["quiz"]}, {"takes_scores": False}], ids=str)
async def test_without_leave_no_key_enters_anything(watch, quiz, settings):
    before = quiz.history()
    async with watch("quiz", edit=settings) as viewer:
        await viewer.sees("Team A")
        await viewer.press("7", "enter", "a", "u", "y", "x", "y", "m", "o", "z")
        await viewer.sees("Around Team A")
    assert (quiz.history(), quiz.bans()) == (before, [])
    assert quiz.rules().frozen == (settings == {"takes_scores": False})


@pytest.mark.parametrize(
    ("rounds", "following"),
    [
        ((), "1"),
        (("1",), "2"),
        (("Round 9",), "Round 10"),
        (("w07",), "w08"),
        (("Music", "Film"), "3"),
        (("2", "1"), "3"),
    ],
)
def test_a_new_round_is_named_like_the_last(rounds, following):
    assert round_after(rounds) == following


@pytest.mark.parametrize(("typed", "meant"), [("2", "Q 2"), ("3", "Q 3"), ("music", "Music"), ("Film", "Film")])
def test_a_round_is_found_as_people_type_it(typed, meant):
    assert round_named(typed, ("Music", "Q 2")) == meant
