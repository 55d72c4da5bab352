import json
import signal
import subprocess
from collections import Counter
from itertools import islice

import psutil
import pytest

from simulator import population, race
from tests.support.servers import until
from tests.support.terminal import RANKTOP, is_gone


def leagues(server, name):
    return [server.board(f"{name}/{league}").standings() for league in ("bronze", "silver", "gold")]


def test_the_same_seed_and_count_give_the_same_standings(ranktop, blocking):
    run = ("--updates", 3000, "--players", 90, "--rate", 0, "--verify")
    ranktop("simulate", "a", "--seed", 1, *run)
    ranktop("simulate", "b", "--seed", 1, "--batch", 1, "--workers", 2, *run)
    ranktop("simulate", "c", "--seed", 2, *run)
    assert leagues(blocking, "a") == leagues(blocking, "b") != leagues(blocking, "c")
    assert all(leagues(blocking, "a"))


def test_reruns_keep_the_population_bounded(ranktop, blocking):
    for _ in range(2):
        ranktop("simulate", "--updates", 9000, "--players", 40, "--rate", 0, "--verify")
    assert blocking.board("demo").size() == 40


def test_the_summary(ranktop):
    summary = json.loads(ranktop("simulate", "--updates", 50, "--rate", 500, "--verify", "--format", "json").stdout)
    assert (summary["updates"], summary["rate_asked"], summary["errors"], summary["verified"]) == (50, 500, 0, True)
    assert 0 < summary["p50_ms"] <= summary["p99_ms"]


def test_it_says_when_it_cannot_hold_the_rate(ranktop):
    assert "Could not hold" in ranktop("simulate", "--updates", 200, "--rate", 10**9, "--batch", 1).stderr


def test_it_leaves_other_boards_alone_unless_forced(ranktop, raw):
    raw.zadd("real", {"ana": 1})
    assert "--force" in ranktop("simulate", "real", "--updates", 5, status=1).stderr
    assert raw.keys() == ["real"]
    ranktop("simulate", "real", "--updates", 5, "--force", "--verify")
    assert raw.zcard("real") > 1
    assert not raw.keys("*profile*")


def test_deleting_the_game_takes_all_that_it_stored(ranktop, blocking, raw):
    ranktop("simulate", "--updates", 500, "--rate", 0)
    assert blocking.board("demo").page(1, 1, profiles=True)[0].profile.keys() == {"username", "avatar"}
    blocking.board("demo").delete()
    assert raw.keys() == ["ranktop:{demo}:deleted"]


@pytest.fixture
def start(url, blocking):
    started = []

    def start(*arguments):
        command = [RANKTOP, "simulate", "--url", url, "--format", "json", "--verify", *map(str, arguments)]
        started.append(psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        until(blocking.board("demo").size)
        return started[-1]

    yield start
    for process in started:
        with process:
            if process.poll() is None:
                process.kill()


@pytest.mark.parametrize(("ending", "workers"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_signal_stops_it_cleanly(start, ending, workers):
    process = start("--workers", workers)
    process.send_signal(ending)
    assert json.loads(process.communicate()[0])["verified"]
    assert process.returncode == 0


def test_workers_do_not_outlive_kill_9(start):
    process = start("--workers", 2)
    family = process.children(recursive=True)
    process.kill()
    assert until(lambda: all(map(is_gone, family)))


def test_verify_catches_a_difference(start, blocking):
    process = start()
    blocking.board("demo").submit("intruder", 7)
    process.terminate()
    assert "intruder: sent 0, the server gained 7" in process.communicate()[1]
    assert process.returncode == 1


def test_it_stops_when_its_game_is_deleted(start, blocking):
    process = start()
    blocking.board("demo").delete()
    assert "not a game" in process.communicate()[1]
    assert (process.returncode, blocking.names()) == (1, [])


@pytest.mark.parametrize("seed", range(5))
def test_the_race_is_worth_watching(seed):
    totals, leaders, late = Counter(), [], set()
    for count, (player, points) in enumerate(islice(race.updates(600, seed), 60_000)):
        totals[player] += points
        if count % 200 == 0 and count > 30_000:
            leaders.append(totals.most_common(1)[0][0])
        if player >= race.initial_players(600):
            late.add(player)
    assert len(set(leaders)) >= 4
    assert len(late) > 50
    assert max(totals.values()) > 10 * sorted(totals.values())[len(totals) // 4]


def test_a_million_players_have_different_ids():
    ids, _ = population.players(1_000_000)
    assert len(set(ids)) == 1_000_000
