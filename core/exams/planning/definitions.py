"""Judges an outline's definitions as keys, which asks more of them than a card does."""

import regex

from core.exams.planning.standalone import capitalised, is_clean, points_away, stands_alone, tidied
from core.study.outline.clozes import gapped
from core.study.outline.keys import holds, key_of
from core.study.outline.types import Basis, Concept, Form
from core.study.prose.gaps import GAP
from core.study.prose.languages import Language
from core.study.prose.sentences import length_of, split_sentences

SENTENCE_WORDS = 45
NEARLY_SURE, SURE_UNMARKED = 0.55, 0.75
SURE_PASSAGE = 0.79  # the confidence from which a cloze, with its gap filled, can be a key
TELLING_WORDS = 7  # a shorter definition seldom tells its concept from others

# Words that judge a thing or place it among others, and do not say what it is.
_PRAISE = regex.compile(
    r"^(?:\S+ ){0,4}(?:the first to|most common|versatile|useful|important|popular"
    r"|contrary|opposite|variant|similar|fundamental|efficient|general"
    r"|alternative|more difficult|útil|importante)\b"
)
_GOES_ON = regex.compile(
    r",? (?!which|such as|for (?:ex|inst)|and (?:it|they|is|are)\b|como|es decir|y )\p{L}|:"
)
# A name in a program, the label of a step or a case, or a title.
_NO_TERM = regex.compile(
    r"\b\p{Ll}{2,}\p{Lu}\p{Ll}|_|^\p{L}+ \d$|^\p{Lu}\w+ing (?:an?|the) |^The \p{Lu}"
)
# It goes on from another sentence, remarks on the word, or gives only a class or a rank.
_NO_MEANING = regex.compile(
    r"(?i:we|to|others|some|they|their|its) |\S+ means “|(?:Those|People) who "
    r"|an? \w+ (?:one|term|word|concept)\b"
    r"|an? (?:\w+ )?(?:type|kind|form|part|example) of(?: [\w-]+){1,2}(?:;|$)"
    r"|the (?:first|second|third|last|next)(?: [\w-]+){1,3}$"
    r"|(?:each|all|both) of the |some(?:thing|one) |the most [\w-]+ [\w-]+$"
    r"|one of (?:\S+ ){1,2}most |an? (?:conclusion|fact|finding|discovery|topic) (?:that|which) "
    r"|(?:\S+ ){1,4}of which |.*, (?:it|they) (?:may|can|will|must) |.*, with \w+$"
    r"|(?:several|many|various|another) |an? (?:(?:major|main|key) source|part) of "
    r"|an? \w+ of \w+ (?:significance|importance)|an? \w+er (?:\S+ ){1,4}than "
    r"|(?:produc|caus|giv|leav|result|includ|promis|provid|allow)ing "
)
# A passage that only uses a term, however tellingly, is no key.
_BRINGS_IN = regex.compile(
    rf"\b(?:call(?:ed)?|(?:known|to)(?: \w+){{0,4}} as|termed|or) (?:the |an? )?“?{GAP}|[,:] {GAP}"
    rf"|{GAP}”?(?:,? (?:is|are|was|were|mean\w+|refers|which|who)\b|[,—] ?(?:an?|the) |; that is)"
    rf"|(?i:^(?:the |an? )?){GAP}"
)
_ONE_SENSE = regex.compile(r"\((?:of|in) ")  # as a glossary says of a word that has several


def is_usable(concept: Concept, language: Language) -> bool:
    """Whether its definition is sure, and can be marked against with nothing around it."""
    if not (concept.is_sure and concept.sentence):
        return False
    text = concept.definition
    is_whole = is_clean(text) and not points_away(text, language) and "…" not in text
    is_whole = is_whole and not _ONE_SENSE.match(text)
    # "The amendment limits…" speaks of one amendment, and defines no word.
    is_one_case = concept.form is Form.PREDICATE and " " not in concept.term
    is_meant = concept.marked or (
        concept.confidence >= SURE_UNMARKED and " of " not in concept.term and not is_one_case
    )
    is_whole = is_whole and not (concept.basis is Basis.TEXT and _NO_MEANING.match(text))
    return (is_whole and is_meant and is_term(concept)) or concept.basis is Basis.CORRECTION


def is_described(concept: Concept, language: Language) -> bool:
    """Whether a marked term with no usable definition has a passage that can stand as a key."""
    if not is_term(concept) or is_usable(concept, language):
        return False
    if concept.stated:
        return True
    if not concept.marked or concept.cloze_confidence < SURE_PASSAGE:
        return False
    if concept.confidence < NEARLY_SURE and not _BRINGS_IN.search(concept.cloze):
        return False
    first, *others = _passage_on(concept)
    if not others and _NO_MEANING.match(concept.definition):
        return False  # the same words, in their sentence
    is_told = stands_alone(first, language) and not first.startswith("You ")
    return is_told and all(map(is_clean, others))


def _passage_on(concept: Concept) -> list[str]:
    """The sentences of its cloze, with the gaps filled."""
    own = concept.sentence.clean if concept.sentence else ""  # it may have the plural
    filled = concept.cloze.replace(gapped(own, concept.term), own) if own else concept.cloze
    return [capitalised(one.replace(GAP, concept.term)) for one in split_sentences(tidied(filled))]


def is_term(concept: Concept) -> bool:
    return not _NO_TERM.search(concept.term)


def worth_of(concept: Concept) -> float:
    """How good a subject it makes, up to about 1, by its importance and how sure its key is."""
    if concept.stated:
        return 0.6 + 0.3 * concept.importance
    if not concept.is_sure:
        return (0.5 + 0.3 * concept.importance) * concept.cloze_confidence**2
    worth = (0.7 + 0.4 * concept.importance) * concept.confidence**2
    if concept.basis is Basis.TEXT:
        worth *= 0.5 if _PRAISE.search(concept.definition) else 1
        worth *= 0.7 if length_of(concept.definition) < TELLING_WORDS else 1
        worth *= 0.7 if _is_cut(concept) else 1
        worth *= 1 if concept.marked else 0.8
    return worth


def explanation(concept: Concept, language: Language) -> str:
    """What a written answer should say of it, in the book's own sentence where that reads well."""
    if concept.stated:
        return concept.stated
    if not is_usable(concept, language):
        return " ".join(_passage_on(concept))
    said = tidied(concept.sentence.text) if concept.sentence else ""
    is_text, name = concept.basis is Basis.TEXT, capitalised(concept.term)
    is_readable = length_of(said) <= SENTENCE_WORDS and stands_alone(said, language)
    is_readable = is_readable and holds(said, concept.definition) and said[-1] in ".”"
    is_subject = concept.key in " ".join(key_of(said).split()[: len(concept.key.split()) + 1])
    if is_text and is_readable and (is_subject or concept.form is Form.CLAUSE or _is_cut(concept)):
        return capitalised(said)
    joint = " " if concept.form is Form.PREDICATE and is_text else ": "
    return f"{name}{joint}{concept.definition.rstrip('.')}."


def _is_cut(concept: Concept) -> bool:
    """Whether its sentence goes on after the definition, in words that may belong to it."""
    said = concept.sentence.clean if concept.sentence else ""
    return bool(_GOES_ON.match(said.partition(concept.definition)[2]))
