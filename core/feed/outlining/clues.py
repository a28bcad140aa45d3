"""Decides what a term of the shared outline is asked by, or that nothing in the text is fit to."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import reduce
from itertools import dropwhile
from typing import NamedTuple

import regex

from core.engine.text import clip
from core.feed.concepts import Form
from core.study.options.answers import stems
from core.study.outline import types as shared
from core.study.outline.citations import without_citations
from core.study.outline.clozes import gapped
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of
from core.study.outline.tagging import tags_of
from core.study.prose.gaps import GAP
from core.study.prose.languages import WORD
from core.study.prose.sentences import is_balanced, length_of

MAX_NAME = 48
MAX_MEANING = 240
MAX_CLUE = 320
MISSPELT = 0.85  # how like a word another has to be
CLASS_WORDS = 3  # as in "a data structure"
ROOT = 6  # letters that two words share if one gives the other away
FEWEST_WORDS = 2  # that say something, in a definition
CONTENT_TAGS = frozenset("NSPJVBEG")
FEWEST_IN_ONE = 6  # in a plain statement on the term
FEWEST_IN_PASSING = 8  # in sentences that only describe the term

# Words, perhaps with a number in front or inside; not a formula, nor a label such as "Example 2".
_NAME = regex.compile(
    r"(?!.*\p{Ll}{4}[ .]?\d{1,2}$|.* [b-z]$|\p{Lu}\w+ing (?:an?|the) |(?:The|An?) \p{Ll})"
    r"(?=.*(?:\p{L}[\p{L}\d+#]|\p{Han}))[\p{L}\p{M}\d]+"
    r"(?:(?:[ ’'–/-]|[.,] |s[’'] )[\p{L}\p{M}\d]+)*(?:\+\+|#)?"
)
_PRAISE = regex.compile(
    r"(?i)\b(?:important|useful|efficient|fundamental|classic|famous|well-known|popular|powerful"
    r"|general|interesting|alternative|another|several|many|various|straightforward|usual)\b"
)
_BARE_CLASS = regex.compile(
    r"(?:^|\bis )an? (?:[\w-]+ ){0,4}"
    r"(?:technique|method|algorithm|approach|problem|concept|tool)\.?$"
)
_PRONOUN = regex.compile(r"(?i)\b(?:its?|their|them|such|a more)\b")
_LOOKS_AT = regex.compile(
    r"(?i)\b(?:(?:the|as) follow(?:ing|s)|the above|shown|below|above[,.]|chapter|let[’']s"
    r"|let us|our|we (?:will|have|next|now)|fig(?:ure|ura)"
    r"|(?:tab(?:le|la)|scenario|example|case|step|equation|section) \d+)(?!\w)"
)
_ASIDE = regex.compile(r"(?i)(?:for (?:example|instance)|as an example|note|now|here|next)\b")
_GOES_ON = regex.compile(r"(?:The|Its?|This|They|Their|Then|Both|Initially|At each)\b")
_OPENS = regex.compile(rf"(?:\S+ ){{0,2}}{GAP}")
_DEFINES = regex.compile(
    rf"^(?:\S+ ){{0,2}}{GAP}(?:(?! is | if )[^.]){{0,45}}? (?:is (?:an?|the) |equals |estimates "
    rf"|are (?!\w+ed |\w+ly |often )|measures |means (?!to )|states that|refers? to"
    r"|consists? of (?!n ))"
    rf"|\b(?:is|are) (?:an? |the )?{GAP}(?: o[fr] \w+)?,? (?:if|when|exactly)\b"
    rf"|\b(?:called|known as|say that .+ is) (?:an? |the |its )?{GAP}|{GAP}, i\.e\."
)
_LABELLED = regex.compile(rf"{GAP}[^.]{{0,20}}:")
_ROLE = regex.compile(r"\b(?:plays?|has|have) an? \w+ (?:role|part)\b")
_CIRCULAR = regex.compile(rf"is {GAP} if .*{GAP}")
_IN_PASSING = regex.compile(rf"{GAP}[^.]{{0,30}} (?:is|are) (?:used,|defined if)|the resulting")
_DEFINES_ANOTHER = regex.compile(
    rf"{GAP} (?:is|are) (?:called )?(?:an? )?\w+(?: or \w+)? (?:if|when) "
)
# The segmenter takes a variable at the end of a sentence for an initial.
_AFTER_VARIABLE = regex.compile(r"(?<= \p{L}\.) (?=(?:An?|The|This|Then|For|If|In|Note|We)\b[^.])")
_BREAKS_OFF = regex.compile(r"\b(?:form|formula|that|when|is)$")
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


def clue_for(concept: shared.Concept, told: Sequence[str], grammar: Grammar) -> Clue | None:
    """`told` is the sentence that introduces the term, and any that follows in its paragraph."""
    if not is_named(concept):
        return None
    if concept.basis is shared.Basis.GLOSSARY and concept.is_sure:
        return Clue(Form.MEANING, _shortened(without_citations(concept.definition)))
    line = stated(concept, told, grammar) if concept.marked or concept.is_sure else ""
    if told and _DEFINES_ANOTHER.search(_with_gaps(told[0], concept)):
        return None  # "A path is a cycle if…"
    goes_on = f"{concept.definition}, and " in line
    if told and not goes_on and _is_whole_meaning(concept, told[0], grammar):
        return Clue(Form.MEANING, concept.definition)
    return Clue(Form.STATED, line) if line else None


def stated(concept: shared.Concept, told: Sequence[str], grammar: Grammar) -> str:
    """The text's words on the term, with gaps, if they single it out without their paragraph."""
    parted = (_with_gaps(part, concept) for one in told for part in _AFTER_VARIABLE.split(one))
    lines = list(dropwhile(lambda line: GAP not in line, parted))
    if not lines or not stands_alone(line := lines[0], grammar):
        return ""
    is_definition = bool(_DEFINES.search(line)) if grammar.is_english else concept.is_sure
    if _LABELLED.match(line):  # "Tip:" and "Senator:" are set like a term
        is_definition = concept.is_sure
    if (_IN_PASSING.search(line) or _LABELLED.match(line)) and not is_definition:
        return ""
    if _CIRCULAR.search(line) or _ROLE.search(line):
        return ""
    if not concept.marked and f"{GAP} consist" in line:  # as much else does that is no term
        return ""
    if is_definition and not _is_vague(line, concept, grammar):
        fewest = FEWEST_WORDS
    elif is_definition or (concept.marked and (concept.is_sure or _OPENS.match(line))):
        fewest, more = FEWEST_IN_PASSING, lines[1] if lines[1:] else ""
        goes_on = GAP in more or _GOES_ON.match(more) or not grammar.is_english
        is_fit = is_complete(more) and not _ASIDE.match(more) and not _spells_out(more, concept)
        if goes_on and is_fit and len(line + more) < MAX_CLUE:
            line = f"{line} {more}"
        elif not _is_vague(line, concept, grammar):
            fewest = FEWEST_IN_ONE
    else:
        return ""
    is_enough = len(_telling(line, concept, grammar)) >= fewest and len(line) <= MAX_CLUE
    # "A graph is directed if… one direction…" still takes knowing the word.
    is_natural = f"is {GAP} if " in line
    return line if is_enough and (is_natural or not _spells_out(line, concept)) else ""


def defines(sentence: str, concept: shared.Concept) -> bool:
    line = _with_gaps(sentence, concept)
    after = regex.search(rf"{GAP} (\p{{Ll}}{{4,}}) ", line)
    is_modifier = after and tags_of(after[1]) == "N"  # as in "the _____ distribution is…"
    return bool(_DEFINES.search(line)) and not (is_modifier or _PRAISE.search(line))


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
    points = grammar.pattern(r"\b<pointing>\b").search(" ".join(opening))
    return is_complete(sentence) and not (leans or points or _ASIDE.match(sentence))


def _is_whole_meaning(concept: shared.Concept, sentence: str, grammar: Grammar) -> bool:
    """Not "the number of its neighbours", nor a phrase that breaks off at a formula."""
    meaning = concept.definition
    if not concept.is_sure or len(meaning) > MAX_MEANING:
        return False
    if not holds(sentence, concept.term) or ": " in sentence[: len(concept.term) + 2]:
        return not holds(meaning, concept.term)  # a line of a word list
    if concept.form is not shared.Form.NOUN:
        return False
    if grammar.is_english and not _opens_as_noun(meaning, _with_gaps(sentence, concept)):
        return False
    rest = sentence.partition(meaning[1:])[2]
    is_cut = (
        sentence.endswith(":")
        or _BREAKS_OFF.search(meaning)
        or regex.match(r", ?(?:\.|…|\d)|,\S", rest)
    )
    is_of_something = regex.search(rf"{GAP} of ", _with_gaps(sentence, concept))
    opening = " ".join(meaning.split()[:6])
    leans = _PRONOUN.search(opening) or grammar.pattern(r"\b<pointing>\b").search(meaning)
    is_weak = _is_vague(meaning, concept, grammar) or _spells_out(meaning, concept)
    return not (is_cut or is_of_something or leans or is_weak or _LOOKS_AT.search(meaning))


def _opens_as_noun(meaning: str, line: str) -> bool:
    """Not "each of which…", nor "modifying…" unless the text says that the term is that."""
    first, *rest = meaning.split()
    is_verb = tags_of(first) in ("G", "E") and tags_of(" ".join(rest[:1])) not in ("N", "S")
    is_said = tags_of(first) == "G" and regex.search(rf"{GAP} (?:is|means|refers to) ", line)
    return "which" not in rest[:2] and bool(is_said or not is_verb)


def _is_vague(words: str, concept: shared.Concept, grammar: Grammar) -> bool:
    """Whether they say little, or praise the thing, like "a fundamental design problem"."""
    is_own_class = (
        concept.parent and holds(concept.term, concept.parent) and words.endswith(concept.parent)
    )
    is_bland = (
        is_own_class or _PRAISE.search(" ".join(words.split()[:7])) or _BARE_CLASS.search(words)
    )
    fewest = FEWEST_IN_PASSING if is_bland else FEWEST_WORDS
    return len(_telling(words, concept, grammar)) < fewest or bool(_ROLE.search(words))


def _telling(words: str, concept: shared.Concept, grammar: Grammar) -> set[str]:
    """The words and equations that say something about the term."""
    found = {word.lower() for word in WORD.findall(_PRAISE.sub("", words))}
    if grammar.is_english:  # its list of stop words has "number", "point" and "width"
        found = {word for word in found if len(word) > 3 and tags_of(word) in CONTENT_TAGS}
    else:
        found -= grammar.language.stop
    long = {key_of(word) for word in found if len(word) > 2 or length_of(word) > 1}
    return {*long, *regex.findall(r"\S* ?[=<>≤≥+] ?\S*", words)} - set(concept.key.split())


def _spells_out(clue: str, concept: shared.Concept) -> bool:
    """Whether the clue has every word of the term, perhaps with another ending or misspelt."""
    words = key_of(clue).split()

    def is_there(word: str) -> bool:
        root = word.removesuffix("ing")[:ROOT]
        is_begun = len(root) > 3 and any(one.startswith(root) for one in words)
        # Short stems are alike by chance, as those of "levee" and "leave" are.
        return is_begun or bool(get_close_matches(word, words, 1, MISSPELT if word[4:] else 1))

    return all(map(is_there, concept.key.split()))


def _with_gaps(sentence: str, concept: shared.Concept) -> str:
    """The sentence with a gap for each of the term's names, and one for two that stand together."""
    line = reduce(gapped, concept.names, without_citations(" ".join(sentence.split())))
    also = "(?:or|also (?:called|known as))"
    return regex.sub(rf"{GAP}(?: \([^()]*{GAP}[^()]*\)|,? {also} (?:an? )?{GAP},?)", GAP, line)


def _shortened(meaning: str) -> str:
    """A glossary's entry, less its later parts if it is long."""
    meaning = regex.sub(r"(?<=\p{Ll}{3})\. \p{Lu}[^.]*….*", "", meaning)  # it names the term again
    while len(meaning) > MAX_MEANING and (
        last := regex.search(r"(?r)(?<=\p{Ll}{3}|”)[;.] ", meaning)
    ):
        meaning = meaning[: last.start()]
    return clip(meaning, MAX_CLUE)
