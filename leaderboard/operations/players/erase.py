"""Removes every trace of a player from many boards."""

from collections.abc import Iterable
from functools import partial
from itertools import filterfalse

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import ConflictError, OutOfStepError
from leaderboard.model.results import Erasure
from leaderboard.model.rules import Rules
from leaderboard.operations.history.logs import Logs, other_periods
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.operations.managing import repair
from leaderboard.operations.opponents import follow_ups, rating_replays
from leaderboard.operations.players import team_members, traces
from leaderboard.operations.players.scope import Scope
from leaderboard.operations.players.traces import KINDS, LATEST, LOG_COPY, Task
from leaderboard.operations.steps import UNREADABLE
from leaderboard.storage import inventory, keys, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import SCORES, STAGED, Slot
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Transport
from leaderboard.transport.scan import scan

_INDEXES = ("first", "order-0", "order-1")
_IDS = Slot("ids"), Slot("ids-old")
_WRITERS = Slot("writers"), Slot("writers-old")


async def erase(scope: Scope, player: PlayerId, dry_run: bool) -> Erasure:
    player, transport = checks.existing_id(player), scope.connection.transport
    slots, foreign = {name: set(each) for name, each in scope.metadata.items()}, set[str]()
    for key in await _sets_that_hold(transport, player):
        owner, league, label = (key, None, None) if key in slots else keys.parse_standings(key) or (key, None, None)
        if owner in scope.own:
            slots[owner].add(Slot(SCORES, league, label))
        else:
            foreign.add(key)
    prefixes, words = set[str](), dict[str, tuple[str, ...]]()

    async def on_board(board: BoardContext) -> None:
        eraser = _Eraser(board, slots[board.name], player, is_foreign=board.name not in scope.own)
        await eraser.run(dry_run)
        foreign.update(eraser.unrelated)
        prefixes.update(eraser.profile_prefixes)
        words[board.name] = eraser.words()

    await scope.on_each(scope.with_metadata(), on_board, "may still have the player")
    for key in (named := scope.in_also(foreign)):
        words[key] = tuple(dict.fromkeys(("scores", *words.get(key, ()))))
    profiles, kept = await scope.profiles(player, prefixes)
    if not dry_run:
        removals = [(b"ZREM", checks.encode(key), checks.encode(player)) for key in named]
        await transport.write([*removals, *((b"UNLINK", checks.encode(key)) for key in profiles)])
    erased = {name: words[name] for name in sorted(words) if words[name]}
    return Erasure(
        player, erased, tuple(sorted(profiles)), tuple(sorted({*scope.in_boards(foreign - set(named)), *kept}))
    )


async def _sets_that_hold(transport: Transport, player: str) -> set[str]:
    found, member = set[str](), checks.encode(player)
    async for page in scan(transport, "*", "zset"):
        names = [key for key in page if not key.startswith(checks.RESERVED)]
        commands = [(b"ZSCORE", checks.encode(key), member) for key in names]
        scores = await transport.pipeline(commands, UNREADABLE)
        found.update(key for key, score in zip(names, scores, strict=True) if score)
    return found


def _has_more_than_scores(rules: Rules) -> bool:
    """Whether a score must be removed by the board's own script, since other keys follow from it."""
    return bool(rules.has_index or rules.rounds or rules.leagues)


class _Eraser:
    """The work on one board. `slots` are its metadata keys, and the sorted sets of its name that hold the player.

    Of a foreign set it erases only what ranktop keeps beside the set, such as a ban.
    """

    def __init__(self, board: BoardContext, slots: set[Slot], player: str, *, is_foreign: bool) -> None:
        self.name, self._board, self._slots, self._player = board.name, board, slots, player
        self._kinds, self._erased, self._is_foreign = {slot.kind for slot in slots}, set[str](), is_foreign
        self.profile_prefixes = {keys.own_profiles(self.name)} if "profile" in self._kinds else set()
        self.unrelated: list[str] = []
        """Sorted sets that hold the player and only look like the board's."""

    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(kind.holds for name, kind in KINDS.items() if kind.holds and name in self._erased))

    async def run(self, dry_run: bool) -> None:
        board, player = self._board, self._player
        layout = await board.locate() if "rules" in self._kinds else Layout(self.name, board.transport.db)
        self.profile_prefixes.add(layout.rules.profiles)
        if layout.rules.members:
            self._erased = await team_members.erase(board, player, dry_run)
            if (await traces.find(board, player)).found:
                # The profile is that of a team with the same id.
                self.profile_prefixes.clear()
            return
        if not dry_run:
            # A rename that was cut short may have left the player's history under another id.
            await follow_ups.finish(board, layout, _logged_seasons(layout, self._slots))
        found = await self._own_sets(layout)
        found += await traces.holding(board, (each for each in self._slots if each.kind != SCORES), player)
        if dry_run:
            with_ids = await traces.scrub(
                board, [Task("ids", s) for s in _IDS if s in self._slots], player, dry_run=True
            )
            self._erased.update(slot.kind for slot in (*found, *with_ids))
            return
        for _ in range(traces.PASSES):
            erase_once = partial(self._erase, layout, found)
            try:
                layout, found = await with_lock(board, erase_once)
            except OutOfStepError:
                await repair.repair(board)
                layout, found = await with_lock(board, erase_once)
            if self._erased:
                layout, found = await self._look_again(layout, found)
            if not found:
                break
        else:
            raise ConflictError(f"{player!r} keeps coming back on {self.name!r}; stop their scores first")
        if "bans" in self._erased and not layout.stored_rules:
            # If the ban was all that the board had, any write lets its other keys expire, even LOCK with no token.
            await board.run(scripts.LOCK, {})

    async def _look_again(self, layout: Layout, found: list[Slot]) -> tuple[Layout, list[Slot]]:
        """Probes again, also in the keys that a write may have made since the SCAN, such as a new season's."""
        layout, labels = await other_periods(self._board) if layout.season else (layout, [])
        seasons = {layout.label, *labels, *(slot.season for slot in found if inventory.is_label(layout, slot.season))}
        slots = {*found, *inventory.slots(layout, seasons)} - ({Slot(SCORES)} if self._is_foreign else set())
        return layout, await traces.holding(self._board, slots, self._player)

    async def _own_sets(self, layout: Layout) -> list[Slot]:
        """Without rules, a set is the board's if its other keys name that season or show it to be a game."""
        sets = [slot for slot in self._slots if slot.kind == SCORES]
        seasons = {None, *(slot.season for slot in self._slots if slot.kind != SCORES)}
        if not layout.stored_rules and "seasons" in self._kinds:
            listed = await self._board.transport.command(b"ZRANGE", Slot("seasons").key(self.name), 0, -1)
            seasons.update(map(checks.decode, listed))

        def is_own(slot: Slot) -> bool:
            if layout.stored_rules:
                return slot.league in layout.standings and inventory.is_label(layout, slot.season)
            return slot.season in seasons and (not slot.league or "members" in self._kinds)

        own = [slot for slot in sets if slot == Slot(SCORES) or is_own(slot)]
        self.unrelated = [checks.decode(slot.key(self.name)) for slot in set(sets).difference(own)]
        return own

    async def _erase(self, layout: Layout, found: list[Slot], lock: Lock) -> tuple[Layout, list[Slot]]:
        """Returns the layout as it is now, and where the player was."""
        layout, found = await self._take_off(layout, found, lock)
        # Other teams' notes may name the player. The notes go before the history, so a repeat still finds them.
        await follow_ups.close(self._board, layout, _logged_seasons(layout, found), lock, without=self._player)
        # Scores may go on, but a rename would give the entries that are still in a log to another id.
        await lock.hold_only_replays()
        slots = {slot for slot in self._slots if slot.kind != SCORES}
        if layout.rules.leagues:
            # Changing a past season notes its moves.
            slots.update(Slot("moved", None, season) for season in _seasons_with_scores(found) if season)
        if found or slots.intersection(_IDS):
            slots.update(_IDS)
        if found or slots.intersection(_WRITERS):
            # The writes of this very erasure may have made the old generation.
            slots.update(_WRITERS)
        tasks = [*traces.searches(layout, slots, set(found)), *traces.removals(filter(_goes_last, found))]
        searched = await traces.scrub(self._board, tasks, self._player, lock=lock)
        self._erased.update(slot.kind for slot in (*found, *searched))
        return layout, found

    async def _take_off(self, layout: Layout, found: list[Slot], lock: Lock) -> tuple[Layout, list[Slot]]:
        """The short part of the work, which takes the player off the standings."""
        board = self._board
        self._erased.update(slot.kind for slot in found)
        if found and (_has_more_than_scores(layout.rules) or layout.rules.history):
            # A score that came between the steps would lose only some of its keys.
            await lock.take()
            layout, found = await self._look_again(layout, found)
        for label in _logged_seasons(layout, found) if layout.rules.is_rated and layout.rules.history else ():
            logs = Logs(board, layout.in_season(label) if label else layout, lock)
            await rating_replays.start_after(logs, self._player)
        request, seasons = {"player": self._player, "lock": lock.token}, _seasons_with_scores(found)
        if seasons and not (keys.is_ambiguous(self.name) and (await board.locate()).owner != self.name):
            # The script in the current season publishes the event, and waits for any change of rules to end.
            layout, _ = await board.run(scripts.ERASE, request)
            if _has_more_than_scores(layout.rules):
                labels = [each for each in seasons - {layout.label} if each and inventory.is_label(layout, each)]
                await board.run_in_seasons(layout, labels, scripts.ERASE, request)
        tasks = [Task("whole_key", slot) for slot in self._keys_to_delete(layout, found, seasons)]
        await traces.scrub(board, tasks + traces.removals(filterfalse(_goes_last, found)), self._player)
        return layout, found

    def _keys_to_delete(self, layout: Layout, found: list[Slot], seasons: set[str | None]) -> list[Slot]:
        """Indexes that no rules describe any more, and staged keys that hold the player."""
        stagings = {str(slot.season).partition("-")[0] for slot in found if slot.kind == STAGED}
        has_history = any(slot.kind == LATEST for slot in found)

        def goes(slot: Slot) -> bool:
            if slot.kind == STAGED:
                name = str(slot.season)
                return name.partition("-")[0] in stagings or (has_history and name.endswith(LOG_COPY))
            if slot.kind not in _INDEXES or slot.season not in seasons:
                return False
            is_known = slot.kind in layout.side_kinds.values() and inventory.is_label(layout, slot.season)
            return not (is_known and (slot.season is None or layout.in_season(slot.season).is_kept))

        return list(filter(goes, self._slots))


def _seasons_with_scores(found: list[Slot]) -> set[str | None]:
    return {slot.season for slot in found if slot.kind in (SCORES, "records", "first-notes")}


def _logged_seasons(layout: Layout, found: Iterable[Slot]) -> list[str | None]:
    return [slot.season for slot in found if slot.kind == LATEST and inventory.is_label(layout, slot.season)]


def _goes_last(slot: Slot) -> bool:
    """A log takes long to rewrite, and a ban must hold until then."""
    return slot.kind in (LATEST, "bans")
