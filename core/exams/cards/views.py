"""The screens of `/make`."""

from core.dialogs.concepts import concept_button
from core.dialogs.confirming import cancel
from core.dialogs.piped import with_released_order
from core.dialogs.waiting import failed, retry, working
from core.engine.screen import HOME, Act, Ask, Look, Screen, act, go, row, rows
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, quote, text
from core.engine.wording import phrase, tr, tr_n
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

HEADING = phrase("✨ Make cards")
LISTED = 15


def view(state: State) -> Screen:
    match state:
        case Inviting():
            return _invitation(state)
        case Drafting(_, note):
            return working(tr("Drafting cards"), note or tr("Reading…"), leave=cancel())
        case Stalled(order, reason):
            plain = (
                None if order.by_rule or order.is_topic else act(tr("Draft without it"), "by-rule")
            )
            why, again = f"{reason} {tr('Nothing was lost.')}", retry(Act("retry"))
            screen = failed(
                tr("No cards were drafted"), why, again=again, instead=plain, leave=cancel()
            )
            return with_released_order(screen, again, cancel(), plain)
        case Offering(batch):
            return _all(batch)
        case Sorting(batch):
            return _one(batch)
        case EditingFront(batch):
            return _editor(tr("Send a new front."), tr("New front"), batch.drafts[0].front)
        case EditingBack(batch):
            return _editor(tr("Send a new back."), tr("New back"), batch.drafts[0].back)
        case Sorted(deck, kept):
            return _done(deck, kept)


def _invitation(state: Inviting) -> Screen:
    what = (
        tr("Paste your notes or any text, or name a topic such as “photosynthesis”.")
        if state.has_model
        else tr("Paste your notes or any text.")
    )
    body = paragraphs(
        bold(HEADING),
        f"{what} {tr('I will draft cards for you to keep, edit or drop.')}",
        None if state.has_model else dim(tr("Lines such as “term: meaning” work best.")),
    )
    chapter = go(tr("From a chapter"), "make", "page:0") if state.has_readings else None
    return Screen(body, (row(chapter, HOME),), Ask(tr("Paste text"), long=True))


def _all(batch: Batch) -> Screen:
    drafts = (
        text(f"{number}. {clip(draft.front, 200)}\n→ ", bold(clip(draft.back, 120)))
        for number, draft in enumerate(batch.drafts[:LISTED], 1)
    )
    size, more = len(batch.drafts), len(batch.drafts) - LISTED
    heading = tr_n("✨ {n} draft for “{deck}”", "✨ {n} drafts for “{deck}”", size, deck=batch.deck)
    body = paragraphs(
        lines(bold(heading), _label(batch)),
        *drafts,
        dim(tr("…and {number} more.", number=more)) if more > 0 else None,
    )
    keep, drop = (
        act(tr("Keep all", context="a draft"), "keep-all", Look.PRIMARY),
        act(tr("Drop all"), "drop-all"),
    )
    return Screen(body, (row(keep, act(tr("One by one"), "sort"), drop),))


def _one(batch: Batch) -> Screen:
    draft = batch.drafts[0]
    passage = None if GAP in draft.front else "\n".join(item.text for item in draft.evidence)
    body = paragraphs(
        lines(bold(draft.front), f"→ {draft.back}"),
        quote(passage),
        lines(
            _label(batch),
            dim(tr("{left} to go · {kept} kept", left=len(batch.drafts), kept=batch.kept)),
        ),
    )
    this = row(
        act(tr("Keep", context="a draft"), "keep", Look.PRIMARY),
        act(tr("Edit"), "edit"),
        act(tr("Drop", context="a draft"), "drop"),
    )
    rest = row(act(tr("Keep the rest"), "keep-all"), act(tr("Drop the rest"), "drop-all"))
    chapter_id = batch.chapter_id if draft.concept else None
    fix = row(concept_button(chapter_id, draft.concept)) if chapter_id else None
    return Screen(body, rows(this, rest if len(batch.drafts) > 1 else None, fix))


def _label(batch: Batch) -> Text:
    return () if batch.sources else dim(f"⚠️ {UNSOURCED}")


def _editor(request: str, label: str, current: str) -> Screen:
    body = lines(bold(request), tr("It now reads:"), quote(current))
    return Screen(body, (row(act(tr("Leave as it is"), "same")),), Ask(label, long=True))


def _done(deck: str, kept: int) -> Screen:
    again = go(tr("Make more"), "make")
    if not kept:
        return Screen(text(tr("No cards were added.")), (row(again, HOME),))
    review = go(tr("Review"), "review", deck if len(deck.encode()) <= 48 else "", Look.PRIMARY)
    added = tr_n(
        "✅ Added {n} card to “{deck}”.", "✅ Added {n} cards to “{deck}”.", kept, deck=deck
    )
    return Screen(text(added), (row(review, again, HOME),))
