"""Prints the Lua that a board runs for a call, with its comments, its keys and its arguments.

python -m scripts.print_lua submit rounds=all history=all
python -m scripts.print_lua batch 'leagues=["bronze", "gold"]' every=week promote=3
"""

import argparse
import json
import time
from contextlib import suppress

from leaderboard.model.rule_changes import changed_rules, with_freeze
from leaderboard.model.rules import DEFAULTS
from leaderboard.storage import formats, scripts
from leaderboard.storage.binding import CALL_ARGS, bind
from leaderboard.storage.layout import Layout

SCRIPTS = {name.lower(): each for name, each in vars(scripts).items() if isinstance(each, scripts.Script)}


def _rule(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    with suppress(ValueError):
        return name, json.loads(value)
    return name, value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("script", choices=SCRIPTS, metavar="SCRIPT", help="one of " + ", ".join(SCRIPTS))
    parser.add_argument("rules", nargs="*", type=_rule, metavar="RULE=VALUE")
    parser.add_argument("--backdated", action="store_true", help="for scores that have times of their own")
    parser.add_argument("--frozen", action="store_true", help="during a freeze")
    given, now = parser.parse_args(), round(time.time() * 1000)
    rules = changed_rules(DEFAULTS, dict(given.rules), now)
    layout = Layout.of("board", 0, formats.dump_rules(with_freeze(rules, None) if given.frozen else rules), now)
    bound = bind(layout, SCRIPTS[given.script].backdated if given.backdated else SCRIPTS[given.script])
    _, _, count, *passed = bound.command.start
    print(bound.script.source)
    values = [repr(value)[2:-1] for value in passed] + [
        f"the call's {name}" for name in CALL_ARGS[: bound.command.more]
    ]
    for kind, part in (("KEYS", values[: int(count)]), ("ARGV", values[int(count) :])):
        for number, value in enumerate(part, 1):
            print(f"-- {kind}[{number}] = {value}")


if __name__ == "__main__":
    main()
