"""The last answer's result and buttons, shown on whichever screen comes next."""

from core.engine.screen import Button, act
from core.engine.text import Text, clip, dim, lines
from core.engine.wording import phrase, tr
from core.review.states import Correction, Disputable, Overruled, Sitting
from core.review.views import game
from core.review.views.health import announcements
from core.review.views.sides import corrected

OVERRULE = act(phrase("I was right"), "overrule")
_RULE = dim("┄┄┄┄┄┄┄┄┄┄┄┄")


def last_result(sitting: Sitting) -> Text:
    """All that stands above the next card: what the last answer did, and both sides' HP."""
    is_corrected = isinstance(sitting.last, Correction)
    return lines(
        _about_the_answer(sitting),
        game.last_move(sitting),
        announcements(sitting),
        game.health(sitting.bout.fight) if sitting.bout else None,
        _RULE if is_corrected else None,
    )


def aftermath(sitting: Sitting) -> Text:
    """The same for the end of a sitting, without the blow and the HP."""
    rule = _RULE if isinstance(sitting.last, Correction) else None
    return lines(_about_the_answer(sitting), announcements(sitting), rule)


def _about_the_answer(sitting: Sitting) -> Text:
    match last := sitting.last:
        case Correction():
            return corrected(last)
        case Overruled():
            return dim(
                tr("Counted as right. Accept “{typed}” from now on?", typed=clip(last.typed, 60))
            )
        case Disputable():
            return dim(
                tr(
                    "Your last answer, “{typed}”, was not counted right.",
                    typed=clip(last.answer.typed, 40),
                )
            )
    return ()


def aftermath_button(sitting: Sitting) -> Button | None:
    match sitting.last:
        case Correction() | Disputable():
            return OVERRULE
        case Overruled():
            return act(tr("Accept my answer"), "accept")
    return None


def undo_button(sitting: Sitting) -> Button | None:
    return act(tr("Undo"), "undo") if sitting.tally.answers or sitting.put_away else None
