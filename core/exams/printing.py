"""A paper with its key, for the command line."""

from collections.abc import Iterator
from itertools import groupby
from string import ascii_uppercase
from textwrap import indent
from typing import Any

import regex

from core.exams.paper import Format, Paper, Question
from core.exams.wording import authorship, beyond_the_points, coverage, name_of

_CONTROL = regex.compile(r"[^\P{Cc}\n\t]")  # a terminal would obey these


def as_data(paper: Paper) -> dict[str, Any]:
    questions = [
        {
            "section": question.section,
            "written_by": _writer(question, paper),
            "format": question.format,
            "prompt": question.prompt,
            "options": question.options,
            "answer": question.answer,
            "points": [point.text for point in question.points],
            "concepts": [topic.term for topic in question.concepts],
            "sources": [paper.sources[source].number for source in question.sources],
            "evidence": [quotation.text for quotation in question.evidence],
        }
        for question in paper.questions
    ]
    chapters = [{"number": source.number, "title": source.title} for source in paper.sources]
    about = {"title": name_of(paper), "practice": paper.practice, "chapters": chapters}
    return about | {"questions": questions}


def _writer(question: Question, paper: Paper) -> str:
    if question.by_authors:
        return "book"
    return "rule" if paper.is_self_marked and not question.by_model else "model"


def as_text(paper: Paper) -> str:
    minutes = f" · {paper.options.minutes}" if paper.options else ""
    blocks = [f"{name_of(paper)}{minutes}\n{coverage(paper)}\n{authorship(paper)}".rstrip()]
    numbered = list(enumerate(paper.questions, 1))
    for section, group in groupby(numbered, lambda item: item[1].section):
        book = "open" if paper.is_open_book(section) else "closed"
        blocks.append(f"{section.upper()} ({book} book)")
        blocks += (_item(number, _asked(question)) for number, question in group)
    blocks.append("KEY")
    blocks += (_item(number, _key(question, paper)) for number, question in numbered)
    return _CONTROL.sub("", "\n\n".join(blocks))


def _item(number: int, lines: Iterator[str]) -> str:
    return f"{number:2}. " + indent("\n".join(lines), "    ").lstrip()


def _asked(question: Question) -> Iterator[str]:
    lead = {Format.TRUE_FALSE: "True or false? ", Format.ESSAY: "Essay: "}.get(question.format, "")
    yield lead + question.prompt
    if question.format is Format.CHOICE:
        yield from map("{}. {}".format, ascii_uppercase, question.options)


def _key(question: Question, paper: Paper) -> Iterator[str]:
    if question.format is Format.CHOICE:
        yield f"{ascii_uppercase[question.options.index(question.answer)]}. {question.answer}"
    elif question.points:
        yield "Points to look for:"
        yield from (f"- {point.text}" for point in question.points)
    else:
        yield question.answer
    for source in question.sources:
        yield f"[{paper.sources[source].title}]"
        yield from (f"> {item.text}" for item in beyond_the_points(question, source))
