"""The round as an activity that the whole channel shares."""

from dataclasses import replace
from datetime import timedelta

from core.engine.activities import Live
from core.engine.activity import Activity, Advance, Move, Stay
from core.engine.delivery import Delivery, Obstacle, Priority, Refused
from core.engine.errors import Refusal
from core.engine.inputs import (
    Delivered,
    Input,
    JobDone,
    JobFailed,
    Pressed,
    Resumed,
    Stopped,
    TimerFired,
    Typed,
    Undelivered,
)
from core.engine.screen import Screen
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.groups import membership
from core.groups.roster import Room
from core.groups.rounds import answering, channel, views
from core.groups.rounds.closing import close, close_in_steps
from core.groups.rounds.questions import deal, next_question
from core.groups.rounds.results import end, when_counted
from core.groups.rounds.states import (
    Asking,
    Ended,
    Lobby,
    Marking,
    PausedAsking,
    PausedRevealed,
    Playing,
    Revealed,
    Round,
    Running,
)
from core.groups.scoring import Certainty
from core.study.people.groups import group_here, may_host

CLOCK, EARLY, MARK = "clock", "early", "mark"
REVEAL_SECONDS, TALK_SECONDS = 8, 25
SLOW_EXTENSION_SECONDS = 600
GIVE_UP_AFTER = 3  # questions in a row that nobody answered
IDLE, SLOW_IDLE = timedelta(hours=2), timedelta(days=7)
HOSTS_ONLY = ("next", "pause", "resume", "hand", "skip", "stop")

_UNCOUNTED = phrase("Answers to this question did not count.")
_LEFT_IDLE = phrase("It was left waiting, so I have ended it.")


class RoundActivity(Activity[Playing]):
    """A round. Its one timer, CLOCK, is the step's deadline, or an idle limit if it has none."""

    kind = "round"
    states = Playing
    shared = True
    too_late = phrase("That has closed, so this did not count.")

    def view(self, state: Playing) -> Screen:
        return views.view(state)

    def slot(self, state: Playing) -> str:
        """Which message a state is drawn in.

        An answer replaces its question, except in a slow round.
        """
        match state:
            case Lobby():
                return "lobby"
            case Ended():
                return "end" if state.round.number else "lobby"
            case Revealed() | PausedRevealed() if state.round.format.slow:
                return f"reveal {state.round.number}"
        return f"question {state.round.number}"

    def step(self, state: Playing, given: Input, turn: Turn) -> Move[Playing]:
        if isinstance(state, Ended):
            if isinstance(given, JobDone | JobFailed):
                return Advance(when_counted(state, given, turn))
            return Stay(state)
        if isinstance(given, Pressed) and given.name in HOSTS_ONLY:
            _require_host(state.round, turn)
        move = _any_phase(state, given, turn)
        if not isinstance(move, Advance):
            return move
        heard = not isinstance(given, Undelivered | Stopped)
        return Advance(self._move_on(state, move.state, turn, heard=heard))

    def _move_on(self, old: Running, new: Playing, turn: Turn, *, heard: bool) -> Playing:
        assert turn.place
        if isinstance(new, Ended):
            turn.abandon()
            new = channel.note_end(new, turn, heard=heard)
        else:
            watch_for_idleness(new.round, turn)
        if heard and self.slot(old) != self.slot(new):
            closed = isinstance(new, Revealed) or new.round.last_closed == old.round.number
            with turn.speaking_to(turn.place):
                screen = views.left_behind(
                    old, tr("Closed.", context="question") if closed else _UNCOUNTED
                )
            slot = turn.slot(turn.activity_id, self.slot(old))
            turn.send(Delivery(turn.place, screen, Priority.COSMETIC, slot))
        return new


ROUND = RoundActivity()


def running(room: Room, turn: Turn) -> Live[Playing] | None:
    live = turn.activities.find(ROUND, room.key, None)
    return live if live and not isinstance(live.state, Ended) else None


def watch_for_idleness(round_: Round, turn: Turn) -> None:
    turn.set_timer(CLOCK, turn.now + (SLOW_IDLE if round_.format.slow else IDLE))


def _require_host(round_: Round, turn: Turn) -> None:
    began_it = turn.sender is not None and turn.sender.account.id == round_.host
    if not began_it and not may_host(turn, group_here(turn)):
        raise Refusal(
            tr("That button is for whoever started the round, and for the group's hosts.")
        )


def _any_phase(state: Running, given: Input, turn: Turn) -> Move[Playing]:
    match state, given:
        case _, Pressed("stop"):
            remark = (
                phrase("The host called it off.")
                if isinstance(state, Lobby)
                else phrase("The host stopped it.")
            )
            return Advance(end(state.round, turn, remark))
        case Asking(), Undelivered(Refused(Obstacle.REJECTED)) if not (
            state.opened or state.answered
        ):
            return _onward(state.round, turn)
        case _, Undelivered(Refused(Obstacle.REJECTED)) if not isinstance(state, Lobby):
            return _any_phase(state, Delivered(), turn)
        case _, Undelivered(refusal):
            channel.report(refusal, state.round, turn)
            return _cut_short(state, phrase("I could no longer post here."), turn)
        case _, Stopped():
            return _cut_short(state, phrase("I was removed from the group."), turn)
        case _, Resumed():
            if live := turn.activities.load(turn.activity_id):
                turn.publish(live, Priority.URGENT)
        case Lobby(), _:
            return _lobby(state, given, turn)
        case Asking(), _:
            return _asking(state, given, turn)
        case Marking(asking), TimerFired():
            return _mark_on(asking, turn)
        case Revealed(), _:
            return _revealed(state, given, turn)
        case PausedAsking(inner) | PausedRevealed(inner), Pressed("resume" | "hand" as how):
            pace = replace(state.round.format, by_hand=how == "hand")
            return Advance(replace(inner, round=replace(state.round, format=pace)))
        case _, TimerFired():
            return _cut_short(state, _LEFT_IDLE, turn)
    return Stay(state)


def _lobby(state: Lobby, given: Input, turn: Turn) -> Move[Playing]:
    match given:
        case Pressed("join"):
            membership.join(turn, state.round.room.group_id)
            turn.toast(tr("You are in. The first question comes soon."))
            return Stay(
                replace(state, players=(*dict.fromkeys((*state.players, turn.learner_id)),))
            )
        case Delivered() if not state.delivered:
            _wake_in(state.seconds, turn)
            return Stay(replace(state, delivered=True))
        case TimerFired(disturbed=True) if state.delivered:
            _wake_in(state.seconds, turn)
        case TimerFired() if not state.players and not state.round.format.slow:
            return Advance(end(state.round, turn, phrase("Nobody joined, so it was called off.")))
        case TimerFired() | Pressed("next"):
            return _onward(deal(state.round, state.players, turn), turn)
    return Stay(state)


def _asking(state: Asking, given: Input, turn: Turn) -> Move[Playing]:
    timed = not state.round.format.by_hand
    match given:
        case Pressed("pick", at):
            state = answering.answer(state, turn, said=state.question.options[int(at)])
        case Pressed("sure", level):
            state = answering.answer(state, turn, certainty=Certainty(level))
        case Typed(said):
            state = answering.answer(state, turn, said=said)
        case Pressed("next"):
            return Advance(_close(state, turn))
        case Pressed("skip"):
            return _onward(state.round, turn)
        case Pressed("pause"):
            left = max(state.seconds - _elapsed(state, turn), answering.EARLIEST_SECONDS)
            return Advance(PausedAsking(replace(state, seconds=left, opened=None, extended=False)))
        case Delivered() if timed and state.opened is None:
            _wake_in(state.seconds, turn)
            _wake_in(answering.EARLIEST_SECONDS, turn, EARLY)
            return Stay(replace(state, opened=turn.now))
        case TimerFired(name) if name == CLOCK:
            return _time_up(state, given, turn)
    return Advance(_close(state, turn)) if answering.all_in(state, turn) else Stay(state)


def _close(state: Asking, turn: Turn) -> Revealed | Marking:
    if isinstance(closed := close_in_steps(state, turn), Marking):
        _wake_in(0, turn, MARK)
    return closed


def _mark_on(asking: Asking, turn: Turn) -> Move[Playing]:
    closed = _close(asking, turn)
    return Stay(closed) if isinstance(closed, Marking) else Advance(closed)


def _time_up(state: Asking, fired: TimerFired, turn: Turn) -> Move[Playing]:
    if state.opened is None:
        return _cut_short(state, _LEFT_IDLE, turn)
    if not fired.disturbed:
        return Advance(_close(state, turn))
    elapsed = _elapsed(state, turn)
    more = min(state.round.format.seconds, max(elapsed - state.seconds, SLOW_EXTENSION_SECONDS))
    _wake_in(more, turn)
    return Stay(replace(state, seconds=elapsed + more, extended=True))


def _revealed(state: Revealed, given: Input, turn: Turn) -> Move[Playing]:
    match given:
        case Pressed("pause"):
            return Advance(PausedRevealed(replace(state, delivered=False)))
        case Delivered() if not state.delivered and not state.round.format.by_hand:
            _wake_in(TALK_SECONDS if state.split.calls_for_talk else REVEAL_SECONDS, turn)
            return Stay(replace(state, delivered=True))
        case TimerFired() if not state.delivered:
            return _cut_short(state, _LEFT_IDLE, turn)
        case TimerFired() | Pressed("next"):
            return _onward(state.round, turn)
    return Stay(state)


def _onward(round_: Round, turn: Turn) -> Advance[Playing]:
    if round_.unanswered >= GIVE_UP_AFTER and round_.number < round_.format.questions:
        return Advance(end(round_, turn, phrase("Nobody was answering, so I stopped.")))
    return Advance(next_question(round_, turn) or end(round_, turn))


def _cut_short(state: Running, remark: str, turn: Turn) -> Advance[Playing]:
    """End the round after a fault. Unlike a host's stop, the answers already given still count."""
    open_question = state.asking if isinstance(state, PausedAsking | Marking) else state
    if isinstance(open_question, Asking):
        state = close(open_question, turn)
    return Advance(end(state.round, turn, remark))


def _elapsed(state: Asking, turn: Turn) -> int:
    return int((turn.now - (state.opened or turn.now)).total_seconds())


def _wake_in(seconds: int, turn: Turn, timer: str = CLOCK) -> None:
    turn.set_timer(timer, turn.now + timedelta(seconds=seconds))
