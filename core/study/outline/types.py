"""A chapter's outline. It is stored as a document, so a new field needs a default."""

from dataclasses import dataclass
from enum import StrEnum

from core.study.outline.citations import without_citations

# A definition with at least this confidence is fit to be the key of a card or a question.
SURE = 0.7
# One with at least this is fit for a draft, which the learner sees before keeping it.
FAIR = 0.6


class Kind(StrEnum):
    """What sort of thing a concept is. Wrong options should be of the same kind."""

    THING = "thing"  # any other noun
    PROCESS = "process"  # something that happens or is done
    PROPERTY = "property"  # a quality or a quantity; the term may be an adjective
    THEORY = "theory"  # a theory, law, principle or school of thought
    PERSON = "person"
    NAME = "name"  # a place, a people, an event, a work or an organisation


class Basis(StrEnum):
    """Where a definition comes from."""

    NONE = "none"
    TEXT = "text"  # a sentence of the running text
    GLOSSARY = "glossary"
    CORRECTION = "correction"  # a learner or a host wrote it


class Form(StrEnum):
    """The grammar of a definition, for a question that builds a sentence around it."""

    NOUN = "noun"  # "the movement of water across a membrane"
    PREDICATE = "predicate"  # "moves water across a membrane"; the term is its subject
    CLAUSE = "clause"  # "when water crosses a membrane", or any other wording


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence exactly as the chapter has it, with the index of its paragraph."""

    text: str
    paragraph: int

    @property
    def clean(self) -> str:
        """The sentence without its citations and its pointers to figures."""
        return without_citations(self.text)


@dataclass(frozen=True, slots=True)
class Example:
    """An instance of a concept. `text` does not hold the concept's term."""

    text: str
    passage: Passage
    is_scenario: bool = False  # a whole sentence that shows the concept, and not only a name


@dataclass(frozen=True, slots=True)
class Cause:
    """A cause and its effect, in the words of one sentence.

    With the link "because", each is a clause. With any other, such as "leads to", the sentence
    reads `cause link effect`.
    """

    cause: str
    effect: str
    link: str
    passage: Passage


@dataclass(frozen=True, slots=True)
class Contrast:
    """Another concept of the chapter, by its key, and the sentence that sets the two apart."""

    other: str
    passage: Passage


@dataclass(frozen=True, slots=True)
class Link:
    """A concept that another chapter of the reading defines."""

    key: str
    term: str
    chapter_id: int
    earlier: bool  # that chapter comes before this one
    needed: bool = False  # the definition uses it, so if it is earlier it is a prerequisite
    passage: Passage | None = None  # the sentence of this chapter that holds both concepts


@dataclass(frozen=True, slots=True)
class Use:
    """A phrase, by its key, in a sentence about a concept. Links are made from these."""

    key: str
    in_definition: bool
    passage: int = 0  # which of the concept's `passages` holds it


@dataclass(frozen=True, slots=True)
class Concept:
    """One thing that a chapter teaches.

    `key` depends on the term alone, so it survives a rebuild, a split, a join and a correction.
    `definition` is a phrase that reads well after "Term:", never holds the term, and may be empty.
    """

    key: str
    term: str
    aliases: tuple[str, ...] = ()  # other names, such as an abbreviation
    definition: str = ""
    confidence: float = 0  # from 0 to 1, that `definition` rightly defines the term
    basis: Basis = Basis.NONE
    sentence: Passage | None = None  # the one that defines it, or else introduces it
    importance: float = 0  # from 0 to 1, within the chapter
    marked: bool = False  # the authors set it in bold or italics, or list it in a glossary
    kind: Kind = Kind.THING
    parent: str = ""  # the class that it belongs to: "organelle" for "lysosome"
    section: str = ""  # the heading that it is introduced under
    position: int = 0  # the paragraph that introduces it
    facts: tuple[Passage, ...] = ()  # other statements on it that make sense alone, the best first
    examples: tuple[Example, ...] = ()
    causes: tuple[Cause, ...] = ()  # the concept is named in the effect
    effects: tuple[Cause, ...] = ()  # the concept is named in the cause
    contrasts: tuple[Contrast, ...] = ()
    builds_on: tuple[str, ...] = ()  # keys of this chapter's concepts; they never form a circle
    uses: tuple[Use, ...] = ()
    links: tuple[Link, ...] = ()  # filled in when the outline is loaded
    form: Form = Form.NOUN
    cloze: str = ""  # what the text says to introduce it, with a gap wherever the term stood
    cloze_confidence: float = 0  # from 0 to 1, that `cloze` tells what the term means
    # The paragraphs of a mathematical statement, which `cloze` or else `definition` has whole.
    statement: tuple[int, ...] = ()
    is_labelled: bool = False  # the statement is headed "Definition" or "Theorem"
    stated: str = ""  # its words, less the rest of those paragraphs

    @property
    def is_sure(self) -> bool:
        return bool(self.definition) and self.confidence >= SURE

    @property
    def names(self) -> tuple[str, ...]:
        return (self.term, *self.aliases)

    @property
    def passages(self) -> tuple[Passage, ...]:
        return (self.sentence, *self.facts) if self.sentence else self.facts


@dataclass(frozen=True, slots=True)
class ReviewQuestion:
    """One of the authors' own questions. With options, `answer` is one of them.

    `answer` is empty where the chapter gives no key.
    """

    prompt: str
    paragraph: int
    options: tuple[str, ...] = ()
    answer: str = ""


@dataclass(frozen=True, slots=True)
class Outline:
    """A chapter's concepts, the most important first, and the study aids that its authors give."""

    language: str = ""  # an ISO 639-1 code
    concepts: tuple[Concept, ...] = ()
    sections: tuple[str, ...] = ()  # the headings of the running text, in order
    objectives: tuple[Passage, ...] = ()
    summary: tuple[Passage, ...] = ()
    questions: tuple[ReviewQuestion, ...] = ()
    causes: tuple[Cause, ...] = ()  # all of the chapter's, also those that name no concept
    is_story: bool = False  # it tells of people and what they do, so it defines next to nothing
    is_maths: bool = False  # it states definitions in letters, or theorems and their proofs
    dropped: tuple[str, ...] = ()  # the terms of concepts that were dropped: ask nothing on them

    @property
    def defined(self) -> tuple[Concept, ...]:
        """The concepts whose definitions are sure."""
        return tuple(concept for concept in self.concepts if concept.is_sure)

    def concept(self, key: str) -> Concept | None:
        return next((concept for concept in self.concepts if concept.key == key), None)
