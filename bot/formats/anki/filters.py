"""The filters of Anki's templates that turn one text into another."""

import re
from collections.abc import Callable
from functools import partial

_TAG = re.compile(r"<[^<>]*>")
_READING = re.compile(r" ?([^ >\[\]]{1,200})\[(?!sound:)([^\]]{1,200})\]")


def _with_readings(form: str, html: str) -> str:
    """Rewrite each `日本[にほん]`."""
    return _READING.sub(form, html.replace("&nbsp;", " ")) if "[" in html else html


def without_tags(html: str) -> str:
    return _TAG.sub("", html)


kanji = partial(_with_readings, r"\1")
kana = partial(_with_readings, r"\2")

# Any other filter comes from an add-on, and Anki too then shows the field as it is.
FILTERS: dict[str, Callable[[str], str]] = {
    "text": without_tags,
    "kanji": kanji,
    "kana": kana,
    "furigana": partial(_with_readings, r"<ruby>\1<rt>\2</rt></ruby>"),
}
