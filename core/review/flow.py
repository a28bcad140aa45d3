"""`/review`: ask, grade, record, and take back."""

from dataclasses import replace
from datetime import timedelta

from core.engine.activity import (
    Activity,
    Advance,
    CommandSpec,
    Decline,
    Destination,
    Move,
    Resume,
    Stay,
)
from core.engine.documents import Codec
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed, Resumed, Stopped, Typed
from core.engine.registry import Feature
from core.engine.screen import Go, Screen
from core.engine.turn import Turn
from core.review import views
from core.review.sitting import next_card, open_sitting, summary
from core.review.states import (
    Asking,
    Checkpoint,
    Correcting,
    Correction,
    Face,
    Judging,
    Overruled,
    Reviewing,
    Sitting,
    Summary,
)
from core.review.typed import LONGEST_STORED_MILLIS, is_an_attempt, quality_of
from core.study.answering import record, take_back
from core.study.answers import Answer, Confidence, Quality, Rating, rating_for
from core.study.collection import CARDS, Studied, decks_of, grading_context, select, suggest_decks
from core.study.grading import grade
from core.study.learners import Learner, learner_of
from core.study.scheduling import wait
from core.study.selection import USAGE, Selection

_CHECKPOINT = Codec(Checkpoint)


class Review(Activity[Reviewing]):
    """A sitting over the cards that are waiting."""

    kind = "review"
    states = Reviewing

    def view(self, state: Reviewing) -> Screen:
        return views.screen(state)

    def title(self, state: Reviewing) -> str:
        return "" if isinstance(state, Summary) else "review"

    def step(self, state: Reviewing, given: Input, turn: Turn) -> Move[Reviewing]:
        learner = learner_of(turn)
        match state, given:
            case Asking(), Typed(typed, forwarded):
                if forwarded or not is_an_attempt(typed, state.face.content.answer):
                    return Decline()
                return Advance(_typed(state, typed, learner, turn))
            case Asking(), Pressed("show"):
                return Advance(_revealed(state, learner, turn))
            case Judging(), Pressed("rate", choice):
                return Advance(_rated(state, choice, learner, turn))
            case Correcting(), Pressed("next"):
                return Advance(next_card(turn, learner, state.sitting, None))
            case Summary(), Pressed("continue" | "extra" as name):
                extra = views.EXTRA_CARDS if name == "extra" else 0
                sitting = open_sitting(turn, learner, state.sitting.pool.selection, extra)
                return Advance(
                    next_card(turn, learner, replace(sitting, tally=state.sitting.tally), None)
                )
            case _, Pressed("undo"):
                turn.note(views.UNDONE)
                sitting, studied = _undo(learner, turn)
                return Advance(Asking(sitting, Face.of(studied), turn.now))
            case Asking(last=Correction() as last) | Correcting(last=last) | Summary(
                last=Correction() as last
            ), Pressed("overrule"):
                return Advance(_overruled(last, learner, turn))
            case _, Pressed("stop") | Stopped():
                return Advance(summary(turn, learner, state.sitting))
            case Asking() | Judging(), Resumed():
                return _resumed(state, learner, turn)
        return Stay(_toggled(state, given, learner, turn))


REVIEW = Review()


def _toggled(state: Reviewing, given: Input, learner: Learner, turn: Turn) -> Reviewing:
    match state, given:
        case Asking(), Pressed("hint"):
            return replace(state, hinted=True)
        case Judging() | Correcting(), Pressed("more"):
            return replace(state, expanded=True)
        case Asking(last=Overruled() as last) | Summary(last=Overruled() as last), Pressed(
            "accept"
        ):
            cards = turn.use(CARDS)
            if studied := cards.studied(learner.id, last.card_id):
                content = studied.card.content
                accepted = (*content.accepted, last.typed)
                cards.set_content(last.card_id, replace(content, accepted=accepted))
                turn.note(views.accepted(last.typed))
            return replace(state, last=None)
    return state


def _in_hand(face: Face, learner: Learner, turn: Turn) -> Studied | None:
    """The card, unless it was answered elsewhere or put away while it was on the screen."""
    studied = turn.use(CARDS).studied(learner.id, face.card_id)
    if studied and studied.memory.schedule.reps == face.reps:
        buried = studied.memory.buried_until
        if not studied.memory.suspended and not (buried and buried > learner.today(turn.now)):
            return studied
    return None


def _passed_over(sitting: Sitting, learner: Learner, turn: Turn) -> Reviewing:
    turn.note(views.PASSED_OVER)
    return next_card(turn, learner, sitting, None)


def _resumed(state: Asking | Judging, learner: Learner, turn: Turn) -> Move[Reviewing]:
    studied = _in_hand(state.face, learner, turn)
    if studied is None:
        return Advance(next_card(turn, learner, state.sitting, None))
    if isinstance(state, Judging):
        return Stay(replace(state, face=Face.of(studied)))
    return Stay(replace(state, face=Face.of(studied), shown_at=turn.now))


def _thinking_time(state: Asking, turn: Turn) -> int:
    millis = (turn.now - state.shown_at) // timedelta(milliseconds=1)
    return min(max(millis, 0), LONGEST_STORED_MILLIS)


def _judging(
    sitting: Sitting, studied: Studied, millis: int, learner: Learner, turn: Turn
) -> Judging:
    scheduler, day = learner.scheduler(studied.card.deck.options), learner.today(turn.now)
    waits = {
        rating: wait(
            scheduler.after(studied.memory.schedule, rating, turn.now, day, studied.card.id)
        )
        for rating in (Rating if learner.settings.show_intervals else ())
    }
    return Judging(sitting, Face.of(studied), millis, waits)


def _revealed(state: Asking, learner: Learner, turn: Turn) -> Reviewing:
    if (studied := _in_hand(state.face, learner, turn)) is None:
        return _passed_over(state.sitting, learner, turn)
    return _judging(state.sitting, studied, _thinking_time(state, turn), learner, turn)


def _typed(state: Asking, typed: str, learner: Learner, turn: Turn) -> Reviewing:
    if (studied := _in_hand(state.face, learner, turn)) is None:
        return _passed_over(state.sitting, learner, turn)
    millis = _thinking_time(state, turn)
    verdict = grade(state.face.content.answer, typed, grading_context(studied.card, turn))
    quality = quality_of(verdict, typed, millis)
    if quality.right:
        judging = _judging(state.sitting, studied, millis, learner, turn)
        return replace(judging, typed=typed, quality=quality, reason=verdict.reason)
    answer = Answer(quality, rating_for(quality, None), typed=typed, millis=millis)
    sitting = _record(state.sitting, studied, answer, learner, turn)
    correction = Correction(state.face, answer, verdict.reason)
    following = next_card(turn, learner, sitting, correction)
    if isinstance(following, Asking) and following.face.card_id == studied.card.id:
        return Correcting(sitting, correction)  # or its answer would stand right above it
    return following if views.shares_a_screen(correction) else Correcting(sitting, correction)


def _rated(state: Judging, choice: str, learner: Learner, turn: Turn) -> Reviewing:
    if (studied := _in_hand(state.face, learner, turn)) is None:
        return _passed_over(state.sitting, learner, turn)
    missed = choice in (Quality.WRONG, Quality.PARTIAL)
    quality, confidence = (Quality(choice), None) if missed else (state.quality, Confidence(choice))
    rating = rating_for(quality, confidence)
    answer = Answer(quality, rating, confidence, typed=state.typed, millis=state.millis)
    sitting = _record(state.sitting, studied, answer, learner, turn)
    # A group's card is everybody's, so one member's answer is not added to it.
    offer = state.overruled and studied.card.deck.owner.learner_id == learner.id
    return next_card(
        turn, learner, sitting, Overruled(studied.card.id, state.typed) if offer else None
    )


def _record(
    sitting: Sitting, studied: Studied, answer: Answer, learner: Learner, turn: Turn
) -> Sitting:
    turn.checkpoint(_CHECKPOINT, Checkpoint(sitting, record(turn, learner, studied, answer)))
    return replace(sitting, tally=sitting.tally.plus(answer))


def _undo(learner: Learner, turn: Turn) -> tuple[Sitting, Studied]:
    if (checkpoint := turn.last_checkpoint(_CHECKPOINT)) is None:
        raise Refusal("There is nothing to undo.")
    return checkpoint.sitting, take_back(turn, learner, checkpoint.recorded)


def _overruled(last: Correction, learner: Learner, turn: Turn) -> Judging:
    sitting, studied = _undo(learner, turn)
    judging = _judging(sitting, studied, last.answer.millis, learner, turn)
    return replace(judging, typed=last.answer.typed, overruled=True)


def _review(args: str, turn: Turn) -> Destination:
    if not decks_of(turn):
        turn.note("You have no cards yet.")
        return Go("start")
    learner, selection = learner_of(turn), select(args, turn)
    found = turn.activities.find(REVIEW, REVIEW.kind, learner.id)
    if found and found.saved.title:
        pool = found.state.sitting.pool
        recent = turn.now - found.saved.touched < timedelta(hours=1)
        if recent and pool.selection == selection and pool.deck_ids == _deck_ids(selection, turn):
            return Resume(found.id)
    first = next_card(turn, learner, open_sitting(turn, learner, selection), None)
    return REVIEW.begin(first, REVIEW.kind)


def _deck_ids(selection: Selection, turn: Turn) -> tuple[int, ...]:
    return tuple(deck.id for deck in selection.decks(decks_of(turn)))


FEATURE: Feature = (
    REVIEW,
    CommandSpec(
        "review",
        _review,
        "Review the cards that are waiting",
        (Argument("deck", USAGE, suggested=True),),
        suggest=suggest_decks,
    ),
)
