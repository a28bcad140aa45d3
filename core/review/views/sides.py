"""A card's own words, and the correction of an answer to it."""

from core.engine.screen import Media
from core.engine.text import Text, bold, italic, join, lines, paragraphs, rich, text
from core.engine.wording import tr
from core.review.states import Correction
from core.study.cards.card import CardKind, Content
from core.study.grading import difference
from core.study.scheduling.ratings import Quality

SHORT_EXTRA = 300  # characters of notes that are shown without "More"
SHORT_CORRECTION = 400  # characters that may stand above the next card
SHORT_FRONT = 120  # a longer one keeps its own emphasis rather than be set in bold


def front(content: Content) -> Text:
    spans = content.front.text
    unmarked = len(content.front.plain) <= SHORT_FRONT and not any(span.style for span in spans)
    return bold(spans) if unmarked else spans


def both_sides(content: Content, expanded: bool) -> Text:
    extra = content.extra.text if expanded or not _has_long_notes(content) else None
    more = content.more.text if expanded else None
    if content.kind is CardKind.CLOZE:
        return paragraphs(content.back.text, extra, more)
    back = text("→ ", content.back.text) if content.back.text else None
    return paragraphs(lines(front(content), back, extra if expanded else italic(extra)), more)


def back_media(*contents: Content, expanded: bool = False) -> tuple[Media, ...]:
    shown = [side for each in contents for side in (each.back, each.extra)]
    shown += [each.more for each in contents if expanded]
    return tuple(dict.fromkeys(media for side in shown for media in side.shown))


def has_more(content: Content) -> bool:
    return bool(content.more) or _has_long_notes(content)


def _has_long_notes(content: Content) -> bool:
    return len(content.extra.plain) > SHORT_EXTRA


def shares_a_screen(correction: Correction) -> bool:
    content = correction.hand.face.content
    size = len(content.front.plain + content.back.plain + content.extra.plain)
    has_media = content.front.shown or back_media(content)
    return size <= SHORT_CORRECTION and not has_media and not has_more(content)


def corrected(last: Correction, expanded: bool = False) -> Text:
    content, typed = last.hand.face.content, last.answer.typed
    sides = both_sides(content, expanded)
    match last.answer.quality:
        case Quality.PARTIAL:
            yours, right = difference(content.answer, typed)
            same = content.back.plain == content.answer and not (content.extra or content.more)
            return lines(
                join(": ", (bold(tr("🟡 Close")), last.reason)),
                front(content) if same else sides,
                rich("You: {answer}", answer=yours),
                rich("Answer: {answer}", answer=right),
            )
        case Quality.TIMEOUT:
            return lines(
                text(bold(tr("⏰ Time's up."), " "), tr("The fight waits for you.")), sides
            )
    return lines(
        text(bold(tr("❌ Not quite."), " "), tr("You said: {answer}", answer=typed)), sides
    )
