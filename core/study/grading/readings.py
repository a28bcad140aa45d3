"""The reading that a card shows beside a word in Chinese characters."""

import regex

from core.study.grading.accents import with_tone_marks
from core.study.grading.folding import as_hiragana, tidy
from core.study.grading.lexicon import frequency
from core.study.grading.romaji import KANA, as_kana

_HAN = regex.compile(r"[\p{Han}々ヶ]+")
_RUBY = regex.compile(
    rf" ?([\p{{Han}}々]+) ?[(\[【]"
    r"(?!する\W|(?<=\p{Han}{2} ?.)[なのにだと]\W)"  # 勉強(する) shows an ending, not a reading
    rf"({KANA}+)[)\]】]"
)
_BESIDE = regex.compile(
    rf"(?P<word>(?:\p{{Han}}|{KANA})+)"
    r"(?: ?[(\[【](?P<reading>[^()\[\]]+)[)\]】]| (?P<reading>[^,;]+))"
)
_PINYIN = regex.compile(r"(?=.*[āēīōūǖáéíóúǘǎěǐǒǔǚàèìòùǜ])[\p{Latin}' ]+")
_LETTERS_A_CHARACTER = 7  # "zhuāng" and a space


def readings_in(answer: str) -> list[str]:
    """The word and its reading, each alone, if the answer has both, as 猫[ねこ] does."""
    beside = _BESIDE.fullmatch(answer)
    found = [_RUBY.sub(part, answer) for part in (r"\1", r"\2")] if _RUBY.search(answer) else []
    # In お茶 (おちゃ) the brackets read the whole word, and not only the character before them.
    if beside and is_reading(beside["word"], beside["reading"]):
        is_suffix = beside["reading"] in ("する", "な", "の", "に", "だ", "と")
        return found if is_suffix else [beside["word"], beside["reading"]]
    return found


def readings_among(notes: str, answer: str, question: str) -> tuple[str, ...]:
    """The lines of a card's notes that read its answer."""
    if not _HAN.search(answer) or regex.search(rf"\p{{Han}}|{KANA}", question):
        return ()  # a reading would be the front's
    words = regex.split(r" ?[;,/] ?", regex.sub(r"\(.*?\)|~", "", tidy(answer)).strip())
    lines = regex.split(r" ?[;,/\n] ?", regex.sub(r"\(.*?\)|~", "", tidy(notes[:200])))
    return tuple(
        line for line in map(str.strip, lines) if any(is_reading(word, line) for word in words)
    )


def is_reading(word: str, reading: str) -> bool:
    """Whether the text could be how the word is said: kana, romaji or pinyin that fits it."""
    if len(reading) > _LETTERS_A_CHARACTER * len(word) or frequency(reading.lower(), "en") > 500:
        return False
    if _HAN.fullmatch(word) and _PINYIN.fullmatch(with_tone_marks(reading, "ā").lower()):
        return True
    parts = _HAN.split(as_hiragana(regex.sub(r"[^\w]", "", word)))
    pattern = ".+".join(map(regex.escape, parts))
    return len(parts) < 12 and any(regex.fullmatch(pattern, kana) for kana in as_kana(reading))
