"""The last answer's result and buttons, shown on whichever screen comes next."""

from core.engine.screen import Button, act
from core.engine.text import Text, clip, dim, lines
from core.review.states import Correction, Disputable, Overruled, Sitting
from core.review.views.health import announcements
from core.review.views.sides import corrected

OVERRULE = act("I was right", "overrule")


def aftermath(sitting: Sitting) -> Text:
    match last := sitting.last:
        case Correction():
            return lines(corrected(last), announcements(sitting), dim("┄┄┄┄┄┄┄┄┄┄┄┄"))
        case Overruled():
            offer = f"Counted as right. Accept “{clip(last.typed, 60)}” from now on?"
            return lines(dim(offer), announcements(sitting))
        case Disputable():
            return dim(f"Your last answer, “{clip(last.answer.typed, 40)}”, was not counted right.")
    return announcements(sitting)


def aftermath_button(sitting: Sitting) -> Button | None:
    match sitting.last:
        case Correction() | Disputable():
            return OVERRULE
        case Overruled():
            return act("Accept my answer", "accept")
    return None


def undo_button(sitting: Sitting) -> Button | None:
    return act("Undo", "undo") if sitting.tally.answers else None
