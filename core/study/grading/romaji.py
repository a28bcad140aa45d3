"""Japanese typed in Latin letters, in Hepburn, in Kunrei or as for an input method."""

import jaconv
import regex

from core.study.grading.folding import as_hiragana

KANA = r"[\p{Hiragana}\p{Katakana}ー]"

_LONG_VOWELS = {"āâ": "aa", "īî": "ii", "ūû": "uu", "ēê": "ee", "ōô": "ou"}
_MACRONS = str.maketrans({mark: pair for marks, pair in _LONG_VOWELS.items() for mark in marks})
_PARTICLE_WA = regex.compile(r"(?:\b|(?<=nichi|ban|de))wa\b")
_ALL_KANA = regex.compile(f"{KANA}+")
_LONGEST = 120


def is_romaji_for(answer: str, typed: str) -> bool:
    """Whether both spell the same sounds, and one of them does so in Latin letters."""
    both = answer + typed
    if len(both) > 2 * _LONGEST or not regex.search(r"\p{Latin}", both):
        return False
    if not regex.search(rf"{KANA}|[āīūēō]|ô.*[ûô]", both.lower()):
        return False
    return not {*map(_sounds, as_kana(answer))}.isdisjoint(map(_sounds, as_kana(typed)))


def as_kana(text: str) -> set[str]:
    """The hiragana that the text may stand for. It is empty if the text is not Japanese."""
    text = as_hiragana(text.lower())
    plain = text.translate(_MACRONS)
    spellings = {
        plain,
        text.replace("ē", "ei").translate(_MACRONS),
        regex.sub(r"\be\b", "he", _PARTICLE_WA.sub("ha", plain)),
    }
    spellings |= {regex.sub(r"(?<=[td])i", "hi", each) for each in spellings}  # ティ and ディ
    spellings |= {each.replace("-", "ー") for each in spellings}
    return {kana for each in spellings if _ALL_KANA.fullmatch(kana := _converted(each))}


def _converted(romaji: str) -> str:
    # Before a vowel, jaconv would read "nn" as ん alone, and so "onna" as おんあ.
    words = regex.findall(r"[\p{L}\d']+", regex.sub(r"nnn?(?=[aiueoy])", "んn", romaji))
    if any(regex.search(r"[lqx\d]|[a-mo-z](?<![aiueo])$", word) for word in words):
        return ""
    return "".join(map(jaconv.alphabet2kana, words))


def _sounds(kana: str) -> str:
    """One spelling for kana that sound alike. A long vowel is written twice."""
    sounds = jaconv.kana2alphabet(kana.replace("を", "お"))
    return regex.sub(r"([aiueo])-", r"\1\1", sounds).replace("ou", "oo")
