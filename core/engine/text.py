"""Formatted text as typed spans. A string is never markup: only a renderer escapes."""

import unicodedata
from collections.abc import Callable, Iterable
from datetime import timedelta
from enum import IntFlag
from typing import NamedTuple, TypeAlias

from core.engine.wording import pieces, template, tr


class Style(IntFlag):
    """How a span looks. The values are stored, so they never change."""

    PLAIN = 0
    BOLD = 1
    ITALIC = 2
    UNDERLINE = 4
    STRIKE = 8
    CODE = 16
    BLOCK = 32  # fixed width, on lines of its own
    QUOTE = 64  # set off, on lines of its own
    SPOILER = 128
    DIM = 256  # a side remark; plain where the platform has no such look
    MENTION = 512  # notifies `link`, which is "user:ID" or "role:ID"
    SHAREABLE = 1024  # a command for somebody else to send; Telegram adds a link that does so


class Span(NamedTuple):
    """A run of text in one style. `link` is an http(s) address, except in a mention."""

    text: str
    style: Style = Style.PLAIN
    link: str = ""


Text: TypeAlias = tuple[Span, ...]
Part: TypeAlias = str | Text | None


def text(*parts: Part) -> Text:
    """Run the parts together, dropping empty ones and merging neighbours of one style."""
    spans: list[Span] = []
    for part in parts:
        for span in (Span(str(part)),) if isinstance(part, str) else part or ():
            if not span.text:
                continue
            if spans and spans[-1].style == span.style and spans[-1].link == span.link:
                spans[-1] = Span(spans[-1].text + span.text, span.style, span.link)
            else:
                spans.append(span)
    return tuple(spans)


def rich(message: str, /, context: str = "", **values: object) -> Text:
    """`tr` for a sentence with formatted parts: `rich("Deleted {deck}.", deck=bold(title))`."""
    return text(*pieces(template(context, message), values))


def rich_n(one: str, many: str, n: int, /, context: str = "", **values: object) -> Text:
    return text(*pieces(template(context, one, many, n), {"n": n, **values}))


def join(separator: str, parts: Iterable[Part]) -> Text:
    """Put the separator between the parts that are not empty."""
    joined: list[Part] = []
    for part in parts:
        if part:
            joined += (separator, part)
    return text(*joined[1:])


def lines(*parts: Part) -> Text:
    return join("\n", parts)


def paragraphs(*parts: Part) -> Text:
    return join("\n\n", parts)


def styled(style: Style, *parts: Part) -> Text:
    return tuple(Span(span.text, span.style | style, span.link) for span in text(*parts))


def bold(*parts: Part) -> Text:
    return styled(Style.BOLD, *parts)


def italic(*parts: Part) -> Text:
    return styled(Style.ITALIC, *parts)


def dim(*parts: Part) -> Text:
    return styled(Style.DIM, *parts)


def code(*parts: Part) -> Text:
    return styled(Style.CODE, *parts)


def shareable(command: str) -> Text:
    """A command line to pass on, as in "/discover CODE". It fits in `MAX_PRIVATE_BYTES`."""
    return styled(Style.CODE | Style.SHAREABLE, command)


def block(*parts: Part) -> Text:
    return styled(Style.BLOCK, *parts)


def quote(*parts: Part) -> Text:
    return styled(Style.QUOTE, *parts)


def link(label: str, url: str) -> Text:
    return (Span(str(label), link=url),)


def plain(spans: Text) -> str:
    words = ""
    for span in spans:  # for the usual few spans, twice as fast as a join
        words += span.text
    return words


def clean(raw: str) -> str:
    """Drop what no database or platform takes: NUL and unpaired surrogates."""
    return raw.replace("\0", "").encode("utf-8", "ignore").decode("utf-8")


def unaccented(raw: str) -> str:
    """Without any combining mark, for matching a typed name."""
    return "".join(c for c in unicodedata.normalize("NFKD", raw) if not unicodedata.combining(c))


def display_width(raw: str) -> int:
    """Columns of fixed-width type: two for a Chinese character or an emoji, none for an accent."""
    if raw.isascii():
        return len(raw)
    from wcwidth import width  # late, since its tables take 8 MB

    return width(raw)


def clip(raw: str, limit: int) -> str:
    """One line of at most `limit` characters, for a label or a list."""
    line = " ".join(str(raw).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    """As in "1 card" and "1,200 cards", in English only. A screen uses `tr_n`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def bar(part: int, whole: int, width: int = 5) -> str:
    """A progress bar that is empty only at zero, and full only at `whole`."""
    filled = min(-(-width * part // whole), width - (part < whole))
    return "▰" * filled + "▱" * (width - filled)


def cut(spans: Text, start: int, end: int | None = None) -> Text:
    """The characters from `start` up to `end`, with their styles."""
    kept, offset = [], 0
    for span in spans:
        stop = None if end is None else max(end - offset, 0)
        if piece := span.text[max(start - offset, 0) : stop]:
            kept.append(span._replace(text=piece))
        offset += len(span.text)
    return tuple(kept)


def pages(spans: Text, limit: int, fits: Callable[[Text], bool] = bool) -> list[Text]:
    """Split at the most natural breaks into pages of at most `limit` characters.

    A renderer passes `fits` to measure a page as its platform will, markup included.
    Only white space at a break is dropped.
    """
    whole = plain(spans)
    result, start = [], 0
    while start < len(whole):
        end = _break_before(whole, start, start + limit)
        while end - start > 1 and not fits(cut(spans, start, end)):
            end = _break_before(whole, start, start + max((end - start) * 4 // 5, 1))
        if body := whole[start:end].rstrip():
            result.append(cut(spans, start, start + len(body)))
        start = end
    return result


def _break_before(whole: str, start: int, end: int) -> int:
    if end >= len(whole):
        return len(whole)
    for mark in ("\n\n", "\n", ". ", "。", " "):
        found = whole.rfind(mark, (start + end) // 2, end)
        if found >= 0:
            return found + len(mark)
    return end


def duration(span: timedelta) -> str:
    """A length of time in one short unit, as in "10m", "3d" and "1.5y"."""
    seconds = span.total_seconds()
    if (amount := round(seconds)) < 60:
        return tr("{amount}s", context="seconds", amount=amount)
    if (amount := round(seconds / 60)) < 60:
        return tr("{amount}m", context="minutes", amount=amount)
    if (amount := round(seconds / 3600)) < 24:
        return tr("{amount}h", context="hours", amount=amount)
    if (amount := round(seconds / 86_400)) < 60:
        return tr("{amount}d", context="days", amount=amount)
    if (amount := round(seconds / 2_628_000)) < 12:
        return tr("{amount}mo", context="months", amount=amount)
    return tr("{amount:g}y", context="years", amount=round(span.days / 365, 1))
