"""Questions on the people, laws and events of a chapter that tells more than it defines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from random import Random

import regex

from core.engine.language import ENGLISH, current_language
from core.engine.wording import tr
from core.exams.blueprint import Section
from core.exams.paper import FILL_THE_GAP, Format, Question
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Aspect, Slot, Task, written
from core.exams.planning.standalone import capitalised, stands_alone, tidied
from core.exams.wording import in_quotes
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

_NAME = r"\p{Lu}\p{L}+ of \d{4} |(?:\p{Lu}\p{L}+ |\p{Lu}\. |(?<=\p{Ll} )of (?=\p{Lu}))+"
# A name as the subject of its sentence, after any date.
_SUBJECT = regex.compile(
    rf"(?:(?:In|On|By) (?:\w+ ){{0,2}}\d+(?:, \d+)?, )?(?P<the>[Tt]he )?(?:\d{{4}} )?"
    rf"(?P<name>{_NAME})(?:of \d{{4}} )?(?P<rest>\p{{Ll}}.+)"
)
_ASIDE = regex.compile(r"(?i)\b(?:now|also|too|again|then|instead|however|(?:an)?other)\b|[“\"]")
_OF_A_NATION = regex.compile(r"(?:[ie]can|ish|ese|ern)$")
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
        """Its name in a question, where another language would not take an English article."""
        is_quoted = self.article and current_language() != ENGLISH
        return in_quotes(self.name) if is_quoted else self.article + self.name

    @property
    def sort(self) -> str:
        """What it is one of: "Act" for the Stamp Act, and nothing for a person."""
        words = self.name.partition(" of ")[0].split()
        return words[-1].removesuffix("s") if self.article else ""

    @property
    def is_introduced(self) -> bool:
        return _is_telling(self.deeds[0])

    @property
    def worth(self) -> float:
        worth = 0.6 + 0.4 * min(self.mentions / MAIN_MENTIONS, 1)
        return worth if self.is_introduced else worth * 0.7


def figures_in(chapter: Taught) -> list[Figure]:
    """The names that recur, in English. A surname stands for its full name."""
    if not chapter.grammar.is_english:
        return []
    whole = " ".join(passage.text for passage in chapter.statements)
    found: dict[str, Figure] = {}
    for passage in chapter.statements:
        text = capitalised(tidied(passage.text))
        match = _SUBJECT.fullmatch(text)
        if not match or not _opens_with_verb(match["rest"]):
            continue
        article, short = "the " if match["the"] else "", match["name"].strip()
        if not article and chapter.uncapitalised(short) != short:
            continue
        name = short if article else _full_name(short, whole)
        if not name or _is_place(short, whole):
            continue
        called = name if article else name.split()[-1]
        name = _TITLE.sub("", name) if name.count(" ") > 1 else name
        figure = found.setdefault(name, Figure(name, article, whole.count(called)))
        if _is_deed(text, chapter):
            figure.deeds.append(passage)
            figure.deeds.sort(key=lambda deed: not _is_telling(deed))
    return [one for one in found.values() if one.deeds and one.mentions >= FEWEST_MENTIONS]


def _is_place(name: str, text: str) -> bool:
    found = regex.findall(rf"\b(?:[Ii]n|into|across) (?:the )?{regex.escape(name)}\b", text)
    return len(found) > 1


def _is_telling(deed: Passage) -> bool:
    match = _SUBJECT.fullmatch(capitalised(tidied(deed.text)))
    return bool(match and _TELLING.match(match["rest"]))


def _opens_with_verb(rest: str) -> bool:
    """Whether the words after a name are its predicate, unlike "states were slower"."""
    is_noun = regex.match(r"(?!was|has|is)\w+s ", rest) and regex.match(".[VE]", tags_of(rest[:40]))
    return bool(regex.match(r"OR?[VE]", tags_of(f"it {rest[:40]}"))) and not is_noun


def _is_deed(text: str, chapter: Taught) -> bool:
    is_plain = length_of(text) in DEED_WORDS and not _ASIDE.search(text)
    return is_plain and stands_alone(text, chapter.language)


def _full_name(name: str, whole: str) -> str:
    """A person's name in full, or nothing if the text has no one such person."""
    surname = regex.escape(name.split()[-1])
    if regex.search(rf"\b(?:[Tt]he (?:\w+ )?|in |at ){surname}\b(?! \p{{Lu}}|’)", whole):
        return ""  # a thing or a place
    if f" {name.lower()} " in whole:
        return ""  # a common word that opens its sentence
    if " " not in name:
        before = regex.findall(
            rf"(?<=\b\p{{Ll}}+,? )((?:\p{{Lu}}\p{{Ll}}+ )+){surname}\b(?! \p{{Lu}})", whole
        )
        firsts = {_TITLE.sub("", one) for one in before} - {""}
        if len(firsts) != 1:
            return ""
        name = firsts.pop() + name
    first = name.split()[0]
    is_person = first in _TITLES or not (_OF_A_NATION.search(first) or tags_of(first) in "JIRCDW")
    return name if is_person and not name.endswith("ism") else ""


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
        if not own or own & chapter.words(rest) or not _TELLING.match(rest) or _GENDER.search(rest):
            continue
        rivals = {
            one.name: Answer(one.name, misfit=-4 * (one in figures) - 4 * one.worth)
            for one in others
            if one.sort == figure.sort and not own & chapter.words(one.name)
            if one.article or one.name.split()[-1] != figure.name.split()[-1]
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
                lead=str(FILL_THE_GAP),
            )
            yield Slot(question, Task.FILL, 0.45 * figure.worth, question.bare)


def identified(chapter: Taught, figures: Sequence[Figure]) -> Iterator[Slot]:
    for figure in figures:
        deeds = figure.deeds[:MOST_POINTS]
        is_own_subject = " " in figure.name and figure.name not in chapter.title
        if len(deeds) > 1 and figure.is_introduced and is_own_subject:
            question = written(
                Section.INTERPRETATION,
                tr("Explain the significance of {name}.", name=figure.phrase),
                [capitalised(tidied(passage.text)) for passage in deeds],
                chapter.quoted(*deeds),
                [chapter.topic_called(figure.name)],
                chapter.language,
            )
            worth = (0.25 + 0.07 * len(deeds)) * figure.worth
            yield Slot(question, Task.EXPLAIN, worth, aspect=Aspect.SIGNIFICANCE)


def _are_two_of_a_sort(one: Figure, other: Figure) -> bool:
    is_same = one.name in other.name or other.name in one.name
    is_sort = bool(one.sort) and one.sort == other.sort
    return is_sort and one.is_introduced and other.is_introduced and not is_same


def traced(casts: Sequence[tuple[Taught, Sequence[Figure]]]) -> Iterator[Slot]:
    """One figure in two chapters, or two things of one sort, such as two treaties."""
    for (here, ours), (there, theirs) in permutations(casts, 2):
        first, second = (one.title for one in sorted((here, there), key=lambda one: one.source))
        for one in ours:
            told = next((other for other in theirs if other.name == one.name), None)
            if told and here.source < there.source and one.is_introduced and told.is_introduced:
                prompt = tr(
                    "Compare the role of {name} in “{first}” and in “{second}”.",
                    name=one.phrase,
                    first=first,
                    second=second,
                )
                yield _comparison(prompt, (here, one), (there, told))
            for other in theirs if here.source < there.source else ():
                if _are_two_of_a_sort(one, other):
                    prompt = tr(
                        "Compare {one} with {other}. What did each do?",
                        one=one.phrase,
                        other=other.phrase,
                    )
                    yield _comparison(prompt, (here, one), (there, other))


def _comparison(prompt: str, *sides: tuple[Taught, Figure]) -> Slot:
    sides = tuple(sorted(sides, key=lambda side: side[0].source))
    told = [(home, list(filter(_is_telling, one.deeds)) or one.deeds) for home, one in sides]
    evidence = [one for home, deeds in told for one in home.quoted(*deeds[:2])]
    question = written(
        Section.SYNTHESIS,
        prompt,
        [capitalised(tidied(one.text)) for one in evidence],
        evidence,
        (home.topic_called(figure.name) for home, figure in sides),
        sides[0][0].language,
    )
    worth = (0.2 + 0.06 * len(evidence)) * min(figure.worth for _, figure in sides)
    return Slot(question, Task.COMPARE, worth)
