from random import Random

import pytest

from core.engine.text import bold, code, text
from core.study.prose.analysis import analyse
from core.study.prose.sentences import LONGEST
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind


def analysed(*paragraphs, kind=ParagraphKind.PROSE):
    return analyse(Chapter("One", tuple(Paragraph(text(item), kind) for item in paragraphs)))


def test_sentences_are_verbatim_bounded_and_lose_no_word():
    pieces = ["Mr. Finn", "ran", "“Stop!”", "e.g.", ".", "?", "\n", '"', "水。", "(a", "3.14", "é́"]
    chance = Random(3)
    for _ in range(60):
        paragraph = " ".join(chance.choices(pieces, k=chance.randint(1, 400)))
        found = [sentence.text for sentence in analysed(paragraph).sentences]
        assert all(sentence in paragraph and len(sentence) <= LONGEST for sentence in found)
        assert sum(sentence.count("ran") for sentence in found) == paragraph.count("ran")


def test_a_long_speech_is_split_and_known_to_be_spoken():
    sentences = analysed("“" + "The harvest failed again this year. " * 11 + "It is so.”").sentences
    assert len(sentences) == 12
    assert all(sentence.spoken for sentence in sentences)


def test_code_holds_no_sentences():
    assert not analysed("x = 1. Then y.", kind=ParagraphKind.CODE).sentences


@pytest.mark.parametrize(
    ("sentence", "language", "term"),
    [
        ("An isotope is a form of an element with extra neutrons.", "en", "isotope"),
        ("Inflation (or price growth) refers to a general rise in prices.", "en", "Inflation"),
        ("The loss of water from leaves is called transpiration.", "en", "transpiration"),
        ("La célula es la unidad básica de todos los seres vivos.", "es", "célula"),
        ("L'osmose est un passage de l'eau à travers une membrane.", "fr", "osmose"),
        ("Die Zelle ist die kleinste Einheit, aus der wir aufgebaut sind.", "de", "Zelle"),
        ("Клетка — это наименьшая единица, из которой состоит всё живое.", "ru", "Клетка"),
        ("光合作用是指植物利用阳光制造养分的过程。", "zh", "光合作用"),
        ("光合成とは、植物が光から養分を作る働きのことです。", "ja", "光合成"),
    ],
)
def test_a_definition_is_found_in_its_own_language(sentence, language, term):
    analysis = analysed(sentence)
    assert analysis.language.code == language
    assert [definition.term for definition in analysis.definitions] == [term]


@pytest.mark.parametrize(
    "sentence",
    [
        "This is a thing that everyone should know.",
        "Note: the valve must be shut first.",
        "Copper is a more costly metal than iron.",
        "“A raven is a kind of writing desk,” said the hare.",
    ],
)
def test_a_passing_remark_defines_nothing(sentence):
    assert not analysed(sentence).definitions


def test_a_reason_is_parted_from_its_claim():
    [reason] = analysed("Ice floats on a pond because it is less dense than water.").reasons
    assert (reason.claim, reason.cause) == ("Ice floats on a pond", "it is less dense than water")


def test_terms_are_told_apart_by_kind():
    analysis = analysed(
        "Slowly Mrs. Varga rowed out. She had lived at Tihany since 1902, and the Warden knew it.",
        text(
            "The ferry was late, so the ferry is fined. Run ", code("tally"), " for ", bold("tolls")
        ),
    )
    assert {term.phrase: term.kind for term in analysis.terms} == {
        "Mrs. Varga": "name",
        "Tihany": "place",
        "1902": "year",
        "the Warden": "name",
        "the ferry": "noun",
        "tally": "code",
        "tolls": "noun",
    }


def test_chinese_terms_are_the_longest_recurring_runs():
    analysis = analysed("光合作用需要阳光。植物靠光合作用生长。夜里光合作用停止。")
    assert [term.text for term in analysis.terms] == ["光合作用"]
