"""SRT and WebVTT: cues run together into paragraphs that keep their place in the video.

pysubs2 read two real files alike, but leaves WebVTT's notes, cue names and word times in the text.
"""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.formats.readings.boilerplate import ends_sentence
from bot.formats.readings.wrapping import run_on
from core.engine.text import text
from core.study.readings.reading import Paragraph

_CLOCK = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"^[ \t]*{_CLOCK} *--?> *{_CLOCK}.*$", re.MULTILINE)
_NEXT_CUE = re.compile(r"\n\n.*|\n *\d+ *\n?\Z", re.DOTALL)  # its number, or a note before it
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_MARKUP = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([A-Z ]+\)|[♪♫\s]+")
_TURN = re.compile(r"(?:[-–]|>>) *(?=[^\d\s-])")

_PAUSE = 4.0  # seconds of silence that end a paragraph
_COMFORTABLE = 350  # characters, after which the next full stop ends one
_LONGEST = 700  # for captions that have no punctuation


class Cue(NamedTuple):
    """Lines that are on screen together."""

    start: float
    end: float
    lines: tuple[str, ...]
    voice: str = ""


def is_subtitles(source: str) -> bool:
    head = source.lstrip()[:1_000]
    first = _TIMING.search(head)
    return head.startswith("WEBVTT") or bool(first and head.count("\n", 0, first.start()) < 4)


def read_cues(source: str) -> Iterator[Cue]:
    """The cues of SRT or WebVTT. Both are a timing line and then text, so one pass reads either."""
    timings = list(_TIMING.finditer(source))
    ends = [timing.start() for timing in timings[1:]]
    for timing, end in zip(timings, [*ends, len(source)], strict=False):
        body = _NEXT_CUE.sub("", source[timing.end() : end])
        voice = _VOICE.search(body)
        shown = (
            " ".join(html.unescape(_MARKUP.sub("", line)).split()) for line in body.split("\n")
        )
        lines = tuple(line for line in shown if line and not _SOUND.fullmatch(line))
        clock = timing.groups("0")
        yield Cue(_seconds(*clock[:4]), _seconds(*clock[4:]), lines, voice[1] if voice else "")


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def into_paragraphs(cues: Iterable[Cue]) -> Iterator[Paragraph]:
    body, start = "", 0.0
    last = Cue(0.0, 0.0, ())
    for cue in cues:
        lines = _new_lines(last, cue)
        if lines and body and _ends_paragraph(body, last, cue):
            yield Paragraph(text(body), seconds=start)
            body = ""
        if lines and not body:
            start = cue.start
            body = f"{cue.voice}:" if cue.voice else ""
        for line in lines:
            body = _continued(body, line)
        last = cue if cue.lines else last
    if body:
        yield Paragraph(text(body), seconds=start)


def _new_lines(last: Cue, cue: Cue) -> tuple[str, ...]:
    """A cue's lines, without those that rolling captions repeat from the cue before."""
    if cue.start - last.end < 0.05:
        for shared in range(min(len(last.lines), len(cue.lines), 3), 0, -1):
            if last.lines[-shared:] == cue.lines[:shared]:
                return cue.lines[shared:]
    return cue.lines


def _ends_paragraph(body: str, last: Cue, cue: Cue) -> bool:
    if (cue.voice and cue.voice != last.voice) or len(body) >= _LONGEST:
        return True
    pause = cue.start - last.end
    if ends_sentence(body):
        return pause >= _PAUSE or len(body) >= _COMFORTABLE
    return pause >= 2 * _PAUSE


def _continued(body: str, line: str) -> str:
    if turn := _TURN.match(line):
        return f"{body}\n– {line[turn.end() :]}".lstrip()
    if body.endswith(("...", "…")) and line.startswith(("...", "…")):
        return run_on(body, line.lstrip(".… "))
    return run_on(body, line)
