"""What the bot's child processes share: how one is started, and how it begins."""

import os
import signal
import sys
from pathlib import Path
from typing import BinaryIO

# For the processes that hold a model.
IDLE_SECONDS = 300.0
NICENESS = 15
DIED = "Its process ended. It may be short of memory, or its file may be damaged."

_ROOT = str(Path(__file__).resolve().parents[2])


def child_environment() -> dict[str, str]:
    """Our environment without the bot's settings, which hold its secrets."""
    ours = ("LOREBOUND_", "OPENAI_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


def child_command(module: str) -> tuple[str, ...]:
    """The command that runs this module's `serve` in a new Python."""
    start = f"import sys; sys.path.append({_ROOT!r}); from {module} import serve; serve()"
    return sys.executable, "-P", "-c", start


def reply_pipe() -> BinaryIO:
    """The child's output, kept from any library that prints."""
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return output


def run_in_background() -> None:
    """Call this before any thread starts, since each has a priority of its own."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the bot's to handle
    if sys.platform != "win32":
        os.nice(NICENESS)
