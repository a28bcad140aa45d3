"""Written questions across chapters."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from core.engine.wording import phrase, tr
from core.exams.blueprint import Section
from core.exams.paper import Question
from core.exams.planning.fallback.prompts import (
    Passages,
    is_character,
    named,
    telling,
    title_of,
    written,
)
from core.study.prose.analysis import Analysis
from core.study.prose.sentences import Sentence, is_balanced
from core.study.prose.terms import Term, TermKind
from core.study.readings.reading import Chapter

MAX_PAIRED = 20
EXTRACT_WORDS = 150
_TRACED = {"term": "{0}", "first": "{1}", "second": "{2}"}
_PAIRED = {"first": "{0}", "second": "{1}"}
_OF_A_CHARACTER = (
    phrase(
        "Compare the part that {term} plays in {first} and in {second}. "
        "What changes, and what stays the same?",
        **_TRACED,
    ),
    phrase(
        "What do we learn about {term} in {first}, and what does {second} add to it?", **_TRACED
    ),
)
_OF_A_TERM = (
    phrase("Compare what is said about {term} in {first} and in {second}.", **_TRACED),
    phrase("How does {term} come into {first}, and what does {second} add?", **_TRACED),
)
_OF_TWO_CHAPTERS = (
    phrase("How does {second} follow on from {first}? Use one detail from each.", **_PAIRED),
    phrase(
        "Compare the main concern of {first} with that of {second}. "
        "Give one likeness and one difference.",
        **_PAIRED,
    ),
)


def comparisons(chapters: Sequence[Chapter], analyses: Sequence[Analysis]) -> Iterator[Question]:
    """Questions across two chapters, the best kinds first."""
    titles = [title_of(chapter) for chapter in chapters]
    neighbours = list(pairwise(range(len(chapters))))
    asked: list[Term] = []
    yield from _traces(titles, analyses, asked, least=2)
    yield from _distinctions(analyses)
    for turn, pair in enumerate(neighbours * len(_OF_TWO_CHAPTERS)):
        wording = _OF_TWO_CHAPTERS[(pair[0] + turn // len(neighbours)) % len(_OF_TWO_CHAPTERS)]
        passages = {at: analyses[at].best(analyses[at].sentences, 2) for at in pair}
        prompt = str(wording).format(*(titles[at] for at in pair))
        yield written(Section.SYNTHESIS, prompt, passages)
    yield from _traces(titles, analyses, asked, least=1)
    for pair in neighbours:
        yield from _pairings(titles, analyses, asked, pair)
    for pair in neighbours:
        yield from _extracts(titles, analyses, pair)


def essay(chapters: Sequence[Chapter], analyses: Sequence[Analysis]) -> Question:
    stories = all(analysis.is_story for analysis in analyses)
    first, last = title_of(chapters[0]), title_of(chapters[-1])
    task = (
        tr(
            "Trace how the story develops from {first} to {last}. "
            "Which moment matters most, and why?",
            first=first,
            last=last,
        )
        if stories
        else tr(
            "Set out the main ideas from {first} to {last}. How do they fit together?",
            first=first,
            last=last,
        )
    )
    prompt = f"{task} {tr('Support it from each chapter.')}"
    most = 3 if len(chapters) == 2 else 2 if len(chapters) == 3 else 1
    passages = {at: item.best(item.sentences, most) for at, item in enumerate(analyses)}
    return written(Section.SYNTHESIS, prompt, passages, True)


def _traces(
    titles: Sequence[str], analyses: Sequence[Analysis], asked: list[Term], least: int
) -> Iterator[Question]:
    """Questions that follow one term through two chapters. Each term is added to `asked`."""
    for term, passages in _shared_terms(analyses, least):
        if not any(map(term.overlaps, asked)):
            person = is_character(term, analyses[min(passages)])
            wording = (_OF_A_CHARACTER if person else _OF_A_TERM)[len(asked) % 2]
            asked.append(term)
            prompt = str(wording).format(named(term), *(titles[source] for source in passages))
            yield written(Section.SYNTHESIS, prompt, passages)


def _pairings(
    titles: Sequence[str], analyses: Sequence[Analysis], asked: list[Term], pair: tuple[int, int]
) -> Iterator[Question]:
    """Questions that compare a subject of one chapter with a subject of the other."""

    def subjects(source: int) -> Iterator[tuple[str, list[Sentence]]]:
        for term in analyses[source].terms:
            found = telling(analyses[source], term)
            if len(found) >= 2 and not any(map(term.overlaps, asked)):
                asked.append(term)
                subject = tr("{term} in {chapter}", term=named(term), chapter=titles[source])
                yield subject, analyses[source].best(found, 2)

    for (one, ours), (other, theirs) in zip(*map(subjects, pair), strict=False):
        prompt = tr("Compare the part played by {one} with that of {other}.", one=one, other=other)
        yield written(Section.SYNTHESIS, prompt, {pair[0]: ours, pair[1]: theirs})


def _extracts(
    titles: Sequence[str], analyses: Sequence[Analysis], pair: tuple[int, int]
) -> Iterator[Question]:
    """Questions that compare a key sentence from each of two chapters."""

    def extracts(analysis: Analysis) -> list[Sentence]:
        fit = [item for item in analysis.sentences if item.length <= 50 and is_balanced(item.text)]
        return analysis.best(fit, sum(item.length for item in analysis.sentences) // EXTRACT_WORDS)

    for both in zip(*(extracts(analyses[source]) for source in pair), strict=False):
        shown = [f"{titles[source]}: {item.text}" for source, item in zip(pair, both, strict=True)]
        task = tr("Put each extract in its context. How does the later one relate to the earlier?")
        passages = {source: [item] for source, item in zip(pair, both, strict=True)}
        yield written(Section.SYNTHESIS, "\n".join((task, *shown)), passages)


def _distinctions(analyses: Sequence[Analysis]) -> Iterator[Question]:
    """Pairs of defined terms from different chapters, whose meanings have a key term in common."""
    defined = [
        (
            source,
            item,
            {term.key for term in analysis.terms if item.sentence.index in term.sentences},
        )
        for source, analysis in enumerate(analyses)
        for item in analysis.definitions[:MAX_PAIRED]
    ]
    asked = set[str]()
    for (here, one, ours), (there, other, theirs) in combinations(defined, 2):
        names = {one.term.casefold(), other.term.casefold()}
        if here != there and len(names) == 2 and ours & theirs and not names & asked:
            asked |= names
            prompt = tr(
                "How are “{one}” and “{other}” related, and how do they differ?",
                one=one.term,
                other=other.term,
            )
            yield written(
                Section.SYNTHESIS, prompt, {here: [one.sentence], there: [other.sentence]}
            )


def _shared_terms(analyses: Sequence[Analysis], least: int) -> list[tuple[Term, Passages]]:
    """Terms that two chapters both discuss, ranked by the chapter that says less."""
    uses: dict[str, list[tuple[float, int, Term]]] = {}
    for source, analysis in enumerate(analyses):
        for term in analysis.terms:
            everyday = term.kind is TermKind.NOUN and not term.marked and " " not in term.text
            # An everyday word may have two senses, so it is left to the last round.
            if everyday and least > 1:
                continue
            if len(telling(analysis, term)) >= least * (2 if everyday else 1):
                uses.setdefault(term.key, []).append((term.weight, source, term))
    best = [sorted(group, key=lambda use: -use[0])[:2] for group in uses.values() if len(group) > 1]
    return [
        (
            pair[0][2],
            {
                source: analyses[source].best(telling(analyses[source], term), 2)
                for _, source, term in sorted(pair, key=lambda use: use[1])
            },
        )
        for pair in sorted(best, key=lambda pair: -pair[0][0] - 2 * pair[1][0])
    ]
