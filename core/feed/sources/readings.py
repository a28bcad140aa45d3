"""Takes a run's lessons from a reading: the next new concepts, and those that are due."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cache

from core.engine.text import Text, bold, clip, paragraphs, plain
from core.engine.turn import Turn
from core.feed.concepts import Concept, Form, Outline
from core.feed.exercises.building import FEWEST_ITEMS
from core.feed.lessons import NEW_A_RUN, Lesson, quiz_of, room_for_due
from core.feed.outlining.cards import card_for
from core.feed.progress import ConceptCard, Place
from core.feed.sources.material import Exhausted, Material, Unread, with_standing
from core.feed.store import CONCEPTS, RULES_STAMP, RUNS, stamp_of
from core.study.cards.card import SUBDECK, Origin, Owner, Side
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of
from core.study.readings.reading import shown
from core.study.readings.store import SHELF, ChapterEntry, Reading, main_matter

TOP_DECK = "Feed"

_FAR_OFF = datetime(3000, 1, 1, tzinfo=UTC)

_NOTHING_FOUND = (
    "I found too little in it to teach: it needs a few full sentences with terms or names in them."
)
_ALL_MET = "You have met every concept in it, and none is due yet. They will come back in time."


class ReadingSource:
    """One learner's progress through one reading, from which runs are drawn."""

    def __init__(self, reading: Reading, turn: Turn) -> None:
        self._reading, self._turn = reading, turn
        self._learner, self._store = learner_of(turn), turn.use(CONCEPTS)
        self._chapters = {entry.id: entry for entry in turn.use(SHELF).contents(reading.id)}
        self._outline = cache(self._store.outline)
        self._progress = self._store.progress(self._learner.id, reading.id)

    def gather(self, chapter_id: int | None) -> Material | Unread | Exhausted:
        """The lessons for a run, from this chapter or the last run's.

        A short chapter is filled from the next.
        """
        turn = self._turn
        last = turn.use(RUNS).last_chapter(self._learner.id, self._reading.id)
        progress, unmet = self._progress, dict[str, Place]()
        for entry in self._unfinished(chapter_id or last, chosen=chapter_id):
            listing = progress.listings.get(entry.id)
            if listing is None or listing.stamp != stamp_of(entry.id, turn):
                return Unread(entry.id, entry.title)
            for place in progress.unmet(entry.id):
                unmet.setdefault(progress.identity(place), place)
            if len(unmet) >= FEWEST_ITEMS:
                break
        new = list(unmet.values())[:NEW_A_RUN]
        old = self._due(turn.now, self._learner.today(turn.now), room_for_due(len(new)))
        if not new and not old:
            return Exhausted(_ALL_MET if last else _NOTHING_FOUND)
        if len(new) + len(old) < FEWEST_ITEMS:  # too few for an exercise
            old = self._due(_FAR_OFF, _FAR_OFF.date(), FEWEST_ITEMS - len(new))
        cards = {place: card for place in new if (card := progress.card(progress.identity(place)))}
        cards |= self._new_cards([place for place in new if place not in cards])
        chosen = [*((p, cards[p]) for p in new), *((progress.current(c.place), c) for c in old)]
        lessons = tuple(filter(None, (self._lesson(*one) for one in chosen)))
        if not lessons:
            return Exhausted(_ALL_MET)
        first = new[0].chapter_id if new else last or old[0].chapter_id
        checks = () if last else (self._outline(first) or Outline()).checks
        return Material(lessons, checks, first)

    def _unfinished(self, start: int | None, chosen: int | None) -> list[ChapterEntry]:
        """The chapters still to be taught.

        A preface or licence counts only if chosen, or if there is nothing else.
        """
        entries = list(self._chapters.values())
        at = next((at for at, entry in enumerate(entries) if entry.id == start), 0)
        finished = {
            chapter_id
            for chapter_id, listing in self._progress.listings.items()
            if listing.stamp.startswith(RULES_STAMP) and not self._progress.unmet(chapter_id)
        }
        wanted = {chosen, *(entry.id for entry in main_matter(entries))} - finished
        return [entry for entry in entries[at:] + entries[:at] if entry.id in wanted]

    def _due(self, now: datetime, today: date, limit: int) -> list[ConceptCard]:
        return self._store.due(self._learner.id, self._reading.id, now, today, limit)

    def _concept(self, chapter_id: int, number: int) -> Concept | None:
        concepts = (self._outline(chapter_id) or Outline()).concepts
        return concepts[number] if 0 <= number < len(concepts) else None

    def _rank(self, place: Place) -> int:
        order = self._progress.listings[place.chapter_id].order
        return order.index(place.number) if place.number in order else len(order) + place.number

    def _new_cards(self, places: Sequence[Place]) -> dict[Place, ConceptCard]:
        title = clip(self._reading.title, 60).replace(SUBDECK, ":").strip(": ")
        deck = f"{TOP_DECK}{SUBDECK}{title or 'Untitled'}"
        notes = []
        for place in places:
            entry, concept = self._chapters[place.chapter_id], self._concept(*place)
            assert concept, "a new place is counted from its outline"
            source = " · ".join(dict.fromkeys((title, clip(entry.title, 60))))
            origin = Origin.of(self._reading.title, entry.number, concept.passage[0].plain)
            content = card_for(concept, source, entry.video_url)
            quoted = content if concept.steps else replace(content, origin=origin)
            notes.append(NoteDraft((CardDraft(deck, quoted),)))
        ids = (
            self._turn.use(CARDS).add(Owner(self._learner.id), notes, self._turn.now)
            if notes
            else []
        )
        made = {p: ConceptCard(*p, card_id, False) for p, card_id in zip(places, ids, strict=True)}
        for card in made.values():
            self._store.set_card(self._learner.id, card)
        return made

    def _lesson(self, place: Place, card: ConceptCard) -> Lesson | None:
        turn, entry = self._turn, self._chapters[place.chapter_id]
        concept = self._concept(*place)
        studied = turn.use(CARDS).studied(self._learner.id, card.card_id)
        if concept is None or studied is None:
            return None
        question, answer = concept.question
        quiz = quiz_of(Side(question), Side(concept.statement), answer, concept.rivals, turn.chance)
        passage = paragraphs(_title_of(concept), *shown(concept.passage, entry.video_url))
        lesson = Lesson(
            concept=replace(concept, passage=(), fact=()),
            card_id=card.card_id,
            quiz=quiz,
            content=Side() if card.shown else Side(passage),
            fact=paragraphs(*shown(concept.fact, entry.video_url)),
            heading=" › ".join(dict.fromkeys(filter(None, (entry.title, concept.category)))),
            place=(entry.number, self._rank(place)),
        )
        return with_standing(lesson, studied, self._learner, self._learner.today(turn.now))


def _title_of(concept: Concept) -> Text:
    """The name, with the definition where the passage does not have it in so many words."""
    if concept.form is Form.MENTION:
        return ()
    passage = " ".join(plain(paragraph.text) for paragraph in concept.passage).casefold()
    told = concept.form is not Form.MEANING or concept.definition.casefold() in passage
    return bold(concept.name) if told else concept.statement
