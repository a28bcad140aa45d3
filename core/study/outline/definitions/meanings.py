"""Chooses among the readings of a sentence, and says how sure the best one is."""

from dataclasses import replace

import regex

from core.study.outline.definitions.after_term import as_quality, as_subject, set_off
from core.study.outline.definitions.before_term import naming
from core.study.outline.definitions.frames import CONFIDENCE, Frame, Meaning
from core.study.outline.definitions.setting import Setting, setting_of, widened
from core.study.outline.grammar import MAX_MEANING_WORDS, Grammar
from core.study.outline.keys import holds
from core.study.outline.statements import Mention
from core.study.outline.types import Form
from core.study.prose.sentences import length_of

_SYMBOL = regex.compile(r"[^\p{L}\p{M}\s,’'“”-]")
_OF_A_SUBJECT = (Frame.COPULA, Frame.PREDICATE, Frame.HAPPENS, Frame.CONSISTS)
_ADDRESS = regex.compile(r"://|\w\.(?:com|org|net)\b")
_INCIDENTAL = r"(?:can|may|might|could|will|would|should|ha(?:s|ve) been|do(?:es)? not|also) "
_OTHER_TERM = regex.compile(r"the (?:\p{Ll}+ ){2}\(\p{Lu}{2,3}\)")  # of which this is one case
_SUPPOSED = r"(?:there|we|you) (?:would|might|could) "
_DANGLING = r"\b(?:what|which|that) (?:he|she|we|they)"
_LIKENED = r" (?:can|may) be thought of as "
_LEANING = r"\b(?:where|when|which) (?:it|they) "
_UNFINISHED = (
    r"\b(?:as|that|of|by|follows|parts|types|steps|ways|the (?:form|formula)|because"
    r"|<copula>|<condition>)"
)


def meaning_of(mention: Mention, grammar: Grammar, is_known: bool) -> Meaning | None:
    """The best reading of a mention. A term that `is_known` to be one is read more freely."""
    if mention.statement.text.endswith(("?", "？")):
        return None
    opens_line = mention.statement.opens_paragraph and not mention.start
    best = None
    for words in dict.fromkeys((mention, widened(mention, grammar) if is_known else mention)):
        setting = setting_of(words, grammar)
        for reading in (
            *as_subject(setting, grammar, is_known),
            *as_quality(setting, grammar),
            *set_off(setting, grammar, opens_line),
            *naming(setting, grammar),
        ):
            meaning = _judged(_own_part(reading, mention, grammar), mention.term, setting, grammar)
            if meaning and (best is None or meaning.confidence > best.confidence):
                best = meaning
    return best


def _own_part(meaning: Meaning, mention: Mention, grammar: Grammar) -> Meaning:
    """The meaning up to where its sentence turns to another marked term: "…, and **debt**"."""
    for marked in mention.statement.bold:
        before, found, _ = meaning.text.partition(marked)
        if found and (turn := grammar.ending(r"[,;] (?:<joins>|or) <article>?", before)):
            return replace(meaning, text=before[: turn.start()])
    return meaning


def _judged(meaning: Meaning, term: str, setting: Setting, grammar: Grammar) -> Meaning | None:
    confidence = CONFIDENCE[meaning.frame]
    if meaning.frame is Frame.NAMED:
        return replace(meaning, confidence=confidence)
    text = grammar.trimmed(meaning.text)
    if not text or holds(text, term) or length_of(text) > MAX_MEANING_WORDS * 1.3:
        return None
    # The rest may be a list or a formula, in a paragraph of its own.
    is_cut_off = meaning.text.endswith((f"{text}:", text)) and grammar.ending(_UNFINISHED, text)
    meaning = replace(meaning, text=text)
    doubt = _doubt(meaning, setting, grammar) + 0.4 * bool(is_cut_off)
    return replace(meaning, confidence=confidence - doubt)


def _doubt(meaning: Meaning, setting: Setting, grammar: Grammar) -> float:
    """How much less sure a meaning is for being thin, an opinion, or tied to its paragraph."""
    text, length = meaning.text, length_of(meaning.text)
    is_bare = meaning.form is Form.NOUN and not grammar.is_qualified(text)
    is_listed = meaning.frame is Frame.LISTED
    is_restricted = grammar.pattern(r"\b(?:<relative>|that|where|when) \w+ \w+").search(text)
    one_case = grammar.pattern(r"\b(?:<pointing>|example|instance|case|experiment)\b")
    faults = (
        (length < 2 and not is_listed, 0.1),
        (length < 3 and not is_listed, 0.1),
        ((is_bare or length < 4) and not is_listed, 0.15),
        (is_bare and grammar.is_vague(text) and not is_listed, 0.15),
        (length < 7 and grammar.pattern(r"\b(?:they|them|it)\b").search(text), 0.15),
        # Outside English, what was taken for a verb may be none.
        (meaning.frame is Frame.PREDICATE and (length < 7 or not grammar.is_english), 0.07),
        (meaning.frame is Frame.CONSISTS and length < 7, 0.17),
        (grammar.match(r"(?:<copula> )?<opinion>\b", text), 0.12 if is_restricted else 0.32),
        (grammar.points(text) and not is_listed, 0.22),
        (grammar.match(r"(?:it|its|they|their|he|his|she|her)\b", text), 0.15),
        (meaning.frame in _OF_A_SUBJECT and one_case.search(setting.before), 0.15),
        (len(_SYMBOL.findall(text)) * 5 > len(text) or _ADDRESS.search(text), 0.4),
        (grammar.match(_INCIDENTAL, text), 0.1),
        (grammar.match(r"<remark>\b", text) and not is_listed, 0.36),
        (grammar.match(_SUPPOSED, text) or grammar.ending(_DANGLING, text), 0.36),
        (meaning.frame is Frame.COPULA and _OTHER_TERM.match(text), 0.36),
        (length < 7 and grammar.match(_LIKENED, setting.after), 0.36),
        (meaning.frame is Frame.REVERSED and grammar.pattern(_LEANING).search(text), 0.15),
    )
    return sum(cost for fault, cost in faults if fault)
