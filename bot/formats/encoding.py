"""Bytes to text, however the file was saved."""

import re

from core.engine.errors import Refusal
from core.engine.wording import phrase

# What Windows, Excel and subtitle tools write. With rarer ones too, short files are misjudged more.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le",
    "utf-32-be", *(f"cp{page}" for page in (850, 866, 874, 932, 949, *range(1250, 1259))),
    "mac-roman", "iso8859-2", "iso8859-9", "koi8-r", "koi8-u", "gb18030", "big5", "euc-jp",
)  # fmt: skip
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")  # terminal colours too
_LINE_ENDS = re.compile(r"\r\r?\n|[\r\x85\u2028\u2029]")
_NOT_TEXT = phrase(
    "This file is not text, or has control characters such as terminal colours in it. "
    "Nothing was imported. Save it as CSV or plain text, in UTF-8, and send it again."
)


def decode_with_notices(data: bytes) -> tuple[str, tuple[str, ...]]:
    """The text, with "\\n" for every line end, and a sentence naming any encoding but UTF-8."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    if (encoding := found["encoding"]) is None:
        raise Refusal(_NOT_TEXT)
    text = _LINE_ENDS.sub("\n", _INVISIBLE.sub("", data.decode(encoding, "replace")))
    if encoding.lower() in ("ascii", "utf-8", "utf-8-sig"):
        return text, ()
    notice = phrase(
        "Read as {encoding}. If letters look wrong, save the file as UTF-8 and send that instead.",
        encoding=encoding,
    )
    return text, (notice,)


def decode(data: bytes) -> str:
    """The text of a file. Refuses what is not text."""
    return decode_with_notices(data)[0]
