"""Reads the back of a card: which parts are optional, and which are answers on their own."""

from collections.abc import Sequence
from itertools import product

import regex

from core.study.grading.aliases import alias, is_given_away
from core.study.grading.notation import is_notation
from core.study.grading.units import is_unit

_LONGEST_STRUCTURED = 400  # a longer back is prose, and its punctuation lists nothing
_MOST_FORMS = 40

_BRACKETS = regex.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_ESSENTIAL = regex.compile(r"[IVX]+|[RSEZDL]|[-+]|\d|not|no|non-?|un-?")  # iron(III), (R)-
_PLURAL_NOTE = regex.compile(r""", ?(?:-|[¨"] ?-?)[\p{L}¨"]{0,4}(?:[,/] ?-?\p{L}{1,3})*$""")
_FEMININE = regex.compile(r"(?<=^\p{L}{3,})o, ?-a$")  # guapo, -a
_CASED_WORD = regex.compile(r"\p{Ll}+")
_ENDINGS = ("", "n", "ne", "en", "ed", "st", "est")
_GENDER_ENDING = regex.compile(r"(\p{L}{3,}?)(os?)?/-?(as?|e|in)")

_OR = regex.compile(r",? (?:or|oder|ou|o|или|або|lub|veya|eller|ή|أو|または|或者|또는) ")
_IDIOM = regex.compile(
    r"\b(?:more|less|later|so|not|false|never|nothing|other|else|menos|moins|weniger|meno|treat"
    r"|flight|either|whether|above|below|fewer)\b",
    regex.IGNORECASE,
)
# A dictionary's "easily managed or controlled". In a definition of a noun both words may matter.
_GLOSS_WITH_OR = regex.compile(
    r"(?!an? |the |.* (?:that|who|which) )((?:to |\p{Ll}+ly |\p{Ll}+ (?=of|from|to))?\p{Ll}+)"
    r"(?<!^to) (\p{Ll}{4,}) or (\p{Ll}{4,})\.?"
)
_QUANTITY = regex.compile(
    r"\b(?:mass|volume|distance|time|force|area|work|rise|run|opposite|adjacent|hypotenuse"
    r"|voltage|current|charge|change in)\b"
)
# Signs that a comma joins the parts of a sentence: its words, or the length of a part.
_CLAUSE = regex.compile(
    r"\p{L}{3}[.?!]$|\d"
    r"|(?:^|, ?)(?:(?:i|you|we|they|he|she|it|je|tu|nous|vous|ich|du|wir|yo|я|if|when"
    r"|but|not|because|then|wenn|aber|mais|pero|si|donc|dass|но|что) )"
    r"|^(?:yes|no|oui|non|ja|nein|sí|да|нет|hello|hi|hola|bonjour|はい|いいえ|你好),"
    r"(?! ?(?:no|not|none|yeah|yes|hi|hello)\b)|, ?(?:please|por favor|bitte|danke|merci)$",
    regex.IGNORECASE,
)
_LONG_PART = regex.compile(
    r"(?:[^\s,]++ ){5}|^(?!To |An? |The )\p{Lu}[^\s,]* |^\P{Ll}(?<!\p{Latin}).*(?:[^\s,]++ ){2}"
    r"|\p{Han}{5}|[\p{Han}\p{Hiragana}]{8}"
)
CONJUNCTION = regex.compile(
    r",? (?:and|&|et|und|и|och|og|ve|και|és|și|và|dan|та|و|और) | و(?=ال)"
    r"|(?<=\w{3}) (?:y|e|i|і|ja) (?=\w{3})|(?<=, \w+) en "
    r"|(?<=[\p{Han}\p{Katakana}ー])と(?=[\p{Han}\p{Katakana}])"
    r"|(?<=\p{Han})(?<![共昭平温饱总柔缓调令大中])和(?=\p{Han})|(?<=\p{Hangul}{2})[와과] "
)


def forms(answer: str, question: str) -> list[str]:
    """Every text that is a whole right answer, beginning with the answer as written."""
    if len(answer) > _LONGEST_STRUCTURED or regex.match("[-*•] .*\n", answer):
        return list(dict.fromkeys([answer, _lead(answer)]))
    wholes = [answer, _lead(answer), _PLURAL_NOTE.sub("", answer), _FEMININE.sub("a", answer)]
    found = [
        form
        for whole in dict.fromkeys(wholes)
        for variant in _bracket_variants(whole, question)
        for form in _alternatives(variant)
    ]
    return list(dict.fromkeys(filter(None, found)))[:_MOST_FORMS]


def split(separator: str | regex.Pattern[str], text: str) -> list[str]:
    """The parts between separators, leaving alone any separator inside brackets."""
    masked = _BRACKETS.sub(lambda brackets: "_" * len(brackets[0]), text)
    cuts = [at for found in regex.finditer(separator, masked) for at in found.span()]
    edges = [0, *cuts, len(text)]
    parts = (text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [part for part in parts if part]


def is_series(items: Sequence[str]) -> bool:
    """Whether the items are a saying or one word's forms ("sing, sang, sung"), not synonyms.

    They are if all share their initial and length, or the last is an earlier one with an ending.
    """
    words = [item.lower().rstrip(".!") for item in items]
    if len(words) < 3 or not all(map(_CASED_WORD.fullmatch, words)):
        return False
    *earlier, last = words
    is_inflected = any(last == word + ending for word in earlier for ending in _ENDINGS)
    return is_inflected or len({(word[0], len(word)) for word in words}) == 1


def _lead(answer: str) -> str:
    """The answer up to its first blank line, after which come examples or notes.

    Code stays whole, and so does a list with blank lines between its items.
    """
    answer = (
        regex.sub(r"\n\s*\n(?=[-*•] )", "\n", answer) if regex.match("[-*•] ", answer) else answer
    )
    return answer if is_notation(answer.partition("\n")[0]) else answer.partition("\n\n")[0]


def _bracket_variants(text: str, question: str) -> list[str]:
    optional = [found for found in _BRACKETS.finditer(text) if _is_optional(found)]
    if not optional:
        return [text]
    bare = _without(text, optional)
    if is_notation(bare) and any(not regex.search(r"\p{L}{3}", found[0]) for found in optional):
        return [text]
    variants = [text, bare] if any(map(str.isalnum, bare)) else [text]
    if 1 < len(optional) <= 3:
        variants += [_without(text, [found]) for found in optional]
    if other := alias(bare, optional[0][0][1:-1]):
        names = [name for name in (bare, other) if not is_given_away(name, question)]
        return [variant for variant in variants if variant != bare] + names
    return variants


def _is_optional(brackets: regex.Match[str]) -> bool:
    inner, before = brackets[0][1:-1], brackets.string[: brackets.start()]
    if _ESSENTIAL.fullmatch(inner):
        return False
    if regex.search(r"[\p{Latin}\d)']$", before):  # sport(s), but not sin(x) or len(items)
        return inner.islower() and not is_notation(before.split()[-1] + brackets[0])
    return not regex.match(r"[\d/^(*]", brackets.string[brackets.end() :])


def _without(text: str, brackets: list[regex.Match[str]]) -> str:
    for found in reversed(brackets):
        text = text[: found.start()] + text[found.end() :]
    return regex.sub(r" +(?=[ ,;])", "", text).strip()


def _alternatives(text: str) -> list[str]:
    """The text itself and, from the loosest separator inwards, the answers that it lists."""
    for separate in (_by_semicolon, _by_or, _by_comma, _by_slash):
        parts = separate(text)
        if parts and all(len(part) < len(text) for part in parts):
            return [text, *(form for part in parts[:_MOST_FORMS] for form in _alternatives(part))]
    return [text]


def _by_semicolon(text: str) -> list[str]:
    parts = split(r";|(?<=\p{L}{3}) \| (?=\p{L}{3})|(?<=^[\p{L} |]{4,})\|(?=[\p{L} |]{4,}$)", text)
    # A dictionary ends its senses with a full stop too, but starts them in lower case.
    is_sentence = regex.search(r"(?s)^\P{Ll}.*\w\.$", text) and any(
        len(part.split()) > 3 for part in parts
    )
    is_code = regex.search(r"[={}]", text) or all(map(is_notation, parts))
    return [] if is_sentence or is_code else parts


def _by_or(text: str) -> list[str]:
    parts = split(_OR, text)
    sizes = {len(part.split()) for part in split(",", ",".join(parts))}
    if _IDIOM.search(text) or is_notation(text) or regex.search(r"\d|[?!]$", text):
        return []
    if gloss := _GLOSS_WITH_OR.fullmatch(text):
        return [f"{gloss[1]} {word}" for word in gloss.group(2, 3)]
    if text.endswith(".") and sizes != {1}:
        return []
    is_balanced = max(sizes, default=0) <= 2 or (len(sizes) == 1 and max(sizes) <= 3)
    # Portuguese "o" is an article: "abrir o livro".
    return parts if is_balanced and (" o " not in text or sizes == {1}) else []


def _by_comma(text: str) -> list[str]:
    parts = split(",", text)
    if len(parts) < 2 or is_notation(text) or _PLURAL_NOTE.search(text) or is_series(parts):
        return []
    if all(part.endswith(("!", "?")) for part in parts):
        return parts
    bare = _BRACKETS.sub("", text).strip()
    if len(parts) == 2 and all(part[0].isupper() for part in parts) and not _CLAUSE.search(bare):
        return parts[:1]  # "Canberra, Australia": the rest only says where
    is_list = CONJUNCTION.search(bare) or all(part[0].isupper() for part in parts)
    return [] if is_list or _CLAUSE.search(bare) or _LONG_PART.search(bare) else parts


def _by_slash(text: str) -> list[str]:
    parts = split("/", text)
    if len(parts) < 2 or is_notation(text) or regex.search(r"\d|//|^/|/$", text):
        return []
    if ending := _GENDER_ENDING.fullmatch(text):
        stem, masculine, feminine = ending.groups("")
        return [stem + masculine, stem + feminine]
    symbols = [is_unit(part) or (len(part) == 1 and part.isascii()) for part in parts]
    if all(symbols) or all(map(_QUANTITY.search, parts)) or text.isupper():
        return []
    if " / " in text:
        return parts
    if any(symbols) or "and" in parts:
        return []
    if len({len(part.split()) for part in parts}) == 1:
        return parts
    choices = [word.split("/") for word in text.split()]  # "to get on/off"
    if len(parts) > 4 or any(is_unit(word) for words in choices if words[1:] for word in words):
        return []
    return [" ".join(words) for words in product(*choices)] if not _BRACKETS.search(text) else []
