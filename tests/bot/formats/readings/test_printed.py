"""A PDF is read as it is printed: its parts, its styles, its formulas and its figures."""

import io

import pytest
from PIL import Image, ImageDraw

from bot.formats.readings.pdf import scans
from core.engine.errors import Refusal
from core.engine.text import Span, Style
from core.study.readings.figures import figure_for
from tests.bot.formats.readings.makers import (
    PICTURE,
    PROSE,
    kinds,
    pdf,
    read,
    runs,
    texts,
    titles,
    typeset,
)

FULL = "The height of every tide on this coast depends on the moon and on the shape of the"
GRAPH = "200 560 40 30 re S 320 560 40 30 re S 240 575 m 320 575 l S\n"


def only(reading):
    (chapter,) = reading.chapters
    return chapter.paragraphs


def test_the_chapters_under_parts_are_the_chapters_and_keep_their_sections():
    names = ["Sorting", "Searching", "Trees", "Paths"]
    pages = [typeset((name, 20), PROSE, ("Uses", 14), f"{name}. {PROSE}") for name in names]
    marks = [
        ("I Basics", 0, [("Sorting", 0), ("Searching", 1)]),
        ("II Graphs", 2, [("Trees", 2), ("Paths", 3)]),
    ]
    reading = read(pdf(pages, marks))
    assert titles(reading) == names
    assert [one.parts for one in reading.chapters] == [("I Basics",)] * 2 + [("II Graphs",)] * 2
    assert [(one.plain, one.level) for one in reading.chapters[0].paragraphs[1:2]] == [("Uses", 1)]


def test_roman_chapters_are_not_taken_for_parts():
    pages = [typeset((name, 20), PROSE, ("Uses", 14), PROSE) for name in ("I Ebb", "II Flood")]
    marks = [("I Ebb", 0, [("Uses", 0)]), ("II Flood", 1, [("Uses", 1)])]
    assert titles(read(pdf(pages, marks))) == ["I Ebb", "II Flood"]


def test_a_bold_term_stays_whole_over_a_line_break():
    page = runs(700, f"{FULL} ", ("spring", "B")) + runs(687, ("tide", "B"), " is ", ("high", "I"))
    (paragraph,) = only(read(pdf([page])))
    assert Span("spring tide", Style.BOLD) in paragraph.text
    assert paragraph.text[-1] == Span("high", Style.ITALIC)


def test_powers_are_kept_and_a_footnotes_mark_is_not_part_of_its_word():
    up, down = ("F", 7, 4), ("F", 7, -2)
    page = (
        runs(
            700, "This algorithm", ("1", *up), " adds 1", ("2", *up), " + 2", ("2", *up), " to it."
        )
        + runs(670, "It takes 3 \\327 10", ("9", *up), " steps for 5 km", ("2", *up), " of ground.")
        + runs(640, "The sea is mostly H", ("2", *down), "O, as is known.", ("12", *up))
        + runs(80, ("1", "F", 6, 3), (" Euclid knew it already.", "F", 8))
    )
    reading = read(pdf([page]))
    assert texts(reading) == [
        "This algorithm adds 1² + 2² to it.",
        "It takes 3 × 10⁹ steps for 5 km² of ground.",
        "The sea is mostly H₂O, as is known.",
        "¹ Euclid knew it already.",
    ]
    assert kinds(reading)[-1] == "footnote"


def test_signs_that_tex_leaves_unnamed_are_read_as_signs():
    line = runs(
        700, "It holds for each x ", ("2", "S"), (" R", "N"), " with x ", ("6", "S"), "= 0."
    )
    assert texts(read(pdf([line]))) == ["It holds for each x ∈ ℝ with x ≠ 0."]


def test_a_displayed_fraction_is_a_formula():
    formula = (
        runs(660, "h = ", left=250)
        + runs(668, "a + b", left=270)
        + "270 662.6 22.5 0.4 re f\n"
        + runs(652, "2", left=278.5)
    )
    reading = read(pdf([typeset(FULL, "bay, so") + formula + typeset(PROSE, top=640)]))
    assert list(zip(kinds(reading), texts(reading), strict=True))[1] == ("formula", "h = (a + b)/2")


def test_code_a_table_and_references_are_no_running_text():
    table = "".join(
        runs(y, first) + runs(y, second, left=200)
        for y, first, second in ((600, "Port", "Range"), (587, "Dover", "six metres"))
    )
    listed = typeset(("References", 14), "[1] I. Newton. Principia. London, 1687.", top=540)
    page = typeset(PROSE, "", FULL, "bay [1].") + runs(630, ("tide = moon + sun", "C"))
    reading = read(pdf([page + table + listed]))
    assert kinds(reading) == ["prose", "prose", "code", "table", "heading", "reference"]
    assert texts(reading)[3] == "Port | Range\nDover | six metres"
    assert Span("[1]", Style.DIM) in only(reading)[1].text


def test_a_drawing_becomes_a_picture_with_its_caption_and_leaves_no_debris(tmp_path):
    labels = runs(570, "A", left=215) + runs(570, "B", left=335) + runs(580, "7", left=278)
    caption = runs(535, "Figure 2: Two ports.", left=200)
    page = typeset(f"{PROSE} See Fig. 2.", "", PROSE) + GRAPH + labels + caption
    reading = read(pdf([page + typeset(PROSE, top=500)]), media=tmp_path)
    assert kinds(reading) == ["prose", "prose", "figure", "prose"]
    figure = figure_for(reading.chapters[0], 0)
    assert figure.plain == "Figure 2: Two ports."
    with Image.open(tmp_path / figure.picture.digest) as picture:
        assert 3 < picture.width / picture.height < 5
    assert figure_for(reading.chapters[0], 3) is None


@pytest.mark.parametrize(
    ("largest", "title"), [("Tides and Currents", "Tides and Currents"), ("x2 + y2 = 1", "Week 3")]
)
def test_a_default_title_gives_way_to_the_printed_one_or_the_files_name(largest, title):
    page = typeset((largest, 24), PROSE, PROSE)
    reading = read(pdf([page], trailer="/Info << /Title (Slide 1) >>"), "week_3.pdf")
    assert [reading.title, *titles(reading)] == [title, title]


def test_pages_that_are_only_pictures_are_counted_in_a_notice():
    reading = read(pdf([typeset(PROSE), PICTURE]))
    assert reading.notices == ("No text was read on 1 page with only pictures.",)


def test_without_the_extra_a_scan_says_what_is_needed(monkeypatch):
    monkeypatch.setattr(scans, "has_ocr", lambda: False)
    with pytest.raises(Refusal, match="the “ocr” extra"):
        read(pdf([PICTURE]))


def recognised(*columns):
    """Stands in for the recogniser: these columns of lines, on a page that is tilted."""

    def corners(left, top, words):
        right = left + 9 * len(words)
        upright = ((left, top), (right, top), (right, top + 20), (left, top + 20))
        return [(x - 0.03 * y, y + 0.03 * x) for x, y in upright]

    found = [
        (corners(50 + 500 * across, 100 + 24 * down, words), words)
        for across, column in enumerate(columns)
        for down, words in enumerate(column)
    ]
    return lambda: lambda _picture: sorted(found, key=lambda piece: piece[0][0][1])


def test_a_tilted_scan_in_two_columns_is_read_in_order(monkeypatch):
    left = ("The moon pulls the sea towards it-", "self, and so the water rises on the")
    right = ("side of the earth that faces it, and", "on the far side of the earth as well.")
    monkeypatch.setattr(scans, "has_ocr", lambda: True)
    monkeypatch.setattr(scans, "_recogniser", recognised(left, right))
    assert texts(read(pdf([PICTURE]))) == [" ".join(left + right).replace("- ", "")]
    with pytest.raises(Refusal, match="more than 60 pages"):
        read(pdf([PICTURE] * 61))


@pytest.mark.skipif(not scans.has_ocr(), reason="it needs the ocr extra")
def test_a_photo_of_a_page_is_recognised():
    page = Image.new("RGB", (900, 200), "white")
    ImageDraw.Draw(page).text((20, 60), "The tide rises twice a day.", "black", font_size=48)
    page.save(photo := io.BytesIO(), "JPEG")
    assert texts(read(photo.getvalue())) == ["The tide rises twice a day."]


def test_lettered_options_keep_their_lines_and_a_list_its_numbers():
    page = typeset(PROSE, "", "7. Which tide is high?", r"a\) A spring tide", r"b\) A neap tide")
    question, *options = only(read(pdf([page])))[1:]
    assert (question.number, question.plain) == (7, "Which tide is high?")
    assert [one.plain for one in options] == ["a) A spring tide", "b) A neap tide"]


def test_numbered_chapters_hold_the_sections_that_are_set_in_their_size():
    names = ["1. Tides", "Causes", "Uses", "2. Waves", "Height", "3. Winds", "Gales", "Glossary"]
    reading = read(pdf([typeset((name, 16), f"{name[-4:]}. {PROSE}") for name in names]))
    assert titles(reading) == ["1. Tides", "2. Waves", "3. Winds", "Glossary"]


def test_a_slides_title_comes_first_and_its_large_bullets_are_no_headings():
    def slide(title):
        body = typeset((rf"\225 {title} matter", 16), *[rf"\225 {title}: {PROSE}"] * 2, top=400)
        return body + typeset((title, 24), top=500)

    source = pdf([slide("Tides"), slide("Waves")]).replace(b"0 0 612 792", b"0 0 792 612")
    paragraphs = only(read(source))
    assert [one.kind.name for one in paragraphs[-4:]] == ["HEADING", *["BULLET"] * 3]
    assert [one.plain for one in paragraphs[-4:-2]] == ["Waves", "Waves matter"]


def test_appendices_are_chapters_of_their_own():
    names = ["Tides", "Waves", "Notation", "Hints and Answers"]
    pages = [typeset((name, 20), f"{name}. {PROSE}") for name in names]
    marks = [("Tides", 0), ("Waves", 1), ("Appendices", 2, [(names[2], 2), (names[3], 3)])]
    assert titles(read(pdf(pages, marks))) == names


def test_a_bold_section_title_in_the_texts_size_does_not_join_a_full_line():
    page = runs(700, f"{FULL} coast.") + runs(687, ("2.1 Neap tides", "B")) + runs(674, PROSE)
    assert [one.kind.name for one in only(read(pdf([page])))] == ["PROSE", "HEADING", "PROSE"]
