"""Checks a game's cohorts: who is in them, how they filled, and whom they moved between leagues."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from leaderboard import Entry, Game, Move

Scores = Mapping[str, Mapping[str, float]]
"""Each league's players, with their scores."""
_READERS = 16


class CohortAudit:
    def __init__(self, game: Game, label: str | None, scores: Scores) -> None:
        """`label` is the season in which the run begins, and `scores` are that season's scores so far."""
        self._game, self._rules = game, game.rules()
        self._first_label, self._first_scores = label, scores
        self._first_cohorts = {league: self._count(label, league) for league in self._rules.leagues}
        self._leagues: dict[str, str] = {}
        """The league that each player belongs in, as far as the seasons that were checked tell."""
        self._moved: set[str] = set()
        """The players who have not scored since they changed league."""

    def _season(self, label: str | None) -> Game:
        return self._game.season(label) if label else self._game

    def _count(self, label: str | None, league: str) -> int:
        return self._season(label).league(league).info().cohorts

    def _read(self, label: str | None, league: str) -> list[list[Entry]]:
        """Reads several cohorts at a time, since on a busy server each read waits for the workers' scripts."""
        game, numbers = self._season(label), range(1, self._count(label, league) + 1)
        with ThreadPoolExecutor(_READERS) as readers:
            return list(readers.map(lambda number: game.cohort(league, number).standings(), numbers))

    def check_season(self, label: str | None, scores: Scores, *, ended: bool) -> list[str]:
        """Describe what is wrong in a season. Call it for each season in turn, once nothing more is sent to it."""
        game, is_first = self._season(label), label == self._first_label
        earlier = self._first_scores if is_first else {}
        faults: list[str] = []
        due: set[Move] = set()
        for league in self._rules.leagues:
            cohorts = self._read(label, league)
            begun = self._first_cohorts[league] if is_first else 0
            faults += _check_members(league, scores.get(league, {}), cohorts)
            faults += self._check_sizes(league, list(map(len, cohorts)), begun)
            for number, entries in enumerate(cohorts, 1):
                due.update(self._due_moves(league, number, entries))
        made = set(game.moves())
        if any(scores.values()) and not game.size():
            self._leagues.clear()
            self._moved.clear()
            return [f"the scores of season {label} were gone before its cohorts were read; try longer seasons"]

        # A score from before the run may be a guest's, who does not move. The run scores only in a player's own league.
        played = {
            (player, league)
            for league, players in scores.items()
            for player, score in players.items()
            if earlier.get(league, {}).get(player) != score
        }
        missing = [move for move in due - made if (move.player, move.league) in played]
        faults += sorted(f"{move.player} should go {_from(move)}, but does not" for move in missing)
        faults += sorted(f"{move.player} goes {_from(move)}, but should not" for move in made - due)
        for player, league in sorted(played):
            if (own := self._leagues.get(player, league)) != league:
                faults.append(f"{player} scored in {league}, but belongs in {own}")
            self._leagues[player] = league
            self._moved.discard(player)
        for move in made if ended else ():
            level = self._rules.leagues.index(move.league) + (1 if move.direction == "up" else -1)
            self._leagues[move.player] = self._rules.leagues[level]
            self._moved.add(move.player)
        return [f"in season {label}, {fault}" if label else fault for fault in faults]

    def check_last_moves(self) -> Iterator[str]:
        """Describe the moves that had no effect. Only players who have not scored since their move need this check."""
        for player in sorted(self._moved):
            if (found := self._game.league_of(player)) != self._leagues[player]:
                yield f"{player} is in {found}, but was moved to {self._leagues[player]}"

    def _check_sizes(self, league: str, sizes: Sequence[int], begun: int) -> Iterator[str]:
        """`begun` cohorts were there before the run. They may have lost players, and keep an earlier rule's size."""
        full = max(sizes, default=0) if begun else self._rules.cohort or 0
        for number, size in enumerate(sizes, 1):
            if size > full:
                yield f"cohort {number} of {league} has {size} players, more than {full}"
            elif size < full and begun < number < len(sizes):
                yield f"cohort {number} of {league} has {size} of {full} players, though the next has begun"
            elif not size and number > begun:
                yield f"cohort {number} of {league} is empty"

    def _due_moves(self, league: str, number: int, entries: Sequence[Entry]) -> Iterator[Move]:
        """Neither zone passes the middle, and players who tie across its line stay."""
        leagues, promote, size = self._rules.leagues, self._rules.promote or 0, len(entries)
        up = min(promote, (size + 1) // 2) if league != leagues[-1] else 0
        down = min(promote, size // 2) if league != leagues[0] else 0
        for entry in entries:
            if up and (up == size or entry.rank < entries[up].rank):
                yield Move(entry.player, "up", league, number)
            elif down and entry.rank > entries[size - down - 1].rank:
                yield Move(entry.player, "down", league, number)


def _check_members(league: str, scores: Mapping[str, float], cohorts: Sequence[Sequence[Entry]]) -> Iterator[str]:
    found = Counter(entry.player for entries in cohorts for entry in entries)
    for player in sorted(scores):
        if found[player] != 1:
            yield f"{player} is in {found[player]} cohorts of {league}"


def _from(move: Move) -> str:
    return f"{move.direction} from cohort {move.cohort} of {move.league}"
