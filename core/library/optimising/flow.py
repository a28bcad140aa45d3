"""`/optimise`: fit FSRS to the learner, and keep the result only if it predicts better."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from core.dialogs.confirming import cancel
from core.dialogs.piped import with_released_order
from core.dialogs.settings import SETTINGS_BUTTONS
from core.dialogs.waiting import failed, retry, working
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Leave, Move, Stay
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Stopped
from core.engine.registry import Feature
from core.engine.screen import HOME, Go, Look, Screen, act, go, row
from core.engine.text import bold, clip, dim, lines, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.library.optimising.fits import FIT, MIN_REVIEWS, PARAMETERS, Fit
from core.study.cards.card import Deck, Owner
from core.study.cards.store import DECKS
from core.study.people.learners import learner_of, save_settings

_HEADING = phrase("🎛 Optimise FSRS")
_SETTINGS = go(phrase("Settings"), "settings")
_FITS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Offering:
    """What it will do."""


@dataclass(frozen=True, slots=True)
class Fitting:
    """The job is running."""


@dataclass(frozen=True, slots=True)
class Ended:
    """A line for each fit, or why there was none."""

    outcomes: tuple[str, ...]
    changed: bool = False


State: TypeAlias = Offering | Fitting | Ended


class Optimising(Activity[State]):
    """One trial."""

    kind = "optimise"
    states = State

    def view(self, state: State) -> Screen:
        match state:
            case Offering():
                about = tr(
                    "I fit the schedule to your older reviews, and test it on your newest. "
                    "I keep it only if it predicts those better than the one you have."
                )
                controls = row(act(tr("Optimise"), "fit", Look.PRIMARY), _SETTINGS)
                return Screen(paragraphs(bold(_HEADING), about), (controls,))
            case Fitting():
                return working(tr("Fitting to your reviews"), leave=cancel())
            case Ended(outcomes, changed):
                after = dim(tr("Each card follows from its next review on.")) if changed else None
                return Screen(
                    paragraphs(bold(_HEADING), lines(*outcomes), after), (row(_SETTINGS, HOME),)
                )

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case Offering(), Pressed("fit"):
                turn.start(FIT, turn.learner_id)
                return Advance(Fitting())
            case Fitting(), JobDone():
                return Advance(_adopt(FIT.result(given).fits, turn))
            case Fitting(), JobFailed(_, reason):
                again = retry(Go("optimise"))
                screen = failed(tr("The fit failed"), reason, again=again, instead=_SETTINGS)
                return Leave(Ended((reason,)), with_released_order(screen, _SETTINGS, HOME, again))
            case Fitting(), Pressed("cancel") | Stopped():
                turn.abandon()
                return Advance(Ended((tr("Cancelled. Nothing was changed."),)))
        return Stay(state)


OPTIMISING = Optimising()


def _adopt(fits: tuple[Fit, ...], turn: Turn) -> Ended:
    own = turn.use(DECKS).owned_by(Owner(turn.learner_id))
    outcomes = []
    for fit in sorted(fits, key=lambda fit: (not fit.is_better, -fit.reviews)):
        decks = [deck for deck in own if deck.id in fit.deck_ids]
        if fit.is_better and fit.deck_ids:
            turn.use(PARAMETERS).set_parameters(decks, fit.parameters)
        elif fit.is_better:
            settings = learner_of(turn).settings
            policy = replace(settings.policy, parameters=fit.parameters)
            save_settings(turn, replace(settings, policy=policy))
        subject = f"{_subject(decks)}: " if len(fits) > 1 else ""
        outcomes.append("✅ " * fit.is_better + subject + _outcome(fit))
    return Ended(tuple(outcomes[:_FITS_SHOWN]), any(fit.is_better for fit in fits))


def _subject(decks: list[Deck]) -> str:
    return clip(decks[0].title, 40) if decks else tr("Other decks")


def _outcome(fit: Fit) -> str:
    if not fit.parameters:
        return tr(
            "Too early. I need {least} reviews made a day or more after the one before, and you "
            "have {reviews:,}.",
            least=MIN_REVIEWS,
            reviews=fit.reviews,
        )
    if fit.is_better:
        return tr_n(
            "A fit to {n} review predicts with {gain:.1%} less error, so I now use it.",
            "A fit to {n} reviews predicts with {gain:.1%} less error, so I now use it.",
            fit.reviews,
            gain=fit.gain,
        )
    return tr_n(
        "A fit to {n} review predicts no better, so nothing was changed.",
        "A fit to {n} reviews predicts no better, so nothing was changed.",
        fit.reviews,
    )


def feature(installed: bool) -> Feature:
    """Without the optional library, the command says how to get it."""

    def command(_args: str, _turn: Turn) -> Destination:
        if installed:
            return OPTIMISING.begin(Offering())
        missing = tr("This needs the “optimizer” extra. Ask whoever runs me to install it.")
        return Screen(paragraphs(bold(_HEADING), missing), (row(_SETTINGS, HOME),))

    button = SETTINGS_BUTTONS.add(go(phrase("Optimise"), "optimise"))
    return CommandSpec("optimise", command), OPTIMISING, button
