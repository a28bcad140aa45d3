"""The screens of a card: the question, the rating, and a correction that stands alone."""

from dataclasses import replace
from typing import NamedTuple

from core.engine.screen import Act, Ask, Button, Look, Screen, act, go, grid, row, rows
from core.engine.text import (
    Text,
    bold,
    clip,
    dim,
    duration,
    join,
    lines,
    paragraphs,
    quote,
    text,
)
from core.engine.wording import phrase, tr, tr_n
from core.review import choosing
from core.review.rating_buttons import choices
from core.review.states import STEPS_COUNTED, Asking, Correcting, Face, Hand, Judging, Sitting
from core.review.typed import gives_up
from core.review.views import game, health, sides
from core.review.views.last_answer import OVERRULE, aftermath_button, last_result, undo_button
from core.study.cards.card import CardKind
from core.study.scheduling.counts import card_counts
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.health_labels import badge, tone
from core.study.scheduling.ratings import Quality, Rating, RecallStyle


class Wording(NamedTuple):
    """What a style says over the question and under the answer, and how it asks for text."""

    task: str
    judge: str
    ask: Ask


_WORDING = {
    RecallStyle.QUICK_STRIKE: Wording("", phrase("How well did you know it?"), Ask()),
    RecallStyle.PARRY: Wording(
        phrase("🔄 Parry: what is on the front?"), phrase("How well did you know it?"), Ask()
    ),
    RecallStyle.LECTURE: Wording(
        phrase("📜 Scholar's Lecture: explain this, typed or aloud."),
        phrase("How was your explanation?"),
        Ask(phrase("Explain"), long=True),
    ),
    RecallStyle.COMBO: Wording(
        phrase("🔗 Combo Attack: recall both. How do they relate?"),
        phrase("How well did you recall and link them?"),
        Ask(phrase("Link them"), long=True),
    ),
}
_PLAIN_TASKS = {
    RecallStyle.PARRY: phrase("What is on the front?"),
    RecallStyle.LECTURE: phrase("Explain this, typed or aloud."),
    RecallStyle.COMBO: phrase("Recall both. How do they relate?"),
}
_SUSPEND, _BURY = act(phrase("Suspend"), "away:suspend"), act(phrase("Bury"), "away:bury")
_STOP = act(phrase("Stop"), "stop")
_WRONG = act(phrase("Count as wrong"), "wrong")
_LONGEST_DECK = 30


def asking(state: Asking) -> Screen:
    sitting, hand = state.sitting, state.hand
    content, wording = hand.face.content, _WORDING[hand.style]
    typable = hand.style.self_rated or bool(content.answer)
    how = tr("Type the answer, or think of it and tap “Show answer”.")
    if letters := choosing.buttons(hand.face):
        how = tr("Pick a letter, or type the answer.")
    body = paragraphs(
        last_result(sitting),
        lines(
            _task(hand, sitting.game),
            join("\n➕\n", (sides.front(face.content) for face in hand.faces)),
            text("💡 ", content.hint) if state.hinted else None,
        ),
        choosing.listed(hand.face),
        lines(
            health.health(hand.face.marks),
            _status(state),
            dim(how) if typable and not sitting.tally.answers else None,
        ),
    )
    hint = act(tr("Hint"), "hint") if content.hint and not state.hinted else None
    controls = rows(
        row(act(tr("Show answer"), "show", Look.PRIMARY), hint),
        row(aftermath_button(sitting)),
        health.leech_buttons(sitting, hand.face),
        row(undo_button(sitting), _STOP),
    )
    ask = wording.ask if typable else None
    return Screen(
        body,
        rows(letters, *controls),
        ask,
        content.front.shown,
        tone(hand.face.marks),
        piped_rows=(*controls, letters) if letters else (),
        listens=True,
    )


def judging(state: Judging) -> Screen:
    hand, offered = state.hand, choices(state)
    intervals = (
        f"{choice.label} {duration(state.waits[choice.rating])}"
        for choice_row in offered
        for choice in choice_row
        if state.waits
    )
    body = paragraphs(
        lines(_heard(state), _verdict(state)),
        *(sides.both_sides(face.content, state.expanded) for face in hand.faces),
        lines(_WORDING[hand.style].judge, dim(" · ".join(intervals))),
    )
    ratings = (
        tuple(
            act(
                each.label,
                f"rate:{each.key}",
                Look.GOOD if each.rating is Rating.GOOD else Look.PLAIN,
            )
            for each in choice_row
        )
        for choice_row in offered
    )
    tools = (*_tools(state.sitting, hand, state.expanded), _SUSPEND, _BURY)
    controls = rows(*ratings, *grid(tools, 4 if len(tools) <= 4 else 3))
    media = sides.back_media(*(face.content for face in hand.faces), expanded=state.expanded)
    screen = Screen(body, controls, media=media, tone=tone(hand.face.marks))
    return (
        replace(screen, hidden=(_WRONG,), piped_answer=Act("wrong")) if state.unmarked else screen
    )


def correcting(state: Correcting) -> Screen:
    sitting, correction = state.sitting, state.correction
    face = correction.hand.face
    body = paragraphs(
        sides.corrected(correction, state.expanded),
        health.announcements(sitting),
        lines(game.last_move(sitting), game.health(sitting.bout.fight) if sitting.bout else None),
    )
    controls = rows(
        row(act(tr("Next"), "next", Look.PRIMARY)),
        row(OVERRULE if correction.answer.typed else None),
        leech := health.leech_buttons(sitting),
        _tools(sitting, correction.hand, state.expanded),
        row(None if leech else _SUSPEND, _BURY),
    )
    media = sides.back_media(face.content, expanded=state.expanded)
    return Screen(body, controls, media=media, tone=tone(face.marks))


def _task(hand: Hand, game: bool) -> Text:
    is_gap = hand.style is RecallStyle.LECTURE and hand.face.content.kind is CardKind.CLOZE
    if not game:
        plainly = tr("Fill the gap and explain it, typed or aloud.")
        return text(plainly if is_gap else _PLAIN_TASKS.get(hand.style))
    if is_gap:
        return text(tr("📜 Scholar's Lecture: fill the gap and explain it, typed or aloud."))
    return text(_WORDING[hand.style].task)


def _heard(state: Judging) -> Text:
    if not state.heard or state.hand.style.self_rated:
        return ()
    differs = state.hand.face.content.answer and not state.typed
    doubt = dim(tr("That does not match the card, but I may have misheard, so you decide."))
    return lines(tr("🎙 I heard “{heard}”.", heard=state.heard), doubt if differs else None)


def _verdict(state: Judging) -> Text:
    if state.unmarked and not gives_up(state.unmarked):
        return lines(
            bold(tr("🤔 I can't tell if that means the same.")),
            tr("You said: {answer}", answer=state.unmarked),
        )
    if not state.typed:
        return ()
    if state.hand.style.self_rated:
        return quote(state.typed)
    verdict = tr("✅ Perfect!") if state.quality is Quality.PERFECT else tr("✅ Right")
    return join(": ", (bold(verdict), state.reason))


def _status(state: Asking) -> Text:
    sitting, face = state.sitting, state.hand.face
    if sitting.bout:
        left = len(sitting.upcoming) + 1
        parts = [
            tr("practice", context="kind of battle")
            if sitting.practice and not sitting.bout.region
            else None,
            tr_n("{n} card left", "{n} cards left", left) if left > 1 else tr("last card"),
            "⏱ " + tr("{amount}s", context="seconds", amount=state.seconds)
            if state.seconds
            else None,
        ]
    else:
        parts = [_deck(face.deck), _left(sitting, face)]
    standing = tr("New card") if face.phase is Phase.NEW else badge(face.marks)
    return dim(join(" · ", (standing, *parts)))


def _deck(title: str) -> str:
    """The last part of a long deck path, which is what tells decks apart."""
    return title if len(title) <= _LONGEST_DECK else clip(title.rpartition(" › ")[2], _LONGEST_DECK)


def _left(sitting: Sitting, face: Face) -> str:
    """The cards left, as in "3 due, 17 new", counting the one being asked."""
    planned = len(sitting.upcoming) + sitting.beyond
    new = min(sitting.new, planned)
    left = {"due": planned - new, "learning": sitting.steps, "new": new}
    left[{Phase.NEW: "new", Phase.REVIEW: "due"}.get(face.phase, "learning")] += 1
    return card_counts(**left, most_learning=STEPS_COUNTED)


def _tools(sitting: Sitting, hand: Hand, expanded: bool) -> tuple[Button, ...]:
    more = not expanded and any(sides.has_more(face.content) for face in hand.faces)
    edit = go(tr("Edit"), "cards", f"card:{hand.face.card_id}")
    passage = (
        act(tr("Passage"), f"passage:{hand.face.card_id}") if hand.face.content.origin else None
    )
    return row(act(tr("More"), "more") if more else None, passage, undo_button(sitting), edit)
