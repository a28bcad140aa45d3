"""Which of the four recall styles a card is asked in, and which cards make a Combo."""

from collections.abc import Collection, Iterable, Sequence
from random import Random

import regex

from core.engine.screen import MediaKind
from core.study.answers import RecallStyle
from core.study.cards import Card, CardKind, Content
from core.study.schedule import Phase

WEIGHTS = {
    RecallStyle.QUICK_STRIKE: 40,
    RecallStyle.PARRY: 25,
    RecallStyle.LECTURE: 20,
    RecallStyle.COMBO: 15,
}
STYLES_BY_PHASE = {
    Phase.NEW: (RecallStyle.QUICK_STRIKE,),
    Phase.RELEARNING: (RecallStyle.QUICK_STRIKE,),
    Phase.LEARNING: (RecallStyle.QUICK_STRIKE, RecallStyle.PARRY),
    Phase.REVIEW: tuple(WEIGHTS),
}
RECENT_USE_WEIGHT = 0.5
LONGEST_RUN = 3
LONG_FRONT = 40

# A word long enough to carry meaning, or one Han character, which is a word by itself.
_TERM = regex.compile(r"\p{Han}|[^\W\d\p{Han}]{5,}")
_FILLER = frozenset({"about", "after", "called", "their", "there", "these", "where", "which"})


def choose_style(
    phase: Phase,
    fitting: Collection[RecallStyle],
    used_on_card: Sequence[RecallStyle],
    used_in_sitting: Sequence[RecallStyle],
    chance: Random,
) -> RecallStyle:
    """Draw among the styles that the card's phase allows and that are `fitting` for it."""
    styles = [style for style in STYLES_BY_PHASE[phase] if style in fitting]
    run = used_in_sitting[-LONGEST_RUN:]
    styles = [style for style in styles if run.count(style) < LONGEST_RUN] or styles
    weights = [WEIGHTS[style] * RECENT_USE_WEIGHT ** used_on_card.count(style) for style in styles]
    return chance.choices(styles, weights)[0]


def fitting_styles(content: Content) -> set[RecallStyle]:
    """The styles that make sense for a card. A Combo also needs a partner."""
    front, back = content.front, content.back
    styles = {RecallStyle.QUICK_STRIKE, RecallStyle.LECTURE}
    if content.kind is CardKind.BASIC and _can_be_asked_backwards(content):
        styles.add(RecallStyle.PARRY)
    if front.text and back.text and not front.media:
        styles.add(RecallStyle.COMBO)
    return styles


def _can_be_asked_backwards(content: Content) -> bool:
    front, back = content.front.plain.strip(), content.back.plain
    return (
        0 < len(front) <= LONG_FRONT
        and "\n" not in front
        and not front.endswith(
            ("?", "？", "؟", ":", "…", "...")
        )  # nobody recalls a question's wording
        and "__" not in front
        and not any(media.kind is MediaKind.PICTURE for media in content.front.media)
        and bool(content.answer)
        and front.casefold() not in back.casefold()
    )


def partner_for(card: Card, others: Iterable[Card]) -> Card | None:
    """The card of the same deck that shares the most words with this one, if any shares one.

    A sibling is left out, since it is the same fact again.
    """
    terms = _terms(card.content)
    shared = [
        (len(terms & _terms(other.content)), -other.id, other)
        for other in others
        if other.deck.id == card.deck.id
        and other.note_id != card.note_id
        and RecallStyle.COMBO in fitting_styles(other.content)
    ]
    best = max(shared, default=None)
    return best[2] if best and best[0] else None


def _terms(content: Content) -> set[str]:
    return set(_TERM.findall(f"{content.front.plain} {content.back.plain}".casefold())) - _FILLER
