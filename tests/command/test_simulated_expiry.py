"""The simulator's own games have a real TTL, which shortens nothing."""

import json
import subprocess

import pytest

from tests.support.servers import until
from tests.support.terminal import RANKTOP


def test_each_season_expires_when_keep_would_drop_it(url, blocking, raw):
    game = blocking.game("demo")
    command = [RANKTOP, "simulate", "--url", url, "--every", "1s", "--verify", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            for label in ("2", "3"):
                keys = [f"{{demo}}/{league}:{label}" for league in ("bronze", "silver", "gold", "hall")]
                until(lambda: all(raw.pexpiretime(key) > 0 for key in keys))  # noqa: B023
                season = game.season(label).snapshot().season
                # It is later by as long as the simulator took between reading the clock and setting it.
                assert -0.002 < raw.pexpiretime(keys[0]) / 1000 - (season.end + 3) < 0.9
                if label == "2":
                    assert game.season("1").size()
        finally:
            process.terminate()
        assert json.loads(process.communicate()[0])["verified"]


def test_the_current_season_has_a_ttl_from_the_start(ranktop, blocking, raw):
    ranktop("simulate", "--every", "1h", "--updates", 300, "--rate", 0)
    assert raw.ttl("{demo}/gold:1") == pytest.approx(4 * 3600, abs=60)


def test_an_expiry_that_the_user_set_stays(ranktop, blocking):
    ranktop("simulate", "--every", "1h", "--updates", 5)
    blocking.game("demo").set_expiry(600)
    ranktop("simulate", "--updates", 5)
    assert 0 < blocking.game("demo").get_ttl() <= 600


def test_other_games_get_no_expiry(ranktop, blocking):
    game = blocking.game("real")
    game.create(leagues=["low", "high"], every="1h", keep=3)
    with game.events() as events:
        ranktop("simulate", "real", "--updates", 1, "--force")
        assert events.get(20).type == "score"
