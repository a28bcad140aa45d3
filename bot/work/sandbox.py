"""Runs CPU-bound or untrusted work in a process of its own, under caps on time and memory.

One busy thread would slow every turn a hundredfold, and a hostile file must not take the bot down.
"""

import asyncio
import gc
import importlib
import logging
import os
import pickle
import sys
import traceback
from contextlib import suppress
from typing import Any

from bot.work.children import child_command, child_environment, reply_pipe
from core.engine.errors import Refusal, Unavailable
from core.engine.language import current_language, speak
from core.engine.wording import phrase, tr

TOO_BIG = phrase("That needs more memory than I may use, so I stopped. Nothing was changed.")
CRASHED = phrase("I could not work through that: it may be damaged. Nothing was changed.")

log = logging.getLogger(__name__)


async def isolated(target: str, *args: Any, seconds: float = 120, megabytes: int = 2048) -> Any:
    """Call the function named as "module:function", whose module this process need never import.

    It speaks the current language. Arguments and result are pickled. A `Refusal` comes through,
    and any other end becomes one.
    """
    environment = child_environment()
    # Each thread of a numerical library reserves address space, which is what the cap counts.
    environment |= {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    child = await _start(environment)
    try:
        async with asyncio.timeout(seconds):
            request = pickle.dumps((seconds, megabytes)) + pickle.dumps(
                (target, args, current_language())
            )
            output, _ = await child.communicate(request)
    except TimeoutError:
        raise Refusal(
            tr(
                "That took over {seconds:g} seconds, so I stopped. Nothing was changed.",
                seconds=seconds,
            )
        ) from None
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
    if child.returncode or not output:
        log.warning("%s ended with status %s", target, child.returncode)
        raise Refusal(CRASHED)
    result, refusal, fault = pickle.loads(output)
    if fault:
        log.error("%s failed:\n%s", target, fault)
    if refusal:
        raise Refusal(refusal)
    return result


async def _start(environment: dict[str, str]) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *child_command(__name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=environment,
    )


def serve() -> None:
    """The child's side."""
    output = reply_pipe()
    _limit(*pickle.load(sys.stdin.buffer))
    gc.set_threshold(200_000)  # parsers make millions of objects and next to no cycles
    try:
        target, args, language = pickle.load(sys.stdin.buffer)
        module, _, name = target.partition(":")
        function = getattr(importlib.import_module(module), name)
        speak(language)
        reply = pickle.dumps((function(*args), "", ""))
    except (Refusal, Unavailable) as refusal:
        reply = pickle.dumps((None, str(refusal), ""))
    except MemoryError:
        reply = pickle.dumps((None, TOO_BIG, ""))
    except Exception as error:
        # Where it failed, without the message, which may quote the learner's text.
        where = "".join(traceback.format_tb(error.__traceback__, -12)) + type(error).__name__
        reply = pickle.dumps((None, CRASHED, where))
    output.write(reply)
    output.flush()
    os._exit(0)


def _limit(seconds: float, megabytes: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    os.nice(5)
    # The CPU cap also ends a child whose parent was killed.
    for limit, cap in (
        (resource.RLIMIT_AS, megabytes << 20),
        (resource.RLIMIT_CPU, int(seconds) + 1),
    ):
        with suppress(ValueError, OSError):  # a tighter one is set, or the system has none
            resource.setrlimit(limit, (cap, cap))
