"""`/forget`: offer an export, ask twice, and delete everything about the learner."""

from dataclasses import dataclass
from enum import StrEnum

from core.admin.store import ERASER
from core.dialogs.confirming import confirm
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Move, Stay
from core.engine.delivery import Delivery, Priority
from core.engine.events import Account, Place
from core.engine.inputs import Input, Pressed, Stopped
from core.engine.registry import Feature
from core.engine.screen import HOME, Look, Screen, act, go, row
from core.engine.text import bold, dim, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import format_list, phrase, tr
from core.engine.work import Task
from core.study.people.learners import LEARNERS


class Stage(StrEnum):
    """How far the learner has come."""

    OFFERED = "offered"
    ASKED = "asked"
    KEPT = "kept"
    DELETING = "deleting"


@dataclass(frozen=True, slots=True)
class Leaving:
    """The state of `/forget`. `platforms` are those of the accounts to be deleted."""

    stage: Stage
    platforms: str


class Forgetting(Activity[Leaving]):
    """The `/forget` conversation."""

    kind = "forget"
    states = Leaving

    def step(self, state: Leaving, given: Input, turn: Turn) -> Move[Leaving]:
        match state.stage, given:
            case Stage.OFFERED, Pressed("on"):
                return Advance(_at(Stage.ASKED, turn))
            case Stage.ASKED, Pressed("delete") if turn.sender:
                _go_on(turn.sender.account, turn)
                return Advance(_at(Stage.DELETING, turn))
            case Stage.OFFERED | Stage.ASKED, Pressed("keep") | Stopped():
                return Advance(_at(Stage.KEPT, turn))
        return Stay(state)

    def view(self, state: Leaving) -> Screen:
        keep = act(tr("Keep my data"), "keep")
        match state.stage:
            case Stage.OFFERED:
                body = paragraphs(
                    bold(tr("Delete everything about you?")),
                    tr(
                        "Your cards, reviews, readings, exams, journal, hero and settings go, "
                        "and so do your answers in groups. "
                        "Decks that you gave to a group stay with it."
                    ),
                    tr("Take a copy first if you may come back. Then send /forget again."),
                )
                export = go(tr("Export first"), "export", "all json", Look.PRIMARY)
                return Screen(body, (row(export), row(keep, act(tr("Delete…"), "on", Look.DANGER))))
            case Stage.ASKED:
                return confirm(
                    tr("This cannot be undone."),
                    tr(
                        "I will delete all that I have about you, from {platforms}.",
                        platforms=state.platforms,
                    ),
                    dim(tr("The host’s backups hold it until they expire.")),
                    yes=act(tr("Delete everything"), "delete"),
                    no=keep,
                )
            case Stage.KEPT:
                return Screen(text(tr("Nothing was deleted.")), (row(HOME),))
            case Stage.DELETING:
                return Screen(
                    text(tr("Deleting. I will tell you when it is all gone.")), (row(HOME),)
                )


def _at(stage: Stage, turn: Turn) -> Leaving:
    accounts = turn.use(LEARNERS).accounts(turn.learner_id)
    return Leaving(stage, format_list(sorted({account.platform.title() for account in accounts})))


def _command(_args: str, turn: Turn) -> Destination:
    return FORGETTING.begin(_at(Stage.OFFERED, turn))


def _go_on(asker: Account, turn: Turn) -> None:
    """Queue the next batch to delete. Each is its own task, so other turns run in between."""
    turn.schedule(ERASE, asker, turn.now, f"forget:{turn.learner_id}")


def _erase(asker: Account, turn: Turn) -> None:
    if not turn.use(ERASER).erase_some(turn.learner_id, turn.now):
        _go_on(asker, turn)
        return
    farewell = text(tr("Done. I have deleted everything about you. Thank you for studying here."))
    screen = Screen(farewell, (row(go(tr("Start afresh"), "start")),))
    turn.send(Delivery(Place.private(asker), screen, Priority.URGENT))


FORGETTING = Forgetting()
ERASE = Task("forget", Account, _erase)
FEATURE: Feature = (
    CommandSpec("forget", _command, phrase("Delete everything about you")),
    FORGETTING,
    ERASE,
)
