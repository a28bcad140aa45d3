"""Concepts: the things that a source teaches, one screen each."""

from dataclasses import dataclass
from enum import StrEnum

from core.engine.screen import Media
from core.engine.text import Text, bold, dim, join, lines, rich, text
from core.engine.wording import tr
from core.study.outline.keys import key_of
from core.study.prose.gaps import GAP
from core.study.readings.reading import Paragraph

MAX_COMPLEXITY = 5
IDENTITY_CHARS = 60


class Cognitive(StrEnum):
    """A concept's cognitive type: the kind of knowledge that it is."""

    FACTUAL = "factual"  # that something is so
    CONCEPTUAL = "conceptual"  # what something is
    PROCEDURAL = "procedural"  # how it is done
    CONDITIONAL = "conditional"  # when it applies


class Form(StrEnum):
    """What a concept's definition is, which decides how it is asked."""

    MEANING = "meaning"  # "a wide bend in a river"
    USE = "use"  # "to delete the last word"
    STATED = "stated"  # the text's own sentence on a term, with a gap wherever that stood
    MENTION = "mention"  # the words around the name, where the text defines nothing
    QUESTION = "question"  # a card's front, to which the name is the answer
    PROCESS = "process"  # ordered steps


@dataclass(frozen=True, slots=True)
class Cloze:
    """A line with a GAP in it, and what belongs there."""

    line: str
    missing: str

    @property
    def whole(self) -> Text:
        first, *rest = self.line.split(GAP)
        return text(first, *(text(bold(self.missing), after) for after in rest))


@dataclass(frozen=True, slots=True)
class Cue:
    """The pictures or sounds that stand for a concept, and any words that go with them."""

    words: str
    media: tuple[Media, ...]


@dataclass(frozen=True, slots=True)
class Concept:
    """One idea to learn.

    Its definition never contains its name. Links are the names of other concepts in the same
    chapter.
    """

    name: str
    definition: str
    form: Form = Form.MEANING
    cognitive: Cognitive = Cognitive.FACTUAL
    complexity: int = 1
    prerequisites: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    passage: tuple[Paragraph, ...] = ()
    fact: tuple[Paragraph, ...] = ()  # something more that the source says nearby
    category: str = ""
    cloze: Cloze | None = None
    steps: tuple[str, ...] = ()
    is_event: bool = False  # its cloze tells of something that happens, in the order of the text
    rivals: tuple[str, ...] = ()  # wrong options for its question
    cue: Cue | None = None  # in place of a definition, where words alone cannot carry it
    aliases: tuple[str, ...] = ()
    section: str = ""  # the heading that it stands under, if that is no category to sort it into
    original_name: str = ""  # where somebody has corrected it

    @property
    def is_term(self) -> bool:
        return self.form in (Form.MEANING, Form.STATED)

    @property
    def key(self) -> str:
        """What the chapter's shared outline, and so a correction, knows it by."""
        name = self.original_name or self.name
        return key_of(name) or name

    @property
    def identity(self) -> str:
        """The same in every chapter for a term, but not for two mentions or uses of one name."""
        if self.is_term:
            return self.key
        return f"{self.key}|{key_of(self.definition)[:IDENTITY_CHARS]}"

    def is_linked_to(self, other: "Concept") -> bool:
        return other.name in (*self.prerequisites, *self.related) or self.name in (
            *other.prerequisites,
            *other.related,
        )

    @property
    def label(self) -> str:
        """What it is called in a sentence. A bare answer, such as "1066", would say nothing."""
        is_asked = self.form is Form.QUESTION and self.definition and GAP not in self.definition
        return self.definition if is_asked else self.name

    @property
    def question(self) -> tuple[Text, str]:
        """What its card asks, and the answer."""
        if self.form is Form.PROCESS:
            asked = tr("Which step follows “{step}”?", step=self.steps[0])
            return lines(bold(self.name), asked), self.steps[1]
        return _asking(self.form, text(self.definition)), self.name

    @property
    def statement(self) -> Text:
        """The concept stated in one line."""
        match self.form:
            case Form.MENTION | Form.STATED:
                return Cloze(self.definition, self.name).whole
            case Form.PROCESS:
                return text(bold(self.name), ": ", " → ".join(self.steps))
            case Form.QUESTION if self.definition.count(GAP) == 1:
                return Cloze(self.definition, self.name).whole
            case Form.QUESTION:
                return join(" → ", (self.definition, bold(self.name)))
            case _:
                return join(": ", (bold(self.name), self.definition))


def _asking(form: Form, clue: Text) -> Text:
    match form:
        case Form.MEANING:
            return lines(tr("Which term is this?"), bold(clue))
        case Form.STATED:
            return lines(tr("Which term is missing?"), clue)
        case Form.USE:
            return rich("What do you use {purpose}?", purpose=bold(clue))
    return clue


def key_in(identity: str) -> str:
    return identity.partition("|")[0]


@dataclass(frozen=True, slots=True)
class Quiz:
    """A question. With no `options`, the learner recalls the answer and marks themselves."""

    question: Text
    answer: Text
    options: tuple[str, ...] = ()
    key: int = 0
    media: tuple[Media, ...] = ()
    answer_media: tuple[Media, ...] = ()


@dataclass(frozen=True, slots=True)
class Check:
    """A question on something that the rest builds on, and what to read after a miss.

    Everybody who has the reading shares it, so it keeps a bare `question`, which `asked` words.
    """

    question: Text
    answer: str
    rivals: tuple[str, ...]
    refresher: Text
    needed_by: str = ""  # of one on an earlier chapter: the identity of a concept that builds on it
    form: Form = Form.QUESTION
    chapter: str | None = None  # the earlier chapter's title, or "" if that gives the answer away

    @classmethod
    def on(cls, concept: Concept, rivals: tuple[str, ...]) -> "Check":
        return cls(
            text(concept.definition), concept.name, rivals, concept.statement, form=concept.form
        )

    @property
    def asked(self) -> Text:
        question = _asking(self.form, self.question)
        if self.chapter is None:
            return question
        if not self.chapter:
            return lines(dim(tr("From an earlier chapter")), question)
        return lines(dim(tr("From “{chapter}”", chapter=self.chapter)), question)


@dataclass(frozen=True, slots=True)
class Outline:
    """All that the feed makes of one chapter.

    `order` has the numbers of the concepts to teach; None is all of them, as they stand. `stamp`
    names the text and the rules that it was made from.
    """

    concepts: tuple[Concept, ...] = ()
    checks: tuple[Check, ...] = ()
    order: tuple[int, ...] | None = None
    stamp: str = ""

    @property
    def to_teach(self) -> tuple[int, ...]:
        return tuple(range(len(self.concepts))) if self.order is None else self.order
