"""Every script that operations run. Each is a file of lua/scripts, which says what it takes and returns."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from leaderboard.storage import assembly


@dataclass(frozen=True, eq=False)
class Script:
    name: str
    options: tuple[str, ...] = ()
    """Features that this kind of call adds to those of the board."""
    requires: tuple[str, ...] = ()
    """The features without which the script is refused."""
    takes_scores: bool = False
    is_upkeep: bool = False
    """It works on the board as it is stored, with seasons beyond `keep`, and sets off no upkeep of its own."""
    reach: Literal["season", "windows", "logs"] = "season"
    """Under `span`, whether it is also passed the later windows, or those and the earlier periods."""
    is_backdated: bool = False
    finds_player: bool = False
    """It reads the standings that its player is in, which in a game may be a cohort."""

    @cached_property
    def backdated(self) -> "Script":
        """The same for scores that have times of their own."""
        return replace(self, is_backdated=True)

    @cached_property
    def with_records(self) -> "Script":
        """The same, but refused as a whole on a board that keeps nothing but scores."""
        return replace(self, requires=(*self.requires, "records"))

    @cached_property
    def writes(self) -> bool:
        return assembly.writes(self.name)

    @cached_property
    def for_game_handle(self) -> "Script":
        """A score that is meant for a game must never fall into a plain board of that name."""
        return replace(self, requires=("game", *self.requires)) if self.takes_scores else self


_MODERATION = ("moderation",)
"""For a write that must not make another program's sorted set ranktop's."""

SUBMIT = Script("submit", takes_scores=True, reach="windows")
SUBMIT_SIMPLE = Script("submit_simple", takes_scores=True, reach="windows")
SUBMIT_WITH_DETAILS = SUBMIT_SIMPLE.with_records
SUBMIT_WITH_ID = Script("submit", ("with_id",), takes_scores=True, reach="windows")
SUBMIT_WITH_PROFILE = Script("submit", ("with_id", "with_profile"), takes_scores=True, reach="windows")
SUBMIT_GROUP = Script("submit_group", ("with_id",), takes_scores=True, reach="windows")
SUBMIT_GROUP_WITH_PROFILES = Script("submit_group", ("with_id", "with_profile"), takes_scores=True, reach="windows")
MATCH = Script("match", requires=("matches",), takes_scores=True, reach="windows")
BATCH = Script("batch", takes_scores=True, reach="windows")
REVISE = Script("batch", ("retractions",), takes_scores=True, reach="windows")
BATCH_PROGRESS = Script("batch_progress")
FORGET_BATCH = Script("forget_batch", _MODERATION)

REMOVE = Script("remove", _MODERATION, reach="windows")
BAN = Script("ban", _MODERATION)
UNBAN = Script("unban", _MODERATION)
ERASE = Script("erase", _MODERATION)
RENAME = Script("rename", ("traces", *_MODERATION))
SCRUB = Script("scrub", ("traces",))
NUMBER_ARRIVALS = Script("number_arrivals", ("traces",))
ASSIGN = Script("assign", requires=("game",))

CREATE = Script("create")
CONVERT = Script("convert")
PIN_SEASON = Script("pin_season", requires=("game",))
EXPIRE = Script("expire", _MODERATION)
RESET = Script("reset", _MODERATION)
DELETE = Script("delete")

RESTORE_RULES = Script("restore_rules", is_upkeep=True)
UNRETIRED = Script("unretired", is_upkeep=True)
RETIRE = Script("retire", is_upkeep=True)
END_RETIRE = Script("end_retire", is_upkeep=True)

PENDING_SEASONS = Script("pending_seasons", requires=("seasons",))
CLAIM = Script("claim", requires=("seasons",))
UPDATE_CLAIM = Script("update_claim", requires=("seasons",))

LOCK = Script("lock", _MODERATION)
UNLOCK = Script("unlock", is_upkeep=True)
STAGE = Script("stage", takes_scores=True)
STAGE_BOARD = Script("stage", requires=("board",))
STAGE_HALL = Script("stage_hall", requires=("game",))
CHANGE_OVER = Script("change_over")
RESTORE_STEP = Script("restore_step", is_upkeep=True)
RESTORE = Script("restore", is_upkeep=True)
ADOPT = Script("adopt")

CHECK_INDEX = Script("check_index")
PRUNE_INDEX = Script("prune_index", requires=("indexed",))
PRUNE_DISTINCT = Script("prune_index", ("distinct_keys",), requires=("sort_key_dense",))
FILL_INDEX = Script("fill_index", requires=("indexed",))
REGROUP = Script("regroup", requires=("cohorts",))
END_REPAIR = Script("end_repair")

LOG_PAGE = Script("log_page", requires=("history",), reach="logs")
OWN_LOG_PAGE = Script("log_page", requires=("history",))
LOG_CHAINS = Script("log_chains", requires=("history",), reach="logs")
LOG_STATE = Script("log_state", requires=("history",), reach="logs")
SCAN_BASES = Script("scan_bases", requires=("history",))
LATE_ROWS = Script("late_rows", ("retractions",), requires=("history",), reach="logs", is_backdated=True)
RESTATE = Script("restate", requires=("history",), reach="logs")
TRIM = Script("trim", requires=("history",), reach="logs")
SWEEP = Script("sweep", requires=("history",))
REBASE = Script("rebase", requires=("history",))

SCAN_HELD = Script("scan_held", requires=("frozen",))
REVEAL = Script("reveal", requires=("frozen",))
ORDER_TIES = Script("order_ties", requires=("stamped",), is_backdated=True)

PAGE = Script("page")
AROUND = Script("around", finds_player=True)
BETWEEN = Script("between")
RANDOM = Script("random")
SCORE_OF = Script("score_of")
PLACES = Script("places")
NEIGHBOURHOODS = Script("neighbourhoods")
RANK_FOR = Script("rank_for")
POSITION_OF_RANK = Script("position_of_rank")
SUMMARY = Script("summary")
SNAPSHOT = Script("snapshot")
PROBE = Script("probe")
SCAN = Script("scan")
SEASONS = Script("seasons")
COUNT_BETWEEN = Script("count_between")
PERCENTILE = Script("percentile")
HISTOGRAM = Script("histogram")
MOVES = Script("moves", requires=("game", "seasons"))
COHORT_OF = Script("cohort_of", requires=("game", "cohorts"))
COHORT_COUNTS = Script("cohort_counts", requires=("game", "cohorts"))
LEAGUE_OF = Script("league_of", requires=("game",))

LOCATE = Script("locate")
REFUSE = Script("refuse")
FIND_DENIED = Script("find_denied")
MOVE_CLOCK = Script("move_clock")
