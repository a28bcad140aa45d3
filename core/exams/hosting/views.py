"""What the screens of a draft and of a posted exam share."""

from string import ascii_uppercase

from core.engine.screen import Button, Row, Screen, act, row, rows
from core.engine.text import Part, Text, bold, dim, lines, paragraphs, rich, text
from core.engine.wording import tr
from core.exams.blueprint import SECTION_NAMES
from core.exams.hosting.deadlines import ASK_DEADLINE, DEADLINES
from core.exams.paper import Paper, Question
from core.exams.sitting.questions import prompt_of
from core.exams.wording import beyond_the_points, citation
from core.study.time.zones import zone_label


def key_of(question: Question) -> Text:
    """The options with the right one ticked, or what a written answer should say."""
    if question.options:
        listed = zip(ascii_uppercase, question.options, strict=False)
        return lines(
            *(
                text(bold(f"{a}."), f" {question.label(one)}", " ✅" * (one == question.answer))
                for a, one in listed
            )
        )
    if question.points:
        return lines(tr("Points to look for:"), *(f"• {point.text}" for point in question.points))
    return rich("Answer: {answer}", answer=question.answer)


def place_of(paper: Paper, position: int) -> str:
    return tr("Question {number} of {total}", number=position + 1, total=len(paper.questions))


def in_full(paper: Paper, position: int) -> Text:
    """A question with its key and its passages."""
    question = paper.questions[position]
    cited = (
        citation(paper.sources[at], beyond_the_points(question, at)) for at in question.sources
    )
    return paragraphs(
        dim(f"{place_of(paper, position)} · {SECTION_NAMES[question.section]}"),
        prompt_of(question),
        key_of(question),
        lines(*cited),
    )


def neighbours(paper: Paper, position: int) -> tuple[Button, ...]:
    """Previous and Next, which wrap around, as "open:POSITION"."""
    size = len(paper.questions)
    before, after = (position - 1) % size, (position + 1) % size
    return (
        row(act(tr("Previous"), f"open:{before}"), act(tr("Next"), f"open:{after}"))
        if size > 1
        else ()
    )


def deadline_screen(question: str, remark: Part, zone: str, *below: Row) -> Screen:
    """Takes a typed date, or a button "hours:NUMBER"."""
    how = tr(
        "Type a date, such as “friday 5pm” or “12 March”. The time zone is {zone}.",
        zone=zone_label(zone),
    )
    spans = tuple(act(label, f"hours:{hours}") for hours, label in DEADLINES.items())
    return Screen(paragraphs(bold(question), how, remark), rows(spans, *below), ASK_DEADLINE)
