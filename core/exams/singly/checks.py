"""What a model's question must meet before it takes the place of one made by rule.

The checks compare words, so they hold a question close to the book's text. Those on its form and
on negation apply to English alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from core.exams.points import key_words
from core.exams.singly.prompts import Kind
from core.study.model.short_prompts import Fields
from core.study.outline.keys import holds
from core.study.prose.languages import Language

MAX_QUESTION = 350
LEAKED = 0.5  # the share of a key's own words that gives it away
NEW_WORDS = 1  # the most that it may add to the text's, since a new word is often a new claim
REPEATED = 0.8  # the share of two questions' words that makes them one

_ENDED = regex.compile(r"[^?？؟]+[?？؟]|(?:Explain|Describe|Compare) [^.?]+\.")
_DEBRIS = regex.compile(r"[{}\\\n]|_{2,}|, (?:known as|called)\?|\[\s*(?:\.\.\.|…)?\s*\]")
_UNSEEN = regex.compile(
    r"(?i)\b(?:(?:the|this|that) (?:given |above )?(?:text|passage|paragraph|sentence|excerpt|"
    r"statement|answer|author|figure|chapter|topics?)|key sentence|which statement|mentioned|"
    r"can you|topics|"
    r"(?:el|este) (?:texto|párrafo|pasaje)|(?:le|ce) (?:texte|paragraphe)|(?:im|der|dem) Text)\b"
)
_DANGLING = regex.compile(
    r"(?i)^(?:why|how|what)(?: \w+)? (?:do|does|did|is|are|was|were|can|could|would)(?:n't)? "
    r"(?:it|they|he|she|this|these|those|such)\b"
)
_ENGLISH = regex.compile(r"(?i)\b(?:what|which|why|how|who)\b")
_NEGATION = regex.compile(r"(?i)\b(?:not|no|never|cannot|neither|without|unable)\b|n['’]t\b")
# Words that frame a question, and claim nothing.
_FRAME = """term name called known refers describes type kind concept process part role play main
primary purpose function difference differ compare related relationship connected result effect
affect happens lead cause reason example meant involves considered characterized defined occurs
achieve response significant important structure explain provide contribute terms
context specific responsible used word critical crucial essential key vital component"""


@dataclass(frozen=True, slots=True)
class Brief:
    """One question to write: what the model is shown, and what its question is held to."""

    kind: Kind
    material: Fields
    language: Language
    cue: str = ""  # what the question must say, for the key to be its one answer
    topics: tuple[str, ...] = ()  # terms that it must name
    secrets: tuple[str, ...] = ()  # terms that it must not name
    key: str = ""  # a longer answer, of which it must not show much


def faults_in(question: str, brief: Brief, others: Sequence[str] = ()) -> Iterator[str]:
    """What is wrong, each as advice to the model that quotes nothing. `others` are on the paper."""
    text = " ".join(brief.material.values())
    if faults := list(faults_of_form(question, text)):
        yield from faults
        return
    if brief.language.code == "en":
        yield from _faults_in_english(question, brief)
    elif _ENGLISH.search(question) and not _ENGLISH.search(text):
        yield "Write in the language of the text."
    yield from _faults_in_words(question, brief, text)
    if repeats(question, others, brief.language):
        yield "That was asked already. Ask something else."


def faults_of_form(question: str, text: str) -> Iterator[str]:
    """What keeps a question on this text from being whole, and from making sense by itself."""
    if not _ENDED.fullmatch(question) or _DEBRIS.search(question) or len(question) > MAX_QUESTION:
        yield "Write one short, whole question that ends with a question mark."
    if any(found.casefold() not in text.casefold() for found in _UNSEEN.findall(question)):
        yield "Do not mention the text, which the learner cannot see."


def repeats(question: str, others: Sequence[str], language: Language) -> bool:
    ours = key_words(question, language)
    return any(
        question == other or len(ours & theirs) >= REPEATED * max(len(ours | theirs), 1)
        for other in others
        for theirs in [key_words(other, language)]
    )


def _faults_in_english(question: str, brief: Brief) -> Iterator[str]:
    if not brief.kind.fits(question):
        yield brief.kind.advice
    if _DANGLING.match(question):
        yield "Name the subject, and do not call it this, it or they."
    if brief.cue and bool(_NEGATION.search(question)) != bool(_NEGATION.search(brief.cue)):
        yield "Keep each no and not of the text, and add none."


def _faults_in_words(question: str, brief: Brief, text: str) -> Iterator[str]:
    language = brief.language
    words, cue = key_words(question, language), key_words(brief.cue, language)
    given = cue | key_words(" ".join(brief.topics), language)
    key = key_words(brief.key, language) - given
    if holds(question, *brief.secrets) or (key and len(words & key) >= LEAKED * len(key)):
        yield "Do not give the answer away."
    if not all(holds(question, term) for term in brief.topics):
        yield "Name each topic in the question."
    cue -= key_words(_FRAME, language)
    if len(words & cue) < brief.kind.covered * len(cue) or not words & key_words(text, language):
        yield "Use more of the text's own words."
    # In another language, the words that frame a question count as new.
    allowed = NEW_WORDS + 2 * (language.code != "en")
    if len(words - key_words(f"{text} {_FRAME}", language)) > allowed:
        yield "Add nothing that the text does not say."
