"""Questions on the people, laws and events of a chapter that tells more than it defines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

import regex

from core.exams.blueprint import Section
from core.exams.paper import FILL_THE_GAP, Format, Question
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Slot, Task, written
from core.exams.planning.standalone import capitalised, stands_alone, tidied
from core.study.options.answers import Answer
from core.study.options.builder import wrong_options
from core.study.outline.tagging import tags_of
from core.study.outline.types import Passage
from core.study.prose.gaps import GAP
from core.study.prose.sentences import length_of

DEED_WORDS = range(10, 41)
MAIN_MENTIONS = 10  # from which a name is one of a chapter's main ones
FEWEST_MENTIONS = 3
MOST_POINTS = 3

_NAME = r"(?:\p{Lu}\p{L}+ |\p{Lu}\. |(?<=\p{Ll} )of (?=\p{Lu}))+"
# A name as the subject of its sentence, after any date.
_SUBJECT = regex.compile(
    rf"(?:(?:In|On|By) (?:\w+ ){{0,2}}\d+(?:, \d+)?, )?(?P<the>[Tt]he )?(?:\d{{4}} )?"
    rf"(?P<name>{_NAME})(?:of \d{{4}} )?(?P<rest>\p{{Ll}}.+)"
)
_ASIDE = regex.compile(r"(?i)\b(?:now|also|too|again|then|instead|however|(?:an)?other)\b|[“\"]")
_GENDER = regex.compile(r"\b(?:she|her)\b")
_TITLES = frozenset({"General", "President", "Governor", "Lord", "King", "Sir", "Minister"})
_TITLE = regex.compile(rf"^(?:{'|'.join(sorted(_TITLES))}) ")
# A verb that says what somebody is known for, or what a law or a body was there to do.
_TELLING = regex.compile(
    r"\b(?:was an?|were an?|was the|imposed|required|established|banned|prohibited|declared|gave"
    r"|granted|allowed|aimed|created|closed|ended|forbade|guaranteed|provided|called for|wrote"
    r"|proposed|invented|founded|developed|discovered|introduced|published|advocated|argued"
    r"|argues|believed|believes|held|holds|defined|designed|organized|stated|served as)\b"
)


@dataclass
class Figure:
    """A name, and the sentences that tell what its bearer did. `article` is "the " or nothing."""

    name: str
    article: str
    mentions: int
    deeds: list[Passage] = field(default_factory=list)

    @property
    def phrase(self) -> str:
        return self.article + self.name

    @property
    def sort(self) -> str:
        """What it is one of: "Act" for the Stamp Act, and nothing for a person."""
        return self.name.partition(" of ")[0].split()[-1].removesuffix("s") if self.article else ""

    @property
    def is_introduced(self) -> bool:
        return bool(_TELLING.search(self.deeds[0].text[:90]))

    @property
    def worth(self) -> float:
        worth = 0.6 + 0.4 * min(self.mentions / MAIN_MENTIONS, 1)
        return worth if self.is_introduced else worth * 0.7


def figures_in(chapter: Taught) -> list[Figure]:
    """The names of two words or more that recur, in English. A surname stands for its full name."""
    if not chapter.grammar.is_english:
        return []
    whole = " ".join(passage.text for passage in chapter.statements)
    found: dict[str, Figure] = {}
    for passage in chapter.statements:
        text = capitalised(tidied(passage.text))
        match = _SUBJECT.fullmatch(text)
        if not match or not regex.match(r"R?[VE]", tags_of(f"it {match['rest'][:40]}")[1:]):
            continue
        article, short = "the " if match["the"] else "", match["name"].strip()
        if not article and chapter.uncapitalised(short) != short:
            continue
        name = short if article else _full_name(short, whole)
        if " " not in name or not stands_alone(text, chapter.language):
            continue
        called = name if article else name.split()[-1]
        name = _TITLE.sub("", name) if name.count(" ") > 1 else name
        figure = found.setdefault(name, Figure(name, article, whole.count(called)))
        if length_of(text) in DEED_WORDS and not _ASIDE.search(text):
            figure.deeds.append(passage)
            figure.deeds.sort(key=lambda deed: not _TELLING.search(deed.text[:90]))
    return [one for one in found.values() if one.deeds and one.mentions >= FEWEST_MENTIONS]


def _full_name(name: str, whole: str) -> str:
    """A person's name in full, or nothing if the text has no one such person."""
    surname = regex.escape(name.split()[-1])
    if regex.search(rf"\b(?:[Tt]he (?:\w+ )?|in |at ){surname}\b(?! \p{{Lu}}|’)", whole):
        return ""  # a thing or a place
    if " " in name:
        return name
    before = set(regex.findall(rf"(?<=\w )(\p{{Lu}}\p{{Ll}}+) {surname}\b(?! \p{{Lu}})", whole))
    firsts = before - _TITLES
    return f"{firsts.pop()} {name}" if len(firsts) == 1 else ""


def recalled(
    chapter: Taught, figures: Sequence[Figure], others: Sequence[Figure], chance: Random
) -> Iterator[Slot]:
    """A sentence with its subject left out, to be chosen among names of the same sort."""
    for figure in figures:
        passage = figure.deeds[0]
        text = capitalised(tidied(passage.text))
        match = _SUBJECT.fullmatch(text)
        assert match, "every deed has a name for its subject"
        rest, own = match["rest"], chapter.words(figure.name) - chapter.words(figure.sort)
        if own & chapter.words(rest) or not _TELLING.match(rest) or _GENDER.search(rest):
            continue
        rivals = {
            one.name: Answer(one.name, misfit=-4 * (one in figures) - 4 * one.worth)
            for one in others
            if one.sort == figure.sort and not own & chapter.words(one.name)
            if one.name.split()[-1 if not one.article else 0] not in rest
        }
        if wrong := wrong_options(Answer(figure.name), list(rivals.values()), chance):
            start = match.end("the") if match["the"] else match.start("name")
            question = Question(
                Section.RECALL,
                Format.CHOICE,
                f"{FILL_THE_GAP}{text[:start]}{GAP} {rest}",
                figure.name,
                (chapter.source,),
                chapter.quoted(passage),
                (figure.name, *wrong),
                concepts=(chapter.topic_called(figure.name),),
            )
            yield Slot(question, Task.FILL, 0.45 * figure.worth)


def identified(chapter: Taught, figures: Sequence[Figure]) -> Iterator[Slot]:
    for figure in figures:
        deeds = figure.deeds[:MOST_POINTS]
        if len(deeds) > 1 and figure.is_introduced and figure.name not in chapter.title:
            question = written(
                Section.INTERPRETATION,
                f"Explain the significance of {figure.phrase}.",
                [capitalised(tidied(passage.text)) for passage in deeds],
                chapter.quoted(*deeds),
                [chapter.topic_called(figure.name)],
                chapter.language,
            )
            yield Slot(question, Task.EXPLAIN, (0.25 + 0.07 * len(deeds)) * figure.worth)


def traced(casts: Sequence[tuple[Taught, Sequence[Figure]]]) -> Iterator[Slot]:
    """One figure in two chapters, or two things of one sort, such as two treaties."""
    by_sort: dict[str, list[tuple[Taught, Figure]]] = defaultdict(list)
    for chapter, figures in casts:
        for figure in figures:
            by_sort[figure.sort or figure.name].append((chapter, figure))
    for group in by_sort.values():
        for (here, one), (there, other) in combinations(group, 2):
            if here is there:
                continue
            if one.name == other.name:
                where = f"in “{here.title}” and in “{there.title}”"
                prompt = f"Compare the role of {one.phrase} {where}."
            else:
                prompt = f"Compare {one.phrase} with {other.phrase}. What did each do?"
            deeds = one.deeds[:2], other.deeds[:2]
            question = written(
                Section.SYNTHESIS,
                prompt,
                [capitalised(tidied(passage.text)) for passage in (*deeds[0], *deeds[1])],
                (*here.quoted(*deeds[0]), *there.quoted(*deeds[1])),
                (here.topic_called(one.name), there.topic_called(other.name)),
                here.language,
            )
            fullness = 0.2 + 0.06 * sum(map(len, deeds))
            yield Slot(question, Task.COMPARE, fullness * min(one.worth, other.worth))
