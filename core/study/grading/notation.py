"""Maths, code and formulas, in which symbols and sometimes capitals carry the meaning."""

from functools import lru_cache

import regex

from core.study.grading.chemistry import ELEMENT
from core.study.grading.patterns import rewriter
from core.study.grading.units import SYMBOLS

_CODE = (
    r"(?<!\w|, )(?!(?:sin|cos|tan|log|exp)\()\p{Ll}\w{2,}\((?!\p{Ll}{1,3}\)|[IVX]+\))|\w\(\)"
    r"|\p{L}_\p{L}{2}|_\p{L}+_|^_\p{L}|\\\p{L}|(?<=^[a-z][a-z ]* )--?\p{L}|^--?\p{L}$|^--\p{L}"
    r"|^[a-z]{2,}(?:[A-Z][a-z]+)+$"
)
_MATHS = (
    r"[=<>{}|\\√∫∑]|&&|::|\+\+|\S ?[+*] ?[\w(]|[\p{L})]\^(?!\d$)|\^[\p{L}(]"
    r"|(?<![\p{L}\d])(?:\p{L}'*|sin|cos|tan|log|ln|exp)[(\[]|\w\[[\d:a-z-]+\]|\)[(/\d]|[/\d]\("
    r"|^-(?:[a-z]|sin|cos|tan|log|ln)\b|^(?:\d+|\p{L})(?:!|'+)$"
    r"|(?<!\w)\d*[a-z] ?- ?(?:\d+|[a-z])\b(?!-)|^d?\p{Latin}/d?\p{Latin}$"
    r"|\p{Lu}\)\d|^-\d*[\p{Greek}a-z]$"
    r"|^[(\[]-?[\w.]{1,4}, ?-?[\w.∞]{1,4}[)\]]$|^\w+ \.{1,2}$|^[!*&~]\p{Latin}\w*$|^[^\p{L}\p{N}]+$"
)
_IS_CODE = regex.compile(_CODE)
_IS_NOTATION = regex.compile(f"{_CODE}|{_MATHS}")
_SCIENTIFIC = regex.compile(r"-?[\d.,]+(?: ?\* ?10\^[-+]?\d+|[eE][-+]\d+)[\p{L} /]*")

_in_one_spelling = rewriter(
    (r"(?<=\w) x (?=\w)|·", "*"),
    (r"(?<=\d)\s+(?=\d)", "\0"),
    (r"(?<=[\w)])[.;]$", ""),
    (r"\s+|(?<=\d)\.0(?!\d)", ""),
    (r"\bexp\((\w)\)", r"e^\1"),
    (r"(?<=[\w)])\*\*(?=[\w(])", "^"),
    (r"(?<!\p{L}{2})pi(?!\p{L}{2})", "π"),
    (r"(?<=\d)\*(?=[\p{L}(])|(?<=(?<!\p{Latin}{2})\p{L}|\))\*(?=\p{L}(?!\p{L})|\()", ""),
    (r"(?<=\p{L})\^(?=\d)|\^(?=\d?[-+](?![\w(]))", ""),
    (r"(?<=sin|cos|tan|log|ln|√|sqrt)\((\w)\)", r"\1"),
    (r"sqrt", "√"),
    (r"(?<=[)\]]/)\((\d\p{L})\)$", r"\1"),
    (r"\+/?-(?=\D)|(?<=^|=)\+/?-", "±"),
    (r"(?<=^|=)\[([^\[\]]*)\](?=/)", r"(\1)"),
    (r"(?<!\p{L}{2})pi", "π"),
    (r'"', "'"),
)

_SIGNS = {
    "times": "*", "multiplied by": "*", "divided by": "/", "over": "/",
    "per unit": "/", "empty set": "∅", "plus": "+", "minus": "-",
    "equals": "=", "squared": "^2", "cubed": "^3", "infinity": "∞", "square root of": "√",
    "root": "√", "alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ", "lambda": "λ", "mu": "μ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "omega": "ω", "delta": "δ",
}  # fmt: skip
_SPELT_SIGN = regex.compile(rf"\b(?:{'|'.join(_SIGNS)})\b", regex.IGNORECASE)

_FORMULA = regex.compile(rf"(?:{ELEMENT}){{1,8}}")
_GENOTYPE = regex.compile(r"(?:([a-z])\1){1,4}", regex.IGNORECASE)
_ALSO_WORDS = frozenset({"no", "in", "as", "he", "be", "os", "ii", "xx"})
_LETTERS = regex.compile(r"(\d ?)?(\p{L}+)")


@lru_cache(maxsize=256)
def is_notation(text: str) -> bool:
    return bool(_IS_NOTATION.search(text)) and not _SCIENTIFIC.fullmatch(text)


def same_notation(expected: str, typed: str) -> bool:
    """Whether two formulas or pieces of code agree in every symbol, and for code in case too."""
    wanted, given = compact(expected), compact(typed)
    if _IS_CODE.search(expected):
        return wanted == given
    return wanted.lower() == given.lower()


def with_flat_signs(text: str, other: str) -> str:
    """`text` with sharps and flats (Bb, B♭, B flat) written as `other` writes them."""
    if "#" in other:
        text = regex.sub(r"(?<=\b[A-Ga-g])[ -]sharp\b", "#", text)
    if regex.search(r"\b[A-G]b\b", other):
        text = regex.sub(r"(?<=\b[A-Ga-g])[ -]flat\b", "b", text)
    flat = r"(?<=\b[A-Ga-g])(?:b|[ -]flat)(?!\p{L})"
    return regex.sub(flat, "♭", text) if "♭" in other else text


def with_signs_for_words(text: str) -> str:
    """`text` with words such as "times" and "alpha" written as signs."""
    return _SPELT_SIGN.sub(lambda word: _SIGNS.get(word[0].lower(), word[0]), text)


def capitals_change_meaning(expected: str, typed: str) -> bool:
    """Whether other capitals make another formula, unit or genotype: CO and Co, mW and MW."""
    wanted, given = _LETTERS.findall(expected), _LETTERS.findall(typed)
    return any(
        _are_rivals(theirs, mine, is_measure=bool(amount), is_alone=len(wanted) == 1)
        for (amount, theirs), (_, mine) in zip(wanted, given, strict=False)
        if theirs != mine and theirs.lower() == mine.lower()
    )


def _are_rivals(expected: str, typed: str, *, is_measure: bool, is_alone: bool) -> bool:
    if expected in SYMBOLS and typed in SYMBOLS and (is_measure or len(expected) > 1):
        return (is_measure or is_alone) and SYMBOLS[expected] != SYMBOLS[typed]
    if is_alone and regex.fullmatch(r"\p{Greek}", expected):
        return True
    if expected.lower() in _ALSO_WORDS and not expected.isupper():
        return False
    if is_alone and _GENOTYPE.fullmatch(expected) and expected.lower() not in _ALSO_WORDS:
        return True
    return bool(_FORMULA.fullmatch(expected) and _FORMULA.fullmatch(typed))


def compact(text: str) -> str:
    return _in_one_spelling(text)
