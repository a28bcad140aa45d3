"""The words after `/assign`: cards as after `/round`, chapters of a reading, or an exam."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.classes.store import ASSIGNMENTS
from core.classes.work import Kind
from core.dialogs.readings import named
from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.turn import Turn
from core.study.cards.card import SUBDECK, Deck, Owner
from core.study.cards.selection import Selection, take_filters
from core.study.cards.store import DECKS
from core.study.people.group_services import GROUP_SERVICES
from core.study.people.groups import Group
from core.study.readings.numbering import numbering_of
from core.study.readings.store import SHELF, Reading, main_matter

MOST_CARDS, MOST_CHAPTERS = 5_000, 50
MAX_WORDS, MAX_TITLE = 500, 100  # characters

NO_DECK = "The class has no deck yet. Add one in /group, under Decks."
NO_READING = "The class has no reading yet. Add one in /group, under Readings."

_EXAM = re.compile(r"(?:an? |the )?(?:exam|quiz|midterm|final)\b", re.IGNORECASE)
_NUMBERS = r"[0-9]{1,5}(?:(?: ?[-–,] ?| to |,? and | )[0-9]{1,5})*"
_CHAPTERS = re.compile(
    rf"(?:read )?(?P<before>.*?) ?(?P<word>\b(?:chapters?|chs?\.?) ?)?(?P<numbers>{_NUMBERS})"
    r"(?: (?:of|in) (?P<after>.+))?",
    re.IGNORECASE,
)
_SPAN = re.compile(r"([0-9]+)(?:(?: ?[-–] ?| to )([0-9]+))?", re.IGNORECASE)
_FILLER = re.compile(r"^cards? (?=[0-9])|(?<= )cards? (?=[0-9])|\bdeck:[0-9]+", re.IGNORECASE)
_RANGE = re.compile(r"(?<!\S)([0-9]+)(?: [-–] ?|[-–] | to | through )([0-9]+)(?!\S)", re.IGNORECASE)
_LESSON = re.compile(r"\blesson[: ] ?[0-9]+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Request:
    """Cards or chapters, under the name that they keep in the gradebook."""

    kind: Kind
    title: str
    item_ids: Sequence[int]
    deck_id: int | None = None  # the top deck of the cards


def decks_of(group: Group, turn: Turn) -> list[Deck]:
    return turn.use(DECKS).owned_by(Owner(group_id=group.id))


def readings_of(group: Group, turn: Turn) -> list[Reading]:
    return turn.use(SHELF).owned_by([Owner(group_id=group.id)])


def exam_words(words: str, group: Group, turn: Turn) -> str | None:
    """The words for `/groupexam`, or None unless an exam is meant. A deck's name wins."""
    if not (found := _EXAM.match(words)) or _begins_with_deck(words, decks_of(group, turn)):
        return None
    if _LESSON.search(words):
        cards = words[found.end() :].strip().removeprefix("on ")
        return f"{found[0]} {turn.use(GROUP_SERVICES).select(group, cards, turn).args}"
    return words


def read_request(words: str, group: Group, turn: Turn) -> Request:
    if len(words) > MAX_WORDS:
        raise Refusal(f"That is over {MAX_WORDS} characters. Send /assign alone for buttons.")
    decks, readings = decks_of(group, turn), readings_of(group, turn)
    if not _begins_with_deck(words, decks):
        found = _CHAPTERS.fullmatch(words)
        title = found["before"] or found["after"] or "" if found else ""
        if found and (found["word"] or (named(title, readings) and (title or not decks))):
            return _chapters(title, found["numbers"], readings, turn)
        whole = re.sub("(?i)^read ", "", words)
        if named(whole, readings) and not any(whole.casefold() in d.name.casefold() for d in decks):
            return _chapters(whole, "", readings, turn)
    return _cards(words, group, decks, turn)


def _begins_with_deck(words: str, decks: Sequence[Deck]) -> bool:
    names = {name for deck in decks for name in (deck.name, deck.name.rpartition(SUBDECK)[2])}
    if "chapter" in words.casefold():  # as in "Biology chapter 2", where a deck has the book's name
        return words.casefold() in {name.casefold() for name in names}
    return any(f"{words} ".casefold().startswith(f"{name} ".casefold()) for name in names)


def _cards(words: str, group: Group, decks: Sequence[Deck], turn: Turn) -> Request:
    if not decks:
        raise Refusal(NO_DECK)
    shown = " ".join(_FILLER.sub("", words).split())
    if not any(shown.casefold() in deck.name.casefold() for deck in decks):
        shown = _RANGE.sub(r"\1-\2", shown)
    by_id = take_filters(words)[0].deck_id
    selection = turn.use(GROUP_SERVICES).select(
        group, f"deck:{by_id} {shown}" if by_id else shown, turn
    )
    if selection.missed or selection.mark:
        raise Refusal("Those differ for each member. Name a deck, a lesson, a tag or a range.")
    chosen = selection.decks(decks)
    tops = [top for top in decks if SUBDECK not in top.name and any(map(top.holds, chosen))]
    if len(tops) > 1:
        raise Refusal(f"Say which deck, as in /assign {clip(tops[0].name, 40)} 1-20 by friday.")
    whole = selection in (Selection(), Selection(tops[0].id))  # then only what is released
    deck_ids = [deck.id for deck in chosen]
    card_ids = turn.use(ASSIGNMENTS).matching(deck_ids, selection, MOST_CARDS + 1, held=not whole)
    if not card_ids:
        raise Refusal(f"“{clip(tops[0].title, 40)}” has no such cards. Nothing was set.")
    if len(card_ids) > MOST_CARDS:
        raise Refusal(f"That is over {MOST_CARDS:,} cards. Set a lesson or a range at a time.")
    names_deck = take_filters(_LESSON.sub("", shown))[1]
    deck = next((deck for deck in decks if deck.id == by_id), tops[0])
    title = shown if names_deck else f"{deck.title} {shown}"
    return Request(Kind.CARDS, clip(title, MAX_TITLE), card_ids, tops[0].id)


def _chapters(title: str, numbers: str, readings: Sequence[Reading], turn: Turn) -> Request:
    if not readings:
        raise Refusal(NO_READING)
    if len(found := named(title, readings)) != 1:
        example = f"/assign {clip((found or readings)[0].title, 40)} chapter 1 by friday"
        raise Refusal(f"Say which of the class's readings, as in {example}.")
    contents, numbering = turn.use(SHELF).contents(found[0].id), numbering_of(found[0].id, turn)
    spans = [sorted((int(first), int(last or first))) for first, last in _SPAN.findall(numbers)]
    ends = [(numbering.find(first), numbering.find(last)) for first, last in spans]
    places = [range(first.number, last.number + 1) for first, last in ends if first and last]
    if len(places) < len(spans):
        book = clip(found[0].title, 40)
        raise Refusal(f"The chapters of “{book}” are {numbering.first} to {numbering.last}.")
    wanted = [one for one in contents if any(one.number in span for span in places)]
    if not all(map(numbering.has_number, wanted)):
        numbers = ", ".join(map(numbering.short_name, wanted))
    chapter_ids = [one.id for one in wanted or main_matter(contents)]
    if len(chapter_ids) > MOST_CHAPTERS:
        raise Refusal(f"That is over {MOST_CHAPTERS} chapters. Set fewer at a time.")
    which = f"{'chapters' if wanted[1:] else 'chapter'} {numbers}" if wanted else ""
    return Request(
        Kind.CHAPTERS, clip(f"{clip(found[0].title, 60)} {which}", MAX_TITLE), chapter_ids
    )
