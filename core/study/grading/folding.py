"""Removes the differences that are no part of spelling: glyph variants, width, case."""

import unicodedata

import regex

_VARIANTS = {
    "'": "‘’‚‛ʼʻ´′׳",
    '"': "“”„‟«»″״「」『』",
    "-": "‐‑‒–—―−־",
    "*": "×⋅∙",
    ",": "،、",
    ";": "؛",
    ".": "。।۔٫",
    "?": "؟",
    "/": "⁄∕÷",
    "%": "٪",
    "~": "〜",
    "#": "♯",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "->": "→⟶",
    "oe": "œ",
    "OE": "Œ",
    "ک": "ك",
    "ی": "ي",
    "ș": "ş",
    "Ș": "Ş",
    "ț": "ţ",
    "Ț": "Ţ",
    "": "ـ٬",
}
_GLYPHS = {ord(glyph): plain for plain, glyphs in _VARIANTS.items() for glyph in glyphs}
_KATAKANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_CIRCLED = regex.compile(r" ?([①-⑨]) ?(?=\D)")
_RAISED = regex.compile(r"[⁰¹²³⁴-⁹⁺⁻ⁿˣᵀᵏᵐⁱ]+")
_FRACTION = regex.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_FOREIGN_DIGIT = regex.compile(r"[^\D0-9]")
_DEGREE = regex.compile(r"(?<=\d ?)[º˚](?=[CF]\b)")
# Hebrew and Arabic vowel points and Cyrillic stress help a reader and are not written.
_READING_AID = regex.compile(
    r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]|(?<=[аеёиоуыэюяіїє])[\u0300\u0301]",
    regex.IGNORECASE,
)
_AIDED_LETTER = regex.compile(r"\p{L}\p{M}*")


def answer_key(text: str) -> str:
    """The cheap normal form under which the store indexes a card's answer."""
    if not text.isascii():
        text = without_reading_aids(tidy(text))
    return " ".join(text.casefold().split()).strip(" .!?¿¡") or text.strip()


def tidy(text: str) -> str:
    """Normalise characters that have several Unicode forms. Case and line breaks stay."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text).translate(_GLYPHS)
        text = _CIRCLED.sub(r" \1. ", text)
        # Compatibility folding alone would turn 10² into 102, and 1½ into 11/2.
        text = _DEGREE.sub("°", _FRACTION.sub(" ", _RAISED.sub(r"^\g<0>", text)))
        text = unicodedata.normalize("NFKC", text).translate(_GLYPHS)
        text = _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], 0)), text)
    return text.strip()


def fold_case(word: str) -> str:
    """Fold case like `casefold`, but keep ß, which the word lists have."""
    return word.replace("İ", "i").lower().replace("ς", "σ")


def as_hiragana(word: str) -> str:
    return word.translate(_KATAKANA)


def without_reading_aids(text: str) -> str:
    return _READING_AID.sub("", text).replace("ё", "е").replace("Ё", "Е")


def reading_aids_clash(expected: str, typed: str) -> bool:
    """Whether both texts spell out vowels or stress and disagree, as in за́мок and замо́к."""
    if not (_READING_AID.search(expected) and _READING_AID.search(typed)):
        return False
    wanted, given = (_AIDED_LETTER.findall(text.lower()) for text in (expected, typed))
    if len(wanted) != len(given):
        return False
    return any(set(mine[1:]) - set(theirs[1:]) for theirs, mine in zip(wanted, given, strict=True))


def reconcile_capitals(expected: str, typed: str) -> tuple[str, str]:
    """Drop from both texts what capitals cannot show: Turkish ı against i, and Greek accents."""
    pair = expected, typed
    if ("ı" in expected and "I" in typed) or ("ı" in typed and "I" in expected):
        pair = expected.replace("ı", "i"), typed.replace("ı", "i")
    if any(text.isupper() and regex.search(r"\p{Greek}{2}", text) for text in pair):
        pair = _without_tonos(pair[0]), _without_tonos(pair[1])
    return pair


def _without_tonos(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace("\u0301", ""))
