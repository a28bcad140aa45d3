import json

import pytest

from bot.formats.encoding import decode
from bot.formats.readings.reader import read_reading
from bot.formats.readings.subtitles import read_cues
from tests.bot.formats.readings.makers import texts, titles
from tests.samples import shared_file


def expected(name):
    return json.loads(shared_file("samples/expected.json").read_text())[f"books/{name}"]


@pytest.mark.parametrize(
    "name",
    [
        "alice.epub",
        "pride-and-prejudice.epub",
        "alice.pdf",
        "alice-gutenberg.txt",
        "art-of-command-line.md",
    ],
)
def test_a_real_book_has_its_chapters_and_no_boilerplate(name):
    reading = read_reading(shared_file(f"samples/books/{name}"), "misnamed.csv")
    assert titles(reading) == expected(name)["titles"]
    assert not [text for text in texts(reading) if "Gutenberg" in text or "CHAPTER X" in text]


def test_real_subtitles_are_one_chapter_of_all_their_cues():
    name = "elephants-dream-en.vtt"
    path = shared_file(f"samples/books/{name}")
    (chapter,) = read_reading(path, name).chapters
    assert len(list(read_cues(decode(path.read_bytes())))) == expected(name)["cues"]
    assert chapter.plain.startswith(expected(name)["first_cue"])
    assert chapter.paragraphs[0].seconds == 15
