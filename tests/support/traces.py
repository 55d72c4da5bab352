"""Boards of every kind with the same players, and a search of all that a server stores."""

from datetime import timedelta
from itertools import count, product
from unittest.mock import patch

import redis

from leaderboard import own_profiles
from leaderboard.transport.base import Transport

GAME = {"leagues": ["low", "mid", "top"], "every": "day", "promote": 1}
KINDS = {
    "plain": {},
    "dense": {"ties": "dense", "mode": "best", "cap": 10},
    "first": {"ties": "first", "every": "day", "keep": 5, "history": "all"},
    "latest": {"mode": "set", "history": "all", "ties": "first"},
    "trimmed": {"history": 4, "order": "asc", "mode": "best"},
    "values": {"tiebreak": ["wins"], "ties": "first", "every": "day", "history": "all"},
    "rounds": {"rounds": 2, "mode": "set", "order": "asc", "ties": "dense", "history": "all"},
    "matchdays": {"matches": (3, 1, 0), "rounds": "all", "history": 6},
    "window": {"every": "day", "span": 3, "keep": 1, "history": "all"},
    "game": GAME | {"history": "all", "ties": "first", "weights": [1, 2, 3]},
    "no-history": {"matches": (3, 1, 0), "rounds": "all"},
    "league-matches": GAME | {"matches": (3, 1, 0), "history": "all"},
    "cohorts": GAME | {"cohort": 3, "history": "all"},
    "own": {},
}


def play(server, clock, kinds, players, twins=None):
    """Three days of the same scores on each board. `players` has six ids, of which some may be the same.

    With `twins`, each board has a second one on which those six play instead.
    """
    casts = dict.fromkeys(kinds, players) | {f"{name}+": twins for name in kinds if twins}
    boards = {}
    for name in casts:
        rules = KINDS[name.strip("+")] | ({"profiles": own_profiles(name)} if name.startswith("own") else {})
        boards[name] = (server.game if "leagues" in rules else server.board)(name)
        boards[name].create(**rules)
    for day in range(3):
        clock.advance(days=1)
        for (name, board), turn in product(boards.items(), range(12)):
            rules, players = KINDS[name.strip("+")], casts[name]
            player, score = players[turn * 5 % 6], (turn * 7 + day * 3) % 5 + 1
            options = {"id": f"{day}-{turn}", "round": f"{day}-{turn % 4}" if "rounds" in rules else None}
            if "matches" in rules:
                options["round"] = options["round"] and f"{day}-{turn}"
                board.submit_match(player, score, players[(turn * 5 + 3) % 6], 3, **options)
            else:
                values = {"wins": turn % 2} if "tiebreak" in rules else None
                at = clock.now() - timedelta(minutes=turn) if turn == 10 else None
                board.submit(player, score, values=values, at=at, profile={"avatar": "x"}, **options)
    return boards


def keys_with(url, text):
    """Those that have the text in their name or anywhere in their bytes, deleted entries of a stream included."""
    with redis.from_url(url) as client:
        client.config_set("rdbcompression", "no")
        return sorted(key for key in client.scan_iter() if text.encode() in key + (client.dump(key) or b""))


def seasons_of(board):
    return [board.season(season) for season in board.seasons()] or [board]


def cut_short(call, step):
    """Makes the call, but raises in place of its write number `step`. Returns False if it had fewer."""
    sent, send = count(1), Transport.send_all

    async def counted(transport, commands, *, writes=False):
        if writes and next(sent) == step:
            raise KeyboardInterrupt
        return await send(transport, commands, writes=writes)

    # Every write then goes through send_all.
    def prepared(transport, command, rest, writes):
        return transport.send(command.start + rest, writes=writes)

    with patch.object(Transport, "send_all", counted), patch.object(Transport, "send_prepared", prepared):
        try:
            call()
        except KeyboardInterrupt:
            return True
    return False
