"""The local speech process, with stand-ins for Piper and its libraries; and `doctor`."""

import asyncio
import os
import sys
from argparse import Namespace

import pytest

from bot.commands import doctor
from bot.settings import Settings
from bot.work.speech.local import Child, PiperSpeaker
from core.study.model.port import ModelFailure
from tests.samples import ROOT
from tests.standins.openai import fails, openai_server

PIPER = f"""#!{sys.executable} -S
import os, sys
for line in sys.stdin:
    assert line != "crash\\n"
    with open(path := f"{{sys.argv[4]}}/1.wav", "w") as file:
        file.write(f"{{os.getpid()}} {{line.strip()}}")
    print("INFO:__main__:Wrote", path, file=sys.stderr, flush=True)
"""


@pytest.fixture
def voice(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/standins/speech_extra"), prepend=os.pathsep)
    (tmp_path / "piper").write_text(PIPER)
    (tmp_path / "piper").chmod(0o700)
    (voice := tmp_path / "es_ES-own.onnx").touch()
    return str(voice)


async def test_piper_stays_between_calls_is_started_again_and_ends_when_idle(voice, tmp_path):
    speaker = PiperSpeaker((voice,), str(tmp_path / "piper"), tmp_path, Child(idle_seconds=0.01))
    first, second = await speaker.speak("--help", "es"), await speaker.speak("el\naño", "es")
    assert second.decode() == first.decode().replace("--help", "el año")
    with pytest.raises(ModelFailure, match="Piper could not speak"):
        await speaker.speak("crash", "es")
    assert (await speaker.speak("sol", "es")).endswith(b" sol")
    process = speaker.child.process
    await asyncio.to_thread(process.wait, 30)
    assert (speaker.child.process, list(tmp_path.glob("*.wav"))) == (None, [])


def test_a_voice_of_the_region_comes_before_another_of_the_language(tmp_path):
    speaker = PiperSpeaker(("es_ES-a-low", "es_MX-b-low"), "piper", tmp_path)
    voices = [speaker.voice_for(language) for language in ("es_MX", "es_AR", "es", "et")]
    assert voices == ["es_MX-b-low", "es_ES-a-low", "es_ES-a-low", None]


async def test_doctor_tries_both_halves_and_names_the_cause(voice, tmp_path, monkeypatch, capsys):
    async def report():
        await doctor.run(Namespace(), Settings())
        return " ".join(capsys.readouterr().out.split())

    async with openai_server(fails(404)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("LOREBOUND_SPEECH_MODEL", "speaks")
        monkeypatch.setenv("LOREBOUND_TRANSCRIPTION_MODEL", "hears")
        lines = await report()
        assert "Check LOREBOUND_SPEECH_MODEL" in lines
        assert "ok Listening" in lines
        monkeypatch.setenv("LOREBOUND_LOCAL_VOICES", voice)
        monkeypatch.setenv("LOREBOUND_PIPER", str(tmp_path / "missing"))
        assert "pipx install piper-tts" in await report()
        assert len(server.spoken) == 1
