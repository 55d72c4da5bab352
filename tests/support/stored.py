"""A server's keys, in a form in which two releases' runs of the same calls can be compared.

MessagePack is decoded, since a map's order and a number's width carry no meaning. No two runs share these, so they are
masked:

- A time within hours of the present. It may be a number, decimal text, a stamp, or part of a sort key or of a cohort's
  token. Backdated times and the ends of days are further off, and stay.
- A moment in a log. It becomes its entry's number, so the links between entries are still compared.
- The length of a TTL. Whether there is one stays.
- The contents of `:writers`. Its fields are random ids, and only the writer itself reads its last reply.

Release 0.2.0 differs in these, which are left out because both releases read either form alike:

- It has no `:replaced`, and no fingerprints in `:ids`, and no notes of lost entries in `:calendar` and `:log-notes`.
- In an id's result and in a record that is kept aside, it omits other empty fields, and other values that are 0 under
  `add`. A held record also has the last `round` or `opponent`, and a banned player's can lack its `round_order` on a
  board with history.
- It counts a late score's arrival on each try, so the microseconds that keep backdated scores of one time in order have
  gaps. The order itself is compared, in the index.
- It gives a hold a stamp in other cases. Only `first` reads that, and takes the one on the board if there is none.
- It applies a cohort's move at the player's next score, and not in the next season's first writes. So the moves of
  earlier seasons are taken out of `:pending` and applied to `:members`.
"""

import io
import json
import re
import struct
import time

import msgpack
import redis

from leaderboard.storage import keys

SPARSE = {"ids", "held", "parked", "log-bases"}
PACKED = {*SPARSE, "records", "round-details", "held-rounds", "moved", "stayed"}
PACKED_FIELDS = {"rounds": rb"", "moves": rb"\d+", "cohorts": rb"[#>]\d+", "pending": rb"=.*"}
TIME_IN_TEXT = re.compile(rb"(?P<decimal>[12]\d{15}|[12]\d{12})|(?P<stamp>0[67][0-9a-f]{12})")
STAMP_IN_A_SORT_KEY = re.compile(rb"(?<=:)[\x3c\xc3].{7}", re.DOTALL)
NEW_FIELD = re.compile(rb"\xff#\Z|\Alost(-\w+:|\Z)")
HOURS_MASKED = 6


def stored(url):
    """For each key: its type, whether it has a TTL, and its contents."""
    with redis.Redis.from_url(url, protocol=2) as raw:
        found = [key for key in raw.scan_iter() if not key.endswith(b":replaced")]
        return {key.decode(): (raw.type(key), raw.ttl(key) > 0, _contents(raw, key)) for key in found}


def differences(found, expected, path=()):
    """Each place in which two results of `stored` differ, with what they have there."""
    if isinstance(found, dict) and isinstance(expected, dict):
        pairs = {key: (found.get(key, "absent"), expected.get(key, "absent")) for key in found | expected}
    elif isinstance(found, list | tuple) and isinstance(expected, list | tuple) and len(found) == len(expected):
        pairs = dict(enumerate(zip(found, expected, strict=True)))
    else:
        is_same = found == expected and isinstance(found, bool) == isinstance(expected, bool)
        return [] if is_same else [(path, found, expected)]
    return [each for key, pair in pairs.items() for each in differences(*pair, (*path, key))]


def _contents(raw, key):
    owner, kind, league, season = keys.parse_metadata(key.decode()) or (None, "scores", None, None)
    if kind == "writers":
        return None
    if kind == "arrivals":
        return sorted(raw.hkeys(key))
    if kind == "rules":
        return _masked(json.loads(raw.get(key)))
    if kind in ("log", "log-void", "log-latest"):
        return _of_a_log(raw, key, kind, raw.xrange(keys.metadata(owner, "log", league, season)))
    if kind.startswith("order-"):
        return [STAMP_IN_A_SORT_KEY.sub(_masked_sortable, member) for member in raw.zrange(key, 0, -1)]
    match raw.type(key):
        case b"zset":
            return _masked(raw.zrange(key, 0, -1, withscores=True))
        case b"set":
            return sorted(_masked(list(raw.smembers(key))))
        case b"string":
            return _masked(_decoded(kind, b"", raw.get(key)))
    return _masked(_of_a_hash(raw, key, owner, kind, season))


def _of_a_hash(raw, key, owner, kind, season):
    packed = _after_due_moves(raw, owner)[kind] if kind in ("members", "pending") else raw.hgetall(key)
    fields = {name: _decoded(kind, name, each) for name, each in packed.items() if not NEW_FIELD.search(name)}
    rules = json.loads(raw.get(keys.metadata(owner, "rules")) or "{}")
    for player, (hold,) in fields.items() if kind == "held" else ():
        hold[b"stamp"] = rules.get("ties") == "first" and (hold[b"stamp"] or _stamp_of(raw, owner, season, player))
        hold[b"record"] = hold[b"record"] and _without(_unpacked(hold[b"record"])[0], b"round", b"opponent")
    for lists in fields.values() if kind == "parked" and "history" in rules else ():
        lists[0] = [_without(record, b"round_order") for record in lists[0]]
    if kind in SPARSE:
        return {name: _without_empty_fields(each, rules.get("mode", "add")) for name, each in fields.items()}
    return fields


def _stamp_of(raw, owner, season, player):
    if parked := raw.hget(keys.metadata(owner, "parked", None, season), player):
        return _unpacked(parked)[1][0]
    return raw.hget(keys.metadata(owner, "first-notes", None, season), b"=" + player)


def _without(record, *names):
    return {name: each for name, each in record.items() if name not in names} if isinstance(record, dict) else record


def _after_due_moves(raw, owner):
    members, pending = (raw.hgetall(keys.metadata(owner, kind)) for kind in ("members", "pending"))
    kept = {field: value for field, value in pending.items() if field[:1] not in b"=#"}
    for field in (field for field in pending if field.startswith(b"=")):
        due, token, league = _unpacked(pending[field])
        if due >= int(pending[b"season"]):
            kept |= {each: pending[each] for each in (field, b"#" + token) if each in pending}
        elif b"#" + token in pending:
            members[field[1:]] = league
    return {"members": members, "pending": kept}


def _without_empty_fields(value, mode):
    def is_empty(name, each):
        if type(each) in (int, float) and name != b"counted":
            return each == 0 and mode == "add" and name not in (b"score", b"before")
        return not each

    if isinstance(value, dict):
        fields = {name: _without_empty_fields(each, mode) for name, each in value.items()}
        return {name: each for name, each in fields.items() if not is_empty(name, each)} or False
    if not isinstance(value, list):
        return value
    items = [_without_empty_fields(each, mode) for each in value]
    while items and items[-1] is False:
        items.pop()
    return items or False


def _of_a_log(raw, key, kind, entries):
    moments = {_moment(entry_id): fields[b""] for entry_id, fields in entries}
    numbers = {moment: f"entry {number}" for number, moment in enumerate(moments)}

    def named(moment):
        return numbers.get(moment) or _masked(moment)

    if kind == "log-void":
        return sorted(named(_moment(each)) for each in raw.smembers(key))
    if kind == "log-latest":
        latest = raw.hgetall(key).items()
        return {player: [named(each) for (each,) in struct.iter_unpack(">d", packed)] for player, packed in latest}
    found = []
    for moment, packed in moments.items():
        *score, back, write, details = _unpacked(packed)[0]
        if details:
            details.pop(b"after", None)
        found.append(_masked([*score, back and named(moment - back), named(moment - write), details]))
    return found


def _moment(entry_id):
    return int(entry_id.partition(b"-")[0])


def _decoded(kind, field, value):
    is_packed = kind in PACKED or (kind in PACKED_FIELDS and re.fullmatch(PACKED_FIELDS[kind], field))
    return _unpacked(value) if is_packed and (kind, field) != ("ids", b"@") else value


def _unpacked(packed):
    return list(msgpack.Unpacker(io.BytesIO(packed), raw=True, strict_map_key=False))


def _masked(value):
    if isinstance(value, dict):
        return {_masked(key): _masked(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_masked, value))
    if isinstance(value, bytes):
        return TIME_IN_TEXT.sub(_masked_text, value)
    return "now" if isinstance(value, int | float) and _is_recent(value) else value


def _masked_text(found):
    if found["stamp"]:
        return _masked_stamp(int(found[0], 16))
    return b"now" if _is_recent(int(found[0])) else found[0]


def _masked_sortable(found):
    """lua/order/sort_keys.lua flips every bit of a negative double, and only the sign of another."""
    packed = bytes(255 - byte for byte in found[0]) if found[0][0] < 128 else found[0]
    return _masked_stamp(abs(struct.unpack(">d", packed)[0]))


def _masked_stamp(microseconds):
    return b"now" if _is_recent(microseconds) else b"%d s" % (microseconds // 10**6)


def _is_recent(number):
    return any(abs(number / in_a_second - time.time()) < HOURS_MASKED * 3600 for in_a_second in (1e3, 1e6))
