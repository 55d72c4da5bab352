"""Every script that operations run. Each is a file of lua/scripts, or one call in such a file."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal


@dataclass(frozen=True, eq=False)
class Script:
    file: str
    call: str = ""
    """The function to run, in a file that has several."""
    options: tuple[Literal["ids", "moderation", "bulk"], ...] = ()
    """What this kind of call needs or allows. features.py turns these into modules."""
    flag: Literal["", "allow-oom", "no-writes"] = "allow-oom"
    """For the script's first line. A full server refuses a script that has no flag."""
    requires: tuple[str, ...] = ()
    """The features without which the script is refused."""
    takes_scores: bool = False
    is_upkeep: bool = False
    """It works on the board as it is stored, with seasons beyond `keep`, and sets off no upkeep of its own."""
    reach: Literal["season", "windows", "logs"] = "season"
    """Under `span`, whether it is also passed the later windows, or both those windows and the earlier periods."""
    is_backdated: bool = False
    needs_log: bool = False
    """It waits for a lock that holds up only the work on the history."""
    finds_player: bool = False
    """It reads the standings that the request's player is in. In a game, those may be a cohort's."""

    @cached_property
    def backdated(self) -> "Script":
        """The same script, for scores that have times of their own."""
        return replace(self, is_backdated=True)

    @cached_property
    def with_records(self) -> "Script":
        """The same script, but refused as a whole on a board that keeps nothing but scores."""
        return replace(self, requires=(*self.requires, "records"))

    @cached_property
    def writes(self) -> bool:
        return self.flag != "no-writes"

    @cached_property
    def for_game_handle(self) -> "Script":
        """A score that is meant for a game must never fall into a plain board of that name."""
        return replace(self, requires=("game", *self.requires)) if self.takes_scores else self


_scoring = partial(Script, flag="", takes_scores=True, reach="windows")
SUBMIT = _scoring("submit")
SUBMIT_WITH_ID = _scoring("submit", options=("ids",))
SUBMIT_GROUP = _scoring("submit_group", options=("ids",))
MATCH = _scoring("match")
MATCH_WITH_ID = _scoring("match", options=("ids",))
UPDATE = _scoring("update")
UPDATE_WITH_ID = _scoring("update", options=("ids",))
BATCH = _scoring("batch", options=("ids", "bulk"))
REVISE = _scoring("batch", options=("ids",))

# These must not make another program's sorted set ranktop's.
_moderation = partial(Script, options=("moderation",))
REMOVE = Script("players", "remove", ("moderation", "ids"), reach="windows")
BAN = _moderation("players", "ban")
UNBAN = _moderation("players", "unban")
ERASE = _moderation("players", "erase")
RENAME = _moderation("rename")
EXPIRE = Script("board", "expire", ("moderation", "ids"))
RESET = _moderation("board", "reset")
FORGET_BATCH = _moderation("board", "forget_batch")
LOCK = _moderation("lock", "take")
TAKE_LOCK = _moderation("lock", "take", needs_log=True)

PUT = Script("put", flag="")
FOLLOW_UP = Script("put")
ASSIGN = Script("players", "assign", requires=("game",))
SCRUB = Script("scrub")
NUMBER_ARRIVALS = Script("number_arrivals", flag="")
UNLOCK = Script("lock", "free", is_upkeep=True)

CREATE = Script("board", "create", flag="")
CONVERT = Script("board", "convert")
ADOPT = Script("board", "adopt")
RESTORE_RULES = Script("board", "restore_rules", is_upkeep=True)
DELETE = Script("clean_up", "delete")
RETIRE = Script("clean_up", "retire", is_upkeep=True)
END_RETIRE = Script("clean_up", "end_retire", is_upkeep=True)

CLAIM = Script("claim", "claim", needs_log=True)
UPDATE_CLAIM = Script("claim", "update_claim")

STAGE = Script("stage", "stage", ("bulk",), flag="", takes_scores=True)
STAGE_BOARD = Script("stage", "stage", flag="", requires=("board",))
STAGE_HALL = Script("stage", "stage_hall", flag="", requires=("game",))
CHANGE_OVER = Script("change_over")
RESTORE_STEP = Script("restore", "restore_step", flag="", is_upkeep=True)
RESTORE = Script("restore", "restore", is_upkeep=True, needs_log=True)

_repair = partial(Script, "repair", flag="")
PRUNE_INDEX = _repair("prune_index", requires=("indexed",))
PRUNE_DISTINCT = _repair("prune_distinct", requires=("distinct_keys",))
FILL_INDEX = _repair("fill_index", requires=("indexed",))
END_REPAIR = _repair("end_repair")
REGROUP = _repair("regroup", requires=("cohorts",))
PIN_SEASON = _repair("pin_season", requires=("game",))

_history = partial(Script, "change_history", requires=("history",))
RESTATE = _history("restate", reach="logs", needs_log=True)
TRIM = _history("trim", reach="logs", needs_log=True)
SWEEP = _history("sweep")
REBASE = _history("rebase", flag="")

REVEAL = Script("reveal", requires=("freeze",))
ORDER_TIES = Script("order_ties", requires=("stamps",), is_backdated=True)

_read = partial(Script, flag="no-writes")
LOCATE = _read("locate")
PAGE = _read("page")
AROUND = _read("around", finds_player=True)
SCORE_OF = _read("score_of")
TEAM_MEMBERS = _read("read_membership", "team_members", requires=("teams",))
BETWEEN = _read("read_ranks", "between")
RANDOM = _read("read_ranks", "random")
PLACES = _read("read_ranks", "places")
RANK_FOR = _read("read_ranks", "rank_for")
POSITION_OF_RANK = _read("read_ranks", "position_of_rank")
PERCENTILE = _read("read_ranks", "percentile")
SUMMARY = _read("read_scores", "summary")
COUNT_BETWEEN = _read("read_scores", "count_between")
HISTOGRAM = _read("read_scores", "histogram")
SNAPSHOT = _read("snapshot", "snapshot")
NEIGHBOURHOODS = _read("snapshot", "neighbourhoods")
PROBE = _read("snapshot", "probe")
SCAN = _read("scan", "scan")
SCAN_HELD = _read("scan", "scan_held", requires=("freeze",))
WHOLE_RECORDS = _read("scan", "whole_records")
CHECK_INDEX = _read("scan", "check_index")
LEAGUE_OF = _read("read_membership", "league_of", requires=("game",))
MOVES = _read("read_membership", "moves", requires=("game", "seasons"))
COHORT_OF = _read("read_membership", "cohort_of", requires=("game", "cohorts"))
COHORT_COUNTS = _read("read_membership", "cohort_counts", requires=("game", "cohorts"))
LOG_PAGE = _read("read_history", "log_page", requires=("history",), reach="logs")
OWN_LOG_PAGE = _read("read_history", "log_page", requires=("history",))
LOG_RUN = _read("read_history", "log_run", requires=("history",), reach="logs")
LOG_NEWS = _read("read_history", "log_news", requires=("head_to_head",))
LOG_CHAINS = _read("read_history", "log_chains", requires=("history",), reach="logs")
LOG_STATE = _read("read_history", "log_state", requires=("history",), reach="logs")
SURVEY_LOGS = _read("read_history", "survey_logs", requires=("history",))
SCAN_BASES = _read("read_history", "scan_bases", requires=("history",))
SEASONS = _read("read_progress", "seasons")
UNRETIRED = _read("read_progress", "unretired", is_upkeep=True)
PENDING_SEASONS = _read("read_progress", "pending_seasons", requires=("seasons",))
FINAL_IS_PENDING = _read("read_progress", "final_is_pending")
FIRST_CLAIMED = _read("read_progress", "first_claimed", is_backdated=True)
BATCH_PROGRESS = _read("read_progress", "batch_progress")

FIND_DENIED = _read("find_denied")
MOVE_CLOCK = Script("move_clock")
