"""Finds the players and teams that an event file names, under `[adjust]` and `unranked`."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from click import ClickException

from ranktop.results.choices import Choices, Named
from ranktop.results.competitions.competition import Competition, owners


def ids_of(named: Named, names: Mapping[str, str]) -> list[str]:
    """Where the players have ids such as bibs, the file may give the name."""
    return [named.name, *(player for player, name in names.items() if name == named.name)]


def check_named(competitions: Sequence[Competition], choices: Choices) -> list[str]:
    """Refuses a name that has no results. A guest may not have come yet, so one that is no typo only gets a note."""
    known, notes = set[str](), []
    for competition in competitions if choices.adjust or choices.unranked else ():
        known.update(competition.format.names.values())
        for row in competition.rows:
            known.update(owners(row, None), owners(row, competition.team))
    for named in (*choices.adjust, *choices.unranked) if known else ():
        if named.name not in known:
            by_case = {name.casefold(): name for name in known if name}
            near = [
                f"; did you mean {by_case[each]!r}?"
                for each in get_close_matches(named.name.casefold(), by_case, 1, 0.82)
            ]
            message = f"{named.where}: the results have no {named.name!r}{''.join(near)}"
            if near or named in choices.adjust:
                raise ClickException(message)
            notes.append(message)
    return notes
