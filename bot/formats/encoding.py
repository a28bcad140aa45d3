"""Bytes to text, however the file was saved."""

import codecs
import re
from collections import Counter
from itertools import pairwise

from core.engine.errors import Refusal

_SAMPLE_BYTES = 200_000

_MARKS = (  # UTF-32 first, since its little-endian mark starts like that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)

# A code page is believed when it spells the text in the letters of one language.
_WESTERN = ("áéíóúüñ", "àâæçéèêëîïôœùûü", "äöüßé", "áâãàçéêíóôõú", "àèéìíòóù", "åäöé", "æøåé")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ")
_ALPHABETS = (
    ("cp1252", _WESTERN),
    ("cp1250", _CENTRAL),
    ("cp1254", ("âçğıi̇îöşûü",)),
    ("cp1257", ("ąčęėįšųūž", "āčēģīķļņšūž")),
    ("cp1252", ("".join(_WESTERN),)),
    ("iso8859-2", _CENTRAL),
    ("mac-roman", _WESTERN),
    ("cp850", _WESTERN),
)
_PUNCTUATION = "\xa0¡¿«»‘’‚“”„–—…•·°€£§©®™×÷±ºª²³½¼¾µ´"
# The commonest letters of other scripts, which make up over half of any real text.
_FREQUENT = (
    ("cp1251", "оеаинтсрвлкі"),
    ("cp1253", "αοιετσνηυρπκάέίός"),
    ("koi8-r", "оеаинтсрвлк"),
    ("cp866", "оеаинтсрвлк"),
    ("cp1255", "יוהלמארתבשם"),
    ("cp1256", "اليمونرتبةع"),
)
# The pairs of bytes in which East Asian code pages keep their everyday characters.
_EVERYDAY = (
    ("cp949", re.compile(rb"[\xa1\xb0-\xc8][\xa1-\xfe]")),
    ("gb18030", re.compile(rb"[\xa1\xa3\xa8\xb0-\xd7][\xa1-\xfe]")),
)
_OTHERS = [
    "cp932", "euc_jp", "gb18030", "big5", "cp949", "cp874",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258",
]  # fmt: skip

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_NOT_LATIN = re.compile(r"[^\x00-\x7f]{5}|(?<![a-zA-Z])[^\W\x00-\x7f]{3,}(?![a-zA-Z])")
_MARK_IN_WORD = re.compile(r"[^\W\d][¡¿«»‚“”„•°€£§©®™±ºª²³½¼¾µ][^\W\d]")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")  # terminal colours too
_LINE_ENDS = re.compile(r"\r\r?\n|[\r\x85\u2028\u2029]")


def decode(data: bytes) -> str:
    """The text of a file, with "\\n" for every line end. Refuses what is not text."""
    text = _unicode(data)
    if text is None:
        _require_text(data[:_SAMPLE_BYTES].decode("latin-1"))
        text = data.decode(_code_page(data[:_SAMPLE_BYTES]), "replace")
    _require_text(text[:_SAMPLE_BYTES].rstrip("\0"))
    return _LINE_ENDS.sub("\n", _INVISIBLE.sub("", text))


def _unicode(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if wide := _unmarked_utf16(data[:_SAMPLE_BYTES].rstrip(b"\0") + b"\0"):
        return data.decode(wide, "replace")
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    if not damaged:
        return text
    whole = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return text if whole > 4 * damaged or data.startswith(codecs.BOM_UTF8) else None


def _unmarked_utf16(sample: bytes) -> str | None:
    """Spaces, separators and line ends put a zero in one half of their pair of bytes."""
    even, odd = sample[:-1:2].count(0), sample[1:-1:2].count(0)
    if max(even, odd) < max(len(sample) // 100, 1) or min(even, odd) * 2 > max(even, odd):
        return None
    narrow = sample.replace(b"\0", b"").decode("utf-8", "replace")
    if (even + odd) * 10 < len(sample) and "\ufffd" not in narrow and not _CONTROLS.search(narrow):
        return None  # UTF-8 with a stray zero
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    text = sample[: len(sample) // 2 * 2].decode(encoding, "replace")
    has_breaks = any(mark in text for mark in " \t\n\r,;")
    return encoding if has_breaks and text.count("\ufffd") <= 1 else None


def _require_text(sample: str) -> None:
    if len(_CONTROLS.findall(sample)) > max(len(sample) // 50, 1):
        raise Refusal(
            "This file is not text, nor any other kind that I can read. Nothing was imported. "
            "Save it as CSV or plain text and send it again."
        )


def _code_page(sample: bytes) -> str:
    """Statistics guess badly on a few words, so they come after the alphabets."""
    if _has_kana(sample):
        return "cp932"
    for encoding, alphabets in _ALPHABETS:
        if _spelled_in(sample.decode(encoding, "replace"), alphabets):
            return encoding
    for encoding, pairs in _EVERYDAY:
        if _high_bytes(pairs.sub(b"", sample)) * 20 < _high_bytes(sample):
            return encoding
    shares = {page: _share(sample.decode(page, "replace"), abc) for page, abc in _FREQUENT}
    if max(shares.values()) > 0.5:
        return max(shares, key=shares.__getitem__)

    from charset_normalizer import from_bytes

    whole_lines = sample[: sample.rfind(b"\n") + 1] if len(sample) == _SAMPLE_BYTES else sample
    best = from_bytes(whole_lines, cp_isolation=_OTHERS).best()
    return best.encoding if best else "cp1252"


def _beyond_ascii(text: str) -> Counter[str]:
    return Counter(char for char in text.lower() if char > "\x7f" and char not in _PUNCTUATION)


def _case_flips(text: str) -> int:
    return sum(
        before.islower() and after.isupper() and not (before + after).isascii()
        for before, after in pairwise(text)
    )


def _spelled_in(text: str, alphabets: tuple[str, ...]) -> bool:
    used = _beyond_ascii(text)
    odd = len(_NOT_LATIN.findall(text)) + len(_MARK_IN_WORD.findall(text))
    foreign = min(sum(n for char, n in used.items() if char not in abc) for abc in alphabets)
    allowed = used.total() // 40
    return odd + foreign <= allowed and odd + foreign + _case_flips(text) <= allowed


def _high_bytes(sample: bytes) -> int:
    return len(sample) - len(sample.decode("ascii", "ignore"))


def _share(text: str, letters: str) -> float:
    used = _beyond_ascii(text)
    small = sum(text.count(letter) for letter in letters)
    strange = sum(n for char, n in used.items() if not char.isalpha()) + _case_flips(text)
    return small / (used.total() or 1) if strange <= used.total() // 40 else 0


def _has_kana(sample: bytes) -> bool:
    text = sample.decode("cp932", "replace")
    kana = sum(map(len, re.findall("[ぁ-ヶー]{2,}", text)))
    return text.count("\ufffd") <= 1 and kana * 5 > _beyond_ascii(text).total()
