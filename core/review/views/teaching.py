"""The screen that introduces a new card, and the offer to turn that on."""

from dataclasses import replace

from core.engine.screen import MAX_ROWS, Look, Row, Screen, Select, act, row, rows
from core.engine.text import clip, dim, lines, paragraphs
from core.engine.wording import phrase, tr
from core.review.states import Introducing, Judging, Reviewing, Summary
from core.review.views import health, sides
from core.review.views.last_answer import aftermath_button, last_result, undo_button

_TEACH = act(phrase("Teach me first"), "teach")
_HOW = phrase("I'll ask you this in a moment. “I know this” puts it off for some days.")


def introducing(state: Introducing) -> Screen:
    sitting, content = state.sitting, state.hand.face.content
    first = not sitting.taught
    body = paragraphs(
        last_result(sitting),
        lines(dim(tr("💡 New card")), sides.both_sides(content, state.expanded)),
        dim(_HOW) if first else None,
    )
    more = act(tr("More"), "more") if sides.has_more(content) and not state.expanded else None
    controls = rows(
        row(act(tr("Got it"), "learnt", Look.PRIMARY), act(tr("I know this"), "known")),
        row(aftermath_button(sitting)),
        health.leech_buttons(sitting),
        row(more, undo_button(sitting), act(tr("Stop"), "stop")),
    )
    media = (*content.front.shown, *sides.back_media(content, expanded=state.expanded))
    return Screen(body, controls, media=tuple(dict.fromkeys(media)))


def with_offer(screen: Screen, state: Reviewing) -> Screen:
    """Add the offer of teaching right after the miss that led to it, and at the sitting's end."""
    offer, answers = state.sitting.offer, state.sitting.tally.answers
    if not offer or isinstance(state, Judging):
        return screen
    if answers != offer.after and not isinstance(state, Summary):
        return screen
    question = tr(
        "💡 Is “{deck}” new to you? I can show each card before I ask it.",
        deck=clip(offer.deck, 60),
    )
    return replace(
        screen,
        text=paragraphs(screen.text, question),
        rows=_with_button(screen.rows),
        piped_rows=screen.piped_rows and _with_button(screen.piped_rows),
    )


def _with_button(controls: tuple[Row, ...]) -> tuple[Row, ...]:
    *above, last = controls
    if len(controls) < MAX_ROWS or isinstance(last, Select):
        return (*controls, row(_TEACH))
    return (*above, (*last, _TEACH))
