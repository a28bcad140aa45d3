"""Tells whether some of a chapter's words make sense away from their page."""

import regex

from core.study.outline.citations import without_citations
from core.study.prose.languages import WORD, Language
from core.study.prose.sentences import is_balanced

SUBJECT_WORDS = 3  # a pronoun among the first of these has nothing in its own sentence to stand for

_OPENER = regex.compile(
    r"(?i)(?:(?:however|thus|therefore|hence|also|indeed|in fact|for (?:example|instance)|in "
    r"(?:contrast|addition|general|other words|short|turn|particular)|by contrast|on the other hand"
    r"|as a result|of course|moreover|furthermore|additionally|conversely|similarly|likewise"
    r"|finally|first|second|third|still|nevertheless|nonetheless|consequently|interestingly"
    r"|unfortunately|importantly|specifically|again|sin embargo|por ejemplo|por (?:lo )?tanto"
    r"|además|de hecho|en cambio|en general|por el contrario|así), "
    r"|(?:but|and|yet|so|(?:note|recall|remember|notice) that|pero) )"
)
_LINK = regex.compile(
    r"^((?:[^\s,]+ ){0,5}[^\s,]+), (?:however|on the other hand|(?:in|by) contrast|in turn|then"
    r"|for (?:example|instance)|therefore|too|in fact|conversely|meanwhile|sin embargo|en cambio)"
    r",(?= (?!such |\w+ing )\p{Ll})"
)
# Words that point at the page, or at something that was said before.
_POINTING = {
    "en": r"th(?:is|ese|ose(?! (?:who|whom|that|which|with|of|in|\w+ed)\b))|such(?! as)"
    r"|former|latter|here"
    r"|(?:^|(?:in|at|of|for|to|on|by) )that|aforementioned|(?:just|as) (?:mentioned|described"
    r"|discussed|noted|shown)|(?:above|below|earlier|previously)(?=[,.;)]|$)|the (?:following"
    r"|previous|preceding|above|next)|figures?|tables? \d|(?:chapter|section)s?|do(?:es)? so"
    r"|either way|our|the name (?:suggests|implies)",
    "es": r"est[aeo]s?|es[aeo]s?|aquel\w*|dich[oa]s?|tal(?:es)?(?! como)|anterior\w*|siguientes?"
    r"|aquí|ell[oa]s?|figura|tabla \d|capítulo|sección",
    "fr": r"ce|ce[st]|cette|cel(?:a|ui|le)|ceci|ci-dess\w+|suivante?s?|précédente?s?|figure|ici",
    "de": r"dies\w*|jene\w*|solche\w*|hier\w*|oben|unten|folgende\w*|abbildung|kapitel",
    "pt": r"[dn]?es[st][ae]s?|is[st]o|aquel\w+|acima|abaixo|seguintes?|aqui|figura|capítulo",
    "it": r"quest\w+|quel\w*|tal[ei]|ciò|sopra|seguent[ei]|qui|figura|capitolo",
}
_PRONOUN = regex.compile(r"(?i)it|its|they|their|them|both|each|others?|another|su|sus")
_PERSON = regex.compile(r"(?i)\b(?:he|she|his|her|him)\b")
_NAME = regex.compile(r"(?<=\w )\p{Lu}\p{Ll}|^\p{Lu}\p{Ll}+(?:’s| \p{Ll}+ed\b)")
# What a formula or a table leaves in a sentence.
_DEBRIS = regex.compile(r"[=<>≤≥∑∏√→←|\\{}_^�]|\$(?!\d)|://|\(\s*\)|\s[,.]|\b(?:in|see|of|the)[.,]")


def tidied(text: str) -> str:
    """The text without its citations, and without "However," or the like."""
    text = without_citations(text).strip()
    text = _LINK.sub(r"\1", text)
    opener = _OPENER.match(text)
    return text[opener.end() :] if opener else text


def points_away(text: str, language: Language) -> bool:
    """Whether it refers to something that it does not hold, as "this" and "the figure" do."""
    pattern = _POINTING.get(language.code)
    return bool(pattern and regex.search(rf"(?i)\b(?:{pattern})(?!\w)", text))


def is_clean(text: str) -> bool:
    """Whether it is whole words, with no broken formula and no bracket left open."""
    return is_balanced(text) and not _DEBRIS.search(text)


def stands_alone(text: str, language: Language) -> bool:
    words = WORD.findall(text)
    if not words or not is_clean(text) or points_away(text, language):
        return False
    if words[0].lower() in language.leaning - {"if", "for", "there", "you", "we"}:
        return False
    person = _PERSON.search(text)
    unnamed = person and not _NAME.search(text[: person.start()])
    return not unnamed and not any(map(_PRONOUN.fullmatch, words[:SUBJECT_WORDS]))


def capitalised(text: str) -> str:
    """The text with an opening capital, unless its first word is spelt like "pH" or "mRNA"."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and first[0] < "\u0370" else text
