"""A board, for asyncio code."""

import copy
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from typing import Any, Never, Self, TypeVar
from zoneinfo import ZoneInfo

from leaderboard.api import operations
from leaderboard.api.aio.claim import AsyncClaim
from leaderboard.api.aio.subscription import AsyncSubscription
from leaderboard.api.observing import observe, observed
from leaderboard.model import checks
from leaderboard.model.batches import BatchRows, MatchRow, UpdateFunction
from leaderboard.model.checks import (
    Data,
    Length,
    Number,
    PlayerId,
    ProfileChoice,
    ProfileFields,
    RoundName,
    Score,
    Values,
    WriteId,
)
from leaderboard.model.declaration import DeclaredRules
from leaderboard.model.errors import LeaderboardError
from leaderboard.model.merging import Points
from leaderboard.model.results import (
    Batch,
    Bucket,
    Call,
    Entry,
    Friend,
    Match,
    Member,
    Neighbourhood,
    Point,
    Profile,
    Ranking,
    Result,
    Revision,
    Submission,
)
from leaderboard.model.rules import (
    SETTABLE,
    UNCHANGED,
    Aggregate,
    Display,
    HallRule,
    History,
    Members,
    Missing,
    Mode,
    Order,
    Rounds,
    Rules,
    Ties,
    Unchanged,
)
from leaderboard.model.seasons import Season
from leaderboard.model.snapshots import Snapshot, StoredKey
from leaderboard.model.tables import Table
from leaderboard.model.times import When
from leaderboard.operations.managing import upkeep
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.transport.address import Address
from leaderboard.transport.aio import AsyncTransport
from leaderboard.transport.base import RETRY_FOR

# Used in place of Self, which Jedi resolves to this class even on a subclass.
BoardT = TypeVar("BoardT", bound="AsyncLeaderboard")


class AsyncLeaderboard:
    """A board, for asyncio code: one sorted set, or one for each season.

    A player's id is text of 1 to 256 bytes. An `int` or a `UUID` is converted to text, and results have the text.
    A score is a number within ±2^53, and a `timedelta` stands for its seconds.

    Each call lists the errors that are particular to it. Every error is a subclass of `LeaderboardError`. Any call
    that reaches the server can also raise these:

        UnavailableError: The server did not answer within `retry_for`. If `uncertain`, a write may have counted.
        NotPermittedError: The password is wrong, or the user lacks a permission.
        ServerRefusedError: The server is full, a replica or too old.
        WrongTypeError: The board's key is not a sorted set.
        NewerFormatError: A later release of ranktop stored the board.
    """

    name: str
    _in_game = False
    _owns_connections = False
    _board: BoardContext

    def __init__(
        self,
        name: str = "leaderboard",
        host: str | None = None,
        port: int | None = None,
        *,
        url: str | None = None,
        client: Any = None,
        retry_for: Length = RETRY_FOR,
        rules: DeclaredRules | None = None,
        on_call: Callable[[Call], object] | None = None,
    ) -> None:
        """Nothing connects until the first call. With no address, it uses `REDIS_URL`, or else localhost:6379.

        Args:
            name: The board's name, which is also its key. `arena/gold` is a league of the game `arena`.
            host: The server's host.
            port: The server's port.
            url: The address as a URL, in place of `host` and `port`. It can name a cluster or a Sentinel group.
            client: A redis-py client of your own, in place of an address. ranktop never closes it.
            retry_for: For how long a call is retried when the server does not answer; 240 seconds at most.
            rules: The keywords of `create`, as a mapping. They apply until the board has stored rules, and the first
                write stores them. If a stored rule that affects results or retention differs, calls raise
                ConflictError, unless `create` has replaced the declared value since. A different `order`, `mode` or
                `every` always raises.
            on_call: Is called with a `Call` as each call ends. An error that it raises is logged, and not passed on.

        Raises:
            InvalidInputError: The name, a rule or the address is unusable, or more than one address is given.
        """
        transport = AsyncTransport(Address.choose(host, port, url, client), client, retry_for)
        self._board = upkeep.open_connection(transport, on_call).board(name, rules, in_game=self._in_game)
        self.name, self._owns_connections = self._board.name, True
        if on_call:
            observe(self)

    @classmethod
    def _of(cls, board: BoardContext) -> Self:
        handle = object.__new__(observed(cls) if board.connection.on_call else cls)
        handle._board, handle.name = board, board.name
        return handle

    @property
    def _connection(self) -> Connection:
        return self._board.connection

    def __repr__(self) -> str:
        season = "" if self._board.season is None else f" season {self._board.season}"
        return f"<{type(self).__name__} {self.name!r}{season} on {self._board.transport.label}>"

    async def __aenter__(self: BoardT) -> BoardT:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._owns_connections:
            await self._board.transport.close()

    async def close(self) -> None:
        """Close the connections, unless they belong to a server, a client or another board. It raises nothing."""
        if self._owns_connections:
            await self._board.transport.close()

    # The basic interface: the calls that Redis leaderboard tutorials teach.

    async def add_player(self, player_id: PlayerId, score: Score) -> None:
        """Set the score of `player_id` to `score`, whatever the board's mode.

        Raises:
            InvalidInputError, BannedError, ConflictError, OutOfStepError: As for `submit`.
        """
        await operations.submit.apply(self._board, player_id, score, "set")

    async def update_score(self, player_id: PlayerId, increment: Score) -> float:
        """Add `increment` to the score of `player_id`, whatever the board's mode, and return the new score.

        Raises:
            InvalidInputError, BannedError, ConflictError, OutOfStepError: As for `submit`.
        """
        return await operations.submit.apply(self._board, player_id, increment, "add")

    async def get_top(self, n: int = 10) -> list[tuple[str, float]]:
        """The best `n` players as (player, score), best first.

        Raises:
            InvalidInputError: `n` is negative or not a whole number.
            OutOfStepError: The tie index needs `repair`.
        """
        entries = await operations.standings.page(self._board, 1, checks.integer(n, "n"), False)
        return [(entry.player, entry.score) for entry in entries]

    async def get_rank(self, player_id: PlayerId) -> int | None:
        """The position of `player_id`, from 0, or None without a score. Tied players have different positions.

        Raises:
            InvalidInputError: The id is unusable.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.position_of(self._board, player_id)

    async def get_score(self, player_id: PlayerId) -> float | None:
        """The score of `player_id`, or None.

        Raises:
            InvalidInputError: The id is unusable.
        """
        return await operations.standings.score_of(self._board, player_id)

    async def get_around_me(self, player_id: PlayerId, n: int = 2) -> list[tuple[str, float]]:
        """Up to `n` players above `player_id`, that player, and up to `n` below. Empty if the player has no score.

        Raises:
            InvalidInputError: The id is unusable, or `n` is not from 0 to 1,000.
            OutOfStepError: The tie index needs `repair`.
        """
        entries = await operations.standings.around(self._board, player_id, n, False, False)
        return [(entry.player, entry.score) for entry in entries]

    async def get_ttl(self) -> int:
        """Seconds until the scores expire; -1 for no expiry, and -2 for no board.

        Raises:
            LeaderboardError: Only the errors of every call, which the class lists.
        """
        return await operations.standings.ttl(self._board)

    # The board as a whole.

    async def create(
        self,
        *,
        order: Order | Unchanged | None = UNCHANGED,
        mode: Mode | Unchanged | None = UNCHANGED,
        ties: Ties | Unchanged | None = UNCHANGED,
        display: Display | Unchanged | None = UNCHANGED,
        every: str | timedelta | Unchanged | None = UNCHANGED,
        tz: str | ZoneInfo | timezone | Unchanged | None = UNCHANGED,
        keep: int | Unchanged | None = UNCHANGED,
        profiles: str | Unchanged | None = UNCHANGED,
        cap: int | Unchanged | None = UNCHANGED,
        leagues: Sequence[str] | Unchanged | None = UNCHANGED,
        promote: int | Unchanged | None = UNCHANGED,
        hall: HallRule | Unchanged | None = UNCHANGED,
        weights: Sequence[Number] | Mapping[str, Number] | Unchanged | None = UNCHANGED,
        tiebreak: Sequence[str] | Unchanged | None = UNCHANGED,
        show: Sequence[str] | Unchanged | None = UNCHANGED,
        rounds: Rounds | Unchanged | None = UNCHANGED,
        matches: Sequence[Number] | Unchanged | None = UNCHANGED,
        data: bool | Unchanged | None = UNCHANGED,
        history: History | timedelta | Unchanged | None = UNCHANGED,
        span: int | Unchanged | None = UNCHANGED,
        ends: When | Unchanged | None = UNCHANGED,
        title: str | Unchanged | None = UNCHANGED,
        cohort: int | Unchanged | None = UNCHANGED,
        headings: Sequence[str] | Unchanged | None = UNCHANGED,
        caption: str | Unchanged | None = UNCHANGED,
        scoring: str | Unchanged | None = UNCHANGED,
        min_score: Score | Unchanged | None = UNCHANGED,
        max_score: Score | Unchanged | None = UNCHANGED,
        attempts: int | Unchanged | None = UNCHANGED,
        members: Members | Unchanged | None = UNCHANGED,
        simulated: bool | Unchanged | None = UNCHANGED,
        **unknown: Never,
    ) -> Rules:
        """Store the board's rules in Redis, where every client finds them, and return all of them.

        A rule that is left out keeps its value, and None restores its default. The call is safe at every start-up,
        and takes constant time if nothing changes. It also repairs a tie index that is visibly out of step.

        Args:
            order: "desc", the default, where the highest score wins; or "asc".
            mode: What a new score does to the old one: "add", the default; "set"; or "best".
            ties: "shared" (1, 2, 2, 4), the default; "dense" (1, 2, 2, 3); or "first", where the earlier score wins.
                Changing it converts a board that holds scores. Reads go on meanwhile, and writes wait.
            display: "number", the default; "time", where scores are seconds and show as 1:36.012; or "rounded", which
                shows two decimals at most.
            every: Starts a new season every "day", "week" or "month", at each firing of a cron line, or after each
                length such as "90s" or a timedelta, counted from now. The default is no seasons.
            tz: The time zone of the seasons. The default is UTC.
            keep: How many past seasons are kept. The default is all.
            profiles: The key prefix of the players' profiles. The default is one that all boards share.
            cap: The most players. When one more joins, the last drops off. The mode must be "set" or "best".
            leagues: Makes the board a game with these leagues, lowest first. More can be added later.
            promote: How many players of each league go up, and how many down, when a season ends.
            hall: Whether the hall of fame has the "sum" or the "best" of a player's league scores. A new game gets
                "best" under the mode "set" or where the lowest wins, and else "sum".
            weights: What each league's scores are multiplied by in the hall, as a list or by league.
            tiebreak: The names of values that decide equal scores, in turn. The highest wins, unless the name ends in
                ":asc". Changing it converts a board that holds scores, as changing `ties` does. Beside `matches`,
                "head-to-head" looks at the matches among the level teams. It implies history="all", and the
                tie-breaks then cannot change while the board holds scores.
            show: The names of values that are kept and shown, and decide nothing. A board may have 16 values in all.
            rounds: Makes a score the sum of "all" of a player's rounds, or of the best N.
            matches: Makes the board a league table, with these points for a win, a draw and a loss.
            data: Whether the board keeps the `data` of scores. The first score with data turns this rule on.
            history: Logs submissions, for `history`, `void` and past standings: "all", the latest N of each
                season and league, or those of a length such as "30d". None turns it off, and deletes the log.
            span: Makes each season a rolling window of this many periods of `every`, up to and including its own.
            ends: The time from which scores are refused, unless they are backdated to before it. It can be changed.
            title: What screens and handouts show in place of the name.
            cohort: Splits each league of a game into groups of this size, from 2 to 1,000. Players join a group with
                their first score of the season, and promotion applies within each group. A new size applies from the
                next season.
            headings: What screens and handouts call the column of players and, optionally, the column of their names.
            caption: A line that screens and handouts show with the standings, to say how they are scored.
            scoring: Makes the score a rating: "elo", "elo:k=20,start=1000" or "openskill". Only matches and rankings
                change it, and a new board displays it "rounded".
            min_score: The lowest score that is accepted. It applies to each score as it is sent, and not to totals.
            max_score: The highest score that is accepted, in the same way.
            attempts: How many scores a player may send in a season. The value "attempts" counts them.
            members: Makes the entries teams, whose score is the sum of "all" their members, their "average", or the
                sum of the best N. The mode applies to each member, and the value "members" counts them.
            simulated: Lets `ranktop simulate` write to the board without --force.
            unknown: Any other keyword is refused.

        Raises:
            InvalidInputError: A rule is unknown or unusable, or does not go with another.
            ConflictError: The rule cannot change while the board holds scores, a key that the new rules need is in
                use, or this is a league and not the whole game.
        """
        arguments = dict(locals())
        changes = {rule: value for rule, value in arguments.items() if rule in SETTABLE}
        return await operations.create.create(self._board, changes | unknown)

    async def rules(self) -> Rules:
        """The stored rules. If there are none, the rules that the next write would store, or else the defaults.

        Raises:
            LeaderboardError: Only the errors of every call, which the class lists.
        """
        return (await self._board.locate()).rules

    async def repair(self) -> bool:
        """Check the whole tie index against the scores, and fix it. Returns whether it was out of step.

        Call it after another program has written to a board with tie-breaks, or "dense" or "first" ties. It covers
        every league and kept season; `season(...).repair()` covers one season. It works in small steps, and other
        clients can go on writing. A game's hall of fame needs `rebuild_hall` as well.

        Raises:
            ConflictError: Another client changed the tie rule meanwhile.
        """
        return await operations.repair.repair(self._board)

    async def check_eviction(self) -> bool:
        """Whether the server deletes any key when it is full: it has a memory limit and an `allkeys-*` policy.

        If so, a warning goes to the logger "leaderboard", once for each connection. `create` calls this.

        Raises:
            LeaderboardError: Only the errors of every call, which the class lists.
        """
        return await operations.eviction.check(self._board)

    async def stored_keys(self) -> list[StoredKey]:
        """The keys of the whole board or game in its latest 100 seasons, the sorted sets first. Profiles are left out.

        Raises:
            WrongTypeError: The board's key is not a sorted set.
        """
        return await operations.stored_keys.listed(self._board)

    async def set_expiry(self, seconds: Length | None) -> None:
        """Delete this season's scores after `seconds`, even if there are none yet. None clears the expiry.

        Raises:
            InvalidInputError: The length is negative, or more than 100 years.
            ConflictError: The board has a `span`, or is a league: an expiry applies to a whole game.
        """
        await operations.lifecycle.set_expiry(self._board, seconds)

    async def expire_at(self, when: When) -> datetime:
        """Delete this season's scores at the time `when`, and return that time. A naive time is in the board's `tz`.

        Raises:
            InvalidInputError: The time is unusable, or has passed.
            ConflictError: As for `set_expiry`.
        """
        return await operations.lifecycle.expire_at(self._board, when)

    async def reset(self) -> None:
        """Empty this season, clear its expiry and forget ids. Rules, bans, players' leagues and other seasons stay.

        The season's history and any held scores are deleted too. Under `span`, future windows are emptied as well.

        Raises:
            ConflictError: This is a league, or a past rolling window.
        """
        await operations.lifecycle.reset(self._board)

    async def delete(self) -> bool:
        """Delete the board or game with its rules and all its seasons. Returns whether there was one.

        Raises:
            InvalidInputError: This is one league or one season, and not the whole board.
        """
        return await operations.lifecycle.delete(self._board)

    async def merge(
        self,
        sources: Sequence["str | AsyncLeaderboard"],
        *,
        weights: Sequence[Number] | None = None,
        aggregate: Aggregate = "sum",
        missing: Missing | None = None,
        rounds: Rounds | None = None,
        points: Points | None = None,
        replace: bool = False,
    ) -> int:
        """Make this board the union of other boards, and return its new size. Readers see the change in one step.

        A board that has no rules takes the order, display, profiles and values that its sources share. On a board with
        rounds, each source is one round. If the board is one of its own sources, its writers wait for the merge.

        Args:
            sources: Names of boards on this server, or boards and seasons from anywhere.
            weights: What each source's scores are multiplied by. The default is 1.
            aggregate: How a player's scores are combined: "sum", "min" or "max".
            missing: Whether to "skip" or "keep" a player whom some source lacks. The default is "keep", but where
                the lowest sum wins you must choose.
            rounds: Makes a series, which counts "all" sources or a player's best N. The board must be empty,
                have no rules, or be a series already.
            points: What the first place, the second and so on score in each source, in place of the scores there; or
                "place", where the place is the score and the lowest wins. It makes a board that has no rules a series.
            replace: Allows the scores that this board holds to be overwritten.

        Raises:
            InvalidInputError: A source does not exist, the weights do not match the sources, or the winner is in doubt.
            ScoreTooLargeError: A merged score would pass 2^53.
            ConflictError: The board holds scores and `replace` is not set; or `replace` is set and the sources are
                empty; or the board is a game, a past season or frozen, has a `span`, or has other rules than the
                series needs.
        """
        boards = contexts_of(self._connection, sources, "sources")
        return await operations.merge.merge(self._board, boards, weights, aggregate, missing, rounds, points, replace)

    # Writes.

    async def submit(
        self,
        player: PlayerId,
        score: Score,
        *,
        values: Values | None = None,
        round: RoundName | None = None,
        data: Data | None = None,
        at: When | None = None,
        correction: bool = False,
        id: WriteId | None = None,
        mode: Mode | None = None,
        only_existing: bool = False,
        league: str | None = None,
        profile: ProfileFields | None = None,
        member: PlayerId | None = None,
    ) -> Result:
        """Apply one score, exactly once, and return the player's score and rank before and after.

        If a freeze holds the score, the result has `held` set, and gives only what the board shows.

        Args:
            player: Whose score it is.
            score: What is added, set or compared with the player's best, according to the mode.
            values: Numbers beside the score, by the names in the rules `tiebreak` and `show`. They follow the mode.
            round: The round that the score is for, on a board that has rounds. The mode applies within it.
                Only a score of 0 with values or data may have no round. The values and data then belong to the player.
            data: A JSON object of up to 4,096 bytes, which is kept for as long as the score stands.
            at: Backdates the score. The time decides the score's season, "first" ties and, on a board with history,
                which score is the latest. A time without a zone is in the board's `tz`.
            correction: Lets `at` reach a season that `claim_season` has handed out, whose results may have been paid.
            id: Makes the call safe to repeat. For a day, the same id for the same player changes nothing, and returns
                the first result with `duplicate` set. A repeat with another score, values or round is refused.
            mode: "add", "set" or "best", in place of the board's mode.
            only_existing: Skips a player who has no score yet. The result's `score` is then None.
            league: In a game, the league that takes the score, in place of the player's own.
            profile: Fields to store in the player's profile if the score counts.
            member: Who has scored, on a board with `members`. `player` is then the member's team, while `id` and
                `profile` belong to the member.

        Raises:
            InvalidInputError: An argument is unusable, there is no such league or value, or the round is missing on a
                board that has rounds or is given on one that has none. Or the board would have more than 1,000 rounds,
                or `at` is in the future or in a season that is not kept.
            ScoreTooLargeError: The score or the sum is not finite, or lies beyond ±2^53.
            OutOfRangeError: The score is below `min_score` or above `max_score`.
            BannedError: The player is banned.
            NoAttemptsLeftError: The player has used all their `attempts`.
            TeamFullError: The team has 1,000 other members.
            ConflictError: This is a past season, a hall of fame, a cohort, or a game that has not been created. Or the
                board has ended, the player's history begins after `at`, or the season of `at` has been claimed.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.submit.submit(
            self._board,
            player,
            score,
            id,
            mode,
            only_existing,
            league,
            profile,
            values,
            round,
            data,
            at,
            correction,
            member,
        )

    async def update(
        self, players: Iterable[PlayerId], function: UpdateFunction, *, id: WriteId | None = None
    ) -> dict[Any, Result]:
        """Give players the scores that a function works out from their entries, atomically and exactly once.

        If another writer changes any of the players meanwhile, the function is called again with their new entries.
        The new scores are set whatever the board's mode, and values and data stay. Returns the results by player.

        Args:
            players: The players that the function reads or changes; 200 at most. They are the keys of the entries and
                of the results.
            function: Takes {player: Entry, or None without a score}, and returns {player: new score} for the players
                who change. It must be quick and have no side effects. If it raises, nothing changes.
            id: Makes the call safe to repeat. For a day, the same id gives these players their first results.

        Raises:
            InvalidInputError: An argument, or what the function returned, is unusable.
            ConflictError: As for `submit`; or the board is frozen, or has rounds, members, a span, head-to-head or
                ratings.
            OutOfRangeError, NoAttemptsLeftError, BannedError, OutOfStepError: As for `submit`. No player changes.
        """
        return await operations.update.update(self._board, players, function, id)

    async def transfer(
        self, member: PlayerId, old: PlayerId, new: PlayerId | None, *, id: WriteId | None = None
    ) -> bool:
        """Move a `member` and their score from the team `old` to the team `new`, atomically, in this season.

        If `new` is None, the member only leaves. Returns False if the member has no score in `old`, or if the member or
        `old` is banned. For a day, a repeat with the same `id` gives the first answer and moves nobody.

        Raises:
            InvalidInputError: An id is unusable, or the teams are the same.
            ConflictError: As for `submit`; or the board has no `members`, or is frozen.
            TeamFullError, BannedError, OutOfStepError: As for a `submit` to `new`. Neither team changes.
        """
        return await operations.update.transfer(self._board, member, old, new, id)

    async def submit_each(self, scores: Iterable[Mapping[str, Any]]) -> list[Result | LeaderboardError]:
        """Apply scores in order, as `submit` would one by one, and return the result or the error of each.

        About a hundred scores share a round trip. One with `at` goes alone, as does one with a `profile` on a cluster.
        `submit_many` is faster, where the scores need no results, ids or events of their own.

        Args:
            scores: A mapping of `submit`'s arguments for each, such as {"player": "ana", "score": 5, "id": "m1"}.

        Raises:
            InvalidInputError: An argument is unusable, and nothing was sent. Any other error is returned in the list.
                The scores after a refused one still count, but none is sent after an UnavailableError.
        """
        return await operations.submit_each.submit_each(self._board, scores)

    async def submit_match(
        self,
        home: PlayerId,
        home_score: Number,
        away: PlayerId,
        away_score: Number,
        *,
        round: RoundName | None = None,
        at: When | None = None,
        correction: bool = False,
        id: WriteId | None = None,
        league: str | None = None,
    ) -> tuple[Result, Result]:
        """Apply one match to both of its sides at once, exactly once. Returns the home and the away result.

        The board needs the rule `matches` or `scoring`. To dock a team's points, `submit` a negative score.

        Args:
            home: One side.
            home_score: The home side's goals.
            away: The other side.
            away_score: The away side's goals.
            round: The round that the match is in, on a board that has rounds.
            at: Backdates the match, as for `submit`.
            correction: As for `submit`.
            id: Makes the call safe to repeat. For a day, the same id for the same sides changes nothing.
            league: In a game, the league that takes the match, in place of each side's own.

        Raises:
            InvalidInputError: An argument is unusable, the sides are the same, or the board takes no matches.
            BannedError: Either side is banned. The other does not change.
            ScoreTooLargeError, ConflictError, OutOfStepError: As for `submit`.
        """
        match = MatchRow(home, home_score, away, away_score, round, at)
        return await operations.matches.submit_match(self._board, match, id, league, correction)

    async def submit_ranking(
        self,
        sides: Sequence[PlayerId | Sequence[PlayerId]],
        *,
        places: Sequence[int] | None = None,
        id: WriteId | None = None,
    ) -> list[Result]:
        """Rate one game of teams or of many players, exactly once. Returns each player's result, in the order given.

        The board needs the rule scoring="openskill".

        Args:
            sides: The sides, best first. Each is a list of players, or one player. There may be 200 players in all.
            places: Each side's place, where some are level, as in [1, 1, 3].
            id: Makes the call safe to repeat. For a day, the same id for the same players, in any order, changes
                nothing. A repeat with other places, or with only some of those players, is refused.

        Raises:
            InvalidInputError: An argument is unusable, a player is named twice, or the board has another scoring.
            BannedError: A player is banned. The others do not change.
            ConflictError, OutOfStepError: As for `submit`.
        """
        return await operations.matches.submit_ranking(self._board, sides, places, id)

    async def submit_many(
        self,
        pairs: BatchRows,
        *,
        id: WriteId | None = None,
        only_resume: bool = False,
        at: When | None = None,
        correction: bool = False,
        mode: Mode | None = None,
        only_existing: bool = False,
        league: str | None = None,
        round_order: Sequence[RoundName] | None = None,
        singly: bool = False,
        progress: Callable[[int], object] | None = None,
    ) -> Batch:
        """Apply any number of scores in order, each exactly once, and return how many were applied and skipped.

        All rows are checked first. They then go in atomic steps of up to 1,000. Banned players are skipped.
        If a new season begins meanwhile, the remaining rows still go to the season of the first step.
        Rows that are backdated go in the order of their times, each to its own season.

        Args:
            pairs: (player, score) pairs, or a mapping from players to scores. A `Row` in place of a pair also has
                values, a round, data and a time. On a league table the rows may all be `MatchRow`s, and a match with a
                banned side is skipped whole.
            id: Makes the call safe to repeat for a day. A repeat applies only the rows that are not done yet,
                and has `duplicate` set if there were none.
            only_resume: Never starts the batch afresh. It raises ConflictError unless the board still knows `id`.
            at: Backdates the rows that have no time of their own, as for `submit`.
            correction: As for `submit`.
            mode: "add", "set" or "best", in place of the board's mode.
            only_existing: Skips players who have no score yet.
            league: In a game, the league that takes the scores, in place of each player's own.
            round_order: Where rounds that are new to the board go among the others. By default they go last.
            singly: Makes each row a step, with a `score` event of its own, in place of one `batch` event a step.
            progress: Is called after each step with the number of rows done.

        Raises:
            InvalidInputError: A row or an option is unusable, or `id` was used for other rows.
            ScoreTooLargeError: A score or a sum lies beyond ±2^53. The error says if earlier steps were applied.
            ConflictError, OutOfStepError: As for `submit`.
        """
        return await operations.batch.submit_many(
            self._board,
            pairs,
            id,
            only_resume,
            mode,
            only_existing,
            league,
            round_order,
            singly,
            progress,
            at,
            correction,
        )

    async def replace(
        self,
        pairs: BatchRows,
        *,
        mode: Mode | None = None,
        round_order: Sequence[RoundName] | None = None,
        only_if_empty: bool = False,
        allow_empty: bool = False,
        correction: bool = False,
        progress: Callable[[int], object] | None = None,
    ) -> Batch:
        """Replace this season's scores with what the rows would make of an empty board. It is all or nothing.

        The new standings are built aside, and take the place of the old in one step. Scores written meanwhile are
        replaced too. The rules, bans and expiry stay. On a league, the game's other leagues keep their scores.
        The history begins anew with the rows. Backdated rows replace each season that they fall in, one after another.

        Args:
            pairs: The rows, as for `submit_many`. Banned players' rows are kept aside, as a ban keeps scores.
            mode: "add", "set" or "best", in place of the board's mode.
            round_order: The order of the rounds. By default it is the order in which they come.
            only_if_empty: Refuses if the board holds scores, whether at the start or at the changeover.
            allow_empty: Accepts no rows, which empties the board.
            correction: As for `submit`.
            progress: Is called after each step with the number of rows done.

        Raises:
            InvalidInputError: A row or an option is unusable, or there are no rows.
            ScoreTooLargeError: A score or a sum lies beyond ±2^53.
            ConflictError: As for `submit`; or `only_if_empty` refused; or meanwhile another client changed the rules,
                or the season of a game with `promote` ended. Or it is frozen, or has a `span` or cohorts.
        """
        return await operations.replace.replace(
            self._board, pairs, mode, round_order, only_if_empty, allow_empty, progress, correction
        )

    async def revise(
        self,
        before: BatchRows,
        after: BatchRows,
        *,
        round_order: Sequence[RoundName] | None = None,
        correction: bool = False,
    ) -> Revision:
        """Change rows that were sent as `before` to `after`, and return which players changed.

        Only the differences are written, as a batch that a freeze holds and the history lists. Other clients' scores
        stay. A round or a player that is only in `before` is removed, unless another client has changed it.
        If the call fails, some differences may have been applied; `sync` then corrects those players.

        Args:
            before: The rows as they were sent, as for `submit_many`.
            after: All the rows as they should be. A correction of a backdated row counts in that row's season.
            round_order: Where rounds that are new to the board go among the others.
            correction: As for `submit`.

        Raises:
            InvalidInputError, ScoreTooLargeError, OutOfStepError: As for `submit_many`.
            ConflictError: As for `submit`; or the board has a `span`, and rounds or another mode than "add".
        """
        return await operations.revise.revise(self._board, before, after, round_order, correction)

    async def sync(
        self,
        rows: BatchRows,
        *,
        players: Iterable[PlayerId] | None = None,
        round_order: Sequence[RoundName] | None = None,
        seasons: Iterable[str] = (),
        correction: bool = False,
    ) -> Revision:
        """Give players the scores that the rows would give on an empty board, and return which players changed.

        It reads the players' entries and writes only what differs, so it is safe to repeat. Other players stay as they
        are, and so do rounds and seasons that are not named. Under `first` ties, level players who have rows take the
        order that the rows give them, except in a game or a rolling window.

        Args:
            rows: As for `submit_many`. The rounds and seasons that have rows are corrected.
            players: The players to correct; by default, all who have rows. A player with no row loses their score.
            round_order: As for `submit_many`. The rounds in it are corrected too, even if they have no rows.
            seasons: The labels of further seasons to correct.
            correction: As for `submit`.

        Raises:
            InvalidInputError, ScoreTooLargeError, ConflictError, OutOfStepError: As for `revise`.
        """
        return await operations.revise.sync(self._board, rows, players, round_order, seasons, correction)

    async def publish(self, table: Table, *, waiting: Mapping[str, int] | None = None) -> int:
        """Make the board show a table from `scoring.table`, and return how many players changed.

        It writes only the rows that differ, up to 500 in one atomic step, so it is safe to repeat. The board gets the
        table's rules, and from then on takes no scores. A freeze holds the rows that differ.

        Args:
            table: The whole table. Players who are not in it are removed from the board.
            waiting: For a caller who holds results back itself: how many each player has waiting. The table is then
                shown even though the board is frozen, with those counts.

        Raises:
            InvalidInputError: The table has too many values or rounds.
            ConflictError: The board holds scores that were not published, or has seasons or leagues.
            OutOfStepError: Another program has written to the board.
        """
        return await operations.publish.publish(self._board, table, waiting)

    async def batch_progress(self, id: WriteId) -> int | None:
        """How many rows of the batch with this `id` are done, or None if the board does not know the id.

        Raises:
            InvalidInputError: The id is unusable.
        """
        return await operations.batch.rows_done(self._board, id)

    async def forget_batch(self, id: WriteId) -> None:
        """Free a batch's `id`, so that a batch with that id counts again.

        Raises:
            InvalidInputError: The id is unusable.
        """
        await operations.batch.forget(self._board, id)

    async def remove(self, player: PlayerId) -> bool:
        """Remove the score of `player` from this season. The profile stays. Returns whether there was a score.

        Scores that a ban or a freeze holds are removed too. Under `span`, the player also leaves future windows.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: This is a hall of fame or a cohort; remove the player from the game or a league. Or it is a
                past rolling window. Or the id is a member's, and no team's; use `transfer`.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.moderation.remove(self._board, player)

    async def ban(self, player: PlayerId) -> bool:
        """Hide `player` in every season and league, and refuse their scores. Returns False if already banned.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: The id is a member's, and no team's; use the server's `ban`.
            OutOfStepError: A season's tie index needs `repair`. Ban the player again afterwards.
        """
        return await operations.moderation.ban(self._board, player)

    async def unban(self, player: PlayerId) -> bool:
        """Lift the ban on `player`, and bring their scores back as they were. Returns False if there was no ban.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: The id is a banned member's, and no team's; use the server's `unban`.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.moderation.unban(self._board, player)

    async def bans(self) -> list[str]:
        """The ids of the banned players, in order.

        Raises:
            LeaderboardError: Only the errors of every call, which the class lists.
        """
        return await operations.moderation.bans(self._board)

    async def rename(self, old: PlayerId, new: PlayerId) -> bool:
        """Move the player `old` to the id `new`, in every kept season and league. Returns False if there is none.

        The player's place among equal scores, history, ids, ban, league and profile move too. If `new` also has
        scores, the two are merged under the board's mode. Under "set" the later score stands or, on a board without
        history, the score of `new`. Each season changes in one step. If the call is cut short, repeat it.
        On a board with `members` this renames a team. To rename a member, use the server's `rename`.

        Raises:
            InvalidInputError: An id is unusable, or the two are the same.
            ScoreTooLargeError: A merged score would pass 2^53. Nothing was changed.
            ConflictError: A freeze holds scores of either id, or both have a match in one round. Or `old` is a
                member, and no team. Nothing was changed.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.rename.rename(self._board, old, new)

    # Reads.

    async def size(self) -> int:
        """The number of players.

        Raises:
            LeaderboardError: Only the errors of every call, which the class lists.
        """
        return await operations.standings.size(self._board)

    async def page(self, start: int = 1, count: int = 25, *, profiles: ProfileChoice = False) -> list[Entry]:
        """A run of entries, best first. Up to 1,000 are read at one instant.

        Args:
            start: The position of the first entry, from 1.
            count: The most entries to return.
            profiles: Fills in each entry's `profile`, for one more round trip. It may be a list of fields.

        Raises:
            InvalidInputError: `start` is less than 1, or `count` is negative.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.page(self._board, start, count, profiles)

    async def entry(self, player: PlayerId, *, profiles: ProfileChoice = False) -> Entry | None:
        """The entry of `player`, or None without a score. With `profiles`, its `profile` is filled in.

        Raises:
            InvalidInputError: The id is unusable.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.entry(self._board, player, profiles)

    async def members(self, team: PlayerId) -> list[Member]:
        """The members who have scored for `team` in this season, best first.

        Raises:
            InvalidInputError: The id is unusable.
            ConflictError: The board has no `members`.
        """
        return await operations.team_members.listed(self._board, team)

    async def around(self, player: PlayerId, n: int = 2, *, profiles: ProfileChoice = False) -> list[Entry]:
        """A player's entry with its neighbours, best first. Empty if the player has no score.

        Args:
            player: Whose neighbours to return.
            n: How many on each side. At either end of the board, the other side makes up the number.
            profiles: Fills in each entry's `profile`, for one more round trip. It may be a list of fields.

        Raises:
            InvalidInputError: The id is unusable, or `n` is not from 0 to 1,000.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.around(self._board, player, n, True, profiles)

    async def between(
        self, low: Score, high: Score, start: int = 1, count: int = 1000, *, profiles: ProfileChoice = False
    ) -> list[Entry]:
        """The entries in a range of scores, best first.

        Args:
            low: The lowest score to include. It may be `-math.inf`.
            high: The highest score to include. It may be `math.inf`.
            start: Which of those entries comes first, from 1.
            count: The most entries to return.
            profiles: Fills in each entry's `profile`, for one more round trip. It may be a list of fields.

        Raises:
            InvalidInputError: A bound is not a number, `start` is less than 1, or `count` is negative.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.between(self._board, low, high, start, count, profiles)

    async def count_between(self, low: Score, high: Score) -> int:
        """The number of players with scores from `low` to `high`, both included. Either may be infinite.

        Raises:
            InvalidInputError: A bound is not a number.
        """
        return await operations.distribution.count_between(self._board, low, high)

    async def score_at_percentile(self, percentile: Number) -> float | None:
        """The score that is as good as `percentile` percent of the players', or better. None on an empty board.

        100 gives the leader's score, 50 the median and 0 the last player's, whether the highest or the lowest wins.

        Raises:
            InvalidInputError: The percentile is not from 0 to 100.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.distribution.score_at_percentile(self._board, percentile)

    async def histogram(
        self, buckets: int = 10, *, low: Score | None = None, high: Score | None = None
    ) -> list[Bucket]:
        """How many scores lie in each of some equal ranges, lowest first, read at one instant.

        Args:
            buckets: How many ranges; 1,000 at most. There are fewer if all the scores are equal, and none if `low` or
                `high` is left out and the board has no finite score.
            low: Where the first range begins. The default is the lowest finite score.
            high: Where the last range ends. The default is the highest finite score.

        Raises:
            InvalidInputError: An argument is unusable, or `low` is above `high`.
        """
        return await operations.distribution.histogram(self._board, buckets, low, high)

    async def friends(self, players: Iterable[PlayerId], *, profiles: ProfileChoice = False) -> list[Friend]:
        """The `players` ranked among themselves, then those who have no score. `profiles` fills in each `profile`.

        Raises:
            InvalidInputError: `players` is not a list of usable ids.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.friends(self._board, players, profiles)

    async def round_values(
        self, players: Iterable[PlayerId], *, unfrozen: bool = False
    ) -> dict[str, dict[str | None, dict[str, float]]]:
        """For each of the `players` who has a score, the values of each round that has any.

        The key None has the values that came without a round. `unfrozen` counts the scores that a freeze holds.

        Raises:
            InvalidInputError: `players` is not a list of usable ids.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.round_values(self._board, players, unfrozen)

    async def rank_for(self, score: Score, *, values: Values | None = None) -> int:
        """The rank that a newcomer would take by submitting `score`, with any `values`.

        Raises:
            InvalidInputError: The score is not a number within ±2^53, or the board has no such value.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.rank_for(self._board, score, values)

    async def position_of_rank(self, rank: int) -> int:
        """The `start` of the page that begins with `rank`. It differs from the rank only under "dense" ties.

        Raises:
            InvalidInputError: The rank is less than 1.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.position_of_rank(self._board, rank)

    async def random_entry(self, *, profiles: ProfileChoice = False) -> Entry | None:
        """An entry chosen uniformly at random, or None on an empty board. `profiles` fills in its `profile`.

        Raises:
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.standings.random_entry(self._board, profiles)

    async def entries(self, *, profiles: ProfileChoice = False) -> AsyncIterator[Entry]:
        """Iterate over every entry, best first, in bounded memory. `profiles` fills in each `profile`.

        Players who move meanwhile may be missed or met twice. `standings` has each exactly once.

        Raises:
            OutOfStepError: The tie index needs `repair`.
        """
        async for found in operations.standings.pages(self._board, profiles):
            for entry in found:
                yield entry

    async def standings(self, *, at: When | None = None, unfrozen: bool = False) -> list[Entry]:
        """Every entry, best first, each player once. During writes, each score was true at some time in the call.

        Args:
            at: A past time, on a board with history. It gives the standings of that time's season, from the submissions
                up to that time that have not been undone.
            unfrozen: Counts the scores that a freeze holds.

        Raises:
            InvalidInputError: `at` is unusable, in the future, or in a season that is not kept.
            ConflictError: The board has no history, or its history begins after `at`.
            OutOfStepError: The tie index needs `repair`.
        """
        if at is not None:
            return await operations.past.standings_at(self._board, at, unfrozen)
        if unfrozen:
            return await operations.freezing.true_standings(self._board)
        return await operations.scans.all_entries(self._board)

    async def rankings(self) -> AsyncIterator[Ranking]:
        """Iterate over the ranks, players and scores of `standings`, a few thousand rows at a time.

        On a large board with shared ties, this takes a fraction of the time and memory of `standings`.

        Raises:
            OutOfStepError: The tie index needs `repair`.
        """
        async for some in operations.in_order.rankings(self._board):
            yield some

    async def search(self, text: str) -> AsyncIterator[Match]:
        """Iterate over the players whose id or username contains each word of `text`. An exact id is first.

        The order of the words, letter case, accents and apostrophes do not count.

        Raises:
            InvalidInputError: The text is empty, or longer than 256 bytes.
            OutOfStepError: The tie index needs `repair`.
        """
        async for found in operations.search.pages(self._board, text):
            for match in found:
                yield match

    async def snapshot(self, start: int = 1, count: int = 25, player: PlayerId | None = None, n: int = 2) -> Snapshot:
        """All that a screen shows, read at one instant: rows, a player's neighbours, the size and the time left.

        Args:
            start: The position of the first row, from 1. It moves back if the rows would pass the end.
            count: How many rows; 1,000 at most.
            player: Whose neighbours to include.
            n: How many neighbours on each side; 1,000 at most.

        Raises:
            InvalidInputError: An argument is out of range. A tie index that needs `repair` only sets `out_of_step`.
        """
        return await operations.snapshots.take(self._board, start, count, player, n)

    async def info(self) -> Snapshot:
        """The board's rules, size, season, leader, freeze and time left: a `snapshot` without rows.

        It raises nothing of its own.
        """
        return await operations.snapshots.take(self._board, 1, 0, None, 0)

    async def neighbourhoods(self, players: Iterable[PlayerId], n: int = 2) -> dict[str, Neighbourhood]:
        """The entries around each of `players`, as `snapshot` has them for one, in few round trips.

        A player without a score is left out. Each neighbourhood is read at one instant. On a game, it reads the hall.

        Args:
            players: Whose neighbours to return.
            n: How many on each side; 1,000 at most. At either end of the board, the other side makes up the number.

        Raises:
            InvalidInputError: An argument is unusable. If the tie index needs `repair`, ranks go by score alone.
        """
        return await operations.snapshots.neighbourhoods(self._board, players, n)

    def events(self) -> AsyncSubscription:
        """A subscription to the board's changes. For a game, it covers all the leagues.

        Raises:
            NotPermittedError: The user may not subscribe. It is raised when the subscription opens.
        """
        return AsyncSubscription._of(self._board)

    # History.

    async def history(
        self,
        player: PlayerId | None = None,
        count: int = 1000,
        *,
        before: str | Submission | None = None,
        after: str | Submission | Result | None = None,
        unfrozen: bool = False,
    ) -> list[Submission]:
        """This season's submissions, newest first by arrival. Void ones and banned players' are included.

        Args:
            player: Lists only this player's submissions. The time taken does not depend on other players' submissions.
            count: The most to return.
            before: The last submission of the previous page, or its id.
            after: A submission, its id, a `history_cursor` or "start". The list then has the later submissions, oldest
                first, from every season unless called on one season. It stops before a submission that a freeze holds.
            unfrozen: Includes the submissions that a freeze holds.

        Raises:
            InvalidInputError: An argument is unusable.
            ConflictError: The board has no history.
            HistoryGapError: Submissions that came after `after` may be gone. Go on from the error's `resume`.
        """
        return await operations.reading.history(self._board, player, count, before, unfrozen, after)

    async def history_cursor(self) -> str:
        """A cursor for the present, from which `history(after=...)` lists only later submissions.

        Raises:
            ConflictError: The board has no history.
        """
        return await operations.following.cursor_for_now(self._board)

    async def scores_over_time(self, players: Iterable[PlayerId], points: int = 100) -> dict[str, list[Point]]:
        """For a chart, each change in the scores of `players` in this season, oldest first.

        A player with more than `points` changes gets the first, the last, and others spread evenly over the time.

        Raises:
            InvalidInputError: An id is unusable, there are more than 1,000, or `points` is less than 1.
            ConflictError: The board has no history.
        """
        return await operations.reading.scores_over_time(self._board, players, points)

    async def last_write(self) -> list[Submission]:
        """The submissions of the last write that still stands: a score, the sides of a match or the rows of a batch.

        It looks in every season, unless called on one. `void(last_write())` is an undo. Empty if there is nothing left.

        Raises:
            ConflictError: The board has no history, or that write cannot be undone: it removed a player, replaced
                scores, or is no longer all in the history.
        """
        return await operations.last_write.last_write(self._board)

    async def void(
        self, submission: str | Submission | Result | Iterable[str | Submission | Result]
    ) -> list[Submission]:
        """Take back a `submission`, or several, so that the board is as if they had never come. The history keeps them.

        A submission's id names its season and league. Taking back one score of a match or an `update` takes back the
        other scores too. A long list is done in short atomic steps. Returns the submissions that this call took back,
        so a repeat returns none.

        Raises:
            InvalidInputError: The history has no such submission.
            ConflictError: The board has no history. Or the player has since been removed, or given a score by another
                program.
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.undo.void(self._board, submission)

    # Freezing.

    async def freeze(self, at: When | None = None) -> None:
        """Hold all new scores back until they are revealed. They are checked and accepted, but not shown.

        With `at`, it holds the scores from that time on, by the server's clock or by their own `at`. On a board with
        history, `at` may be in the past: the scores since then leave the board again.

        Raises:
            InvalidInputError: `at` is unusable.
            ConflictError: This is a game; or the board has a `cap` and its mode is not "best"; or `at` would postpone
                a freeze that already holds scores.
        """
        await operations.freezing.freeze(self._board, at)

    async def waiting(self) -> dict[str, int]:
        """How many scores each player has waiting in this season, in the order in which `reveal` would take them now.

        Raises:
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.freezing.waiting(self._board)

    async def reveal(self, player: str | int | None = None) -> Entry | None:
        """Apply the held scores of the lowest-placed player who has any, and return that player's new entry.

        Players who are not on the board yet go first. The freeze ends with the last player. Later calls return None.

        Args:
            player: Reveals this player out of turn, which never ends the freeze. The call returns None if the player
                has no held scores.

        Raises:
            OutOfStepError: The tie index needs `repair`.
        """
        if player is None:
            return await operations.freezing.reveal(self._board)
        return await operations.freezing.reveal_player(self._board, player)

    async def unfreeze(self) -> int:
        """Apply all held scores and end the freeze, or cancel a future one. Returns how many players had held scores.

        Raises:
            OutOfStepError: The tie index needs `repair`.
        """
        return await operations.freezing.unfreeze(self._board)

    # Seasons.

    def season(self: BoardT, which: int | str | Season) -> BoardT:
        """This board in another season. It does not reach the server.

        Args:
            which: A `Season` from `seasons`; a label such as "2027-W03" or 12; -1 for the last season, -2 for the one
                before; or 0 for the current one. A board chosen by 0 or less moves on as each new season begins.

        Raises:
            InvalidInputError: `which` is unusable. If the board's schedule has no such label, its calls raise this.
        """
        # A copy, so that a subclass keeps its attributes.
        handle = copy.copy(self)
        handle._board, handle._owns_connections = operations.seasons.choose(self._board, which), False
        return handle

    async def seasons(self) -> list[Season]:
        """The current season and the kept ones that were played, newest first. Empty on a board without seasons.

        Raises:
            LeaderboardError: Only the errors of every call, which the class lists.
        """
        return await operations.seasons.listed(self._board)

    async def season_snapshots(self, count: int = 0) -> list[Snapshot]:
        """A snapshot of each of `seasons`, with its size, its leader and its best `count` rows, in few round trips.

        Raises:
            InvalidInputError: `count` is not from 0 to 1,000.
            OutOfStepError: A season's tie index needs `repair`.
        """
        return await operations.seasons.snapshot_each(self._board, count)

    async def pending_seasons(self, job: str, *, since: When | Season | None = None) -> list[Season]:
        """The kept seasons that were played and have ended, and that `job` has not marked as done, oldest first.

        A board's `ends` also ends its last season. A board with `ends` and no seasons has the one season "final".
        `since` leaves out the seasons that had ended by that time, or that come before that season.

        Raises:
            InvalidInputError: The board has no seasons and no end, or an argument is unusable.
            ConflictError: This is a league, and not the whole game.
        """
        return await operations.claims.pending(self._board, job, since)

    async def jobs(self) -> dict[str, list[Season]]:
        """Each job that has called `claim_season` on the whole board or game, with the seasons that wait for that job.

        Raises:
            WrongTypeError: The board's key is not a sorted set.
        """
        return await operations.claims.jobs(self._board)

    async def claim_season(
        self: BoardT, job: str, *, since: When | Season | None = None, lease: Length = operations.claims.LEASE
    ) -> AsyncClaim[BoardT] | None:
        """Take the oldest of `pending_seasons` that no other worker holds, or return None if there is none.

        A season that was claimed before and not finished goes after the others. A season is skipped for as long as a
        batch is writing to it, or a freeze holds its scores.

        Args:
            job: Any name, such as "payout". Workers that give the same name share the seasons between them.
            since: As for `pending_seasons`. It suits a job that is new to an old board.
            lease: How long after this worker dies another can take the season; from one second to a day.

        Raises:
            InvalidInputError: The board has no seasons and no end, or an argument is unusable.
            ConflictError: This is a league and not the whole game, or `keep` is 0.
        """
        held = await operations.claims.claim(self._board, job, since, lease)
        return AsyncClaim._of(self._board, held, self.season(held.season_choice)) if held else None

    # Profiles.

    async def set_profile(self, player: PlayerId, fields: ProfileFields) -> None:
        """Store `fields`, such as username and avatar, in the profile of `player`. Other fields keep their values.

        Raises:
            InvalidInputError: The id or a field is unusable, or there are more than 256 fields or 1 MiB.
            WrongTypeError: The profile's key is not a hash.
        """
        await operations.profiles.store(self._board, player, fields)

    async def set_profiles(self, profiles: Mapping[Any, ProfileFields]) -> None:
        """Store many `profiles`, given as a mapping from players to fields. A key that is not a hash is left alone.

        Raises:
            InvalidInputError: As for `set_profile`. Nothing is stored then.
        """
        await operations.profiles.store_many(self._board, profiles)

    async def profile(self, player: PlayerId, fields: Sequence[str] = ()) -> Profile:
        """The profile of `player`, with `fields` chosen as for `profiles`. Empty if there is none.

        Raises:
            InvalidInputError: The id is unusable.
        """
        return await operations.profiles.get(self._board, player, fields)

    async def profiles(self, players: Iterable[PlayerId], fields: Sequence[str] = ()) -> dict[str, Profile]:
        """The profiles of `players`, by id. Each has the given `fields`, or all if none are given.

        An application's own hashes give only the username and the avatar, unless `fields` names others.

        Raises:
            InvalidInputError: `players` or `fields` is not a list of usable names.
        """
        return await operations.profiles.get_many(self._board, players, fields)

    async def delete_profile(self, player: PlayerId) -> bool:
        """Delete the profile of `player`, for every board that shares it. Returns whether there was one.

        Raises:
            InvalidInputError: The id is unusable.
            WrongTypeError: The profile's key is not a hash.
            ConflictError: The profiles are an application's own hashes.
        """
        return await operations.profiles.delete(self._board, player)


def contexts_of(connection: Connection, boards: Iterable[str | AsyncLeaderboard], what: str) -> list[BoardContext]:
    """A name stands for a board on `connection`. A board object keeps its own connection and declared rules."""
    listed = checks.listed(boards, what)
    return [each._board if isinstance(each, AsyncLeaderboard) else connection.board(each) for each in listed]
