import functools

import pytest
from textual import events

from dashboard.live.editing.round_names import round_after, round_named
from dashboard.live.editing.session import Session
from leaderboard import AsyncLeaderboard, UnavailableError
from tests.support.servers import turn_season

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
        await viewer.sees("R3 is complete", "R3 Team" if variant == "frozen" else "R4 Team")
        assert round_scores(quiz, "R3") == {team: 100 * n for n, team in enumerate(TEAMS)}
        await viewer.type("uu5\n6\n")
        await viewer.until(lambda: [round_scores(quiz, "R3").get(team) for team in TEAMS[-3:]] == [900, 5, 6])


async def test_a_round_takes_in_the_teams_and_scores_that_others_enter(edit, blocking):
    board = blocking.board("b")
    board.create(rounds="all", mode="set", history="all")
    board.submit("Owls", 0, round="1", mode="add")
    async with edit("b") as viewer:
        await viewer.sees("Round 1 Owls:")
        board.submit_many([(team, 0, None, "1") for team in ("Larks", "Cats", "Bats")], mode="add")
        board.submit("Cats", 0, round="1")
        board.submit("Larks", -1, round="1")
        await viewer.sees("of 4")
        await viewer.type("7\n8\n")
        await viewer.sees("Round 1 is complete")
    assert round_scores(board, "1") == {"Owls": 7, "Bats": 8, "Cats": 0, "Larks": -1}


async def test_without_rounds_a_pass_also_keeps_the_order_that_it_began_with(edit, blocking):
    board = blocking.board("b")
    board.submit_many({"a": 3, "b": 2, "c": 1})
    async with edit("b") as viewer:
        await viewer.sees("a:")
        await viewer.type("-10\n20\n300\n4000\n")
        await viewer.sees("Entered 4,000")
    assert board.get_top() == [("c", 4301), ("b", 22), ("a", -7)]


async def test_a_past_season_takes_no_score_and_pasted_text_is_no_command(edit, arena, raw):
    turn_season(raw, "arena")
    arena.submit("gold0", 1)
    async with edit("arena/gold") as viewer:
        await viewer.sees("Edit")
        await viewer.press("[")
        await viewer.sees("gold3 33")
        await viewer.type("5\n")
        await viewer.sees("a past season cannot be edited")
    async with edit("arena/hall") as viewer:
        await viewer.sees("gold0:")
        viewer.app.post_message(events.Paste("xy"))
        await viewer.type("a")
        viewer.app.post_message(events.Paste("Ana\nLee"))
        await viewer.sees("New player: Ana Lee")
    assert (arena.bans(), arena.size()) == ([], 1)


async def test_an_unfinished_round_goes_on_and_another_can_be_corrected(edit, quiz):
    quiz.submit_many((team, 1, None, "R3") for team in TEAMS[:10])
    async with edit("quiz") as viewer:
        await viewer.sees("R3 Team K:")
        await viewer.type("o1\n")
        await viewer.press("g", "j")
        await viewer.type("9")
        await viewer.sees("R1 Team B: 9", "replaces 11")
        await viewer.type("\n")
        await viewer.sees("R1 Team C:", "Corrected to 9")
        assert quiz.entry("Team B").rounds == {"R1": 9, "R2": 22, "R3": 1}


async def test_after_a_typo_no_later_score_goes_to_the_wrong_team(edit, quiz):
    async with edit("quiz") as viewer:
        await viewer.sees("R3 Team A:")
        await viewer.type("1\n2x\n3\n4\n")
        await viewer.sees("Nothing was changed: '2x'")
        assert round_scores(quiz, "R3") == {"Team A": 1}
        await viewer.press("backspace", "enter")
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


async def test_an_undo_brings_back_no_joker_beside_one_that_someone_else_has_entered(edit, blocking):
    board = blocking.board("jokers")
    board.create(rounds="all", mode="set", history="all", show=["joker"])
    board.submit("ana", 14, values={"joker": 1}, round="1")
    async with edit("jokers") as viewer:
        await viewer.sees("ana:")
        await viewer.type("o1\n7\n")
        await viewer.sees("7 for ana")
        board.submit("ana", 12, values={"joker": 2}, round="2")
        await viewer.press("u")
        await viewer.sees("would have a second joker")
    assert board.entry("ana").rounds == {"1": 7, "2": 12}


async def test_a_correction_in_a_hall_keeps_the_values_of_the_players_league(edit, blocking):
    game = blocking.game("cup")
    game.create(leagues=["low", "high"], rounds="all", mode="set", tiebreak=["off"])
    game.submit("ana", 3, values={"off": 2}, round="R1")
    async with edit("cup/hall") as viewer:
        await viewer.sees("ana:")
        await viewer.type("oR1\n9\n")
        await viewer.sees("9 for ana")
    assert (game.league("low").get_score("ana"), game.league("low").entry("ana").values) == (9, {"off": 2})


@pytest.mark.parametrize(
    ("keys", "typed"),
    [
        ("1\naLate\n\n2\n3\n", {"Team A": 1, "Team B": 2, "Team C": 3, "Late": 0}),
        ("1\naLate\n8\n2\n3\n", {"Team A": 1, "Team B": 2, "Team C": 3, "Late": 8}),
        ("1\natypo\n25\nu2\n", {"Team A": 1, "Team B": 2}),
        ("1\nxyxy2\nuuu", {"Team A": 1}),
        ("1\nxy2\n", {"Team A": 1, "Team C": 2}),
        ("z1\no2\n9\noR3\n2\n3\n", {"Team A": 1, "Team B": 2, "Team C": 3}),
        ("z1\n2\n 3\n", {"Team A": 1, "Team B": 2, "Team C": 3}),
        ("1\nG2\n3\n", {"Team A": 1, "Team L": 2, "Team B": 3}),
    ],
    ids=["late team", "with a score", "undone", "bans undone", "ban", "held correction", "reveal", "scroll"],
)
async def test_whatever_comes_between_two_scores_the_turn_is_kept(edit, quiz, keys, typed):
    async with edit("quiz", size=(100, 12)) as viewer:
        await viewer.sees("R3 Team A:")
        await viewer.type(keys)
        await viewer.press("?")
        await viewer.sees("Choose the round")
    assert round_scores(quiz, "R3") == typed


async def test_a_freeze_knows_who_has_which_round_and_asks_before_another(edit, quiz):
    quiz.freeze()
    quiz.submit_many([("Team C", 9, None, "R1"), *((team, 1, None, "R3") for team in TEAMS if team != "Team C")])
    async with edit("quiz") as viewer:
        await viewer.sees("R3 Team C:")
        await viewer.type("5\n6\n")
        await viewer.sees("R3 is complete. Start another round?")
        await viewer.type("n7")
        await viewer.sees("R3 Team C: 7", "replaces a held score")
        await viewer.type("\n")
        await viewer.until(lambda: round_scores(quiz, "R3")["Team C"] == 7)
    assert round_scores(quiz, "R4") == {}


async def test_a_y_among_typed_words_answers_no_question(edit, quiz):
    quiz.freeze()
    quiz.submit_many([(team, 1, None, "R3") for team in TEAMS if team != "Team C"])
    async with edit("quiz") as viewer:
        await viewer.sees("R3 Team C:")
        await viewer.type("5\n6 Off by=12\n")
        await viewer.sees("needs its y or n first")
        await viewer.press("escape")
        await viewer.sees("Start another round?")
    assert round_scores(quiz, "R4") == {}


async def test_keys_wait_for_the_board_that_is_loading(edit, blocking):
    for name in "abc":
        blocking.board(name).submit("p", 1)
    async with edit("a", "b", "c") as viewer:
        await viewer.sees("p:")
        await viewer.type("\t35\n")
        await viewer.sees("Entered")
    assert [blocking.board(name).get_score("p") for name in "abc"] == [1, 36, 1]


@pytest.mark.parametrize("lost", ["the reply", "a later read"])
async def test_a_lost_connection_never_has_a_score_count_twice(edit, hundred, blocking, monkeypatch, lost):
    submit = AsyncLeaderboard.submit

    async def fail(*args, **options):
        if lost == "the reply":
            await submit(*args, **options)
        error = UnavailableError("no answer")
        error.uncertain = lost == "the reply"
        raise error

    async with edit("scores") as viewer:
        await viewer.sees("p1:")
        with monkeypatch.context() as patch:
            patch.setattr(*((AsyncLeaderboard, "submit") if lost == "the reply" else (Session, "position")), fail)
            await viewer.type("5\n")
            await viewer.sees("may have counted" if lost == "the reply" else "Entered 5 for p1. After that")
        await viewer.press("backspace", *["5", "enter"] * (lost == "the reply"))
        await viewer.sees("p2:")
    assert blocking.board("scores").get_score("p1") == 995


@pytest.mark.parametrize(("mode", "meanwhile", "left"), [("set", 60, 60), ("add", 60, 90), ("add", None, None)])
async def test_an_undo_without_history_keeps_what_others_did(edit, blocking, mode, meanwhile, left):
    board = blocking.board("b", rules={"mode": mode})
    board.submit("a", 30)
    async with edit("b") as viewer:
        await viewer.sees("a:")
        await viewer.type("45\n")
        await viewer.sees("Entered")
        board.submit("a", meanwhile) if meanwhile else board.reset()
        await viewer.type("u")
        await viewer.sees("Took back" if left == 90 else "someone else has changed")
    assert board.get_score("a") == left


async def test_what_could_be_misread_is_refused(edit, league, hundred, arena, blocking, monkeypatch):
    monkeypatch.setattr("dashboard.live.editing.roster.MOST_LISTED", 10)
    blocking.board("scores").set_profile("p90", {"username": "Zed"})
    for board, keys, said in (
        ("league", "21:15\n", "needs the opponent"),
        ("scores", "1:30\n", "the slowest would win"),
        ("scores", "7 500\n", "is not one score"),
        ("scores", "azed\n", "is on the board already"),
        ("arena", "asilver1\n", "plays in Silver"),
    ):
        before = blocking.board(board).standings()
        async with edit(board) as viewer:
            await viewer.sees("Edit")
            await viewer.type(keys)
            await viewer.sees(said)
        assert blocking.board(board).standings() == before


async def test_a_seasons_turn_stops_the_typing_and_starts_the_rounds_afresh(edit, blocking, raw):
    board = blocking.board("b", rules={"rounds": "all", "mode": "set", "every": "1h"})
    board.submit("a", 1, round="R7")
    async with edit("b") as viewer:
        await viewer.sees("R8 a:")
        await viewer.type("12")
        turn_season(raw, "b")
        await viewer.sees("changed while you were typing")
        await viewer.type("5\n\x1b")
        await viewer.sees("Round 1")
    assert board.size() == 0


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


@pytest.mark.parametrize(
    ("typed", "meant"), [("2", "Q 2"), ("3", "Q 3"), ("music", "Music"), ("Film", "Film"), ("Round 2", "Q 2")]
)
def test_a_round_is_found_as_people_type_it(typed, meant):
    assert round_named(typed, ("Music", "Q 2")) == meant
