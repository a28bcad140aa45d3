from random import Random

import pytest

from bot.formats.readings.reader import read_reading, read_text
from core.engine.text import plain
from core.feed.concepts import Cognitive, Form
from core.feed.outlining.cards import concept_of
from core.feed.outlining.links import mentions
from core.feed.outlining.passages import LONGEST_LINE, line_around
from core.feed.outlining.rules import outline_by_rules
from core.study.cards.card import Card, CardKind, Content, Deck, Owner, Side
from core.study.prose.gaps import GAP
from tests.core.feed.player import RIVERS, STORY, chapter
from tests.samples import shared_file


def concepts_in(source):
    return {
        c.name: c for c in outline_by_rules(read_text(source, "a.md").chapters[0], "en").concepts
    }


def test_definitions_become_linked_concepts_with_their_own_passages():
    outline = outline_by_rules(chapter("Water", *RIVERS), "en")
    found = {concept.name: concept for concept in outline.concepts}
    meander = found["meander"]
    assert meander.definition == "a wide bend that erosion cuts in soft ground"
    assert meander.cognitive is Cognitive.CONCEPTUAL
    assert meander.prerequisites == ("erosion",)
    assert meander.is_linked_to(found["floodplain"])
    assert not meander.is_linked_to(found["delta"])
    assert meander.complexity > found["erosion"].complexity
    assert [one.plain for one in meander.passage] == [RIVERS[3]]
    assert [one.plain for one in meander.fact] == [RIVERS[4]]
    assert {check.answer for check in outline.checks[:2]} == {"erosion", "meander"}


@pytest.mark.parametrize(
    ("line", "name", "purpose", "cognitive"),
    [
        ("To list open files, use `lsof`.", "lsof", "to list open files", Cognitive.PROCEDURAL),
        ("Press **F2** to rename a cell.", "F2", "to rename a cell", Cognitive.PROCEDURAL),
        ("Use `a1` or `b2` to pack files, often.", "a1", "to pack files", Cognitive.PROCEDURAL),
        ("For JSON, use `jq`.", "jq", "for JSON", Cognitive.CONDITIONAL),
        ("If a disk is full, run `ncdu`.", "ncdu", "if a disk is full", Cognitive.CONDITIONAL),
    ],
)
def test_a_manual_teaches_what_each_thing_is_for(line, name, purpose, cognitive):
    concept = concepts_in(f"# Tools\n\n- {line}\n- Keep notes.\n")[name]
    assert (concept.form, concept.definition, concept.cognitive) == (Form.USE, purpose, cognitive)


def test_a_word_list_keeps_the_entries_that_begin_with_a_verb():
    entries = {"seq": "print numbers", "fold": "wrap lines of text", "toe": "table of terminals"}
    found = concepts_in("# Tools\n\n" + "".join(f"- `{k}`: {v}\n" for k, v in entries.items()))
    assert {name: one.definition for name, one in found.items()} == entries


@pytest.mark.parametrize("line", ["Use `tar` to do this.", "Use `-n` for numbers."])
def test_a_use_that_leans_on_its_neighbours_is_no_concept(line):
    found = concepts_in(f"# Tools\n\n- {line}\n- Keep notes.\n").values()
    assert Form.USE not in {concept.form for concept in found}


@pytest.mark.parametrize(
    "steps",
    [
        "1. Boil the water.\n2. Warm the pot.\n3. Add the leaves.\n",
        "First, boil the water. Then warm the pot. Finally, add the leaves.\n",
    ],
)
def test_ordered_steps_become_one_procedure(steps):
    concept = concepts_in(f"# Tea\n\n{steps}")["Tea"]
    assert concept.steps == ("Boil the water", "Warm the pot", "Add the leaves")
    assert concept.cognitive is Cognitive.PROCEDURAL


def test_a_story_is_taught_by_its_moments_in_order():
    concepts = outline_by_rules(chapter("The ferry", *STORY), "en").concepts
    assert len(concepts) >= 4
    assert all(concept.is_event and concept.form is Form.MENTION for concept in concepts)
    told = " ".join(STORY)
    places = [told.index(plain(concept.cloze.whole).strip("…")) for concept in concepts]
    assert places == sorted(places)


def test_a_line_keeps_its_gap_and_fits_whatever_surrounds_it():
    chance = Random(1)
    pieces = ["word ", "long" * 9 + " ", ", ", "; ", '"', "—", "水", "\n", ". "]
    for _ in range(300):
        before, after = ("".join(chance.choices(pieces, k=chance.randrange(60))) for _ in "ab")
        line = line_around(before, after)
        assert line.count(GAP) == 1
        assert len(line) <= LONGEST_LINE + len(GAP) + 2


@pytest.mark.parametrize("book", ["alice.epub", "art-of-command-line.md", "elephants-dream-en.vtt"])
def test_real_books_give_short_passages_and_questions_that_keep_their_answers(book):
    reading = read_reading(shared_file(f"samples/books/{book}"), book)
    concepts = [c for one in reading.chapters[:3] for c in outline_by_rules(one, "en").concepts]
    assert len(concepts) >= 5
    for concept in concepts:
        passage = " ".join(paragraph.plain for paragraph in concept.passage)
        assert concept.name.casefold() in passage.casefold()
        assert len(passage) < 800
        assert not mentions(concept.definition, concept.name)
        assert concept.name not in concept.rivals


def card(content):
    return Card(1, 1, Deck(1, "Deck", Owner(1)), content)


@pytest.mark.parametrize(
    ("front", "back", "name", "line"),
    [
        ("gato", "cat", "gato", f"{GAP}: cat"),
        ("Capital of Peru?", "Lima", "Lima", f"Capital of Peru? → {GAP}"),
        ("The fifth of C is...", "G", "G", f"The fifth of C is... → {GAP}"),
        ("Court", "the highest Court there is", "Court", f"{GAP}: the highest … there is"),
    ],
)
def test_a_cards_name_is_its_term_or_its_short_answer(front, back, name, line):
    concept = concept_of(card(Content.basic(front, back)))
    assert (concept.name, concept.cloze.line) == (name, line)


def test_a_cloze_card_keeps_its_own_gap():
    front, back = (
        Side(Content.basic(side, "").front.text) for side in ("[...] is red", "Mars is red")
    )
    concept = concept_of(card(Content(front, back, "Mars", kind=CardKind.CLOZE)))
    assert (concept.cloze.line, concept.cloze.missing) == (f"{GAP} is red", "Mars")


def test_a_card_that_lists_steps_can_be_sequenced():
    concept = concept_of(card(Content.basic("Stages of a frog", "1. egg\n2. tadpole\n3. frog")))
    assert concept.steps == ("egg", "tadpole", "frog")
