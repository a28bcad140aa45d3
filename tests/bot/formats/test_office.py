"""Files of our own text, as LibreOffice 7.4 saves them."""

from pathlib import Path

import pytest

from bot.formats.detect import detect
from bot.formats.intake import read_file
from core.study.cards.file_layout import Layout
from core.study.readings.reading import ParagraphKind

SAVED = Path(__file__).with_name("office")
WORDS = {"el año": "year", "猫": "cat\nkitten", "река": "river"}
FACTS = {"Moon landing": "1969-07-20", "6 × 7": "42", "Pi": "3.14", "Noon": "12:00"}
FORMATTED = {"Bastille": "1789-07-14", "Oxygen in air": "21%"}


def read(name, folder):
    return read_file(SAVED / name, detect(SAVED / name), name, Layout(), folder)


@pytest.mark.parametrize(
    ("name", "shown", "warns"),
    [
        ("words.xlsx", FORMATTED | {"Area of a square": "x²"}, False),
        ("words.ods", FORMATTED, False),
        ("words.xls", {}, True),
    ],
)
def test_a_workbook_gives_its_cells_as_they_are_shown_or_says_not(tmp_path, name, shown, warns):
    file = read(name, tmp_path)
    cards = [card for note in file.notes for card in note.cards]
    backs = {card.content.front.plain: card.content.back.plain for card in cards}
    assert backs.items() >= (WORDS | FACTS | shown).items()
    assert {card.deck for card in cards} == {"words::Words", "words::Facts"}
    assert [entry.where for entry in file.skipped] == ["sheet “Key”", "sheet “Facts”, row 9"]
    assert any("bare values" in notice for notice in file.notices) == warns


def test_slides_give_their_lists_tables_and_notes_but_no_numbers(tmp_path):
    (chapter,) = read("tides.pptx", tmp_path).chapters
    assert [paragraph.plain for paragraph in chapter.paragraphs] == [
        "Lesson 4",
        "What causes them",
        "The moon pulls on the sea",
        "The sun helps",
        "Most at new moon",
        "Force falls with r²",
        "Ask who has seen a spring tide.",
        "Ranges",
        "Place | Metres\nFundy | 16",
        "Measured at spring tide.",
    ]
    assert chapter.paragraphs[2].kind is ParagraphKind.BULLET


def test_a_line_that_a_raised_letter_pushes_down_stays_in_its_paragraph(tmp_path):
    tides, waves = read("essay.pdf", tmp_path).chapters
    assert (len(tides.paragraphs), len(waves.paragraphs)) == (3, 1)
