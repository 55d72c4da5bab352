"""Keeps one board in step with the standings of each save."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace as changed
from typing import Any

from click import ClickException

from leaderboard import MatchRow, Revision, Server, Snapshot
from ranktop.following.outside_changes import OutsideChanges, Repairs
from ranktop.results import first_few
from ranktop.results.combined import Results
from ranktop.results.standings import Standings, caption_of
from ranktop.results.tables.submissions import as_scores
from ranktop.results.writing import existing_scores, loading


class SeasonEndedError(ClickException):
    """No later save can be applied either."""


class FrozenError(ClickException):
    """The same save can be applied once the freeze is over."""

    def __init__(
        self, cause: str = "this save changes how the board is scored, so it waits until the freeze is over"
    ) -> None:
        super().__init__(cause)


class Mirror:
    def __init__(self, server: Server, name: str, *, replace: bool, note: Callable[[str], None]) -> None:
        """With `replace`, the first results replace everything on the board."""
        self.board, self._server, self._replace, self._note = server.board(name), server, replace, note
        self._last: Standings | None = None
        """The standings that were last published. None until there have been any rows."""
        self._names: dict[str, str] = {}
        self._season: str | None = None
        """The season that rows without dates have gone to."""
        self._uncertain: set[str] = set()
        """The players whose last change failed or was skipped, so that the board may hold either version."""
        self._rounds: dict[str, None] = {}
        """Every round that any save has had, in order."""
        self._seasons: set[str] = set()
        """Every season that any save has had rows for."""
        self._outside: OutsideChanges | None = OutsideChanges(self.board, note)

    @property
    def is_replacing(self) -> bool:
        return self._replace and self._last is None

    def apply(self, results: Results) -> int:
        """Returns how many players have changed. After a failure, the next call catches up."""
        snapshot = self.board.info()
        self._check_season(snapshot)
        new = Standings(loading.with_profile_rules(self.board, results) if results.names != self._names else results)
        if not (new.rows or self._last):
            return 0
        self._rounds |= dict.fromkeys(results.round_names)
        self._seasons.update(loading.seasons_of(results))
        has_scores = loading.holds_scores(self.board, snapshot, sorted(self._seasons))
        # A board is empty at the start, or when someone has reset it.
        if new.rows and (self._starts_over(new, snapshot) or not (has_scores or (self._last and not self._last.rows))):
            count, players = self._load(new, snapshot, replace=self._replace or has_scores), set(results.everyone)
        elif self._last is None:
            count, players = self._sync_existing(new, snapshot), set(results.everyone)
        else:
            count, players = self._revise(self._last, new, snapshot)
        self._last, self._replace = new, False
        if new.rules.cap and not self._seasons:
            self._fill_the_cap(new)
        if new.rules.every and new.rows and not (results.are_backdated or self._season):
            self._season = (snapshot.season or self.board.seasons()[0]).label
        if self._outside:
            self._outside.remember(players, self._seasons)
        loading.store_names(self.board, dict(results.names.items() - self._names.items()))
        self._names = results.names
        return count

    def _starts_over(self, new: Standings, snapshot: Snapshot) -> bool:
        return self.is_replacing

    def clear(self) -> int:
        """Takes the rows back, for a group that the file no longer has."""
        return self.apply(Results(changed(self._last.results.plan, implied={}))) if self._last else 0

    def _check_season(self, snapshot: Snapshot) -> None:
        if self._season and snapshot.season and snapshot.season.label != self._season:
            raise SeasonEndedError(
                f"season {self._season} of {self.board.name!r} has ended, and the file's rows count in it; follow the "
                "next season's file, or pass --time with a column of dates"
            )

    def _load(self, new: Standings, snapshot: Snapshot, *, replace: bool) -> int:
        """Imports all the rows. If the import is cut short, the next save is treated like a restart."""
        load = loading.Load(self._server, new.results, append=False, replace=replace, speed=None)
        for note in existing_scores.discarded(self.board, snapshot, new.results) if self._replace else ():
            self._note(note)
        self._last, self._names = None, {}
        load.run(lambda _: None)
        self._outside = self._outside and OutsideChanges(self.board, self._note)
        return len(set(new.results.everyone))

    def _sync_existing(self, new: Standings, snapshot: Snapshot) -> int:
        """Applies the first rows to a board that already holds scores."""
        results = new.results
        board, players = results.plan.handle(self._server), {*results.everyone, *results.without_result} - {""}
        between, outside = loading.other_seasons(board, results) if snapshot.season else ([], [])
        revision = board.sync(new.rows, players=players, round_order=results.round_order, seasons=between)
        self._uncertain = set(revision.skipped)
        if count := len(revision.changed):
            who = f"{count:,} of the file's players, who now match it: {first_few(sorted(revision.changed))}"
            self._note(f"{board.name!r} held other scores for {who}.")
        entries = board.standings(unfrozen=True) if snapshot.frozen else board.page(1, existing_scores.MOST_COMPARED)
        others = {
            "Players": [entry.player for entry in entries if entry.player not in players],
            "Rounds": [name for name in snapshot.rounds if name not in results.round_names],
            "Seasons": outside,
        }
        for kind, names in others.items():
            if names:
                cure = ". --replace takes them off" * (kind != "Seasons")
                self._note(f"{kind} that the file lacks keep their scores: {first_few(names)}{cure}.")
        return count

    def _revise(self, old: Standings, new: Standings, snapshot: Snapshot) -> tuple[int, set[str]]:
        """Publishes the rows that differ. Returns how many players have changed, and every player who may have."""
        board, differing = new.results.plan.handle(self._server), new.players_who_differ(old)
        repairs = self._outside.repairs(old, new, differing, snapshot) if self._outside else Repairs([], set())
        uncertain, before, after = self._uncertain | repairs.players, old.rows, new.rows
        if repairs.rows:
            before, after = as_scores(before, snapshot.rules) + repairs.rows, as_scores(after, snapshot.rules)
            differing.update(str(row.player) for row in repairs.rows)
        self._uncertain, caught_up = uncertain | differing, Revision(frozenset(), frozenset())
        # A match is revised for both sides or neither, so a team that is uncertain first goes back to the last version.
        are_matches = any(type(each[0]) is MatchRow for each in (before, after) if each)
        if uncertain:
            rounds, seasons = list(self._rounds) or None, sorted(self._seasons)
            caught_up = board.sync(
                before if are_matches else new.rows, players=uncertain, round_order=rounds, seasons=seasons
            )
        revised = differing - uncertain
        before, after = ([row for row in each if are_matches or row[0] in revised] for each in (before, after))
        revision = board.revise(before, after, round_order=new.results.round_order)
        self._uncertain = {*revision.skipped, *caught_up.skipped}
        if new.rules.ties == "first":
            # With no players, `sync` only puts tied players in the order of their rows.
            board.sync(new.rows, players=())
        return len(revision.changed | caught_up.changed), uncertain | differing

    def _fill_the_cap(self, new: Standings) -> None:
        """A correction can bring back a player who had dropped off the board, and push another player off."""
        best = [entry.player for entry in new.current().entries]
        present = {entry.player for entry in self.board.standings(unfrozen=True)}
        if present.issuperset(best):
            return
        self.board.revise([row for player in present.difference(best) for row in new.scores_of(player)], [])
        present = {entry.player for entry in self.board.standings(unfrozen=True)}
        # The remaining players are sent after the best, since a ban may leave room for them.
        absent = [player for player in dict.fromkeys([*best, *new.results.everyone]) if player not in present]
        self.board.sync(new.rows, players=absent, round_order=new.results.round_order)


def _played(standings: Standings) -> Counter[MatchRow]:
    return Counter(row for row in standings.rows if type(row) is MatchRow and not row.kind)


class PrivateMirror(Mirror):
    """Nobody else writes to this board, so it can be deleted and made again whenever a save needs other rules."""

    def __init__(self, server: Server, name: str, *, replace: bool, note: Callable[[str], None]) -> None:
        super().__init__(server, name, replace=replace, note=note)
        self._outside = None
        self._rules: dict[str, Any] | None = None
        """The rules that the board was made with."""
        self._has_corrections = False

    def _starts_over(self, new: Standings, snapshot: Snapshot) -> bool:
        """A corrected league is loaded again, since its history must list the matches and not a change of totals."""
        # After a replacement, the history would refuse rows with earlier dates.
        if self._last and snapshot.rules.matches and not new.results.are_backdated:
            self._has_corrections |= not _played(self._last) <= _played(new)
        starts_over = self._has_corrections and not snapshot.frozen
        self._has_corrections &= snapshot.frozen
        return starts_over or self.is_replacing

    def _other_rules(self, results: Results) -> dict[str, Any] | None:
        """The rules that the results call for, if the board has others."""
        plan = loading.with_profile_rules(self.board, results).plan
        rules = {**plan.given, **plan.implied}
        return rules if results.players and plan.is_new and rules != self._rules else None

    def can_take(self, results: Results) -> bool:
        """False if the results need a new board during a freeze. A new board would lose the frozen standings."""
        if (rules := self._other_rules(results)) is None or self._rules is None:
            return True
        if rules.get("order", "desc") != self._rules.get("order", "desc"):
            winner = "lowest" if results.plan.rules.order == "asc" else "highest"
            raise ClickException(f"this save would make the {winner} score win; if that is meant, start again")
        snapshot = self.board.info()
        return not (snapshot.frozen and snapshot.size)

    def apply(self, results: Results) -> int:
        results = loading.with_profile_rules(self.board, results)
        if (rules := self._other_rules(results)) is not None:
            if not self.can_take(results):
                raise FrozenError
            is_frozen = self.board.info().frozen
            self.board.delete()
            if is_frozen:
                self.board.create(**rules)
                self.board.freeze()
            self._last, self._rules, self._season, self._seasons = None, rules, None, set()
        count = super().apply(results)
        title = results.plan.given.get("title") or (results.title and results.title[:200])
        now = self.board.info()
        caption = caption_of(results, is_frozen=now.frozen) if results.players else now.rules.caption
        if (title, results.headings, caption) != (now.rules.title, now.rules.headings, now.rules.caption):
            self.board.create(title=title, headings=results.headings, caption=caption)
        return count
