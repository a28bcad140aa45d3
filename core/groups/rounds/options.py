"""Wrong options: like the right one, never right themselves, and no guide to which is the key."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from random import Random

from core.engine.text import clip
from core.study.cards import CardKind, Content
from core.study.grading import DeckContext, Verdict, answer_key, grade

WRONG_OPTIONS = 3
LONGEST_OPENING = 160
SHORTLIST = 12  # on each side of the key's length; only these are put to the grader
STANDS_OUT = 2.5  # times as long as every wrong option, or as short
UNNOTICED = 12  # characters

_ASIDE = re.compile(r"\([^)]*\)|\[[^\]]*\]")
_BETWEEN_MEANINGS = re.compile(r"[,;/、，；\n]| or ")
_PARTICLE = re.compile(r"^(?:to|an?|the) ")
_LOST_MEDIA = re.compile(r"\[(?:picture|sound)\]")
_CATCH_ALL = re.compile(r"(?:all|none|both|neither) of (?:the above|these|them)")


def option_text(content: Content) -> str:
    """The answer on one line, or the opening of one too long to type. It may be empty."""
    front = content.front.plain.strip()
    if content.answer or content.kind is CardKind.CLOZE:
        line = " ".join(content.answer.split())
    else:  # an essay tends to begin by naming its subject
        essay = _LOST_MEDIA.sub("", content.back.plain[: 4 * LONGEST_OPENING])
        subject = re.compile(rf"\b{re.escape(front[:LONGEST_OPENING])}\b", re.IGNORECASE)
        line = clip(subject.sub("…", essay) if front else essay, LONGEST_OPENING)
    return line if _LOST_MEDIA.sub("", line).strip(" .…") else ""


def options_for(content: Content, others: Sequence[Content], chance: Random) -> tuple[str, ...]:
    """Four in random order, or none if the other cards cannot supply fair ones."""
    key = option_text(content)
    rivals = {answer_key(option_text(other)) for other in others if _asks_alike(content, other)}
    texts = {answer_key(text): text for text in map(option_text, others) if text}
    pool = [text for name, text in texts.items() if name not in rivals]
    pool = [text for text in pool if not _CATCH_ALL.fullmatch(answer_key(text))]
    pool.sort(key=lambda text: _unlikeness(key, text) + chance.random())

    # The key's rank by length is drawn first, so it is the longest no more often than any other.
    sides: dict[bool, list[str]] = {True: [], False: []}
    for text in pool:
        sides[(len(text), chance.random()) < (len(key), 0.5)].append(text)
    wrong: list[str] = []
    fair = partial(_fair, content, wrong)
    shorter, longer = fair(sides[True][:SHORTLIST]), fair(sides[False][:SHORTLIST])
    for side, until in (
        (shorter, chance.randint(0, WRONG_OPTIONS)),
        (longer, WRONG_OPTIONS),
        (shorter, WRONG_OPTIONS),
    ):
        for text in islice(side, until - len(wrong)):
            wrong.append(text)  # noqa: PERF402  (each is checked against those before it)
    if len(wrong) < WRONG_OPTIONS or (content.answer and _stands_out(key, wrong)):
        return ()
    return tuple(chance.sample([key, *wrong], WRONG_OPTIONS + 1))


def _fair(content: Content, chosen: Sequence[str], texts: Iterable[str]) -> Iterator[str]:
    right = (option_text(content), *content.accepted)
    for text in texts:
        if not any(_overlap(text, other) for other in (*right, *chosen)):
            yield text


def _overlap(one: str, other: str) -> bool:
    """Whether either would pass for the other, or they share a meaning."""
    if _meanings(one) & _meanings(other):
        return True
    strict = DeckContext(strict_spelling=True)
    return any(
        grade(expected, typed, strict).verdict is Verdict.RIGHT
        for expected, typed in ((one, other), (other, one))
    )


def _asks_alike(one: Content, other: Content) -> bool:
    """Then the other's answer may be right here too, as with two words for "big"."""
    if one.front.plain == other.front.plain:
        return one.front.media == other.front.media
    if one.kind is CardKind.CLOZE:
        return False
    return bool(_meanings(one.front.plain) & _meanings(other.front.plain))


def _meanings(text: str) -> set[str]:
    parts = _BETWEEN_MEANINGS.split(_ASIDE.sub(" ", text)) if not _is_number(text) else [text]
    return {_PARTICLE.sub("", answer_key(part)) for part in parts if part.strip()}


def _is_number(text: str) -> bool:
    return not any(map(str.isalpha, text))


def _unlikeness(key: str, text: str) -> float:
    """How easily `text` could be ruled out by its look alone."""
    ours, theirs = key.casefold().split(), text.casefold().split()
    tells = (
        (8, _script(key) != _script(text)),
        (3, any(map(str.isdigit, key)) != any(map(str.isdigit, text))),
        (2, key[0].isupper() != text[0].isupper()),
        (1, (key[-1] in ".!?") != (text[-1] in ".!?")),
        (1, ("(" in key) != ("(" in text)),
        (2, (ours[0] == "to") != (theirs[0] == "to")),
        (0.5, ours[0] != theirs[0]),
        (0.5, key[-2:] != text[-2:]),
        (1, min(len(ours), 3) != min(len(theirs), 3)),
    )
    apart = abs(len(key) - len(text)) / max(len(key), len(text))
    in_common = min(sum(len(word) > 3 for word in set(ours) & set(theirs)), 3)
    return 2 * apart - in_common / 2 + sum(weight for weight, differs in tells if differs)


def _script(text: str) -> str:
    letter = next(filter(str.isalpha, text), "")
    return unicodedata.name(letter, "").partition(" ")[0] if letter else ""


def _stands_out(key: str, wrong: Sequence[str]) -> bool:
    pairs = (sorted((len(key), len(text))) for text in wrong)
    return all(long > STANDS_OUT * short and long - short > UNNOTICED for short, long in pairs)
