"""Text that answers nothing is never graded: the learner is asked what it is for."""

from dataclasses import dataclass

from core.engine.activity import Activity, Destination, Leave, Move, Stay
from core.engine.inputs import Input, Pressed, Typed
from core.engine.registry import ON_STRAY, Feature, Stray
from core.engine.routing import bounded
from core.engine.screen import HOME, Ask, Look, Screen, act, go, grid, row
from core.engine.text import bold, clip, dim, paragraphs, quote
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.hooks import TEXT_USES

CUT_LENGTH = 3000  # a paste this long was probably cut by the platform, and more is on its way


@dataclass(frozen=True, slots=True)
class Wondering:
    """Asking what stray text is for: the text, its possible uses, and the activity to return to."""

    text: str
    uses: tuple[tuple[str, str], ...]
    unfinished: str


class WhatFor(Activity[Wondering]):
    """Holds stray text until the learner says what to do with it."""

    kind = "stray"
    states = Wondering

    def view(self, state: Wondering) -> Screen:
        more = Ask(tr("Add more"), long=True, many=True) if len(state.text) >= CUT_LENGTH else None
        ungraded = dim(tr("I have not graded it.")) if state.unfinished else None
        body = paragraphs(bold(tr("What is this for?")), quote(clip(state.text, 200)), ungraded)
        back = go(
            clip(tr("Back to {activity}", activity=state.unfinished), 24),
            "resume",
            look=Look.PRIMARY,
        )
        uses = [act(label, f"use:{name}") for name, label in state.uses]
        return Screen(body, (*grid(uses, 2), row(back if state.unfinished else None, HOME)), more)

    def step(self, state: Wondering, given: Input, turn: Turn) -> Move[Wondering]:
        if isinstance(given, Typed):
            seam = "\n\n" if state.text.endswith(tuple('.!?"”。')) else " "
            return Stay(_wondering(bounded(state.text + seam + given.text), turn))
        for use in turn.all(TEXT_USES):
            if given == Pressed("use", use.name):
                return Leave(state, use.use(state.text, turn))
        return Stay(state)


WHAT_FOR = WhatFor()


def _ask(given: Stray, turn: Turn) -> Destination:
    if not isinstance(given, Typed) or (turn.place and turn.place.public):
        return None
    return WHAT_FOR.begin(_wondering(given.text, turn))


def _wondering(typed: str, turn: Turn) -> Wondering:
    uses = tuple((use.name, str(use.label)) for use in turn.all(TEXT_USES) if use.fits(typed))
    unfinished = turn.activities.unfinished(turn.learner_id)
    return Wondering(typed, uses, turn.activities.title(unfinished[0]) if unfinished else "")


FEATURE: Feature = (WHAT_FOR, ON_STRAY.add(_ask))
