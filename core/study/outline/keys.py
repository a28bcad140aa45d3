"""The key of a concept, which is the same for every spelling of its term."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+[+#*]*")
# Endings are cut alike from the singular and the plural, so a key need not be a word.
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ie|y|ices|[ei]x|[iu]ses|[iu]s|ae|um|a|i|es|e|(?<!s)s)$")


def key_of(term: str) -> str:
    """The term without case, accents, punctuation or number. Corrections are stored under it."""
    return " ".join(map(stem, _WORD.findall(re.sub(r"['’]s\b", "", term))))


def stem(word: str) -> str:
    word = word.casefold()
    if not word.isascii():
        parts = unicodedata.normalize("NFKD", word)
        word = re.sub("[\u0300-\u036f]", "", parts)
    return _ENDING.sub("", _ENDING.sub("", word))
