"""Formulas, figures, notes and references in HTML, EPUB, Word, Markdown and slides."""

import pytest
from PIL import Image

from bot.formats.readings import pictures
from core.engine.text import Span, Style, plain
from core.study.readings.reading import shown
from tests.bot.formats.readings.makers import (
    PROSE,
    docx_members,
    epub_members,
    kinds,
    png,
    pptx_members,
    read,
    texts,
    titles,
    zipped,
)

OFFICE_MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def illustrated(*files):
    """An EPUB with a figure for each file."""
    figures = "".join(
        f'<figure><img src="i/{at}"/><figcaption>Chart {at}</figcaption></figure>'
        for at in range(len(files))
    )
    members = epub_members({"a.xhtml": f"<p>{PROSE}</p>{figures}"})
    return zipped(members | {f"book/i/{at}": file for at, file in enumerate(files) if file})


def paragraphs(reading):
    return [paragraph for chapter in reading.chapters for paragraph in chapter.paragraphs]


@pytest.mark.parametrize(
    ("broken", "joined"),
    [
        ("approach-\nable", "approachable"),
        ("устано-\nвили", "установили"),
        ("θάλασ-\nσα", "θάλασσα"),
        ("well-\nknown", "well-known"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
    ],
)
@pytest.mark.parametrize("opening", ["", "# Tides\n\n"])
def test_a_broken_word_is_joined_in_any_script_and_a_true_hyphen_stays(opening, broken, joined):
    line = "All of the people on this coast say that it is {} there."
    assert texts(read(opening + line.format(broken))) == [line.format(joined)]


def test_markdown_with_long_chapters_is_still_markdown():
    source = "".join(f"# Part {n}\n\n" + f"{PROSE * 40}\n\n" * 21 for n in range(1, 6))
    assert titles(read(source)) == [f"Part {n}" for n in range(1, 6)]


def test_markdown_keeps_levels_formulas_footnotes_and_references():
    reading = read(
        f"# Waves\n\n{PROSE}\n\n"
        "# Tides\n\n## Causes\n\nThe pull[^a] falls as $r^2$ grows (Newton, 1687).\n\n"
        "$$\\frac{m}{r^2}$$\n\n#### Detail\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n"
        "#### References\n\n- Newton. Principia. 1687.\n- Anonymous. Tide tables.\n\n"
        "[^a]: Gravity.\n"
    )
    found = reading.chapters[1].paragraphs
    assert [(one.kind, one.level) for one in found] == [
        ("heading", 1), ("prose", 0), ("formula", 0), ("heading", 2), ("table", 0),
        ("heading", 2), ("reference", 0), ("reference", 0), ("footnote", 0),
    ]  # fmt: skip
    assert found[1].plain == "The pull falls as r² grows (Newton, 1687)."
    assert Span("(Newton, 1687)", Style.DIM) in found[1].text
    assert [one.latex for one in found[1:3]] == [("r^2",), (r"\frac{m}{r^2}",)]


def test_a_section_on_references_is_no_reference_list():
    source = f"# C++\n\n{PROSE}\n\n## References\n\nA reference is another name for an object.\n"
    assert "reference" not in kinds(read(source))


def test_mathml_is_kept_as_maths():
    power = "<msup><mi>x</mi><mn>2</mn></msup>"
    fraction = f"<mfrac><msqrt>{power}</msqrt><mi>π</mi></mfrac>"
    page = f'<p>Take <math>{power}</math> in<math display="block">{fraction}</math>as given.</p>'
    found = paragraphs(read(f"<h1>Roots</h1>{page}"))
    assert [one.plain for one in found] == ["Take x² in", "√x²/π", "as given."]
    assert (found[1].kind, found[1].latex) == ("formula", (r"\frac{\sqrt{x^{2}}}{\pi }",))


def test_an_equation_in_word_is_kept_as_maths():
    def run(letters):
        return f"<m:r><m:t>{letters}</m:t></m:r>"

    power = f"<m:sSup><m:e>{run('c')}</m:e><m:sup>{run('2')}</m:sup></m:sSup>"
    fraction = f"<m:f><m:num>{run('a+b')}</m:num><m:den>{run('2')}</m:den></m:f>"
    equations = {
        "INLINE": f"<m:oMath {OFFICE_MATH}>{run('E=m')}{power}</m:oMath>",
        "ALONE": f"<m:oMathPara {OFFICE_MATH}><m:oMath>{fraction}</m:oMath></m:oMathPara>",
    }
    members = docx_members(("Normal", "Energy is INLINE, he said."), ("Normal", "ALONE"))
    for name, equation in equations.items():
        inserted = f"</w:t></w:r>{equation}<w:r><w:t>"
        members["word/document.xml"] = members["word/document.xml"].replace(name, inserted)
    assert [(one.kind, one.plain, one.latex) for one in paragraphs(read(zipped(members)))] == [
        ("prose", "Energy is E = mc², he said.", ("E = mc^{2}",)),
        ("formula", "(a + b)/2", (r"\frac{a + b}{2}",)),
    ]


def test_a_figure_keeps_its_caption_and_a_small_picture(tmp_path):
    figure = paragraphs(read(illustrated(png((2560, 1000))), media=tmp_path))[1]
    assert (figure.kind, figure.plain) == ("figure", "Chart 0")
    with Image.open(tmp_path / figure.picture.digest) as picture:
        assert picture.size == (1280, 500)


def test_each_lost_picture_is_counted_with_its_reason(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PICTURES", 1)
    reading = read(
        illustrated(b"<svg/>", png()[:60], b"", png(), png(colour="red")), media=tmp_path
    )
    assert [bool(one.picture) for one in paragraphs(reading)[1:]] == [0, 0, 0, 1, 0]
    counts, reasons = zip(*(notice.split(", ", 1) for notice in reading.notices), strict=True)
    assert counts == ("Left out: 2 pictures", "Left out: 1 picture", "Left out: 1 picture")
    assert [reason[:8] for reason in reasons] == ["in a for", "not in t", "over a r"]


def test_slides_are_not_named_by_a_default_title():
    named = {"docProps/core.xml": '<c xmlns:dc="urn:dc"><dc:title>Slide 1</dc:title></c>'}
    assert read(zipped(pptx_members([("Tides", [PROSE], "")]) | named)).title == "Tides"
    assert read(zipped(pptx_members([("", [PROSE], "")]) | named), "week 3.pptx").title == "Week 3"


def test_a_unit_of_chapters_is_a_part():
    source = "".join(
        f"# Unit {unit}\n\n" + "".join(f"## Chapter {n}\n\n{PROSE}\n\n" for n in numbers)
        for unit, numbers in ((1, (1, 2)), (2, (3, 4)))
    )
    reading = read(source)
    assert titles(reading) == [f"Chapter {n}" for n in (1, 2, 3, 4)]
    assert reading.chapters[3].parts == ("Unit 2",)


@pytest.mark.parametrize(
    "lists",
    [
        "<ol start=4><li>Why?<ol><li>Wind</li><li>Moon</li></ol></li><li>When?</li></ol>",
        "<ol start=4><li>Why?</li></ol><ol style='list-style-type: lower-alpha'><li>Wind</li>"
        "<li>Moon</li></ol><ol start=5><li>When?</li></ol>",
    ],
)
def test_lists_are_shown_with_their_own_numbers_and_letters(lists):
    page = f"<html><body>{lists}<p>Then:</p><ol><li>Rest.</li></ol></body></html>"
    (chapter,) = read(page.encode(), "a.html").chapters
    lines = [plain(one) for one in shown(chapter.paragraphs)]
    assert lines == ["4. Why?", "a) Wind", "b) Moon", "5. When?", "Then:", "1. Rest."]


def test_front_matter_may_have_spaces_at_its_line_ends():
    reading = read(b"--- \ntitle: Tides  \n--- \n\nThe sea **rises** twice a day.", "a.md")
    assert (reading.title, texts(reading)) == ("Tides", ["The sea rises twice a day."])
