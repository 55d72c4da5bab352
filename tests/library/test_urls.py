"""A URL means what it says or is refused, and never gives its password away. Nothing here connects to a server."""

from urllib.parse import quote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from leaderboard import AsyncServer, InvalidInputError, Server
from leaderboard.transport.address import Address

FORMS = st.sampled_from(
    ["redis://:{}@h/3", "rediss://u:{}@[::1]:1/3", "unix://:{}@/run/s?db=3", "redis+sentinel://:{}@a,b:1/m/3"]
)
PUNCTUATION = st.text("/?#@:,&=%[]+ é", max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(FORMS, PUNCTUATION, PUNCTUATION)
@example("unix://:{}@/run/s?db=3", "", "/")
def test_a_password_is_read_whole_or_refused_and_never_shown(form, start, middle):
    password = f"{start}SEC{middle}RET"
    assert Address.parse(form.format(quote(password, safe=""))).options["password"] == password
    try:
        address = Address.parse(form.format(password))
    except InvalidInputError as error:
        shown = str(error)
    else:
        shown = repr(address)
        assert (address.options["password"], address.options["db"]) == (password, 3)
    assert "SEC" not in shown
    assert "RET" not in shown


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis:6379", "must look like"),
        ("unix://", "must look like"),
        ("unix://run/redis.sock", "must look like"),
        ("unix://:a@/b@/run/redis.sock", "percent-encoded"),
        ("unix+sentinel://h/m", "must look like"),
        ("redis://a..b", "must look like"),
        ("redis+sentinel:///m", "must look like"),
        ("redis://:%ff@h", "percent-encoded"),
        ("redis://:\udcff@h", "percent-encoded"),
        ("redis://h?password=a&b", "percent-encoded"),
        ("redis://h?db=-1", "db"),
        ("redis://h?replicas=some", "replicas"),
        ("redis://h?socket_timeout=0", "socket_timeout"),
        ("redis://h?socket_connect_timeout=nan", "socket_connect_timeout"),
        ("redis://h?encoding=none", "encoding"),
        ("redis://h?encoding_errors=none", "encoding_errors"),
        ("redis://h?credential_provider=mine", "credential_provider"),
        ("redis://h?cache=1", "cache"),
        ("redis://h?port=x", "redis-py does not accept"),
        ("redis://h?timout=1", "redis-py does not accept"),
        ("rediss://h?ssl_cert_reqs=never", "redis-py does not accept"),
    ],
)
def test_an_unusable_url_is_refused_at_once(url, cause):
    for kind in (Server, AsyncServer):
        with pytest.raises(InvalidInputError, match=f"(?<!/){cause}"):
            kind(url)


@pytest.mark.parametrize(
    ("url", "label"),
    [
        ("redis://[::1]:7", "[::1]:7"),
        ("unix:/run/redis@1/socket", "/run/redis@1/socket"),
        ("unix://localhost/run/s?db=2&", "/run/s/2"),
        ("redis+sentinel://a,b:1,/my%20group/2", "my group via a,b:1,/2"),
    ],
)
def test_the_server_that_a_url_names(url, label):
    assert Address.parse(url).label == label


def test_flags_in_the_query(tmp_path):
    assert [Address.parse(f"redis://h?ssl={flag}").options["ssl"] for flag in ("true", "false")] == [True, False]
    # Given this option, redis-py would connect at once.
    assert Server(f"unix://{tmp_path}/none?single_connection_client=true").address == f"{tmp_path}/none"
