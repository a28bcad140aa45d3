"""The local model's real process, with a stand-in for llama.cpp."""

import asyncio
import os
import sys
from argparse import Namespace
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.commands import doctor
from bot.settings import Settings
from bot.work.local_model.files import model_file
from bot.work.local_model.process import LocalModel
from core.engine.errors import Refusal
from core.study.model.port import Cause, ChatMessage, ModelFailure, Request
from tests.ports import free_port
from tests.samples import ROOT

READY = '{"ready": true}'
REQUEST = Request("Pong", (ChatMessage("user", "Ready?"),), {}, 10)


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/standins/local_extra"), prepend=os.pathsep)
    (tmp_path / "small.gguf").write_text(f"GGUF{READY}")
    model = LocalModel(str(tmp_path / "small.gguf"), tmp_path)
    yield model
    model.stop()


async def test_one_process_of_low_priority_serves_every_call_and_stops_when_idle(
    model, monkeypatch
):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    assert model.pid is None
    assert (await model.complete(REQUEST)).text == READY
    pid = model.pid
    assert os.getpriority(os.PRIO_PROCESS, pid) >= 15
    await asyncio.gather(model.complete(REQUEST), model.complete(REQUEST))
    assert model.pid == pid
    model.idle_seconds = 0
    await model.complete(REQUEST)
    await asyncio.sleep(0.01)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


async def test_the_process_ends_with_the_bot_and_a_dead_one_is_started_again(model):
    await model.complete(REQUEST)
    process = model._child.process
    process.stdin.close()  # as the system does when the bot is killed
    assert await asyncio.to_thread(process.wait, 30) == 0
    assert (await model.complete(REQUEST)).text == READY


@pytest.mark.parametrize(
    ("file", "content", "advice"),
    [
        ("small.gguf", "GGUF", "could not load"),
        ("xllamacpp.py", "raise ImportError", "pip install '.[local]'"),
        ("xllamacpp.py", "import os; os._exit(1)", "Its process ended"),
    ],
)
async def test_a_failed_start_says_why(model, tmp_path, monkeypatch, file, content, advice):
    (tmp_path / file).write_text(content)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(ModelFailure) as caught:
        await model.complete(REQUEST)
    assert (caught.value.cause, model.pid) == (Cause.LOCAL, None)
    assert advice in caught.value.detail


async def test_doctor_runs_it_with_no_key_and_in_place_of_any_other(
    settings, model, monkeypatch, capsys
):
    monkeypatch.setenv("LOREBOUND_LOCAL_MODEL", model.name)
    monkeypatch.setenv("LOREBOUND_MODEL", "large")
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    assert await doctor.run(Namespace(), Settings()) == 0
    said = capsys.readouterr().out
    assert "small.gguf answers on this machine" in said
    assert "LOREBOUND_MODEL is ignored" in said


FILES = ["m-f16.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf", "mmproj-Q4_K_M.gguf", "README.md"]
REPOSITORIES = {
    "ann/m": FILES,
    "ann/one": ["model.gguf"],
    "ann/none": ["model.safetensors", "big-00001-of-00002.gguf"],
}


@pytest.fixture
def hub(monkeypatch):
    def download(_repository, file, local_dir):
        local_dir.mkdir(parents=True, exist_ok=True)
        (local_dir / file).write_text("GGUF")
        return str(local_dir / file)

    hub = SimpleNamespace(list_repo_files=REPOSITORIES.__getitem__, hf_hub_download=download)
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    return hub


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("ann/m", "ann/m/m-Q4_K_M.gguf"),
        ("ann/m:q8_0", "ann/m/m-Q8_0.gguf"),
        ("ann/m/m-f16.gguf", "ann/m/m-f16.gguf"),
        ("https://huggingface.co/ann/m/blob/main/m-f16.gguf", "ann/m/m-f16.gguf"),
        ("hf.co/ann/one", "ann/one/model.gguf"),
    ],
)
def test_a_model_is_downloaded_once_by_its_name(hub, tmp_path, name, file):
    folder = tmp_path / "models"
    assert model_file(name, folder) == folder / file
    del hub.list_repo_files  # the network is gone
    assert model_file(name, folder) == folder / file


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("ann/m:Q2_K", "as ann/m/FILE: m-Q4_K_M.gguf, m-Q8_0.gguf, m-f16.gguf."),
        ("ann/none", "has no model in a single GGUF file"),
        ("ann/unknown", "could not be downloaded"),
        ("models/missing.gguf", "No such file"),
        (__file__, "is not a GGUF file"),
        (str(Path(__file__).parent), "Is a directory"),
    ],
)
def test_a_name_that_gives_no_model_says_why(hub, tmp_path, name, reason):
    with pytest.raises(Refusal, match=reason):
        model_file(name, tmp_path)
