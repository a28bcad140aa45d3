"""Keeping a long-running process small and free of pauses."""

import ctypes
import gc
import sys


def settle() -> None:
    """What is loaded by now stays, and a full collection that walks it holds up every turn."""
    gc.freeze()
    gc.collect()  # so that the next is due by the size of what is left


def give_back() -> None:
    """glibc keeps what a large upload or a burst has freed, until it is asked to return it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
