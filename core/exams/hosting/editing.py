"""A host's changes to the questions of a draft."""

from dataclasses import replace
from random import Random

from core.engine.errors import Refusal
from core.engine.screen import MAX_CHOICES, MAX_ROW_BUTTONS
from core.engine.wording import phrase, synonyms, tr, tr_n
from core.exams.blueprint import Section
from core.exams.paper import TRUE_FALSE, Format, Paper, Question

LONGEST_PROMPT, LONGEST_ANSWER, LONGEST_OPTION = 1_000, 1_000, 300
MOST_IN_A_PART = MAX_CHOICES  # the overview of a part lists its questions in one drop-down

HOW_TO_WRITE = phrase(
    "Send the question, then its answer, each on a line of its own or with | between them. "
    "For multiple choice, add up to four wrong options in the same way."
)
HOW_TO_ANSWER = phrase(
    "Send the right answer. For multiple choice, add up to four wrong options, each on a line of "
    "its own or with | between them."
)


def written_by_host(typed: str, chance: Random) -> Question:
    """A closed-book question, from a line such as "Capital of Peru? | Lima | Quito | La Paz"."""
    prompt, *answers = _parts(typed) or [""]
    if not answers:
        raise Refusal(f"{tr('That has no answer.')} {HOW_TO_WRITE}")
    blank = Question(Section.RECALL, Format.SHORT, "", "", (), ())
    return _answered(reworded(blank, prompt), answers, chance)


def reworded(question: Question, prompt: str) -> Question:
    if len(prompt) > LONGEST_PROMPT:
        raise Refusal(tr("A question takes up to {most:,} characters.", most=LONGEST_PROMPT))
    return replace(question, prompt=prompt, by_model=False, by_authors=False)


def with_answers(question: Question, typed: str, chance: Random) -> Question:
    if not (answers := _parts(typed)):
        raise Refusal(HOW_TO_ANSWER)
    return _answered(question, answers, chance)


def _parts(typed: str) -> list[str]:
    """The lines of a message or, if it has only one, what stands between its bars."""
    parts = typed.splitlines() if "\n" in typed else typed.split(" | " if " | " in typed else "|")
    return [part.strip() for part in parts if part.strip()]


def _answered(question: Question, answers: list[str], chance: Random) -> Question:
    key, longest = answers[0], LONGEST_OPTION if answers[1:] else LONGEST_ANSWER
    if len(answers) > MAX_ROW_BUTTONS:
        raise Refusal(
            tr_n(
                "That is {n} option. A question takes {most}.",
                "That is {n} options. A question takes {most}.",
                len(answers),
                most=MAX_ROW_BUTTONS,
            )
        )
    if any(len(answer) > longest for answer in answers):
        raise Refusal(tr("An answer here takes up to {most:,} characters.", most=longest))
    if len(set(answers)) < len(answers):
        raise Refusal(tr("Two of the options are the same."))
    question = replace(question, answer=key, points=(), options=(), key_by_host=True)
    true, false = TRUE_FALSE
    truths = dict.fromkeys(synonyms("true"), true) | dict.fromkeys(synonyms("false"), false)
    if all(answer.casefold() in truths for answer in answers):
        key = truths[key.casefold()]
        return replace(question, format=Format.TRUE_FALSE, answer=key, options=TRUE_FALSE)
    if answers[1:]:
        options = tuple(chance.sample(answers, len(answers)))
        return replace(question, format=Format.CHOICE, options=options)
    return question if question.format.written else replace(question, format=Format.SHORT)


def put(paper: Paper, position: int, *questions: Question) -> Paper:
    """The paper with these in place of one question."""
    changed = (*paper.questions[:position], *questions, *paper.questions[position + 1 :])
    if not changed:
        raise Refusal(tr("A paper needs a question. Write another first, or discard the draft."))
    return replace(paper, questions=changed)


def added(paper: Paper, question: Question) -> tuple[Paper, int]:
    """The paper with one more question at the end of its section, and the question's position."""
    is_open = paper.is_open_book
    if (
        sum(is_open(q.section) == is_open(question.section) for q in paper.questions)
        >= MOST_IN_A_PART
    ):
        raise Refusal(
            tr(
                "This part of the paper is full, with {most}. Drop a question first.",
                most=MOST_IN_A_PART,
            )
        )
    order = sorted(Section, key=is_open).index
    at = sum(order(other.section) <= order(question.section) for other in paper.questions)
    return replace(paper, questions=(*paper.questions[:at], question, *paper.questions[at:])), at
