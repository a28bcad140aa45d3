"""Phrases and controls that several of the screens share."""

from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import groupby

from core.engine.screen import Button, row
from core.engine.text import Text, clip, dim, lines, quote
from core.engine.turn import Turn
from core.exams.paper import Paper, Quotation, Source
from core.study.people.learners import learner_of

PRACTICE = "self-marked practice"


def name_of(paper: Paper) -> str:
    """As in "Quiz · challenging · self-marked practice"."""
    difficulty = paper.options.difficulty if paper.options else ""
    return " · ".join(filter(None, (paper.title, difficulty, PRACTICE * paper.practice)))


def coverage(paper: Paper) -> str:
    """As in "Rivers, ch. 1, 3"."""
    return "; ".join(
        f"{clip(reading, 40)}, ch. {', '.join(str(source.number) for source in sources)}"
        for reading, sources in groupby(paper.sources, lambda source: source.reading)
    )


def chapter_lines(paper: Paper) -> Text:
    return lines(
        *(
            lines(f"📖 {clip(reading, 60)}", *(f"• {clip(item.title, 60)}" for item in sources))
            for reading, sources in groupby(paper.sources, lambda source: source.reading)
        )
    )


def citation(source: Source, evidence: Iterable[Quotation]) -> Text:
    passage = "\n".join(quotation.text for quotation in evidence)
    return lines(quote(passage), dim(f"📖 {clip(source.title, 60)}"))


def local_time(moment: datetime, turn: Turn) -> str:
    """As in "Tue 12 Jan, 14:00 CET"."""
    local = learner_of(turn).calendar.local(moment)
    return f"{local:%a} {local.day} {local:%b, %H:%M %Z}"


def pager(page: int, pages: int, button: Callable[[str, int], Button]) -> tuple[Button, ...]:
    """`button` is given a label and the page, from 0, that it leads to."""
    return row(
        button("‹ Previous", page - 1) if page > 0 else None,
        button("More ›", page + 1) if page + 1 < pages else None,
    )


def page_count(items: int, size: int) -> int:
    return max(-(-items // size), 1)


def page_label(page: int, pages: int) -> Text:
    return dim(f"Page {page + 1} of {pages}") if pages > 1 else ()


def number_in(args: str) -> int:
    """An id or a page from a button, or 0 if it is none."""
    return int(args) if args.isdecimal() and len(args) < 10 else 0
