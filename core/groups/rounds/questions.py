"""Which cards a round asks, and how."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from core.engine.turn import Turn
from core.groups.decks import top_of, tree_ids
from core.groups.roster import ROSTER
from core.groups.rounds.states import Asking, Mix, Question, Round
from core.groups.rounds.store import ANSWERS, QUESTIONS
from core.study.cards.card import Card
from core.study.cards.store import group_decks
from core.study.grading import can_be_settled
from core.study.options.builder import WRONG_OPTIONS
from core.study.options.cards import NEIGHBOURS, option_text, options_for
from core.study.people.exams import GROUP_EXAMS, cue, prompt_for

SPARES = 3  # cards drawn for each question, since siblings and picture answers drop out
MOST_CONSULTED = 40
RECENTLY = timedelta(days=28)


def deal(round_: Round, players: Sequence[int], turn: Turn) -> Round:
    """Draw the cards that the players most need or, with no lobby, the members.

    Some places are kept for cards that no round has asked, or the same few would come each week.
    """
    group_id, wanted = round_.room.group_id, round_.format.questions
    if not players:
        recent = turn.use(ANSWERS).recent_players(group_id, turn.now - RECENTLY, MOST_CONSULTED)
        members = (member.id for member in turn.use(ROSTER).members(group_id))
        players = list(dict.fromkeys([*recent, *members]))
    deck_ids = [deck.id for deck in round_.selection.decks(group_decks(turn, group_id))]
    in_exams = turn.use(GROUP_EXAMS).open_prompts(group_id, turn.now)
    store, limit = turn.use(QUESTIONS), SPARES * wanted + 20 + len(in_exams)
    draw = partial(store.neediest, deck_ids, round_.selection, players[:MOST_CONSULTED], turn.now)
    neediest = draw(limit)
    share = {Mix.MIXED: wanted // 2, Mix.DUE: 0, Mix.NEW: wanted}[round_.mix]
    seen = turn.use(ANSWERS).asked([card.id for card in neediest]) if share else set()
    unasked = _askable((card for card in neediest if card.id not in seen), in_exams)
    if len(unasked) < share and len(neediest) == limit:
        unasked = _askable(draw(limit, unasked=True), in_exams)
    cards = [card.id for card in _askable((*unasked[:share], *neediest), in_exams)]
    asked = turn.chance.sample(cards[:wanted], min(wanted, len(cards)))
    return replace(
        round_,
        cards=(*asked, *cards[wanted:]),
        format=replace(round_.format, questions=len(asked)),
    )


def _askable(cards: Iterable[Card], in_exams: set[str]) -> list[Card]:
    by_note: dict[int, Card] = {}  # a sibling's reveal would give the answer away
    for card in cards:
        if _can_be_asked(card, in_exams):
            by_note.setdefault(card.note_id, card)
    return list(by_note.values())


def _can_be_asked(card: Card, in_exams: set[str]) -> bool:
    front = card.content.front
    return bool(option_text(card.content)) and cue(prompt_for(front), front.media) not in in_exams


def next_question(round_: Round, turn: Turn) -> Asking | None:
    if round_.number >= round_.format.questions:
        return None
    in_exams = turn.use(GROUP_EXAMS).open_prompts(round_.room.group_id, turn.now)
    for at, card_id in enumerate(round_.cards, 1):
        if question := _question(card_id, round_, in_exams, turn):
            moved_on = replace(round_, cards=round_.cards[at:], number=round_.number + 1)
            return Asking(moved_on, question, round_.format.seconds)
    return None


def _question(card_id: int, round_: Round, in_exams: set[str], turn: Turn) -> Question | None:
    """Build a question just before it is asked, so that edits, deletions and new exams count."""
    store = turn.use(QUESTIONS)
    card = store.card(card_id)
    if card is None or not _can_be_asked(card, in_exams):
        return None
    decks = group_decks(turn, round_.room.group_id)
    top, content = top_of(card.deck, decks), card.content
    typable = can_be_settled(content.answer)  # nobody can rate a paraphrase in a round
    if content.wrong_options or not (round_.format.typed and typable):
        others = store.neighbours(card, tree_ids(top, decks), NEIGHBOURS)
        fewest = WRONG_OPTIONS if typable or not content.answer else 1
        if options := options_for(content, others, turn.chance, fewest):
            return Question(card_id, top.id, content, *options)
    return Question(card_id, top.id, content, option_text(content), ()) if typable else None
