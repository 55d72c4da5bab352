"""The assembly of scripts from their parts."""

import random
import re
import shutil
import socketserver
import threading

import pytest

from leaderboard import ServerRefusedError
from leaderboard.storage import assembly, parts, refusals, scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.layout import Layout
from scripts.lint_lua import assembled_scripts

PARTS = [parts.load(path) for path in sorted(parts.paths())]


def statements(part):
    return [item for item in part.contents if isinstance(item, parts.Statement)]


def code(part):
    return "\n".join(line.text for statement in statements(part) for line in statement.lines)


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.path)
def test_a_part_declares_exactly_what_it_uses(part):
    names = set(re.findall(r"\b[A-Z][A-Z_]+\b", re.sub(r"'[^']*'", "", code(part))))
    assert names - {"KEYS"} == {name.removesuffix("[]") for name in (*part.keys, *part.args, *part.constants)}
    first_arguments = re.findall(r"\bcall\(([^,)]*)", code(part))
    called = {name for argument in first_arguments for name in re.findall(r"'([A-Z]+)'", argument)}
    assert called == set(part.commands) - ({"SADD", "SREM"} if part.path == "common/permissions.lua" else set())


def test_every_line_of_lua_is_in_some_script():
    used = {origin for script in assembled_scripts() for origin in script.origins}
    written = {line.origin for part in PARTS for statement in statements(part) for line in statement.lines}
    assert {origin.partition("/")[0] for origin in written - used} == {"test_clock"}


def test_redis_compiles_every_script(raw):
    """Lua's limit on local names is the one that luacheck does not know."""
    assert all(raw.script_load(script.source) == script.sha for script in assembled_scripts())
    raw.script_flush()


def test_every_refusal_has_a_sentence():
    codes = {found for part in PARTS for found in re.findall(r"'RANKTOP (\w+)", code(part))}
    every_script = [script for script in vars(scripts).values() if isinstance(script, scripts.Script)]
    requirements = {name for script in every_script for name in script.requires}
    codes |= {"RULES_CHANGED", "BEFORE_BASE"}  # The client finds these out itself.
    assert codes | {f"NEEDS_{name.upper()}" for name in requirements} == set(refusals.REFUSALS)


@pytest.mark.parametrize("script", [scripts.SUBMIT, scripts.SUBMIT_SIMPLE, scripts.BATCH, scripts.AROUND])
def test_a_plain_board_runs_no_other_features_code(script):
    folders = {origin.partition("/")[0] for origin in bind(Layout("scores", 0), script).script.origins}
    assert folders <= {"scripts", "common", "board", "single_set", "plain"}


def test_the_permission_check_gives_each_command_enough_arguments(raw):
    arities = {name: arity for script in assembled_scripts() for name, arity in script.commands.items()}
    known = raw.command()
    assert arities == {name: abs(known[name.lower()]["arity"]) - 1 for name in arities}


@pytest.fixture
def broken_fold(tmp_path, monkeypatch):
    """Puts a mistake into a copy of the parts, and gives its file and line."""
    folder = shutil.copytree(parts.FOLDER, tmp_path / "lua")
    lines = (folder / "common/fold.lua").read_text().splitlines()
    number = lines.index("  old = old or 0")
    lines[number] = "  old = old.oops"
    (folder / "common/fold.lua").write_text("\n".join(lines))
    monkeypatch.setattr(parts, "FOLDER", folder)
    caches = parts.load, assembly.assemble
    for each in caches:
        each.cache_clear()
    yield f"common/fold.lua:{number + 1}"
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


@pytest.mark.parametrize("order", ["desc", "asc"])
def test_the_shortcut_does_what_the_full_script_does(blocking, raw, order):
    """A score with an id never takes the shortcut."""
    outcomes = []
    for with_id in (False, True):
        board, dice = blocking.board("scores"), random.Random(0)
        board.delete()
        board.create(order=order)
        raw.zadd("scores", {"endless": "inf"})
        with board.events() as events:
            results = [board.submit("endless", 1, mode="set", id="first" if with_id else None)]
            for n in range(400):
                player, score = dice.choice(["a", "é", '"/\n', "b"]), dice.choice([0, 1, -3, 0.1, 1 / 3, 10**12])
                mode = dice.choice([None, "add", "set", "best"])
                results.append(board.submit(player, score, mode=mode, id=n if with_id else None))
                if n == 200:
                    board.ban("someone")
                if n == 300:
                    board.set_expiry(600)
                    raw.delete("scores")
            changed = sum(result.score != result.previous_score for result in results)
            heard = [event for _ in range(changed + 2) if (event := events.get(10)).type == "score"]
        outcomes.append((results, heard, board.page(), board.snapshot().updates, board.get_ttl() > 500))
    assert outcomes[0] == outcomes[1]
