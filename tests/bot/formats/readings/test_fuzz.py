"""Whatever is done to a file, it gives a usable reading or a refusal."""

import os
import random

import pytest

from core.engine.errors import Refusal
from core.engine.text import clean
from tests.bot.formats.readings.makers import (
    PROSE,
    docx_members,
    epub_members,
    pdf,
    pptx_members,
    read,
    typeset,
    zipped,
)

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
PIECES = [
    *"\n\n\n\t -#*_<>&/\"'0\0\u00ad\u00a0\u200b",
    *("\n\n", "Chapter 1\n", "PART I\n", "\n===\n", "\nII\n\n", "Contents\n", "第一章", "😀"),
    *("<h1>", "<table>", "<li>", "<pre>", "<br>", "&#0;", "&#xD800;", "```", "-->", "1e999"),
]
HTML = f'<h1 id="a">Chapter 1</h1><p>{PROSE}<ul><li>a</ul><h1 id="b">Chapter 2</h1>b'
NAV = '<li><a href="../a.html#a">One</a></li><li><a href="../a.html#b">Two</a></li>'
SOURCES = {
    "plain": f"Tides\n\nChapter 1\nEbb\n\n{PROSE}\n{PROSE}\n\n- a\n- b\n\nChapter 2\n\n{PROSE}",
    "markdown": f"---\ntitle: T\n---\n# A\n\n{PROSE}\n$x^2$\n\n# B\n\n|a|b|\n|---|---|\n|1|2|\n",
    "html": f"<html><title>T</title><article>{HTML}</article></html>",
    "subtitles": "WEBVTT\n\n" + "1\n00:01.000 --> 00:02.000\n<v A>- Yes...\n...no\n\n" * 3,
    "pdf": pdf([typeset(("Ebb", 20), PROSE, "a-", "b", "7")] * 3, [("A", 0), ("B", 2)]).decode(),
    "epub": epub_members({"a.html": HTML}, NAV),
    "docx": docx_members(("heading 1", "A"), ("Normal", PROSE), ("heading 1", "B"), ("bold", "b")),
    "pptx": pptx_members([("A", ["a"], PROSE), ("B", ["b"], "")], [("One", 0), ("Two", 1)]),
}


def mangled(source, chance):
    if isinstance(source, dict):
        name = chance.choice(sorted(source))
        return zipped(source | {name: mangled(source[name], chance)})
    for _ in range(chance.randint(1, 6)):
        start = chance.randrange(len(source) + 1)
        end = start + chance.choice([0, 0, 1, 5, 40])
        source = source[:start] + chance.choice([*PIECES, "", source[start:end] * 3]) + source[end:]
    return source[: chance.randrange(len(source) + 1)] if chance.random() < 0.1 else source


@pytest.mark.parametrize("kind", SOURCES)
def test_a_mangled_file_is_read_or_refused(kind):
    readings = []
    for seed in range(ROUNDS):
        try:
            readings.append(read(mangled(SOURCES[kind], random.Random(seed))))
        except Refusal as refusal:
            assert "Nothing was" in str(refusal)  # noqa: PT017
    assert readings
    for reading in readings:
        assert reading.title.strip()
        for chapter in reading.chapters:
            assert chapter.title.strip()
            assert chapter.paragraphs
            assert all(paragraph.plain.strip() for paragraph in chapter.paragraphs)
            assert clean(chapter.title + chapter.plain) == chapter.title + chapter.plain
