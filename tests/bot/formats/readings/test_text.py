import textwrap

import pytest

from core.engine.errors import Refusal
from core.engine.text import Style
from tests.bot.formats.readings.makers import PROSE, kinds, read, texts, titles

LONG = " ".join([PROSE] * 8)
WRAPPED = textwrap.fill(LONG, 70)


def book(*headings, body=WRAPPED):
    return "".join(f"{heading}\n\n{body}\n\n" for heading in headings)


@pytest.mark.parametrize(
    "headings",
    [
        ("CHAPTER I. Ebb", "CHAPTER II. Flood"),
        ("Chapter Twenty", "Chapter Twenty-One"),
        ("Prologue", "Chapter 1: Ebb", "Chapter 2: Flood", "Epilogue"),
        ("CHAPITRE PREMIER", "CHAPITRE II"),
        ("Erstes Kapitel", "2. Kapitel"),
        ("Capítulo primero. Que trata del mar", "Capítulo II"),
        ("Глава первая", "Глава 2"),
        ("第一章 潮", "第十二章 月"),
        ("I", "II", "III"),
        ("1. Ebb", "2. Flood"),
        ("THE EBB", "THE FLOOD"),
    ],
)
def test_plain_text_has_chapters_however_they_are_headed(headings):
    reading = read(book(*headings))
    assert titles(reading) == list(headings)
    assert texts(reading) == [LONG] * len(headings)


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_title_under_its_number_joins_it(between):
    reading = read(book(f"CHAPTER I.{between}The Ebb", f"CHAPTER II.{between}The Flood"))
    assert titles(reading) == ["CHAPTER I. The Ebb", "CHAPTER II. The Flood"]
    assert texts(reading) == [LONG, LONG]


def test_a_sentence_about_a_chapter_is_no_heading():
    assert len(read(book("Chapter 1 shows the ebb.", "Chapter 2 shows the flood.")).chapters) == 1


@pytest.mark.parametrize("summary", ["", "\n\nIn which the sea does what it always does."])
def test_a_contents_list_makes_no_chapters(summary):
    headings = ["Chapter 1", "Chapter 2", "Chapter 3"]
    listed = "".join(f"{heading}{summary}\n\n" for heading in headings)
    reading = read(f"Contents\n\n{listed}{book(*headings)}")
    assert (titles(reading), texts(reading)) == (headings, [LONG] * 3)


def test_gutenberg_boilerplate_goes_and_gives_the_title():
    reading = read(
        "Title: Tides\n\n*** START OF THE PROJECT GUTENBERG EBOOK TIDES ***\n\nProduced by us\n\n"
        f"{book('Chapter 1', 'Chapter 2')}*** END OF THE PROJECT GUTENBERG EBOOK ***\n\n{LONG}"
    )
    assert (reading.title, texts(reading)) == ("Tides", [LONG, LONG])


@pytest.mark.parametrize(
    "source",
    [
        f"{LONG}\n{LONG}",
        f"{WRAPPED}\r\n\r\n{WRAPPED}",
        "\n".join([textwrap.fill(LONG, 70, initial_indent="    ")] * 2),
        f"{WRAPPED}\n\n{WRAPPED}".replace("\n", "\n\n"),
        f"{WRAPPED}\n\n{WRAPPED}".encode("utf-16"),
    ],
)
def test_paragraphs_are_found_however_they_were_typed(source):
    assert texts(read(source)) == [LONG, LONG]


def test_verse_keeps_its_lines_and_lists_lose_their_markers():
    verse = "The sea goes out,\nThe sea comes in."
    reading = read(f"{WRAPPED}\n\n{verse}\n\n- ebb\n- flood\n\n1. Wait.\n2. Sail.")
    assert texts(reading) == [LONG, verse, "ebb", "flood", "Wait.", "Sail."]
    assert kinds(reading)[2:] == ["bullet", "bullet", "step", "step"]


def test_wrapped_japanese_gains_no_spaces():
    sentence = "月が海を引くので潮は一日に二度満ちる。" * 8
    assert texts(read(textwrap.fill(sentence, 30))) == [sentence]


def test_an_article_is_one_chapter_named_by_its_first_line_or_its_file():
    assert titles(read(f"Why tides turn\n\n{LONG}")) == ["Why tides turn"]
    assert titles(read(LONG, "tide_notes.txt")) == ["Tide notes"]


def test_markdown_sections_are_chapters_and_its_opening_is_kept():
    reading = read(
        f"---\ntitle: Tides\n---\n{PROSE}\n\n- [Ebb](#ebb)\n\n## Ebb\n\n{WRAPPED}\n\n"
        "```\n# no heading\n```\n\n## Flood\n\n### Why\n\n1. **Mass** is $m^2$\n"
    )
    assert (reading.title, titles(reading)) == ("Tides", ["Ebb", "Flood"])
    assert texts(reading) == [PROSE, LONG, "# no heading", "Why", "Mass is m²"]
    assert kinds(reading) == ["prose", "prose", "code", "heading", "step"]
    assert reading.chapters[1].paragraphs[1].text[0].style == Style.BOLD


def test_a_saved_page_gives_its_article_alone():
    reading = read(
        '<!DOCTYPE html><html lang="en"><title>Why tides turn | Sea News</title><body>'
        '<nav><a href="/">Home</a></nav><div class="cookie-bar"><p>We use cookies.</p></div>'
        f"<article><h1>Why tides turn</h1><h2>Ebb</h2><p>{LONG}</p><script>track()</script>"
        f'<div style="display: none"><p>Hidden.</p></div><h2>Flood</h2><p>{LONG}</p></article>'
        "<footer><p>All about us.</p></footer>"
    )
    assert titles(reading) == ["Why tides turn"]
    assert texts(reading) == ["Ebb", LONG, "Flood", LONG]


def test_a_book_in_one_html_file_has_chapters():
    page = "".join(f"<h2>Chapter {at}</h2><h3>Tide {at}</h3><p>{PROSE}" for at in (1, 2))
    assert titles(read(page)) == ["Chapter 1. Tide 1", "Chapter 2. Tide 2"]


def test_unclosed_tags_are_forgiven_and_endless_nesting_is_refused():
    assert texts(read("<html>" + f"<div>{PROSE}" * 500)) == [PROSE] * 500
    with pytest.raises(Refusal, match="levels deep"):
        read("<html>" + "<div>" * 100_000)


def test_cues_run_together_until_a_pause_and_keep_their_time():
    reading = read(
        "1\r\n00:00:01,500 --> 00:00:03,000\r\n<i>The tide</i>\r\nrises\r\n\r\n"
        "2\r\n00:00:03,000 --> 00:00:05,000\r\n{\\an8}at 6.\r\n\r\n"
        "3\r\n00:00:06,000 --> 00:00:07,000\r\n[Music]\r\n\r\n"
        "4\r\n01:00:20,000 --> 01:00:22,000\r\n- Why?\r\n- The moon.\r\n"
    )
    assert [(one.seconds, one.plain) for one in reading.chapters[0].paragraphs] == [
        (1.5, "The tide rises at 6."),
        (3620, "– Why?\n– The moon."),
    ]


def test_rolling_captions_say_each_line_once_and_notes_say_nothing():
    source = (
        "WEBVTT\nKind: captions\n\nNOTE private\n\n"
        "00:01.000 --> 00:03.000 align:start\n \nsalt<00:00:01.500><c> &amp; sand</c>\n\n"
        "NOTE also private\n\nname\n00:03.000 --> 00:05.000\nsalt &amp; sand\nand foam\n\n"
        "00:05.000 --> 00:06.000\n<v Ana>Yes.\n"
    )
    assert texts(read(source)) == ["salt & sand and foam", "Ana: Yes."]


@pytest.mark.parametrize("source", ["", " \n\n", "WEBVTT\n", "<html><body></body></html>"])
def test_a_file_with_no_text_is_refused(source):
    with pytest.raises(Refusal, match="no text"):
        read(source)


def test_a_book_with_no_headings_at_all_is_cut_into_parts():
    source = f"{LONG}\n\n" * 700
    reading = read(source, "tides.txt")
    assert titles(reading)[:2] == ["Tides (1)", "Tides (2)"]
    assert texts(reading) == [LONG] * 700


def test_no_break_spaces_and_loose_accents_read_as_plain_ones():
    assert titles(read("#\u00a0Mare\u0301e\n\nHaute.\n\n#\u00a0Vent\n\nFort.")) == ["Marée", "Vent"]
