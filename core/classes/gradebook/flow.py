"""`/gradebook`. Every page is read by a job, since a large class has a million memories."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

from core.classes.access import choose_class, hosted_class
from core.classes.gradebook import pages, views
from core.classes.gradebook.files import Chart, chart_of, table_of
from core.classes.gradebook.pages import Gaps, Made, Members, OneMember
from core.classes.gradebook.report import Grades
from core.dialogs.waiting import not_loaded, working
from core.engine.activity import Activity, Advance, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Typed
from core.engine.screen import Button, Go, Look, Media, MediaKind, Private, Screen, row
from core.engine.store import MEDIA
from core.engine.text import text
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Job, Lane, Runner, Workbench
from core.study.people.group_services import GROUP_SERVICES
from core.study.people.groups import carry_rights, is_here

Page: TypeAlias = Members | OneMember | Gaps | Made


class Part(StrEnum):
    """A kind of page, named as on its buttons."""

    MEMBERS = "members"
    MEMBER = "member"
    GAPS = "gaps"
    CHART = "chart"
    CSV = "csv"


@dataclass(frozen=True, slots=True)
class Reading:
    """A page is being read. `number` is a page of the members, or one member's id."""

    group_id: int
    part: Part = Part.MEMBERS
    number: int = 0
    name: str = ""


State: TypeAlias = Reading | Page

READ = Job[Reading, Page]("gradebook", Lane.QUICK, Reading, Page)


class Gradebook(Activity[State]):
    """Every press, and every job, checks again that the learner hosts the class."""

    kind = "gradebook"
    states = State

    def view(self, state: State) -> Screen:
        match state:
            case Reading():
                return working(tr("Adding up the class's work"))
            case Members():
                return views.members(state)
            case OneMember():
                return views.one_member(state)
            case Gaps():
                return views.gaps(state)
            case Made():
                return views.made(state)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case Reading(), JobDone() as done:
                return Advance(READ.result(done))
            case Reading(group_id), JobFailed(_, reason):
                return Leave(state, not_loaded(reason, Go("gradebook", f"class:{group_id}")))
        if isinstance(state, Reading) or not isinstance(given, Pressed | Typed):
            return Stay(state)
        if turn.place and turn.place.public:
            raise Refusal(tr("The gradebook opens only in our own chat."))
        group = hosted_class(state.group.id, turn)
        if is_here(turn, group):
            carry_rights(turn, group)
        match state, given:
            case OneMember(), Pressed("page", page):
                return Advance(replace(state, page=int(page)))
            case Members(name=name), Pressed("page", page):
                return Advance(_reading(Reading(group.id, Part.MEMBERS, int(page), name), turn))
            case Gaps(_, gaps), Pressed("round"):
                turn.use(GROUP_SERVICES).start_round(
                    group, [gap.card.card_id for gap in gaps], turn
                )
                turn.note(tr("✅ The round's lobby is open in the class's channel."))
            case _, Typed(name):
                return Advance(_reading(Reading(group.id, name=name[:100]), turn))
            case _, Pressed(part, number):
                return Advance(_reading(Reading(group.id, Part(part), int(number or 0)), turn))
        return Advance(state)


GRADEBOOK = Gradebook()


def command(args: str, turn: Turn) -> Destination:
    if isinstance(chosen := choose_class("gradebook", args, turn), Screen):
        return chosen
    group, name = chosen
    if is_here(turn, group):
        carry_rights(turn, group)
    if turn.place and turn.place.public:
        door = Button(
            tr("Continue in private"), Private("gradebook", f"class:{group.id}"), Look.PRIMARY
        )
        return Screen(
            text(tr("The gradebook is for hosts, so it opens in our own chat.")), (row(door),)
        )
    return GRADEBOOK.begin(_reading(Reading(group.id, name=name[:100]), turn))


def runner(
    paint: Callable[[Chart], Awaitable[bytes]],
    write_csv: Callable[[Sequence[Sequence[str]]], bytes],
) -> Runner:
    """`paint` draws the chart as a PNG."""

    async def read(wanted: Reading, bench: Workbench) -> Page:
        group = await bench.read(lambda turn: hosted_class(wanted.group_id, turn))
        if wanted.part is Part.MEMBERS:
            return await bench.read(lambda t: pages.members(group, wanted.number, wanted.name, t))
        if wanted.part is Part.MEMBER:
            return await bench.read(lambda turn: pages.one_member(group, wanted.number, turn))
        if wanted.part is Part.GAPS:
            return await bench.read(lambda turn: pages.gaps(group, turn))
        sheet = await bench.read(lambda turn: Grades(group, turn).sheet())
        if wanted.part is Part.CHART:
            data, kind, name = await paint(chart_of(sheet)), MediaKind.PICTURE, "gradebook.png"
        else:
            data = await asyncio.to_thread(lambda: write_csv(table_of(sheet)))
            kind, name = MediaKind.FILE, "gradebook.csv"
        digest = await bench.write(lambda t: t.use(MEDIA).put_made(data, t.learner_id, t.now))
        return Made(group, Media(digest, kind, name))

    return READ.run_by(read)


def _reading(wanted: Reading, turn: Turn) -> Reading:
    turn.start(READ, wanted)
    return wanted
