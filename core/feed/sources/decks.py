"""Takes a run's lessons from a deck, whose cards are the concepts, within the day's limits."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from itertools import islice
from random import Random

from core.engine.text import bold, dim, lines, pages, paragraphs, plain, text
from core.engine.turn import Turn
from core.feed.concepts import Check, Concept
from core.feed.exercises.building import FEWEST_ITEMS
from core.feed.lessons import NEW_A_RUN, RUN_ITEMS, Lesson, quiz_of, room_for_due
from core.feed.outlining.cards import concept_of
from core.feed.outlining.links import CHECKS_KEPT, FEWEST_RIVALS, foundations, linked
from core.feed.outlining.rules import MEANING_CHARS
from core.feed.sources.material import Exhausted, Material, with_standing
from core.feed.store import RUNS
from core.study.cards.card import CardKind, Content, Deck, Side
from core.study.cards.selection import Selection
from core.study.cards.store import CARDS, Studied
from core.study.options.cards import options_for
from core.study.people.learners import learner_of
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import QUEUE, Line, Plan, plan

CARDS_IN_VIEW = 16  # the run's own, and others to draw checks and facts from
NEIGHBOURS = 120  # fewer than in a round, since all of a run's questions are made in one turn
CONTENT_CHARS = 700


def from_deck(deck: Deck, turn: Turn, *, past_limits: bool) -> Material | Exhausted:
    learner = learner_of(turn)
    planned = plan(turn, learner, Selection(deck.id), RUN_ITEMS if past_limits else 0)
    new = planned.new[:NEW_A_RUN]
    steps = [step.card_id for step in turn.use(QUEUE).steps(planned.pool, turn.now, RUN_ITEMS)]
    due = [*steps, *planned.due][: room_for_due(len(new))]
    if not new and not due:
        if planned.limited:
            return Exhausted("You have reached today's limit for this deck.", limited=True)
        return Exhausted("Nothing in it is new or due just now.")
    cards = _in_view([*new, *due], planned, turn)
    concepts = dict(zip(cards, linked([concept_of(c.card) for c in cards.values()]), strict=True))
    others = [card_id for card_id in cards if card_id not in (*new, *due)]
    unseen = [card_id for card_id in others if cards[card_id].memory.schedule.phase is Phase.NEW]
    seen = [card_id for card_id in others if card_id not in unseen]
    due += seen[: max(FEWEST_ITEMS - len(new) - len(due), 0)]  # enough for an exercise
    facts = [concepts[card_id] for card_id in unseen if concepts[card_id].definition]
    near = turn.use(CARDS).neighbours(list(cards), planned.pool.deck_ids, NEIGHBOURS)
    choices = cache(lambda at: _choices(cards[at].card.content, near[at], turn.chance))
    lessons = []
    for place, card_id in enumerate(card_id for card_id in (*new, *due) if card_id in cards):
        studied = cards[card_id]
        content = studied.card.content
        key, rivals = choices(card_id)
        lesson = Lesson(
            concept=concepts[card_id],
            card_id=card_id,
            quiz=quiz_of(content.front, _both_sides(content), key, rivals, turn.chance),
            content=_taught(content) if card_id in new else Side(),
            fact=lines(dim("Still to come in this deck:"), facts.pop(0).statement) if facts else (),
            heading=studied.card.deck.title,
            place=(0, place),
        )
        lessons.append(with_standing(lesson, studied, learner, planned.pool.today))
    first = not turn.use(RUNS).has_run_on(learner.id, deck.id)
    # A check on a card that has a schedule would spoil its next review.
    checks = _checks([*new, *unseen] if first else [], cards, concepts, choices)
    return Material(tuple(lessons), tuple(islice(checks, CHECKS_KEPT)), deck_id=deck.id)


def _in_view(chosen: Sequence[int], planned: Plan, turn: Turn) -> dict[int, Studied]:
    ahead = replace(planned.pool, today=date.max)
    card_ids = dict.fromkeys(chosen)
    for line in (Line.NEW, Line.REVIEW, Line.STEPS):
        if len(card_ids) < CARDS_IN_VIEW:
            queue = turn.use(QUEUE)
            entries = (
                queue.steps(ahead, turn.now + timedelta(days=365), CARDS_IN_VIEW)
                if line is Line.STEPS
                else queue.waiting(ahead, line, ahead.deck_ids, CARDS_IN_VIEW)
            )
            card_ids |= dict.fromkeys(entry.card_id for entry in entries)
    found = (
        turn.use(CARDS).studied(turn.learner_id, one) for one in list(card_ids)[:CARDS_IN_VIEW]
    )
    notes: dict[int, Studied] = {}
    for studied in filter(None, found):  # a sibling would give its card away
        notes.setdefault(studied.card.note_id, studied)
    return {studied.card.id: studied for studied in notes.values()}


def _choices(
    content: Content, near: Sequence[Content], chance: Random
) -> tuple[str, tuple[str, ...]]:
    """The right answer and wrong ones, if they are short enough to choose among."""
    if not 0 < len(content.answer) <= MEANING_CHARS:
        return "", ()
    others = [other for other in near if 0 < len(other.answer) <= MEANING_CHARS]
    key, shown = options_for(content, others, chance, FEWEST_RIVALS) or (content.answer, ())
    return key, tuple(option for option in shown if option != key)


def _checks(
    card_ids: Sequence[int],
    cards: Mapping[int, Studied],
    concepts: Mapping[int, Concept],
    choices: Callable[[int], tuple[str, tuple[str, ...]]],
) -> Iterator[Check]:
    ids = {concepts[at]: at for at in card_ids if at in cards and concepts[at].definition}
    for concept in foundations(list(ids)):
        key, rivals = choices(ids[concept])
        if rivals:
            yield Check(cards[ids[concept]].card.content.front.text, key, rivals, concept.statement)


def _both_sides(content: Content) -> Side:
    """Both sides of a card as one. A cloze gives only its back, which holds its front."""
    front = () if content.kind is CardKind.CLOZE else bold(content.front.text)
    return Side(paragraphs(front, content.back.text), content.back.media)


def _taught(content: Content) -> Side:
    whole = paragraphs(_both_sides(content).text, content.extra.text)
    if len(plain(whole)) > CONTENT_CHARS:
        whole = text(pages(whole, CONTENT_CHARS)[0], " …")
    return Side(whole, tuple(dict.fromkeys((*content.front.media, *content.back.media))))
