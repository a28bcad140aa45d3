import pytest
from sqlalchemy import select, update

from bot.formats.readings.reader import read_reading
from core.engine.executor import Bench
from core.exams.cards.notes import pasted
from core.study.outline.building import outline_of
from core.study.outline.citations import without_citations
from core.study.outline.loading import load_outlines
from core.study.outline.structure import running_text
from core.study.outline.types import Basis
from core.study.readings.reading import ReadingFile
from storage.study.readings import CHAPTERS
from storage.tables.outlines import CHAPTER_OUTLINE
from storage.tables.readings import CHAPTER
from tests.core.exams.books import shelve
from tests.samples import shared_file

# Only headings and prose, as in a reading that the first release stored.
COASTS = """\
# 2.1 Waves
By the end of this section, you will be able to:
Explain how a spit forms
# Moving sand
**Longshore drift** is the movement of sand along a beach by waves (Figure 2).
A **spit** is a ridge of sand that longshore drift builds across a bay. \
For example, a long finger of sand nearly closes the harbour at Sandwick.
Figure 3: A **tombolo** is a bar that joins an island to the land.
A **groyne** is a wall that is built across a beach. Longshore drift leads to narrow beaches.
A spit grows into the sea, whereas a groyne keeps its length.
Ames, R. T. (1999). A **berm** is a ridge that storms leave behind. Coastal Notes, 4, 1-9.
# Summary
Waves carry sand and build a spit.
# Review Questions
1. What builds a spit?
a) tides
b) longshore drift
Answer: B
2. Why are groynes built?
# Key Terms
groyne: a wall that traps drifting sand; a groyne is often of wood
# References
Roy. A **dune** is a hill of sand that the wind has built.
"""


@pytest.fixture(scope="module")
def coasts():
    return outline_of(pasted(COASTS).chapter)


def test_captions_and_references_teach_nothing(coasts):
    assert {one.term for one in coasts.concepts} == {"longshore drift", "spit", "groyne"}
    text = running_text(pasted(COASTS).chapter).plain
    assert not any(word in text for word in ("tombolo", "berm", "dune", "tides"))


def test_the_authors_glossary_comes_first(coasts):
    groyne = coasts.concept("groyn")
    assert (groyne.definition, groyne.basis) == ("a wall that traps drifting sand", Basis.GLOSSARY)
    assert (groyne.section, groyne.sentence.text[:8]) == ("Moving sand", "A groyne")


def test_study_aids_are_kept_and_raise_what_they_name(coasts):
    assert [one.text for one in coasts.objectives] == ["Explain how a spit forms"]
    assert [one.text for one in coasts.summary] == ["Waves carry sand and build a spit."]
    assert [(one.prompt, one.options, one.answer) for one in coasts.questions] == [
        ("What builds a spit?", ("tides", "longshore drift"), "longshore drift"),
        ("Why are groynes built?", (), ""),
    ]
    assert coasts.concepts[0].term == "spit"


def test_concepts_are_related(coasts):
    spit, drift = coasts.concept("spit"), coasts.concept("longshor drift")
    assert (spit.builds_on, drift.builds_on) == ((drift.key,), ())
    assert spit.examples[0].text.startswith("A long finger of sand")
    assert [one.other for one in spit.contrasts] == ["groyn"]
    assert [(one.link, one.effect) for one in drift.effects] == [("leads to", "narrow beaches")]


def test_the_text_goes_on_after_a_worked_example():
    notes = (
        "# Solution\nThe speed is four.\nWaves break in the **surf zone**, a belt of white water."
    )
    assert [one.term for one in outline_of(pasted(notes).chapter).concepts] == ["surf zone"]


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("Sand moves (Ames & Roy, 1999; Lee 2001, 7).", "Sand moves."),
        ("Sand moves [3, 4–7] at night (see Table 2).", "Sand moves at night."),
        ("Sand moves (Figure 2.1a) and settles (the table below).", "Sand moves and settles."),
        ("Halite (table salt) comes as pills (tablets).",) * 2,
        ("Kant (1724–1804) set x[3] in [0, 1].", "Kant (1724–1804) set x[3] in [0, 1]."),
    ],
)
def test_citations_go_and_dates_and_indexes_stay(sentence, kept):
    assert without_citations(sentence) == kept


def test_a_real_textbooks_bold_terms_are_defined():
    path = shared_file("samples/textbook/psychology.md")
    outline = outline_of(read_reading(path, path.name).chapters[2])
    assert outline.concept("memory").definition.startswith("the set of processes used to encode")
    assert len(outline.defined) > 30
    assert not any("doi" in said.text for one in outline.concepts for said in one.passages)


@pytest.mark.database
async def test_an_outline_is_stored_linked_and_rebuilt_when_its_chapter_changes(world, ada):
    lagoons = "A **lagoon** is a lake of salt water that longshore drift has cut off."
    chapters = (pasted(COASTS).chapter, pasted(lagoons).chapter)
    await shelve(ada, reading=ReadingFile("Coasts", chapters))
    first, second = (row.id for row in await world.rows(select(CHAPTER).order_by(CHAPTER.c.id)))
    bench = Bench(world.engine, await ada.learner_id(), ada.place)
    (outline,) = await load_outlines([second], bench, with_earlier=True)
    (link,) = outline.concept("lagoon").links
    assert (link.term, link.chapter_id) == ("longshore drift", first)
    assert (link.earlier, link.needed) == (True, True)
    assert len(await world.rows(select(CHAPTER_OUTLINE))) == 2
    changed = CHAPTERS.dump(pasted(lagoons.replace("lagoon", "haff")).chapter)
    rewrite = update(CHAPTER).where(CHAPTER.c.id == second).values(document=changed)
    await world.database.write(lambda sql: sql.run(rewrite))
    (outline,) = await load_outlines([second], bench)
    assert [one.term for one in outline.concepts] == ["haff"]
