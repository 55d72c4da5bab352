"""Drives the asyncio classes through blocking calls, so that one suite tests both."""

import inspect

from leaderboard import AsyncClaim, AsyncLeaderboard, AsyncServer, AsyncSubscription


class Driven:
    def __init__(self, target, runner):
        self.target, self.runner = target, runner

    def __getattr__(self, name):
        member = getattr(self.target, name)
        if not callable(member):
            return self._settle(member)
        return lambda *args, **kwargs: self._settle(member(*map(_bare, args), **kwargs))

    def _settle(self, result):
        if inspect.iscoroutine(result):
            result = self.runner.run(result)
        if inspect.isasyncgen(result):
            return self.runner.run(_collect(result))
        if isinstance(result, AsyncSubscription):
            self.runner.run(result.open())
        return (
            Driven(result, self.runner)
            if isinstance(result, AsyncLeaderboard | AsyncSubscription | AsyncClaim | AsyncServer)
            else result
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def _bare(argument):
    if isinstance(argument, list):
        return [_bare(item) for item in argument]
    return argument.target if isinstance(argument, Driven) else argument


async def _collect(stream):
    return [item async for item in stream]
