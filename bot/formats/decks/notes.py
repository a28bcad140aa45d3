"""Making cards from sides and clozes, the same way for every text format."""

from collections.abc import Callable
from dataclasses import replace

from core.engine.errors import Refusal
from core.engine.text import cut
from core.engine.wording import tr
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.cloze import Cloze
from core.study.cards.drafts import CardDraft
from core.study.cards.expected_answer import gist
from core.study.cards.file_layout import Direction

MAX_CLOZE_CHARS = 2_000_000
_QUESTION_WORDS = 3  # a shorter front may be its own answer, as "hotel" is in many languages


def answered(front: Side, back: Side) -> tuple[Side, str]:
    """The back and its answer. In Anki's "Cards in Plain Text" a back may open with its front."""
    question, whole = front.plain, back.plain
    if whole[:5] != question[:5] or len(question.split()) < _QUESTION_WORDS:
        return back, gist(back.text)
    if whole.startswith(question + "\n"):
        below = whole[len(question) :].lstrip("\n")
        back = replace(back, text=cut(back.text, len(whole) - len(below)))
    elif "\n" in question and whole.startswith(question[: question.index("\n") + 1]):
        return back, ""  # the front again with its blanks filled, which cannot be typed
    return back, gist(back.text)


def two_sided(deck: str, forward: Content, direction: Direction) -> tuple[CardDraft, ...]:
    """A note's cards for `direction`.

    The reverse is always ordinal 1, so a re-import doubles nothing.
    """
    if direction is Direction.FORWARD:
        return (CardDraft(deck, forward),)
    reverse = Content(forward.back, forward.front, gist(forward.front.text), forward.extra)
    if direction is Direction.REVERSED:
        return (CardDraft(deck, reverse, 1),)
    return (
        CardDraft(deck, replace(forward, kind=CardKind.PAIRED)),
        CardDraft(deck, replace(reverse, kind=CardKind.PAIRED), 1),
    )


def clozed(
    deck: str, source: str, render: Callable[[str], Side], extra: Side = Side()
) -> tuple[CardDraft, ...]:
    """The cloze cards of `source`, which is HTML or Markdown. Each gap is marked with `<b>`."""
    cloze = Cloze.parse(source)
    if len(cloze.numbers) * (len(source) + len(extra.plain)) > MAX_CLOZE_CHARS:
        raise Refusal(
            tr(
                "The cards of one cloze text would come to over {most:,} characters. Nothing was "
                "imported. Split that text into smaller ones.",
                most=MAX_CLOZE_CHARS,
            )
        )
    return tuple(
        CardDraft(
            deck,
            Content(
                front=render(cloze.question(number, _bold)),
                back=render(cloze.revealed(number, _bold)),
                answer=", ".join(render(answer).plain for answer in cloze.answers(number)),
                extra=extra,
                kind=CardKind.CLOZE,
            ),
            number - 1,
        )
        for number in cloze.numbers
    )


def _bold(gap: str) -> str:
    return f"<b>{gap}</b>"
