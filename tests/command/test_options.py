"""No option is dropped in silence."""

import json

import click
import pytest

from ranktop import cli, options


def single_valued_options():
    context = click.Context(cli.ranktop)
    for name in cli.ranktop.list_commands(context):
        for param in cli.ranktop.get_command(context, name).params:
            if options.takes_a_value(param) and not param.multiple:
                yield name, param.opts[0]


def test_every_single_valued_option_is_refused_when_given_twice():
    found = list(single_valued_options())
    assert {("import", "--player"), ("top", "-n"), ("submit", "--id"), ("watch", "--url")} <= set(found)
    for name, option in found:
        with pytest.raises(click.UsageError, match=f"{option} takes one value, and is given 2 times"):
            cli.ranktop.resolve_command(click.Context(cli.ranktop), [name, "b", "-mel-", option, "1", option, "2"])


def test_a_repeat_is_refused_before_anything_is_written(ranktop, raw):
    table = "team,solved,penalty\nzed,5,400\nabe,5,300\n"
    refusal = ranktop("import", "b", "--player", "team", "--player=solved", stdin=table, status=2).stderr
    assert "--player takes one value, and is given 2 times (see `ranktop import --help`)" in refusal
    assert "'a' takes one value" in ranktop("profile", "b", "ana", "a=1", "a=2", status=2).stderr
    assert raw.keys() == []


@pytest.mark.parametrize(
    "arguments",
    ["import b --where a=1 --where a=2", "reset b -y --yes", "submit --id 1 -- b --id 5", "import --score --score"],
)
def test_what_only_looks_like_a_repeat_is_accepted(arguments):
    name, *rest = arguments.split()
    assert cli.ranktop.resolve_command(click.Context(cli.ranktop), [name, *rest])[2] == rest


def test_options_may_come_before_the_command(ranktop, raw, url):
    raw.zadd("b", {"ana": 2, "bo": 1})
    raw.zadd("top", {"cy": 1})
    for before in ([f"--url={url}", "--format", "json"], ["--format=json", "--url", url]):
        assert json.loads(ranktop(*before, "top", "b", "-n", 1).stdout) == [{"rank": 1, "player": "ana", "score": 2}]
    assert "ana" in ranktop("--player", "top", "b").stdout
    assert "ranktop top --help" in ranktop("--projector", "top", "b", status=2).stderr


def test_an_option_without_effect_is_named(ranktop, raw):
    notes = ranktop("create", "a", "--tz", "Europe/Rome", "--hall", "best").stderr
    assert "--tz has no effect" in notes
    assert "--hall has no effect" in notes
    assert "--tz has no effect" in ranktop("create", "b", "--tz", "Europe/Rome", "--every", "7d").stderr
    assert ranktop("create", "c", "--tz", "Europe/Rome", "--every", "week").stderr == ""
    raw.zadd("d", {"ana": 1})
    assert "--aggregate has no effect" in ranktop("merge", "e", "d", "--aggregate", "min").stderr
