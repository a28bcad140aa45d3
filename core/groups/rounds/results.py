"""The end of a round: the standings for the channel, and a reflection for each member."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from core.dialogs.paging import number_in
from core.engine.activity import Destination
from core.engine.errors import Refusal
from core.engine.inputs import JobDone, JobFailed
from core.engine.screen import HOME, Look, Screen, go, row, rows
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.engine.work import Job, Lane, Task, Workbench
from core.groups.roster import ROSTER
from core.groups.rounds.channel import aside
from core.groups.rounds.states import Ended, Miss, Round, Standing
from core.groups.rounds.store import ANSWERS, QUESTIONS
from core.groups.scoring import STAKES, Marked, signed
from core.study.cards.card import Card, Content
from core.study.game.visibility import shows_game
from core.study.options.cards import option_text
from core.study.people.learners import learner_of
from core.study.reflection.journal import Figures, Occasion, reflect

MOST_STANDINGS = 10
MOST_MISSES = 5
MOST_OWN_MISSES = 10
RECAPS_AT_ONCE = 100
ASK_WITHIN = timedelta(hours=20)
COUNTED_AT_ONCE = 5_000  # answers

NAMELESS = phrase("A member")

COUNT = Job("count a round", Lane.QUICK, Ended, Ended)


def end(round_: Round, turn: Turn, remark: str = "") -> Ended:
    """A job counts the answers of a large round, and `when_counted` then fills in the result."""
    ended = Ended(replace(round_, cards=()), turn.activity_id, remark)
    _queue_recaps(_Recaps(round_.room.group_id, ended.round_id), turn)
    if not turn.use(ANSWERS).has_more_than(ended.round_id, COUNTED_AT_ONCE):
        return _counted(ended, turn)
    turn.start(COUNT, ended)
    return replace(ended, counting=True)


def when_counted(ended: Ended, given: JobDone | JobFailed, turn: Turn) -> Ended:
    return COUNT.result(given) if isinstance(given, JobDone) else _counted(ended, turn)


async def count_answers(ended: Ended, bench: Workbench) -> Ended:
    return await bench.read(partial(_counted, ended))


def _counted(ended: Ended, turn: Turn) -> Ended:
    theirs, group_id = turn.use(ANSWERS).scores(ended.round_id), ended.round.room.group_id
    members = [member for member in turn.use(ROSTER).members(group_id) if member.id in theirs]
    names = {member.id: member.name or NAMELESS for member in members if not member.hidden}
    points = {member: theirs[member].points for member in names}
    points = {member: won for member, won in points.items() if won > 0}  # the rest go unnamed
    most = max((score.answers for score in theirs.values()), default=0)
    steady = [member for member in points if 2 * theirs[member].answers >= most]
    best = max(steady, key=lambda m: (round(theirs[m].calibration, 6), points[m]), default=None)
    return replace(
        ended,
        players=len(theirs),
        standings=ranked(points, names),
        calibrated=names[best] if best else "",
        misses=_misses(ended.round_id, turn),
        counting=False,
    )


def ranked(points: Mapping[int, int], names: Mapping[int, str]) -> tuple[Standing, ...]:
    order = sorted(points, key=lambda member: (-points[member], names[member].casefold()))
    scores = [points[member] for member in order]
    return tuple(
        Standing(scores.index(points[member]) + 1, names[member], points[member])
        for member in order[:MOST_STANDINGS]
    )


def front_line(content: Content) -> str:
    return clip(content.front.plain, 70) or phrase("(a picture or sound)")


def _misses(round_id: int, turn: Turn) -> tuple[Miss, ...]:
    return tuple(
        Miss(front_line(card.content), option_text(card.content), times)
        for card_id, times in turn.use(ANSWERS).most_missed(round_id, MOST_MISSES)
        if (card := _card(card_id, turn))
    )


def _card(card_id: int | None, turn: Turn) -> Card | None:
    return turn.use(QUESTIONS).card(card_id) if card_id else None


@dataclass(frozen=True, slots=True)
class _Recap:
    round_id: int
    account: str


@dataclass(frozen=True, slots=True)
class _Recaps:
    group_id: int
    round_id: int
    after: int = 0  # the last player whose recap is queued


def _queue_recaps(recaps: _Recaps, turn: Turn) -> None:
    round_id = recaps.round_id
    players = turn.use(ANSWERS).players(round_id, recaps.after, RECAPS_AT_ONCE)
    for member in turn.use(ROSTER).members(recaps.group_id):
        if member.id in players:
            key = f"recap:{round_id}:{member.id}"
            turn.schedule_for(member.id, RECAP, _Recap(round_id, member.account), turn.now, key)
    if len(players) == RECAPS_AT_ONCE:
        rest = replace(recaps, after=max(players))
        turn.schedule_for(None, MORE_RECAPS, rest, turn.now, f"recaps:{round_id}")


def open_recap(args: str, turn: Turn) -> Destination:
    if (screen := _recap(number_in(args), turn)) is None:
        raise Refusal(tr("You have no answers in that round. /round in the group starts the next."))
    return screen


def _send_recap(recap: _Recap, turn: Turn) -> None:
    live = turn.activities.load(recap.round_id, lock=False)
    if live and (screen := _recap(recap.round_id, turn)):
        turn.send(aside(live.saved.place, recap.account, screen))


def _recap(round_id: int, turn: Turn) -> Screen | None:
    live = turn.activities.load(round_id, lock=False)
    answers = turn.use(ANSWERS).of_round(round_id, turn.learner_id)
    if live is None or not isinstance(live.state, Ended) or not answers:
        return None
    round_, right = live.state.round, sum(answer.right for answer in answers)
    missed = [(a, card) for a in answers if not a.right and (card := _card(a.card_id, turn))]
    offer = None
    if turn.now - live.saved.touched < ASK_WITHIN and shows_game(turn):
        front = missed[0][1].content.front.plain if missed else ""
        figures = Figures(round_.label, len(answers), right / len(answers), front)
        turn.activity_id = round_id  # so that opening it again finds the same reflection
        offer = reflect(turn, learner_of(turn), Occasion.ROUND, figures).offer
    points = sum(answer.points for answer in answers)
    won = tr_n("{points} point", "{points} points", abs(points), points=signed(points))
    score = tr("{right} of {answers} right", right=right, answers=len(answers))
    body = paragraphs(
        lines(
            text(bold(tr("Your round")), f" · {clip(round_.label, 60)}"),
            f"{score} · {won}",
            *_by_certainty(answers),
        ),
        lines(
            bold(tr_n("{n} card to take home", "{n} cards to take home", len(missed)))
            if missed
            else None,
            *(_own_miss(answer, card) for answer, card in missed[:MOST_OWN_MISSES]),
        ),
        offer.text if offer else None,
    )
    deck = f"deck:{round_.selection.deck_id} " if round_.selection.deck_id else ""
    again = go(tr("Review my misses"), "review", f"{deck}missed", Look.PRIMARY) if missed else None
    return Screen(body, rows(offer.buttons if offer else None, row(again, HOME)))


def _by_certainty(answers: Sequence[Marked]) -> list[Text]:
    levels = {level: [a.right for a in answers if a.certainty is level] for level in STAKES}
    return [
        dim(
            STAKES[level].label,
            ": ",
            tr("{right} of {answers} right", right=sum(rights), answers=len(rights)),
        )
        for level, rights in levels.items()
        if rights
    ]


def _own_miss(answer: Marked, card: Card) -> Text:
    key = bold(clip(option_text(card.content), 70))
    said = clip(answer.said, 40)
    remark = (
        tr("(you said {answer}, and were certain)", answer=said)
        if answer.certain_and_wrong
        else tr("(you said {answer})", answer=said)
    )
    return text(f"• {front_line(card.content)} → ", key, dim(" ", remark))


RECAP = Task("round recap", _Recap, _send_recap)
MORE_RECAPS = Task("more round recaps", _Recaps, _queue_recaps)
