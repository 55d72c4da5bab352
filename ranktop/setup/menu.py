"""The settings of the set-up screen, and the answers that each offers. An answer is a change of options."""

import ast
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from ranktop.event_file import as_text
from ranktop.setup.outline import Column, Outline
from ranktop.setup.previews import Options

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NAMED_OPTION = re.compile(rf"""--([a-z][a-z-]+)(?=(?: ((?:{_QUOTED}|[^\s,;'"])+))?)""")
_NAMED_GROUP = re.compile(rf"(?:^|: )group ({_QUOTED}): ")
NONE, _AUTOMATIC = "None", "Automatic"
_ORDERS = {"desc": "Highest wins", "asc": "Lowest wins"}
_FORMATS: dict[str, Options] = {
    _AUTOMATIC: {},
    "Total of all rows": {"mode": "add"},
    "Best row": {"mode": "best"},
    "Latest row": {"mode": "set"},
    "Average": {"average": True},
    "Elo rating": {"scoring": "elo"},
    "OpenSkill rating": {"scoring": "openskill"},
    "ICPC contest": {"scoring": "icpc"},
    "CTF, dynamic points": {"scoring": "dynamic"},
}
_LEAGUES = [3, 1, 0], [2, 1, 0], [1, 0.5, 0], [4, 2, 0], [3, 2, 1, 0]
_POINTS = [3, 2, 1], [10, 8, 6, 5, 4, 3, 2, 1], list(range(10, 0, -1)), [25, 18, 15, 12, 10, 8, 6, 4, 2, 1]
_TIEBREAKS = "countback", "head-to-head", "buchholz", "buchholz-cut1", "sonneborn-berger"
_TEAM_SCORES = (
    {"average": "Average"}
    | {f"best:{n}": f"Best {n}" for n in range(1, 9)}
    | {f"nth:{n}": f"Member no. {n}" for n in (3, 4, 5)}
)
_ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
}
_NAMING_COLUMNS = (
    "player score match round name judges tiebreak show team team-score category joker split group-order time "
    "verdict where"
)
"""Another sheet has other columns, so choosing one clears these options."""
_NO_COLUMNS = {"section": "The sections' titles", "none": "There is none"}
"""Values of options that are offered where a question names them."""
_MOST_VALUES = 6
"""The values of a column that has no more than this many can be left out one by one."""


class Answer(NamedTuple):
    label: str
    changes: Options
    """A change to None or to an empty list clears its option."""
    column: Column | None = None
    is_chosen: bool = False


class Setting(NamedTuple):
    label: str
    keys: Sequence[str]
    """The options that the setting changes."""
    advice: str
    answers: Sequence[Answer]
    value: str
    takes_several: bool = False
    """Whether its answers are ticked on and off."""


def changed(options: Options, changes: Options) -> Options:
    return {key: value for key, value in {**options, **changes}.items() if value not in (None, [])}


class Menu:
    def __init__(self, options: Options, outline: Outline, problem: str | None) -> None:
        self.made_from = options, outline, problem
        self._options, self._outline, self._columns = options, outline, outline.columns
        self._numbers = [each for each in self._columns if not _is_text(each)]
        self._column_offers = [(each.name, each.heading, each) for each in self._columns]
        self._named = _named_in(problem or "")
        group = _NAMED_GROUP.search(problem or "")
        self._group: str | None = ast.literal_eval(group[1]) if group else None
        self.settings = list(self._all())

    def in_question(self) -> list[str]:
        """The labels of the settings that can settle the problem, the likeliest first."""
        names = sorted(self._named, key=lambda name: name in self._options)
        groups = [each.label for each in self.settings if self._group and each.label == _group_label(self._group)]
        plain = [each for each in self.settings if "group-order" not in each.keys]
        found = [each.label for name in names for each in plain if name in each.keys]
        return groups + found if {"order", "group-order"} & set(names) else found

    def proposed(self, setting: Setting) -> Answer | None:
        """The first of the setting's answers that the problem's message names."""
        offered = {
            (key, "" if value is True else as_text(value[-1] if isinstance(value, list) else value)): answer
            for answer in setting.answers
            for key, value in answer.changes.items()
            if value and not answer.is_chosen
        }
        named = ((key, word) for key, words in self._named.items() for word in (*words, ""))
        return next((offered[each] for each in named if each in offered), None)

    def _all(self) -> Iterable[Setting]:
        options, outline, afresh = self._options, self._outline, dict.fromkeys(_NAMING_COLUMNS.split())
        if len(outline.parts) > 1 or outline.part_option in options:
            parts = {each: each for each in outline.parts}
            yield self._one("Sheet", outline.part_option, "Which sheet has the results?", parts, also=afresh)
        advice = "Which column names the players or teams?"
        yield self._column("Player", "player", advice, role="player", clears="match")
        yield self._score()
        yield self._rounds()
        yield self._matches()
        yield self._one("Layout", "transpose", "Where are the players?", {True: "Across the top"}, also=afresh)
        yield self._one("Winner", "order", "Does the highest or the lowest score win?", _ORDERS)
        yield from self._group_orders()
        yield self._format()
        best = {n: f"Best {n}" for n in range(1, max(12, len(self._numbers)))}
        yield self._one("Best rounds", "rounds", "How many of a player's rounds count?", best, unset="All")
        points = [*((each, as_text(each)) for each in _POINTS), ("place", "The place itself")]
        yield self._one("Place points", "points", "What does each place in a round score?", points, unset=NONE)
        yield self._column("Joker", "joker", "Which column names the round that counts double?")
        if "match" in options or "matches" in options or self._with_role("side"):
            leagues = [(each, as_text(each)) for each in _LEAGUES]
            advice = "What do a win, a draw and a loss score? Of four numbers, the middle two are for overtime."
            yield self._one("League", "matches", advice, leagues)
        yield self._tiebreaks()
        yield self._column("Teams", "team", "Which column names each player's team?", unsets="team-score")
        if "team" in options:
            yield self._one("Team score", "team-score", "What does a team score?", _TEAM_SCORES, unset="Sum")
        categories = [(as_text([each.name]), each.heading, each) for each in self._columns]
        yield self._several("Categories", "category", "Each value in these columns gets a table too.", categories)
        yield self._column("Groups", "split", "Which column names the separate contests?", unsets="group-order")
        yield self._column("Round names", "round", "If each row is one round, which column names it?")
        yield self._rows()
        if marks := [*options.get("no-result", ()), *self._named.get("no-result", ())]:
            advice = "Tick the marks that stand for no result, as DNF does."
            yield self._several("No result", "no-result", advice, [(each, each, None) for each in marks])
        advice = "If the players are ids, which columns have their names?"
        yield self._several("Names", "name", advice, self._column_offers)
        times = [("none", "As listed"), *((each.name, each.heading) for each in self._columns)]
        yield self._one("Row order", "time", "Which column says when each row happened?", times)
        if options.get("scoring"):
            yield self._column("Verdict", "verdict", "Which column says whether a submission was right?")
        yield self._one("Decimals", "decimal", "How is one and a half written?", {".": "1.5", ",": "1,5"})
        dates = {"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"}
        yield self._one("Dates", "dates", "How are dates written?", dates)
        separators = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
        yield self._one("Separator", "delimiter", "What parts the cells of a row?", separators)
        yield self._one("Encoding", "encoding", "Choose the one under which the names look right.", _ENCODINGS)

    def _one(
        self,
        label: str,
        key: str,
        advice: str,
        values: Mapping[Any, str] | Sequence[tuple[Any, str]],
        *,
        unset: str = _AUTOMATIC,
        also: Options | None = None,
    ) -> Setting:
        """A setting that takes one of the `values`, each with its label. Each answer changes `also` too."""
        pairs = [(None, unset), *(values.items() if isinstance(values, Mapping) else values)]
        return self._choice(label, [key], advice, [Answer(text, {**(also or {}), key: value}) for value, text in pairs])

    def _column(
        self, label: str, key: str, advice: str, *, role: str = "", clears: str = "", unsets: str = ""
    ) -> Setting:
        """Choosing a column clears the option named by `clears`. Choosing none clears the one named by `unsets`."""
        answers = [Answer(self._unset(role), {key: None, unsets: None})]
        answers += [Answer(each.heading, {key: each.name, clears: None}, each) for each in self._columns]
        answers += [Answer(text, {key: word}) for word, text in _NO_COLUMNS.items() if word in self._named.get(key, ())]
        return self._choice(label, [key], advice, answers)

    def _choice(self, label: str, keys: Sequence[str], advice: str, offers: Iterable[Answer]) -> Setting:
        """Values that were typed or saved are offered too, and the chosen answer changes nothing."""
        now = [self._options.get(key) for key in keys]
        answers = [
            each._replace(changes={}, is_chosen=True) if now == list(map(each.changes.get, keys)) else each
            for each in offers
        ]
        if not any(each.is_chosen for each in answers):
            stated = (as_text(each if isinstance(each, list) else str(each)) for each in now if each is not None)
            answers.insert(1, Answer(", ".join(stated), {}, is_chosen=True))
        return Setting(label, keys, advice, answers, next(each.label for each in answers if each.is_chosen))

    def _several(
        self,
        label: str,
        key: str,
        advice: str,
        offers: Iterable[tuple[str, str, Column | None]],
        ticked: Sequence[str] | None = None,
        also: Options | None = None,
    ) -> Setting:
        """A setting whose option is a list. Each offer is an item, its label, and its column."""
        items = list(self._options.get(key, ()) if ticked is None else ticked)
        labels = {item: (text, column) for item, text, column in offers}
        labels = {item: (item, None) for item in items if item not in labels} | labels
        answers = []
        for item, (text, column) in labels.items():
            others = [each for each in items if each != item]
            changes = {**(also or {}), key: others if item in items else [*others, item]}
            answers.append(Answer(text, changes, column, item in items))
        return Setting(label, [key], advice, answers, ", ".join(labels[item][0] for item in items) or NONE, True)

    def _with_role(self, *roles: str) -> list[Column]:
        return [each for each in self._columns if each.role in roles]

    def _unset(self, role: str) -> str:
        """The label of leaving an option out, with the column that the reader then takes."""
        found = [] if role in self._options else self._with_role(role)
        return NONE if not role else f"{found[0].heading} (found)" if found else _AUTOMATIC

    def _round_columns(self) -> list[str]:
        stated = self._options.get("score") or [each.name for each in self._with_role("round")]
        names = [each.name for each in self._columns]
        return [n for each in stated for n in ([each] if each in names else _matching(names, each) or [each])]

    def _score(self) -> Setting:
        clears = dict.fromkeys(["match", "judges"])
        columns = sorted(self._columns, key=_is_text)
        answers = [Answer(self._unset("score"), {"score": None})]
        answers += [Answer(label, {**clears, "score": names}) for label, names in self._sets_of_rounds().items()]
        answers += [Answer(each.heading, {**clears, "score": [each.name]}, each) for each in columns]
        rounds = self._round_columns()
        advice = "Which column has the scores? To add up other columns, see Rounds."
        setting = self._choice("Score", ["score"], advice, answers)
        return setting._replace(value=f"{len(rounds)} rounds") if len(rounds) > 1 else setting

    def _sets_of_rounds(self) -> dict[str, list[str]]:
        """A pattern is better than a list, since it takes in rounds that are added later."""
        alike, found = defaultdict(list), {}
        numbers = [each for each in self._numbers if each.role in ("", "round", "score")]
        for each in numbers:
            alike[re.sub(r"\d+.*", "*", each.name)].append(each.name)
        for pattern, names in alike.items():
            if len(names) > 1:
                is_exact = _matching([each.name for each in self._columns], pattern) == names
                found[f"{names[0]} to {names[-1]}"] = [pattern] if is_exact else names
        if len(numbers) > max([1, *map(len, alike.values())]):
            label = f"All {len(numbers)}, {numbers[0].heading} to {numbers[-1].heading}"
            found[label] = [each.name for each in numbers]
        return found

    def _rounds(self) -> Setting:
        advice, clears = "Tick the columns that are added up.", dict.fromkeys(["match", "judges"])
        setting = self._several("Rounds", "score", advice, self._column_offers, ticked := self._round_columns(), clears)
        positions = {each.name: n for n, each in enumerate(self._columns)}
        for answer in setting.answers:
            answer.changes["score"].sort(key=lambda name: positions.get(name, -1))
        return setting if len(ticked) > 1 else setting._replace(value=NONE)

    def _matches(self) -> Setting:
        advice = (
            "If each row is a match, tick in this order: a side, the result (or that side's score and then the "
            "other's), and the other side. Or tick only the winner and the loser."
        )
        clears = dict.fromkeys(["player", "score", "name", "judges"])
        setting = self._several("Matches", "match", advice, self._column_offers, also=clears)
        sides = [] if "match" in self._options else [each.heading for each in self._with_role("side")]
        return setting._replace(value=f"{' v '.join(sides)} (found)") if sides else setting

    def _format(self) -> Setting:
        keys = ["mode", "average", "scoring"]
        answers = [Answer(label, {**dict.fromkeys(keys), **changes}) for label, changes in _FORMATS.items()]
        return self._choice("Format", keys, "How do a player's rows make a score? For a league, see Matches.", answers)

    def _tiebreaks(self) -> Setting:
        ways = {"desc": "highest", "asc": "lowest"}
        named = {each.rpartition(":")[0] for each in self._named.get("tiebreak", ())}
        columns = [each for each in self._numbers if each.role in ("", "tie-break") or each.name in named]
        offers: list[tuple[str, str, Column | None]] = [("none", "Ties stand", None)]
        offers += [
            (f"{each.name}:{way}", f"{each.heading}, {word}", each) for each in columns for way, word in ways.items()
        ]
        offers += [(each, each.capitalize(), None) for each in _TIEBREAKS]
        advice = "Tick what decides a tie, in the order that it applies."
        setting = self._several("Tie-breaks", "tiebreak", advice, offers)
        return setting._replace(answers=[_without_clashes(each) for each in setting.answers])

    def _group_orders(self) -> Iterable[Setting]:
        stated = self._options.get("group-order", [])
        for group in dict.fromkeys([*(each.rpartition("=")[0] for each in stated), *filter(None, [self._group])]):
            others = [each for each in stated if each.rpartition("=")[0] != group]
            answers = [
                Answer(label, {"group-order": [*others, f"{group}={order}"]}, is_chosen=f"{group}={order}" in stated)
                for order, label in _ORDERS.items()
            ]
            is_unset = not any(each.is_chosen for each in answers)
            answers.insert(0, Answer(_AUTOMATIC, {"group-order": others}, is_chosen=is_unset))
            value = next(each.label for each in answers if each.is_chosen)
            yield Setting(_group_label(group), ["group-order"], f"Which way wins in {group}?", answers, value)

    def _rows(self) -> Setting:
        conditions = [each for each in self._named.get("where", ()) if re.search("[<>=]", each)]
        for column in self._columns:
            values = dict.fromkeys(filter(None, map(str.strip, column.cells)))
            has_few = 1 < len(values) <= min(_MOST_VALUES, len(column.cells) - 1)
            if has_few and _is_text(column) and column.role != "player":
                conditions += [f"{column.name}!={value}" for value in values]
        offers = [
            (each, "Without {} {}".format(*each.split("!=", 1)) if "!=" in each else f"Only {each}", None)
            for each in conditions
        ]
        setting = self._several("Rows", "where", "Tick the rows to leave out, or have every row count.", offers)
        counts_all = bool(self._options.get("all-rows"))
        every = Answer("Every row counts", {"all-rows": None if counts_all else True}, is_chosen=counts_all)
        answers = [every, *setting.answers]
        value = ", ".join(each.label for each in answers if each.is_chosen) or _AUTOMATIC
        return setting._replace(keys=["where", "all-rows"], answers=answers, value=value)


def _named_in(problem: str) -> dict[str, list[str]]:
    """The options in a message, each with the words that follow it."""
    found = defaultdict(list)
    for name, word in _NAMED_OPTION.findall(problem):
        with suppress(ValueError):
            found[name].extend(shlex.split(word.rstrip(".)")))
    return dict(found)


def _without_clashes(answer: Answer) -> Answer:
    """A tie-break that is ticked replaces its other direction, and `none` goes alone."""
    if answer.is_chosen:
        return answer
    *others, new = answer.changes["tiebreak"]
    column = re.sub(":(asc|desc)$", "", new)
    kept = [
        each for each in others if each not in ("none", column, f"{column}:asc", f"{column}:desc") and new != "none"
    ]
    return answer._replace(changes={"tiebreak": [*kept, new]})


def _group_label(group: str) -> str:
    return f" in {group}"


def _matching(names: Sequence[str], pattern: str) -> list[str]:
    return [name for name in names if fnmatchcase(name.casefold(), pattern.casefold().replace("[", "[[]"))]


def _is_text(column: Column) -> bool:
    filled = [cell for cell in column.cells if cell.strip()]
    return 2 * sum(bool(re.match(r"\W*\d", cell)) for cell in filled) < len(filled)
