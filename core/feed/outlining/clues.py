"""Decides what a term of the shared outline is asked by, or that nothing in the text is fit to."""

from difflib import get_close_matches
from itertools import takewhile
from typing import NamedTuple

import regex

from core.engine.text import clip
from core.feed.concepts import Form
from core.study.options.answers import stems
from core.study.outline import types as shared
from core.study.outline.citations import without_citations
from core.study.outline.clozes import gapped
from core.study.outline.formal import STATED
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of
from core.study.prose.gaps import GAP
from core.study.prose.sentences import is_balanced, split_sentences

MAX_NAME = 48
MAX_MEANING = 240
MAX_CLUE = 320
MISSPELT = 0.85  # how like a word another has to be
CLASS_WORDS = 3  # as in "a data structure"
ROOT = 6  # letters that two words share if one gives the other away
FEWEST_WORDS = 2  # that say something, in a definition
TELLING = 0.65  # the least confidence of a cloze that is asked

# Words, perhaps with a number in front or inside; not a formula, nor a label such as "Example 2".
_NAME = regex.compile(
    r"(?!.*\p{Ll}{4}[ .]?\d{1,2}$|.* [b-z]$|\p{Lu}\w+ing (?:an?|the) |(?:The|An?) \p{Ll})"
    r"(?=.*(?:\p{L}[\p{L}\d+#]|\p{Han}))[\p{L}\p{M}\d]+"
    r"(?:(?:[ ’'–/-]|[.,] |s[’'] )[\p{L}\p{M}\d]+)*(?:\+\+|#)?"
)
_PRONOUN = regex.compile(r"(?i)\b(?:its?|their|them|such|a more)\b")
_LOOKS_AT = regex.compile(
    r"(?i)\b(?:(?:the|as) follow(?:ing|s)|the above|shown|below|above[,.]|chapter|let[’']s"
    r"|let us|our|we (?:will|have|next|now)|fig(?:ure|ura)"
    r"|(?:tab(?:le|la)|scenario|example|case|step|equation|section) \d+)(?!\w)"
)
_ASIDE = regex.compile(r"(?i)(?:for (?:example|instance)|as an example|note|now|here|next)\b")
# "A path is a cycle if…" and "They come in batches, each of which…" define no path or batch.
_NO_MEANING = regex.compile(r"(?:an? )?\w+ (?:if|when) |\w+ of which ")
_ENDED = regex.compile(r"[.。][)”\"]?$")


class Clue(NamedTuple):
    """A definition, or the text's own words with a gap for the term."""

    form: Form
    text: str


def is_name(term: str) -> bool:
    return len(term) <= MAX_NAME and bool(_NAME.fullmatch(term))


def is_named(concept: shared.Concept) -> bool:
    """Whether its term is a name. A single letter is one where the authors list it."""
    return is_name(concept.term) or (concept.marked and len(concept.term) == 1)


def clue_for(concept: shared.Concept, grammar: Grammar, *, is_maths: bool = False) -> Clue | None:
    """The outline has judged how surely its words define. This asks if they work on one screen.

    In mathematics a phrase seldom has all the conditions, so only whole sentences are asked.
    """
    if not is_named(concept):
        return None
    if concept.basis is shared.Basis.GLOSSARY and concept.is_sure:
        return Clue(Form.MEANING, _shortened(without_citations(concept.definition)))
    if concept.statement:
        is_gap = concept.cloze_confidence >= STATED
        return (
            Clue(Form.STATED, concept.cloze) if is_gap else Clue(Form.MEANING, concept.definition)
        )
    if _NO_MEANING.match(concept.definition):
        return None
    if _is_listed(concept) or (not is_maths and _is_whole_meaning(concept, grammar)):
        return Clue(Form.MEANING, concept.definition)
    line = gap_line(concept, grammar)
    return Clue(Form.STATED, line) if line else None


def gap_line(concept: shared.Concept, grammar: Grammar) -> str:
    """Its cloze, less a last sentence that points elsewhere, if that gives nothing away."""
    if concept.statement or not (concept.is_sure or concept.cloze_confidence >= TELLING):
        return concept.cloze if concept.cloze_confidence >= STATED else ""
    own = gapped(concept.sentence.clean, concept.term) if concept.sentence else ""
    first, *rest = split_sentences(concept.cloze or own)
    more = takewhile(lambda one: is_complete(one) and not _ASIDE.match(one), rest)
    line = " ".join((first, *more))
    is_fit = GAP in line and len(line) <= MAX_CLUE and stands_alone(first, grammar)
    is_given = _spells_out(line, concept) or holds(line, *concept.aliases)
    return line if is_fit and not is_given else ""


def also_fits(clue: str, other: str) -> bool:
    """Whether what is said of another term has all that the clue says, beyond the term's class."""
    asked = stems(" ".join(clue.split()[CLASS_WORDS:]))
    return len(asked) > FEWEST_WORDS and asked - {"that", "which"} <= stems(other)


def is_complete(sentence: str) -> bool:
    """Whether it is a whole statement, which points to no picture, formula or other page."""
    is_closed = bool(_ENDED.search(sentence)) and is_balanced(sentence)
    return is_closed and not sentence[0].islower() and not _LOOKS_AT.search(sentence)


def stands_alone(sentence: str, grammar: Grammar) -> bool:
    opening = sentence.split()[:4]
    leans = opening and opening[0].lower().rstrip(",") in grammar.language.leaning - {"if", "we"}
    points = grammar.points(" ".join(opening))
    return is_complete(sentence) and not (leans or points or _ASIDE.match(sentence))


def _is_listed(concept: shared.Concept) -> bool:
    """Whether it is a line of a word list."""
    sentence = concept.sentence.text if concept.sentence else ""
    is_entry = not holds(sentence, concept.term) or ": " in sentence[: len(concept.term) + 2]
    is_fit = len(concept.definition) <= MAX_MEANING and not holds(concept.definition, concept.term)
    return concept.is_sure and is_entry and is_fit


def _is_whole_meaning(concept: shared.Concept, grammar: Grammar) -> bool:
    """Not "the number of its neighbours", nor a phrase that leaves out a condition."""
    meaning = concept.definition
    if not concept.is_sure or len(meaning) > MAX_MEANING:
        return False
    points = grammar.points(meaning) or _LOOKS_AT.search(meaning)
    leans = (
        points or _PRONOUN.search(" ".join(meaning.split()[:6])) or f"{GAP} of " in concept.cloze
    )
    return concept.form is shared.Form.NOUN and not (leans or _spells_out(meaning, concept))


def _spells_out(clue: str, concept: shared.Concept) -> bool:
    """Whether the clue has every word of the term, perhaps with another ending or misspelt."""
    words = key_of(clue).split()

    def is_there(word: str) -> bool:
        root = word.removesuffix("ing")[:ROOT]
        is_begun = len(root) > 3 and any(one.startswith(root) for one in words)
        # Short stems are alike by chance, as those of "levee" and "leave" are.
        return is_begun or bool(get_close_matches(word, words, 1, MISSPELT if word[4:] else 1))

    return all(map(is_there, concept.key.split()))


def _shortened(meaning: str) -> str:
    """A glossary's entry, less its later parts if it is long."""
    meaning = regex.sub(r"(?<=\p{Ll}{3})\. \p{Lu}[^.]*….*", "", meaning)  # it names the term again
    while len(meaning) > MAX_MEANING and (
        last := regex.search(r"(?r)(?<=\p{Ll}{3}|”)[;.] ", meaning)
    ):
        meaning = meaning[: last.start()]
    return clip(meaning, MAX_CLUE)
