"""A restored board is the same as the dumped one, or the server is as it was."""

import json
from datetime import timedelta

import pytest
import redis

from leaderboard import (
    ConflictError,
    InvalidInputError,
    LeaderboardError,
    NewerFormatError,
    Row,
    ServerRefusedError,
    WrongTypeError,
    own_profiles,
)
from leaderboard.model import dump_format
from leaderboard.operations.copying import raw_keys
from leaderboard.storage import context
from tests.support.servers import turn_season

KINDS = {
    "plain": {},
    "first": {"ties": "first", "history": "all", "profiles": own_profiles("old")},
    "table": {"rounds": 1, "mode": "set", "ties": "dense", "tiebreak": ["x"], "history": "all"},
    "windows": {"every": "day", "span": 3, "keep": 5, "history": "all"},
    "game": {"every": "1h", "leagues": ["low", "high"], "promote": 1, "ties": "first", "history": 100},
}


def play(server, raw, kind):
    rules, board = KINDS[kind], server.board("old")
    board.create(**rules)
    details = ({"x": 1}, "1", {"d": "é"}) if "rounds" in rules else ()
    board.submit_many(
        [Row(player, score, *details) for player, score in [("b", 0.1), ("a", 0.1), ("eve", 9), (b"\xff", 2**53 - 99)]]
    )
    board.set_profile("a", {"username": "Ana"})
    if kind == "game":
        turn_season(raw, "old")
    if kind == "windows":
        board.submit("a", 4, at=-timedelta(days=2))
    board.submit("c", 1, round="2" if details else None, id="once")
    board.ban("eve")
    if "history" in rules:
        board.void(board.submit("b", 3, round="2" if details else None))
    if kind in ("first", "table"):
        board.freeze()
        board.submit("a", 5, round="3" if details else None)
    return board


def stored_keys(url, name):
    """Each of the board's keys with its contents and expiry, apart from those that belong to the server."""
    raw, found = redis.Redis.from_url(url), {}
    reads = {
        b"zset": lambda key: raw.zrange(key, 0, -1, withscores=True),
        b"hash": raw.hgetall,
        b"set": raw.smembers,
        b"stream": raw.xrange,
        b"string": lambda key: raw.get(key).replace(name.encode(), b"NAME"),
    }
    for key in [*raw.scan_iter(name), *raw.scan_iter(f"*{{{name}}}*")]:
        if not key.endswith((b":writers", b":restored", b":deleted")):
            found[key.replace(name.encode(), b"NAME", 1)] = reads[raw.type(key)](key), raw.pexpiretime(key)
    raw.close()
    return found


@pytest.mark.parametrize("kind", KINDS)
def test_everything_travels(server, raw, url, kind):
    old = play(server, raw, kind)
    lines = list(server.dump(["old"]))
    assert all(map(str.isascii, lines))
    raw.delete("ranktop:profile:a")
    server.board("new").create(every="day", leagues=["x", "y"], history="all")
    server.board("new").submit("stranger", 1)
    assert server.restore(lines, rename="new", replace=True)[0].size == old.size()
    assert stored_keys(url, "new") == stored_keys(url, "old")
    new = server.board("new")
    assert new.profile("a") == {"username": "Ana"}
    assert new.submit("c", 1, round="2" if kind == "table" else None, id="once").duplicate
    for board in (old, new):
        board.unfreeze()
        board.unban("eve")
        if kind != "plain":
            board.void(board.history("c"))
    assert new.standings() == old.standings()


def test_a_dump_that_is_cut_or_changed_anywhere_changes_nothing(blocking, raw, url):
    play(blocking, raw, "table")
    lines = list(blocking.dump(["old"]))
    blocking.board("new").submit("kept", 1)
    raw.delete("ranktop:profile:a")
    before = stored_keys(url, "new")
    damaged = [lines[:count] for count in range(len(lines))]
    damaged += [lines[:at] + lines[at + 1 :] for at in range(len(lines))]
    damaged += [
        [*lines[:at], lines[at].replace("1", "7", 1), *lines[at + 1 :]]
        for at in range(1, len(lines))
        if "1" in lines[at]
    ]
    for each in damaged:
        with pytest.raises(InvalidInputError):
            blocking.restore(each, rename="new", replace=True)
        assert (stored_keys(url, "new"), raw.exists("ranktop:profile:a")) == (before, 0)
    assert blocking.restore(["\ufeff", *(line.replace("\n", "\r\n") for line in lines)], rename="crlf")


def signed(*records):
    section = dump_format.Section()
    return [dump_format.first_line(["b"]), *map(section.line, records), section.last_line()]


def test_a_dump_reaches_only_its_own_boards_keys(blocking, raw):
    def key(kind, season=None, items=("a", "1")):
        return {"kind": kind, "league": None, "season": season, "expires": None, "items": items}

    for record in (key("lock"), key("scores", "x"), key("scores", items=["a", "one"]), key("scores", items=[1, 2])):
        with pytest.raises(InvalidInputError, match="damaged"):
            blocking.restore(signed({"board": "b", "rules": ""}, record))
    rules = json.dumps({"format": 1, "profiles": "user:"})
    blocking.restore(signed({"board": "b", "rules": rules}, {"profiles": {"a": {"admin": "1"}}}))
    assert not raw.exists("user:a")
    with pytest.raises(NewerFormatError):
        blocking.restore(['{"ranktop_dump": 2}'])


SCORES = {"kind": "scores", "league": None, "season": None, "expires": None, "items": ["a", "1"]}


@pytest.mark.parametrize(
    ("rules", "record"),
    [
        ({}, SCORES | {"expires": []}),
        ({}, SCORES | {"expires": ""}),
        ({}, SCORES | {"items": ["a", "nan"]}),
        ({}, SCORES | {"kind": "bans", "items": "eve"}),
        ({}, SCORES | {"kind": "deadline", "items": ["1", "NX"]}),
        ({"order": "up"}, SCORES),
        ({"origin": "now"}, SCORES),
        ({"frozen": {}}, SCORES),
        ({"show": [1]}, SCORES),
    ],
)
def test_a_good_checksum_does_not_excuse_an_unusable_line(blocking, raw, rules, record):
    raw.zadd("b", {"kept": 1})
    with pytest.raises(InvalidInputError, match="the dump is damaged"):
        blocking.restore(signed({"board": "b", "rules": json.dumps({"format": 2} | rules)}, record), replace=True)
    assert (raw.keys(), raw.zrange("b", 0, -1)) == (["b"], ["kept"])


def test_a_fault_in_the_rules_is_put_down_to_damage_only_if_the_checksum_fails(blocking):
    def dump(rules):
        return signed({"board": "b", "rules": json.dumps({"format": 1} | rules)})

    for rules, cause in ({"format": 9}, "upgrade ranktop"), ({"tz": "Mars/Base"}, "'Mars/Base' is not a time zone"):
        with pytest.raises(LeaderboardError, match=cause):
            blocking.restore(dump(rules))
        with pytest.raises(InvalidInputError, match="changed or damaged"):
            blocking.restore([*dump(rules)[:-1], dump({})[-1]])


def test_a_dumps_profiles_cannot_land_on_another_boards_keys(blocking, raw):
    for prefix in ("ranktop:{other}:", own_profiles("other")):
        rules = json.dumps({"format": 1, "profiles": prefix})
        blocking.restore(signed({"board": "b", "rules": rules}, {"profiles": {"rules": {"a": "1"}}}), replace=True)
    assert raw.keys("*other*") == ["ranktop:{other}:profile:rules"]
    assert raw.delete("ranktop:{other}:profile:rules") == 1


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "the dump is empty"),
        (['{"ranktop_dump":0,"boards":[]}'], "damaged"),
        (['{"ranktop_dump":1,"boards":["a",'], "damaged or cut short at line 1"),
        (['{"ranktop_dump":1,"boards":["b","b"]}', *signed({"board": "b", "rules": ""}, SCORES)[1:]], "line 1"),
        ([b'{"ranktop_dump":1,"boards":[]}'], "text mode"),
        (map(bytes.decode, [b"\xff"]), "cannot be read as text"),
        (["\x1f\ufffd"], "unpack"),
        (['PK\x03\x04quiz.dump{"ranktop_dump":1,"boards":[]}'], "unpack"),
    ],
)
def test_a_refusal_of_the_first_line_names_the_cause(lines, cause):
    with pytest.raises(InvalidInputError, match=cause):
        dump_format.Reader(lines)


def test_an_applications_hashes_stay_out_and_shared_profiles_are_only_filled_in(blocking, raw):
    raw.hset("user:a", mapping={"username": "A", "password_hash": "secret"})
    blocking.board("app", rules={"profiles": "user:"}).submit("a", 1)
    blocking.board("b").submit("a", 1, profile={"username": "Old", "avatar": "x"})
    lines = list(blocking.dump(["app", "b"]))
    assert "secret" not in "".join(lines)
    raw.delete("user:a")
    raw.delete("ranktop:profile:a")
    blocking.board("b").set_profile("a", {"username": "New"})
    blocking.restore(lines, boards=["b"], rename="c")
    assert blocking.board("c").profile("a") == {"username": "New", "avatar": "x"}


def test_every_name_is_checked_before_the_first_board(server, raw):
    raw.zadd("a", {"x": float("inf")})
    raw.zadd("b", {"x": 1})
    raw.set("text", "mine")
    lines = list(server.dump(["a", "b"]))
    with pytest.raises(ConflictError, match="--replace"):
        server.restore(lines, rename={"a": "c"})
    with pytest.raises(WrongTypeError):
        server.restore(lines, rename={"a": "c", "b": "text"}, replace=True)
    assert (raw.getdel("text"), raw.exists("c")) == ("mine", 0)
    with pytest.raises(InvalidInputError, match="only one board"):
        server.restore(lines, rename="c")
    with pytest.raises(InvalidInputError, match="no board named"):
        list(server.dump(["c"]))
    assert server.restore(lines, boards=["a"], rename="c")[0].size == 1


def test_a_league_does_not_take_another_boards_name(blocking, raw):
    play(blocking, raw, "game")
    raw.zadd("new/low", {"x": 1})
    with pytest.raises(ConflictError, match="in use"):
        blocking.restore(blocking.dump(["old"]), rename="new")


def test_an_expiry_holds_unless_it_has_passed(blocking, raw):
    blocking.board("b").submit("a", 1)
    blocking.board("b").set_expiry(100)
    lines = list(blocking.dump(["b"]))
    assert not blocking.restore(lines, rename="c")[0].had_expired
    assert raw.pexpiretime("c") == raw.pexpiretime("b")
    records = [record | {"expires": 1} if "expires" in record else record for record in map(json.loads, lines[1:-1])]
    assert blocking.restore(signed(*records), rename="d")[0].had_expired
    assert (blocking.board("d").submit("a", 1).score, raw.ttl("d")) == (2, -1)


def test_an_evicted_part_is_noticed(blocking, raw):
    play(blocking, raw, "first")

    def evicting():
        for line in list(blocking.dump(["old"])):
            if "sha256" in line:
                raw.delete(min(raw.keys("*staging*")))
            yield line

    with pytest.raises(ServerRefusedError, match="lost part"):
        blocking.restore(evicting(), rename="new")
    assert raw.keys("*new*") == []


def test_a_repeat_of_any_step_changes_nothing(blocking, raw, url, monkeypatch):
    play(blocking, raw, "game")
    lines, evaluate = list(blocking.dump(["old"])), context.evaluate

    async def twice(*call):
        await evaluate(*call)
        return await evaluate(*call)

    with monkeypatch.context() as patch:
        patch.setattr(context, "evaluate", twice)
        for _ in range(2):
            blocking.restore(lines, rename="new", replace=True)
    assert stored_keys(url, "new") == stored_keys(url, "old")


def test_a_board_that_is_written_to_is_dumped_at_one_instant(blocking, raw, url, monkeypatch):
    board = blocking.board("old", rules={"ties": "first", "history": "all"})
    board.submit("a", 1)
    items = raw_keys.items

    def disturbed(reader, key, *more):
        if key.endswith(b":first") and not raw.exists("ranktop:{old}:lock"):
            board.submit("b", 1)
        return items(reader, key, *more)

    monkeypatch.setattr(raw_keys, "items", disturbed)
    blocking.restore(list(blocking.dump(["old"])), rename="new")
    assert stored_keys(url, "new") == stored_keys(url, "old")
    assert board.size() == 2


def test_the_commands(ranktop, blocking, raw):
    play(blocking, raw, "game")
    dump = ranktop("dump", "--all").stdout
    assert ranktop("restore", "--as", "new", "--format", "csv", stdin=dump).stdout == "board,players\nnew,1\n"
    assert "not a file from `ranktop dump`" in ranktop("restore", stdin="a,1\n", status=1).stderr
    assert "is part of 'old'" in ranktop("dump", "old/low", status=1).stderr
