"""The child process, which serves a GGUF file on loopback with llama.cpp.

It reads its settings as one line of JSON, and answers with one line: its "url", or a "fault". It
ends when its input closes, which the system sees to however the bot itself ends.
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

from bot.work.children import reply_pipe, run_in_background
from bot.work.local_model.files import model_file
from core.engine.errors import Refusal

CONTEXT_TOKENS = 4096
PROMPT_CACHE_MB = 384  # enough for the fixed start of each of our short prompts
NO_EXTRA = "It needs the local extra. In Lorebound's folder, run: pip install '.[local]'"


def serve() -> None:
    output = reply_pipe()
    run_in_background()
    settings = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=_end_with_the_bot)
    watcher.start()
    try:
        server = _started(**settings)
        answer = {"url": server.listening_address}
    except Refusal as refusal:
        answer = {"fault": f"{refusal} Check LOREBOUND_LOCAL_MODEL."}
    except ImportError:
        answer = {"fault": NO_EXTRA}
    except Exception as error:
        answer = {"fault": f"Its server failed with {type(error).__name__}."}
    output.write(json.dumps(answer).encode() + b"\n")
    output.flush()
    watcher.join()


def _end_with_the_bot() -> None:
    sys.stdin.read()
    os._exit(0)


def _started(name: str, folder: str, threads: int, key: str) -> Any:
    import xllamacpp

    path = model_file(name, Path(folder))
    settings = xllamacpp.CommonParams()
    settings.model.path = str(path)
    settings.hostnames, settings.port, settings.api_keys = ["127.0.0.1"], 0, [key]
    settings.n_ctx, settings.n_parallel, settings.use_jinja = CONTEXT_TOKENS, 1, True
    settings.cache_ram_mib = PROMPT_CACHE_MB
    settings.enable_reasoning = 0
    settings.default_template_kwargs = {"enable_thinking": "false"}
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = threads
    try:
        return xllamacpp.Server(settings)
    except RuntimeError:
        raise Refusal(
            f"llama.cpp could not load {path}. It may be damaged, too new, or too large for "
            "this machine's memory."
        ) from None
