"""Removes every trace of a player from every board of a server."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import ConflictError, OutOfStepError
from leaderboard.model.results import Erasure
from leaderboard.operations import discovery, repair, traces
from leaderboard.operations.traces import KINDS, LATEST, LOG_COPY, STAGED, Task
from leaderboard.storage import inventory, keys, scripts
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.storage.inventory import SCORES, Slot
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Transport
from leaderboard.transport.pipelining import side_by_side
from leaderboard.transport.scan import scan

_INDEXES = ("first", "order-0", "order-1")


async def erase(connection: Connection, player: PlayerId, also: Iterable[str]) -> Erasure:
    player, transport = checks.existing_id(player), connection.transport
    patterns = [checks.new_id(each, "a name or pattern") for each in checks.listed(also, "also")]
    boards = await discovery.metadata_keys(transport)
    others = await _sets_that_hold(transport, player)
    for key in list(others):
        owner, league, label = (key, None, None) if key in boards else keys.parse_standings(key) or (key, None, None)
        if owner in boards:
            boards[owner].add(Slot(SCORES, league, label))
            others.remove(key)
    erasers = [_Eraser(connection.board(name), slots, player) for name, slots in sorted(boards.items())]
    failures = list(filter(None, await side_by_side(transport, [each.run for each in erasers])))
    others.update(key for each in erasers for key in each.unrelated)
    named = {key for key in others if any(key == each or fnmatchcase(key, each) for each in patterns)}
    await transport.write([(b"ZREM", checks.encode(key), checks.encode(player)) for key in named])
    prefixes = {checks.SHARED_PROFILES}.union(*(each.profile_prefixes for each in erasers))
    profiles, applications = await _erase_profiles(transport, prefixes, player)
    if failures:
        failures[0].args = (f"{failures[0]} (boards that may still have the player: {len(failures):,}; erase again)",)
        raise failures[0]
    erased = {each.name: each.words() for each in erasers} | dict.fromkeys(named, ("scores",))
    erased = {name: erased[name] for name in sorted(erased) if erased[name]}
    return Erasure(player, erased, tuple(profiles), tuple(sorted({*others - named, *applications})))


async def _sets_that_hold(transport: Transport, player: str) -> set[str]:
    found, member = set[str](), checks.encode(player)
    async for page in scan(transport, "*", "zset"):
        names = [key for key in page if not key.startswith(checks.RESERVED)]
        commands = [(b"ZSCORE", checks.encode(key), member) for key in names]
        scores = await transport.pipeline(commands, ignoring=("WRONGTYPE", "NOPERM"))
        found.update(key for key, score in zip(names, scores, strict=True) if score)
    return found


async def _erase_profiles(transport: Transport, prefixes: set[str], player: str) -> tuple[list[str], list[str]]:
    """Returns the keys of ranktop's, which are gone, and those of the application's, which stay."""
    wanted = sorted(prefix + player for prefix in prefixes)
    sizes = await transport.pipeline([(b"HLEN", checks.encode(key)) for key in wanted], ("WRONGTYPE", "NOPERM"))
    existing = [key for key, size in zip(wanted, sizes, strict=True) if size]
    own = [key for key in existing if key.startswith(checks.RESERVED)]
    await transport.write([(b"UNLINK", checks.encode(key)) for key in own])
    return own, [key for key in existing if key not in own]


class _Eraser:
    """The work on one board. `slots` are its metadata keys, and the sorted sets of its name that hold the player."""

    def __init__(self, board: BoardContext, slots: set[Slot], player: str) -> None:
        self.name, self._board, self._slots, self._player = board.name, board, slots, player
        self._kinds, self._erased = {slot.kind for slot in slots}, set[str]()
        self.profile_prefixes = {keys.own_profiles(self.name)} if "profile" in self._kinds else set()
        self.unrelated: list[str] = []
        """Sorted sets that hold the player and only look like the board's."""

    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(kind.holds for name, kind in KINDS.items() if kind.holds and name in self._erased))

    async def run(self, transport: Transport) -> None:
        self._board = board = self._board.through(transport)
        layout = await board.locate() if "rules" in self._kinds else Layout(self.name, transport.db)
        self.profile_prefixes.add(layout.rules.profiles)
        sets = await self._own_sets(layout)
        found = sets + await traces.holding(board, (each for each in self._slots if each.kind != SCORES), self._player)
        for _ in range(traces.PASSES):
            layout = await self._erase(layout, found)
            if not (found and (found := await traces.holding(board, self._slots_beside(layout, found), self._player))):
                break
        else:
            raise ConflictError(f"{self._player!r} keeps coming back on {self.name!r}; stop their scores first")
        if "bans" in self._erased and not layout.stored_rules:
            # If the ban was all that the board had, this lets its other keys expire.
            await board.run(scripts.ERASE, {"player": self._player})

    def _slots_beside(self, layout: Layout, found: list[Slot]) -> set[Slot]:
        """With those that a write may have made since the SCAN, such as a ban."""
        labels = {layout.label, *(slot.season for slot in found if inventory.is_label(layout, slot.season))}
        return {*found, *inventory.slots(layout, labels)}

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

    async def _erase(self, layout: Layout, found: list[Slot]) -> Layout:
        """Returns the layout as it is now."""
        self._erased.update(slot.kind for slot in found)
        slots = {slot for slot in self._slots if slot.kind != SCORES}
        seasons = {slot.season for slot in found if slot.kind in (SCORES, "records", "first-notes")}
        if seasons:
            layout = await self._remove_scores(layout, seasons)
        if layout.rules.leagues:
            # Changing a past season notes its moves.
            slots.update(Slot("moved", None, season) for season in seasons if season)
        if self._kinds & {"ids", "ids-old"}:
            slots |= {Slot("ids"), Slot("ids-old")}
        tasks = [Task("whole_key", slot) for slot in self._keys_to_delete(layout, found, seasons)]
        tasks += [*traces.searches(layout, slots, set(found)), *traces.removals(found)]
        self._erased.update(slot.kind for slot in await traces.scrub(self._board, tasks, self._player))
        return layout

    async def _remove_scores(self, layout: Layout, seasons: set[str | None]) -> Layout:
        """Takes the scores out of the seasons in which more than their sorted set depends on them."""
        board, request = self._board, {"player": self._player}
        if keys.is_ambiguous(self.name) and (await board.locate()).owner != self.name:
            return layout

        async def erase_seasons() -> Layout:
            # The current season tells the screens, and waits for any change of rules to end.
            present, _ = await board.run(scripts.ERASE, request)
            rules = present.rules
            if rules.has_index or rules.rounds or rules.leagues:
                labels = [label for label in seasons - {present.label} if label and inventory.is_label(present, label)]
                await board.run_in_seasons(present, labels, scripts.ERASE, request)
            return present

        try:
            return await erase_seasons()
        except OutOfStepError:
            await repair.repair(board)
            return await erase_seasons()

    def _keys_to_delete(self, layout: Layout, found: list[Slot], seasons: set[str | None]) -> list[Slot]:
        """Indexes that no rules describe any more, and what is being built aside with the player in it."""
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
