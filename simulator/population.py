"""The players' names. The nth player is always the same, so that reruns do not add to a game's population."""

import random
from functools import cache

from faker import Faker

PROFILED = 10_000
"""Only this many players get a profile, which keeps the start of a large load test quick."""
_AVATARS = "🦊🐼🐙🦉🐯🐸🦄🐧🐢🐝🦁🐨🐳🦋🐺🐲🚀🎯🎲🌵🍄🔥🌊🍀"
_STYLES = ("{first}_{last}", "{first}.{last}", "{first[0]}.{last}", "{first}{last}", "{first}.{last[0]}")


@cache
def _names() -> tuple[list[str], list[str]]:
    fake = Faker(["en_US", "en_IE", "en_NZ", "en_IN"], providers=["faker.providers.person"], use_weighting=False)
    fake.seed_instance(0)
    firsts, lasts = {fake.first_name() for _ in range(600)}, {fake.last_name() for _ in range(600)}
    return sorted(filter(str.isalpha, firsts)), sorted(filter(str.isalpha, lasts))


def players(count: int) -> tuple[list[str], dict[str, dict[str, str]]]:
    """`count` different ids, and profiles for the first PROFILED of them."""
    (firsts, lasts), rng = _names(), random.Random(0)
    ids: dict[str, None] = {}
    profiles = {}
    for number in range(count):
        first, last = rng.choice(firsts), rng.choice(lasts)
        player = rng.choice(_STYLES).format(first=first, last=last).lower()
        if player in ids:
            player += str(number)
        ids[player] = None
        if number < PROFILED:
            username = f"{first} {last}" if rng.random() < 0.4 else player
            profiles[player] = {"username": username, "avatar": rng.choice(_AVATARS)}
    return list(ids), profiles
