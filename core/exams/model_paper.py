"""Has a model set a paper."""

from pydantic import BaseModel

from core.exams.blueprint import Blueprint
from core.exams.model_replies import paper_shape, parts_of, read_questions
from core.exams.packing import Pack
from core.exams.paper import Question
from core.study.model.port import LanguageModel, Prompt, ask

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
_BRIEFS = {
    "recall": "choice and true_false, on facts that an attentive reader remembers",
    "reading": "choice, on meaning, motive, cause and inference",
    "explaining": "short, on meaning, motive, cause and inference",
    "synthesis": "short, each connecting or comparing at least two sources and citing both",
    "essay": "essay, a demanding one that argues across at least two sources and cites both",
}


async def set_questions(model: LanguageModel, blueprint: Blueprint, pack: Pack) -> list[Question]:
    return await ask(
        model, paper_prompt(blueprint, pack), lambda reply: read_questions(reply, blueprint, pack)
    )


def paper_prompt(blueprint: Blueprint, pack: Pack) -> Prompt[BaseModel]:
    sections = "\n".join(
        f'- "{part.key}": {part.size} of {_BRIEFS[part.key]}.' for part in parts_of(blueprint)
    )
    limit = blueprint.total * TOKENS_A_QUESTION + SPARE_TOKENS
    return Prompt(_TASK.format(sections=sections), pack.data, paper_shape(blueprint), limit)
