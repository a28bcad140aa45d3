"""The raid, the standings and the agenda. They read many reviews, so a job draws them."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from core.dialogs.waiting import working
from core.engine.errors import Refusal
from core.engine.screen import Button, Look, Private, Tone, go, row
from core.engine.text import Text, bold, clip, count, dim, lines, text
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.groups import weeks
from core.groups.menu.pages import BACK, DRAW_BOARD, NOT_YOURS, Board, Outcome, Page, Route, Visit
from core.groups.rounds.closing import shared_misses
from core.groups.rounds.results import front_line, ranked
from core.groups.rounds.states import Standing
from core.groups.rounds.store import ANSWERS, QUESTIONS
from core.groups.rounds.views import standings_text
from core.groups.weeks import EFFORTS, monday_of, raid_of, weekly_points
from core.study.hooks import AGENDA_SECTIONS
from core.study.options.cards import option_text
from core.study.people.groups import GROUPS
from core.study.people.learners import LEARNERS
from core.study.time.clock_times import DAY_NAMES
from core.study.time.study_days import Calendar

WEEK = timedelta(7)
AGENDA_DAYS, AGENDA_CARDS = 14, 8
BAR = 12


def _calendar(visit: Visit) -> Calendar:
    return Calendar(visit.rules.zone)


def _today(visit: Visit) -> date:
    return _calendar(visit).day_of(visit.turn.now)


def _raid(visit: Visit) -> Page:
    today = _today(visit)
    monday = monday_of(today)
    efforts = visit.turn.use(EFFORTS).efforts(visit.group.id, monday - 2 * WEEK)
    raid, last = raid_of(monday, efforts), raid_of(monday - WEEK, efforts)
    left = max(raid.health - raid.damage, 0)
    filled = -(-BAR * left // raid.health)
    standing = (
        f"🏆 Defeated on {DAY_NAMES[raid.slain_on.weekday()]}! A new boss comes on Monday."
        if raid.slain_on
        else f"{count(7 - today.weekday(), 'day')} left, counting today"
    )
    before = f"Last week, {last.boss} {'fell' if last.slain_on else 'got away'}."
    attack = Button("Review now", Private("review"), Look.PRIMARY)
    return visit.page(
        lines(
            bold(f"🐉 {raid.boss}"),
            f"{'█' * filled}{'░' * (BAR - filled)} {left:,} / {raid.health:,} HP",
            f"{count(raid.raiders, 'member')} dealt {raid.damage:,} damage"
            if raid.damage
            else None,
            standing,
        ),
        dim(
            "Each of the group's cards that you review, alone or in a round, right or wrong, "
            f"deals 1 damage: up to {weeks.DAILY_CAP} a day."
        ),
        dim(before) if last.damage else None,
        controls=(row(attack, BACK),),
        tone=Tone.GREEN if raid.slain_on else Tone.RED,
    )


def _week(visit: Visit, monday: date) -> tuple[Standing, ...]:
    """The standings of a week, counted in each member's own study days.

    An answer in a round counts for its day even if it left no review.
    """
    turn, group_id = visit.turn, visit.group.id
    names = {m.id: m.name or "A member" for m in visit.roster.members(group_id) if not m.hidden}
    week = {monday + timedelta(ahead) for ahead in range(7)}
    since, theirs = _calendar(visit).start_of(monday - timedelta(1)), defaultdict(list)
    for timed in turn.use(ANSWERS).of_group(group_id, since):
        theirs[timed[1].learner_id].append(timed)
    days = [(e.learner_id, e.day) for e in turn.use(EFFORTS).efforts(group_id, monday)]
    played = []
    for member, answers in theirs.items():  # each read of a learner lets other turns run
        day_of = turn.use(LEARNERS).get(member).calendar.day_of
        dated = [(day_of(at), answer) for at, answer in answers]
        days += {(member, day) for day, _ in dated}
        played += [answer for day, answer in dated if day in week]
    points = weekly_points([(member, day) for member, day in days if day in week], played)
    return ranked({member: won for member, won in points.items() if member in names}, names)


def _standings(visit: Visit) -> Page:
    if visit.group.is_class:
        return visit.page("A class has no standings: nothing about one member is posted here.")
    monday = monday_of(_today(visit))
    now, before = _week(visit, monday), _week(visit, monday - WEEK)
    winners = ", ".join(clip(standing.name, 32) for standing in before if standing.place == 1)
    hidden = (member := visit.member) is not None and member.hidden
    out, back_in = go("Opt out", "group", "listed off"), go("Opt in", "group", "listed on")
    return visit.page(
        lines(bold("🏆 This week's standings"), standings_text(now) or "Nobody has studied yet."),
        f"Last week's best: {winners}" if winners else None,
        dim(
            f"{weeks.POINTS_A_DAY} points for each day on which you study the group's decks, and "
            f"up to {weeks.POINTS_FOR_ROUNDS} for your score in the week's rounds."
        ),
        controls=(
            row(out, back_in) if visit.public else row(back_in if hidden else out),
            row(BACK),
        ),
        tone=Tone.GOLD,
    )


def _agenda(visit: Visit) -> Page:
    turn, group_id, span = visit.turn, visit.group.id, timedelta(AGENDA_DAYS)
    answers = [answer for _, answer in turn.use(ANSWERS).of_group(group_id, turn.now - span)]
    items: list[Text] = []
    for trouble in turn.use(EFFORTS).troubles(group_id, _today(visit) - span, AGENDA_CARDS):
        if card := turn.use(QUESTIONS).card(trouble.card_id):
            given = [answer for answer in answers if answer.card_id == card.id]
            said = (f"{n} said “{clip(wrong, 40)}”" for wrong, n in shared_misses(given))
            # An unsure right choice on a new card counts as a try, though it leaves no review.
            tried = max(trouble.tried, len({answer.learner_id for answer in given}))
            key = bold(clip(option_text(card.content), 70))
            items += (
                text(f"{len(items) // 2 + 1}. {front_line(card.content)} → ", key),
                dim(" · ".join((f"Missed by {trouble.missed} of {tried}", *said))),
            )
    sections = [section(group_id, turn) for section in turn.all(AGENDA_SECTIONS)]
    nothing = None if any(sections) else "Nothing yet. The cards that the group misses gather here."
    replay = go("A round of misses", "round", "lobby missed", Look.PRIMARY) if items else None
    return visit.page(
        lines(bold("📋 Agenda"), dim(f"What the group missed most in {AGENDA_DAYS} days")),
        lines(*items) or nothing,
        *sections,
        controls=(row(replay, BACK),),
    )


_BOARDS: dict[str, Callable[[Visit], Page]] = {
    "raid": _raid,
    "standings": _standings,
    "agenda": _agenda,
}


async def draw(board: Board, bench: Workbench) -> Page:
    def read(turn: Turn) -> Page:
        if (group := turn.use(GROUPS).get(board.group_id)) is None:
            raise Refusal(NOT_YOURS)
        return _BOARDS[board.name](Visit(group, turn))

    return await bench.read(read)


def _order(name: str, visit: Visit, _value: str) -> Page:
    visit.turn.start(DRAW_BOARD, Board(visit.group.id, name))
    return Page(visit.group.id, working("Counting", leave=BACK), retry=name)


def _listed(visit: Visit, value: str) -> Outcome:
    visit.enter()
    visit.roster.change_member(visit.group.id, visit.turn.learner_id, hidden=value == "off")
    remark = "left out of" if value == "off" else "shown in"
    return visit.done(f"You are {remark} all standings.", partial(_order, "standings"))


ROUTES = {"listed": Route(_listed), **{name: Route(partial(_order, name)) for name in _BOARDS}}
