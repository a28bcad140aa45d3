"""Tells which concepts of different chapters have to do with each other."""

from collections import Counter
from collections.abc import Sequence
from math import fsum, log, sqrt

import regex

from core.exams.planning.chapters import Taught
from core.study.outline.keys import has_key, holds, key_of
from core.study.outline.types import Concept, Passage

OWN_WORDS = 3  # the weight of a word of the term or the definition, against one of its paragraph
SAME_SENSE = 0.06  # the similarity from which a sentence means an everyday word as it was defined

Vector = dict[str, float]


class Senses:
    """What is said around each concept, as words weighted by how few concepts share them."""

    def __init__(self, chapters: Sequence[Taught]) -> None:
        counts = {
            (home.source, one.key): _words_around(one, home)
            for home in chapters
            for one in home.terms
        }
        uses = Counter(word for words in counts.values() for word in words)
        self._rarity = {word: log(1 + len(counts) / times) for word, times in uses.items()}
        self._vectors = {key: self._vector(words) for key, words in counts.items()}

    def similarity(self, here: Taught, one: Concept, there: Taught, other: Concept) -> float:
        """From 0 to 1. It is about 0.02 for two concepts that are picked at random."""
        return _cosine(self._vectors[here.source, one.key], self._vectors[there.source, other.key])

    def is_defined_by(self, home: Taught, own: Concept, source: Taught, concept: Concept) -> bool:
        """Whether the definition of `own` uses a concept, in the sense that `source` defines."""
        said = own.definition if own.is_sure else own.cloze
        if not home.words(concept.term) <= home.words(said):
            return False
        sense, use = self._vectors[source.source, concept.key], self._vectors[home.source, own.key]
        around = {word: use[word] for word in use.keys() - home.words(concept.term)}
        least = SAME_SENSE / 2 if source.is_technical(concept.term) else SAME_SENSE
        is_same = " " in concept.term or _cosine(sense, around) >= least
        return is_same and _is_whole_phrase(concept, said, home)

    def uses_of(self, concept: Concept, source: Taught, home: Taught) -> list[Passage]:
        """The sentences of `home` that speak of a concept in the sense that `source` defines."""
        name = key_of(concept.term)
        found = [passage for passage, said in home.keyed if has_key(said, name)]
        found = [passage for passage in found if _is_whole_phrase(concept, passage.text, home)]
        if source.is_technical(concept.term):
            return found
        sense, term = self._vectors[source.source, concept.key], source.words(concept.term)
        around = ((one, Counter(home.words(home.paragraph_of(one)) - term)) for one in found)
        return [one for one, words in around if _cosine(sense, self._vector(words)) >= SAME_SENSE]

    def _vector(self, words: Counter[str]) -> Vector:
        weights = {word: times * self._rarity.get(word, 1) for word, times in words.items()}
        size = sqrt(fsum(weight**2 for weight in weights.values()))
        return {word: weight / size for word, weight in weights.items()}


def _words_around(concept: Concept, home: Taught) -> Counter[str]:
    said = [home.paragraph_of(concept.sentence)] if concept.sentence else []
    words = Counter(home.words(" ".join((*said, *(fact.text for fact in concept.facts)))))
    own = home.words(concept.definition) - home.words(concept.parent)
    if not regex.search(r"['’]s ", concept.term):  # any two theorems would seem alike
        own |= home.words(concept.term)
    words.update(dict.fromkeys(own, OWN_WORDS))
    return words


def _cosine(one: Vector, other: Vector) -> float:
    return fsum(one[word] * other[word] for word in one.keys() & other.keys())


def _is_whole_phrase(concept: Concept, text: str, home: Taught) -> bool:
    """Whether the term stands for itself, unlike "cell" in "cell wall" or "prison cell"."""
    name = key_of(concept.term)
    if any(name != own.key and has_key(own.key, name) for own in home.named_in(text)):
        return False
    if not home.grammar.is_english:
        # Keys run together words that differ only in their endings, as "química" and "químico".
        singular = regex.escape(concept.term.removesuffix("s").removesuffix("e"))
        return (" " in name and holds(text, concept.term)) or bool(
            regex.search(rf"(?i)\b{singular}e?s?\b", text)
        )
    phrases = [key_of(text[start:end]) for start, end in home.grammar.noun_phrases(text)]
    may_be_qualified = home.is_technical(concept.term)
    if not (may_be_qualified and concept.marked) and has_key(key_of(text), f"{name} of"):
        return False  # "the concept of" and "a function of" are only turns of speech
    return any(one == name or (may_be_qualified and one.endswith(f" {name}")) for one in phrases)
