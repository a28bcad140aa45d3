"""Which of the four recall styles a card is asked in."""

from collections.abc import Collection, Sequence
from random import Random

import regex

from core.engine.screen import MediaKind
from core.study.cards.card import CardKind, Content, DeckOptions, Side
from core.study.grading.folding import tidy
from core.study.grading.grader import right_answers
from core.study.grading.meanings import stem
from core.study.grading.sentences import content_of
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

_LONGEST_READ = 600

_WORD = regex.compile(r"\p{L}+|\d+")
_BETWEEN_SENSES = regex.compile(r"[,;/\n、，；]")
_ASIDE = regex.compile(r"\([^()]*\)")
_SPOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,3}|\p{L}[\p{L}\p{M}'’-]*")
_ASKS_WHY = regex.compile(
    r"^(?:why|how (?:do|does|did|is|are|can) (?!you )|explain|describe)", regex.I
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
    # A choice may make no sense without its options, nor a listening card without its sound.
    if content.wrong_options or any(each.unseen for each in front.speech):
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
        and not _gives_away(back, front)
    )


def _gives_away(shown: str, answer: str) -> bool:
    """Whether the text has any form of the answer that the grader would take, however inflected."""
    shown = tidy(shown).casefold()
    stems = set(map(_loose_stem, _WORD.findall(shown[:_LONGEST_READ])))
    for form in (answer, *right_answers(answer)):
        words = content_of(_WORD.findall(form.casefold()))
        if form.casefold() in shown or (words and stems.issuperset(map(_loose_stem, words))):
            return True
    return False


def _loose_stem(word: str) -> str:
    """A front may misspell a double letter, as "accomodate" does, where its example does not."""
    return regex.sub(r"(\p{L})\1", r"\1", stem(word))


def backwards(content: Content) -> Content:
    """The card with its sides swapped, for a Parry.

    The back's sound may say the front, so it is played with the answer.
    """
    pictures = tuple(media for media in content.back.media if media.kind is MediaKind.PICTURE)
    sounds = tuple(media for media in content.back.media if media not in pictures)
    back = Side(content.front.text, content.front.media + sounds, content.front.figures)
    front = Side(content.back.text, pictures, content.back.figures)
    answer = content.front.plain
    return Content(front, back, answer, content.extra, origin=content.origin, more=content.more)
