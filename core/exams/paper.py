"""Papers and their questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from random import Random

from core.engine.screen import Media
from core.engine.wording import phrase, tr
from core.exams.blueprint import PRESET_NAMES, Options, Section
from core.exams.points import Point
from core.study.cards.figures import Figure, picture_of, standing_in
from core.study.model.port import Mode
from core.study.outline.types import Outline
from core.study.people.exams import NO_WORDS
from core.study.prose.sentences import Sentence
from core.study.readings.reading import Chapter, figures_of

TRUE_FALSE = ("True", "False")  # as they are stored
FILL_THE_GAP = phrase("Fill the gap.\n")

_TRUTHS = dict(zip(TRUE_FALSE, (phrase("True"), phrase("False")), strict=True))


class Format(StrEnum):
    """How a question is answered."""

    CHOICE = "choice"
    TRUE_FALSE = "true_false"
    SHORT = "short"
    ESSAY = "essay"

    @property
    def written(self) -> bool:
        return self in (Format.SHORT, Format.ESSAY)


@dataclass(frozen=True, slots=True)
class Source:
    """A chapter that a paper draws on. `number` is its place in its reading, from 1."""

    reading: str
    number: int
    title: str
    # What people call it: its number in the book or, if it has none, its title.
    short_name: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Material:
    """A source with its text, and its stored outline if that has been loaded."""

    source: Source
    chapter: Chapter
    language: str = ""
    outline: Outline | None = None
    withheld: tuple["Question", ...] = ()  # not to be asked, as they are in a group's open exam


@dataclass(frozen=True, slots=True)
class Quotation:
    """The text's own words. `source` is a place in the paper's sources, from 0."""

    source: int
    paragraph: int
    text: str


@dataclass(frozen=True, slots=True)
class Topic:
    """A concept that a question is about, by its key in the outline of one of the sources."""

    source: int
    key: str
    term: str


@dataclass(frozen=True, slots=True)
class Question:
    """A question. `answer` is one of the options, or a sample answer if there are none."""

    section: Section
    format: Format
    prompt: str
    answer: str
    sources: tuple[int, ...]
    evidence: tuple[Quotation, ...]
    options: tuple[str, ...] = ()
    points: tuple[Point, ...] = ()  # what to look for in a written answer
    concepts: tuple[Topic, ...] = ()
    by_authors: bool = False  # one of the book's own review questions, with its own key
    by_model: bool = False  # a small model worded it, and the key is still the book's
    figures: tuple[Figure, ...] = ()  # of the formulas in it, its key and its evidence
    key_by_host: bool = False  # so the text's own words are no longer the answer
    left_out: bool = False  # of a group's results, by a host
    media: tuple[Media, ...] = ()  # from the front of the card that it asks
    lead: str = ""  # the line that opens a prompt with a gap, in the paper's language

    @property
    def asked_picture(self) -> tuple[Media, ...]:
        """The formulas of the question and its options, and none that only its key has."""
        return picture_of(self.figures, "\0".join((self.prompt, *self.options))) + self.media

    @property
    def told_picture(self) -> tuple[Media, ...]:
        return picture_of(self.figures, "\0".join(one.words for one in self.figures)) + self.media

    @property
    def asked(self) -> str:
        """Its prompt, as it is shown."""
        return str(NO_WORDS) if self.prompt == NO_WORDS else self.prompt

    @property
    def bare(self) -> str:
        """Its prompt for a list or a card, where a gap explains itself."""
        return self.asked.removeprefix(self.lead or FILL_THE_GAP)

    @property
    def key(self) -> str:
        return self.label(self.answer)

    def label(self, option: str) -> str:
        """An option or an answer, as it is shown."""
        return str(_TRUTHS.get(option, option)) if self.format is Format.TRUE_FALSE else option

    def repeats(self, other: "Question") -> bool:
        """Whether it asks the same, even if reworded or turned round."""
        if self.prompt.casefold() == other.prompt.casefold():
            return True
        ours, theirs = ({item.text for item in one.evidence} for one in (self, other))
        same_key = self.answer.casefold() == other.answer.casefold()
        return bool(ours & theirs) and (same_key or ours == theirs)


@dataclass(frozen=True, slots=True)
class Paper:
    """Questions in the order in which they are sat. A quick check has no `options`."""

    options: Options | None
    sources: tuple[Source, ...]
    questions: tuple[Question, ...]
    practice: bool  # made with no model, so its written answers are self-marked
    mode: Mode = Mode.PAPER  # how a model wrote it, if one did
    deck: str = ""  # the cards that a group's paper draws on, in place of sources
    name: str = ""  # what a host has called it
    keys_wait: bool = False  # members see no key or mark until a group's deadline

    @property
    def is_self_marked(self) -> bool:
        """Whether its keys are the book's. A small model passes too many wrong answers to mark."""
        return self.practice or self.mode is Mode.QUESTION

    @property
    def title(self) -> str:
        return str(PRESET_NAMES[self.options.preset]) if self.options else tr("Quick Check")

    @property
    def minutes(self) -> str:
        """How long it takes, if that is known: only while it is as its preset made it."""
        is_whole = self.options and len(self.questions) == self.options.blueprint.total
        return self.options.minutes if self.options and is_whole and self.sources else ""

    def is_open_book(self, section: Section) -> bool:
        if section is Section.SYNTHESIS:
            return self.options is None or self.options.open_synthesis
        return section is Section.INTERPRETATION

    @property
    def first_open(self) -> int:
        """The index of the first open-book question, which is the number of closed-book ones."""
        return sum(not self.is_open_book(question.section) for question in self.questions)


def quoted(source: int, sentences: Iterable[Sentence]) -> tuple[Quotation, ...]:
    return tuple(Quotation(source, sentence.paragraph, sentence.text) for sentence in sentences)


def assemble(
    options: Options | None,
    materials: Sequence[Material],
    questions: Sequence[Question],
    chance: Random,
    practice: bool,
) -> Paper:
    """Put a paper together: closed-book sections first, and each question's options shuffled."""
    paper = Paper(options, tuple(material.source for material in materials), (), practice)
    sections = sorted(Section, key=paper.is_open_book)
    figures = figures_of(one for material in materials for one in material.chapter.paragraphs)
    drawn = (_with_figures(question, figures) for question in questions)
    ordered = sorted(drawn, key=lambda question: sections.index(question.section))
    return replace(paper, questions=tuple(_shuffled(question, chance) for question in ordered))


def _with_figures(question: Question, figures: Sequence[Figure]) -> Question:
    quoted = [each.text for each in question.evidence] + [each.text for each in question.points]
    words = "\0".join((question.prompt, question.answer, *question.options, *quoted))
    return replace(question, figures=standing_in(words, figures))


def _shuffled(question: Question, chance: Random) -> Question:
    # The authors' options may refer to each other by letter.
    if question.format is not Format.CHOICE or question.by_authors:
        return question
    return replace(question, options=tuple(chance.sample(question.options, len(question.options))))
