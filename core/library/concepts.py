"""Corrects or drops a concept of a reading. A host's change holds for the whole group."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from core.dialogs.concepts import COMMAND, digest_of
from core.dialogs.confirming import cancel
from core.dialogs.paging import Paging, number_in, page_of, picker
from core.engine.activity import (
    Activity,
    Advance,
    CommandSpec,
    Destination,
    Leave,
    Move,
    Resume,
    Stay,
)
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.registry import Feature
from core.engine.screen import HOME, Ask, Look, Screen, act, row, rows
from core.engine.text import bold, clip, dim, lines, paragraphs, quote
from core.engine.turn import Turn
from core.engine.wording import Wording, phrase, tr, tr_n
from core.library.ownership import may_change
from core.study.outline.keys import holds
from core.study.outline.linking import reworded
from core.study.outline.store import AFTER_CORRECTION, OUTLINES, OWN_CONCEPTS, Correction
from core.study.outline.types import Concept, Outline
from core.study.readings.store import GONE, SHELF, Reading, own_reading

LONGEST = {"term": 80, "definition": 400}
LISTED = 8
CHANGED = phrase("That chapter has changed since. Open it again from /library to see its concepts.")


@dataclass(frozen=True, slots=True)
class Place:
    """The chapter whose concepts these are, and the activity to return to."""

    chapter_id: int
    back: int | None


@dataclass(frozen=True, slots=True)
class Showing:
    """A concept as it now stands."""

    place: Place
    key: str
    term: str
    definition: str
    sentence: str
    dropped: bool
    restorable: bool
    reach: Wording  # whom a change holds for, where that is not obvious


@dataclass(frozen=True, slots=True)
class Rewording:
    """Waiting for a new term or definition."""

    shown: Showing
    part: Literal["term", "definition"]


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of a chapter's concepts, as digests of keys and labels."""

    place: Place
    concepts: tuple[tuple[str, str], ...]
    page: int
    total: int


State: TypeAlias = Showing | Rewording | Listing


class ConceptEditor(Activity[State]):
    """The dialog behind `concept_button`. Each change is stored at once."""

    kind = "concept"
    states = State

    def view(self, state: State) -> Screen:
        match state:
            case Showing():
                return _concept_screen(state)
            case Rewording():
                return _rewording_screen(state)
            case Listing(place, concepts, page, total):
                paging = Paging.of(total, page, LISTED)
                body = bold(
                    tr_n("💡 {n} concept in this chapter", "💡 {n} concepts in this chapter", total)
                )
                options = (act(label, f"open:{digest}") for digest, label in concepts)
                back = act(tr("Back"), "back") if place.back else HOME
                return picker(body, options, paging, row(back))

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case Showing(place) | Listing(place), Pressed("back") if place.back:
                return Leave(state, Resume(place.back))
            case Showing(place) | Listing(place), Pressed("page", page):
                return Advance(_listing(place, int(page), turn))
            case Listing(place), Pressed("open", digest):
                return Advance(_showing(place, digest, turn))
            case Showing(), Pressed("term"):
                return Advance(Rewording(state, "term"))
            case Showing(), Pressed("definition"):
                return Advance(Rewording(state, "definition"))
            case Showing(), Pressed("drop" | "keep" as choice):
                change = replace(_correction(state, turn), dropped=choice == "drop")
                return Advance(_changed(state, change, turn))
            case Showing(), Pressed("restore"):
                return Advance(_changed(state, None, turn))
            case Rewording(shown), Pressed("cancel"):
                return Advance(shown)
            case Rewording(shown), Typed(typed):
                return Advance(_changed(shown, _reworded(state, typed, turn), turn))
        return Stay(state)


CONCEPT_EDITOR = ConceptEditor()


def _rewording_screen(state: Rewording) -> Screen:
    shown = state.shown
    if state.part == "term":
        heading, now = tr("Send a new term for “{term}”.", term=shown.term), shown.term
        ask = Ask(tr("New term"))
    else:
        heading, now = tr("Send a new definition for “{term}”.", term=shown.term), shown.definition
        ask = Ask(tr("New definition"), long=True)
    return Screen(lines(bold(heading), quote(now)), (row(cancel()),), ask)


def _concept_screen(shown: Showing) -> Screen:
    status = (
        tr("Dropped: no new card, question or exercise will be on it.") if shown.dropped else ""
    )
    body = paragraphs(
        lines(bold(f"💡 {shown.term}"), shown.definition or dim(tr("I found no definition."))),
        quote(clip(shown.sentence, 500)),
        lines(status, dim(shown.reach)),
    )
    edits = row(act(tr("Edit definition"), "definition"), act(tr("Edit term"), "term"))
    choice = (
        act(tr("Bring it back"), "keep")
        if shown.dropped
        else act(tr("Drop it"), "drop", Look.DANGER)
    )
    restore = act(tr("Undo changes"), "restore") if shown.restorable and not shown.dropped else None
    back = act(tr("Back"), "back", Look.PRIMARY) if shown.place.back else HOME
    last = row(act(tr("All concepts"), "page:0"), back)
    return Screen(body, rows(None if shown.dropped else edits, row(choice, restore), last))


def _open(args: str, turn: Turn) -> Destination:
    chapter_id, _, digest = args.partition(" ")
    back = turn.activities.latest(turn.learner_id)
    earlier = turn.activities.find(CONCEPT_EDITOR, COMMAND, turn.learner_id)
    if earlier and earlier.id == back:  # a double tap
        state = earlier.state
        back = (state.shown if isinstance(state, Rewording) else state).place.back
    return CONCEPT_EDITOR.begin(_showing(Place(number_in(chapter_id), back), digest, turn), COMMAND)


def _reading(place: Place, turn: Turn) -> Reading:
    """The chapter's reading, if the learner may still open it."""
    entry = turn.use(SHELF).entry(place.chapter_id)
    if entry is None:
        raise Refusal(GONE)
    return own_reading(entry.reading_id, turn)


def _outline(place: Place, turn: Turn) -> Outline:
    outline = turn.use(OUTLINES).outline(place.chapter_id) or Outline()
    own = (one for find in turn.all(OWN_CONCEPTS) for one in find(place.chapter_id, turn))
    concepts = {one.key: one for one in (*own, *outline.concepts)}
    if not concepts:
        raise Refusal(CHANGED)
    return replace(outline, concepts=tuple(concepts.values()))


def _showing(place: Place, digest: str, turn: Turn) -> Showing:
    reading, store = _reading(place, turn), turn.use(OUTLINES)
    found = (one for one in _outline(place, turn).concepts if digest_of(one.key) == digest)
    if (concept := next(found, None)) is None:
        raise Refusal(CHANGED)
    correction = store.corrections(reading.id, turn.learner_id).get(concept.key)
    is_host = may_change(reading.owner, turn)
    shared = None if is_host else store.corrections(reading.id, None).get(concept.key)
    reach = (
        phrase("A change holds for the whole group.")
        if is_host
        else phrase("A change holds only for you.")
    )
    concept = reworded(concept, correction)
    return Showing(
        place,
        concept.key,
        concept.term,
        concept.definition,
        concept.sentence.clean if concept.sentence else "",
        dropped=bool(correction and correction.dropped),
        restorable=correction not in (shared, Correction(concept.key)),
        reach=reach if reading.owner.group_id else "",
    )


def _listing(place: Place, page: int, turn: Turn) -> Listing:
    corrections = turn.use(OUTLINES).corrections(_reading(place, turn).id, turn.learner_id)

    def label(concept: Concept) -> str:
        correction = corrections.get(concept.key, Correction(concept.key))
        term = clip(correction.term or concept.term, 40)
        return tr("{term} (dropped)", term=term) if correction.dropped else term

    concepts = sorted(_outline(place, turn).concepts, key=lambda one: label(one).casefold())
    listed, paging = page_of(concepts, page, LISTED)
    labels = tuple((digest_of(one.key), label(one)) for one in listed)
    return Listing(place, labels, paging.number, len(concepts))


def _correction(shown: Showing, turn: Turn) -> Correction:
    corrections = turn.use(OUTLINES).corrections(_reading(shown.place, turn).id, turn.learner_id)
    return corrections.get(shown.key, Correction(shown.key))


def _reworded(state: Rewording, typed: str, turn: Turn) -> Correction:
    shown, words = state.shown, " ".join(typed.split())
    is_term, correction = state.part == "term", _correction(shown, turn)
    if len(words) > (most := LONGEST[state.part]):
        raise Refusal(
            tr("A term takes up to {most} characters. Send a shorter one.", most=most)
            if is_term
            else tr("A definition takes up to {most} characters. Send a shorter one.", most=most)
        )
    if holds(shown.definition, words) if is_term else holds(words, shown.term):
        raise Refusal(
            tr("The definition would hold the term, and give answers away. Send it anew.")
        )
    return replace(correction, term=words) if is_term else replace(correction, definition=words)


def _changed(shown: Showing, correction: Correction | None, turn: Turn) -> Showing:
    reading, store = _reading(shown.place, turn), turn.use(OUTLINES)
    shared, before = may_change(reading.owner, turn), _correction(shown, turn)
    if correction:
        store.correct(reading.id, turn.learner_id, correction, shared, turn.now)
    else:
        store.restore(reading.id, turn.learner_id, shown.key, shared)
    for follow in turn.all(AFTER_CORRECTION):
        follow(reading.id, before, shared, turn)
    turn.note(tr("Saved. The feed's cards follow. Other cards and papers stay as they are."))
    return _showing(shown.place, digest_of(shown.key), turn)


FEATURE: Feature = (CONCEPT_EDITOR, CommandSpec(COMMAND, _open))
