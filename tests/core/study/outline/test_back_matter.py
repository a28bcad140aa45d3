"""A glossary or an answer key at a book's end serves its chapters."""

from functools import cache

import pytest

from bot.formats.readings.reader import read_text
from core.study.outline.building import outlines_from
from core.study.outline.structure import Role, back_matter_role
from core.study.outline.types import Basis
from tests.core.feed.player import shelve

BOOK = """
# Chapter 1 Rivers

On soft ground the river swings into a **meander**. It passes no glacier on the way.

## Review Questions

1. Why does a river bend?
2. Where does it drop its silt?

# Chapter 2 Ice

Snow that never melts becomes a **glacier**, and creeps downhill.

## Review Questions

1. What moves the ice?

# Answer Key

## Chapter 1

1. It cuts into the softer bank.
2. At its mouth.

## Chapter 2

1. Its own weight.

# Appendix B: Glossary

**glacier**: a slow river of ice (Chapter 2)

**meander**: a wide bend in a river (p. 12)

**tundra**: a frozen plain without trees
"""


@cache
def outlines():
    chapters = read_text(BOOK, "a.md").chapters
    return outlines_from(chapters[:2], chapters[2:])


def test_a_glossarys_entry_goes_to_the_chapter_that_introduces_its_term():
    listed = [
        {one.term: one.definition for one in outline.concepts if one.basis is Basis.GLOSSARY}
        for outline in outlines()
    ]
    assert listed == [{"meander": "a wide bend in a river"}, {"glacier": "a slow river of ice"}]


def test_each_chapters_questions_get_their_own_answers():
    answers = [[one.answer for one in outline.questions] for outline in outlines()]
    assert answers == [["It cuts into the softer bank.", "At its mouth."], ["Its own weight."]]


@pytest.mark.parametrize(
    ("title", "role"),
    [
        ("Glossary of Terms", Role.GLOSSARY),
        ("Appendix A: Answers to Selected Exercises", Role.QUESTIONS),
        ("B Selected Solutions", Role.QUESTIONS),
        ("Solutions and Mixtures", None),
    ],
)
def test_back_matter_is_known_by_its_title(title, role):
    assert back_matter_role(title) is role


def test_a_key_that_skips_the_even_questions_is_read_by_its_numbers():
    book = (
        "Chapter 1 Rivers\n\nRivers bend on soft ground.\n\nReview Questions\n\n"
        "1. Why does a river bend?\n\n2. Where does it rise?\n\n3. Where does it drop its silt?\n\n"
        "Chapter 2 Ice\n\nIce creeps downhill.\n\n"
    )
    chapters = read_text(book, "a.txt").chapters
    key = "# Answers\n\n## Chapter 1\n\n1. The bank is soft.\n\nSee the map.\n\n3. At its mouth."
    (*_, answers) = read_text(
        f"# Chapter 1\n\nText.\n\n# Chapter 2\n\nText.\n\n{key}", "a.md"
    ).chapters
    (outline,) = outlines_from(chapters[:1], [answers])
    assert [one.answer for one in outline.questions] == ["The bank is soft.", "", "At its mouth."]


async def test_a_stored_chapters_cards_take_their_meanings_from_the_glossary(ada):
    await shelve(ada, *read_text(BOOK, "a.md").chapters)
    await ada.send("/make rivers 1")
    assert "meander\n→ a wide bend in a river" in ada.text
    assert "tundra" not in ada.text
