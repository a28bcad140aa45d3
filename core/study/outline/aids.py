"""The study aids that authors give: a glossary, objectives, and review questions with keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from core.engine.text import Style
from core.study.outline.structure import Block, Role
from core.study.outline.types import Passage, ReviewQuestion
from core.study.prose.sentences import length_of
from core.study.prose.statements import MAX_TERM_WORDS

MAX_ENTRY_WORDS = 7

_ENTRY = regex.compile(r"(?P<term>.{1,70}?)(?:: |：|\t| ?— ?| [-–=|] )\s*(?P<meaning>.+)")
_ANSWER = regex.compile(
    r"(?is)(?:(?:correct )?answer|ans\.|solution|respuesta|réponse|antwort|r[ei]sposta) ?: *(.+)"
)
_OPTION = regex.compile(r"\(?[a-hA-H][.)] +(.+)")
_NUMBER = regex.compile(r"^(?:\d+(?:\.\d+)*[.)]) +")
_LETTER = regex.compile(r"(?i)\(?([a-h])(?:[.)].*)?")
_ASKS = regex.compile(r"[?？]|_{3}|\p{Greek};")


@dataclass(frozen=True, slots=True)
class GlossaryEntry:
    """A term of a glossary. The meaning is empty in a bare list of key terms."""

    term: str
    meaning: str
    passage: Passage


def glossary_in(blocks: Sequence[Block]) -> Iterator[GlossaryEntry]:
    """Entries with the term in bold, before a colon or a dash, or on a line of its own."""
    lines = [
        (line.strip(), block)
        for block in blocks
        if block.role is Role.GLOSSARY
        for line in _lines(block)
        if line.strip()
    ]
    taken = -1
    for number, (line, block) in enumerate(lines):
        following = lines[number + 1][0] if number + 1 < len(lines) else ""
        term, meaning = _split(line, block)
        is_prose = length_of(following) > MAX_TERM_WORDS and not _split(*lines[number + 1])[1]
        if not meaning and is_prose and number != taken:
            meaning, taken = following, number + 1
        if number != taken and 0 < length_of(term) <= MAX_ENTRY_WORDS:
            yield GlossaryEntry(term, meaning.rstrip("."), Passage(line, block.index))


def _lines(block: Block) -> list[str]:
    return block.paragraph.plain.splitlines()


def _split(line: str, block: Block) -> tuple[str, str]:
    bold = ""
    for span in block.paragraph.text:
        if Style.BOLD not in span.style:
            break
        bold += span.text
    if bold.strip() and line.startswith(bold.strip()):
        return bold.strip(" :.—–-"), line[len(bold.strip()) :].lstrip(" :.—–-\t\n")
    entry = _ENTRY.fullmatch(line)
    return (entry["term"].strip(), entry["meaning"]) if entry else (line.rstrip(":"), "")


def objectives_in(blocks: Sequence[Block]) -> Iterator[Passage]:
    for block in blocks:
        if block.role is Role.OBJECTIVES and not block.paragraph.plain.endswith(":"):
            yield Passage(block.paragraph.plain, block.index)


def questions_in(blocks: Sequence[Block], key: Sequence[str] = ()) -> list[ReviewQuestion]:
    """The questions under headings such as "Review questions", each with what follows it.

    `key` has this chapter's lines of the book's answer key.
    """
    found: list[ReviewQuestion] = []
    numbers: list[str] = []
    last = -1  # the paragraph that the open question has reached
    is_key = False  # the line before was "Answer", by itself
    for block in blocks:
        if block.role is not Role.QUESTIONS:
            continue
        for line in map(str.strip, _lines(block)):
            question = found[-1] if found and last >= block.index - 1 else None
            answer, option = _ANSWER.fullmatch(line), _option(line, block)
            if question and not question.answer and is_key:
                found[-1] = _answered(question, line)
            elif question and not question.answer and answer:
                found[-1] = _answered(question, answer[1].strip())
            elif question and not question.answer and option:
                found[-1] = replace(question, options=(*question.options, option))
            elif not answer and length_of(line) > 2:
                found.append(ReviewQuestion(_NUMBER.sub("", line), block.index))
                numbers.append(_number_of(line) or str(block.paragraph.number or ""))
            last, is_key = block.index, bool(_ANSWER.fullmatch(f"{line.rstrip(':')}: …"))
    for at, given in _keyed(numbers, key):
        found[at] = found[at] if found[at].answer else _answered(found[at], given)
    return [one for one in found if one.answer or _ASKS.search(one.prompt)]


def _number_of(line: str) -> str:
    return number[0].rstrip(".) ") if (number := _NUMBER.match(line)) else ""


def _keyed(numbers: Sequence[str], key: Sequence[str]) -> list[tuple[int, str]]:
    """Answers with their questions' places: by number or, if there is one for each, in order.

    A key often skips the even ones, and a reading stored by the first release has no numbers.
    """
    theirs, answers = list(map(_number_of, key)), [_NUMBER.sub("", line) for line in key]
    if all(numbers) and any(theirs) and len(set(numbers)) == len(numbers):
        once = (pair for pair in zip(theirs, answers, strict=True) if theirs.count(pair[0]) == 1)
        return [(numbers.index(number), answer) for number, answer in once if number in numbers]
    return list(enumerate(answers)) if len(answers) == len(numbers) else []


def _option(line: str, block: Block) -> str:
    if lettered := _OPTION.fullmatch(line):
        return str(lettered[1])
    return line if block.paragraph.is_list_item and not _ASKS.search(line) else ""


def _answered(question: ReviewQuestion, key: str) -> ReviewQuestion:
    if not question.options:
        # A letter with no options to choose from says nothing.
        return replace(question, answer=key if len(key) > 1 or key.isdigit() else "")
    letter = _LETTER.fullmatch(key)
    place = ord(letter[1].lower()) - ord("a") if letter and "(b)" not in key[1:] else None
    if place is not None and place < len(question.options):
        return replace(question, answer=question.options[place])
    if same := [one for one in question.options if one.casefold() == key.casefold().rstrip(".")]:
        return replace(question, answer=same[0])
    # The list was the parts of one question, and not its options.
    prompt = "\n".join((question.prompt, *question.options))
    return replace(question, prompt=prompt, options=(), answer=key)
