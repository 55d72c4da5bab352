"""A board's rules in words."""

from collections.abc import Iterator
from datetime import datetime

from dashboard.live.table import counted
from leaderboard import (
    HEAD_TO_HEAD,
    MATCH_TIEBREAK,
    Rules,
    Snapshot,
    is_length,
    plain_number,
    scoring_rule,
    show_duration,
    show_score,
)

_MODES = {
    "add": "A new score is added to the {}.",
    "set": "A new score replaces the {}.",
    "best": "A new score replaces the {} if it is better.",
}
_TIES = {
    "shared": "share a rank, as in 1, 2, 2, 4",
    "dense": "share a rank and no rank is skipped, as in 1, 2, 2, 3",
    "first": "are ranked by who got there first",
}
_RATINGS = {"elo": "an Elo rating; everyone starts at {start}, and K is {k}", "openskill": "an OpenSkill rating"}
_GOALS = {"difference": "goal difference", "for": "goals for", "against": "goals against"}
_MEMBERS = {"all": "the sum of its members", "average": "the average of its members"}


def rule_words(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Each subject that the rules say something about, with its sentences. Names are not yet made printable."""
    rules = snapshot.rules
    subjects = {
        "Title": filter(None, [rules.title]),
        "Caption": filter(None, [rules.caption]),
        "Scores": _scores(rules, snapshot.has_rules),
        "Ties": _ties(rules),
        "Limits": _limits(rules),
        "Seasons": _seasons(snapshot),
        "Leagues": _leagues(rules),
        "End": _end(snapshot),
        "History": _history(rules),
        "Names": [f"From the hashes {rules.profiles}ID."],
    }
    return [(subject, text) for subject, sentences in subjects.items() if (text := " ".join(sentences))]


def moment(at: datetime | float) -> str:
    return f"{(at if isinstance(at, datetime) else datetime.fromtimestamp(at)).astimezone():%d %b %Y, %H:%M %Z}"


def _scores(rules: Rules, has_rules: bool) -> Iterator[str]:
    if not has_rules:
        yield "A plain sorted set with no stored rules, so the defaults apply."
    if rules.finished:
        yield "The rows were worked out elsewhere and published here, so the board takes no scores."
        return
    best = "lowest" if rules.order == "asc" else "highest"
    yield f"The {best} {'time' if rules.display == 'time' else 'score'} wins."
    if rules.scoring:
        name, settings = scoring_rule.parse(rules.scoring)
        yield f"The score is {_RATINGS[name].format(**settings)}."
    elif rules.matches:
        outcomes = "a win", "a draw", "a loss"
        points = (f"{plain_number(each)} for {name}" for each, name in zip(rules.matches, outcomes, strict=True))
        yield f"Matches give {', '.join(points)}."
    else:
        whose = "member's" if rules.members else "round's" if rules.rounds else "player's"
        yield _MODES[rules.mode].format(f"{whose} score")
    if rules.rounds:
        yield "All rounds count." if rules.rounds == "all" else f"Rounds that count: the best {rules.rounds:,}."
    if rules.members:
        yield f"A team scores {_MEMBERS.get(str(rules.members), f'the sum of its best {rules.members}')}."
    if rules.short_ranks_last and rules.members != "average":
        yield f"Whoever is short of {'rounds' if rules.rounds else 'members'} ranks after those who are not."
    if rules.show:
        yield f"Shown beside the score: {', '.join(rules.show)}."


def _ties(rules: Rules) -> Iterator[str]:
    if rules.finished:
        return
    if rules.head_to_head:
        given = [name.replace(":asc", " (lowest first)") for name in rules.tiebreak]
        names = given + list(MATCH_TIEBREAK) * (given == [HEAD_TO_HEAD])
    else:
        names = [each.name + " (lowest first)" * each.lowest_wins for each in rules.tiebreaks]
    names = [_GOALS.get(name, name) if rules.matches else name for name in names]
    if names:
        yield f"Equal scores go by {', then '.join(names)}."
    yield f"{'Those still level' if names else 'Equal scores'} {_TIES[rules.ties]}."


def _limits(rules: Rules) -> Iterator[str]:
    for side, limit in (("below", rules.min_score), ("above", rules.max_score)):
        if limit is not None:
            yield f"A score {side} {show_score(limit, rules.display)} is refused."
    if rules.attempts:
        yield f"Each player has {counted(rules.attempts, 'attempt')}{' in a season' * bool(rules.every)}."
    if rules.cap:
        yield f"It keeps only the best {counted(rules.cap, 'player')}."


def _seasons(snapshot: Snapshot) -> Iterator[str]:
    rules, season = snapshot.rules, snapshot.season
    if not (rules.every and season):
        return
    is_length_of_time = is_length(rules.every)
    when = f"every {rules.every}" if is_length_of_time or rules.every.isalpha() else f"on the schedule {rules.every}"
    yield f"A new one begins {when}{f', in {rules.tz}' * (not is_length_of_time)}."
    yield f"Season {season.label} runs from {moment(season.start)} to {moment(season.end)}."
    if rules.span:
        yield f"The standings cover the last {counted(rules.span, 'period')}."
    yield "All are kept." if rules.keep is None else f"It keeps {counted(rules.keep, 'ended season')}."


def _leagues(rules: Rules) -> Iterator[str]:
    if not rules.leagues:
        return
    yield f"From the top: {', '.join(reversed(rules.leagues))}."
    if rules.cohort:
        yield f"They are played in cohorts of {rules.cohort:,}."
    if rules.promote:
        yield f"A season's end moves {counted(rules.promote, 'player')} up from each, and as many down."
    weights = f", weighted by {', '.join(map(plain_number, reversed(rules.weights)))}" * bool(rules.weights)
    yield f"The hall of fame has each player's {'best score' if rules.hall == 'best' else 'total'}{weights}."


def _end(snapshot: Snapshot) -> Iterator[str]:
    rules = snapshot.rules
    if rules.ends:
        yield f"It {'ended' if snapshot.final else 'ends'} on {moment(rules.ends)}."
    if snapshot.frozen:
        yield f"It is frozen, and holds the scores of {counted(snapshot.players_waiting, 'player')}."
    elif rules.freeze_at:
        yield f"It freezes on {moment(rules.freeze_at)}."
    if snapshot.ttl is not None:
        scores = "this season's scores" if snapshot.season else "the scores"
        yield f"Redis deletes {scores} in {show_duration(snapshot.ttl)}."


def _history(rules: Rules) -> Iterator[str]:
    if rules.history_count:
        submissions = counted(rules.history_count, "submission")
        yield f"It keeps the latest {submissions}{' of each season' * bool(rules.every)}."
    elif rules.history:
        yield "It keeps every submission." if rules.history == "all" else f"It keeps submissions for {rules.history}."
    elif not rules.finished:
        yield "None is kept."
