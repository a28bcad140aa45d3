"""Keeping a long-running process small and free of pauses."""

import ctypes
import gc
import sys


def settle() -> None:
    """Exempt all that is loaded so far from garbage collection, whose pauses delay every turn."""
    gc.set_threshold(50_000)  # so that what one large turn makes is gone before it is looked at
    gc.freeze()
    gc.collect()  # so that the next is due by the size of what is left


def give_back() -> None:
    """Ask glibc to return freed memory, which it keeps after a large upload or a burst."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
