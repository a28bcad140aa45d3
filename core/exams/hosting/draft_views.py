"""The phases and screens of a draft. Each phase holds a copy of the paper, only to draw it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from core.dialogs.confirming import cancel, confirm
from core.dialogs.paging import page_of
from core.dialogs.waiting import working
from core.engine.screen import HOME, Ask, Look, Screen, act, row, rows
from core.engine.text import Text, block, bold, clip, count, dim, lines, paragraphs, text
from core.exams.hosting.deadlines import closing_text, keys_text
from core.exams.hosting.editing import HOW_TO_ANSWER, HOW_TO_WRITE
from core.exams.hosting.store import GroupPaper, Setup
from core.exams.hosting.views import deadline_screen, in_full, neighbours
from core.exams.paper import FILL_THE_GAP, Question
from core.exams.wording import title_of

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
                row(act("Edit question", "type:prompt"), act("Edit answers", "type:answers")),
                row(act("Replace", "replace"), act("Drop", "drop")),
                neighbours(paper, position),
                row(act("All questions", "list")),
            )
            return Screen(
                in_full(paper, position), controls, media=paper.questions[position].told_picture
            )
        case Typing(draft, field):
            return _typing(draft, field)
        case Replacing(draft):
            return working("Finding another question", leave=cancel(f"open:{draft.position}"))
        case Discarding():
            yes = act("Discard it", "delete")
            return confirm(
                "Discard this draft?", "Your edits go with it.", yes=yes, no=cancel("list")
            )
        case Finished():
            return Screen(text("/groupexam in the group lists its exams and drafts."), (row(HOME),))


def _listing(draft: Draft) -> Screen:
    exam, paper = draft.exam, draft.exam.paper
    shown, paging = page_of(list(enumerate(paper.questions)), draft.position // PAGE, PAGE)
    body = paragraphs(
        lines(
            bold(f"📝 Draft: {title_of(paper)}"),
            count(len(paper.questions), "question"),
            closing_text(exam.deadline, draft.setup.hours, draft.zone),
            keys_text(paper.keys_wait),
        ),
        *(_line(position, question) for position, question in shown),
        lines(
            paging.label, dim("Tap a number to edit, replace or drop it. Members see nothing yet.")
        ),
    )
    keys = act("Keys at once", "keys:now") if paper.keys_wait else act("Hold the keys", "keys:wait")
    put_back = act("Put one back", "restore") if draft.setup.dropped else None
    controls = rows(
        tuple(act(str(position + 1), f"open:{position}") for position, _ in shown),
        paging.buttons,
        row(act("Write a question", "type:question"), put_back),
        row(act("Deadline", "type:deadline"), keys, act("Rename", "type:name")),
        row(act("Post it", "post", Look.PRIMARY), act("Discard", "discard")),
    )
    return Screen(body, controls)


def _line(position: int, question: Question) -> Text:
    prompt = clip(question.prompt.removeprefix(FILL_THE_GAP), 160)
    asked = f"{position + 1}. {'📎 ' * bool(question.media)}{prompt}"
    return lines(asked, text("→ ", bold(clip(question.answer, 90))))


def _typing(draft: Draft, field: Field) -> Screen:
    question, to_list = draft.question, row(cancel("list"))
    to_question = row(cancel(f"open:{draft.position}"))
    match field:
        case Field.PROMPT:
            body = paragraphs(bold("Send the new wording"), block(question.prompt))
            return Screen(body, (to_question,), Ask("Write it", long=True))
        case Field.ANSWERS:
            wrong = (option for option in question.options if option != question.answer)
            now = block("\n".join((" ".join(question.answer.split()), *wrong)))
            body = paragraphs(bold(question.prompt), HOW_TO_ANSWER, now)
            return Screen(
                body, (to_question,), Ask("Write them", "right | wrong | wrong", long=True)
            )
        case Field.QUESTION:
            example = block("Capital of Peru? | Lima | Quito | La Paz")
            body = paragraphs(bold("Write a question"), HOW_TO_WRITE, example)
            return Screen(body, (to_list,), Ask("Write it", "question | answer", long=True))
        case Field.NAME:
            return Screen(
                bold("What is this exam called?"), (to_list,), Ask("Name it", "Unit 2 test")
            )
        case Field.DEADLINE:
            remark = dim("The buttons count from when you post it.")
            return deadline_screen("When does it close?", remark, draft.zone, to_list)
