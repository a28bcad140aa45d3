"""What holds for every card of the ready decks."""

import re
import unicodedata
from collections import Counter

import jaconv
import pytest
from babel import Locale
from unicode_rbnf import RbnfEngine

from core.discover.ready import LANGUAGES, READY, notes_of, table
from core.review.styles import backwards
from core.study.cards.expected_answer import expected_for
from core.study.grading import DeckContext, Verdict, grade

DECKS = {deck.key: deck for deck in READY}


def cards(key, language="en"):
    """By the first line of the front."""
    contents = (note.cards[0].content for note in notes_of(DECKS[key], language))
    return {content.front.plain.partition("\n")[0]: content for content in contents}


def is_right(content, typed):
    context = DeckContext(accepted=content.accepted, question=content.front.plain)
    return grade(expected_for(content), typed, context, doubt=False).verdict is Verdict.RIGHT


def offered(language):
    return [deck for deck in READY if deck.own_language != language]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_deck_has_lessons_and_no_front_twice_or_with_its_answer(language):
    assert len(offered(language)) >= 12
    for deck in offered(language):
        notes, by_front = notes_of(deck, language), cards(deck.key, language)
        lessons = Counter(note.cards[0].deck for note in notes)
        assert len(by_front) == len(notes) == len({note.guid for note in notes})
        assert list(lessons) == sorted(lessons)
        assert len(lessons) >= 3
        assert max(lessons.values()) <= 25
        for front, content in by_front.items():
            assert content.answer
            assert not re.search(rf"(?i)(?<![\w']){re.escape(content.answer)}\b", front), front


def test_the_decks_are_complete():
    sizes = {deck.key: len(cards(deck.key)) for deck in offered("en")}
    assert (sizes["flags"], sizes["elements"], sizes["cyrillic"], sizes["greek"]) == (
        195,
        118,
        33,
        24,
    )
    assert sizes["hiragana"] == sizes["katakana"] == 104
    assert min(sizes[deck.key] for deck in offered("en") if deck.options.styles is None) >= 300


@pytest.mark.long
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_answer_of_every_card_is_right_when_typed(language):
    refused = [
        (front, typed)
        for deck in offered(language)
        for front, content in cards(deck.key, language).items()
        for typed in (*content.answer.split(" / "), *content.accepted)
        if not is_right(content, typed.lower())
    ]
    assert refused == []


@pytest.mark.parametrize(
    ("key", "language", "front", "right", "wrong"),
    [
        ("flags", "en", "🇺🇸", "usa", "Liberia"),
        ("flags", "en", "🇹🇩", "Romania", "Mali"),
        ("flags", "ru", "🇿🇦", "ЮАР", "Намибия"),
        ("capitals", "en", "🇧🇴 Bolivia", "la paz", "Lima"),
        ("capitals", "pt", "🇷🇺 Rússia", "moscou", "Minsk"),
        ("elements", "en", "Al", "aluminum", "argon"),
        ("elements", "es", "W", "tungsteno", "estaño"),
        ("katakana", "en", "シ", "si", "tsu"),
        ("hangul", "en", "ㄹ", "l", "n"),
        ("cyrillic", "en", "Н н", "n", "h"),
        ("spanish", "en", "esperar", "hope", "spare"),
        ("spanish", "en", "la mujer", "wife", "man"),
        ("french", "en", "la fille", "daughter", "son"),
        ("french", "en", "l'argent (m.)", "silver", "gold"),
        ("russian", "es", "рука́", "brazo", "pierna"),
        ("english", "ru", "dog", "собака", "кошка"),
        ("english", "pt", "dog", "cachorro", "gato"),
        ("japanese", "en", "犬 (いぬ)", "a dog", "inu"),
    ],
)
def test_what_people_type_is_graded_fairly(key, language, front, right, wrong):
    content = cards(key, language)[front]
    assert is_right(content, right)
    assert not is_right(content, wrong)


@pytest.mark.parametrize(
    ("key", "front", "typed"),
    [
        ("japanese", "食べ物 (たべもの)", "tabemono"),
        ("japanese", "お茶 (おちゃ)", "おちゃ"),
        ("russian", "соба́ка", "собака"),
        ("french", "l'eau (f.)", "eau"),
        ("spanish", "ser / estar", "estar"),
    ],
)
def test_a_word_that_is_asked_backwards_can_be_typed(key, front, typed):
    assert is_right(backwards(cards(key)[front]), typed)


def test_letters_agree_with_jaconv_and_with_unicodes_names():
    for key in ("hiragana", "katakana"):
        for kana, content in cards(key).items():
            assert jaconv.kana2alphabet(jaconv.kata2hira(kana)) in (
                content.answer,
                *content.accepted,
            )
    for letter, content in cards("greek").items():
        name = unicodedata.name(letter[0]).split()[-1].lower()
        assert content.answer == name.replace("lamda", "lambda")
    for letter, content in cards("hangul").items():
        kind, name = unicodedata.name(letter).lower().split()[1:]
        if kind == "syllable":  # Unicode spells a final consonant as it does an initial one
            spelt = re.sub("(?<!n)g$", "k", re.sub("b$", "p", name))
            assert content.answer == spelt.replace("c", "ch")


def test_numbers_and_weekdays_agree_with_cldr():
    words = {row["en"].split(";")[0]: row for lesson in table("words") for row in lesson.rows}
    numbers = {cell[1]: row for row in words.values() if (cell := re.search(r";(\d+)", row["en"]))}
    assert len(numbers) == 17
    for language in ("es", "ru", "pt", "fr", "de", "it", "ja"):
        speller = RbnfEngine.for_language(language)
        for number, row in numbers.items():
            word = re.split(r"[;\[]", row[language])[0].replace("\u0301", "")
            assert speller.format_number(int(number)).text.endswith(word)
        days = Locale(language).days["format"]["wide"]
        for day, name in Locale("en").days["format"]["wide"].items():
            assert days[day] in words[name][language].replace("\u0301", "")
