"""Frames as JSON. Every field that reaches a spectator is named here, and an entry's `data` is not among them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from dashboard.live.cohorts import cohort_title
from dashboard.live.countdown import countdown_caption, countdown_seconds, urgent_seconds
from dashboard.live.frame import Frame, Move, Row, league_title, state_of
from dashboard.live.gaps import extra_rounds
from dashboard.live.matches import has_results
from dashboard.live.notes import members_of, note_text, note_texts
from dashboard.live.race import Race
from dashboard.live.reveal import Scene
from dashboard.live.round_numbers import round_step, ticks
from dashboard.live.table import Column, number_text, padded, round_title, score_heading
from leaderboard import (
    Entry,
    MatchRow,
    Season,
    Snapshot,
    json_number,
    json_numbers,
    show_gap,
    thinned,
    without_controls,
)

Json = dict[str, Any]

MOST_COLUMNS = 64
LONGEST_LABEL = 100
_LONGEST_AVATAR, _LONGEST_REASON = 16, 300
_RACE_POINTS, _RACE_TICKS = 60, 4
_OF_A_LEAGUE = ("played", "won", "drawn", "lost", "difference")


def label(text: str, longest: int = LONGEST_LABEL) -> str:
    return without_controls(text if len(text) <= longest else text[: longest - 1] + "…")


def board_fields(name: str, snapshot: Snapshot) -> Json:
    """What a frame and the API's standings both say of the board."""
    season = snapshot.season
    return {
        "board": name,
        "title": label(snapshot.rules.title or snapshot.owner),
        "league": snapshot.league,
        "cohort": snapshot.cohort,
        "cohorts": snapshot.cohorts,
        "season": season and season.label,
        "size": snapshot.size,
        "frozen": snapshot.frozen,
        "final": snapshot.final,
    }


class Presenter:
    """Writes rows under the columns of one frame."""

    def __init__(self, frame: Frame) -> None:
        self._frame, table = frame, frame.table
        self._display = frame.snapshot.rules.display
        self._importance = {column: n for n, column in enumerate(table.by_importance[:MOST_COLUMNS])}
        self._columns = [column for column in table.columns if column in self._importance]

    def frame(self, scene: Scene | None) -> Json:
        frame, snapshot = self._frame, self._frame.snapshot
        rows = scene.rows if scene else frame.pairs
        # A snapshot moves back from the end of the board, so that a terminal stays full. A page does not.
        rows = rows[frame.view.start - snapshot.start :]
        parts = league_title(snapshot.league or ""), cohort_title(snapshot)
        return board_fields(frame.view.board, snapshot) | {
            "subtitle": label(" · ".join(filter(None, parts))),
            "caption": label(snapshot.rules.caption or "", _LONGEST_REASON),
            "state": state_of(frame),
            "countdown": self._countdown(),
            "player_heading": label(frame.table.player_heading),
            "columns": self._headings(),
            "start": frame.view.start,
            "rows": [self.row(row, entry) for row, entry in rows],
            "notice": self._notice(),
            "has_results": has_results(snapshot),
        }

    def row(self, row: Row, entry: Entry, *, exact: bool = False) -> Json:
        """`exact` leaves values unrounded, for a row that was not measured when the frame's decimals were chosen."""
        fields = self._place(row.rank, entry, row.name)
        if row.avatar and len(row.avatar) <= _LONGEST_AVATAR and not row.avatar.isascii():
            fields["avatar"] = without_controls(row.avatar)
        if row.move:
            fields["move"] = "entered" if row.move is Move.ENTERED else row.move
        if row.zone:
            fields["zone"] = row.zone
        if row.waiting:
            fields["waiting"] = row.waiting
        if entry.notes and (texts := note_texts(entry, self._frame.table.notes)):
            fields["notes"] = {label(name): label(text) for name, text in texts.items()}
        if self._columns:
            cells = (column.cell(entry, exact=exact) for column in self._columns)
            fields["cells"] = [f"({cell.text})" if cell.dropped else cell.text for cell in cells]
            more = {
                "values": json_numbers(entry.values),
                "rounds": json_numbers(entry.rounds),
                "dropped": entry.dropped,
            }
            fields |= {name: value for name, value in more.items() if value}
        return fields

    def card(self, entry: Entry) -> Json:
        """The fields that are sent only to the spectators who follow this player."""
        members, more = members_of(entry)
        fields = {
            "why": label(note_text(entry, "why"), _LONGEST_REASON),
            "members": [{"name": label(m.name), "text": self._text(m.score), "counts": m.counts} for m in members],
            "more": more,
        }
        return {name: value for name, value in fields.items() if value}

    def neighbour(self, entry: Entry, name: str, followed: Entry, *, is_comparable: bool) -> Json:
        fields, table = self._place(entry.rank, entry, name), self._frame.table
        if is_comparable and not extra_rounds(entry, followed, table):
            fields["gap"] = padded(show_gap(entry.score, followed.score, self._display), table.decimals)
        return fields

    def race(self, race: Race) -> Json:
        points = {
            trace.player: thinned([point for point in trace.points if math.isfinite(point[1])], _RACE_POINTS)
            for trace in race.traces
        }
        scores = [score for each in points.values() for _, score in each]
        decimals = self._frame.table.score_decimals
        return {
            "start": race.start,
            "end": race.end,
            "rounds": list(map(label, race.rounds)),
            "lowest_wins": self._frame.snapshot.rules.order == "asc",
            "ticks": [[tick, number_text(tick, self._display, decimals)] for tick in self._ticks(scores)],
            "traces": [
                {
                    "rank": trace.rank,
                    "player": trace.player,
                    "name": label(trace.name),
                    "text": self._text(trace.score),
                    "points": [[at, json_number(score)] for at, score in points[trace.player]],
                }
                for trace in race.traces
            ],
        }

    def _ticks(self, scores: Sequence[float]) -> list[float]:
        low, high = min(scores, default=0), max(scores, default=0)
        least = max(high / _RACE_TICKS - low / _RACE_TICKS, abs(high) * 1e-12)
        return ticks(low, high, round_step(least, self._display, high), enclosing=True)

    def _text(self, score: float) -> str:
        return number_text(score, self._display, self._frame.table.decimals)

    def _place(self, rank: int, entry: Entry, name: str) -> Json:
        score = entry.score
        fields: Json = {
            "rank": rank,
            "player": entry.player,
            "score": json_number(score),
            "name": label(name),
            "text": self._text(score),
        }
        return fields if entry.place else fields | {"unranked": True}

    def _headings(self) -> list[Json]:
        snapshot = self._frame.snapshot
        heading = score_heading(self._display, snapshot.leader.score if snapshot.leader else 0)
        columns, is_league = self._columns or [Column("score", "", heading)], snapshot.rules.matches
        return [
            {
                "kind": column.kind,
                "heading": label(column.abbreviation or column.heading),
                "title": label(round_title(column.name) if column.kind == "round" else column.heading),
                "importance": self._importance.get(column, 0),
            }
            | ({"essential": True} if is_league and column.kind == "value" and column.name in _OF_A_LEAGUE else {})
            for column in columns
        ]

    def _countdown(self) -> Json | None:
        frame = self._frame
        if countdown_seconds(frame) is None:
            return None
        return {"caption": countdown_caption(frame), "length": frame.countdown_length, "urgent": urgent_seconds(frame)}

    def _notice(self) -> str | None:
        frame, snapshot = self._frame, self._frame.snapshot
        if frame.rows:
            return "Equal scores are not in their final order." if snapshot.out_of_step else None
        if frame.expired:
            return "Time is up, and the scores have expired."
        if snapshot.season and not _is_kept(snapshot.season, snapshot):
            kept = f"the last {keep:,} seasons" if (keep := snapshot.rules.keep or 0) > 1 else "the last season"
            cause = f"This board keeps only {kept}." if keep else "This board keeps no past seasons."
            return f"Season {snapshot.season.label} is no longer kept. {cause}"
        if snapshot.cohort and snapshot.cohort > snapshot.cohorts > 0:
            return f"There is no such cohort. The league has {snapshot.cohorts:,}."
        if snapshot.players_waiting:
            return "The scores are held until the reveal."
        if snapshot.final or frame.view.season:
            return "Nobody scored."
        return "No scores yet. The first will show here at once."


def _is_kept(season: Season, snapshot: Snapshot) -> bool:
    rules = snapshot.rules
    if rules.keep is None or (current := rules.season_at(snapshot.now)) is None:
        return True
    return season.end > rules.shift(current, -rules.keep).start


def result_fields(match: MatchRow, name_of: Callable[[str], str]) -> Json:
    sides = {"home": (str(match.home), match.home_score), "away": (str(match.away), match.away_score)}
    return {
        side: {"player": team, "name": label(name_of(team)), "score": json_number(float(score))}
        for side, (team, score) in sides.items()
    } | {"round": match.round and label(round_title(str(match.round))), "kind": match.kind}
