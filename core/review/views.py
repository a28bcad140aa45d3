"""The screens of a review."""

from datetime import timedelta
from typing import assert_never

from core.engine.screen import HOME, Ask, Button, Look, Media, Screen, act, go, row, rows
from core.engine.text import (
    Text,
    bold,
    clip,
    count,
    dim,
    duration,
    italic,
    join,
    lines,
    paragraphs,
    text,
)
from core.review.states import (
    Aftermath,
    Asking,
    Correcting,
    Correction,
    Face,
    Judging,
    Overruled,
    Reviewing,
    Sitting,
    Summary,
)
from core.study.answers import CONFIDENCE_LABELS, Confidence, Quality, rating_for
from core.study.cards import CardKind, Content
from core.study.grading import difference
from core.study.schedule import Phase

EXTRA_CARDS = 10
SHORT_EXTRA = 300  # characters of notes that are shown without "More"
SHORT_CORRECTION = 400  # characters that may stand above the next card
SHORT_FRONT = 120  # a longer one keeps its own emphasis rather than be set in bold

UNDONE = dim("↩️ Undone.")
PASSED_OVER = dim("That card was answered or put away elsewhere, so I moved on.")

_SELF_MARKS = {Quality.WRONG: "Missed", Quality.PARTIAL: "Partly"}


def screen(state: Reviewing) -> Screen:
    match state:
        case Asking():
            return _asking(state)
        case Judging():
            return _judging(state)
        case Correcting():
            return _correcting(state)
        case Summary():
            return _summary(state)
        case _:
            assert_never(state)


def shares_a_screen(correction: Correction) -> bool:
    content = correction.face.content
    size = len(content.front.plain + content.back.plain + content.extra.plain)
    has_media = content.front.media or content.back.media or content.extra.media
    return size <= SHORT_CORRECTION and not has_media and not _has_more(content)


def accepted(typed: str) -> Text:
    return dim(f"“{clip(typed, 60)}” counts as right from now on.")


def _asking(state: Asking) -> Screen:
    content = state.face.content
    hint = text("💡 ", content.hint) if state.hinted else None
    first = state.sitting.tally.answers == 0 and content.answer
    how = "Type the answer, or think of it and tap “Show answer”." if first else None
    body = paragraphs(
        _aftermath(state.last),
        lines(_front(content), hint),
        lines(_flags(state.face), _status(state.face, state.sitting), dim(how)),
    )
    hint_button = act("Hint", "hint") if content.hint and not state.hinted else None
    controls = rows(
        row(act("Show answer", "show", Look.PRIMARY), hint_button),
        row(_aftermath_button(state.last)),
        row(_undo(state.sitting), act("Stop", "stop")),
    )
    return Screen(body, controls, Ask() if content.answer else None, content.front.media)


def _judging(state: Judging) -> Screen:
    content = state.face.content
    misses = {} if state.typed else _SELF_MARKS
    waits = [
        *((label, rating_for(quality, None)) for quality, label in misses.items()),
        *((label, rating_for(state.quality, level)) for level, label in CONFIDENCE_LABELS.items()),
    ]
    intervals = (f"{name} {duration(state.waits[rating])}" for name, rating in waits if state.waits)
    verdict = "✅ Perfect!" if state.quality is Quality.PERFECT else "✅ Right"
    body = paragraphs(
        join(": ", (bold(verdict), state.reason)) if state.typed else None,
        _both_sides(content, state.expanded),
        lines("How well did you know it?", dim(" · ".join(intervals))),
    )
    confident = [
        act(label, f"rate:{level}", Look.GOOD if level is Confidence.KNEW else Look.PLAIN)
        for level, label in CONFIDENCE_LABELS.items()
    ]
    controls = rows(
        row(*(act(label, f"rate:{quality}") for quality, label in misses.items())),
        row(*confident),
        row(_more(content, state.expanded), _undo(state.sitting), _edit(state.face)),
    )
    return Screen(body, controls, media=_back_media(content))


def _correcting(state: Correcting) -> Screen:
    content = state.last.face.content
    controls = rows(
        row(act("Next", "next", Look.PRIMARY)),
        row(_aftermath_button(state.last)),
        row(_more(content, state.expanded), _undo(state.sitting), _edit(state.last.face)),
    )
    return Screen(_correction(state.last, state.expanded), controls, media=_back_media(content))


def _summary(state: Summary) -> Screen:
    sitting, tally = state.sitting, state.sitting.tally
    if tally.answers:
        title = "⏸ Review stopped" if state.waiting else "🎉 Review done"
        spent = duration(timedelta(milliseconds=tally.millis))
        figures = (
            f"{count(tally.answers, 'answer')} · {tally.right / tally.answers:.0%} right · {spent}"
        )
    else:
        title, figures = "⏸ Review stopped" if state.waiting else "Nothing is waiting", None
    body = paragraphs(
        _aftermath(state.last),
        lines(
            join(" · ", (bold(title), sitting.label)),
            figures,
            f"🔥 {state.streak}-day streak" if state.streak and tally.answers else None,
        ),
        lines(*_ahead(state)),
        *(offer.text for offer in state.offers),
    )
    onward = act("Continue", "continue", Look.PRIMARY) if state.waiting else None
    held = (state.held_due or state.held_new) and not state.waiting
    controls = rows(
        *(offer.buttons for offer in state.offers),
        row(
            onward,
            act(f"{EXTRA_CARDS} more", "extra") if held else None,
            _aftermath_button(state.last),
        ),
        row(_undo(sitting), HOME),
    )
    return Screen(body, controls)


def _ahead(state: Summary) -> list[str]:
    if state.waiting:
        return [f"{count(state.waiting, 'card')} still waiting."]
    held = [
        count(n, noun)
        for n, noun in ((state.held_due, "review"), (state.held_new, "new card"))
        if n
    ]
    ahead = [f"Today's limit holds back {' and '.join(held)}."] if held else []
    if state.next_step is not None:
        ahead.append(f"A card that you are learning comes back in {duration(state.next_step)}.")
    if state.next_day:
        day, cards = state.next_day
        days = (day - state.sitting.pool.today).days
        when = "tomorrow" if days == 1 else f"in {days} days"
        ahead.append(f"Next: {count(cards, 'review')} {when}.")
    return ahead


def _front(content: Content) -> Text:
    spans = content.front.text
    unmarked = len(content.front.plain) <= SHORT_FRONT and not any(span.style for span in spans)
    return bold(spans) if unmarked else spans


def _both_sides(content: Content, expanded: bool) -> Text:
    extra = content.extra.text if expanded or not _has_more(content) else None
    if content.kind is CardKind.CLOZE:
        return paragraphs(content.back.text, extra)
    back = text("→ ", content.back.text) if content.back.text else None
    return lines(_front(content), back, italic(extra) if not expanded else extra)


def _correction(last: Correction, expanded: bool = False) -> Text:
    content, typed = last.face.content, last.answer.typed
    if last.answer.quality is Quality.PARTIAL:
        yours, right = difference(content.answer, typed)
        heading = join(": ", (bold("🟡 Close"), last.reason))
        marked = lines(text("You: ", yours), text("Answer: ", right))
        same = content.back.plain == content.answer and not content.extra
        return lines(heading, _front(content) if same else _both_sides(content, expanded), marked)
    return lines(text(bold("❌ Not quite. "), f"You said: {typed}"), _both_sides(content, expanded))


def _aftermath(last: Aftermath) -> Text:
    match last:
        case Correction():
            return lines(_correction(last), dim("┄┄┄┄┄┄┄┄┄┄┄┄"))
        case Overruled():
            return dim(f"Counted as right. Accept “{clip(last.typed, 60)}” from now on?")
    return ()


def _aftermath_button(last: Aftermath) -> Button | None:
    match last:
        case Correction():
            return act("I was right", "overrule")
        case Overruled():
            return act("Accept my answer", "accept")
    return None


def _flags(face: Face) -> Text:
    return lines(
        "⚠️ Misconception: you have had this one confidently wrong."
        if face.marks.misconception
        else None,
        "🕳 Knowledge gap: three lucky guesses in a row." if face.marks.gap else None,
    )


def _status(face: Face, sitting: Sitting) -> Text:
    new = "new card" if face.phase is Phase.NEW else None
    left = f"{sitting.left:,} more" if sitting.left else "last card"
    return dim(join(" · ", (clip(face.deck, 40), new, left)))


def _back_media(content: Content) -> tuple[Media, ...]:
    return tuple(dict.fromkeys(content.back.media + content.extra.media))


def _has_more(content: Content) -> bool:
    return len(content.extra.plain) > SHORT_EXTRA


def _more(content: Content, expanded: bool) -> Button | None:
    return act("More", "more") if _has_more(content) and not expanded else None


def _undo(sitting: Sitting) -> Button | None:
    return act("Undo", "undo") if sitting.tally.answers else None


def _edit(face: Face) -> Button:
    return go("Edit", "cards", f"card:{face.card_id}")
