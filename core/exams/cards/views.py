"""The screens of `/make`."""

from core.dialogs.concepts import concept_button
from core.dialogs.confirming import cancel
from core.dialogs.piped import with_released_order
from core.dialogs.waiting import failed, retry, working
from core.engine.screen import HOME, Act, Ask, Look, Screen, act, go, row, rows
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs, quote, text
from core.exams.cards.saving import UNSOURCED
from core.exams.cards.states import (
    Batch,
    Drafting,
    EditingBack,
    EditingFront,
    Inviting,
    Offering,
    Sorted,
    Sorting,
    Stalled,
    State,
)
from core.study.prose.gaps import GAP

HEADING = "✨ Make cards"
LISTED = 15


def view(state: State) -> Screen:
    match state:
        case Inviting():
            return _invitation(state)
        case Drafting(_, note):
            return working("Drafting cards", note, leave=cancel())
        case Stalled(order, reason):
            plain = None if order.by_rule or order.is_topic else act("Draft without it", "by-rule")
            why, again = f"{reason} Nothing was lost.", retry(Act("retry"))
            screen = failed(
                "No cards were drafted", why, again=again, instead=plain, leave=cancel()
            )
            return with_released_order(screen, again, cancel(), plain)
        case Offering(batch):
            return _all(batch)
        case Sorting(batch):
            return _one(batch)
        case EditingFront(batch):
            return _editor("front", batch.drafts[0].front)
        case EditingBack(batch):
            return _editor("back", batch.drafts[0].back)
        case Sorted(deck, kept):
            return _done(deck, kept)


def _invitation(state: Inviting) -> Screen:
    topic = ", or name a topic such as “photosynthesis”" if state.has_model else ""
    body = paragraphs(
        bold(HEADING),
        f"Paste your notes or any text{topic}. I will draft cards for you to keep, edit or drop.",
        None if state.has_model else dim("Lines such as “term: meaning” work best."),
    )
    chapter = go("From a chapter", "make", "page:0") if state.has_readings else None
    return Screen(body, (row(chapter, HOME),), Ask("Paste text", long=True))


def _all(batch: Batch) -> Screen:
    drafts = (
        text(f"{number}. {clip(draft.front, 200)}\n→ ", bold(clip(draft.back, 120)))
        for number, draft in enumerate(batch.drafts[:LISTED], 1)
    )
    more = len(batch.drafts) - LISTED
    body = paragraphs(
        lines(bold(f"✨ {count(len(batch.drafts), 'draft')} for “{batch.deck}”"), _label(batch)),
        *drafts,
        dim(f"…and {more} more.") if more > 0 else None,
    )
    keep, drop = act("Keep all", "keep-all", Look.PRIMARY), act("Drop all", "drop-all")
    return Screen(body, (row(keep, act("One by one", "sort"), drop),))


def _one(batch: Batch) -> Screen:
    draft = batch.drafts[0]
    passage = None if GAP in draft.front else "\n".join(item.text for item in draft.evidence)
    body = paragraphs(
        lines(bold(draft.front), f"→ {draft.back}"),
        quote(passage),
        lines(_label(batch), dim(f"{len(batch.drafts)} to go · {batch.kept} kept")),
    )
    this = row(act("Keep", "keep", Look.PRIMARY), act("Edit", "edit"), act("Drop", "drop"))
    rest = row(act("Keep the rest", "keep-all"), act("Drop the rest", "drop-all"))
    chapter_id = batch.chapter_id if draft.concept else None
    fix = row(concept_button(chapter_id, draft.concept)) if chapter_id else None
    return Screen(body, rows(this, rest if len(batch.drafts) > 1 else None, fix))


def _label(batch: Batch) -> Text:
    return () if batch.sources else dim(f"⚠️ {UNSOURCED}")


def _editor(side: str, current: str) -> Screen:
    body = lines(bold(f"Send a new {side}."), "It now reads:", quote(current))
    return Screen(body, (row(act("Leave as it is", "same")),), Ask(f"New {side}", long=True))


def _done(deck: str, kept: int) -> Screen:
    again = go("Make more", "make")
    if not kept:
        return Screen(text("No cards were added."), (row(again, HOME),))
    review = go("Review", "review", deck if len(deck.encode()) <= 48 else "", Look.PRIMARY)
    return Screen(text(f"✅ Added {count(kept, 'card')} to “{deck}”."), (row(review, again, HOME),))
