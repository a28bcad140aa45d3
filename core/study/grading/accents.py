"""Tells a missing accent from a mark that makes another word."""

import unicodedata

import regex

from core.study.grading.lexicon import frequency, languages_of

# Accents are the Latin and Greek marks, the hamza on an alef, and the dot in Hindi loanwords. Any
# other mark, in kana, Cyrillic, Thai or an Indic script, makes another letter.
_ACCENT = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}]\p{M}{0,3})\p{M}|(?<=ا)[\u0653-\u0655]|(?<=[कखगजफ])\u093c"
)
_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "þ": "th", "ß": "ss"}
)
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "æ": "ae"})
_TONAL = regex.compile(r"[āēīōūǖǎǐǒǔǚǘǜơưẠ-ỹ]")
_ONE_SYLLABLE = 4
_ONLY_WITH_SHARP_S = frozenset({"maße", "maßen", "buße", "bußen"})  # Masse and Busse are words
_RIVAL_SHARE = 0.1  # a rarer variant is mostly a missing accent in the corpus

_TONE_MARKS = {"1": "\u0304", "2": "\u0301", "3": "\u030c", "4": "\u0300", "5": "", "0": ""}
_NUMBERED_SYLLABLE = r"((?:[zcs]h|[b-df-hj-np-tw-z])?)([aeiouüv]{1,3})(ng|n|r)?([0-5])"
_NUMBERED_PINYIN = regex.compile(rf"(?:{_NUMBERED_SYLLABLE}|[\s\p{{P}}]|r5|ma|de|le|ne|zi|men)++")
_TONE_BEARER = regex.compile(r"[ae]|o(?=u)|.$")


def without_accents(word: str) -> str:
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", word)).translate(_UNDECOMPOSED)
    return unicodedata.normalize("NFC", bare)


def differs_by_sharp_s(expected: str, typed: str) -> bool:
    """Whether only ß and ss differ, as in Swiss spelling or in capitals."""
    is_same = expected.replace("ß", "ss") == typed.replace("ß", "ss")
    return is_same and _ONLY_WITH_SHARP_S.isdisjoint((expected, typed))


def is_spelt_with_digraphs(expected: str, typed: str) -> bool:
    """Whether umlauts were typed as two letters, as in Maedchen for Mädchen."""
    return differs_by_sharp_s(expected.translate(_DIGRAPHS), typed)


def differs_by_accents(expected: str, typed: str) -> bool:
    """Whether only accents differ. Another tone, as in mǎi and mài, is another word."""
    if without_accents(expected) != without_accents(typed):
        return False
    is_syllable = len(expected) < _ONE_SYLLABLE or (
        len(expected) == _ONE_SYLLABLE and not languages_of(expected)
    )
    if not is_syllable and not _TONAL.search(expected + typed):
        return True
    return not any(
        _marks(wanted) - _marks(given) and _marks(given) - _marks(wanted)
        for wanted, given in zip(expected, typed, strict=False)
    )


def accent_makes_another_word(expected: str, typed: str) -> bool:
    """Whether both are everyday words of one language, as schön and schon are."""
    counts = {language: frequency(expected, language) for language in languages_of(expected)}
    language = max(counts, key=counts.__getitem__, default="en")
    if language == "en":
        return False
    if typed[:-1] == expected[:-1] and expected[-1].isascii():
        return True  # a stressed ending is another tense: trabajo, trabajó
    is_letter = expected.replace("ñ", "n") == typed or expected in _ONLY_WITH_SHARP_S
    return frequency(typed, language) > (0 if is_letter else _RIVAL_SHARE * counts[language])


def with_tone_marks(text: str, other: str) -> str:
    """`text` with numbered pinyin (ni3 hao3) rewritten with tone marks.

    One syllable, like co2, may be a formula.
    """
    lower = text.lower()
    tones = len(regex.findall(r"\d", text))
    may_be_formula = other.isascii() and (text.isupper() or (tones == 1 and "5" not in text))
    if not tones or may_be_formula or not _NUMBERED_PINYIN.fullmatch(lower):
        return text
    marked = regex.sub(_NUMBERED_SYLLABLE, _mark_syllable, lower).replace("r5", "r")
    return unicodedata.normalize("NFC", marked)


def _mark_syllable(syllable: regex.Match[str]) -> str:
    initial, vowels, final, tone = syllable.groups("")
    marked = _TONE_BEARER.sub(rf"\g<0>{_TONE_MARKS[tone]}", vowels.replace("v", "ü"), count=1)
    return f"{initial}{marked}{final}"


def _marks(letter: str) -> set[str]:
    return set(unicodedata.normalize("NFD", letter)[1:])
