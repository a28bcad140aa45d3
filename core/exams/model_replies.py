"""The paper that a model sends back, and the rules that it must meet."""

from collections.abc import Iterator, Sequence
from types import GenericAlias
from typing import Annotated, Any, Literal, NamedTuple

import regex
from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    create_model,
)

from core.exams.blueprint import MAX_CHAPTERS, Blueprint, Section
from core.exams.packing import MAX_QUOTATIONS, Pack
from core.exams.paper import TRUE_FALSE, Format, Question
from core.study.model.port import at_most, describe
from core.study.options.answers import Answer

MAX_PROMPT = 800
MAX_OPTION = 300
MAX_ANSWER = 2500
OPTIONS = range(3, 6)

# Options are shuffled and lettered by us, so they cannot carry letters or point at each other.
_LETTER = regex.compile(r"^\(?[A-Ea-e]\)\s+")
_POINTING = regex.compile(r"(?i)\b(?:all|none|both) of the above\b")
_OPEN_QUESTION = regex.compile(r"(?i)(?:what|who|why|how|which|where)\b.*\?")


def _exactly(count: int, **options: Any) -> Any:
    """A list field whose schema fixes its length.

    Our own check of the count gives a plainer error.
    """
    return Field(json_schema_extra={"minItems": count, "maxItems": count}, **options)


class _Cited(BaseModel):
    format: str  # fields are written in this order, and the prompt must suit the format
    sources: list[int] = at_most(MAX_CHAPTERS)
    sentences: list[int] = at_most(MAX_QUOTATIONS)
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


class _Essay(_Written):
    format: Literal["essay"]


_Reply = _Choice | _TrueFalse | _Written
_Objective = Annotated[_Choice | _TrueFalse, Field(discriminator="format")]


class Part(NamedTuple):
    """One list in the reply. With a list for each format, a schema can hold a model to the plan."""

    key: str
    section: Section
    item: Any
    size: int


def parts_of(blueprint: Blueprint) -> list[Part]:
    written, essays = blueprint.written_interpretation, blueprint.essays
    parts = (
        Part("recall", Section.RECALL, _Objective, blueprint.recall),
        Part("reading", Section.INTERPRETATION, _Objective, blueprint.interpretation - written),
        Part("explaining", Section.INTERPRETATION, _Written, written),
        Part("synthesis", Section.SYNTHESIS, _Written, blueprint.synthesis - essays),
        Part("essay", Section.SYNTHESIS, _Essay, essays),
    )
    return [part for part in parts if part.size]


def shape_of(parts: Sequence[Part]) -> type[BaseModel]:
    """A reply with these lists. A malformed question is read as its error, and spoils no other."""
    lists: dict[str, Any] = {
        part.key: (
            GenericAlias(list, Annotated[part.item, WrapValidator(_or_its_error)]),
            _exactly(part.size, default_factory=list),
        )
        for part in parts
    }
    return create_model("Paper", **lists)


def _or_its_error(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError as error:
        return error


class Collected:
    """The valid questions of a paper, gathered from one reply or more."""

    def __init__(self, blueprint: Blueprint, pack: Pack) -> None:
        self._parts, self._pack = parts_of(blueprint), pack
        self._kept: dict[str, list[Question]] = {part.key: [] for part in self._parts}

    @property
    def questions(self) -> list[Question]:
        return [question for kept in self._kept.values() for question in kept]

    @property
    def missing(self) -> list[Part]:
        """The parts that are not full, each with the number of questions that it lacks."""
        parts = (part._replace(size=part.size - len(self._kept[part.key])) for part in self._parts)
        return [part for part in parts if part.size]

    def add(self, reply: BaseModel) -> list[str]:
        """Keep what is valid and needed. The result says why the paper is not whole, if so."""
        return [problem for part in self.missing for problem in self._fill(part, reply)]

    def _fill(self, part: Part, reply: BaseModel) -> list[str]:
        items, wanted, problems = getattr(reply, part.key), part.size, list[str]()
        if len(items) < wanted:
            problems.append(f"{part.key} must have exactly {wanted} questions, not {len(items)}.")
        for index, item in enumerate(items):
            if isinstance(item, ValidationError):
                problems += (describe(error, (part.key, index)) for error in item.errors())
                continue
            question = _question(part.section, item, self._pack)
            taken = (*self.questions, *self._pack.withheld)
            if faults := list(faults_in(question, taken, len(self._pack.data))):
                problems += (f"{part.key} question {index + 1} {fault}." for fault in faults)
                continue
            self._kept[part.key].append(question)
            if not (wanted := wanted - 1):
                return []
        return problems


def normalised(text: str) -> str:
    """The text without differences of case, spacing or closing punctuation, for comparing."""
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


def faults_in(question: Question, earlier: Sequence[Question], sources: int) -> Iterator[str]:
    """What is wrong with a question, in words that do not quote it."""
    if any(normalised(question.prompt) == normalised(other.prompt) for other in earlier):
        yield "repeats an earlier question"
    if question.format is Format.TRUE_FALSE and _OPEN_QUESTION.fullmatch(question.prompt):
        yield "is true_false, so its prompt must be a statement"
    if not normalised(question.prompt) or len(question.prompt) > MAX_PROMPT:
        yield f"needs a prompt of 1 to {MAX_PROMPT} characters"
    if not normalised(question.answer) or len(question.answer) > MAX_ANSWER:
        yield f"needs an answer of 1 to {MAX_ANSWER} characters"
    if not question.sources or not set(question.sources) <= set(range(sources)):
        yield f"must list its sources, each a number from 1 to {sources}"
    elif question.section is Section.SYNTHESIS and len(question.sources) < 2:
        yield "must draw on at least two sources"
    if question.format is Format.CHOICE:
        distinct = {normalised(option) for option in question.options} - {""}
        if len(distinct) != len(question.options) or len(distinct) not in OPTIONS:
            yield "needs one answer and three wrong options, all different"
        elif any(map(Answer(question.answer).accepts, set(question.options) - {question.answer})):
            yield "has a wrong option that is only another way to write its answer"
        if any(len(option) > MAX_OPTION or _POINTING.search(option) for option in question.options):
            yield "needs short options that do not refer to each other"
