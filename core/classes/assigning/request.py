"""The words after `/assign`: cards as after `/round`, chapters of a reading, or an exam."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from core.classes.assigning import patterns
from core.classes.store import ASSIGNMENTS
from core.classes.work import Kind
from core.dialogs.readings import named
from core.engine.errors import Refusal
from core.engine.language import current_language, speaking
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import phrase, synonyms, tr
from core.study.cards.card import SUBDECK, Deck, Owner
from core.study.cards.lessons import lesson_pattern
from core.study.cards.selection import Selection, take_filters
from core.study.cards.store import group_decks
from core.study.people.group_services import GROUP_SERVICES
from core.study.people.groups import Group
from core.study.readings.numbering import numbering_of
from core.study.readings.store import SHELF, Reading, main_matter
from core.study.time.dates import When, read_date, split_date

MOST_CARDS, MOST_CHAPTERS = 5_000, 50
MAX_WORDS, MAX_TITLE = 500, 100  # characters

NO_DECK = phrase("The class has no deck yet. Add one in /group, under Decks.")
NO_READING = phrase("The class has no reading yet. Add one in /group, under Readings.")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Request:
    """Cards or chapters, under the name that they keep: the English words that set them."""

    kind: Kind
    title: str
    item_ids: Sequence[int]
    deck_id: int | None = None  # the top deck of the cards


def readings_of(group: Group, turn: Turn) -> list[Reading]:
    return turn.use(SHELF).owned_by([Owner(group_id=group.id)])


def understood(read: Callable[[], T], turn: Turn) -> T:
    """Read in the host's own language, and failing that in the one that the chat is in."""
    if turn.acting_for and (own := turn.language_of(turn.acting_for)) != current_language():
        with speaking(own), suppress(Refusal):
            return read()
    return read()


def split_deadline(line: str, group: Group, turn: Turn) -> tuple[str, When | None]:
    """What follows "by" must be a date, unless the word is in a title such as "Poems by Keats".

    Other languages' words for it are common in titles and ranges too, so they need not lead to one.
    """
    titles = [deck.name for deck in group_decks(turn, group.id)]
    titles += [reading.title for reading in readings_of(group, turn)]
    in_title = any(" by " in one and one in line.casefold() for one in map(str.casefold, titles))
    if (found := patterns.by().fullmatch(line)) and not in_title:
        if found["by"].casefold() == "by":
            return found["what"], read_date(found["when"], turn.now, group.zone)
        if found["when"].isdecimal():
            return line, None
        with suppress(Refusal):
            return found["what"], read_date(found["when"], turn.now, group.zone)
    return split_date(line, turn.now, group.zone)


def exam_words(words: str, deadline: When | None, group: Group, turn: Turn) -> str | None:
    """The English words for `/groupexam`, or None unless an exam is meant. A deck's name wins."""
    if not (found := patterns.exam(words)) or _begins_with_deck(words, group_decks(turn, group.id)):
        return None
    kind, rest = found
    if lesson_pattern().search(rest):
        rest = turn.use(GROUP_SERVICES).select(group, rest, turn).args
    due = f"by {deadline.day}" if deadline else ""
    at = f"{deadline.at:%H:%M}" if deadline and deadline.at is not None else ""
    return " ".join(filter(None, (kind, patterns.with_english_chapters(rest), due, at)))


def read_request(words: str, group: Group, turn: Turn) -> Request:
    if len(words) > MAX_WORDS:
        raise Refusal(
            tr("That is over {most} characters. Send /assign alone for buttons.", most=MAX_WORDS)
        )
    decks, readings = group_decks(turn, group.id), readings_of(group, turn)
    if not _begins_with_deck(words, decks):
        found = patterns.chapters().fullmatch(words)
        title = found["before"] or found["after"] or "" if found else ""
        if found and (found["word"] or (named(title, readings) and (title or not decks))):
            return _chapters(title, patterns.in_figures(found["numbers"]), readings, turn)
        whole = patterns.reading_verb().sub("", words)
        if named(whole, readings) and not any(whole.casefold() in d.name.casefold() for d in decks):
            return _chapters(whole, "", readings, turn)
    return _cards(words, group, decks, turn)


def _begins_with_deck(words: str, decks: Sequence[Deck]) -> bool:
    names = {name for deck in decks for name in (deck.name, deck.name.rpartition(SUBDECK)[2])}
    # As in "Biology chapter 2", where a deck has the book's name.
    if any(word in words.casefold() for word in synonyms("chapter, chapters")):
        return words.casefold() in {name.casefold() for name in names}
    return any(f"{words} ".casefold().startswith(f"{name} ".casefold()) for name in names)


def _cards(words: str, group: Group, decks: Sequence[Deck], turn: Turn) -> Request:
    if not decks:
        raise Refusal(NO_DECK)
    shown = " ".join(patterns.filler().sub("", words).split())
    if not any(shown.casefold() in deck.name.casefold() for deck in decks):
        shown = patterns.card_range().sub(r"\1-\2", lesson_pattern().sub(r"lesson \1", shown))
    by_id = take_filters(words)[0].deck_id
    selection = turn.use(GROUP_SERVICES).select(
        group, f"deck:{by_id} {shown}" if by_id else shown, turn
    )
    if selection.missed or selection.mark:
        raise Refusal(tr("Those differ for each member. Name a deck, a lesson, a tag or a range."))
    chosen = selection.decks(decks)
    top_names = {deck.name.partition(SUBDECK)[0] for deck in chosen}
    top, *others = (deck for deck in decks if deck.name in top_names)
    if others:
        raise Refusal(
            tr("Say which deck, as in /assign {deck} 1-20 by friday.", deck=clip(top.name, 40))
        )
    whole = selection in (Selection(), Selection(top.id))  # then only what is released
    deck_ids = [deck.id for deck in chosen]
    card_ids = turn.use(ASSIGNMENTS).matching(deck_ids, selection, MOST_CARDS + 1, held=not whole)
    if not card_ids:
        raise Refusal(tr("“{deck}” has no such cards. Nothing was set.", deck=clip(top.title, 40)))
    if len(card_ids) > MOST_CARDS:
        raise Refusal(
            tr("That is over {most:,} cards. Set a lesson or a range at a time.", most=MOST_CARDS)
        )
    names_deck = take_filters(lesson_pattern().sub("", shown))[1]
    deck = next((deck for deck in decks if deck.id == by_id), top)
    title = shown if names_deck else f"{deck.title} {shown}"
    return Request(Kind.CARDS, clip(title, MAX_TITLE), card_ids, top.id)


def _chapters(title: str, numbers: str, readings: Sequence[Reading], turn: Turn) -> Request:
    if not readings:
        raise Refusal(NO_READING)
    if len(found := named(title, readings)) != 1:
        book = clip((found or readings)[0].title, 40)
        raise Refusal(
            tr(
                "Say which of the class's readings, as in /assign {book} chapter 1 by friday.",
                book=book,
            )
        )
    numbering = numbering_of(found[0].id, turn)
    spans = [
        sorted((int(first), int(last or first)))
        for first, last in patterns.chapter_span().findall(numbers)
    ]
    ends = [(numbering.find(first), numbering.find(last)) for first, last in spans]
    places = [range(first.number, last.number + 1) for first, last in ends if first and last]
    if len(places) < len(spans):
        book = clip(found[0].title, 40)
        raise Refusal(
            tr(
                "The chapters of “{book}” are {first} to {last}.",
                book=book,
                first=numbering.first,
                last=numbering.last,
            )
        )
    wanted = [one for one in numbering.contents if any(one.number in span for span in places)]
    if not all(map(numbering.has_number, wanted)):
        numbers = ", ".join(map(numbering.short_name, wanted))
    chapter_ids = [one.id for one in wanted or main_matter(numbering.contents)]
    if len(chapter_ids) > MOST_CHAPTERS:
        raise Refusal(tr("That is over {most} chapters. Set fewer at a time.", most=MOST_CHAPTERS))
    which = f"{'chapters' if wanted[1:] else 'chapter'} {numbers}" if wanted else ""
    name = clip(f"{clip(found[0].title, 60)} {which}", MAX_TITLE)
    return Request(Kind.CHAPTERS, name, chapter_ids)
