import pytest

from leaderboard import Rules
from leaderboard.model.rule_changes import changed_rules
from ranktop.results import reading
from ranktop.results.choices import Choices, Condition
from ranktop.results.rules import Plan


@pytest.fixture
def read(tmp_path):
    """Reads one file or a list of them in this process, and returns the rows in the order to apply them.

    The board has `rules`. With `new`, it is a new board and those are its rule options. The plan that results is
    left in `read.plan`, and the notes in `read.notes`.
    """

    def read(content, rules=None, *, new=None, now=0, **choices):
        paths = []
        for number, text in enumerate(content if isinstance(content, list) else [content]):
            paths.append(tmp_path / f"results{number}")
            paths[-1].write_bytes(text if isinstance(text, bytes) else text.encode())
        rules = rules or changed_rules(Rules(), new or {}, now * 1000)
        plan = Plan("b", rules, is_new=new is not None, given=new or {}, now=now)
        if not isinstance(score := choices.get("score"), list):
            choices["score"] = [score] if score else []
        choices["where"] = [
            Condition(each[0], "=", each[1]) if len(each) == 2 else Condition(*each)
            for each in choices.get("where", ())
        ]
        results = reading.read(list(map(str, paths)), Choices(**choices), plan, print)
        read.results, read.plan, read.notes = results, results.plan, " ".join(results.notes)
        return list(zip(results.players, results.scores, strict=True))

    return read
