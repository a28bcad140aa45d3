"""The paper that a model sends back, and the rules that it must meet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import regex
from pydantic import BaseModel, Field, create_model

from core.exams.blueprint import Blueprint, Section
from core.exams.packing import Pack
from core.exams.paper import TRUE_FALSE, Format, Question
from core.study.model import Invalid

MAX_PROMPT = 800
MAX_OPTION = 300
MAX_ANSWER = 2500
OPTIONS = range(3, 6)

# Options are shuffled and lettered by us, so they cannot carry letters or point at each other.
_LETTER = regex.compile(r"^\(?[A-Ea-e]\)\s+")
_POINTING = regex.compile(r"(?i)\b(?:all|none|both) of the above\b")


def _exactly(count: int) -> Any:
    """Guides a server that enforces schemas. The count is checked here, in plainer words."""
    return Field(json_schema_extra={"minItems": count, "maxItems": count})


class _Cited(BaseModel):
    sources: list[int]
    sentences: list[int]
    prompt: str


class _Choice(_Cited):
    format: Literal["choice"]
    answer: str
    wrong_options: list[str] = _exactly(3)


class _TrueFalse(_Cited):
    format: Literal["true_false"]
    answer: bool


class _Written(_Cited):
    format: Literal["short", "essay"]
    answer: str


_Reply = _Choice | _TrueFalse | _Written
_SECTION_ITEMS: dict[Section, Any] = {
    Section.RECALL: Annotated[_Choice | _TrueFalse, Field(discriminator="format")],
    Section.INTERPRETATION: Annotated[_Reply, Field(discriminator="format")],
    Section.SYNTHESIS: _Written,
}


def paper_shape(blueprint: Blueprint) -> type[BaseModel]:
    """One list for each section that the blueprint has."""
    lists: dict[str, Any] = {
        section.value: (list[_SECTION_ITEMS[section]], _exactly(count))  # type: ignore[valid-type]
        for section, count in blueprint.counts.items()
        if count
    }
    return create_model("Paper", **lists)


def read_questions(reply: BaseModel, blueprint: Blueprint, pack: Pack) -> list[Question]:
    """Raises `Invalid`, with all that is wrong, unless the paper meets the blueprint."""
    questions = [
        _question(section, item, pack)
        for section in Section
        for item in getattr(reply, section, ())
    ]
    if found := list(problems(questions, blueprint, len(pack.data))):
        raise Invalid(*found)
    return questions


def problems(questions: Sequence[Question], blueprint: Blueprint, sources: int) -> Iterator[str]:
    """Every way in which the questions fall short. No sentence quotes them."""
    counts = Counter(question.section for question in questions)
    for section, wanted in blueprint.counts.items():
        if counts[section] != wanted:
            yield f"{section} must have exactly {wanted} questions, not {counts[section]}."
    if (written := sum(question.format.written for question in questions)) < blueprint.written:
        yield f"At least {blueprint.written} questions must be short or essay, not {written}."
    if sum(question.format is Format.ESSAY for question in questions) < blueprint.essays:
        yield "At least one question must be an essay."
    if len({source for question in questions for source in question.sources}) < min(sources, 2):
        yield "The paper must use at least two sources."
    places, asked = Counter[Section](), set()
    for question in questions:
        places[question.section] += 1
        where = f"{question.section} question {places[question.section]}"
        yield from (f"{where} {fault}." for fault in _faults(question, sources))
        if gist(question.prompt) in asked:
            yield f"{where} repeats an earlier question."
        asked.add(gist(question.prompt))


def gist(text: str) -> str:
    """The same for texts that differ only in case, spacing or closing punctuation."""
    return " ".join(text.casefold().split()).strip(" .?!。？\"'“”")


def _question(section: Section, item: _Reply, pack: Pack) -> Question:
    options: tuple[str, ...] = ()
    if isinstance(item, _Choice):
        options = tuple(_LETTER.sub("", option) for option in (item.answer, *item.wrong_options))
        answer = options[0]
    elif isinstance(item, _TrueFalse):
        options, answer = TRUE_FALSE, TRUE_FALSE[not item.answer]
    else:
        answer = item.answer
    sources = tuple(sorted({number - 1 for number in item.sources}))
    evidence = pack.quotations(item.sentences, sources)
    return Question(section, Format(item.format), item.prompt, answer, sources, evidence, options)


def _faults(question: Question, sources: int) -> Iterator[str]:
    if not gist(question.prompt) or len(question.prompt) > MAX_PROMPT:
        yield f"needs a prompt of 1 to {MAX_PROMPT} characters"
    if not gist(question.answer) or len(question.answer) > MAX_ANSWER:
        yield f"needs an answer of 1 to {MAX_ANSWER} characters"
    if not question.sources or not set(question.sources) <= set(range(sources)):
        yield f"must list its sources, each a number from 1 to {sources}"
    elif question.section is Section.SYNTHESIS and len(question.sources) < 2:
        yield "must draw on at least two sources"
    if question.format is Format.CHOICE:
        distinct = {gist(option) for option in question.options} - {""}
        if len(distinct) != len(question.options) or len(distinct) not in OPTIONS:
            yield "needs one answer and three wrong options, all different"
        if any(len(option) > MAX_OPTION or _POINTING.search(option) for option in question.options):
            yield "needs short options that do not refer to each other"
