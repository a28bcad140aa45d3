"""Takes a run's lessons from a reading: the next new concepts, and those that are due."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cache

from core.engine.text import Text, bold, clip, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.feed.concepts import Check, Concept, Form, Outline
from core.feed.corrections import corrected, corrected_check, is_dropped
from core.feed.exercises.building import FEWEST_ITEMS
from core.feed.lessons import NEW_A_RUN, Lesson, quiz_of, room_for_due, tight
from core.feed.outlining.cards import card_for, passage_of
from core.feed.progress import ConceptCard, Place
from core.feed.sources.material import Exhausted, Material, Unread, with_standing
from core.feed.store import CONCEPTS, RULES_STAMP, RUNS, stamp_of
from core.study.cards.card import SUBDECK, Content, Origin, Owner, Side
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.outline.keys import key_of
from core.study.outline.store import OUTLINES, Correction
from core.study.people.learners import learner_of
from core.study.readings.reading import shown
from core.study.readings.store import SHELF, ChapterEntry, Reading, main_matter
from core.study.scheduling.fsrs_state import Phase

TOP_DECK = "Feed"
KNOWN = 0.9  # the chance of recall from which a prerequisite needs no check

_FAR_OFF = datetime(3000, 1, 1, tzinfo=UTC)

_NOTHING_FOUND = phrase(
    "I found too little in it to teach: it needs a few full sentences with terms or names in them."
)
_ALL_MET = phrase(
    "You have met every concept in it, and none is due yet. They will come back in time."
)


class ReadingSource:
    """One learner's progress through one reading, from which runs are drawn."""

    def __init__(self, reading: Reading, turn: Turn) -> None:
        self._reading, self._turn = reading, turn
        self._learner, self._store = learner_of(turn), turn.use(CONCEPTS)
        contents = turn.use(SHELF).contents(reading.id)
        self._chapters, self._main = {entry.id: entry for entry in contents}, main_matter(contents)
        self._title = clip(reading.title, 60).replace(SUBDECK, ":").strip(": ")
        self._outline = cache(self._store.outline)
        self._progress = self._store.progress(self._learner.id, reading.id)
        self.corrections = turn.use(OUTLINES).corrections(reading.id, self._learner.id)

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
            if entry.id == chapter_id and not listing.order and len(self._chapters) > 1:
                turn.note(
                    tr(
                        "I found nothing defined clearly enough in “{chapter}”.",
                        chapter=clip(entry.title, 60),
                    )
                )
            for place in self._unmet(entry.id):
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
        return Material(lessons, self._checks(new, lessons, is_first=not last), first)

    def revised(self, lesson: Lesson) -> Lesson:
        """A lesson of a run under way, as its concept stands now."""
        cards = self._progress.cards_on(lesson.concept.key)
        card = next((card for card in cards if card.card_id == lesson.card_id), None)
        fresh = card and self._lesson(
            self._progress.current(card.place), card._replace(shown=not lesson.content)
        )
        if not fresh or fresh.concept == lesson.concept:
            return lesson
        return replace(lesson, concept=fresh.concept, quiz=fresh.quiz, content=fresh.content)

    def revise_cards(self, before: Correction) -> None:
        """Reword a changed concept's card, or suspend it for as long as the concept is dropped."""
        now, cards = self.corrections.get(before.key, Correction(before.key)), self._turn.use(CARDS)
        for card in self._progress.cards_on(before.key):
            if (studied := cards.studied(self._learner.id, card.card_id)) is None:
                continue
            if (now.term, now.definition) != (before.term, before.definition):
                cards.set_content(card.card_id, self._content(self._progress.current(card.place)))
            if now.dropped != before.dropped:
                memory = replace(studied.memory, suspended=now.dropped)
                cards.save_memory(self._learner.id, studied.card, memory)

    def _checks(
        self, new: Sequence[Place], lessons: Sequence[Lesson], *, is_first: bool
    ) -> tuple[Check, ...]:
        """Checks on what the new concepts need from earlier chapters, unless that is well known.

        A reading's opening has nothing before it, so its first run asks about its own concepts.
        """
        chapter_ids = list(dict.fromkeys(place.chapter_id for place in new))
        checks = [
            check for one in chapter_ids for check in (self._outline(one) or Outline()).checks
        ]
        taught = {lesson.concept.identity for lesson in lessons if lesson.content}
        asked = {lesson.concept.identity for lesson in lessons}
        needed = [
            check
            for check in checks
            if check.needed_by in taught
            and (key := key_of(check.answer)) not in asked
            and not self._knows(key)
        ]
        opening = self._main[0].number
        is_opening = is_first and bool(new) and self._chapters[new[0].chapter_id].number <= opening
        own = [check for check in checks if not check.needed_by and is_opening]
        return tuple(
            filter(None, (corrected_check(one, self.corrections) for one in needed or own))
        )

    def _knows(self, identity: str) -> bool:
        card, turn = self._progress.card(identity), self._turn
        studied = card and turn.use(CARDS).studied(self._learner.id, card.card_id)
        if not studied or studied.memory.schedule.phase is not Phase.REVIEW:
            return False
        scheduler = self._learner.scheduler(studied.card.deck.options)
        recall = scheduler.recall(studied.memory.schedule, self._learner.today(turn.now))
        return (recall or 0) >= KNOWN

    def _unfinished(self, start: int | None, chosen: int | None) -> list[ChapterEntry]:
        """The chapters still to be taught.

        A preface or licence counts only if chosen, or if there is nothing else.
        """
        entries = list(self._chapters.values())
        at = next((at for at, entry in enumerate(entries) if entry.id == start), 0)
        finished = {
            chapter_id
            for chapter_id, listing in self._progress.listings.items()
            if listing.stamp.startswith(RULES_STAMP) and not self._unmet(chapter_id)
        }
        wanted = {entry.id for entry in self._main} - finished
        return [
            entry
            for entry in entries[at:] + entries[:at]
            if entry.id in wanted or entry.id == chosen
        ]

    def _due(self, now: datetime, today: date, limit: int) -> list[ConceptCard]:
        cards = self._store.due(self._learner.id, self._reading.id, now, today, limit)
        return [card for card in cards if not self._is_dropped(card.place)]

    def _unmet(self, chapter_id: int) -> list[Place]:
        return [place for place in self._progress.unmet(chapter_id) if not self._is_dropped(place)]

    def _is_dropped(self, place: Place) -> bool:
        return is_dropped(self._progress.identity(place), self.corrections)

    def _concept(self, chapter_id: int, number: int) -> Concept | None:
        concepts = (self._outline(chapter_id) or Outline()).concepts
        return (
            corrected(concepts[number], self.corrections) if 0 <= number < len(concepts) else None
        )

    def _rank(self, place: Place) -> int:
        order = self._progress.listings[place.chapter_id].order
        return order.index(place.number) if place.number in order else len(order) + place.number

    def _content(self, place: Place) -> Content:
        entry, concept = self._chapters[place.chapter_id], self._concept(*place)
        assert concept, "a place is counted from its outline"
        source = " · ".join(dict.fromkeys((self._title, clip(entry.title, 60))))
        opening = next((one.plain for one in concept.passage if not one.picture), concept.name)
        content = card_for(concept, source, entry.video_url)
        origin = Origin.of(self._reading.title, entry.number, opening)
        return content if concept.steps else replace(content, origin=origin)

    def _new_cards(self, places: Sequence[Place]) -> dict[Place, ConceptCard]:
        deck = SUBDECK.join((TOP_DECK, self._title or tr("Untitled")))
        notes = [NoteDraft((CardDraft(deck, self._content(place)),)) for place in places]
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
        passage = passage_of(concept, entry.video_url)
        asked, told = (
            Side(each, figures=passage.figures) for each in (question, concept.statement)
        )
        quiz = quiz_of(asked, told, answer, concept.rivals, turn.chance)
        content = replace(passage, text=paragraphs(_title_of(concept), passage.text))
        lesson = Lesson(
            concept=replace(concept, passage=(), fact=()),
            card_id=card.card_id,
            quiz=quiz,
            content=Side() if card.shown else content,
            fact=paragraphs(*shown(concept.fact, entry.video_url)),
            heading=" › ".join(
                dict.fromkeys(filter(None, (entry.title, concept.section or concept.category)))
            ),
            chapter_id=place.chapter_id,
            place=(entry.number, self._rank(place)),
        )
        return with_standing(lesson, studied, self._learner, self._learner.today(turn.now))


def _title_of(concept: Concept) -> Text:
    """The name, with the definition where the passage does not have it in so many words."""
    passage = tight(" ".join(paragraph.plain for paragraph in concept.passage))
    opening = tight(f"{concept.name}: {concept.definition}")
    if concept.form is Form.MENTION or passage.startswith(opening):
        return ()
    told = concept.form is not Form.MEANING or tight(concept.definition) in passage
    return bold(concept.name) if told else concept.statement
