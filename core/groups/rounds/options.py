"""Wrong options: like the right one, never right themselves, and no guide to which is the key."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from core.groups.rounds.masking import BLANK, Blanker, option_text
from core.study.cards.card import CardKind, Content
from core.study.grading import DeckContext, Verdict, answer_key, grade

WRONG_OPTIONS = 3
SHORTLIST = 12  # on each side of the key's length; only these are put to the grader
STANDS_OUT = 2.5  # times as long as every wrong option, or as short
UNNOTICED = 12  # characters
ECHO = 2  # the weight of repeating more, or fewer, of the question's words than the key does
BETWEEN_GAPS, MOST_GAPS, MOST_PIECES = ", ", 5, 80

_ASIDE = re.compile(r"\([^)]*\)|\[[^\]]*\]")
_BETWEEN_MEANINGS = re.compile(r"[,;/、，；\n]| or ")
_PARTICLE = re.compile(r"^(?:to|an?|the) ")
_CATCH_ALL = re.compile(r"(?:all|none|both|neither) of (?:the above|these|them)")


class Options(NamedTuple):
    """The right one as it is shown, and all four in random order."""

    key: str
    shown: tuple[str, ...]


def options_for(content: Content, others: Sequence[Content], chance: Random) -> Options | None:
    """None if the other cards cannot supply fair ones."""
    answers = [(other, text) for other in others if (text := option_text(other))]
    rivals = {answer_key(text) for other, text in answers if _asks_alike(content, other)}
    usable = {name: pair for pair in answers if _may_be_wrong(name := answer_key(pair[1]), rivals)}
    blanker, whole = Blanker(content, (text for _, text in answers)), option_text(content)
    key = blanker.shown(content, whole)
    right, echoes = (key, whole, *content.accepted), blanker.echoes(key)
    # Blanks can hide that two answers agree, so each is judged as it was written too.
    written = {blanker.shown(other, text): text for other, text in usable.values()}
    pool = list(written)
    if content.kind is CardKind.CLOZE and _gaps(content) > 1:
        pool = [text for text in pool if _parts(text) == _parts(key)]
        pool += _composed(key, usable.values(), chance) if _parts(key) <= _gaps(content) else []
    pool.sort(
        key=lambda text: (
            _unlikeness(key, text)
            + ECHO * min(abs(blanker.echoes(text) - echoes), 2)
            + chance.random()
        )
    )

    wrong: list[str] = []

    def fair(texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            forms = {text, written.get(text, text)}
            if not any(_overlap(one, other) for one in forms for other in {*right, *wrong}):
                yield text

    # The key's rank by length is drawn first, so it is the longest no more often than any other.
    sides: dict[bool, list[str]] = {True: [], False: []}
    for text in pool:
        sides[(len(text), chance.random()) < (len(key), 0.5)].append(text)
    shorter, longer = fair(sides[True][:SHORTLIST]), fair(sides[False][:SHORTLIST])
    for side, until in (
        (shorter, chance.randint(0, WRONG_OPTIONS)),
        (longer, WRONG_OPTIONS),
        (shorter, WRONG_OPTIONS),
    ):
        for text in islice(side, until - len(wrong)):
            wrong.append(text)  # noqa: PERF402  (each is checked against those before it)
    if len(wrong) < WRONG_OPTIONS or (content.answer and _stands_out(key, wrong)):
        return None
    return Options(key, tuple(chance.sample([key, *wrong], WRONG_OPTIONS + 1)))


def _may_be_wrong(name: str, rivals: set[str]) -> bool:
    return name not in rivals and not _CATCH_ALL.fullmatch(name)


def _gaps(cloze: Content) -> int:
    return cloze.front.plain.count("[")


def _parts(text: str) -> int:
    """What a reader would count against the gaps of a cloze."""
    return min(text.count(BETWEEN_GAPS), MOST_GAPS) + 1


def _composed(key: str, answers: Iterable[tuple[Content, str]], chance: Random) -> list[str]:
    """For several gaps, answers with as many parts, each like the key's in its place."""
    if not 1 < _parts(key) <= MOST_GAPS:
        return []
    # With more commas than gaps, some are inside an answer, and cutting there makes nonsense.
    clean = (text for card, text in answers if _parts(text) <= _gaps(card))
    pieces = (piece for text in clean for piece in text.split(BETWEEN_GAPS) if piece)
    ours = key.split(BETWEEN_GAPS)
    free = [piece for piece in dict.fromkeys(pieces) if piece not in ours][:MOST_PIECES]
    each, columns = min(len(free) // len(ours), SHORTLIST // 2), []
    for part in ours:
        unlike = {piece: _unlikeness(part or key, piece) + chance.random() for piece in free}
        free.sort(key=unlike.__getitem__)
        columns.append(free[:each])
        free = free[each:]
    return [BETWEEN_GAPS.join(parts) for parts in zip(*columns, strict=True)]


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
        (3, (BLANK in key) != (BLANK in text)),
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
