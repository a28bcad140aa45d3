"""Which of the four recall styles a card is asked in, and which cards make a Combo."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random

import regex

from core.engine.screen import MediaKind
from core.review.store import Traits
from core.study.cards.card import CardKind, Content, DeckOptions, Side
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.ratings import RecallStyle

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
LONG_FOR_COMBO = 400  # characters; two such cards fill a phone
FEWEST_TO_EXPLAIN = 5  # consecutive words
SMALL_DECK = 60
COMMON_TAG = 1 / 3  # a tag on more of the cards than this names the deck, not a topic in it

# A word long enough to carry meaning, or one Han character, which is a word by itself.
_WORD = regex.compile(r"\p{Han}|[^\W\d\p{Han}]{5,}")
_BETWEEN_SENSES = regex.compile(r"[,;/\n、，；]")
_ASIDE = regex.compile(r"\([^()]*\)")
_SPOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,3}|\p{L}[\p{L}\p{M}'’-]*")
_ASKS_WHY = regex.compile(
    r"^(?:why|how (?:do|does|did|is|are|can) (?!you )|explain|describe)", regex.I
)
_FILLER = frozenset(
    {
        "about",
        "after",
        "called",
        "their",
        "there",
        "these",
        "where",
        "which",
        "someone",
        "something",
    }
)
# Nobody recalls the wording of a question, so such a front is never asked for.
_QUESTION = regex.compile(
    r"[?？؟_\n]|(:|…|\.\.\.)$|^(what|who|why|how|which|when|where) \w+ ", regex.I
)


def styles_are_on(deck: DeckOptions, in_review: bool, review_switch: bool) -> bool:
    """Whether recall styles apply.

    The deck's own option holds everywhere. `/review` also needs the learner's setting, and there
    decks from Anki are off by default.
    """
    if not in_review:
        return deck.styles is not False
    return review_switch and (not deck.from_anki if deck.styles is None else deck.styles)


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
    styles = {RecallStyle.QUICK_STRIKE}
    if content.wrong_options:  # its question may make no sense without its options
        return styles
    if _has_something_to_explain(content):
        styles.add(RecallStyle.LECTURE)
    if content.kind is CardKind.BASIC and _can_be_asked_backwards(content):
        styles.add(RecallStyle.PARRY)
    short = len(front.plain + back.plain) <= LONG_FOR_COMBO
    if front.text and back.text and short and not front.media:
        styles.add(RecallStyle.COMBO)
    return styles


def _has_something_to_explain(content: Content) -> bool:
    """A word with its translations, or a bare name or date, leaves nothing to lecture on."""
    if content.kind is CardKind.CLOZE:
        return len(_SPOKEN.findall(content.back.plain)) >= FEWEST_TO_EXPLAIN
    if _ASKS_WHY.search(content.front.plain):
        return True
    senses = _BETWEEN_SENSES.split(_ASIDE.sub("", content.answer))
    return max(len(_SPOKEN.findall(sense)) for sense in senses) >= FEWEST_TO_EXPLAIN


def _can_be_asked_backwards(content: Content) -> bool:
    front, back = content.front.plain.strip(), content.back.plain
    return (
        0 < len(front) <= LONG_FRONT
        and not _QUESTION.search(front)
        and not any(media.kind is MediaKind.PICTURE for media in content.front.media)
        and bool(content.answer)
        and front.casefold() not in back.casefold()
    )


def backwards(content: Content) -> Content:
    """The card with its sides swapped, for a Parry.

    The back's sound may say the front, so it is played with the answer.
    """
    pictures = tuple(media for media in content.back.media if media.kind is MediaKind.PICTURE)
    sounds = tuple(media for media in content.back.media if media not in pictures)
    back = Side(content.front.text, content.front.media + sounds)
    front = Side(content.back.text, pictures)
    return Content(front, back, content.front.plain, content.extra, origin=content.origin)


def relatives(card: Traits, others: Sequence[Traits], deck_size: int) -> list[int]:
    """The ids of the cards of one deck that could join `card` in a Combo, the closest first.

    Cards are related by a shared word or tag, the rarer the closer, and all those of a small deck
    are on one topic. A sibling is the same fact again, so it is left out.
    """
    tagged = Counter(tag for other in others for tag in _tags(other))
    own = _words(card) | {tag for tag in _tags(card) if tagged[tag] <= COMMON_TAG * len(others)}
    shared = {
        other: own & (_words(other) | _tags(other))
        for other in others
        if other.note_id != card.note_id
    }
    spread = Counter(term for terms in shared.values() for term in terms)
    ranked = sorted(
        (-sum(1 / spread[term] for term in terms), abs(other.note_id - card.note_id), other.card_id)
        for other, terms in shared.items()
        if terms or deck_size <= SMALL_DECK
    )
    return [card_id for *_, card_id in ranked]


def _words(card: Traits) -> set[str]:
    return set(_WORD.findall(card.words)) - _FILLER


def _tags(card: Traits) -> set[str]:
    return {f"#{tag}" for tag in card.tags.split()}
