"""A group's exam: one paper, sat in private by a deadline, and then talked over together."""

from datetime import timedelta

from core.engine.activity import Destination
from core.engine.errors import Refusal
from core.engine.text import Text, bold, lines
from core.engine.turn import Turn
from core.engine.wording import tr
from core.exams.hosting.results import FEWEST_SITTERS, hardest
from core.exams.hosting.store import as_host, ends_at
from core.exams.sitting.flow import open_sitting, start_sitting
from core.exams.store import EXAMS
from core.exams.wording import coverage
from core.study.people.groups import Group, group_here, may_host

ON_THE_AGENDA = timedelta(days=30)


def hosted_group(turn: Turn) -> Group:
    group = group_here(turn)
    if not may_host(turn, group):
        raise Refusal(tr("Only a host can set the group's exam. /exam builds one of your own."))
    return as_host(group.id, turn)


def sit(code: str, turn: Turn) -> Destination:
    store = turn.use(EXAMS)
    paper_id = store.paper_with(code)
    if paper_id is None:
        raise Refusal(tr("That exam is no longer there. Open it from its notice in the group."))
    sitting_id = store.first_sitting(paper_id, turn.learner_id)
    return open_sitting(sitting_id, turn) if sitting_id else start_sitting(paper_id, turn)


def agenda_section(group_id: int, turn: Turn) -> Text:
    store = turn.use(EXAMS)
    paper_id = store.last_closed(group_id, turn.now - ON_THE_AGENDA, turn.now)
    is_over = paper_id and ends_at(paper_id, turn.now, turn) == turn.now
    tally = store.tally(paper_id) if paper_id and is_over else None
    if tally and tally.sitters >= FEWEST_SITTERS and (worst := hardest(tally)):
        return lines(bold(tr("From the exam on {chapters}", chapters=coverage(tally.paper))), worst)
    return ()
