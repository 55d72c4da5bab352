"""Runs writers at once, each in a process of its own."""

import multiprocessing


def run_together(write, url, shares):
    """Calls `write(url, start, share)` for each share, and returns the exit codes. `start` is their barrier."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([write.__module__])
    start = context.Barrier(len(shares))
    writers = [context.Process(target=write, args=(url, start, share)) for share in shares]
    for writer in writers:
        writer.start()
    try:
        for writer in writers:
            writer.join()
    finally:
        for writer in writers:
            writer.kill()
    return [writer.exitcode for writer in writers]
