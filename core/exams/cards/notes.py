"""Pasted notes, as a chapter."""

import regex

from core.engine.text import bold, text
from core.engine.wording import phrase
from core.exams.paper import Material, Source
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind

TITLE = phrase("My notes")

# A long line that stops in mid-sentence was only wrapped, unless a glossary's entry comes next.
_WRAPPED = regex.compile(r"(?<=.{50}[^.!?:\s]) ?\n(?=\p{Ll})(?!.{1,40}(?:: | [-–—=] |\t))")
_BULLET = regex.compile(r"^(?:[-*•–]|\d{1,3}[.)])\s+")


def pasted(notes: str) -> Material:
    lines = (line.strip() for line in _WRAPPED.sub(" ", notes.replace("\r\n", "\n")).splitlines())
    paragraphs = tuple(_paragraph(line) for line in lines if line)
    title = str(TITLE)
    return Material(Source(title, 1, title), Chapter(title, paragraphs))


def _paragraph(line: str) -> Paragraph:
    if heading := regex.match(r"#{1,6} +", line):
        return Paragraph(text(line[heading.end() :]), ParagraphKind.HEADING)
    pieces = regex.split(r"\*\*(\w[^*]{0,80})\*\*", _BULLET.sub("", line))
    return Paragraph(text(*(bold(piece) if at % 2 else piece for at, piece in enumerate(pieces))))
