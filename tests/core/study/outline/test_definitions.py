from random import Random

import pytest

from bot.formats.readings.reader import read_text
from core.exams.cards.notes import pasted
from core.study.outline.building import outline_of
from core.study.outline.grammar import grammar_of
from core.study.outline.keys import holds, key_of
from core.study.outline.types import Basis, Form, Kind
from core.study.prose.gaps import GAP
from core.study.prose.languages import language_of


def concept(notes, term, language=""):
    return outline_of(pasted(notes).chapter, language).concept(key_of(term))


# fmt: off
DEFINED = [
    ("A **levee** is a bank of silt that holds a river in (Ames & Roy, 1999).",
     "a bank of silt that holds a river in"),
    ("**Runoff** refers to water that flows over the ground; we return to it later.",
     "water that flows over the ground"),
    ("The line between two river basins is called a **divide**.",
     "the line between two river basins"),
    ("The **thalweg**, the deepest line of a channel, shifts after each flood.",
     "the deepest line of a channel"),
    ("Wells tap an **aquifer**, which is a layer of rock that holds water.",
     "a layer of rock that holds water"),
    ("**Flooding** occurs when a channel cannot hold its water.",
     "when a channel cannot hold its water"),
    ("When a river takes over the headwaters of another, it is called **piracy**.",
     "when a river takes over the headwaters of another"),
    ("A stream is **perennial** if it flows all through the year.",
     "said of a stream if it flows all through the year"),
    ("The **discharge** of a river is the volume of water that passes each second.",
     "the volume of water that passes each second"),
    ("The **union** A ∪ B is the set of elements that belong to A or B.",
     "the set of elements that belong to A or B"),
    ("An **ephemeral** stream is one that flows only after rain.",
     "one that flows only after rain"),
    ("**Gradualism** is the view that valleys, and thus hills, are made by slow change.",
     "the view that valleys, and thus hills, are made by slow change"),
    ("Geographers call the flat land beside a river a **floodplain**.",
     "the flat land beside a river"),
    ("We define a river’s **load** as the mass of rock that it carries.",
     "the mass of rock that it carries"),
    ("A much debated source is **silt**, or soil carried by running water.",
     "soil carried by running water"),
    ("A **weir** is a low dam across a river (2 m) [20], [21].",
     "a low dam across a river (2 m)"),
    ("The third kind is the **braided river**. A river is braided when bars split its channel.",
     "said of a river when bars split its channel"),
    ("Un **meandro** es una curva que forma un río en el terreno llano.",
     "una curva que forma un río en el terreno llano"),
    ("Ein **Mäander** ist eine Schleife, die ein Fluss in der Ebene bildet.",
     "eine Schleife, die ein Fluss in der Ebene bildet"),
    ("Un **méandre** est une courbe que forme une rivière dans la plaine.",
     "une courbe que forme une rivière dans la plaine"),
]
THIN = [
    ("A **fjord** is a deep inlet. It lies in a valley that a glacier once cut.",
     "a deep inlet; lies in a valley that a glacier once cut"),
    ("The river drops a ridge called a **bar** that splits the channel in two.",
     "a ridge that splits the channel in two"),
    ("The ice melts, leaving a long ridge of gravel called an **esker**.",
     "a long ridge of gravel"),
    ("French peasants who worked a lord’s land were called **villeins**.",
     "French peasants who worked a lord’s land"),
]
# fmt: on


@pytest.mark.parametrize(("sentence", "definition"), THIN)
def test_a_wording_that_may_be_only_a_part_is_no_key_and_its_sentence_is_kept(sentence, definition):
    before, term, after = sentence.split("**")
    found = concept(sentence, term)
    assert (found.definition, found.cloze) == (definition, f"{before}_____{after}")
    assert not found.is_sure


@pytest.mark.parametrize(("sentence", "definition"), DEFINED)
def test_a_marked_term_gets_its_definition(sentence, definition):
    found = concept(sentence, sentence.split("**")[1])
    assert (found.definition, found.marked, found.basis) == (definition, True, Basis.TEXT)
    assert found.is_sure


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("A levee is a bank of silt that holds a river in.", "levee"),
        ("The line between two river basins is called a watershed.", "watershed"),
        ("A tributary is a stream that feeds a larger river.", "tributary"),
        ("La erosión es el desgaste de la roca por el agua y el viento.", "erosión"),
        ("Эрозия — это разрушение горных пород водой и ветром.", "Эрозия"),
        ("侵蚀是指水和风对岩石的破坏过程。", "侵蚀"),
    ],
)
def test_a_term_needs_no_mark(sentence, term):
    found = concept(sentence, term)
    assert found.definition in sentence.replace("The", "the")
    assert found.is_sure


@pytest.mark.parametrize(
    "sentence",
    [
        "**Erosion** is an important topic.",
        "**Erosion** is the opposite of deposition.",
        "**Erosion** is the second kind of change.",
        "**Erosion** is the cause of this problem.",
        "**Erosion** is a sum of the form",
        "Is **erosion** a process that wears rock away?",
        "They studied **erosion**, the soil, and the weather of the valley.",
        "**Erosion** is the erosion of rock by water.",
        "**Erosion** is the simplest kind of change that a valley undergoes.",
        "**Erosion** is a recent concern of the farmers in the valley.",
        "He blamed **erosion**, a conclusion that was soon confirmed by others.",
        "Then comes **erosion** (meaning a gnawing away in old books).",
        "Each of the stages is called **erosion**.",
        "**Erosion** can be thought of as a tax on a hill.",
        "The loss of soil results in what he referred to as **erosion**.",
        "The second survey deals with the loss of soil, also known as **erosion**.",
        "We turn to **erosion**. The erosion rate is the depth of soil that is lost in a year.",
        "We turn to **erosion**. Dunes show this erosion—a sight for the tourists of the coast.",
        "Living with a flood, an **erosion**, or a drought brings hardship to the farms of a town.",
    ],
)
def test_what_is_no_definition_is_not_sure(sentence):
    assert not concept(sentence, "erosion").is_sure


@pytest.mark.parametrize("term", ["table salt", "step function", "promissory note"])
def test_a_term_may_hold_a_word_that_is_also_a_label(term):
    notes = f"A **{term}** is a thing that traders once kept in a dry cellar."
    assert concept(notes, term).is_sure


@pytest.mark.parametrize("label", ["Table 2.1", "Step two", "Part IV", "Historical note", "Aside"])
def test_a_label_is_no_term(label):
    assert not concept(f"**{label}**: a thing that traders once kept in a dry cellar.", label)


def test_a_phrase_that_only_looks_defined_is_no_concept():
    notes = "The main reason is the slope of the land. The result is a valley with steep sides."
    assert outline_of(pasted(notes).chapter).concepts == ()


def test_a_clause_beside_an_unmarked_phrase_is_no_key():
    found = concept("In solifluction, wet soil creeps down a frozen slope.", "solifluction")
    assert not (found and found.is_sure)


def test_a_word_list_keeps_a_letter_and_an_entry_that_repeats_its_term():
    tools = ["cut", "tee", "seq", "cal", "env", "nl", "bc", "toe"]
    lines = [f"{tool}: does job number {n} on files" for n, tool in enumerate(tools)]
    notes = "\n\n".join([*lines, "w: shows who is logged in", "column: sets text in columns"])
    assert concept(notes, "w").definition == "shows who is logged in"
    assert concept(notes, "column").definition == "sets text in …"


def test_other_names_the_class_and_the_kind_are_kept():
    found = concept(
        "**Mass wasting (MW)**, also called slumping, is the movement of soil down a slope.",
        "mass wasting",
    )
    assert (found.term, set(found.aliases)) == ("mass wasting", {"MW", "slumping"})
    assert found.parent == "movement"
    assert (found.kind, found.form) == (Kind.PROCESS, Form.NOUN)


def test_a_term_that_is_only_named_has_a_cloze_with_what_it_leans_on():
    found = concept(
        "A bend is cut off and holds still water. This is known as an **oxbow**.", "oxbow"
    )
    assert found.cloze == f"A bend is cut off and holds still water. This is known as an {GAP}."
    assert not found.definition


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Stimulus", "stimuli"),
        ("short-term memory", "Short term memories"),
        ("mnemonic device", "mnemonic devices"),
        ("matrix", "matrices"),
        ("teoría", "teorías"),
        ("ion metálico", "iones metálicos"),
    ],
)
def test_spellings_of_a_term_share_a_key(one, other):
    assert key_of(one) == key_of(other)


def test_different_terms_do_not():
    terms = ["monarch", "monarchy", "C", "C++", "mitosis", "meiosis", "class", "clause"]
    assert len(set(map(key_of, terms))) == len(terms)


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_words_break_no_promise(seed):
    chance, words = Random(seed), " ".join(sentence for sentence, _ in DEFINED[:13]).split()
    pieces = (" ".join(words[at : at + 5]) for at in chance.choices(range(len(words)), k=120))
    source = "# Rivers\n\n" + "".join(
        one + chance.choice([" ", " ", ". ", "\n\n"]) for one in pieces
    )
    chapter = read_text(source, "rivers.md").chapters[0]
    outline = outline_of(chapter)
    keys = [one.key for one in outline.concepts]
    assert keys
    assert len(set(keys)) == len(keys)
    for one in outline.concepts:
        assert not holds(one.definition, one.term)
        assert not holds(one.cloze, one.term)
        assert 0 <= one.confidence <= 1
        assert all(one.key not in outline.concept(key).builds_on for key in one.builds_on)
        assert all(said.text in chapter.paragraphs[said.paragraph].plain for said in one.passages)


def test_a_phrase_does_not_end_inside_a_condition_that_interrupts_it():
    grammar = grammar_of(language_of("", "en"))
    phrase = "rules that, if all crews followed them, would keep every ship safe"
    assert grammar.up_to_comma(phrase, interrupts=False) == phrase
