"""All that one answer does, to the schedule, the tally and the fight, and how it is undone."""

from dataclasses import replace

from core.engine.documents import Codec
from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import tr
from core.review import putting_away
from core.review.combat import Blow, Move, Outcome
from core.review.heroes import HERO
from core.review.states import (
    Bout,
    Change,
    Checkpoint,
    Correcting,
    Ending,
    Face,
    Hand,
    Judging,
    News,
    PutAway,
    Sitting,
    Tally,
)
from core.review.styles import LONGEST_RUN
from core.review.teaching import with_offer
from core.study.cards.store import CARDS, Studied
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.regions import ON_BOSS_BEATEN
from core.study.game.xp import Earned
from core.study.people.learners import Learner
from core.study.scheduling.ratings import Answer, Quality, RecallStyle
from core.study.scheduling.recording import Recorded, record, take_back
from core.study.speech.speaking import voiced

LONGEST_COUNTED = 60_000  # milliseconds; beyond this the learner was away

_CHECKPOINT = Codec(Checkpoint, terse=True)


def score(
    turn: Turn, learner: Learner, before: Sitting, hand: Hand, cards: list[Studied], answer: Answer
) -> Sitting:
    """Apply an answer, and return the updated sitting.

    Both cards of a Combo get the answer and share its time, but a timeout fails only one.
    """
    answered = cards[:1] if answer.quality is Quality.TIMEOUT else cards
    if len(answered) > 1:
        answer = replace(answer, millis=answer.millis // len(answered))
    recorded = tuple(
        record(turn, learner, card, answer, before.discerning)
        for card in (() if before.practice else answered)
    )
    changes = tuple(
        Change(face.card_id, face.name, each.before.marks, each.after.marks)
        for face, each in zip(hand.faces, recorded, strict=False)
        if each.after.marks.standing != each.before.marks.standing
    )
    ids = [card.card.id for card in answered]
    upcoming = before.upcoming
    if len(ids) > 1:
        upcoming = tuple(card_id for card_id in upcoming if card_id not in ids)
    xp = Earned(sum(each.xp.base for each in recorded), sum(each.xp.bonus for each in recorded))
    news = News(answer.quality, xp, (), changes)
    sitting = replace(
        before,
        upcoming=upcoming,
        last_card=ids[0],
        styles=(*before.styles, *[hand.style] * len(ids))[-LONGEST_RUN:],
        tally=_tallied(before, hand.face, answered, answer, recorded),
        last=None,
        news=news,
    )
    sitting = with_offer(turn, sitting, cards[0], answer)
    if sitting.bout:
        moves = [Move.of(answer, card.memory) for card in answered]
        sitting, blows = _fought(turn, learner, sitting, sitting.bout, moves)
        sitting = replace(sitting, news=replace(news, blows=blows))
    ending = sitting.bout.ending if sitting.bout else None
    held = tuple(face.card_id for face in hand.faces)
    turn.checkpoint(_CHECKPOINT, Checkpoint(before.quiet(), hand.style, held, recorded, ending))
    return sitting


def put_away(turn: Turn, learner: Learner, state: Judging | Correcting, what: PutAway) -> Sitting:
    """Suspend or bury a revealed card. If it is already answered, one undo takes back both."""
    putting_away.apply(turn, learner, what)
    sitting = state.sitting.quiet()
    if isinstance(state, Judging):
        held = tuple(face.card_id for face in state.hand.faces)
        turn.checkpoint(_CHECKPOINT, Checkpoint(sitting, state.hand.style, held, (), None, what))
    elif last := turn.last_checkpoint(_CHECKPOINT):
        turn.checkpoint(_CHECKPOINT, replace(last, put_away=what))
    return replace(sitting, put_away=sitting.put_away + 1)


def run_out(turn: Turn, learner: Learner, sitting: Sitting, bout: Bout) -> Sitting:
    """End a fight whose remaining cards were put away, or answered elsewhere."""
    if bout.fight.outcome(0) is not Outcome.VICTORY:
        return replace(
            sitting, bout=replace(bout, ending=Ending(Outcome.ESCAPE, sitting.pool.today))
        )
    sitting, ending = _ended(turn, learner, sitting, bout, Outcome.VICTORY)
    if last := turn.last_checkpoint(_CHECKPOINT):
        turn.checkpoint(_CHECKPOINT, replace(last, ending=ending))
    return sitting


def undo(turn: Turn, learner: Learner) -> tuple[Sitting, RecallStyle, list[Studied]]:
    """Undo the last answer. Returns the sitting before it, and the style and cards then asked."""
    if (checkpoint := turn.last_checkpoint(_CHECKPOINT)) is None:
        raise Refusal(tr("There is nothing to undo."))
    for recorded in checkpoint.recorded:
        take_back(turn, learner, recorded)
    if checkpoint.put_away:
        putting_away.apply(turn, learner, checkpoint.put_away, undone=True)
    if checkpoint.ending and checkpoint.sitting.bout:
        _enter(turn, learner, checkpoint.sitting.bout, checkpoint.ending, sign=-1)
    found = (turn.use(CARDS).studied(learner.id, card_id) for card_id in checkpoint.card_ids)
    if len(cards := [voiced(card, turn) for card in found if card]) < len(checkpoint.card_ids):
        raise Refusal(tr("That card is gone, so its answer can no longer be undone."))
    return checkpoint.sitting, checkpoint.style, cards


def _tallied(
    sitting: Sitting,
    face: Face,
    cards: list[Studied],
    answer: Answer,
    recorded: tuple[Recorded, ...],
) -> Tally:
    tally = sitting.tally
    last_seen = (card.memory.schedule.last_at for card in cards)
    return Tally(
        answers=tally.answers + len(cards),
        cards=tally.cards + sum(at is None or at <= sitting.began for at in last_seen),
        right=tally.right + len(cards) * answer.quality.right,
        millis=tally.millis + len(cards) * min(answer.millis, LONGEST_COUNTED),
        xp=tally.xp + sum(each.xp.total for each in recorded),
        bonus=tally.bonus + sum(each.xp.bonus for each in recorded),
        evolved=tally.evolved + sum(r.after.marks.tier > r.before.marks.tier for r in recorded),
        missed=face.name if answer.quality.wrong else tally.missed,
        deck=face.deck if face.deck == tally.deck or not tally.answers else "",
    )


def _fought(
    turn: Turn, learner: Learner, sitting: Sitting, bout: Bout, moves: list[Move]
) -> tuple[Sitting, tuple[Blow, ...]]:
    fight, chance, blows = bout.fight, sitting.chance("blow"), []
    for move in moves:
        fight, blow = fight.after(move, chance)
        blows.append(blow)
    bout = replace(bout, fight=fight)
    if outcome := fight.outcome(len(sitting.upcoming)):
        return _ended(turn, learner, sitting, bout, outcome)[0], tuple(blows)
    return replace(sitting, bout=bout), tuple(blows)


def _ended(
    turn: Turn, learner: Learner, sitting: Sitting, bout: Bout, outcome: Outcome
) -> tuple[Sitting, Ending]:
    spoils = bout.fight.spoils(sitting.tally.xp) if outcome is Outcome.VICTORY else 0
    ending = Ending(outcome, learner.today(turn.now), spoils)
    _enter(turn, learner, bout, ending, sign=1)
    tally = replace(sitting.tally, xp=sitting.tally.xp + spoils)
    return replace(sitting, bout=replace(bout, ending=ending), tally=tally), ending


def _enter(turn: Turn, learner: Learner, bout: Bout, ending: Ending, sign: int) -> None:
    """Add a battle's result to the hero's record and XP, or remove it if `sign` is -1."""
    won = sign * (ending.outcome is Outcome.VICTORY)
    if bout.region and won:
        for follow in turn.all(ON_BOSS_BEATEN):
            follow(bout.region, won > 0, turn)
    elif bout.practice:
        return
    hero = HERO.get(turn, learner.id)
    bosses = hero.bosses + won * bout.fight.enemy.boss
    hero = replace(hero, fights=hero.fights + sign, wins=hero.wins + won, bosses=bosses)
    HERO.set(turn, hero, learner.id)
    turn.use(LEDGER).add(learner.id, ending.day, XpKind.COMBAT, "victories", sign * ending.spoils)
