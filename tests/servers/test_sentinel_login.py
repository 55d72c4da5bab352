import pytest

from leaderboard import UnavailableError
from tests.support.servers import running


def test_a_sentinel_that_refuses_the_login_is_named_as_the_cause(connect, tmp_path):
    """The password is sent before any command, so an ordinary server can stand in for the Sentinel."""
    with running(tmp_path, requirepass="right") as sentinel:
        server = connect(f"redis+sentinel://:right@127.0.0.1:{sentinel.port}/boards?sentinel_password=hunter2")
        with pytest.raises(UnavailableError, match="a Sentinel refused the login") as raised:
            server.names()
    assert "hunter2" not in str(raised.value)
