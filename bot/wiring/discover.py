"""Ready decks, the operator's own, and sending a deck to a friend."""

from functools import partial
from pathlib import Path

from pydantic import field_validator

from bot.settings import Section, Settings, load
from bot.work.operator_decks import OperatorFolder
from core.discover import flow, sending
from core.discover.adding import ADD, add
from core.discover.store import DISCOVERIES, FOLDER
from core.engine.registry import Feature
from storage.features.discover import SqlDiscoveries


class DiscoverSettings(Section):
    """A folder of decks that `/discover` offers before its own."""

    discover_dir: Path | None = None

    @field_validator("discover_dir")
    @classmethod
    def _a_folder(cls, path: Path | None) -> Path | None:
        if path and not (path := path.expanduser().absolute()).is_dir():
            raise ValueError("there is no such folder")
        return path


def wire(settings: Settings) -> Feature:
    folder = OperatorFolder(load(DiscoverSettings).discover_dir, settings.data_dir / "importing")
    return (
        *flow.FEATURE,
        *sending.FEATURE,
        DISCOVERIES.provided_by(SqlDiscoveries),
        FOLDER.provided_by(lambda _sql: folder),
        ADD.run_by(partial(add, folder.read)),
    )
