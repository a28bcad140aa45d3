"""The report on a reading, from before an import could upgrade one in place."""

from core.library.importing.editions import earlier_edition
from core.library.importing.previews import edition_report
from core.library.importing.report import Report
from core.study.cards.card import Owner
from core.study.readings.reading import ReadingFile
from core.study.readings.store import Shelf


def reading_report(reading: ReadingFile, owner: Owner, shelf: Shelf) -> Report:
    """What importing a reading would do, given what its owner has."""
    return edition_report(reading, earlier_edition(reading, owner, shelf))
