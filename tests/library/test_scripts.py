"""How scripts are joined from their modules."""

import random
import re
import shutil
import socketserver
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from leaderboard import Rules, ServerRefusedError
from leaderboard.storage import assembly, features, formats, modules, refusals, scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.layout import Layout
from scripts.lint_lua import every_file

SCRIPTS = [script for script in vars(scripts).values() if isinstance(script, scripts.Script)]
GAME = {"leagues": ("low", "high"), "every": "day", "keep": 1}
LARGEST = {"ties": "first", "order": "asc", "rounds": 2, "history": "all", "ends": datetime.now(UTC)}
KINDS = [
    {},
    {"history": "all"},
    {"ties": "dense", "cap": 3},
    {"ties": "first", "frozen": True},
    {"tiebreak": ("wins",), "history": "all"},
    {"members": 10, "max_score": 5},
    {"matches": (3, 1, 0), "tiebreak": ("head-to-head",), "head_to_head": True, "history": "all"},
    LARGEST | {"every": "day", "span": 2, "frozen": True},
    LARGEST | GAME | {"promote": 1000},
    LARGEST | GAME | {"promote": 1, "cohort": 3},
]


def every_script():
    layouts = [Layout.of("board", 0, formats.dump_rules(Rules(**kind)), 10 * 86_400_000) for kind in KINDS]
    layouts += [replace(layouts[-1], league="low", cohort=1), Layout("bare", 0)]
    layouts += [layout.in_season(-1) for layout in layouts if layout.season]
    calls = [*SCRIPTS, *(script.backdated for script in SCRIPTS if script.takes_scores)]
    return list({(found := bind(layout, call).script).sha: found for layout in layouts for call in calls}.values())


def files_in(script):
    return {origin.partition(":")[0] for origin in script.origins if ":" in origin}


def test_every_file_is_in_some_script():
    used = set().union(*map(files_in, every_script()))
    assert {module.path for module in every_file()} - used == {"base/test_clock.lua"}


def test_a_script_has_its_files_whole_and_unchanged():
    for script in every_script()[::20]:
        lines = list(zip(script.origins, script.source.splitlines(), strict=True))
        for path in files_in(script):
            own = [line for origin, line in lines if origin.startswith(f"{path}:")]
            assert own == (modules.FOLDER / path).read_text().splitlines()


def test_redis_compiles_every_script(raw):
    """Lua's limits on local names and upvalues are the ones that luacheck does not know."""
    assert all(raw.script_load(script.source) == script.sha for script in every_script())
    raw.script_flush()


def test_every_refusal_has_a_sentence():
    codes = {found for module in every_file() for found in re.findall(r"'RANKTOP (\w+)", "".join(module.lines))}
    requirements = {name for script in SCRIPTS for name in script.for_game_handle.with_records.requires}
    codes |= {"RULES_CHANGED", "BEFORE_BASE", "FINISHED"}  # The client finds these out itself.
    assert codes | {f"NEEDS_{name.upper()}" for name in requirements} == set(refusals.REFUSALS)


@pytest.mark.parametrize("script", [scripts.SUBMIT, scripts.BATCH, scripts.AROUND])
def test_a_plain_board_runs_no_other_features_code(script):
    folders = {path.partition("/")[0] for path in files_in(bind(Layout("scores", 0), script).script)}
    assert folders <= {"scripts", "base", "write", "order", "scores"}


def test_the_permission_check_knows_every_command_and_its_arguments(raw):
    known = {name.upper(): abs(each["arity"]) - 1 for name, each in raw.command().items()}
    mentioned = {string for module in every_file() for string in module.strings if string in known}
    arities = {name: arity for script in every_script() for name, arity in script.commands.items()}
    assert arities == {name: known[name] for name in mentioned - {"PUBLISH"}}


def test_a_contributor_can_print_a_boards_script():
    command = [sys.executable, "-m", "scripts.print_lua", "submit", "rounds=all"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert (
        bind(Layout.of("board", 0, formats.dump_rules(Rules(rounds="all")), 0), scripts.SUBMIT).script.source in printed
    )
    assert "-- The way of a score." in printed
    assert "KEYS[1] = ranktop:{board}:" in printed


@pytest.fixture
def broken_fold(tmp_path, monkeypatch):
    """Puts a mistake into a copy of the modules, and gives its file and line."""
    folder = shutil.copytree(modules.FOLDER, tmp_path / "lua")
    lines = (folder / "scores/arithmetic.lua").read_text().splitlines()
    number = lines.index("  old = old or 0")
    lines[number] = "  old = old.oops"
    (folder / "scores/arithmetic.lua").write_text("\n".join(lines))
    monkeypatch.setattr(modules, "FOLDER", folder)
    caches = modules.load, assembly.join, assembly.assemble
    for each in caches:
        each.cache_clear()
    yield f"scores/arithmetic.lua:{number + 1}"
    for each in caches:
        each.cache_clear()


def test_a_lua_error_names_its_file_and_line(board, broken_fold):
    with pytest.raises(ServerRefusedError, match=f"{broken_fold}: attempt to index") as caught:
        board.submit("a", 1)
    assert "user_script" not in str(caught.value)


def test_a_server_that_cannot_run_the_scripts_is_named(connect):
    class RefusesEverything(socketserver.BaseRequestHandler):
        def handle(self):
            while self.request.recv(1 << 16):
                self.request.sendall(b"-ERR unbekannter Befehl\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), RefusesEverything) as stand_in:
        stand_in.daemon_threads = True
        threading.Thread(target=stand_in.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(ServerRefusedError, match=r"Redis 7\.0 or newer"):
            connect(f"redis://127.0.0.1:{stand_in.server_address[1]}").board("scores").page()
        stand_in.shutdown()


@pytest.mark.parametrize("rules", [{}, {"order": "asc", "history": "all"}, {"every": "0 0 1 1 *", "keep": 1}], ids=str)
@pytest.mark.parametrize("with_ids", [False, True])
def test_the_plain_script_does_what_the_full_script_does(connect, url, raw, monkeypatch, rules, with_ids):
    outcomes, every_feature = [], features.of
    for left_out in (set(), {"plain"}, {"plain", "plain_score"}):
        monkeypatch.setattr(features, "of", lambda *given, left_out=left_out: every_feature(*given) - left_out)
        raw.flushall()
        board, dice = connect(url).board("scores", rules=rules), random.Random(0)
        board.create()
        with board.events() as events:
            results = []
            for n in range(400):
                player, score = dice.choice(["a", "é", '"/\n', "b"]), dice.choice([0, 1, -3, 0.1, 1 / 3, 10**12])
                options = {"mode": dice.choice([None, "add", "set", "best"]), "id": n if with_ids else None}
                results.append(replace(board.submit(player, score, **options), submission=None))
                assert not with_ids or board.submit(player, score, **options).duplicate
                if n == 100 and not rules:
                    raw.zadd("scores", {"b": "inf"})
                    results.append(board.submit("b", 1, mode="set"))
                if n == 200:
                    board.ban("someone")
                if n == 300:
                    board.set_expiry(600)
            changed = sum(result.score != result.previous_score for result in results)
            heard = [event for _ in range(changed + 2) if (event := events.get(10)).type == "score"]
        keys = {key: (raw.type(key), raw.ttl(key) > 0) for key in raw.scan_iter()}
        logged = [(each.player, each.amount, each.score) for each in board.history("a")] if "history" in rules else []
        outcomes.append((results, heard, board.page(), board.snapshot().updates, keys, logged))
    assert outcomes[0] == outcomes[1] == outcomes[2]
