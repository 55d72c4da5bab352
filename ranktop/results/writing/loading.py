"""Writes checked results to a board, so that a rerun neither doubles them nor leaves them half done."""

import hashlib
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from typing import Any

import msgpack
from click import ClickException

from leaderboard import (
    HALL,
    MAX_ROUNDS,
    Batch,
    BatchForgottenError,
    Leaderboard,
    Mode,
    Needs,
    Server,
    Snapshot,
    batches,
    check_needs,
    checks,
)
from ranktop.results import Progress
from ranktop.results.combined import Results
from ranktop.results.standings import check_totals
from ranktop.results.writing import existing_scores

_ID_LIFETIME = 3 * 86_400
"""The most seconds for which a board remembers a batch."""


def seasons_of(results: Results) -> list[str]:
    """The labels of the seasons that the rows go to, if the rows' dates choose them."""
    return list(dict.fromkeys(filter(None, season_of_each_row(results))))


def season_of_each_row(results: Results) -> Sequence[str | None]:
    """Each row's season's label, or None if dates do not choose the seasons. Dated rows are in time order."""
    schedule = results.plan.rules.schedule()
    if not (schedule and results.are_backdated):
        return [None] * len(results.players)
    labels, season = [], None
    for at in results.timestamps:
        if season is None or at >= season.end:
            season = schedule.at(min(at, results.plan.now))
        labels.append(season.label)
    return labels


def _targets(board: Leaderboard, snapshot: Snapshot, seasons: Sequence[str]) -> list[Leaderboard]:
    """The board in each of the seasons, or just the board if it has no seasons yet."""
    return [board.season(label) for label in seasons if snapshot.season] or [board]


def holds_scores(board: Leaderboard, snapshot: Snapshot, seasons: Sequence[str]) -> bool:
    snapshots = (each.info() for each in _targets(board, snapshot, seasons))
    return any(each.size or each.players_waiting for each in snapshots)


def other_seasons(board: Leaderboard, results: Results) -> tuple[list[str], list[str]]:
    """The seasons that have scores and get no rows, in two lists: within the rows' range of dates, and outside it."""
    if not (own := seasons_of(results)):
        return [], []
    rules, first, last = results.plan.rules, results.timestamps[0], results.timestamps[-1]
    played = [each.season for each in board.season_snapshots() if each.size and each.season]
    others = [season for season in played if season.label not in own]
    # A window that begins later may have nothing but the last row's own scores.
    outside = [each for each in others if each.start < first or rules.shift(each, 1 - (rules.span or 1)).start > last]
    return [each.label for each in others if first < each.start < last], [each.label for each in outside]


def with_profile_rules(board: Leaderboard, results: Results) -> Results:
    """The results, with the rule that gives the board its own profiles if they have names."""
    if not results.names:
        return results
    has_profiles = not results.plan.is_new and any(entry.profile for entry in board.page(1, 1000, profiles=True))
    return changed(results, plan=results.plan.for_names(has_shared_profiles=has_profiles))


def store_names(board: Leaderboard, names: Mapping[str, str]) -> None:
    if names:
        board.set_profiles({player: {"username": name} for player, name in names.items()})


def check_limits(results: Results) -> None:
    """Refuses rows that the board's `members`, limits or `attempts` would refuse halfway."""
    name, rules = results.plan.board, results.plan.rules
    if rules.members:
        raise ClickException(
            f"{name!r} takes a score for each member, and an import cannot name those; "
            "for a table of a file's teams, import it under a new name with --team"
        )
    if rules.has_limits:
        check_needs(name, rules, Needs.of_batch(batches.checked(results.batch())))
    if rules.attempts:
        counts = Counter(zip(results.players, season_of_each_row(results), strict=True))
        for (player, _), count in counts.most_common(1):
            if count > rules.attempts:
                raise ClickException(f"{player!r} has {count:,} rows, and {name!r} allows {rules.attempts:,} attempts")


def _batch_id(results: Results) -> str:
    """The same rows get the same id, so that a rerun resumes an import that was cut short."""
    digest = hashlib.sha256(results.scores)
    digest.update(results.timestamps if results.are_backdated else b"")
    for start in range(0, len(results.players), 10_000):
        digest.update(checks.encode("\0".join(results.players[start : start + 10_000]) + "\0"))
        if results.submissions:
            rows = results.submissions[start : start + 10_000]
            digest.update(msgpack.packb(rows, default=repr, unicode_errors="surrogateescape"))
    return f"import:{digest.hexdigest()}"


class Load:
    """The writing of one board's rows."""

    def __init__(self, server: Server, results: Results, *, append: bool, replace: bool, speed: float | None) -> None:
        """Checks the rows against the board, and writes nothing."""
        self.board = board = server.board(results.plan.board)
        self._server, self.results, self.replace, self.speed = server, results, replace, speed
        self.snapshot: Snapshot = board.info()
        self._check_board()
        rules = results.plan.rules
        self.seasons = seasons_of(results)
        if self.snapshot.frozen and rules.rounds and rules.mode == "set":
            existing_scores.leave_out_unchanged(board, results)
        self.total = sum(map(len, results.submissions)) if results.submissions else len(results.players)
        adds = rules.mode == "add"
        distinct = not results.has_repeats
        # An export holds final scores, which adding would round.
        self.mode: Mode | None = "set" if adds and results.exported and distinct and not append else None
        order_matters = speed or rules.cap or rules.ties == "first" or rules.rounds or results.are_backdated
        self._in_any_order = distinct and not (order_matters or rules.cohort)
        if self._in_any_order and results.submissions:
            # Redis inserts faster in order of score.
            results.keep(sorted(range(len(results.scores)), key=results.scores.__getitem__))
        self.id = _batch_id(results)
        done = board.batch_progress(self.id) or 0
        # The size is read after the progress, so rows done on an empty board have since expired or been removed.
        self._has_outdated_id = bool(done) and (replace or not self._has_recent_scores())
        self.done = 0 if self._has_outdated_id else done
        self.is_atomic = (replace or (adds and not (append or self.done or self._has_history()))) and not (
            speed or rules.span or rules.cohort or self.snapshot.frozen
        )
        """Whether the board takes all of the rows at once, or none."""
        if self.is_atomic and distinct and not (rules.has_records or rules.history):
            # Each row is its player's first score, and Redis can set a thousand scores with one command.
            self.mode = "set"
        if adds and not (append or replace or self.done) and self._holds_scores():
            raise ClickException(
                f"{board.name!r} adds scores up and already holds some; "
                f"pass --replace to start {'those seasons' if self.seasons else 'it'} afresh, "
                "or --append to add these scores on top"
            )
        if len({*results.plan.round_names, *results.round_names}) > MAX_ROUNDS and not replace:
            raise ClickException(f"{board.name!r} would have more rounds than the limit of {MAX_ROUNDS:,}")
        if adds:
            self._check_sums()

    def _check_board(self) -> None:
        """Raises an error if the board takes no import, or none with --replace."""
        board, results, rules, replace = self.board, self.results, self.results.plan.rules, self.replace
        if self.snapshot.league == HALL and self.snapshot.owner != board.name:
            raise ClickException(f"{board.name!r} follows from the leagues; import into the game or one of them")
        if not results.are_backdated:
            results.plan.check_has_not_ended()
        check_limits(results)
        if replace and self.snapshot.frozen:
            raise ClickException(f"{board.name!r} is frozen, and --replace would show the new scores; leave it out")
        if replace and rules.cohort and not results.plan.is_new:
            raise ClickException(
                f"the players of {board.name!r} keep their cohorts for a season, so --replace cannot be used; "
                "undo the earlier import, or reset the game"
            )
        if replace and rules.span and not results.plan.is_new:
            raise ClickException(
                f"the rolling windows of {board.name!r} overlap, so --replace cannot replace one; "
                "delete the board, and import the corrected file with the same rules"
            )

    @property
    def has_past_seasons(self) -> bool:
        schedule = self.results.plan.rules.schedule()
        return bool(schedule and set(self.seasons) - {schedule.at(self.snapshot.now).label})

    def seasons_left_alone(self) -> list[str]:
        return other_seasons(self.board, self.results)[0] if len(self.seasons) > 1 and self.snapshot.season else []

    def _holds_scores(self) -> bool:
        return holds_scores(self.board, self.snapshot, self.seasons)

    def _has_history(self) -> bool:
        """A board that is empty after an undo keeps its history, which a replacement would not."""
        return bool(self.snapshot.rules.history) and any(
            board.history(count=1) for board in _targets(self.board, self.snapshot, self.seasons)
        )

    def _has_recent_scores(self) -> bool:
        """An import that was cut short goes on in its own season, which may have ended since."""
        since = self.snapshot.now - _ID_LIFETIME
        return self._holds_scores() or any(
            each.size and each.season and each.season.end > since for each in self.board.season_snapshots()
        )

    def _check_sums(self) -> None:
        players, scores = self.results.players, self.results.scores
        ends = [] if self.replace else [*self.board.page(1, 1), *self.board.page(max(1, self.snapshot.size), 1)]
        if sum(map(abs, scores)) + sum(abs(entry.score) for entry in ends) < checks.MAX_SCORE / 2:
            return
        held = {} if self.replace else {friend.player: friend.score or 0 for friend in self.board.friends(players)}
        check_totals(players[self.done :], scores[self.done :], held)

    def run(self, progress: Progress, *, correction: bool = False) -> Batch:
        """`progress` is called with the number of scores written, of `total`."""
        board = self.results.plan.handle(self._server)
        batch = self._write_scores(board, progress, correction)
        store_names(board, self.results.names)
        return batch

    def _write_scores(self, board: Leaderboard, progress: Progress, correction: bool) -> Batch:
        results, order = self.results, self.results.round_order
        rows: Any
        if self._in_any_order and not results.submissions:
            # Reading has checked each id and score, as the library would.
            rows = batches.Columns.by_score(results.players, results.scores)
        else:
            rows = results.batch()
        if self._has_outdated_id:
            self.board.forget_batch(self.id)
        if self.is_atomic:
            return board.replace(
                rows,
                mode=self.mode,
                round_order=order,
                only_if_empty=not self.replace,
                correction=correction,
                progress=progress,
            )
        if self.replace and not (results.plan.rules.span or results.plan.rules.cohort):
            board.replace([], allow_empty=True)
        timestamps = results.row_times if self.speed else ()
        speed, began = self.speed, time.monotonic()

        def after_step(done: int) -> None:
            progress(done)
            if speed and done < len(timestamps):
                time.sleep(max(0, began + (timestamps[done] - timestamps[self.done]) / speed - time.monotonic()))

        # Two imports of the same rows share the id, and so share the work.
        try:
            batch = board.submit_many(
                rows,
                id=self.id,
                only_resume=bool(self.done),
                correction=correction,
                mode=self.mode,
                round_order=order,
                singly=bool(speed),
                progress=after_step,
            )
        except BatchForgottenError:
            raise ClickException(
                f"another import of the same rows has finished meanwhile, or {board.name!r} was emptied; "
                "look at it before you import them again"
            ) from None
        board.forget_batch(self.id)
        return batch
