"""Phrases that several of the screens share."""

from collections.abc import Iterable
from itertools import groupby

from core.engine.text import Text, clip, count, dim, lines, quote
from core.exams.paper import Paper, Question, Quotation, Source
from core.study.model.port import Mode

PRACTICE = "self-marked practice"


def name_of(paper: Paper) -> str:
    """A paper's name, such as "Quiz · challenging · self-marked practice"."""
    if paper.name:
        return paper.name
    difficulty = paper.options.difficulty if paper.options else ""
    return " · ".join(filter(None, (paper.title, difficulty, PRACTICE * paper.practice)))


def title_of(paper: Paper) -> str:
    """What a group's paper is called, such as "Quiz on Rivers, ch. 1, 3"."""
    return paper.name or f"{paper.title} on {coverage(paper)}"


def authorship(paper: Paper) -> str:
    """Who wrote the questions of a paper set in question mode. For any other it is empty."""
    if paper.mode is not Mode.QUESTION:
        return ""
    total = len(paper.questions)
    model = sum(question.by_model for question in paper.questions)
    authors = sum(question.by_authors for question in paper.questions)
    shares = (
        f"{model} by the model",
        f"{authors} from the book" if authors else "",
        f"{total - model - authors} made by rule",
    )
    return f"{count(total, 'question')}: {', '.join(filter(None, shares))}."


def coverage(paper: Paper) -> str:
    """The chapters that a paper covers, such as "Rivers, ch. 1, 3", or its deck."""
    return clip(paper.deck, 60) or "; ".join(
        f"{clip(reading, 40)}, ch. {', '.join(s.short_name or str(s.number) for s in sources)}"
        for reading, sources in groupby(paper.sources, lambda source: source.reading)
    )


def chapter_lines(paper: Paper) -> Text:
    return lines(
        *(
            lines(f"📖 {clip(reading, 60)}", *(f"• {clip(item.title, 60)}" for item in sources))
            for reading, sources in groupby(paper.sources, lambda source: source.reading)
        )
    )


def beyond_the_points(question: Question, source: int) -> list[Quotation]:
    """A question's quotations from one source, less those that its points already give."""
    points = {point.text for point in question.points}
    return [one for one in question.evidence if one.source == source and one.text not in points]


def citation(source: Source, evidence: Iterable[Quotation]) -> Text:
    passage = "\n".join(quotation.text for quotation in evidence)
    return lines(quote(passage) if passage else None, dim(f"📖 {clip(source.title, 60)}"))
