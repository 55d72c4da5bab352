"""The boards that are open. A game has a tab for each league, highest first, and one for its hall of fame."""

from collections.abc import Sequence

from dashboard.live.frame import league_title
from dashboard.live.tab_titles import Named, TabTitles, tab_titles
from leaderboard import Snapshot


class Tabs:
    def __init__(self, names: Sequence[str]) -> None:
        self._known: dict[str, Named] = {}
        self.open(names)

    def open(self, names: Sequence[str]) -> None:
        self.names, self.index = list(dict.fromkeys(names)), 0
        self._leagues: dict[str, tuple[str, str]] = {}

    @property
    def current(self) -> str | None:
        return self.names[self.index] if self.names else None

    @property
    def game(self) -> str | None:
        """The game, if all the tabs belong to one."""
        owners = {self._leagues.get(name, (None,))[0] for name in self.names}
        return owners.pop() if len(owners) == 1 else None

    @property
    def titles(self) -> TabTitles:
        """A game is the event of its leagues."""
        if game := self.game:
            leagues = tuple(league_title(self._leagues[name][1]) for name in self.names)
            return TabTitles(self._named(game).title or game, leagues)
        return tab_titles(tuple(map(self._named, self.names)))

    @property
    def heading(self) -> str:
        """The current tab's title, after its event's."""
        event, titles = self.titles
        return " · ".join(filter(None, (event, *titles[self.index :][:1])))

    def _named(self, name: str) -> Named:
        return self._known.get(name) or Named(name)

    def learn_title(self, snapshot: Snapshot) -> None:
        self._known[snapshot.owner] = Named.of(snapshot.owner, snapshot)

    def expand_game(self, name: str, snapshot: Snapshot) -> bool:
        """If the tab `name` is a game, replace it with the game's tabs. Returns True if the tabs changed."""
        if not snapshot.parts_of(name) or name not in self.names:
            return False
        leagues = {f"{name}/{league}": (name, league) for league in snapshot.parts_of(name)}
        current = next(iter(leagues)) if self.current == name else self.names[self.index]
        at = self.names.index(name)
        self.names = list(dict.fromkeys([*self.names[:at], *leagues, *self.names[at + 1 :]]))
        self.index = self.names.index(current)
        self._leagues |= leagues
        return True

    def collapse_game(self, name: str, snapshot: Snapshot) -> bool:
        """If the league `name` is gone, replace its game's tabs with one. Returns True if the tabs changed."""
        if snapshot.league is not None or name not in self._leagues:
            return False
        game = self._leagues[name][0]
        self.names = list(
            dict.fromkeys(game if self._leagues.get(tab, (None,))[0] == game else tab for tab in self.names)
        )
        self._leagues = {tab: league for tab, league in self._leagues.items() if league[0] != game}
        self.index = self.names.index(game)
        return True

    def include(self, name: str) -> int:
        """The index of a board's tab. Adds the tab if there is none."""
        if name not in self.names:
            self.names.append(name)
        return self.names.index(name)
