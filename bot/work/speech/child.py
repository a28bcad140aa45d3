"""The child process that holds the speech models. It ends when its input closes.

Each request is a pickled function name and arguments. Each reply is a result, a refusal for the
learner and a fault for the operator. Piper is under the GPL, so it is run and never imported.
"""

import io
import os
import pickle
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from bot.work.children import reply_pipe, run_in_background
from core.engine.errors import Refusal
from core.engine.wording import phrase
from core.study.speech.models import UNREADABLE

VOICES = "rhasspy/piper-voices"
NO_EXTRA = "It needs the speech extra. In Lorebound's folder, run: pip install '.[speech]'"
NO_PIPER = "Piper was not found. Run: pipx install piper-tts. LOREBOUND_PIPER can give its path."
LONGEST_SECONDS, WINDOW_SECONDS = 120, 30  # Whisper hears one window at a time
QUIETEST = 0.003  # of full scale. Whisper makes up words for silence
MOST_CHANNELS, MOST_PIPERS = 2, 3

_VOICE = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")
_WHISPER_FILES = [
    *("config.json", "vocab.json", "added_tokens.json"),
    *("onnx/encoder_model_quantized.onnx", "onnx/decoder_model_merged_quantized.onnx"),
]

_pipers: dict[Path, subprocess.Popen[str]] = {}


class Fault(Exception):
    """What the operator must mend."""


def serve() -> None:
    output = reply_pipe()
    run_in_background()
    functions: dict[str, Any] = {
        each.__name__: each for each in (voice_file, speak, load_whisper, transcribe)
    }
    while True:
        name, args = pickle.load(sys.stdin.buffer)  # raises EOFError once the bot has gone
        result, refusal, fault = None, "", ""
        try:
            result = functions[name](*args)
        except Refusal as error:
            refusal = error.args[0]  # a phrase, which the bot words for its learner
        except Fault as error:
            fault = str(error)
        except ImportError:
            fault = NO_EXTRA
        except Exception as error:  # its message may quote a card
            fault = f"It failed with {type(error).__name__}."
        pickle.dump((result, refusal, fault), output)
        output.flush()


def voice_file(voice: str, folder: Path) -> Path:
    if (own := Path(voice).expanduser()).is_file():
        return own
    if (found := _VOICE.fullmatch(voice)) is None:
        raise Fault(f"{voice} is no file, and no name of a voice. Check LOREBOUND_LOCAL_VOICES.")
    locale, language, speaker, quality = found.groups()
    file = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return _downloaded(VOICES, [f"{file}.json", file], folder, "LOREBOUND_LOCAL_VOICES") / file


def speak(program: str, voice: Path, scratch: Path, words: str) -> bytes:
    """Piper takes a line, writes a WAV file, and prints a line that ends with its name."""
    import soundfile

    piper = _piper(program, voice, scratch)
    assert piper.stdin
    assert piper.stdout
    print(" ".join(words.split()), file=piper.stdin, flush=True)
    printed = (re.search(r"(\d+\.wav)$", line.strip()) for line in piper.stdout)
    if (name := next(filter(None, printed), None)) is None:
        _end(voice)
        raise Fault(f"Piper could not speak with {voice.name}.")
    wave = scratch / name[1]
    samples, rate = soundfile.read(wave)
    wave.unlink()
    soundfile.write(mp3 := io.BytesIO(), samples, rate, format="MP3")
    return mp3.getvalue()


def load_whisper(name: str, folder: Path, threads: int) -> None:
    _whisper(name, folder, threads)


def transcribe(model: tuple[str, Path, int], recording: bytes, language: str) -> str:
    import soundfile

    try:
        with soundfile.SoundFile(io.BytesIO(recording)) as file:
            if file.channels > MOST_CHANNELS:
                raise Refusal(UNREADABLE)
            rate, most = file.samplerate, LONGEST_SECONDS * min(file.samplerate, 48_000)
            samples = file.read(most + 1, dtype="float32", always_2d=True).mean(axis=1)
    except soundfile.SoundFileError:
        raise Refusal(UNREADABLE) from None
    if len(samples) > most:
        raise Refusal(phrase("That recording is over {most} seconds long.", most=LONGEST_SECONDS))
    whisper, step = _whisper(*model), WINDOW_SECONDS * rate
    windows = (samples[start : start + step] for start in range(0, len(samples), step))
    try:
        return " ".join(
            whisper.recognize(window, sample_rate=rate, language=language or None)
            for window in windows
            if abs(window).max() > QUIETEST
        )
    except (KeyError, ValueError):  # a language or a sample rate that the model does not take
        raise Refusal(UNREADABLE) from None


def _piper(program: str, voice: Path, scratch: Path) -> subprocess.Popen[str]:
    if voice in _pipers and _pipers[voice].poll() is not None:
        _end(voice)
    if voice not in _pipers:
        if len(_pipers) == MOST_PIPERS:
            _end(next(iter(_pipers)))
        try:
            _pipers[voice] = subprocess.Popen(
                (program, "--model", voice, "--output_dir", scratch),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"PYTHONUTF8": "1"},
            )
        except OSError:
            raise Fault(NO_PIPER) from None
    return _pipers[voice]


def _end(voice: Path) -> None:
    with _pipers.pop(voice) as piper:
        piper.kill()


@cache
def _whisper(name: str, folder: Path, threads: int) -> Any:
    import onnx_asr
    import onnxruntime

    if not (path := Path(name).expanduser()).is_dir():
        path = _downloaded(name, _WHISPER_FILES, folder, "LOREBOUND_LOCAL_TRANSCRIPTION_MODEL")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnx_asr.load_model("whisper", path, quantization="quantized", sess_options=options)


def _downloaded(repository: str, files: list[str], folder: Path, setting: str) -> Path:
    """The folder that has these files of a repository on Hugging Face."""
    for file in files:
        if not (folder / repository / file).is_file():
            from huggingface_hub import hf_hub_download

            try:
                hf_hub_download(repository, file, local_dir=folder / repository)
            except Exception as error:  # the library raises its HTTP client's errors too
                raise Fault(
                    f"{repository}/{file} could not be downloaded from Hugging Face "
                    f"({type(error).__name__}). Check {setting}."
                ) from None
    return folder / repository
