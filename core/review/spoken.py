"""A voice message as the answer to the open card. A model mishears, so it never records a miss."""

from dataclasses import replace

from core.dialogs.waiting import working
from core.engine.activity import Advance, Decline, Move, Stay
from core.engine.inputs import JobDone, JobFailed, Uploaded
from core.engine.screen import Screen, act
from core.engine.text import dim
from core.engine.turn import Turn
from core.engine.wording import tr
from core.review import choosing
from core.review.moves import Moves
from core.review.states import Asking, Judging, Reviewing
from core.review.typed import graded, quality_of
from core.study.cards.store import CARDS
from core.study.speech.listening import (
    TRANSCRIBE,
    Recording,
    is_spoken_answer,
    language_of_answer,
)


def listening(state: Asking, question: Screen) -> Screen:
    """The question, open to a voice message, or the wait while one is transcribed."""
    if state.spoken_at is None:
        return question
    show, stop = act(tr("Show answer"), "show"), act(tr("Stop"), "stop")
    return replace(
        working(
            tr("Listening", context="to a voice message"),
            instead=show,
            leave=stop,
            ask=question.ask,
        ),
        listens=True,
    )


def step(
    state: Asking, given: Uploaded | JobDone | JobFailed, moves: Moves, turn: Turn
) -> Move[Reviewing]:
    face = state.hand.face
    if isinstance(given, JobFailed):
        turn.note(f"🎙 {given.reason}")
        turn.note(dim(tr("Nothing was counted. Answer again, by voice or by typing.")))
        return Stay(replace(state, spoken_at=None))
    if isinstance(given, Uploaded) and not is_spoken_answer(given, turn):
        return Decline()
    if (studied := turn.use(CARDS).studied(turn.learner_id, face.card_id)) is None:
        return Advance(moves.reveal(state))
    if isinstance(given, Uploaded):
        language = language_of_answer(studied.card, face.content.answer, turn)
        turn.start(TRANSCRIBE, Recording(given.digest, given.name, language))
        return Advance(replace(state, spoken_at=turn.now, seconds=0))
    heard = TRANSCRIBE.result(given)
    words = choosing.spelt_out(face, heard)
    is_right = (
        bool(face.content.answer)
        and quality_of(graded(words, state.hand, studied.card, turn), words, 0).right
    )
    if is_right or state.hand.style.self_rated:
        after = moves.answer(state, words)
    else:
        after = moves.reveal(state)
    return Advance(replace(after, heard=heard) if isinstance(after, Judging) else after)
