"""What a group's deadline and rules mean for one member's sitting, as of now."""

from dataclasses import replace

from core.engine.turn import Turn
from core.exams.hosting.store import ends_at
from core.exams.store import EXAMS, Sitting, Terms
from core.study.people.exams import GROUP_EXAMS
from core.study.people.groups import GROUPS


def with_terms(sitting: Sitting, turn: Turn) -> Sitting:
    """A learner's own paper has none, and nor has a retake of a group's."""
    groups, me = turn.use(GROUPS), turn.learner_id
    group = groups.get(sitting.group_id) if sitting.group_id else None
    exam = turn.use(GROUP_EXAMS).entry(sitting.paper_id) if group else None
    if not (group and exam) or turn.use(EXAMS).first_sitting(sitting.paper_id, me) != sitting.id:
        return sitting
    handin = turn.use(GROUP_EXAMS).results(sitting.paper_id, me)[me]
    end = ends_at(exam.id, exam.deadline, turn)
    terms = Terms(
        zone=group.zone,
        is_late=(handin.submitted_at or turn.now) > handin.deadline,
        keys_at=end if sitting.paper.keys_wait and end > turn.now else None,
        in_class=group.is_class,
        is_seen=me in groups.agreed(group.id),
        result=handin.result,
    )
    return replace(sitting, terms=terms)
