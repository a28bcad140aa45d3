"""What the learner is shown of a file before it is stored."""

from dataclasses import replace
from itertools import chain, islice

from core.engine.screen import MediaKind
from core.engine.text import clip
from core.engine.wording import phrase
from core.library.cards.wording import in_brief
from core.library.importing.editions import Edition
from core.library.importing.planning import Plan
from core.library.importing.preparing import cards_of
from core.library.importing.report import DeckPreview, ReadingPreview, Report
from core.study.cards.card import CardKind, Content, Side
from core.study.readings.reading import ReadingFile

SAMPLE_CARDS = 3
SAMPLE_CHAPTERS = 5

_SAME = phrase("It is in the library already.")
_HOSTS_UPGRADE = phrase("It is in the library already. Only a host can upgrade it.")
_MEDIA = {
    MediaKind.PICTURE: phrase("[picture]"),
    MediaKind.SOUND: phrase("[sound]"),
    MediaKind.VIDEO: phrase("[video]"),
    MediaKind.FILE: phrase("[file]"),
}
_UPGRADE = phrase(
    "The copy in the library is upgraded in place: its text and chapters are replaced, for good. "
    "Cards, reviews, places, papers and feed progress are kept."
)


def deck_preview(plan: Plan, *, readable: bool) -> DeckPreview:
    """Updated and new cards are shown first, since they are what the import is for."""
    updated = (c.after.content for c in plan.cards if c.after.content != c.before.content)
    added = (card for addition in plan.additions for card in addition.note.cards)
    usable = (card.content for card in chain(added, cards_of(plan.file)) if not card.unusable)
    samples = dict.fromkeys(map(_sample, islice(chain(updated, usable), 2 * SAMPLE_CARDS)))
    contents = (card.content for card in cards_of(plan.file))
    two_sided = (one.kind is not CardKind.CLOZE and not one.wrong_options for one in contents)
    return DeckPreview(
        report=plan.report.for_chat(),
        samples=tuple(samples)[:SAMPLE_CARDS],
        columns=plan.file.columns,
        turnable=plan.file.turnable and any(two_sided),
        readable=readable,
    )


def edition_report(
    reading: ReadingFile, earlier: Edition | None, *, may_update: bool = True
) -> Report:
    """A reading that the owner has is upgraded in place, or left alone if it is the same."""
    pictures = len({one.digest for chapter in reading.chapters for one in chapter.pictures})
    new = Report(reading.title, media=pictures, chapters=len(reading.chapters))
    if earlier is None:
        return replace(new, notices=reading.notices)
    title = earlier.reading.title
    if earlier.is_same or not may_update:
        notice = _SAME if earlier.is_same else _HOSTS_UPGRADE
        return Report(title, duplicates=1, notices=(notice, *reading.notices))
    notices = (_UPGRADE, *reading.notices)
    return replace(new, title=title, notices=notices, reading_id=earlier.reading.id, upgrades=True)


def reading_preview(reading: ReadingFile, report: Report) -> ReadingPreview:
    titles = tuple(chapter.title for chapter in reading.chapters[:SAMPLE_CHAPTERS])
    words = sum(chapter.words for chapter in reading.chapters)
    return ReadingPreview(report, titles, len(reading.chapters), words)


def _sample(content: Content) -> tuple[str, str]:
    if content.wrong_options:
        return in_brief(content)
    is_cloze = content.kind is CardKind.CLOZE and content.answer
    return _line(content.front), clip(content.answer, 60) if is_cloze else _line(content.back)


def _line(side: Side) -> str:
    return clip(side.plain, 60) or " ".join(str(_MEDIA[media.kind]) for media in side.media[:2])
