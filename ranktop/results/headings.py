"""What a column's heading says about its cells. Each pattern must match the whole of a heading's `key`."""

import re

Kind = re.Pattern[str]


def key(heading: str) -> str:
    """The heading as lower-case words: `Lap_Time` and `lapTime` are both `lap time`."""
    spaced = re.sub(r"(?<=[a-z])(?=(?:ID|Id|Name|Time|Date|At)$)", " ", heading.strip())
    return " ".join(re.sub(r"[_\-\ufeff\u200b]", " ", spaced).casefold().split())


def _with_word(words: str, unless: str = "$^") -> Kind:
    return re.compile(rf"(?!.*\b(?:{unless})\b).*\b(?:{words})\b.*")


_NUMBER = r"(?:number|num|no|nr|#)\.?"

DURATION = _with_word(
    r"(?:lap|run|chip|gun|net|race|finish)?time|duration|elapsed|pace|(?:best|fastest) lap"
    r"|(?:milli)?seconds|secs?|ms|minutes|mins|\w*zeit|temps|tiempo|tempo|tijd",
    unless="score|points|pts|goals|bonus|all time|per",
)
"""Names a time taken, and so suggests that the lowest wins."""

AMOUNT = _with_word(r"points|pts|goals|height|distance|length", unless="time")
"""Names something that is no time, although a cell such as 6'11 reads as one."""

DIFFERENCE = _with_word(r"gap|behind|diff(?:erence)?|delta|offset|penalt(?:y|ies)")
"""Names a time for which 0 is a true result."""

PLACE = re.compile(
    r"(?:(?:overall|final|finish|finishing) )?"
    r"(?:rank|ranking|rk|pos|position|place|placing|pl|plc|platz|rang|puesto|posizione|classement)\.?(?: ?text)?"
)
STATUS = _with_word(r"status|outcome|result|classification|irm|remarks?|notes?|comments?")
ROUND = re.compile(rf"(?:heat|round|stage|race|leg|run|lap|hole)(?: (?:{_NUMBER}|id|name))?")
NUMBERED_ROUND = re.compile(r"(?:heat|round|stage|race|leg|run|lap|day|rd?)\.? ?#?\d+(?: time)?")
_TOTAL = "total|sum|overall|combined|aggregate|gesamt"
TOTAL = _with_word(_TOTAL)
_SUMMARY = f"{_TOTAL}|average|avg|mean"
SUMMARY = re.compile(rf"(?:{_SUMMARY})\b.*|[^:]*\b(?:{_SUMMARY})|score|points|pts")
"""Is worked out from other columns. A round may be called "Round 2: Total Recall"."""
PENALTY = _with_word(r"penalt(?:y|ies)|pen|faults?|errors?")
TIEBREAK = _with_word(r"tie ?break(?:er|s)?")
PROBLEM = re.compile(r"(?:problem|task|challenge|chall?|question)(?: (?:id|name|letter))?")
VERDICT = re.compile(r"verdict|judge?ment|(?:is )?(?:correct|solved|accepted)|result|status|outcome")
ELAPSED = re.compile(r"(?:(?:contest|submission|submit|elapsed) )?(?:time|minutes?|seconds?)\b.*|elapsed")
MINUTES, SECONDS = _with_word(r"minutes?|mins?"), _with_word(r"seconds?|secs?")
WINNER, LOSER = re.compile(r"winner|winning (?:team|player)"), re.compile(r"loser|losing (?:team|player)")
OVERTIME = re.compile(r"ot|so|ot ?/ ?so|overtime|extra time|decided(?: in| by)?")
WHITE, BLACK = re.compile(r"white(?: player)?(?: name)?"), re.compile(r"black(?: player)?(?: name)?")
TEAM = re.compile(r"team(?: name)?")

START_NUMBER = re.compile(
    rf"(?:bib|dossard|dorsal|pettorale|stnr|startnummer)(?: ?{_NUMBER})?|(?:start|race|car|sail) ?{_NUMBER}"
    rf"|(?:athlete|runner|rider|driver|competitor|participant|player|user|member|student|employee) ?(?:id|{_NUMBER})"
)
"""Names a number that belongs to one person."""

ANY_NUMBER = re.compile(rf"{_NUMBER}|id")
"""Names a number that may belong to a person, or may only count the rows."""

WHEN = _with_word(
    r"date|time|timestamp|datetime|ts|when|day|at|submitted|solved|played|created|updated|recorded|datum|fecha|data",
    unless=r"birth|born|join\w*|regist\w*|sign\w*|expir\w*",
)
"""May say when a row happened. Only its cells can tell."""

DATE = _with_word(r"date|datetime|timestamp|datum|fecha")
"""Says outright that its cells are dates."""

TIME_OF_EVENT = re.compile(r"\w+ at")
"""Such as solved_at."""

TIME_OF_DAY = re.compile(r"time|time of day|timestamp|ts|when|(?:\w+ )?at")
"""Those of `WHEN` that are not the name of a split or a lap time."""

# Groups of headings, the most likely first. If two columns match in one group, the user must choose.
_OBVIOUS_WORDS = {
    "player": (
        "player|player id",
        "name|player name|full name|nickname|nick|username|user name|your name|user|user id|member|handle"
        "|driver|driver name|athlete|runner|rider|competitor"
        "|contestant|participant|student|spieler|joueur|nom|jugador|nombre|nome",
        "team|team name",
        "id",
    ),
    "score": (
        "score|points|pts|total|total score|total points|final score|high score|punkte|puntos|punti|pontos",
        "result|value",
        "time|best time|lap time|best lap|finish time|zeit|temps",
    ),
}
OBVIOUS = {role: [set(group.split("|")) for group in groups] for role, groups in _OBVIOUS_WORDS.items()}


def is_heading(text: str) -> bool:
    """Whether it is an obvious heading for the players or the scores."""
    return any(key(text) in group for groups in OBVIOUS.values() for group in groups)
