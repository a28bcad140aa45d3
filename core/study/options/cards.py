"""Options for a card, drawn from the answers of other cards."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from random import Random
from typing import NamedTuple

from core.engine.text import clip
from core.study.cards.card import CardKind, Content
from core.study.options.answers import WORD, Answer, stems
from core.study.options.authored import authored_options
from core.study.options.builder import WRONG_OPTIONS, wrong_options

NEIGHBOURS = 250  # the cards that are considered
LONGEST_OPENING, QUESTION_CHARS = 160, 400
PROSE_WORDS = 8  # a shorter answer may be all in the question's words: "The larger one"
MOST_BLANKED = 0.4  # of an option's words
COMMON = 0.15  # a word on more of the cards than this points to none of them
BLANK = "___"
BETWEEN_GAPS, MOST_GAPS, MOST_PIECES = ", ", 5, 80

_NO_ANSWER = re.compile(r"(?im)\[(?:picture|sound)\]|^\s*sources?:.*$")


class Options(NamedTuple):
    """The right one as it is shown, and all of them in random order."""

    key: str
    shown: tuple[str, ...]


def options_for(
    content: Content, others: Sequence[Content], chance: Random, fewest: int = WRONG_OPTIONS
) -> Options | None:
    """The author's own, or else None if the other cards, nearest first, have no fair ones."""
    if authored := authored_options(content, chance, WRONG_OPTIONS):
        return Options(*authored)
    key, pool = _answer(content), [_answer(other) for other in others]
    if not key.text:
        return None
    is_cloze = content.kind is CardKind.CLOZE
    if is_cloze and _gaps(key) > 1:
        pool = [one for one in pool if _parts(one) == _parts(key)] + _composed(key, pool, chance)
    shown = blanker(Answer("") if is_cloze else key, pool)
    wrong = wrong_options(key, pool, chance, fewest, shown)
    options = chance.sample([shown(key), *wrong], len(wrong) + 1)
    return Options(shown(key), tuple(options)) if wrong else None


def option_text(content: Content) -> str:
    """The answer on one line, or the opening of one too long to type. It may be empty."""
    line, front = " ".join(content.answer.split()), content.front.plain.strip()[:LONGEST_OPENING]
    if not line and content.kind is not CardKind.CLOZE:
        line = _NO_ANSWER.sub("", content.back.plain[: 4 * LONGEST_OPENING])
        if front and front.lower() in line.lower():  # an essay tends to name its subject
            line = re.sub(rf"(?i)\b{re.escape(front)}\b", BLANK, line)
        line = clip(line, LONGEST_OPENING)
    return line if _NO_ANSWER.sub("", line).strip(" .…_") else ""


def blanker(key: Answer, pool: Sequence[Answer]) -> Callable[[Answer], str]:
    """If a key in prose repeats its question's words, each option has its own card's blanked."""
    echoes = stems(key.question) & stems(key.text) if _is_prose(key.text) else set()
    uses = Counter(chain(*(one.words for one in pool if echoes)))
    common = {stem for stem, times in uses.items() if times > max(COMMON * len(pool), 2)}

    def shown(answer: Answer) -> str:
        if not (echoes - common and _is_prose(answer.text)):
            return answer.text
        telling = echoes | (stems(answer.question) - common)
        line = WORD.sub(lambda word: BLANK if stems(word[0]) <= telling else word[0], answer.text)
        too_bare = line.count(BLANK) > MOST_BLANKED * len(line.split())
        return answer.text if too_bare else re.sub(rf"{BLANK}(?:[ -]{BLANK})+", BLANK, line)

    return shown


def _is_prose(text: str) -> bool:
    return text.count(" ") >= PROSE_WORDS - 1


@lru_cache(maxsize=2 * NEIGHBOURS)  # the questions of a round or a run share most of their cards
def _answer(content: Content) -> Answer:
    question, media = content.front.plain[:QUESTION_CHARS], content.front.media
    return Answer(option_text(content), question, accepted=content.accepted, media=media)


def _gaps(cloze: Answer) -> int:
    return cloze.question.count("[")


def _parts(answer: Answer) -> int:
    """What a reader would count against the gaps of a cloze."""
    return min(answer.text.count(BETWEEN_GAPS), MOST_GAPS) + 1


def _composed(key: Answer, pool: Sequence[Answer], chance: Random) -> list[Answer]:
    """For several gaps, answers that have a wrong option for each of them."""
    if not 1 < _parts(key) <= min(_gaps(key), MOST_GAPS):
        return []
    # With more commas than gaps, some are inside an answer, and cutting there makes nonsense.
    clean = (one for one in pool if _parts(one) <= _gaps(one))
    pieces = [Answer(part, one.question) for one in clean for part in one.text.split(BETWEEN_GAPS)]
    taken, columns = key.text.split(BETWEEN_GAPS), []
    for part in filter(None, key.text.split(BETWEEN_GAPS)):
        free = [piece for piece in pieces[:MOST_PIECES] if piece.text not in taken]
        columns.append(wrong_options(Answer(part, key.question), free, chance))
        taken += columns[-1]
    return [Answer(BETWEEN_GAPS.join(parts)) for parts in zip(*columns, strict=False)]
