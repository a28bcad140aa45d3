"""What the learner is shown of a file before it is stored."""

from itertools import chain, islice

from core.engine.text import clip
from core.library.cards.wording import in_brief
from core.library.importing.planning import Plan
from core.library.importing.preparing import cards_of
from core.library.importing.report import DeckPreview, ReadingPreview, Report
from core.study.cards.card import CardKind, Content, Owner, Side
from core.study.readings.reading import ReadingFile
from core.study.readings.store import Shelf

SAMPLE_CARDS = 3
SAMPLE_CHAPTERS = 5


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


def reading_report(reading: ReadingFile, owner: Owner, shelf: Shelf) -> Report:
    """A reading that the owner has, chapter for chapter, is not added again."""
    outline = [(chapter.title, len(chapter.plain.split())) for chapter in reading.chapters]
    for other in shelf.owned_by([owner]):
        if other.title == reading.title and outline == [
            (entry.title, entry.words) for entry in shelf.contents(other.id)
        ]:
            notices = ("It is in the library already.", *reading.notices)
            return Report(reading.title, duplicates=1, notices=notices)
    return Report(reading.title, chapters=len(reading.chapters), notices=reading.notices)


def reading_preview(reading: ReadingFile, report: Report) -> ReadingPreview:
    titles = tuple(chapter.title for chapter in reading.chapters[:SAMPLE_CHAPTERS])
    words = sum(len(chapter.plain.split()) for chapter in reading.chapters)
    return ReadingPreview(report, titles, len(reading.chapters), words)


def _sample(content: Content) -> tuple[str, str]:
    if content.wrong_options:
        return in_brief(content)
    is_cloze = content.kind is CardKind.CLOZE and content.answer
    return _line(content.front), clip(content.answer, 60) if is_cloze else _line(content.back)


def _line(side: Side) -> str:
    return clip(side.plain, 60) or " ".join(f"[{media.kind}]" for media in side.media[:2])
