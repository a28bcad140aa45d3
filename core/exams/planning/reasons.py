"""Written questions on what a chapter says: why a thing is so, what it is for, and what follows."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from core.engine.wording import phrase
from core.exams.blueprint import Section
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Aspect, Slot, Task, written
from core.exams.planning.standalone import capitalised, is_clean, points_away, stands_alone, tidied
from core.study.outline.tagging import tags_of
from core.study.outline.types import Passage
from core.study.prose.sentences import length_of

CLAUSE_WORDS = range(3, 23)
KEY_WORDS = range(3, 45)
FEWEST_NEW_WORDS = 3  # that a key has and its question lacks
LEAST_WORTH = 0.3
SUBJECT_WORDS = 7  # a clause is about a concept that it names this early


class _Form(NamedTuple):
    """A kind of sentence, and the question that its `key` part answers.

    The question shows its `clause`, or else its `thing`, which is a concept or a name. `prompt`
    splices that into a sentence of the book's language, and `quoting` is for any other language.
    """

    task: Task
    pattern: str
    prompt: str
    worth: float = 1
    quoting: str = phrase("Explain why this is so: “{clause}”.", clause="{clause}")


def _because(after: str, before: str, prompt: str) -> tuple[_Form, ...]:
    return (
        _Form(Task.WHY, rf"(?P<clause>[^,]+?),? (?:{after}) (?P<key>.+)", prompt),
        _Form(Task.WHY, rf"(?i:{before}) (?P<key>[^,]+), (?P<clause>[^,]+)", prompt),
    )


_WHY = "Explain why {clause}."
_WHAT_FOR = phrase("What purpose does the text give for “{thing}”?", thing="{thing}")
_THING = r"(?P<thing>[^,;:]{3,60}?)"
_AIMING = "in order to|in an (?:effort|attempt) to|in hopes of|with the (?:aim|goal) of"
_FORMS = {
    "en": (
        *_because("because|(?<=, )since", "because", _WHY),
        _Form(Task.WHY, rf"(?P<clause>[^,]+?),? (?:{_AIMING}) (?P<key>.+)", _WHY, 0.8),
        _Form(
            Task.WHY,
            rf"(?i:{_AIMING}|fearing|hoping|to (?=avoid|prevent|keep|protect|raise|ensure|reduce"
            r"|increase|encourage|gain|stop|pay|secure)) ?(?P<key>[^,]+), (?P<clause>[^,]+)",
            _WHY,
            0.8,
        ),
        _Form(
            Task.WHY,
            r"(?P<key>.+?)(?:; (?:therefore|as a result),|, which is why) (?P<clause>[^,]+)",
            _WHY,
            0.8,
        ),
        _Form(
            Task.PURPOSE,
            r"The (?:\w+ )?(?P<noun>purpose|goal|aim|function|role) of "
            rf"{_THING}(?: in \d+)? (?P<verb>is|was) (?P<key>to .+)",
            "What {verb} the {noun} of {thing}?",
            0.9,
            _WHAT_FOR,
        ),
        _Form(
            Task.PURPOSE,
            rf"{_THING} (?:aimed|(?:was|were) (?:designed|intended|meant)) to (?P<key>.+)",
            "What was the purpose of {thing}?",
            0.9,
            _WHAT_FOR,
        ),
        _Form(
            Task.PURPOSE,
            rf"{_THING} (?:functions? to|serves? to|(?:is|are) responsible for) (?P<key>.+)",
            "What is the function of {thing}?",
            0.8,
            _WHAT_FOR,
        ),
        _Form(
            Task.WHY,
            rf"{_THING} (?:(?:is|are|can be) (?:\w+ )?caused by|results? from) (?P<key>.+)",
            "What causes {thing}?",
            0.8,
            phrase("What causes “{thing}”?", thing="{thing}"),
        ),
        _Form(
            Task.FOLLOWS,
            rf"{_THING} (?:(?:can |may )(?:lead to|result in)|leads to|results in) (?P<key>.+)",
            "What can {thing} lead to?",
            0.5,
            phrase("What can “{thing}” lead to?", thing="{thing}"),
        ),
        _Form(
            Task.FOLLOWS,
            rf"{_THING} led to (?P<key>.+)",
            "What did {thing} lead to?",
            0.8,
            phrase("What did “{thing}” lead to?", thing="{thing}"),
        ),
        _Form(
            Task.FOLLOWS,
            rf"In response to {_THING}, (?P<who>(?:the )?\p{{Lu}}\w+(?: \p{{Lu}}\w+)*) (?P<key>.+)",
            "How did {who} respond to {thing}?",
            0.9,
            phrase("How did “{who}” respond to “{thing}”?", who="{who}", thing="{thing}"),
        ),
        _Form(
            Task.FOLLOWS,
            r"(?P<when>If|When) (?P<clause>[^,]+), (?P<key>.+)",
            "What happens {when} {clause}?",
            0.6,
            phrase("What happens in this case: “{case}”?", case="{when} {clause}"),
        ),
    ),
    "es": (
        *_because(
            "porque|ya que|puesto que|debido a que",
            "debido a que|dado que|puesto que",
            "Explique por qué {clause}.",
        ),
    ),
    "fr": _because("parce que|car|puisque", "puisque|parce que", "Expliquez pourquoi {clause}."),
    "pt": _because("porque|pois|já que", "já que|uma vez que", "Explique por que {clause}."),
    "it": _because("perché|poiché", "poiché|siccome", "Spiega perché {clause}."),
    "de": _because("weil|denn", "", "Begründen Sie: {clause}.")[:1],
}
# A clause that is not a plain claim of its own, or whose reason may belong to a part of it.
_UNFIT = regex.compile(
    r"(?i)[;:?“”\"—]|\d \+|\bO\("
    r"|\b(?:i|my|you|your|we|us|also|too|then|but|while|whereas|although|though|when"
    r"|however|which|who|so|even|instead|rather|either|again|example|instance|other|similar|now"
    r"|(?:say|said|argue|claim|believe|think|thought|suggest|state|note|feel|felt|assume)\w* that"
    r"|(?:describ|explain|recall|tell|report)\w* how|(?:requir|allow|ask|forc)\w* \w+ to"
    r"|involves|refers to|consists of|defined as"
    r"|therefore|thus|hence|fascinating|interesting"
    r"|pero|aunque|mientras|también|ejemplo|usted|puede que)\b"
    r"|\b(?:not|is|was|are|were|be|only|partly|part|just|and|or|simply|mainly|largely|primarily"
    r"|precisely|perhaps|possibly|probably|called|named|that|which|y|es|parte)$"
)
_HEDGED = regex.compile(r"(?i)\b(?:may|might|could|would|some|sometimes|perhaps|often)\b")
# "If X, it is called Y" defines a term, and tells of nothing that happens.
_NO_EVENT = regex.compile(
    r"(?i)\b(?:called|known as|referred to|termed|said to|considered|means?|you|we|your|should"
    r"|must|recommended|would)\b"
)
# "They did not do it in order to…" denies the aim, and not the deed.
_DENIED_AIM = regex.compile(rf"(?:\bnot|n['’]t|\bnever) [^,]+ (?:{_AIMING}) ")
# One outcome of many, or what is missing from a scene that the question does not set.
_ONE_OF_MANY = regex.compile(
    r"^no |\b(?:(?:choos|decid|wish|want)\w* to|may|might|could|or if|happens)\b"
)
_AIM = regex.compile(rf"(?i)\b(?:{_AIMING}) ")
_NAMED = regex.compile(r"\p{Lu}\p{Ll}")
_PAST = regex.compile(r"\b(?:was|were|had|did|became)\b")
_SUBJECT_AND_VERB = regex.compile(r"[D#]?[JNSPGEC]*[NSPG](?:[oI]D?[JNSP#]+)*R?[VEB]")


def reasons(chapter: Taught) -> Iterator[Slot]:
    forms = [(regex.compile(one.pattern), one) for one in _FORMS.get(chapter.language.code, ())]
    for passage in chapter.statements:
        text = capitalised(tidied(passage.text)).rstrip(".")
        for pattern, form in forms:
            match = pattern.fullmatch(text)
            if match and (slot := _slot(form, match.groupdict(), passage, chapter)):
                yield slot
                break


def _slot(form: _Form, parts: dict[str, str], passage: Passage, chapter: Taught) -> Slot | None:
    key, name = parts["key"], "clause" if "clause" in parts else "thing"
    asked = parts[name]
    if length_of(key) not in KEY_WORDS or not is_clean(key) or points_away(key, chapter.language):
        return None
    if key.count("—") > 1:
        return None  # what follows an aside may be the verb of the clause
    if len(chapter.words(key) - chapter.words(asked)) < FEWEST_NEW_WORDS:
        return None
    if form.task is Task.WHY and _DENIED_AIM.search(passage.text):
        return None
    if form.task is Task.FOLLOWS and name == "thing" and not chapter.is_technical(asked):
        return None  # an everyday thing leads to much else too
    if _AIM.search(passage.text) and not _NAMED.search(chapter.uncapitalised(asked)):
        return None  # the aim of "researchers" or "cells" is obvious, or needs its scene
    if "when" in parts and not _is_general_rule(asked, key, chapter):
        return None
    worth = _clause_worth(asked, chapter) if name == "clause" else _thing_worth(asked, chapter)
    if worth * form.worth < LEAST_WORTH:
        return None
    shown = parts | {name: chapter.uncapitalised(asked), "when": parts.get("when", "").lower()}
    frame = form.prompt if chapter.is_asked_in_its_language else str(form.quoting)
    question = written(
        Section.INTERPRETATION,
        frame.format_map(shown),
        [capitalised(tidied(passage.text))],
        chapter.quoted(passage),
        map(chapter.topic, chapter.named_in(asked)[:1]),
        chapter.language,
    )
    words = " ".join(filter(None, (parts.get("when"), parts.get("who"), asked)))
    aspect = Aspect.RESPONSE if "who" in parts else None
    return Slot(question, form.task, form.worth * worth, words, aspect)


def _is_general_rule(condition: str, outcome: str, chapter: Taught) -> bool:
    """Whether a "when" tells what always follows, and not of one day or of what to do."""
    is_present = bool(regex.match(r"[^E]*V", tags_of(condition))) and not _PAST.search(condition)
    is_technical = any(chapter.is_technical(one.term) for one in chapter.named_in(condition))
    is_open = _ONE_OF_MANY.search(f"{condition} {outcome}")
    return is_present and is_technical and not is_open and not _NO_EVENT.search(outcome)


def _clause_worth(clause: str, chapter: Taught) -> float:
    """From 0 to 1: whether it is a plain claim, that makes sense alone, on what is taught."""
    if length_of(clause) not in CLAUSE_WORDS or _UNFIT.search(clause):
        return 0
    if not stands_alone(clause, chapter.language) or chapter.has_unknown_subject(clause):
        return 0
    is_english = chapter.grammar.is_english
    if is_english and not _SUBJECT_AND_VERB.match(tags_of(clause)):
        return 0
    opening = " ".join(clause.split()[:SUBJECT_WORDS])
    if subjects := chapter.named_in(opening):
        worth = 0.45 + 0.2 * chapter.is_specific(clause) + 0.25 * subjects[0].importance
    else:
        worth = (0.55 if chapter.is_specific(clause) else 0.3) * is_english
    return worth * (0.7 if _HEDGED.search(clause) else 1)


def _thing_worth(thing: str, chapter: Taught) -> float:
    if concept := chapter.concept_called(thing):
        return 0 if chapter.has_unknown_subject(thing) else 0.6 + 0.3 * concept.importance
    return 0.7 if regex.fullmatch(r"(?i:the )(?:\p{Lu}\S+ (?:of )?)+\p{Lu}\S+", thing) else 0
