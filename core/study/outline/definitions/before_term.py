"""Definitions that come before their term."""

from collections.abc import Iterator

import regex

from core.study.outline.definitions.frames import Frame, Meaning
from core.study.outline.definitions.setting import Setting
from core.study.outline.grammar import Grammar
from core.study.outline.tagging import tagged
from core.study.outline.types import Form
from core.study.prose.sentences import length_of

_WHEN = r"(?P<clause>(?:when|if|cuando|si) .+), (?:it|this|they|that|esto|(?:this|the) \w+)$"
_DANGLES = r"\b(?:<relative>|that|what|<joins>|it|they|<pointing>)"
_CALLS = (
    r"(?:[^,]+, )?(?!<article>)(?:(?!<copula> |what |which )\w+ ){1,2}call(?:s|ed)? (?:such )?"
    r"(?P<it><article>[^;:]+) $"
)
_PARTICIPLE = regex.compile(r", \p{Ll}+ing (?=an? |the )")  # "…, leaving a ridge called X"
_ENDS = r"[.,;:。，]|$| (?:<joins>|or|because) "


def naming(setting: Setting, grammar: Grammar) -> Iterator[Meaning]:
    """ "… is called X", "… a membrane called X" and "… is the X"."""
    before, after = setting.before, setting.after
    if cue := grammar.ending(r",? \b<is_called><called> ", before):
        yield Meaning("", Frame.NAMED)
        if not grammar.match(",? <condition> ", after):
            yield from _called(before[: cue.start()], grammar)
    elif cue := grammar.ending(r"(?:, | \(| |—)(?:also |often |\w+ly )?<called> ", before):
        yield Meaning("", Frame.NAMED)
        yield from _named(before[: cue.start()], after, grammar)
    elif it := _what_is_called(setting, grammar):
        yield Meaning(it, Frame.CALLED)
    elif grammar.ending(r"\b(?:term|name|word) for [^,;]+ <copula> ", before):
        yield Meaning("", Frame.NAMED)
    elif grammar.match(_ENDS, after) and (cue := grammar.ending(" <copula> ", before)):
        subject = _last_clause(before[: cue.start()], grammar)
        is_first_of_several = cue[0] in (" are ", " were ", " son ") and after != "."
        is_noun = grammar.match("<article>", subject) and not grammar.has_verb(subject)
        if is_noun and not is_first_of_several:
            yield Meaning(subject, Frame.REVERSED)


def _what_is_called(setting: Setting, grammar: Grammar) -> str:
    """In "Geographers call a bend in a river a meander", the phrase before the term."""
    cue = grammar.is_english and grammar.match(_CALLS, setting.before)
    if not cue or not grammar.match(_ENDS, setting.after):
        return ""
    it: str = cue["it"]
    is_whole = tagged(it).tags[-1] in "NS" and not grammar.has_verb(it)
    return it if is_whole and grammar.is_qualified(it) else ""


def _called(before: str, grammar: Grammar) -> Iterator[Meaning]:
    subject = _last_clause(before, grammar)
    if grammar.is_english and grammar.is_qualified(subject) and length_of(subject) > 5:
        subject = regex.sub("^(?:this|these) ", "the ", subject)
    is_noun = grammar.opens_noun_phrase(subject) or not grammar.language.articles
    if case := grammar.match(_WHEN, before):
        yield Meaning(grammar.uncapitalised(case["clause"]), Frame.CALLED, Form.CLAUSE)
    elif grammar.ending(_DANGLES, subject):
        return
    elif is_noun and not grammar.pattern(r"^[^,]*?(?<!that|which|who) <copula> ").search(subject):
        yield Meaning(subject, Frame.CALLED)


def _named(before: str, after: str, grammar: Grammar) -> Iterator[Meaning]:
    """In "… a muscle called X that lifts a hair", the noun phrase and what follows the term."""
    phrase = _last_clause(_PARTICIPLE.split(before)[-1], grammar)
    is_whole = grammar.opens_noun_phrase(phrase) and not grammar.has_verb(phrase)
    # With nothing else in the sentence, the phrase must hold its verb.
    is_whole = is_whole and not (after == "." and len(phrase) == len(before))
    # Without parts of speech, only a short phrase can be trusted to hold no verb.
    is_whole = is_whole and (grammar.is_english or length_of(phrase) <= 6)
    if is_whole and grammar.is_qualified(phrase) and "," not in phrase:
        yield Meaning(phrase, Frame.CALLED)
        return
    if not grammar.is_english:
        return
    tokens = tagged(before)
    nouns = regex.search(r"D?(?:R?[JE],?)*[NS]+$", tokens.tags)
    if nouns and (tail := regex.match(r",? (that|which|where|in which) ", after)):
        phrase = grammar.uncapitalised(before[tokens.spans[nouns.start()][0] :])
        rest = grammar.up_to_comma(after[tail.end() :], not grammar.has_verb(before))
        link = "that" if tail[1] == "which" else tail[1]
        yield Meaning(f"{phrase} {link} {rest}", Frame.APPOSITION)


def _last_clause(text: str, grammar: Grammar) -> str:
    """The text from its last clause on, and without an opening such as "In general,"."""
    text = grammar.pattern(r"[;:] |, <joins> (?=<article>)").split(text)[-1]
    opening, comma, rest = text.partition(", ")
    if comma and not grammar.opens_noun_phrase(grammar.uncapitalised(opening)):
        text = rest
    return grammar.uncapitalised(text.strip())
