"""The numbers that lists show for chapters, and that commands take."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from bot.formats.readings.chapters import into_chapters
from bot.formats.readings.document import Block, Document, Entry
from core.dialogs.paging import PAGE_SIZE
from core.engine.text import text
from core.study.readings.numbering import Numbering, opening_labels, printed_number
from core.study.readings.reading import ParagraphKind
from core.study.readings.store import ChapterEntry
from storage.study.readings import SqlShelf
from tests.core.feed.player import RIVERS, chapter, shelve

BOOK = ("Preface", "Introduction", "Chapter 1: Ebb", "Chapter 2: Flood", "Chapter 3: Slack")


def contents_of(titles):
    return [ChapterEntry(at, 1, at, title, 500) for at, title in enumerate(titles.split("|"), 1)]


@pytest.mark.parametrize(
    ("titles", "labels", "first"),
    [
        ("Preface|Ebb|Flood", "Preface|1. Ebb|2. Flood", "Ebb"),
        ("Ebb|References|Flood", "1. Ebb|2. References|3. Flood", "Ebb"),
        ("To the reader|CHAPTER I.|CHAPTER II.|Notes", None, "CHAPTER I."),
        ("Prologue|Chapter One|Chapter Two", None, "Chapter One"),
        ("0 Sets|1 Counting|2 Graphs|Appendix 1", None, "1 Counting"),
        ("Chapter 6|Chapter 7|Chapter 8", None, "Chapter 6"),
        ("Preface|Chapter I|Chapter II|Chapter I", None, "Chapter I"),
        ("I Am Here|Henry V|2nd Wind", "1. I Am Here|2. Henry V|2nd Wind", "I Am Here"),
    ],
)
def test_a_list_shows_the_numbers_that_commands_take(titles, labels, first):
    contents = contents_of(titles)
    numbering = Numbering(contents)
    assert "|".join(numbering.labels(contents)) == (labels or titles)
    assert numbering.find(1).title == first
    assert [numbering.find(numbering.number(one)) for one in contents] == contents


async def test_people_mean_printed_numbers_and_scripts_mean_places(ada):
    await shelve(ada, *(chapter(title, *RIVERS) for title in BOOK))
    await ada.send("/exam")
    await ada.press("Quiz")
    await ada.send("1-2")
    assert "• Chapter 1: Ebb\n• Chapter 2: Flood" in ada.text
    await ada.send("/feed rivers 5")
    assert "has chapters 1 to 3" in ada.text
    ada.sender = replace(ada.sender, is_script=True)
    await ada.send("/feed rivers 6")
    assert "has chapters 1 to 5" in ada.text


@pytest.mark.parametrize(
    "path", ["Make cards", "Chapters", "Build Exam|Quiz", "Manage|Edit chapters"]
)
async def test_a_page_of_chapters_loads_the_contents_once_and_labels_only_its_own(ada, path):
    await shelve(ada, *(chapter(f"Tide {n}", *RIVERS) for n in range(3 * PAGE_SIZE)))
    *before, last = path.split("|")
    await ada.send("/library rivers")
    for label in before:
        await ada.press(label)
    with (
        patch.object(SqlShelf, "contents", autospec=True, side_effect=SqlShelf.contents) as loads,
        patch.object(Numbering, "label", autospec=True, side_effect=Numbering.label) as labels,
    ):
        await ada.press(last)
    assert (loads.call_count, labels.call_count) == (1, PAGE_SIZE)


@pytest.mark.parametrize(("start", "titles"), [(0, ["0. Ebb", "1. Flood"]), (1, ["Ebb", "Flood"])])
def test_bookmarks_get_their_printed_numbers_where_counting_would_not_give_them(start, titles):
    blocks = [
        block
        for number in (start, start + 1)
        for block in (
            Block(text(f"Chapter {number}"), ParagraphKind.HEADING, 1),
            Block(text(RIVERS[number]), ParagraphKind.PROSE),
        )
    ]
    document = Document(tuple(blocks), "Tides", (Entry("Ebb", 0, 0), Entry("Flood", 0, 2)))
    assert [one.title for one in into_chapters(document, "").chapters] == titles


@pytest.mark.parametrize(
    ("titles", "labels"),
    [
        (["Abstract", "1 Tides", "2 Waves"], ["Abstract", "1 Tides", "2 Waves"]),
        (["Preface", "Tides", "Waves"], ["Preface", "1. Tides", "2. Waves"]),
    ],
)
def test_a_preview_gives_no_chapter_a_second_number(titles, labels):
    assert opening_labels(titles) == labels


@pytest.mark.parametrize(
    ("title", "printed"),
    [("Chapter XLIV. Rain", ("chapter", 44)), ("IX: Rain", ("", 9)), ("The CIVIL War", None)],
)
def test_only_a_real_roman_numeral_numbers_a_title(title, printed):
    assert printed_number(title) == printed
