"""From a question to the next: typing, revealing, rating, running out of time, and taking back."""

from dataclasses import replace
from datetime import timedelta

from core.engine.text import dim
from core.engine.turn import Turn
from core.engine.wording import tr
from core.review.presenting import ask, in_hand
from core.review.rating_buttons import Choice
from core.review.scoring import put_away, score, undo
from core.review.sitting import next_card
from core.review.states import (
    Asking,
    Correcting,
    Correction,
    Disputable,
    Hand,
    Introducing,
    Judging,
    Overruled,
    PutAway,
    Reviewing,
    Sitting,
)
from core.review.typed import gives_up, graded, quality_of
from core.review.views.sides import shares_a_screen
from core.study.cards.store import Studied
from core.study.people.learners import Learner
from core.study.scheduling.ratings import (
    Answer,
    Confidence,
    Quality,
    Rating,
    RecallStyle,
    rating_for,
)
from core.study.scheduling.scheduler import wait

LONGEST_STORED_MILLIS = 3_600_000


class Moves:
    """What a learner can do to a card in one turn. Each method returns the next phase."""

    def __init__(self, turn: Turn, learner: Learner) -> None:
        self._turn, self._learner = turn, learner

    def skip_ahead(self, state: Introducing) -> Reviewing:
        """Take the learner's word that they know a new card, as for "Instant recall"."""
        if not (cards := in_hand(self._turn, self._learner, state.hand)):
            return self._pass_over(state.sitting)
        millis = self._time_taken(state)
        answer = Answer(Quality.CORRECT, Rating.EASY, Confidence.INSTANT, millis=millis)
        sitting = score(self._turn, self._learner, state.sitting, state.hand, cards, answer)
        return self._next(sitting)

    def reveal(self, state: Asking, explanation: str = "") -> Reviewing:
        if not (cards := in_hand(self._turn, self._learner, state.hand)):
            return self._pass_over(state.sitting)
        judging = self._judging(state.sitting, state.hand.style, cards, self._time_taken(state))
        return replace(judging, typed=explanation) if explanation else judging

    def answer(self, state: Asking, typed: str) -> Reviewing:
        hand = state.hand
        if hand.style.self_rated:
            return self.reveal(state, typed)
        if not (cards := in_hand(self._turn, self._learner, hand)):
            return self._pass_over(state.sitting)
        millis, result = self._time_taken(state), graded(typed, hand, cards[0].card, self._turn)
        quality = quality_of(result, typed, millis)
        if quality.right:
            judging = self._judging(state.sitting, hand.style, cards, millis)
            return replace(judging, typed=typed, quality=quality, reason=result.reason)
        if not result.sure or gives_up(typed):
            judging = self._judging(state.sitting, hand.style, cards, millis)
            return replace(judging, unmarked=typed, timed=bool(state.seconds))
        answer = Answer(quality, rating_for(quality, None), None, hand.style, typed, millis)
        correction = Correction(hand, answer, result.reason)
        return self._correct(state.sitting, correction, cards, timed=bool(state.seconds))

    def mark_wrong(self, state: Judging) -> Reviewing:
        """Count an unmarked answer as wrong, for a piped script, which expects no rating here."""
        if not (cards := in_hand(self._turn, self._learner, state.hand)):
            return self._pass_over(state.sitting)
        style, typed = state.hand.style, state.unmarked
        answer = Answer(Quality.WRONG, Rating.AGAIN, None, style, typed, state.millis)
        return self._correct(state.sitting, Correction(state.hand, answer), cards, state.timed)

    def _correct(
        self, before: Sitting, correction: Correction, cards: list[Studied], timed: bool
    ) -> Reviewing:
        hand = correction.hand
        sitting = score(self._turn, self._learner, before, hand, cards, correction.answer)
        if timed or not shares_a_screen(correction):
            return Correcting(sitting, correction)
        following = self._next(replace(sitting, last=correction))
        if isinstance(following, Asking) and following.hand.face.card_id == hand.face.card_id:
            return Correcting(sitting, correction)  # or its answer would stand right above it
        return following

    def rate(self, state: Judging, choice: Choice) -> Reviewing:
        if not (cards := in_hand(self._turn, self._learner, state.hand)):
            return self._pass_over(state.sitting)
        card, style = cards[0].card, state.hand.style
        reworded = "" if gives_up(state.unmarked) else state.unmarked
        typed = state.typed or reworded
        answer = Answer(
            choice.quality, choice.rating, choice.confidence, style, typed, state.millis
        )
        sitting = score(self._turn, self._learner, state.sitting, state.hand, cards, answer)
        # A group's card is everybody's, and a Parry's answer is no answer to the front.
        own = card.deck.owner.learner_id == self._learner.id
        vouched = state.overruled or (reworded and choice.quality.right)
        if vouched and own and style is RecallStyle.QUICK_STRIKE:
            sitting = replace(sitting, last=Overruled(card.id, typed))
        return self._next(sitting)

    def time_out(self, state: Asking) -> Reviewing:
        """Fail the card and wait for a tap, so that walking away costs one card at most."""
        if not (cards := in_hand(self._turn, self._learner, state.hand)):
            return replace(state, seconds=0)
        style, millis = state.hand.style, self._time_taken(state)
        answer = Answer(Quality.TIMEOUT, Rating.AGAIN, style=style, millis=millis)
        sitting = score(self._turn, self._learner, state.sitting, state.hand, cards, answer)
        return Correcting(sitting, Correction(state.hand, answer))

    def go_on(self, state: Correcting) -> Reviewing:
        answer = state.correction.answer
        last = Disputable(answer) if answer.typed else None
        return self._next(replace(state.sitting.quiet(), last=last))

    def set_aside(self, state: Judging | Correcting, *, suspend: bool) -> Reviewing:
        hand = state.hand if isinstance(state, Judging) else state.correction.hand
        what = PutAway(hand.face.card_id, suspend)
        return self._next(put_away(self._turn, self._learner, state, what))

    def take_back(self) -> Reviewing:
        sitting, style, cards = undo(self._turn, self._learner)
        self._turn.note(dim(tr("↩️ Undone.")))
        return ask(self._turn, self._learner, sitting, Hand.of(style, cards))

    def overrule(self, answer: Answer) -> Judging:
        judging = self._judging(*undo(self._turn, self._learner), answer.millis)
        return replace(judging, typed=answer.typed, overruled=True)

    def _judging(
        self, sitting: Sitting, style: RecallStyle, cards: list[Studied], millis: int
    ) -> Judging:
        learner, now, (card, *partner) = self._learner, self._turn.now, cards
        scheduler, day = learner.scheduler(card.card.deck.options), learner.today(now)
        shown = learner.settings.show_intervals and not (partner or sitting.practice)
        waits = {
            rating: wait(scheduler.after(card.memory.schedule, rating, now, day, card.card.id))
            for rating in (Rating if shown else ())
        }
        return Judging(sitting.quiet(), Hand.of(style, cards), millis, waits)

    def _next(self, sitting: Sitting) -> Reviewing:
        return next_card(self._turn, self._learner, sitting)

    def _pass_over(self, sitting: Sitting) -> Reviewing:
        self._turn.note(dim(tr("That card was answered or put away elsewhere, so I moved on.")))
        return self._next(sitting.quiet())

    def _time_taken(self, state: Asking | Introducing) -> int:
        spoken_at = state.spoken_at if isinstance(state, Asking) else None
        millis = ((spoken_at or self._turn.now) - state.shown_at) // timedelta(milliseconds=1)
        return min(max(millis, 0), LONGEST_STORED_MILLIS)
