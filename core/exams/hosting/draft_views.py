"""The phases and screens of a draft. Each phase holds a copy of the paper, only to draw it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from core.dialogs.confirming import cancel, confirm
from core.dialogs.paging import page_of
from core.dialogs.waiting import working
from core.engine.screen import HOME, Ask, Look, Screen, act, row, rows
from core.engine.text import Text, block, bold, clip, dim, lines, paragraphs, text
from core.engine.wording import tr
from core.exams.hosting.deadlines import closing_text, keys_text
from core.exams.hosting.editing import HOW_TO_ANSWER, HOW_TO_WRITE
from core.exams.hosting.store import GroupPaper, Setup
from core.exams.hosting.views import deadline_screen, in_full, neighbours
from core.exams.paper import Question
from core.exams.wording import size_of, title_of

PAGE = 5


class Field(StrEnum):
    """What a host can type."""

    PROMPT = "prompt"
    ANSWERS = "answers"
    QUESTION = "question"
    NAME = "name"
    DEADLINE = "deadline"


@dataclass(frozen=True, slots=True)
class Draft:
    """A paper that is not yet posted, its group's time zone, and the question in hand."""

    exam: GroupPaper
    zone: str
    position: int = 0

    @property
    def setup(self) -> Setup:
        return self.exam.setup or Setup()

    @property
    def question(self) -> Question:
        return self.exam.paper.questions[self.position]


@dataclass(frozen=True, slots=True)
class Listing:
    """The page of questions that has the one in hand."""

    draft: Draft


@dataclass(frozen=True, slots=True)
class Inspecting:
    """One question in full."""

    draft: Draft


@dataclass(frozen=True, slots=True)
class Typing:
    """Waiting for the host's words."""

    draft: Draft
    field: Field


@dataclass(frozen=True, slots=True)
class Replacing:
    """A job is looking for another question."""

    draft: Draft


@dataclass(frozen=True, slots=True)
class Discarding:
    """Asking before the draft is deleted."""

    draft: Draft


@dataclass(frozen=True, slots=True)
class Finished:
    """The draft was posted, discarded or put aside."""


State: TypeAlias = Listing | Inspecting | Typing | Replacing | Discarding | Finished


def view(state: State) -> Screen:
    match state:
        case Listing(draft):
            return _listing(draft)
        case Inspecting(draft):
            paper, position = draft.exam.paper, draft.position
            controls = rows(
                row(
                    act(tr("Edit question"), "type:prompt"), act(tr("Edit answers"), "type:answers")
                ),
                row(act(tr("Replace"), "replace"), act(tr("Drop", context="a draft"), "drop")),
                neighbours(paper, position),
                row(act(tr("All questions"), "list")),
            )
            return Screen(
                in_full(paper, position), controls, media=paper.questions[position].told_picture
            )
        case Typing(draft, field):
            return _typing(draft, field)
        case Replacing(draft):
            return working(tr("Finding another question"), leave=cancel(f"open:{draft.position}"))
        case Discarding():
            yes = act(tr("Discard it", context="a draft"), "delete")
            return confirm(
                tr("Discard this draft?"), tr("Your edits go with it."), yes=yes, no=cancel("list")
            )
        case Finished():
            return Screen(
                text(tr("/groupexam in the group lists its exams and drafts.")), (row(HOME),)
            )


def _listing(draft: Draft) -> Screen:
    exam, paper = draft.exam, draft.exam.paper
    shown, paging = page_of(list(enumerate(paper.questions)), draft.position // PAGE, PAGE)
    body = paragraphs(
        lines(
            bold(tr("📝 Draft: {exam}", exam=title_of(paper))),
            size_of(len(paper.questions)),
            closing_text(exam.deadline, draft.setup.hours, draft.zone),
            keys_text(paper.keys_wait),
        ),
        *(_line(position, question) for position, question in shown),
        lines(
            paging.label,
            dim(tr("Tap a number to edit, replace or drop it. Members see nothing yet.")),
        ),
    )
    keys = (
        act(tr("Keys at once"), "keys:now")
        if paper.keys_wait
        else act(tr("Hold the keys"), "keys:wait")
    )
    put_back = act(tr("Put one back"), "restore") if draft.setup.dropped else None
    controls = rows(
        tuple(act(str(position + 1), f"open:{position}") for position, _ in shown),
        paging.buttons,
        row(act(tr("Write a question"), "type:question"), put_back),
        row(act(tr("Deadline"), "type:deadline"), keys, act(tr("Rename"), "type:name")),
        row(
            act(tr("Post it", context="exam"), "post", Look.PRIMARY),
            act(tr("Discard", context="a draft"), "discard"),
        ),
    )
    return Screen(body, controls)


def _line(position: int, question: Question) -> Text:
    prompt = clip(question.bare, 160)
    asked = f"{position + 1}. {'📎 ' * bool(question.media)}{prompt}"
    return lines(asked, text("→ ", bold(clip(question.key, 90))))


def _typing(draft: Draft, field: Field) -> Screen:
    question, to_list = draft.question, row(cancel("list"))
    to_question = row(cancel(f"open:{draft.position}"))
    match field:
        case Field.PROMPT:
            body = paragraphs(bold(tr("Send the new wording")), block(question.asked))
            return Screen(
                body, (to_question,), Ask(tr("Write it", context="a question"), long=True)
            )
        case Field.ANSWERS:
            wrong = (question.label(one) for one in question.options if one != question.answer)
            now = block("\n".join((" ".join(question.key.split()), *wrong)))
            body = paragraphs(bold(question.asked), HOW_TO_ANSWER, now)
            return Screen(
                body,
                (to_question,),
                Ask(tr("Write them", context="answers"), tr("right | wrong | wrong"), long=True),
            )
        case Field.QUESTION:
            example = block(tr("Capital of Peru? | Lima | Quito | La Paz"))
            body = paragraphs(bold(tr("Write a question")), HOW_TO_WRITE, example)
            return Screen(
                body,
                (to_list,),
                Ask(tr("Write it", context="a question"), tr("question | answer"), long=True),
            )
        case Field.NAME:
            return Screen(
                bold(tr("What is this exam called?")),
                (to_list,),
                Ask(tr("Name it", context="exam"), tr("Unit 2 test")),
            )
        case Field.DEADLINE:
            remark = dim(tr("The buttons count from when you post it."))
            return deadline_screen(tr("When does it close?"), remark, draft.zone, to_list)
