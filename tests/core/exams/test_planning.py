from dataclasses import replace
from random import Random

import pytest

from core.engine.text import bold, text
from core.exams.blueprint import Blueprint, Options, Preset
from core.exams.making import practice_paper
from core.exams.paper import Material, Source
from core.exams.planning import figures, reasons, synthesis
from core.exams.planning.chapters import Taught
from core.exams.planning.choices import choices
from core.exams.planning.concepts import differences, explanations
from core.exams.planning.definitions import is_described
from core.exams.planning.draw import Draw
from core.exams.planning.examples import examples_in
from core.exams.planning.plan import plan_paper
from core.exams.planning.slots import Task
from core.exams.points import points_of
from core.study.outline.building import outline_of
from core.study.outline.keys import key_of
from core.study.outline.linking import corrected
from core.study.outline.store import Correction
from core.study.prose.gaps import GAP
from core.study.prose.languages import language_of
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind
from tests.core.exams.books import assert_meets_its_preset, materials_of
from tests.samples import shared_file

ROCKS = (
    "An *igneous rock* is a rock that forms when molten magma cools and hardens. A *sedimentary "
    "rock* is a rock that forms when layers of sand and mud are pressed together. A *metamorphic "
    "rock* is a rock that heat and pressure have changed deep underground.",
    "*Magma* is a hot liquid that collects in chambers beneath the crust. A *fossil* is a trace of "
    "an ancient animal or plant preserved in stone. A *mineral* is a natural solid with a fixed "
    "chemical makeup. A *fault* is a crack along which two blocks of the crust slide.",
    "Slate is an example of a metamorphic rock.",
)


def material(*paragraphs, title="Rocks"):
    """Words between stars are bold, "# " opens a heading and "- " an item of a list."""

    def paragraph(line):
        kind = {"# ": ParagraphKind.HEADING, "- ": ParagraphKind.STEP}.get(line[:2])
        parts = (line[2:] if kind else line).split("*")
        spans = (bold(part) if at % 2 else part for at, part in enumerate(parts))
        return Paragraph(text(*spans), kind or ParagraphKind.PROSE)

    chapter = Chapter(title, tuple(map(paragraph, paragraphs)))
    return Material(Source("Earth", 1, title), chapter, outline=outline_of(chapter))


def prompts(slots):
    return [slot.question.prompt for slot in slots]


def choices_on(*paragraphs):
    chapter = Taught(0, material(*paragraphs))
    return list(choices(chapter, examples_in(chapter), [chapter], Random(0)))


def test_a_definition_is_asked_among_its_siblings():
    asked = {s.question.answer: s.question for s in choices_on(*ROCKS) if s.task is Task.NAME}
    question = asked["sedimentary rock"]
    assert question.prompt.endswith("layers of sand and mud are pressed together.")
    assert {"igneous rock", "metamorphic rock"} < set(question.options)


def test_no_option_is_the_class_that_the_key_belongs_to():
    basalt = "*Basalt* is a dark igneous rock that spreads over the floors of oceans."
    slots = choices_on(*ROCKS, basalt)
    assert "basalt" in [slot.question.answer.lower() for slot in slots]
    for slot in slots:
        if slot.question.answer.lower() in ("basalt", "igneous rock"):
            assert not {"basalt", "igneous rock"} <= set(map(str.lower, slot.question.options))


def test_an_example_is_interpretation_and_a_definition_is_recall():
    slots = choices_on(*ROCKS)
    (shown,) = (slot.question for slot in slots if slot.question.section == "interpretation")
    assert (shown.prompt, shown.answer) == (
        "What is this an example of?\nSlate.",
        "metamorphic rock",
    )


def test_only_alternatives_are_told_apart_and_the_key_defines_both():
    slots = list(differences(Taught(0, material(*ROCKS))))
    best = max(slots, key=lambda slot: slot.worth).question
    assert all(topic.term.endswith(" rock") for topic in best.concepts)
    assert [point.text for point in best.points] == [one.text for one in best.evidence]
    assert not [prompt for prompt in prompts(slots) if "fossil" in prompt]


@pytest.mark.parametrize(
    ("sentence", "prompt"),
    [
        (
            "However, igneous rock holds no fossils because heat melts every bone (Ode, 1999).",
            "Explain why igneous rock holds no fossils.",
        ),
        (
            "Because gas bubbles make it lighter, magma rises through the crust.",
            "Explain why magma rises through the crust.",
        ),
        (
            "When sedimentary rock is buried deeply, the grains fuse into larger crystals.",
            "What happens when sedimentary rock is buried deeply?",
        ),
        (
            "The Quarry Act aimed to protect young workers from falling stone.",
            "What was the purpose of the Quarry Act?",
        ),
        (
            "Sedimentary rock, on the other hand, holds fossils because mud buries bones gently.",
            "Explain why sedimentary rock holds fossils.",
        ),
        ("Mineral grading involves pricing stones because of their colour and their weight.", None),
        ("If igneous rock is found nearby, a builder might choose it for garden walls.", None),
        ("The Quarry Act required owners to pay fees in order to dig near large towns.", None),
        ("Igneous rock kept dry because roofs shelter it—even old roofs—lasts for ages.", None),
        ("This rock holds no fossils because great heat destroys every bone.", None),
        ("Parliament did not pass the Quarry Act in order to punish the owners of pits.", None),
        ("It holds no fossils because great heat destroys every bone.", None),
        ("The sample holds no fossils because great heat destroys every bone.", None),
        ("Igneous rock looks dark in the figure because iron colours its crystals.", None),
        ("Igneous rock is hard not because great heat fuses every grain.", None),
        ("Igneous rock holds no fossils because of this old process of melting.", None),
        ("When igneous rock cools quickly, it is called volcanic glass by most collectors.", None),
    ],
)
def test_a_sentence_is_asked_about_only_if_the_question_stands_alone(sentence, prompt):
    slots = reasons.reasons(Taught(0, material(*ROCKS, sentence)))
    assert prompts(slots) == ([prompt] if prompt else [])


def test_a_question_is_in_the_language_of_its_chapter():
    chapter = material(
        "El *basalto* es una roca oscura que se forma en el fondo de los océanos.",
        "El basalto no contiene fósiles porque el calor destruye todos los huesos de los animales.",
    )
    asked = prompts(reasons.reasons(Taught(0, chapter)))
    assert asked == ["Explique por qué el basalto no contiene fósiles."]


def test_synthesis_joins_related_concepts_and_never_two_senses_of_a_word():
    soils = material(
        "*Loam* is a fertile soil that forms as sedimentary rock crumbles among roots.",
        "*Overgrazing* is a fault that careless farmers commit by keeping too many sheep.",
        "*Erosion* is the fault of rain that cracks the crust and makes two blocks of soil slide.",
        title="Soils",
    )
    slots = synthesis.across([Taught(0, material(*ROCKS)), Taught(1, soils)])
    (joined,) = (
        s.question for s in slots if s.task is Task.RELATE and s.question.format == "short"
    )
    assert [topic.term.lower() for topic in joined.concepts] == ["sedimentary rock", "loam"]
    assert joined.sources == (0, 1)


def test_one_sentence_joins_only_one_pair_on_a_paper():
    weather = material(
        *WEATHER,
        "*Frost wedging* is a kind of wear that splits igneous rock and sedimentary rock alike.",
        title="Weather",
    )
    chapters = [Taught(0, material(*ROCKS)), Taught(1, weather)]
    joins = [slot for slot in synthesis.across(chapters) if "Frost" in slot.question.answer]
    joins = [s for s in joins if s.task is Task.RELATE and s.question.format != "essay"]
    draw = Draw(chapters, (), Random(0))
    draw.best(joins, 2)
    assert (len(joins), len(draw.slots)) == (2, 1)


def test_a_law_is_chosen_among_laws_and_not_people():
    deeds = {
        "The Quarry Act": "banned blasting at night in every parish of the county",
        "The Mines Act": "required two shafts for each pit that was sunk after that year",
        "The Canal Act": "granted free passage to all barges that carried building stone",
        "The Roads Act": "imposed a toll on each cart that crossed a county bridge",
        "Maren Holt": "wrote the first survey of all the springs and wells in the county",
    }
    lines = (
        f"{name} {deed}. Many praised {name}, and few blamed {name}."
        for name, deed in deeds.items()
    )
    chapter = Taught(0, material(*(line.replace("d The", "d the") for line in lines)))
    cast = figures.figures_in(chapter)
    slots = list(figures.recalled(chapter, cast, cast, Random(0)))
    assert len(slots) == 4
    assert all(option.endswith(" Act") for slot in slots for option in slot.question.options)


def test_the_authors_questions_come_first_if_they_have_keys_and_need_no_figure():
    reviewed = material(
        *ROCKS,
        "# Review Questions",
        *("Which rock can hold fossils?", "- granite", "- shale", "- both a and b", "Answer: B"),
        *("Which rock is shown in the figure?", "- granite", "- shale", "- slate", "Answer: A"),
        *("Why does magma rise?", "Answer: It is hot. Hot liquid is lighter than solid stone."),
        *("Which rock do you like best?", "Answer: Answers will vary."),
        "How old is the oldest rock?",
    )
    choice, written = (q for q in practice_paper(None, [reviewed], 3).questions if q.by_authors)
    assert (choice.options, choice.answer) == (("granite", "shale", "both a and b"), "shale")
    assert [point.text for point in written.points] == [
        "It is hot.",
        "Hot liquid is lighter than solid stone.",
    ]
    assert all(one.paragraph < len(ROCKS) for one in (*choice.evidence, *written.evidence))


def test_the_parts_of_an_authors_question_keep_the_letters_that_its_key_uses():
    asked = ("Say which sort of rock each is:", "- basalt", "- slate")
    reviewed = material(*ROCKS, "# Exercises", *asked, "Answer: (a) igneous; (b) metamorphic")
    (question,) = (q for q in practice_paper(None, [reviewed], 0).questions if q.by_authors)
    assert question.prompt.endswith("is:\n(a) basalt\n(b) slate")


@pytest.mark.parametrize("seed", range(4))
def test_no_slot_of_a_check_rests_on_the_sentence_of_another(seed):
    plan = plan_paper(Blueprint(2, 1, 0, written=1), [material(*ROCKS)], Random(seed))
    quoted = [one.text for slot in plan for one in slot.question.evidence]
    assert len(plan) == 3
    assert len(quoted) == len(set(quoted))


def test_a_check_is_shorter_rather_than_lean_on_a_figure():
    leaning = (
        f"In the figure, the Varga Quarry lies beside {place} and its old stone bridge."
        for place in ("Askdale", "Holtby", "Finnmoor", "Oakes Cross", "Pike End")
    )
    plan = plan_paper(Blueprint(9, 0, 0, written=0), [material(*ROCKS, *leaning)], Random(0))
    assert 3 <= len(plan) < 9
    assert not [prompt for prompt in prompts(plan) if "figure" in prompt]


def test_a_check_is_shorter_rather_than_padded_with_gaps_in_the_bare_text():
    chatter = "Collectors visit the quarry on Sundays, and the quarry sells tea to collectors. "
    plan = plan_paper(Blueprint(5, 4, 0, 2), [material(*ROCKS[:2], chatter * 3)], Random(0))
    assert 4 <= len(plan) < 9
    assert not [one for one in plan if "quarry" in f"{one.question.prompt} {one.question.answer}"]


def test_a_mathematical_definition_is_keyed_whole_and_an_aside_is_no_concept():
    stated = [
        "Definition 1. A fraction a/b is *reduced* if gcd(a, b) = 1 holds.",
        "Definition 2. An integer n is *even* if n = 2k for some integer k.",
        "Definition 3. An integer n is *square* if n = k² for some integer k.",
        "Definition 4. An integer n > 1 is *composite* if n = ab for some a, b < n.",
    ]
    aside = "In our example the *first guess* is a number that we picked from a hat."
    chapter = Taught(0, material(*stated, aside, title="Integers"))
    keys = {slot.question.answer for slot in explanations(chapter, examples_in(chapter))}
    assert keys == {line.partition(". ")[2].replace("*", "") for line in stated}

    even, anew = key_of("even"), "said of an integer that two divides"
    book = material(*stated, title="Integers")
    book = replace(book, outline=corrected(book.outline, {even: Correction(even, definition=anew)}))
    chapter = Taught(0, book)
    asked = [f"{one.prompt} {one.answer}" for one in practice_paper(None, [book], 0).questions]
    keys = [slot.question.answer for slot in explanations(chapter, examples_in(chapter))]
    assert f"Even: {anew}." in keys
    assert not [said for said in (*asked, *keys) if "2k" in said]


def test_slides_define_with_a_colon_the_words_that_they_keep_using():
    uses = [f"- Each {when} the leader sends a beat" for when in ["second", "hour", "day", "week"]]
    filler = [
        f"- Point {word} of the talk" for word in ["one", "two", "three", "four", "five", "six"]
    ] * 3
    lines = "- Leader: the server that handles all clients", "- Result: fewer lost writes at night"
    concepts = material(*lines, *uses, *filler).outline.concepts
    assert [one.term for one in concepts if one.marked] == ["Leader"]


def test_a_second_paper_asks_other_questions():
    small, rocks = Blueprint(2, 1, 0, written=1), [material(*ROCKS)]
    first = plan_paper(small, rocks, Random(0))
    second = plan_paper(small, rocks, Random(0), [slot.question for slot in first])
    assert set(prompts(first)).isdisjoint(prompts(second))


def test_a_dropped_concept_is_never_asked_and_a_corrected_one_is_asked_anew():
    rocks, fossil, magma = material(*ROCKS), key_of("fossil"), key_of("magma")
    corrections = {
        fossil: Correction(fossil, dropped=True),
        magma: Correction(magma, definition="melted stone that has yet to reach the surface"),
    }
    rocks = replace(rocks, outline=corrected(rocks.outline, corrections))
    questions = [slot.question for slot in plan_paper(Blueprint(6, 4, 0, 2), [rocks], Random(0))]
    assert not [q for q in questions if "fossil" in f"{q.prompt} {q.options}".lower()]
    on_magma = [f"{q.prompt} {q.answer}" for q in questions if magma in [t.key for t in q.concepts]]
    assert on_magma
    assert all("elted stone that has yet" in said for said in on_magma)


@pytest.mark.parametrize(
    ("answer", "seen"),
    [
        ("The dam TRAPPED all the sediments.", True),
        ("Dams starve a delta.", False),
        ("A trapezium.", False),
        ("", False),
    ],
)
def test_a_point_is_seen_by_key_words_that_the_question_does_not_show(answer, seen):
    key = "Dams starve a delta because they trap sediment upstream."
    (point,) = points_of([key], "Explain why dams starve a delta.", language_of(key))
    assert point.is_in(answer) is seen


def test_a_textbook_fills_two_different_midterms_from_its_outlines():
    book = materials_of(shared_file("samples/textbook/psychology.md"))[1:]
    book = [replace(one, outline=outline_of(one.chapter)) for one in book]
    first = practice_paper(Options(Preset.MIDTERM), book, 0)
    second = practice_paper(Options(Preset.MIDTERM), book, 0, first.questions)
    for paper in (first, second):
        assert_meets_its_preset(paper)
        assert all(question.points for question in paper.questions if question.format.written)
        assert not [q for q in paper.questions if q.section != "recall" and "___" in q.prompt]
    assert len({q.prompt for q in first.questions} & {q.prompt for q in second.questions}) <= 3


WEATHER = (
    "A *breeze* is a gentle wind that blows from the sea on warm afternoons. A *drizzle* is a fine "
    "rain that falls from low and shallow clouds.",
)


def test_unrelated_concepts_are_only_explained_and_an_open_essay_has_a_sample_key():
    chapters = [Taught(0, material(*ROCKS)), Taught(1, material(*WEATHER, title="Weather"))]
    asked = [slot.question for slot in synthesis.across(chapters)]
    (essay,) = (question for question in asked if question.format == "essay")
    assert [point.text[:12] for point in essay.points] == ["For example:"] * 2
    assert {question.prompt[:11] for question in asked if question != essay} == {"Explain (a)"}


@pytest.mark.parametrize(
    ("term", "sentence"),
    [
        ("boulder", "The term *boulder* is a loose one and can refer to stones of many sizes."),
        ("schist", "*Schist* is a common type of layered stone."),
        ("weathering", "*Weathering* is the first stage of erosion."),
        ("quartz", "*Quartz* is one of the jeweller's most trusted stones, and sells well."),
        ("granite", "*Granite* is a major source of building stone in the northern counties."),
        ("marble", "*Marble* is a softer stone to carve than the granite of the northern hills."),
        ("hoarding", "*Hoarding*: Others keep every stone and refuse to trade a single one."),
    ],
)
def test_words_that_do_not_say_what_a_term_means_are_no_key(term, sentence):
    chapter = Taught(0, material(*ROCKS, sentence))
    assert key_of(term) in [concept.key for concept in chapter.outline.concepts]
    assert key_of(term) not in [concept.key for concept in chapter.described]


def test_a_passage_is_a_key_only_if_it_brings_its_term_in():
    chapter = Taught(0, material(*ROCKS))
    fossil = replace(chapter.outline.concept("fossil"), definition="", confidence=0)

    def is_key(cloze):
        passage = replace(fossil, cloze=cloze.format(GAP), cloze_confidence=0.9)
        return is_described(passage, chapter.language)

    assert is_key("Mud can keep the shape of a bone for ages, in what is called a {}.")
    assert not is_key("Many towns have banned the sale of any {} found on their beaches.")


def test_a_key_stops_before_the_definition_of_the_next_term():
    pair = (
        "*Active volcanoes* are mountains that still erupt. "
        "*Extinct volcanoes* are mountains that never erupt."
    )
    (slot,) = differences(Taught(0, material(pair)))
    assert slot.question.answer.split("\n") == pair.replace("*", "").replace(". ", ".|").split("|")


def test_a_thing_is_not_told_apart_from_what_it_is_said_to_be():
    lines = (
        "*Salt marshes* are wetlands where grasses root in mud that each tide covers.",
        "Salt marshes are often *nursery marshes*, meaning that young fish shelter in the mud.",
    )
    chapter = Taught(0, material(*lines))
    assert len(chapter.described) == 2
    assert not list(differences(chapter))


@pytest.mark.parametrize(
    ("name", "later"),
    [
        ("the Varga Republic", "In the Varga Republic, the sun stays up for only six hours a day."),
        ("Maren Holt", "Farmers and Piet Holt dug a canal to the far coast. Few knew Maren Holt."),
    ],
)
def test_neither_a_place_nor_a_namesake_is_followed_through_two_chapters(name, later):
    first = (
        f"{name[0].upper()}{name[1:]} established a survey of all the springs and wells in the "
        f"land. Many praised {name}, and few blamed {name}."
    )
    chapters = [Taught(0, material(first)), Taught(1, material(later, title="Seasons"))]
    casts = [(chapter, figures.figures_in(chapter)) for chapter in chapters]
    assert casts[0][1]
    assert not list(figures.traced(casts))
