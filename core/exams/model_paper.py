"""Has a model set a whole paper in one call, with at most one more for what was faulty."""

from collections.abc import Sequence

from pydantic import BaseModel

from core.exams.blueprint import Blueprint
from core.exams.model_replies import Collected, Part, parts_of, shape_of
from core.exams.packing import Pack
from core.exams.paper import Question
from core.study.model.port import Incomplete, Invalid, LanguageModel, Prompt, ask

TOKENS_A_QUESTION = 250
SPARE_TOKENS = 2000  # a reasoning model's thoughts count against the limit

_TASK = """\
You are a fair teacher, setting a paper on the excerpts that you are given. Each excerpt is a \
source, and each of its sentences has a number.

Set exactly these numbers of questions:
{sections}

Rules:
- Every question can be answered from the excerpts alone, and needs no outside knowledge.
- Ask about what matters. Spread the questions over every source, from its start to its end. \
No question repeats another or gives away another's answer.
- "sources" lists the numbers of the sources that a question draws on. "sentences" lists the \
numbers of the one to four sentences that prove its answer.
- The learner never sees those numbers. In a prompt, name a chapter by its title.
- choice: "answer" is the right option. The three "wrong_options" are plausible, clearly wrong \
by the text, and as long as the answer. No letters, and no "all of the above".
- true_false: the prompt is a statement. Make about half of them false.
- short: answered in a sentence or two. essay: answered in a few paragraphs. For both, "answer" \
is a model answer of at most 80 words, with the points that a marker should look for.
- Write plain text, in the language of the excerpts."""
_REST = """\
The valid questions are kept, and are listed below. Send only the ones that are still missing, by \
the same rules, and repeat none that is kept:
{sections}"""
_BRIEFS = {
    "recall": "choice and true_false, on facts that an attentive reader remembers",
    "reading": "choice, on meaning, motive, cause and inference",
    "explaining": "short, on meaning, motive, cause and inference",
    "synthesis": "short, each connecting or comparing at least two sources and citing both",
    "essay": "essay, a demanding one that argues across at least two sources and cites both",
}


async def set_questions(model: LanguageModel, blueprint: Blueprint, pack: Pack) -> list[Question]:
    collected = Collected(blueprint, pack)

    def accept(reply: BaseModel) -> list[Question]:
        if not (problems := collected.add(reply)):
            return collected.questions
        if not collected.questions:
            raise Invalid(*problems)
        kept = "\n".join(question.prompt for question in collected.questions)
        raise Incomplete(_prompt(_REST, collected.missing, {"kept": kept}), *problems)

    return await ask(model, paper_prompt(blueprint, pack), accept)


def paper_prompt(blueprint: Blueprint, pack: Pack) -> Prompt[BaseModel]:
    return _prompt(_TASK, parts_of(blueprint), pack.data)


def _prompt(task: str, parts: Sequence[Part], data: dict[str, str]) -> Prompt[BaseModel]:
    sections = "\n".join(f'- "{part.key}": {part.size} of {_BRIEFS[part.key]}.' for part in parts)
    limit = sum(part.size for part in parts) * TOKENS_A_QUESTION + SPARE_TOKENS
    return Prompt(task.format(sections=sections), data, shape_of(parts), limit, partial=True)
