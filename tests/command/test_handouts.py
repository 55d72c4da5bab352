"""`export` as a workbook, a page and Markdown, and its fast way for plain boards."""

import html.parser
import io
import json
import subprocess
import zipfile
from datetime import timedelta

import pytest
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from leaderboard import Row
from ranktop import output, standings_output
from tests.support.terminal import RANKTOP, limited

TITLE = "<b>Q&A</b> *night*"
NAMES = [
    "=1+1",
    "<script>x</script>",
    "a|b\\",
    "[x](http://y) www.z.com",
    "007",
    "<r><t>1</t></r>",
    "👩‍🚀 `c` _d_ &amp;",
]


@pytest.fixture
def quiz(blocking):
    board = blocking.board("quiz")
    board.create(rounds=1, mode="set", show=["<i>"], title=TITLE)
    board.submit_many(Row(name, 10 - n, {"<i>": n}, "@one", {"secret": "s3"}) for n, name in enumerate(NAMES))
    board.submit(NAMES[0], 1, round="two")
    return board


def exported(url, board, form):
    return subprocess.check_output([RANKTOP, "export", board, "--format", form, "--url", url])


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(text)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts += [text] * bool(text.strip())


@pytest.mark.parametrize("form", ["html", "md"])
def test_a_page_has_the_title_values_and_rounds_as_text(url, quiz, form):
    text = exported(url, "quiz", form).decode()
    page = Page(text if form == "html" else MarkdownIt("gfm-like").render(text))
    own = {"html", "head", "meta", "title", "style", "body", "h1", "p", "table", "thead", "tbody", "tr", "th", "td"}
    assert page.tags <= own | {"div"}
    assert {TITLE, *NAMES} <= set(page.texts)
    first = page.texts.index("Rank")
    assert page.texts[first : first + 12] == [
        "Rank",
        "Player",
        "Score",
        "<i>",
        "@one",
        "two",
        "1",
        "=1+1",
        "10",
        "0",
        "10",
        "(1)",
    ]
    assert "s3" not in text


def test_a_workbook_has_no_formulas_and_imports_again(url, ranktop, blocking, quiz, tmp_path):
    content = exported(url, "quiz", "xlsx")
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert (rows[0][0], [row[1] for row in rows[3:]]) == (TITLE, NAMES)
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    (path := tmp_path / "quiz.xlsx").write_bytes(content)
    ranktop("import", "copy", path)
    assert [(e.player, e.score, e.rounds) for e in blocking.board("copy").page()] == [
        (e.player, e.score, e.rounds) for e in quiz.page()
    ]


def test_times_are_durations_and_a_freeze_keeps_its_secrets(url, blocking):
    board = blocking.board("laps", rules={"order": "asc", "mode": "best", "display": "time"})
    board.submit("ana", 96.012)
    board.freeze()
    board.submit("ana", 50)
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(exported(url, "laps", "xlsx")))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows[1][0] == "Frozen · Fastest time wins; each player's best counts"
    assert [rows[0][0], rows[3]] == ["laps", [1, "ana", timedelta(seconds=96.012)]]


@pytest.mark.parametrize("odd", ["a,b", 'q"', " a", "a ", "=a", "'+a", "-", "a\nb", "é", ""])
def test_the_fast_way_writes_what_the_other_does(raw, blocking, capsys, odd):
    raw.zadd("b", {"x": 1, odd: 1, "y": 2**53} | ({"z": 1e-7, "i": float("inf")} if len(odd) == 1 else {}))
    board = blocking.board("b")
    for form in ("csv", "json"):
        standings_output.show(board.standings(), board.snapshot(), form)
        expected = capsys.readouterr().out
        output.places(board.rankings(), form)
        assert capsys.readouterr().out == expected
    assert len(json.loads(expected)) == board.size()


@pytest.mark.parametrize(("players", "room"), [(1, 100), (5000, 100), (5000, 100_000)])
def test_a_full_temporary_folder_gets_one_line_and_keeps_no_files(url, blocking, tmp_path, monkeypatch, players, room):
    """A limit on the size of files stands in for a full disk."""
    blocking.board("b").submit_many((f"p{n}", n) for n in range(players))
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    command = limited("FSIZE", room, "export", "b", "--format", "xlsx", "--url", url)
    done = subprocess.run(command, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert "temporary folder" in line
    assert (done.returncode, done.stdout, list(folder.iterdir())) == (1, "", [])
