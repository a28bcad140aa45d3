"""The raid, the standings and the agenda. They read many reviews, so a job draws them."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from core.dialogs.waiting import working
from core.engine.errors import Refusal
from core.engine.language import current_language, speaking
from core.engine.screen import Button, Look, Private, Tone, go, row
from core.engine.text import Text, bold, clip, dim, lines, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.engine.work import Workbench
from core.groups import weeks
from core.groups.menu.pages import BACK, DRAW_BOARD, NOT_YOURS, Board, Outcome, Page, Route, Visit
from core.groups.rounds.closing import shared_misses
from core.groups.rounds.results import NAMELESS, front_line, ranked
from core.groups.rounds.states import Standing
from core.groups.rounds.store import ANSWERS, QUESTIONS
from core.groups.rounds.views import standings_text
from core.groups.weeks import EFFORTS, monday_of, raid_of, weekly_points
from core.study.hooks import AGENDA_SECTIONS
from core.study.options.cards import option_text
from core.study.people.groups import GROUPS
from core.study.people.learners import LEARNERS
from core.study.time.clock_times import on_weekday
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
        tr(
            "🏆 Defeated {on_day}! A new boss comes on Monday.",
            on_day=on_weekday(raid.slain_on.weekday()),
        )
        if raid.slain_on
        else tr_n(
            "{n} day left, counting today", "{n} days left, counting today", 7 - today.weekday()
        )
    )
    before = (
        tr("Last week, {boss} fell.", boss=last.boss)
        if last.slain_on
        else tr("Last week, {boss} got away.", boss=last.boss)
    )
    health = tr("{left:,} / {health:,} HP", left=left, health=raid.health)
    attack = Button(tr("Review now"), Private("review"), Look.PRIMARY)
    return visit.page(
        lines(
            bold(f"🐉 {raid.boss}"),
            f"{'█' * filled}{'░' * (BAR - filled)} {health}",
            tr_n(
                "{n} member dealt {damage:,} damage",
                "{n} members dealt {damage:,} damage",
                raid.raiders,
                damage=raid.damage,
            )
            if raid.damage
            else None,
            standing,
        ),
        dim(
            tr(
                "Each of the group's cards that you review, alone or in a round, right or wrong, "
                "deals 1 damage: up to {most} a day.",
                most=weeks.DAILY_CAP,
            )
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
    names = {m.id: m.name or NAMELESS for m in visit.roster.members(group_id) if not m.hidden}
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
        return visit.page(tr("A class has no standings: nothing about one member is posted here."))
    monday = monday_of(_today(visit))
    now, before = _week(visit, monday), _week(visit, monday - WEEK)
    winners = ", ".join(clip(standing.name, 32) for standing in before if standing.place == 1)
    hidden = (member := visit.member) is not None and member.hidden
    out, back_in = go(tr("Opt out"), "group", "listed off"), go(tr("Opt in"), "group", "listed on")
    return visit.page(
        lines(
            bold(tr("🏆 This week's standings")),
            standings_text(now) or tr("Nobody has studied yet."),
        ),
        tr("Last week's best: {winners}", winners=winners) if winners else None,
        dim(
            tr(
                "{points_a_day} points for each day on which you study the group's decks, and up "
                "to {points_for_rounds} for your score in the week's rounds.",
                points_a_day=weeks.POINTS_A_DAY,
                points_for_rounds=weeks.POINTS_FOR_ROUNDS,
            )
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
            said = (
                tr_n("{n} said “{answer}”", "{n} said “{answer}”", n, answer=clip(wrong, 40))
                for wrong, n in shared_misses(given)
            )
            # An unsure right choice on a new card counts as a try, though it leaves no review.
            tried = max(trouble.tried, len({answer.learner_id for answer in given}))
            key = bold(clip(option_text(card.content), 70))
            items += (
                text(f"{len(items) // 2 + 1}. {front_line(card.content)} → ", key),
                dim(
                    " · ".join(
                        (
                            tr("Missed by {missed} of {tried}", missed=trouble.missed, tried=tried),
                            *said,
                        )
                    )
                ),
            )
    sections = [section(group_id, turn) for section in turn.all(AGENDA_SECTIONS)]
    nothing = (
        None if any(sections) else tr("Nothing yet. The cards that the group misses gather here.")
    )
    replay = go(tr("A round of misses"), "round", "lobby missed", Look.PRIMARY) if items else None
    return visit.page(
        lines(
            bold(tr("📋 Agenda")),
            dim(tr("What the group missed most in {days} days", days=AGENDA_DAYS)),
        ),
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
        with speaking(board.language):
            return _BOARDS[board.name](Visit(group, turn))

    return await bench.read(read)


def _order(name: str, visit: Visit, _value: str) -> Page:
    visit.turn.start(DRAW_BOARD, Board(visit.group.id, name, current_language()))
    return Page(visit.group.id, working(tr("Counting"), leave=BACK), retry=name)


def _listed(visit: Visit, value: str) -> Outcome:
    visit.enter()
    visit.roster.change_member(visit.group.id, visit.turn.learner_id, hidden=value == "off")
    remark = (
        phrase("You are left out of all standings.")
        if value == "off"
        else phrase("You are shown in all standings.")
    )
    return visit.done(remark, partial(_order, "standings"))


ROUTES = {"listed": Route(_listed), **{name: Route(partial(_order, name)) for name in _BOARDS}}
