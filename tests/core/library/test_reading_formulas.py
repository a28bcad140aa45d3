"""A book's formulas and tables as pictures, in `/read`, Passage, the feed and exams."""

from random import Random

from bot.formats.readings.reader import read_pasted
from bot.work import drawing
from core.exams.blueprint import Section
from core.exams.paper import Format, Material, Question, Quotation, Source, assemble
from core.study.cards.card import Content, Origin, Side
from core.study.cards.figures import figures_in
from tests.unsandboxed import imports_on_a_thread  # noqa: F401

ROOTS = r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}"
MATRIX = r"A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}"
BOOK = f"""# Algebra

The **quadratic formula** is the rule that gives both roots of an equation of the second degree:

$${ROOTS}$$

It needs $a$ to differ from zero. {"Every pupil meets it sooner or later. " * 22}

A **square matrix** is a table of numbers that has as many rows as columns, such as ${MATRIX}$ here.

| Shape | Determinant | Has an inverse |
| --- | --- | --- |
| Identity matrix | Always one | Yes, it is its own |
"""


def drawn(media):
    return [figure.latex or "table" for item in media for figure in figures_in(item.digest)]


async def test_a_page_has_its_own_formulas_which_are_drawn_ahead(world, ada, monkeypatch):
    calls = []

    async def sandbox(target, sheets, **caps):
        calls.append(len(sheets))
        return [b"picture"] * len(sheets)

    monkeypatch.setattr(drawing, "isolated", sandbox)
    await ada.upload("algebra.md", BOOK.encode())
    await ada.press("Import")
    await ada.send("/read")
    assert drawn(ada.screen.media) == [ROOTS]
    await ada.press("Next")
    assert drawn(ada.screen.media) == [MATRIX, "table"]
    assert (await world.engine.media(ada.screen.media[0].digest), calls) == (b"picture", [2])

    origin = Origin.of("Algebra", 1, "A square matrix is a table")
    (card_id,) = await ada.has_cards([Content(Side(), Side(), "", origin=origin)])
    await ada.send(f"/passage {card_id} 0")
    assert drawn(ada.screen.media) == [MATRIX, "table"]

    await ada.send("/feed Algebra")
    assert drawn(ada.screen.media) == [ROOTS]


def test_a_question_shows_the_formula_that_it_asks_about_but_not_that_of_its_key(tmp_path):
    (chapter,) = read_pasted(BOOK).chapters
    roots, matrix, _ = (figure.words for one in chapter.paragraphs for figure in one.figures)
    evidence = (Quotation(0, 1, roots),)
    asked = Question(Section.RECALL, Format.SHORT, f"Is {matrix} square?", roots, (0,), evidence)
    material = Material(Source("Algebra", 1, "Algebra"), chapter)
    (question,) = assemble(None, [material], [asked], Random(1), practice=True).questions
    assert drawn(question.asked_picture) == [MATRIX]
    assert drawn(question.told_picture) == [ROOTS, MATRIX]
