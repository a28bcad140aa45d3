"""Prepares a card to be asked: its recall style, its partner in a Combo, and the timer."""

from datetime import date, timedelta

from core.engine.turn import Turn
from core.review.relating import related
from core.review.states import Asking, Hand, Introducing, Sitting
from core.review.store import REVIEWS
from core.review.styles import choose_style, fitting_styles, styles_are_on
from core.study.cards.store import CARDS, Studied
from core.study.people.learners import Learner
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.ratings import RecallStyle
from core.study.speech.speaking import voiced

PARTNERS_CONSIDERED, PARTNERS_TRIED = 30, 3
TIME_TO_EXPLAIN = 3  # times the usual


def deal(turn: Turn, learner: Learner, sitting: Sitting, studied: Studied) -> Hand:
    studied = voiced(studied, turn)
    card, memory = studied.card, studied.memory
    if not styles_are_on(card.deck.options, sitting.bout is None, learner.settings.styles):
        return Hand.of(RecallStyle.QUICK_STRIKE, [studied])
    fitting, chance = fitting_styles(card.content), sitting.chance("style")
    if card.id == sitting.last_card:
        fitting.discard(RecallStyle.PARRY)  # its front was on the screen a moment ago

    def draw() -> RecallStyle:
        phase = memory.schedule.phase
        return choose_style(phase, fitting, memory.marks.styles, sitting.styles, chance)

    if (style := draw()) is RecallStyle.COMBO:
        if partner := _partner(turn, sitting, studied):
            return Hand.of(style, [studied, partner])
        fitting.discard(style)
        style = draw()
    return Hand.of(style, [studied])


def ask(turn: Turn, learner: Learner, sitting: Sitting, hand: Hand) -> Asking | Introducing:
    if hand.face.to_teach and hand.face.card_id not in sitting.taught:
        return Introducing(sitting, hand, turn.now)
    seconds = learner.settings.battle_seconds if sitting.bout else 0
    seconds *= TIME_TO_EXPLAIN if hand.style.self_rated else 1
    if seconds:
        turn.set_timer("answer", turn.now + timedelta(seconds=seconds))
    return Asking(sitting, hand, turn.now, seconds)


def in_hand(turn: Turn, learner: Learner, hand: Hand) -> list[Studied] | None:
    """The cards being asked, or None if one was meanwhile answered, suspended or buried."""
    cards = []
    for face in hand.faces:
        studied = turn.use(CARDS).studied(learner.id, face.card_id)
        if studied is None or studied.memory.schedule.reps != face.reps:
            return None
        if _put_away(studied, learner.today(turn.now)):
            return None
        cards.append(voiced(studied, turn))
    return cards


def still_waits(studied: Studied, sitting: Sitting) -> bool:
    """Whether a planned card is still to be asked, and was not answered, suspended or buried."""
    today = sitting.pool.today
    schedule = studied.memory.schedule
    due = (schedule.due_day or today) <= today
    early = sitting.pool.early and schedule.last_day != today
    wanted = due or early or sitting.practice or sitting.pool.selection.is_drill
    return wanted and not _put_away(studied, today)


def _put_away(studied: Studied, today: date) -> bool:
    memory = studied.memory
    return studied.held or memory.suspended or (memory.buried_until or date.min) > today


def _partner(turn: Turn, sitting: Sitting, studied: Studied) -> Studied | None:
    card, store = studied.card, turn.use(REVIEWS)
    ids = (card.id, *sitting.upcoming[:PARTNERS_CONSIDERED])
    traits = {each.card_id: each for each in store.traits(card.deck.id, ids)}
    for card_id in related(traits.pop(card.id), list(traits.values()))[:PARTNERS_TRIED]:
        other = turn.use(CARDS).studied(turn.learner_id, card_id)
        if (
            other
            and other.memory.schedule.phase is Phase.REVIEW
            and still_waits(other, sitting)
            and RecallStyle.COMBO in fitting_styles(other.card.content)
        ):
            return other
    return None
