"""Spans as Discord's markdown. Whatever a span's text holds, it is shown as typed."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from bot.adapters.messages import units
from core.engine.text import Span, Style, Text, clip

GAP = "\u200b"  # has no width, and keeps two marks from being read as one
MAX_LINK = 1000

_MARKS = (  # innermost first
    (Style.ITALIC, "*"),
    (Style.BOLD, "**"),
    (Style.UNDERLINE, "__"),
    (Style.STRIKE, "~~"),
    (Style.SPOILER, "||"),
)
_MENTION = re.compile(r"(user|role):(\d{1,20})", re.ASCII)
# Discord shows a backslash inside a web address, so a harmless address is fenced instead.
_INLINE = re.compile(
    r"(?P<address>https?://(?:[A-Za-z0-9./?=&%#+:,-]|_(?!_))*[A-Za-z0-9/=])"
    r"|[\\*_~|`\[\]<]|@(?=everyone|here)|:(?=//|[\w+-]+:)"
)
_LINE_START = re.compile(r"^(\s*(?:\d+(?=\.\s))?)([#>+-]|(?<=\d)\.)")


def shorten(raw: str, limit: int) -> str:
    """One line of at most `limit` units."""
    line = clip(raw, limit)
    while (excess := units(line) - limit) > 0:
        line = clip(line, len(line) - (excess + 1) // 2)
    return line


def escape(raw: str) -> str:
    return markdown((Span(raw),))


def markdown(spans: Text) -> str:
    parts = []
    for fenced, group in groupby(spans, lambda span: Style.BLOCK in span.style):
        run = tuple(group)
        parts.append(_block(run) if fenced else "\n".join(map(_line, _lines(run))))
    written = ""
    for part in parts:
        apart = not written or written.endswith("\n") or part.startswith("\n")
        written += part if apart else "\n" + part
    return written


def mentioned(spans: Text) -> list[tuple[str, int]]:
    """Whom the text notifies, as ("user" or "role", id)."""
    found = (_MENTION.fullmatch(span.link) for span in spans if Style.MENTION in span.style)
    return list(dict.fromkeys((match[1], int(match[2])) for match in found if match))


def mention(kind: str, target: int) -> str:
    return f"<@&{target}>" if kind == "role" else f"<@{target}>"


def _block(spans: Text) -> str:
    body = _part_doubles("".join(span.text for span in spans).strip("\n"), "`")
    if any(Style.SPOILER in span.style for span in spans):
        return f"||```\n{_part_doubles(body, '|')}\n```||"
    return f"```\n{body}\n```"


def _lines(spans: Text) -> Iterator[list[Span]]:
    """Each line's spans. An empty line inside a span keeps that span's style."""
    line: list[Span] = []
    for span in spans:
        pieces = span.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for at, piece in enumerate(pieces):
            if at:
                yield line
                line = []
            if piece or 0 < at < len(pieces) - 1:
                line.append(span._replace(text=piece))
    yield line


def _line(spans: list[Span]) -> str:
    written = ""
    for span in spans:
        piece = _span(span)
        touching = written and piece and written[-1] in "*_~|`" and piece[0] in "*_~|`"
        written += GAP + piece if touching else piece
    written = _LINE_START.sub(r"\1\\\2", written)
    if written.strip() and all(Style.DIM in span.style for span in spans if span.text.strip()):
        written = "-# " + written.lstrip()
    if any(Style.QUOTE in span.style for span in spans):
        written = "> " + written
    return written


def _span(span: Span) -> str:
    body = span.text.strip()
    if not body:
        return span.text
    before, _, after = span.text.partition(body)  # a mark does not work beside a space
    style = span.style
    if Style.MENTION in style and (targets := mentioned((span,))):
        body = mention(*targets[0])
    elif Style.CODE in style:
        style &= Style.SPOILER  # nothing is escaped in code, so its text could close other marks
        body = _code(_part_doubles(body, "|") if style else body)
    elif span.link.startswith(("http://", "https://")):
        body = _link(body, span.link)
    else:
        body = _inert(body)
    if style and body[-1] in "\\|~":
        body += GAP
    for flag, mark in _MARKS:
        if flag in style:
            body = mark + body + mark
    return before + body + after


def _inert(raw: str) -> str:
    return _INLINE.sub(lambda found: f"<{found[0]}>" if found["address"] else "\\" + found[0], raw)


def _code(raw: str) -> str:
    return f"`` {_part_doubles(raw, '`')} ``" if "`" in raw else f"`{raw}`"


def _link(label: str, url: str) -> str:
    address = quote(url, safe=":/?#&=%+,;@!$", errors="replace")
    address = address.replace("__", "%5F%5F").replace("~", "%7E")
    if len(address) > MAX_LINK:
        return _inert(label)
    if label == url:
        return f"<{address}>"
    if _INLINE.search(label):  # Discord allows neither an escape nor an address in a link's label
        return f"{_inert(label)} ([link]({address}))"
    return f"[{label}]({address})"


def _part_doubles(raw: str, mark: str) -> str:
    return re.sub(f"(?<=[{mark}])(?=[{mark}])", GAP, raw)
