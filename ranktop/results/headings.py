"""What a column's heading suggests. Headings only choose between readings that the cells allow.

Each pattern must match the whole of a heading's `key`. No list of words is complete, and none needs to be.
"""

import re
import unicodedata

Kind = re.Pattern[str]


def key(heading: str) -> str:
    """The heading as lower-case words: `Lap_Time` and `lapTime` are both `lap time`."""
    spaced = re.sub(r"(?<=[a-z])(?=(?:ID|Id|Name|Time|Date|At)$)", " ", unicodedata.normalize("NFKC", heading).strip())
    return " ".join(re.sub(r"[_\-\ufeff\u200b]", " ", spaced).casefold().split())


def is_of(text: str, *kinds: Kind) -> bool:
    """Whether a heading, or a name that is judged like one, is of any of these kinds."""
    words = key(text[:100])
    return any(kind.fullmatch(words) for kind in kinds)


def _with_word(words: str, unless: str = "$^") -> Kind:
    return re.compile(rf"(?!.*\b(?:{unless})\b).*\b(?:{words})\b.*")


_NUMBER = r"(?:number|num|no|nr|#)\.?"

# Who

PERSON = _with_word(
    r"\w*name|player|user|runner|driver|rider|athlete|member|person|student|pupil|employee|helm|first|last"
    r"|\w*naam|\w*namn|\w*navn|nimi|név|jméno|nazwisko|zawodnik|fahrer|pilot[eao]|atleta|coureur|фио|имя|氏名|姓名|選手|选手"
)
FIRST_NAME = re.compile(
    r"(?:first|given) ?name|first|forename|vorname|pr[ée]nom|voornaam|förnamn|fornavn|etunimi|imię|имя|adı?|όνομα|名"
)
SURNAME = re.compile(
    r"(?:last|family) ?name|last|surname|nachname|apellidos?|cognome|sobrenome|apelido|achternaam|e[ft]ternamn"
    r"|e[ft]ternavn|sukunimi|nazwisko|příjmení|фамилия|soyadı?|επώνυμο|姓"
)
NAME = re.compile(r"name|nom|nombre|nome|naam|namn|navn|jméno")
"""A whole name, or else a first name or surname beside a column with the other half."""
TEAM = re.compile(r"team(?: name)?")
AFFILIATION = _with_word(
    r"club|team|school|house|town|city|country|nation\w*|nat|category|cat|class|sex|gender|age|agegroup|ag"
    r"|division|department|company"
    r"|verein|équipe|equipo|squadra|vereniging|klubb?|seura|kategorie|catégorie|categoria"
)
"""Names something that stays with a person from race to race."""
START_NUMBER = re.compile(
    rf"(?:bib|dossard|dorsal|pettorale|stnr|startnummer)(?: ?{_NUMBER})?|(?:start|race|car|sail) ?{_NUMBER}"
    rf"|(?:athlete|runner|rider|driver|competitor|participant|player|user|member|student|employee) ?(?:id|{_NUMBER})"
)
"""Names a number that belongs to one person."""
ANY_NUMBER = re.compile(rf"{_NUMBER}|id")
"""Names a number that may belong to a person, or may only count the rows."""

# Scores

DURATION = _with_word(
    r"(?:lap|run|chip|gun|net|race|finish)?time|duration|elapsed|pace|(?:best|fastest) lap|(?:milli)?seconds|secs?|ms"
    r"|minutes|mins|\w*zeit|temps|tiempo|tempo|\w*tijd|tid|aika|czas|čas|idő|süre|время|χρόνο[ςσ]|タイム|时间|用时",
    unless="score|points|pts|goals|bonus|all time|per",
)
"""Names a time taken, and so suggests that the lowest wins."""
AMOUNT = _with_word(
    r"points?|pts?|goals|height|distance|length|laps|\w*punkte|pkt|pun(?:t(?:os|i|en|y)|kty)|pontos|ptos?|\w*poäng"
    r"|poeng|pisteet|body|pont|puan|очки|баллы|βαθμοί|\w*[点分]",
    unless="time",
)
"""Names something that is won, and is no time, although a cell such as 6'11 reads as one."""
GOLD = re.compile(r"gold|or|oro|ouro|goud|gul[dl]|kulta|złoto|золото|金")
_TOTAL = (
    r"total[et]?|totaal|sum|summ[ae]|overall|combined|aggregate|gesamt|yhteensä|razem|celkem|toplam|итого?|合計|总分"
)
TOTAL = _with_word(_TOTAL)
_SUMMARY = f"{_TOTAL}|average|avg|mean"
SUMMARY = re.compile(rf"(?:{_SUMMARY})\b.*|[^:]*\b(?:{_SUMMARY})|score|points|pts")
"""Names a column that is worked out from others. It does not match a round called "Round 2: Total Recall"."""
NET = re.compile(r"(?:net[to]?o?|corrected|adjusted|handicap(?= ))(?: ?(?:score|total|points|time|zeit|tijd|tid))?")
"""Names what is left after a handicap or a discard."""
HANDICAP = _with_word(r"handicap|hcp|hcap|vorgabe")
STROKES = _with_word(
    r"strokes|gross|par|putts|hole \d+|schläge|coups|golpes|colpi|slag(?:en)?|lyönnit", unless="sales|profit|revenue"
)
HALF_OF_A_COURSE = re.compile(r"out|in|front(?: 9)?|back(?: 9)?|aller|retour")
GOLF = _with_word(r"\w*golf\w*", unless="quiz|stableford")
"""Matches the title of a sheet, and not a heading."""
RATING = _with_word(r"rating|rtg|elo|mmr|dwz")
"""Names a figure that replaces the one before."""
DIFFERENCE = _with_word(r"gap|behind|diff(?:eren[czt]e?)?|gd|delta|offset|penalt(?:y|ies)|rückstand|écart")
"""Names a time for which 0 is a true result."""
PENALTY = _with_word(r"penalt(?:y|ies)|pen|faults?|errors?")
RATE = re.compile(r".*(?:/|%|\b(?:per|pace|avg|average)\b).*")
TIEBREAK = _with_word(r"tie ?break(?:er|s)?|tb ?\d?")
BACKGROUND = _with_word(
    r"age|year|born|yob|jahrgang|jg|start|seed|table|lane|played|games|matches|previous", unless="points|total"
)
"""Names a number that is no result."""

# The shape of an event

PLACE = re.compile(
    r"(?:(?:overall|final|finish|finishing) )?(?:rank|ranking|rk|pos|position|place|placing|pl|plc|platz|rang|puesto"
    r"|posizione|posición|posição|classement|clt|plaats|plac|plass|sija|miejsce|pořadí|hely|место|θέση|順位|名次|排名)"
    r"\.?(?: ?text)?"
)
STATUS = _with_word(r"status|outcome|result|classification|irm|remarks?|notes?|comments?")
ROUND = re.compile(rf"(?:heat|round|stage|race|leg|run|lap|hole|runde|ronde|ronda|manche)(?: (?:{_NUMBER}|id|name))?")
SHORT_ROUND = re.compile(r"(?:r|rd|rnd)\.?")
NUMBERED_ROUND = re.compile(r"(?:heat|round|stage|race|leg|run|lap|day|rd?)\.? ?#?\d+(?: time)?")
_ADDED = r"round|rd?|rund[ea]|rond[ea]|kolo|kierros|tur|тур|week|wk|day|game|stage|race|leg|hole|task|q|question"
ADDED_ROUND = re.compile(rf"(?:{_ADDED})\.? ?#?\d+\b.*|\d+\.? ?(?:{_ADDED})|\d\d?")
"""Names one of several scores that add up, unlike attempts and judges' marks."""
OVERALL = _with_word(
    rf"{_TOTAL}|standings|results|finals?|ergebnis\w*|résultats|resultados|wyniki|итог\w*|gesamt\w*|g[ée]n[ée]rale?|geral|eind\w*|総合\w*|总\w*"
)
"""Matches the name of a sheet, and not a heading."""
JOKER = _with_word(r"joker")
_DISTANCE = r"(?:\d+ ?x ?)?\d+ ?(?:m|km?|yds?|miles?)"
DISTANCE = _with_word(_DISTANCE)
RACE = _with_word(rf"{_DISTANCE}|race|run|sprint|dash|relay|hurdles|swim")
FIELD_EVENT = _with_word(r"jump|throw|shot|discus|javelin|hammer|vault|quiz|\w*sprung|\w*wurf|saut|salto|lancer")
"""DISTANCE, RACE and FIELD_EVENT match the name of a group of rows."""

PROBLEM = re.compile(r"(?:problem|task|challenge|chall?|question)(?: (?:id|name|letter))?")
VERDICT = re.compile(r"verdict|judge?ment|(?:is )?(?:correct|solved|accepted)|result|status|outcome")
ELAPSED = re.compile(r"(?:(?:contest|submission|submit|elapsed) )?(?:time|minutes?|seconds?)\b.*|elapsed")
MINUTES, SECONDS = _with_word(r"minutes?|mins?"), _with_word(r"seconds?|secs?")
WINNER, LOSER = re.compile(r"winner|winning (?:team|player)"), re.compile(r"loser|losing (?:team|player)")
OVERTIME = re.compile(r"ot|so|ot ?/ ?so|overtime|extra time|decided(?: in| by)?")
WHITE, BLACK = re.compile(r"white(?: player)?(?: name)?"), re.compile(r"black(?: player)?(?: name)?")

# When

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
"""The headings of `WHEN` that cannot be the name of a split or a lap time."""

# Groups of headings, the most likely first.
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
    """Whether the text is an obvious heading for the players or the scores."""
    return any(key(text) in group for groups in OBVIOUS.values() for group in groups)
