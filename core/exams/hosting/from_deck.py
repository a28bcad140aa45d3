"""A group's paper from the cards of a deck."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Workbench
from core.exams.blueprint import Options, Section
from core.exams.hosting.editing import LONGEST_PROMPT
from core.exams.hosting.store import HOSTING
from core.exams.paper import Format, Paper, Question
from core.study.cards.card import Content, Deck
from core.study.cards.selection import Selection, parse_selection
from core.study.cards.store import CARDS, group_decks
from core.study.options.cards import NEIGHBOURS, option_text, options_for
from core.study.people.exams import cue, prompt_for

MOST_TRIED = 400  # cards, since siblings and those with a picture for an answer drop out


def read_cards(typed: str, decks: Sequence[Deck]) -> tuple[str, str]:
    """A selection as a line that names its deck, and so can be stored, and as a label."""
    selection = parse_selection(typed, decks)
    if selection.is_drill:
        raise Refusal(tr("An exam takes a deck, and if you like tag:NAME or a range such as 1-50."))
    name = next((deck.name for deck in decks if deck.id == selection.deck_id), "")
    line = f"{name} {replace(selection, deck_id=None).args}".strip()
    return line, selection.label(decks)


async def deck_paper(
    group_id: int, cards: str, size: int, avoid: Sequence[Question], seed: int, bench: Workbench
) -> Paper:
    """Up to `size` questions on cards drawn at random, each from another note."""
    chance = Random(seed)
    label, deck_ids, card_ids = await bench.read(partial(_candidates, group_id, cards))
    questions: dict[int, Question] = {}
    taken = {cue(question.prompt, question.media) for question in avoid}
    for card_id in chance.sample(card_ids, min(len(card_ids), MOST_TRIED)):
        card = await bench.read(partial(_card, card_id))
        if card is None or card[0] in questions or not _can_be_asked(card[1]):
            continue
        note_id, content = card
        if (asked := cue(prompt_for(content.front), content.front.media)) not in taken:
            others = await bench.read(partial(_neighbours, card_id, deck_ids))
            questions[note_id] = await asyncio.to_thread(_question, content, others, chance)
            taken.add(asked)
        if len(questions) == size:
            break
    if not questions:
        raise Refusal(
            tr(
                "I found no more cards to ask there. An exam needs released cards with an answer "
                "in words, which are in no other open exam."
            )
        )
    return Paper(Options(), (), tuple(questions.values()), practice=True, deck=label)


def _candidates(group_id: int, cards: str, turn: Turn) -> tuple[str, list[int], list[int]]:
    decks = group_decks(turn, group_id)
    selection = parse_selection(cards, decks) if cards else Selection()
    deck_ids = [deck.id for deck in selection.decks(decks)]
    return selection.label(decks), deck_ids, turn.use(HOSTING).card_ids(deck_ids, selection)


def _card(card_id: int, turn: Turn) -> tuple[int, Content] | None:
    return turn.use(HOSTING).card(card_id)


def _neighbours(card_id: int, deck_ids: Sequence[int], turn: Turn) -> list[Content]:
    return turn.use(CARDS).neighbours([card_id], deck_ids, NEIGHBOURS).get(card_id, [])


def _can_be_asked(content: Content) -> bool:
    front = content.front
    is_shown = bool(front.media or front.plain.strip()) and len(prompt_for(front)) <= LONGEST_PROMPT
    return is_shown and bool(option_text(content))


def _question(content: Content, others: Sequence[Content], chance: Random) -> Question:
    """Multiple choice if the deck has fair wrong options, and else a written answer."""
    key, options = options_for(content, others, chance) or (option_text(content), ())
    form = Format.CHOICE if options else Format.SHORT
    front = content.front
    question = Question(Section.RECALL, form, prompt_for(front), key, (), (), options)
    return replace(question, figures=front.figures, media=front.media)
