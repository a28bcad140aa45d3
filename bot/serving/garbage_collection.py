"""Keeping a long-running process small and free of pauses."""

import ctypes
import gc
import sys

_M_ARENA_MAX = -8  # of glibc's `mallopt`


def use_one_heap() -> None:
    """Before any thread starts: glibc gives each a heap of its own, whose top it never trims.

    Python's threads take turns anyway.
    """
    if sys.platform == "linux" and (option := getattr(ctypes.CDLL(None), "mallopt", None)):
        option(_M_ARENA_MAX, 1)


def settle() -> None:
    """Exempt all that is loaded so far from garbage collection, whose pauses delay every turn."""
    gc.set_threshold(50_000)  # so that what one large turn makes is gone before it is looked at
    gc.freeze()
    gc.collect()  # so that the next is due by the size of what is left


def give_back() -> None:
    """Ask glibc to return freed memory, which it keeps after a large upload or a burst."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
