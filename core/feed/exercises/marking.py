"""Marks typed gaps: by the rules, and by the model only where they cannot tell."""

from dataclasses import dataclass

from pydantic import BaseModel

from core.engine.errors import Refusal
from core.engine.language import ENGLISH, current_language
from core.engine.text import clip
from core.engine.wording import language_name, tr
from core.engine.work import Job, Lane, Workbench
from core.feed.exercises.board import Board
from core.study.grading import Verdict, grade
from core.study.model.port import Invalid, ModelFailure, Prompt, ask
from core.study.model.token_caps import Metered

MAX_TYPED = 200
ACCURATE = 0.7
REMARK_CHARS = 240
TOKENS_A_GAP = 200

_INSTRUCTIONS = (
    "A learner filled gaps in lines from their study text, in words other than the text's own. "
    "For each gap, in order, give: accuracy, from 0 (wrong) to 1 (means the same as the expected "
    'words); misconception, the mistaken idea that the answer shows, or ""; and feedback, one '
    "kind sentence that does not give the expected words away. Write both in {language}."
)


@dataclass(frozen=True, slots=True)
class Doubt:
    """Typed text that is neither the expected words nor plainly wrong."""

    slot: int
    line: str
    expected: str
    typed: str


@dataclass(frozen=True, slots=True)
class Doubts:
    """The typed gaps that the model is asked to mark."""

    gaps: tuple[Doubt, ...]


class GapMark(BaseModel, frozen=True):
    """The model's view of one gap."""

    accuracy: float
    misconception: str
    feedback: str

    @property
    def remark(self) -> str:
        mistake = tr("Mix-up: {mistake}", mistake=self.misconception) if self.misconception else ""
        return " ".join(clip(part, REMARK_CHARS) for part in (self.feedback, mistake)).strip()


class GapMarks(BaseModel, frozen=True):
    """The model's reply."""

    marks: tuple[GapMark, ...]


MARK: Job[Doubts, GapMarks] = Job("feed marking", Lane.MODEL, Doubts, GapMarks)


def settle(board: Board) -> tuple[tuple[int, ...], tuple[Doubt, ...]]:
    """The slots whose typed text the rules accept, and those that they cannot settle."""
    options, accepted, doubts = board.exercise.options, [], []
    for at, (slot, typed) in enumerate(zip(board.exercise.slots, board.entries, strict=True)):
        if not isinstance(typed, str):
            continue
        expected = options[slot.solution]
        mark = grade(expected, typed)
        is_another = any(grade(other, typed).exact for other in options if other != expected)
        in_words = any(map(str.isalpha, expected)) and any(map(str.isalpha, typed))
        if mark.exact or (mark.verdict is Verdict.RIGHT and not is_another):
            accepted.append(at)
        elif in_words and not is_another:
            doubts.append(Doubt(at, slot.prompt, expected, typed))
    return tuple(accepted), tuple(doubts)


async def mark(doubts: Doubts, bench: Workbench) -> GapMarks:
    def accept(reply: GapMarks) -> GapMarks:
        if len(reply.marks) != len(doubts.gaps):
            raise Invalid(f"Give exactly {len(doubts.gaps)} marks.")
        if not all(0 <= one.accuracy <= 1 for one in reply.marks):
            raise Invalid("Each accuracy must be from 0 to 1.")
        return reply

    data = {}
    for number, gap in enumerate(doubts.gaps, 1):
        data[f"gap {number}"] = f"Line: {gap.line}\nExpected: {gap.expected}"
        data[f"learner's answer {number}"] = gap.typed
    instructions = _INSTRUCTIONS.format(language=language_name(current_language(), ENGLISH))
    prompt = Prompt(instructions, data, GapMarks, TOKENS_A_GAP * len(doubts.gaps))
    try:
        return await ask(Metered(bench), prompt, accept)
    except ModelFailure as failure:
        raise Refusal(failure.cause.value) from None
