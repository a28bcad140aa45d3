"""The slow parts of an import, and the tidying up after it."""

from dataclasses import dataclass
from datetime import timedelta

from core.engine.turn import Turn
from core.engine.wording import phrase
from core.engine.work import Job, Lane, Task
from core.library.importing.report import Preview, Report
from core.library.importing.store import IMPORTS
from core.library.ownership import may_change
from core.library.readings.replacing import replace_chapters
from core.library.readings.succession import Succession
from core.study.cards.card import Owner
from core.study.cards.file_layout import Layout
from core.study.hooks import AFTER_CALENDAR_CHANGE
from core.study.people.groups import AFTER_NEW_DECKS

UNDO_FOR = timedelta(days=7)
STAGED_FOR = timedelta(hours=3)  # longer than any import may run
HOSTS_ONLY = phrase("Only a host can change the group's cards. Choose another deck name.")


@dataclass(frozen=True, slots=True)
class Source:
    """A file in the media store, how it is to be read, and whom it is for."""

    name: str
    digest: str
    layout: Layout
    group_id: int | None  # None is for the learner
    pasted: bool = False


@dataclass(frozen=True, slots=True)
class Order:
    """An import that was asked for."""

    source: Source
    import_id: int


@dataclass(frozen=True, slots=True)
class Upgrade:
    """A better edition of a stored reading, ready to take its place. Its pictures are stored."""

    report: Report
    plan: Succession


EXAMINE: Job[Source, Preview] = Job("import.examine", Lane.PREVIEWS, Source, Preview)
STORE = Job("import.store", Lane.FILES, Order, Report)


def owner_of(group_id: int | None, turn: Turn) -> Owner:
    return Owner(group_id=group_id) if group_id else Owner(turn.learner_id)


def may_update_cards(source: Source, turn: Turn) -> bool:
    """Asked as the job runs, since the cards or the rights may have changed since the preview.

    Only an anonymous admin imports with no learner.
    """
    return turn.acting_for is None or may_change(owner_of(source.group_id, turn), turn)


def apply_upgrade(upgrade: Upgrade, import_id: int, turn: Turn) -> Report:
    turn.use(IMPORTS).finish(import_id, upgrade.report, turn.now)
    replace_chapters(upgrade.plan, turn)
    return upgrade.report


def announce(report: Report, group_id: int | None, turn: Turn) -> None:
    """Tell the features that follow an import. It is safe to repeat."""
    if group_id:
        for tell in turn.all(AFTER_NEW_DECKS):
            tell(group_id, turn)
    elif report.restored:  # its settings and reminders are now the learner's
        for follow in turn.all(AFTER_CALENDAR_CHANGE):
            follow(turn)


def sweep_soon(turn: Turn) -> None:
    turn.schedule(SWEEP, 0, turn.now, key=SWEEP.name)


def tidy(turn: Turn) -> None:
    turn.use(IMPORTS).expire(turn.now - STAGED_FOR, turn.now - UNDO_FOR)
    _sweep(0, turn)


def _sweep(_nothing: int, turn: Turn) -> None:
    """One batch a turn, so that presses get in between."""
    if turn.use(IMPORTS).sweep():
        sweep_soon(turn)


SWEEP: Task[int] = Task("import.sweep", int, _sweep)
