"""The phases of an import in chat."""

from dataclasses import dataclass

from core.engine.screen import Button
from core.engine.wording import Wording
from core.library.importing.jobs import Source
from core.library.importing.report import Preview, Report


@dataclass(frozen=True, slots=True)
class Waiting:
    """For a file or a paste. `last` is the import that can still be undone."""

    group_id: int | None
    last: Report | None


@dataclass(frozen=True, slots=True)
class Examining:
    """The file is being read. If that fails, the `earlier` preview comes back."""

    source: Source
    earlier: "Previewing | None" = None


@dataclass(frozen=True, slots=True)
class Previewing:
    """Nothing is stored yet. `here` is a group that could have the file in the learner's place."""

    source: Source
    preview: Preview
    here: int | None = None


@dataclass(frozen=True, slots=True)
class ChoosingColumn:
    """For the front, and then, with that `front` chosen, for the back."""

    shown: Previewing
    front: int | None = None


@dataclass(frozen=True, slots=True)
class Naming:
    """For a deck's name, typed or chosen among the owner's `decks`."""

    shown: Previewing
    decks: tuple[str, ...]
    page: int = 0


@dataclass(frozen=True, slots=True)
class Storing:
    """The import is running."""

    source: Source
    import_id: int
    progress: str = ""


@dataclass(frozen=True, slots=True)
class Imported:
    """It is stored. `next_steps` lead to what it brought."""

    report: Report
    group_id: int | None
    next_steps: tuple[Button, ...] = ()


@dataclass(frozen=True, slots=True)
class Listing:
    """A page of what was left out."""

    report: Report
    back: Previewing | Imported
    page: int = 0


@dataclass(frozen=True, slots=True)
class Undoing:
    """Asks before an undo that would take `reviews` with it."""

    done: Imported
    reviews: int


@dataclass(frozen=True, slots=True)
class Ended:
    """It failed, was cancelled or was undone, as `outcome` says."""

    outcome: Wording
    is_failure: bool = False


State = (
    Waiting
    | Examining
    | Previewing
    | ChoosingColumn
    | Naming
    | Storing
    | Imported
    | Listing
    | Undoing
    | Ended
)
