"""The sentences that bring a term in, with a gap for it. They serve where no definition does."""

import regex

from core.study.outline.definitions.frames import Frame
from core.study.outline.definitions.setting import setting_of
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of, words_in
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.terms import Term
from core.study.prose.gaps import GAP
from core.study.prose.sentences import length_of

CLOZE_WORDS = range(8, 71)
FULL_SENTENCE = 14  # words

_PRONOUN = r"(?:it|its|they|their|he|she|such|that|instead|the (?:other|second|third))\b"
_ITEM_BEFORE = r"\w,? (?:and|or|y|o) "
_ITEM_AFTER = r",? (?:and|or|y|o) (?:<article>)?[\w-]+(?: [\w-]+){0,2}[.,;]|, [\w-]+,"


def cloze_of(term: Term, concordance: Concordance, grammar: Grammar) -> str:
    """The cloze, or nothing if the text around the gap would not tell which term it is."""
    if not term.introduced:
        return ""
    is_named = term.meaning is not None and term.meaning.frame is Frame.NAMED
    told = _told(term, term.introduced.statement, is_named, concordance, grammar)
    words = " ".join(one.text for one in told)
    is_explained = term.meaning or told[-1] is not term.introduced.statement
    if words.endswith((":", "?")) or not (is_explained or _is_telling(term.introduced, grammar)):
        return ""
    cloze = gapped(words.replace(term.introduced.term, GAP, "(" in term.introduced.term), term.text)
    for aside in regex.findall(rf"(?<={GAP}) \([^()]*\)", cloze):
        if "=" in aside or any(holds(aside, alias) for alias in term.aliases):
            cloze = cloze.replace(aside, "")
    cloze = regex.sub(rf"^{GAP} ?[—:] ?", "", cloze) if cloze.count(GAP) > 1 else cloze
    return cloze if GAP in cloze and length_of(cloze) in CLOZE_WORDS else ""


def _told(
    term: Term, statement: Statement, is_named: bool, concordance: Concordance, grammar: Grammar
) -> list[Statement]:
    """The statement, with the one that it leans on, or the one that goes on about the term."""
    before, after = concordance.beside(statement, -1), concordance.beside(statement, 1)
    is_short = length_of(statement.text) < FULL_SENTENCE
    told = [statement]
    if before and _leans(statement, grammar):
        told.insert(0, before)
    if after and (not is_named or (is_short and len(told) == 1)):
        goes_on = _leans(after, grammar) or holds(after.text, term.text)
        if goes_on and not after.text.endswith((":", "?")):
            told.append(after)
    while len(told) > 1 and sum(length_of(one.text) for one in told) >= CLOZE_WORDS.stop:
        told.pop(-1 if told[-1] is after else 0)
    return told


def _leans(statement: Statement, grammar: Grammar) -> bool:
    opening = " ".join(statement.text.split()[:5])
    points = grammar.pattern(r"\b<pointing>\b").search(opening)
    return bool(points or grammar.match(_PRONOUN, opening))


def _is_telling(mention: Mention, grammar: Grammar) -> bool:
    """Whether a sentence that does not define the term still says enough to tell it from others."""
    setting = setting_of(mention, grammar)
    if setting.gloss or grammar.match(r" \([^()=]*\w{4}[^()=]*\)", mention.after):
        return True
    is_last = grammar.ending(_ITEM_BEFORE, setting.before) and setting.after[:1] in ".,;—"
    is_item = is_last or grammar.match(_ITEM_AFTER, setting.after)
    return not is_item and length_of(mention.statement.text) >= FULL_SENTENCE


def gapped(text: str, term: str) -> str:
    """The text with a gap wherever it has the term, in any spelling."""
    key, words = key_of(term), list(words_in(text))
    spans = zip(words, words[len(key.split()) - 1 :], strict=False)
    same = [(one, last) for one, last in spans if key_of(text[one.start() : last.end()]) == key]
    for one, last in reversed(same):
        text = f"{text[: one.start()]}{GAP}{text[last.end() :]}"
    return text.replace(term, GAP) if holds(text, term) else text
