"""Builds the ready decks, in the learner's language, from `tables/` and CLDR's country names.

A table is tab-separated. Its first line names the columns, and a line that opens with "#" starts
a lesson. In a cell, what follows ";" is accepted as an answer but not shown, and " / " parts
answers that are all shown. A cell that shows nothing makes no card.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import resources
from typing import NamedTuple, TypeAlias

from core.engine.text import bold, dim, lines, text, unaccented
from core.engine.wording import phrase
from core.study.cards.card import SUBDECK, Content, DeckOptions, Side
from core.study.cards.drafts import CardDraft, NoteDraft

LANGUAGES = ("en", "es", "ru", "pt")  # those that a deck can be built in

_TWIN_FLAGS = {"RO": "TD", "TD": "RO", "ID": "MC", "MC": "ID"}  # alike at the size of an emoji
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ"))}
_STRESS = "\u0301"
_NOT_THE_WORD = re.compile(r"^(?:(?:to|el|la|los|las|os?|as?|les?|der|die|das|il|lo|i|gli) |l')")
_ASIDE = re.compile(r" ?\(.*\)")
_FLAG_A = ord("🇦") - ord("A")

Row: TypeAlias = dict[str, str]
Lessons: TypeAlias = Iterator[tuple[str, list[Content]]]


class Lesson(NamedTuple):
    """A table's rows, under the cells of the line that started them."""

    heading: list[str]
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class ReadyDeck:
    """A deck that the program can build. Speakers of `own_language` are not offered it."""

    key: str
    icon: str
    about: str
    credit: str
    lessons: Callable[[str], Lessons]
    own_language: str = ""
    # Nobody types a flag, and two letters have nothing to do with each other.
    options: DeckOptions = DeckOptions(teach=True, styles=False)

    def title(self, language: str) -> str:
        return _label(self.key, language)


@cache
def notes_of(deck: ReadyDeck, language: str) -> tuple[NoteDraft, ...]:
    """Each lesson is a subdeck, whose number keeps it in its place among the others."""
    notes = []
    for number, (lesson, contents) in enumerate(deck.lessons(language), 1):
        name = f"{deck.title(language)}{SUBDECK}{number:02} {lesson}"
        for content in contents:
            subject = content.front.plain.partition("\n")[0]
            guid = f"discover:{deck.key}:{language}:{subject}"
            notes.append(NoteDraft((CardDraft(name, content),), guid))
    return tuple(notes)


@cache
def table(name: str) -> list[Lesson]:
    file = resources.files(__package__).joinpath("tables", f"{name}.tsv")
    columns, *body = (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines())
    lessons = [Lesson([], [])]
    for cells in body:
        if cells[0].startswith("#"):
            lessons.append(Lesson([cells[0][2:], *cells[1:]], []))
        else:
            lessons[-1].rows.append(defaultdict(str, zip(columns, cells, strict=False)))
    return [lesson for lesson in lessons if lesson.rows]


@cache
def _by_code(name: str) -> dict[str, Row]:
    return {row["code"]: row for lesson in table(name) for row in lesson.rows}


def _label(code: str, language: str) -> str:
    return _by_code("labels")[code][language]


def _shown(cell: str) -> str:
    return cell.partition(";")[0]


def _answers(cell: str) -> list[str]:
    return [answer for answer in re.split(";| / ", cell) if answer]


def _card(subject: str, question: str, cell: str, remark: str = "") -> Content:
    front, answer = lines(bold(subject), dim(question)) if question else text(subject), _shown(cell)
    accepted = tuple(other for other in dict.fromkeys(_answers(cell)) if other != answer)
    return Content(Side(front), Side(text(answer)), answer, Side(text(remark)), accepted=accepted)


def _country(code: str, language: str) -> str:
    """The cell of a country or a region: CLDR's name, unless people type others."""
    from babel import Locale  # late, since few turns need it

    own = _by_code("countries").get(code)
    return own[language] if own else str(Locale(language).territories[code])


def _flag(code: str) -> str:
    return "".join(chr(_FLAG_A + ord(letter)) for letter in code)


def _flags(language: str) -> Lessons:
    def card(code: str) -> Content:
        cell, remark = _country(code, language), ""
        if code in _TWIN_FLAGS:
            twin = _country(_TWIN_FLAGS[code], language)
            cell = f"{cell};{twin}"
            remark = _label("twin flag", language).format(country=_shown(twin))
        return _card(_flag(code), _label("ask flag", language), cell, remark)

    for (region,), rows in table("capitals"):
        yield _country(region, language), [card(row["code"]) for row in rows]


def _capitals(language: str) -> Lessons:
    def card(code: str, cell: str) -> Content:
        subject = f"{_flag(code)} {_shown(_country(code, language))}"
        remark = _label("several capitals", language) if " / " in cell else ""
        return _card(subject, _label("ask capital", language), cell, remark)

    for (region,), rows in table("capitals"):
        cards = [card(row["code"], row[language]) for row in rows if row[language]]
        yield _country(region, language), cards


def _elements(language: str) -> Lessons:
    question, last = _label("ask element", language), 0
    remark = _label("atomic number", language)
    for _, rows in table("elements"):
        first, last = last + 1, last + len(rows)
        cards = [
            _card(row["code"], question, row[language], remark.format(number=number))
            for number, row in enumerate(rows, first)
        ]
        yield _label("element range", language).format(first=first, last=last), cards


def _letters(name: str, language: str, script: dict[int, int] | None = None) -> Lessons:
    """Letters to be written in Latin ones or, if the table has no such column, to be named."""

    def card(row: Row) -> Content:
        letter = row["code"].translate(script or {})
        remark = _label(letter, language) if letter in _by_code("labels") else row["example"]
        question = _label("ask sound" if row["latin"] else "ask name", language)
        return _card(letter, question, row["latin"] or row[language], remark)

    for (heading,), rows in table(name):
        yield heading.translate(script or {}), [card(row) for row in rows]


def _words(foreign: str, language: str) -> Lessons:
    """A card for each word, which shows every meaning that the table has for it.

    A word that is spelt as its meaning is would give its answer away, so it makes no card.
    """
    meanings: defaultdict[str, list[str]] = defaultdict(list)
    further: defaultdict[str, list[str]] = defaultdict(list)
    for row in _by_meaning(language):
        meanings[_shown(row[foreign])].append(row[language].replace(_STRESS, ""))
        for word in row[foreign].split(";")[1:]:
            further[word] += _answers(row[language].replace(_STRESS, ""))

    def card(word: str) -> Content:
        cells = meanings.pop(word)
        shown = " / ".join(dict.fromkeys(filter(None, map(_shown, cells))))
        others = further[_ASIDE.sub("", word).replace(_STRESS, "")]
        content = _card(word, "", ";".join((shown, *cells, *others)))
        return replace(content, front=Side(text(re.sub(r"\[(.+)]", r" (\1)", word))))

    for heading, rows in table("words"):
        words = dict.fromkeys(_shown(row[foreign]) for row in rows if _shown(row[language]))
        cards = [card(word) for word in words if word and word in meanings]
        if cards := [content for content in cards if not _gives_itself_away(content)]:
            yield heading[LANGUAGES.index(language)], cards


def _by_meaning(language: str) -> Iterator[Row]:
    return (row for lesson in table("words") for row in lesson.rows if row[language])


def _gives_itself_away(content: Content) -> bool:
    answers = {_bare(answer) for answer in (content.answer, *content.accepted)}
    return any(_bare(word) in answers for word in _answers(content.front.plain))


def _bare(word: str) -> str:
    """A word without its article, accents and notes."""
    return unaccented(_NOT_THE_WORD.sub("", _ASIDE.sub("", word)).casefold())


def _script(key: str, icon: str, about: str, name: str = "", own_language: str = "") -> ReadyDeck:
    lessons = partial(_letters, name or key, script=_TO_KATAKANA if key == "katakana" else None)
    return ReadyDeck(key, icon, about, _WRITTEN, lessons, own_language)


def _vocabulary(key: str, code: str, icon: str, about: str) -> ReadyDeck:
    return ReadyDeck(
        key,
        icon,
        about,
        _WRITTEN,
        partial(_words, code),
        code,
        DeckOptions(teach=True, language=code),
    )


_WRITTEN = phrase("Written by a language model.")
_FROM_CLDR = phrase(
    "Built from Unicode's flags and country names, with further names by a language model."
)

READY = (
    ReadyDeck("flags", "🚩", phrase("195 countries, region by region."), _FROM_CLDR, _flags),
    ReadyDeck("capitals", "🌍", phrase("Capital cities, region by region."), _WRITTEN, _capitals),
    ReadyDeck("elements", "🧪", phrase("All 118, from their symbols."), _WRITTEN, _elements),
    _script("hiragana", "🌸", phrase("The first script of Japanese."), "kana"),
    _script("katakana", "🗾", phrase("The Japanese script for borrowed words."), "kana"),
    _script("hangul", "🏯", phrase("The Korean alphabet, and first syllables.")),
    _script("cyrillic", "🪆", phrase("The 33 letters of Russian."), own_language="ru"),
    _vocabulary("english", "en", "🇬🇧", phrase("About 300 everyday words.")),
    _vocabulary("spanish", "es", "🇪🇸", phrase("About 300 everyday words.")),
    _vocabulary("french", "fr", "🇫🇷", phrase("About 300 everyday words.")),
    _vocabulary("german", "de", "🇩🇪", phrase("About 300 everyday words.")),
    _vocabulary("italian", "it", "🇮🇹", phrase("About 300 everyday words.")),
    _vocabulary("portuguese", "pt", "🇧🇷", phrase("About 300 everyday words, as in Brazil.")),
    _vocabulary("japanese", "ja", "🇯🇵", phrase("About 300 everyday words. Learn the kana first.")),
    _vocabulary("russian", "ru", "🇷🇺", phrase("About 300 everyday words. Learn Cyrillic first.")),
    _script("greek", "🏛", phrase("The 24 letters that maths and science use.")),
)
