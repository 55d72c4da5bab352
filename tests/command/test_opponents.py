"""Head-to-head and ratings on stored boards, through the command."""


def test_a_league_with_head_to_head(ranktop, blocking, tmp_path):
    (path := tmp_path / "group.csv").write_text("Home,Result,Away\nAsh,1-0,Birch\nBirch,5-0,Cedar\n")
    created = ranktop("create", "group", "--matches", "3,1,0", "--tiebreak", "head-to-head").stdout
    assert "head_to_head" not in created
    ranktop("import", "group", path, "--match", "Home,Result,Away")
    group = blocking.board("group")
    assert group.page()[0].notes == {"why": "ahead of Birch on head-to-head"}
    assert ranktop("match", "group", "Cedar", "1-0", "Ash").stdout.split()[10:13] == ["3", "Cedar", "3"]
    assert group.page()[0].player == "Birch"
    assert "the match Cedar 1-0 Ash" in ranktop("undo", "group").stdout
    assert group.page()[0].player == "Ash"
    assert "cannot be frozen" in ranktop("freeze", "group", status=1).stderr


def test_a_ladder_with_elo(ranktop, blocking):
    assert "from a file" in ranktop("create", "ladder", "--scoring", "icpc", status=1).stderr
    ranktop("create", "ladder", "--scoring", "elo:k=20")
    ranktop("match", "ladder", "ana", "2-1", "bo", "--round", "final")
    assert ranktop("match", "ladder", "ana", "1-1", "cy").stdout.split()[7:10] == ["1", "ana", "1,509.71"]
    assert "for 2" in ranktop("history", "ladder").stdout
    assert "ranktop match" in ranktop("submit", "ladder", "ana", 5, status=1).stderr
    first = blocking.board("ladder").history("bo")[0]
    assert "the match ana 2-1 bo" in ranktop("undo", "ladder", first.id).stdout
    assert blocking.board("ladder").get_top() == [("cy", 1500), ("ana", 1500)]
    ranktop("create", "ranked", "--scoring", "openskill")
    assert ranktop("match", "ranked", "ana", "1-0", "bo").stdout.split()[7:11] == ["ana", "3.44", "27.64", "8.07"]


def test_a_match_for_a_finished_table_is_refused_as_that(ranktop, tmp_path):
    (path := tmp_path / "games.csv").write_text("Home,Result,Away,Round\nana,1-0,bo,1\n")
    ranktop("import", "ladder", path, "--scoring", "elo", "--round", "Round")
    assert "finished table" in ranktop("match", "ladder", "ana", "1-0", "bo", status=1).stderr


def test_an_import_into_a_ladder_says_that_dates_only_order_it(ranktop):
    games = "Date,Winner,Loser\n2020-01-02,ana,bo\n"
    assert "dates only order" in ranktop("import", "ladder", "--scoring=elo", "--time=Date", stdin=games).stderr


def test_replacing_a_ladder_names_the_matches_that_the_input_lacks(ranktop, blocking):
    games = "Home,Result,Away\nbo,2-1,ana\n"
    ranktop("import", "ladder", "--scoring=elo", stdin=games)
    assert "discarded" not in ranktop("import", "ladder", "--replace", "--dry-run", stdin=games).stderr
    blocking.board("ladder").submit_match("cy", 3, "ana", 0)
    assert "discarded (1): 'ana 0-3 cy'." in ranktop("import", "ladder", "--replace", "--dry-run", stdin=games).stderr
