"""The messages that are shown in place of the rows, or with them."""

import shlex

from rich.cells import cell_len, set_cell_size

from dashboard.live.frame import Frame, Status
from dashboard.live.reveal import Scene, announcement
from dashboard.live.table import counted
from dashboard.terminal.cells import Line, clip, width_of, wrapped
from dashboard.terminal.projector_grid import LONGEST_NAME
from dashboard.terminal.shortening import told_apart

ORDER_WORDS: dict[str | None, str] = {"asc": "lowest first", "desc": "highest first"}
NO_BOARDS = (
    "This server has no boards yet",
    "The first one will open here by itself.\nStart a race: ranktop simulate\nLoad results: ranktop import BOARD FILE",
)


def instead_of_rows(frame: Frame | None, status: Status) -> tuple[str, str] | None:
    """A heading and advice, or None if the frame's rows are to be shown."""
    if status.state == "failed":
        return "This board cannot be shown", clip(status.problem, 400)
    if frame is None or (frame.incomplete and not frame.rows):
        if status.state == "paused":
            return "Resume to see this", "The pause holds only part of the standings.\nPress p to resume."
        return ("Reconnecting…", clip(status.problem, 400)) if status.state == "reconnecting" else ("", "")
    if frame.rows:
        return None
    name = clip(frame.view.board, 50)
    if frame.expired:
        return "Time is up", f"{name} has expired, and its scores are gone.\nNew scores will show here."
    if not frame.snapshot.exists:
        return f"Waiting for {name}", "It opens with its first score.\nPress b to list the boards."
    if waiting := frame.snapshot.players_waiting:
        return "Frozen", f"Players with scores waiting: {waiting:,}\nThey show here as they are revealed."
    if frame.snapshot.cohort and frame.snapshot.cohorts:
        return _empty_cohort(frame, frame.snapshot.cohort)
    if frame.snapshot.final:
        return "Final", "The board has ended without a score."
    if frame.view.season:
        return "No scores in this season", "Press ] for a later one."
    return "No scores yet", "The first one will show here at once."


def _empty_cohort(frame: Frame, number: int) -> tuple[str, str]:
    total = frame.snapshot.cohorts
    if number <= total:
        return "Nobody is in this cohort", "Its players were banned or removed."
    cohorts = counted(total, "cohort")
    if frame.view.season or frame.snapshot.final:
        return f"No cohort {number:,}", f"The league had {cohorts}.\nPress n to go to the first."
    return f"Cohort {number:,} has not begun", f"The league has {cohorts} so far.\nPress n to go to the first."


def repair_notice(frame: Frame | None, width: int) -> Line:
    """The fullest wording that fits in `width`, or nothing if the board needs no repair."""
    if frame is None or not frame.snapshot.out_of_step:
        return ()
    cure = f"ranktop repair {clip(shlex.quote(frame.snapshot.owner), 256)} "
    causes = ("Another program wrote here, so ties are not settled. Run: ", "Ties unsettled. Run: ", "Run: ")
    lines: list[Line] = [((f" ! {cause}{cure}", "warning!"),) for cause in causes]
    return next((line for line in lines if width_of(line) <= width), lines[-1])


def reveal_caption(frame: Frame, scene: Scene, width: int, most_lines: int) -> list[Line]:
    """If the caption would take more than `most_lines`, its names are shortened, but never the place or the score."""
    names = tuple(row.name for row in scene.lit)

    def lines_of(longest: int, gap: str = " ") -> list[str]:
        text = announcement(frame, scene, told_apart(names, longest).__getitem__, gap)
        return [line for part in text.split("\n") for line in wrapped(part, width - 4)]

    lines = lines_of(LONGEST_NAME)
    if len(lines) > 1 and len(listed := lines_of(LONGEST_NAME, "\n")) <= most_lines:
        lines = listed
    for longest in range(LONGEST_NAME, 0, -4):
        if len(lines) > most_lines:
            lines = lines_of(longest)
    widest = max(map(cell_len, lines))
    lines = [(" " * ((widest - cell_len(line)) // 2) + line) for line in lines]
    style = "gold!" if scene.act == "next" else "warning!"
    return [((" ", "plain"), (f" {set_cell_size(line, widest)} ", style), (" ", "plain")) for line in lines]
