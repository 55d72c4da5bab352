"""The manual's recipes, with seeded damage to their sheets, options and event files, give a table or a refusal."""

import csv
import io
import json
import random
import re
import shlex
from pathlib import Path

import click
import pytest

from leaderboard import LeaderboardError
from ranktop import cli
from tests.command.test_organising import PAGE

FILES = dict(re.findall(r"`(\w+\.(?:csv|toml))`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL))
RECIPES = [shlex.split(line) for line in re.findall(r"^\$ ranktop show (.*)", PAGE, re.MULTILINE)]
NUMBERS = ["0", "1", "2", "-1", "0.5", "1e308", "1e-320", "nan", "inf", "9007199254740992", "9" * 400, "²", "٣", ""]
CELLS = [*NUMBERS, "DNF", "BYE", "guest", "-", "T2", "2-3", "1st", "=2", "x", "AC", "Total", "+/-", "0-0", "½-½", "W/O"]
CELLS += ["3-2 (OT)", "11-7 9-11", "3-0 w/o", "1-" + "9" * 30, "+0:12", "s.t.", "0:00", "99:99:99", "9999-12-31", "2/3"]
CELLS += ["rank", "why", "members", "played", "a:b", ":", "teams", "{x}", "a/b", "[b]", "\0", "é" * 200, "\ud7ff\n"]
CHOICES = {
    "points": ["10,8,6", "place", "1,#", "#"],
    "team-score": ["sum", "average", "best:#", "nth:#", "best"],
    "scoring": ["elo", "elo:k=#", "elo:start=#", "openskill", "icpc:penalty=#", "dynamic:decay=#", "dynamic:initial=#"],
    "matches": ["3,2,1,0", "#,1,0", "#,#,#,#"],
    "tiebreak": ["head-to-head", "buchholz", "buchholz-cut1", "sonneborn-berger", "countback", "@", "@:asc"],
    "match": ["@,@", "@,@,@", "@,@,@,@"],
    "where": ["@>=#", "@!=#"],
    "order": ["asc", "desc"],
    "mode": ["add", "set", "best"],
    "ties": ["dense", "first"],
    "category": ["@", "@,@"],
    **{name: ["#"] for name in ("rounds", "precision", "trim")},
    **{name: ["@", "*", "#"] for name in ("judges", "score")},
    **{name: ["@"] for name in ("player", "team", "joker", "verdict", "round", "name", "show", "split", "time")},
}
"""The values of each option. A number replaces each `#`, and a heading each `@`."""
TOML = [
    "true",
    "[]",
    "[[1]]",
    "{}",
    "{a = 1}",
    "1979-05-27",
    "07:32:00",
    "nan",
    "-inf",
    "1",
    '""',
    '"\\u0000"',
    '["a", 1]',
]


def damaged_sheet(dice, text):
    rows = list(csv.reader(io.StringIO(text)))
    for _ in range(dice.randrange(4)):
        row, other, kind = dice.choice(rows), dice.choice(rows), dice.randrange(6)
        if kind == 0:
            rows.append(list(row))
        elif kind == 1 and len(rows) > 1:
            rows.remove(row)
        elif kind == 2:
            at = dice.randrange(len(row))
            for number, each in enumerate(rows):
                each.insert(at, str(number) if number and dice.random() < 0.8 else dice.choice(CELLS))
        else:
            row[dice.randrange(len(row))] = dice.choice(other if kind == 3 else CELLS)
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def an_option(dice, headings):
    name = dice.choice(list(CHOICES))
    numbers = NUMBERS if dice.random() < 0.5 else NUMBERS[1:3]
    return name, re.sub("[#@]", lambda m: dice.choice(numbers if m[0] == "#" else headings), dice.choice(CHOICES[name]))


def damaged_event(dice, text, headings):
    lines = text.splitlines()
    for _ in range(dice.randint(1, 2)):
        at, kind, (name, value) = dice.randrange(len(lines)), dice.randrange(5), an_option(dice, headings)
        if kind == 0:
            lines[at] = re.sub("= .*", lambda _: f"= {dice.choice(TOML)}", lines[at])
        elif kind == 1:
            lines.insert(dice.randrange(len(lines)), lines.pop(at))
        else:
            lines.insert(at, f"{name} = {dice.choice(TOML) if kind == 2 else json.dumps(value)}")
    return "\n".join(lines)


def shown(arguments, capsys):
    """The rows, or None after a refusal."""
    try:
        cli.ranktop.main(["show", *arguments, "--format=json"], standalone_mode=False)
    except (click.ClickException, LeaderboardError):
        assert not capsys.readouterr().out
        return None
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 40))])
def test_a_damaged_recipe_is_shown_or_refused(tmp_path, monkeypatch, capsys, seed):
    """Whatever is shown is shown alike from the event file that `--save` writes."""
    monkeypatch.chdir(tmp_path)
    dice, tables = random.Random(seed), 0
    for recipe in RECIPES * 15:
        # The tables are named after the first file.
        (saved := Path(recipe[0]).with_suffix(".toml")).unlink(missing_ok=True)
        sheets = [name for name in FILES if name.endswith(".csv") and name in f"{recipe}{FILES[recipe[0]]}"]
        headings = next(line for line in FILES[sheets[0]].splitlines() if "," in line).split(",")
        written = {name: damaged_sheet(dice, FILES[name]) for name in sheets}
        if recipe[0].endswith(".toml"):
            written[recipe[0]] = damaged_event(dice, FILES[recipe[0]], headings)
        for name, text in written.items():
            Path(name).write_text(text, "utf-8")
        arguments = [*recipe, *("--{}={}".format(*an_option(dice, headings)) for _ in range(dice.randrange(3)))]
        try:
            if (rows := shown(arguments, capsys)) is not None:
                tables += 1
                assert all(isinstance(row["score"], int | float) for row in rows)
                if not recipe[0].endswith(".toml"):
                    assert shown([*arguments, f"--save={saved}"], capsys) == rows == shown([str(saved)], capsys)
        except Exception as error:
            error.add_note(f"{arguments}\n{written}")
            raise
    assert tables > len(RECIPES)
