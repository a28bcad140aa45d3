from random import Random

import pytest

from core.engine.errors import Refusal
from core.engine.text import code, text
from core.exams.blueprint import Difficulty, Options, Preset
from core.exams.cards.drafting import drafts_by_rule
from core.exams.making import practice_paper
from core.exams.model_replies import faults_in
from core.exams.paper import Format, Material, Source
from core.study.options.terms import as_choice
from core.study.prose.analysis import analyse
from core.study.prose.gaps import Gap, gaps_in
from core.study.prose.terms import Term, TermKind
from core.study.readings.reading import Chapter, Paragraph
from tests.core.exams.books import RIVERS, assert_meets_its_preset, materials_of
from tests.samples import shared_file

BOOK = materials_of(RIVERS)


def notes(*lines):
    chapter = Chapter("Notes", tuple(Paragraph(text(line)) for line in lines))
    return Material(Source("Notes", 1, "Notes"), chapter)


def assert_fair(options, materials, seed):
    paper = practice_paper(options, materials, seed)
    assert paper.practice
    assert_meets_its_preset(paper)
    for at, question in enumerate(paper.questions):
        assert not list(faults_in(question, paper.questions[:at], len(materials)))
        assert {item.source for item in question.evidence} == set(question.sources)
        assert all(q.text in materials[q.source].chapter.plain for q in question.evidence)
        if question.format is Format.CHOICE:
            assert question.answer.lower().split()[-1] in question.evidence[0].text.lower()


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize("preset", Preset)
def test_a_practice_paper_meets_the_rules_that_a_models_must(preset, difficulty):
    assert_fair(Options(preset, difficulty), BOOK[:3], seed=len(preset + difficulty))


@pytest.mark.parametrize(
    "name", ["alice.epub", "pride-and-prejudice.epub", "art-of-command-line.md"]
)
def test_real_books_fill_a_challenging_final(name):
    materials = materials_of(shared_file(f"samples/books/{name}"))[1:4]
    assert_fair(Options(Preset.FINAL, Difficulty.CHALLENGING), materials, 0)


def test_a_short_chapter_is_refused_with_the_reason():
    with pytest.raises(Refusal, match="“Thanks” is too short for an exam: it has 6 words"):
        practice_paper(Options(), BOOK[2:], 0)


def test_chapters_with_nothing_to_ask_are_refused_with_the_reason():
    drone = notes(*["It is what it is, and so it was."] * 20)
    with pytest.raises(Refusal, match="0 of the 3 recall questions"):
        practice_paper(Options(), [drone, drone], 0)


def test_a_check_asks_closed_book_facts_first_and_mixes_formats():
    paper = practice_paper(None, BOOK[1:2], 0)
    assert paper.first_open == 3
    assert {question.format for question in paper.questions[:3]} == {Format.CHOICE}
    assert Format.SHORT in {question.format for question in paper.questions[3:]}


def test_a_short_chapter_gets_a_question_for_every_25_words():
    assert [len(practice_paper(None, [one], 0).questions) for one in BOOK[:3]] == [5, 5, 4]


def test_one_sentence_still_gets_a_check():
    assert len(practice_paper(None, [notes("Rain falls.")], 0).questions) == 1


def test_notes_become_definitions_and_clozes():
    material = notes(
        "Osmosis: movement of water across a membrane",
        "ATP - the cell's energy carrier",
        "A ribosome is a particle that builds proteins.",
        "The jelly that fills a cell is called cytoplasm.",
        "Robert Hooke first described cork in 1665 after long study.",
    )
    cards = [(draft.front, draft.back) for draft in drafts_by_rule(material)]
    assert cards[:4] == [
        ("Osmosis", "movement of water across a membrane"),
        ("ATP", "the cell's energy carrier"),
        ("ribosome", "a particle that builds proteins"),
        ("cytoplasm", "the jelly that fills a cell"),
    ]
    assert cards[4][1] in ("Robert Hooke", "1665")


@pytest.mark.parametrize("seed", range(3))
def test_people_and_places_are_not_offered_for_one_gap(seed):
    materials = materials_of(shared_file("samples/books/pride-and-prejudice.epub"))[1:6]
    for question in practice_paper(Options(Preset.MIDTERM), materials, seed).questions:
        options = set(question.options)
        assert not (options & {"London", "Longbourn"} and options & {"Jane", "Mary", "Kitty"})


def options_for(key, line, *others):
    analysis = analyse(notes(line, *others).chapter)
    gap = next(g for g in gaps_in(analysis) if g.hidden == key and g.sentence.index == 0)
    choice = as_choice(gap, analysis.terms, Random(0))
    return choice and set(choice[1])


def test_a_pronoun_in_the_sentence_rules_out_no_option():
    line = "That evening Mrs. Varga mended her nets beside the harbour wall."
    men = "It was sold by Mr. Finn to Mr. Oakes, and by Sir Hugh to Mr. Dunn."
    women = "It was seen by Miss Pike, by Lady Orme and by Mrs. Toth."
    assert options_for("Mrs. Varga", line, men) is None
    assert options_for("Mrs. Varga", line, men, women) == {
        "Mrs. Varga", "Miss Pike", "Lady Orme", "Mrs. Toth",
    }  # fmt: skip


def test_a_command_spelt_like_its_sentence_needs_a_rival_that_is_too():
    line = text("Run ", code("sdiff"), " to see a diff with its two sides laid out.")
    unlike = text("Know ", code("cut"), " or ", code("tar"), " or ", code("awk"), " too.")
    assert options_for("sdiff", line, unlike) is None
    assert "vimdiff" in options_for("sdiff", line, unlike, text("Try ", code("vimdiff"), "."))


def test_a_key_that_dwarfs_its_options_is_not_asked():
    terms = [Term(word, TermKind.NOUN, (0,)) for word in ("oxidative stress", "ion", "gas", "fat")]
    line = notes("Cells are slowly worn down by oxidative stress as they grow old.")
    gap = Gap(analyse(line.chapter).sentences[0], terms[0], 30, 46, 1)
    assert as_choice(gap, terms, Random(0)) is None
    assert as_choice(gap, [*terms[:3], Term("free radical", TermKind.NOUN, (0,))], Random(0))
