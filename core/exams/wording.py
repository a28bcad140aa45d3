"""Phrases that several of the screens share."""

from collections.abc import Iterable
from itertools import groupby

from core.engine.text import Text, clip, dim, lines, quote
from core.engine.wording import phrase, tr, tr_n
from core.exams.blueprint import Difficulty, Preset
from core.exams.marking import Verdict
from core.exams.paper import Paper, Question, Quotation, Source
from core.study.model.port import Mode

PRACTICE = phrase("self-marked practice")
PRESET_NOUNS = {
    Preset.QUIZ: phrase("quiz", context="exam"),
    Preset.MIDTERM: phrase("midterm", context="exam"),
    Preset.FINAL: phrase("final", context="exam"),
}
VERDICTS = {
    Verdict.RIGHT: phrase("Right", context="verdict"),
    Verdict.PARTLY: phrase("Partly", context="verdict"),
    Verdict.WRONG: phrase("Wrong", context="verdict"),
}

_DIFFICULTIES = {
    Difficulty.STANDARD: phrase("standard", context="exam"),
    Difficulty.CHALLENGING: phrase("challenging", context="exam"),
}


def name_of(paper: Paper) -> str:
    """A paper's name, such as "Quiz · challenging · self-marked practice"."""
    if paper.name:
        return paper.name
    difficulty = str(_DIFFICULTIES[paper.options.difficulty]) if paper.options else ""
    return " · ".join(filter(None, (paper.title, difficulty, str(PRACTICE) * paper.practice)))


def title_of(paper: Paper) -> str:
    """What a group's paper is called, such as "Quiz on Rivers, ch. 1, 3"."""
    return paper.name or tr("{exam} on {chapters}", exam=paper.title, chapters=coverage(paper))


def size_of(questions: int) -> str:
    return tr_n("{n} question", "{n} questions", questions)


def in_quotes(words: str) -> str:
    return tr("“{words}”", words=words)


def authorship(paper: Paper) -> str:
    """Who wrote the questions of a paper set in question mode. For any other it is empty."""
    if paper.mode is not Mode.QUESTION:
        return ""
    total = len(paper.questions)
    model = sum(question.by_model for question in paper.questions)
    authors = sum(question.by_authors for question in paper.questions)
    shares = (
        tr("{number} by the model", number=model),
        tr("{number} from the book", number=authors) if authors else "",
        tr("{number} made by rule", number=total - model - authors),
    )
    return f"{size_of(total)}: {', '.join(filter(None, shares))}."


def coverage(paper: Paper) -> str:
    """The chapters that a paper covers, such as "Rivers, ch. 1, 3", or its deck."""
    return clip(paper.deck, 60) or "; ".join(
        tr(
            "{reading}, ch. {numbers}",
            reading=clip(reading, 40),
            numbers=", ".join(one.short_name or str(one.number) for one in sources),
        )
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
