"""`/journal`, and what follows a tap on how a sitting felt."""

import re
from dataclasses import dataclass, replace

from core.dialogs.confirming import cancel, confirm
from core.dialogs.paging import NEXT, PREVIOUS, Paging
from core.dialogs.piped import with_released_order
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
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed, Typed
from core.engine.registry import Feature
from core.engine.screen import HOME, Ask, Go, Look, Screen, act, go, row, rows
from core.engine.text import bold, clip, dim, italic, join, lines, paragraphs, quote, text
from core.engine.turn import Turn
from core.engine.wording import format_date, phrase, tr, tr_n
from core.study.hooks import HOME_BUTTONS, TEXT_USES, TextUse
from core.study.people.learners import learner_of
from core.study.reflection.journal import (
    FEELINGS,
    REFLECTIONS,
    Feeling,
    Occasion,
    Reflection,
    draw_prompt,
    rate,
    write_entry,
)
from core.study.reflection.prompts import Prompt

# Telegram sends a longer text as several messages, so one of nearly this size may have a sequel.
MAY_RUN_ON = 3_000

_FELT = re.compile(rf"([0-9]{{1,18}}) ({'|'.join(Feeling)})")


@dataclass(frozen=True, slots=True)
class Writing:
    """A prompt. `about` is the reflection that it follows, and `back` the activity to return to."""

    prompt: Prompt
    about: int = 0
    back: int = 0
    entries: int = 0


@dataclass(frozen=True, slots=True)
class RunningOn:
    """A long entry was stored, and further messages are appended to it."""

    about: int
    back: int


@dataclass(frozen=True, slots=True)
class Reading:
    """An old entry, `place` entries before the latest."""

    shown: Reflection
    place: int
    entries: int


@dataclass(frozen=True, slots=True)
class Deleting:
    """Asks once more, since the words are then gone for good."""

    page: Reading


Journalling = Writing | RunningOn | Reading | Deleting


class Journal(Activity[Journalling]):
    """Writes an entry, and pages through and deletes old ones."""

    kind = "journal"
    states = Journalling

    def view(self, state: Journalling) -> Screen:
        match state:
            case Writing():
                advice = dim(tr("A sentence or two is plenty: about 200 characters."))
                past = act(tr("Past entries"), "page:0") if state.entries else None
                return Screen(
                    lines(text("📓 ", bold(state.prompt.question)), advice),
                    (row(act(tr("Skip"), "leave"), past),),
                    Ask(tr("Write"), long=True),
                )
            case RunningOn():
                return Screen(
                    text(tr("Anything else that you send now joins this entry.")),
                    (row(act(tr("Done"), "leave", Look.PRIMARY)),),
                    Ask(tr("Add more"), long=True, many=True),
                )
            case Reading():
                return _page_screen(state)
            case Deleting(page):
                entry, no = quote(clip(page.shown.entry, 200)), cancel(f"page:{page.place}")
                yes = act(tr("Delete"), "erase")
                return confirm(tr("Delete this entry?"), entry, yes=yes, no=no.renamed_from("Keep"))

    def step(self, state: Journalling, given: Input, turn: Turn) -> Move[Journalling]:
        store = turn.use(REFLECTIONS)
        match state, given:
            case Writing(), Typed(entry):
                about = store.get(turn.learner_id, state.about)
                about_or_new = about if about and not about.entry else Occasion.JOURNAL
                stored = write_entry(turn, learner_of(turn), about_or_new, state.prompt, entry)
                if len(entry) >= MAY_RUN_ON:
                    return Advance(RunningOn(stored.id, state.back))
                return Leave(state, _way_back(state.back))
            case RunningOn(), Typed(more) if begun := store.get(turn.learner_id, state.about):
                store.save(turn.learner_id, replace(begun, entry=f"{begun.entry}\n{more}"))
                turn.note(tr("📓 Added."))
            case Writing() | RunningOn(), Pressed("leave"):
                return Leave(state, _way_back(state.back))
            case _, Pressed("page", place):
                return Advance(_page(int(place), turn))
            case Reading(), Pressed("delete"):
                return Advance(Deleting(state))
            case Deleting(page), Pressed("erase"):
                _erase(page.shown, turn)
                return Advance(_page(page.place, turn))
        return Stay(state)


JOURNAL = Journal()


def felt(reflection_id: int, feeling: Feeling, turn: Turn, back: int = 0) -> Destination:
    """Store how a sitting felt, and show the journal prompt if one follows."""
    if (reflection := turn.use(REFLECTIONS).get(turn.learner_id, reflection_id)) is None:
        raise Refusal(tr("That sitting is not one of yours. /journal is always open."))
    rated = rate(turn, learner_of(turn), reflection, feeling)
    if rated.prompt and not rated.entry:
        return JOURNAL.begin(Writing(rated.prompt, rated.id, back))
    return None


def _page_screen(state: Reading) -> Screen:
    shown, figures, paging = state.shown, state.shown.figures, Paging(state.place, state.entries)
    sitting = figures and (
        figures.deck,
        tr_n(
            "{n} card, {share:.0%} right",
            "{n} cards, {share:.0%} right",
            figures.cards,
            share=figures.accuracy,
        ),
        FEELINGS[shown.rating][0] if shown.rating else None,
    )
    body = paragraphs(
        lines(
            bold(f"📓 {format_date(shown.day, year=True)}"),
            italic(shown.prompt.question) if shown.prompt else None,
        ),
        shown.entry,
        lines(dim(join(" · ", sitting or ())), paging.label),
    )
    others = row(go(tr("Write"), "journal"), act(tr("Delete"), "delete"), HOME)
    screen = Screen(body, rows(paging.buttons, others))
    older = None if paging.is_last else act(NEXT, f"page:{state.place + 1}").renamed_from("Older")
    newer = act(PREVIOUS, f"page:{state.place - 1}").renamed_from("Newer") if state.place else None
    return with_released_order(screen, older, newer, *others)


def _page(place: int, turn: Turn) -> Reading | Writing:
    store = turn.use(REFLECTIONS)
    entries = store.count_entries(turn.learner_id)
    place = Paging.of(entries, place, size=1).number
    shown = store.entry(turn.learner_id, place)
    return Reading(shown, place, entries) if shown else _blank_page(turn)


def _blank_page(turn: Turn) -> Writing:
    entries = turn.use(REFLECTIONS).count_entries(turn.learner_id)
    return Writing(draw_prompt(turn, learner_of(turn)), entries=entries)


def _erase(reflection: Reflection, turn: Turn) -> None:
    """Delete a journal entry. If it followed a sitting, that sitting's figures and rating stay."""
    store = turn.use(REFLECTIONS)
    reflection = store.get(turn.learner_id, reflection.id) or reflection  # it may be rated since
    if reflection.figures:
        store.save(turn.learner_id, replace(reflection, prompt=None, entry=""))
    else:
        store.delete(reflection.id)
    turn.note(tr("🗑 Deleted."))


def _way_back(activity_id: int) -> Destination:
    return Resume(activity_id) if activity_id else Go("start")


def _journal(entry: str, turn: Turn) -> Destination:
    if not entry:
        return JOURNAL.begin(_blank_page(turn))
    write_entry(turn, learner_of(turn), Occasion.JOURNAL, None, entry)
    return JOURNAL.begin(_page(0, turn))


def _felt(args: str, turn: Turn) -> Destination:
    found = _FELT.fullmatch(args)
    return (felt(int(found[1]), Feeling(found[2]), turn) if found else None) or Go("start")


FEATURE: Feature = (
    JOURNAL,
    CommandSpec(
        "journal",
        _journal,
        phrase("Write in your journal, or read it"),
        (Argument("entry", phrase("What to write down")),),
    ),
    CommandSpec("felt", _felt),
    HOME_BUTTONS.add(go(phrase("Journal"), "journal")),
    TEXT_USES.add(
        TextUse("journal", phrase("Journal entry"), lambda typed: " " in typed, _journal)
    ),
)
