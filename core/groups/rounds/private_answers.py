"""Answering in a private chat, where the channel would show what a member types."""

import re
from dataclasses import dataclass

from core.engine.activities import Live
from core.engine.activity import Activity, Advance, CommandSpec, Decline, Destination, Move
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.navigation import feed
from core.engine.screen import HOME, Ask, Screen, act, row, rows
from core.engine.text import dim, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.groups.roster import ROSTER
from core.groups.rounds.answering import receipt
from core.groups.rounds.closing import paper_of
from core.groups.rounds.flow import running
from core.groups.rounds.states import Asking, Ended, Playing
from core.groups.rounds.store import ANSWERS, Given
from core.groups.rounds.views import CERTAINTIES, letters, posed

_LINK = re.compile(r"([0-9]{1,18}) (\w+)")
_CURRENT = act(phrase("Current question"), "look")


@dataclass(frozen=True, slots=True)
class Open:
    """The question that was open at the member's last move, and their answer so far."""

    round_id: int
    asking: Asking
    given: Given


@dataclass(frozen=True, slots=True)
class Between:
    """No question is open."""

    round_id: int


@dataclass(frozen=True, slots=True)
class Over:
    """The round has ended."""


Slip = Open | Between | Over


class AnswerSlip(Activity[Slip]):
    """Answers a round from a private chat.

    Text goes to the open question, so one link serves all.
    """

    kind = "answer slip"
    states = Slip

    def view(self, state: Slip) -> Screen:
        match state:
            case Open(_, asking, given):
                question = asking.question
                status = receipt(question, given) if any(given) else tr("Type your answer.")
                last = asking.round.number == asking.round.format.questions
                advice = (
                    None if last else dim(tr("For the group's next question, type again here."))
                )
                return Screen(
                    paragraphs(posed(asking.round, question), status, advice),
                    rows(letters(question), CERTAINTIES, row(_CURRENT, HOME)),
                    Ask(),
                    question.content.front.shown,
                )
            case Between():
                body = text(
                    tr("No question is open. When the group has the next, type your answer.")
                )
                return Screen(body, (row(_CURRENT, HOME),), Ask())
            case Over():
                return Screen(
                    text(tr("That round is over. The group has its results.")), (row(HOME),)
                )

    def step(self, state: Slip, given: Input, turn: Turn) -> Move[Slip]:
        live = None if isinstance(state, Over) else turn.activities.load(state.round_id)
        if live is None or isinstance(live.state, Ended):
            return Decline() if isinstance(given, Typed) else Advance(Over())
        if isinstance(given, Typed | Pressed) and given != Pressed("look"):
            if problem := _problem(state, given, live.state):
                turn.note(f"⚠️ {problem}")
            else:
                feed(live, given, turn)
                turn.toast("")
                live = turn.activities.load(live.id) or live
                if not isinstance(live.state, Asking):
                    turn.note(tr("✅ Counted. The answer is in the group."))
        return Advance(_slip(live, turn))


SLIP = AnswerSlip()


def _problem(slip: Slip, given: Typed | Pressed, playing: Playing) -> str:
    late = tr("That question has closed, so this did not count.")
    if not isinstance(playing, Asking):
        return late
    if isinstance(given, Typed):
        return tr("This one is answered by letter.") if playing.question.options else ""
    same = isinstance(slip, Open) and slip.asking.round.number == playing.round.number
    return "" if same else late


def _slip(live: Live[Playing], turn: Turn) -> Slip:
    if not isinstance(live.state, Asking):
        return Between(live.id)
    given = turn.use(ANSWERS).given(paper_of(live.state.round, live.id), turn.learner_id)
    return Open(live.id, live.state, given)


def _open(args: str, turn: Turn) -> Destination:
    if link := _LINK.fullmatch(args):
        for channel in turn.use(ROSTER).channels(int(link[1])):
            live = running(channel.room, turn)
            if live and live.state.round.secret == link[2]:
                return SLIP.begin(_slip(live, turn))
    raise Refusal(tr("That round is over. /round in the group starts another."))


COMMAND = CommandSpec("answer", _open)
