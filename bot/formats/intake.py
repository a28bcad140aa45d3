"""Any file that a learner brings, as a deck or a reading."""

import re
from dataclasses import replace
from pathlib import Path, PurePath

from bot.formats.decks.doubts import with_doubts
from bot.formats.decks.reader import is_deck, read_deck
from bot.formats.detect import Format
from bot.formats.encoding import decode_with_notices
from bot.formats.readings.subtitles import is_subtitles
from bot.formats.readings.webpage import is_html
from core.engine.errors import Refusal
from core.engine.text import clean, clip
from core.engine.wording import tr
from core.study.cards.drafts import DeckFile
from core.study.cards.file_layout import Layout, Purpose
from core.study.readings.reading import ReadingFile

MAX_TEXT_MB = 600


def read_file(
    path: Path, found: Format, name: str, layout: Layout, media_dir: Path, *, sample: bool = False
) -> DeckFile | ReadingFile:
    """Read a file of the format `found`. `name` only ever names the deck or the reading.

    A `sample` is enough for a preview: of a scan, it is the first pages only.
    """
    file = _read(path, found, name, layout, media_dir, sample=sample)
    if isinstance(file, ReadingFile):
        return file
    if found is Format.ANKI_PACKAGE:
        return with_doubts(file, layout, None)

    def again(other: Layout) -> DeckFile:
        read = _read(path, found, name, replace(other, purpose=Purpose.DECK), media_dir)
        assert isinstance(read, DeckFile)
        return read

    if not file.notes:
        cause = tr("It has no rows of cards")
        if file.skipped:
            where, reason = file.skipped[0]
            cause = tr("Look at {place}: {reason}", place=where, reason=str(reason).rstrip("."))
        raise Refusal(
            tr(
                "I found no cards in this, so nothing was imported. {cause}. Each card needs a "
                "front and a back, in two columns or with a tab, comma or dash between them.",
                cause=cause,
            )
        )
    return with_doubts(file, layout, again if file.columns else None)


def _read(
    path: Path, found: Format, name: str, layout: Layout, media_dir: Path, *, sample: bool = False
) -> DeckFile | ReadingFile:
    if found is Format.TEXT:
        return _read_text(path, name, layout, media_dir)
    if found is Format.DOCUMENT:
        from bot.formats.decks.word import read_word_list
        from bot.formats.readings.reader import read_reading

        may_be_deck = layout.purpose is not Purpose.READING
        if may_be_deck and (listed := read_word_list(path, _deck_name(name), layout)):
            return listed
        return _as_wanted(read_reading(path, name, media_dir, sample=sample), name, layout)
    if layout.purpose is Purpose.READING:
        raise Refusal(tr("This file holds cards, so it cannot be a reading. Import it as a deck."))
    if found is Format.WORKBOOK:
        from bot.formats.decks.sheets import read_workbook

        return read_workbook(path, _deck_name(name), layout)
    from bot.formats.anki.reader import read_package

    return read_package(path, media_dir)


def _read_text(path: Path, name: str, layout: Layout, media_dir: Path) -> DeckFile | ReadingFile:
    if path.stat().st_size > MAX_TEXT_MB << 20:
        raise Refusal(
            tr(
                "A text file can be up to {most} MB. Nothing was imported. Send it in parts.",
                most=MAX_TEXT_MB,
            )
        )
    content, notices = decode_with_notices(path.read_bytes())
    return _with_notices(_parse_text(content, name, layout, media_dir), notices)


def _parse_text(content: str, name: str, layout: Layout, media_dir: Path) -> DeckFile | ReadingFile:
    if not content.strip():
        raise Refusal(tr("There is no text in this file. Nothing was imported."))
    if not (is_html(content) or is_subtitles(content)):
        wanted = layout.purpose or (Purpose.DECK if is_deck(content) else Purpose.READING)
        if wanted is Purpose.DECK:
            return read_deck(content, _deck_name(name), layout)
    from bot.formats.readings.reader import read_text

    return _as_wanted(read_text(content, name, media_dir), name, layout)


def _as_wanted(reading: ReadingFile, name: str, layout: Layout) -> DeckFile | ReadingFile:
    """The reading, or a deck made from its text if the learner asked for one."""
    if layout.purpose is not Purpose.DECK:
        return reading
    lines = (paragraph.plain for chapter in reading.chapters for paragraph in chapter.paragraphs)
    return _with_notices(read_deck("\n\n".join(lines), _deck_name(name), layout), reading.notices)


def _with_notices(file: DeckFile | ReadingFile, notices: tuple[str, ...]) -> DeckFile | ReadingFile:
    return replace(file, notices=(*notices, *file.notices))


def _deck_name(name: str) -> str:
    """A deck's name from a file's, without a browser's " (1)", so a second download updates it."""
    stem = re.sub(r"(?: ?\(\d+\))?\.[A-Za-z0-9]{1,8}$", "", PurePath(clean(name)).name)
    return clip(stem.replace("_", " "), 100) or tr("Imported")
