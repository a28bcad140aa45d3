"""`python -m bot`, except that it gets `kill -9` halfway through a close."""

import itertools
import os
import runpy
import signal

from core.groups.rounds import closing

_reviews, _record = itertools.count(1), closing.record


def record_and_die(*arguments):
    _record(*arguments)
    if next(_reviews) == 2:
        os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    closing.record = record_and_die
    runpy.run_module("bot", run_name="__main__")
