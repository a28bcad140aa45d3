"""What the feed makes of a textbook's terms."""

import pytest

from bot.formats.readings.reader import read_text
from core.engine.screen import Media, MediaKind
from core.engine.store import MEDIA
from core.engine.text import plain, text
from core.feed import states
from core.feed.concepts import Concept
from core.feed.lessons import Beat
from core.feed.outlining.clues import is_name
from core.feed.outlining.prerequisites import teaching_order
from core.feed.outlining.rules import outline_by_rules
from core.feed.views import view
from core.study.readings.reading import Paragraph, ParagraphKind
from tests.core.feed.player import RIVERS, chapter, play_to, shelve, state_of

LATTICES = (
    "A **lattice** is a grid of points with equal gaps between them.",
    "A **corner** is a point that lies on two borders of the grid.",
    "A **diagonal** is a line that joins two opposite points of the grid.",
)
COASTS = (
    "A mudflat is a bare shore that an estuary uncovers at low tide.",
    "A lagoon is a shallow lake that a sandbar cuts off from the salt water.",
    "A fjord is a deep inlet that ice has carved out of a valley.",
    "A dune is a hill of sand that fresh wind piles up.",
)


def paragraphs_of(*lines):
    return read_text("# Grids\n\n" + "\n\n".join(lines), "a.md").chapters[0].paragraphs


def concepts_of(*paragraphs):
    outline = outline_by_rules(chapter("Grids", *paragraphs_of(*LATTICES), *paragraphs), "en")
    return {concept.name: concept for concept in outline.concepts}


@pytest.mark.parametrize("name", ["1k +2k +3k +", "O(n)", "variable n", "Example 2", "x", "a = b"])
def test_formulas_and_labels_are_no_terms(name):
    assert not is_name(name)


@pytest.mark.parametrize("name", ["Bellman–Ford algorithm", "2SAT", "C++", "átomo", "vitamin B12"])
def test_names_with_marks_and_digits_are_terms(name):
    assert is_name(name)


@pytest.mark.parametrize(
    ("sentences", "clue"),
    [
        (
            "The **rank** of a point is the number of its neighbours.",
            "The _____ of a point is the number of its neighbours.",
        ),
        (
            "A grid is **sparse** if most points hold no stone.",
            "A grid is _____ if most points hold no stone.",
        ),
        (
            "**Flooding** is a useful technique. It starts at one point and marks every free "
            "neighbour until no unmarked one remains.",
            "_____ is a useful technique. It starts at one point and marks every free "
            "neighbour until no unmarked one remains.",
        ),
        (
            "**Flooding** marks every free point that a single stone can reach. Some are big.",
            "_____ marks every free point that a single stone can reach.",
        ),
        ("The stones come in **batches**, each of which has ten black ones.", None),
        ("**Tip**: keep the black stones apart from the white ones.", None),
        ("**Flooding** is an important technique.", None),
        ("For example, the following picture shows a **tiling**:", None),
        ("A **walk** is a loop if the first and last point is the same.", None),
    ],
)
def test_a_term_is_asked_only_by_words_that_single_it_out(sentences, clue):
    name = sentences.split("**")[1].lower()
    found = {key.lower(): one for key, one in concepts_of(*paragraphs_of(sentences)).items()}
    assert (found[name].definition if name in found else None) == clue


def test_a_definition_that_ends_in_a_formula_keeps_it():
    (opening,) = paragraphs_of("A **border sum** is a sum of the form")
    formula = Paragraph(text("2w + 2h − 4,"), ParagraphKind.FORMULA)
    concept = concepts_of(opening, formula, "where w is the width.")["border sum"]
    assert concept.definition == "A _____ is a sum of the form 2w + 2h − 4, where w is the width."
    assert formula in concept.passage


def test_a_textbook_gets_no_gaps_in_passing_and_no_steps_without_an_order():
    listed = paragraphs_of("There are three cases:", "1. Squares.\n2. Triangles.\n3. Hexagons.")
    filler = ["The stones lie on the board, and the board has many stones."] * 40
    assert list(concepts_of(*listed, *filler)) == ["lattice", "corner", "diagonal"]


def test_what_a_concept_builds_on_comes_first_even_in_a_circle():
    needs = {"delta": ("silt",), "river": (), "silt": ("river", "delta"), "bank": ("moon",)}
    concepts = [Concept(name, "", prerequisites=needed) for name, needed in needs.items()]
    assert teaching_order(concepts) == (1, 2, 0, 3)


async def test_a_concept_comes_with_its_figure_and_caption(ada):
    digest = await ada.turn(lambda turn: turn.use(MEDIA).put(b"drawing", turn.now))
    picture = Media(digest, MediaKind.PICTURE, "spring.png")
    caption = text("Figure 1 A spring on a hillside, seen from below. Photograph by the author.")
    figure = Paragraph(caption, ParagraphKind.FIGURE, picture=picture)
    await shelve(ada, chapter("Water", RIVERS[0], figure, *RIVERS[1:]))
    await ada.send("/feed")
    await play_to(ada, states.Showing)
    assert ada.screen.media == (picture,)
    assert ada.text.endswith("Figure 1 A spring on a hillside, seen from below.")


async def test_a_later_chapter_checks_what_it_needs_of_an_earlier_one(ada):
    await shelve(ada, chapter("Water", *RIVERS), chapter("Coasts", *COASTS))
    await ada.send("/feed rivers 2")
    assert len((await state_of(ada)).probes) == 1
    assert "From “Water”" in ada.text
    await ada.press("Not sure")
    assert "estuary: a drowned valley" in ada.text


async def test_a_quiz_hides_a_heading_that_is_its_answer(ada):
    sections = (
        part
        for line in RIVERS[5:]
        for part in (Paragraph(text(line.split()[1]), ParagraphKind.HEADING), line)
    )
    await shelve(ada, chapter("Water", *sections))
    await ada.send("/feed")
    passed = await play_to(ada)
    quizzes = [s for s in passed if isinstance(s, states.Showing) and s.run.item.beat is Beat.QUIZ]
    assert quizzes
    for quiz in quizzes:
        name = quiz.run.lesson.concept.name
        assert name in quiz.run.lesson.heading
        assert name not in plain(view(quiz).text)


def test_a_mathematical_chapter_teaches_its_definitions_and_a_theorem_on_each():
    source = (
        "**Definition 1.** A grid G is *sparse* if no row of G holds two stones.",
        "**Theorem 2.** Every sparse grid with n rows has at most n stones.",
        "**Definition 3.** A grid G is *full* if each point of G holds a stone.",
        "**Example 4.** The full grid is the one with 1, 2 and 3 in it, as one can check.",
        "**Definition 5.** The *rank* of a point p is the number of its neighbours.",
        "The last is known as **folding**, and **AB** is the same as **BA** in each such case.",
    )
    concepts = outline_by_rules(chapter("Grids", *paragraphs_of(*source)), "en").concepts
    assert {one.name: [fact.plain for fact in one.fact] for one in concepts} == {
        "sparse": [source[1].replace("*", "")],
        "full": [],
        "rank": [],
    }


def test_each_definition_in_one_paragraph_has_a_screen_of_its_own():
    sentences = (
        "A grid G with no two stones in a row is called **sparse**.",
        "A grid G with a stone on each point p is called **full**.",
        "A point p with no neighbour in G is called an **island**.",
    )
    concepts = outline_by_rules(
        chapter("Grids", *paragraphs_of(" ".join(sentences))), "en"
    ).concepts
    shown = [[paragraph.plain for paragraph in one.passage] for one in concepts]
    assert shown == [[one.replace("*", "")] for one in sentences]


def test_where_definitions_are_labelled_a_name_given_in_passing_is_not_taught():
    names = ["sparse", "full", "square", "striped"]
    source = [
        f"**Definition {at}.** A grid G is *{name}* if each row r of G has {at} stones."
        for at, name in enumerate(names, 1)
    ]
    aside = "In our game, a stone s on a point p of the last row is called a **keeper**."
    concepts = outline_by_rules(chapter("Grids", *paragraphs_of(aside, *source)), "en").concepts
    assert [one.name for one in concepts] == names
