"""Waiting for a job, and going on when it fails.

An activity starts the job and advances to a phase whose view is `working`. `JobFailed` then leads
to `failed` or, where the screen that started the job can start it again, back to that screen under
a note. `Lookup` does all this for a job that only reads.
"""

from collections.abc import Callable
from typing import Generic, TypeVar

from core.engine.activity import Advance, Leave, Move, Stay
from core.engine.inputs import Input, JobDone, JobFailed
from core.engine.screen import HOME, Act, Ask, Button, Go, Look, Screen, Tone, row, rows
from core.engine.text import Part, bold, lines, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Job, Workbench

Q = TypeVar("Q")
R = TypeVar("R")
W = TypeVar("W")


def working(
    what: str,
    *details: Part,
    instead: Button | None = None,
    leave: Button = HOME,
    ask: Ask | None = None,
) -> Screen:
    """`what` is as in "Writing your file". `instead` is a way that needs no waiting."""
    return Screen(lines(bold(f"⏳ {what}…"), *details), rows(row(instead), row(leave)), ask)


def failed(
    what: str, *details: Part, again: Button, instead: Button | None = None, leave: Button = HOME
) -> Screen:
    """`what` is as in "The export failed". The details say why, and what was not lost."""
    body = paragraphs(bold(f"⚠️ {what}"), *details)
    return Screen(body, (row(again, instead), row(leave)), tone=Tone.YELLOW)


def retry(action: Act | Go) -> Button:
    return Button(phrase("Retry"), action, Look.PRIMARY)


class Lookup(Generic[Q, R, W]):
    """A question that is answered within the turn, or by a job where that would delay others.

    `phase` is the activity's phase while it waits, and `again` the command that Retry runs.
    The feature lists `runner` among its parts.
    """

    def __init__(
        self,
        job: Job[Q, R],
        find: Callable[[Q, Turn], R],
        is_slow: Callable[[Turn], bool],
        phase: W,
        again: Go,
    ) -> None:
        self._job, self._find, self._is_slow = job, find, is_slow
        self._phase, self._again = phase, again
        self.runner = job.run_by(self._run)

    def ask(self, question: Q, turn: Turn) -> R | W:
        if not self._is_slow(turn):
            return self._find(question, turn)
        turn.start(self._job, question)
        return self._phase

    def step(self, given: Input, turn: Turn) -> Move[R | W]:
        """The activity's step while it waits."""
        match given:
            case JobDone():
                return Advance(self._job.result(given))
            case JobFailed(_, reason):
                return Leave(self._phase, not_loaded(reason, self._again))
        return Stay(self._phase)

    async def _run(self, question: Q, bench: Workbench) -> R:
        return await bench.read(lambda turn: self._find(question, turn))


def not_loaded(reason: str, again: Act | Go, leave: Button = HOME) -> Screen:
    """The failure of a job that only reads."""
    button = retry(again).renamed_from("Try again")
    return failed(tr("That could not be loaded"), reason, again=button, leave=leave)
