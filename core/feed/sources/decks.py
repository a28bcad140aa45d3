"""Takes a run's lessons from a deck, whose cards are the concepts, within the day's limits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import accumulate, islice
from random import Random

from core.engine.text import bold, dim, lines, pages, paragraphs, plain, text
from core.engine.turn import Turn
from core.engine.wording import tr
from core.feed.concepts import Check, Concept
from core.feed.exercises.building import FEWEST_ITEMS
from core.feed.lessons import NEW_A_RUN, RUN_ITEMS, Beat, Lesson, arrange, quiz_of, room_for_due
from core.feed.outlining.cards import concept_of
from core.feed.outlining.links import CHECKS, CHECKS_KEPT, FEWEST_RIVALS, foundations, linked
from core.feed.outlining.rules import MEANING_CHARS
from core.feed.sources.material import Exhausted, Material, with_standing
from core.feed.store import RUNS
from core.study.cards.card import CardKind, Content, Deck, Side
from core.study.cards.selection import Selection
from core.study.cards.store import CARDS, Studied, decks_of
from core.study.options.cards import options_for
from core.study.people.learners import learner_of
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import QUEUE, Line, Plan, plan, pool_of

CARDS_IN_VIEW = 16  # the run's own, and others to draw checks and facts from
NEIGHBOURS = 120  # fewer than in a round, since a run's first turn makes its checks too
CONTENT_CHARS = 700
CHECKED_CHARS = 160  # of all the answers that a run's first turn finds wrong options for


def from_deck(deck: Deck, turn: Turn, *, past_limits: bool) -> Material | Exhausted:
    learner = learner_of(turn)
    planned = plan(turn, learner, Selection(deck.id), RUN_ITEMS if past_limits else 0)
    new = planned.new[:NEW_A_RUN]
    steps = [step.card_id for step in turn.use(QUEUE).steps(planned.pool, turn.now, RUN_ITEMS)]
    due = [*steps, *planned.due][: room_for_due(len(new))]
    if not new and not due:
        if planned.limited or planned.has_claims:
            return Exhausted(tr("You have reached today's limit for this deck."), limited=True)
        return Exhausted(tr("Nothing in it is new or due just now."))
    cards = _in_view([*new, *due], planned, turn)
    concepts = dict(zip(cards, linked([concept_of(c.card) for c in cards.values()]), strict=True))
    others = [card_id for card_id in cards if card_id not in (*new, *due)]
    unseen = [card_id for card_id in others if cards[card_id].memory.schedule.phase is Phase.NEW]
    seen = [card_id for card_id in others if card_id not in unseen]
    due += seen[: max(FEWEST_ITEMS - len(new) - len(due), 0)]  # enough for an exercise
    facts = [concepts[card_id] for card_id in unseen if concepts[card_id].definition]
    lessons = []
    for place, card_id in enumerate(card_id for card_id in (*new, *due) if card_id in cards):
        studied = cards[card_id]
        content = studied.card.content
        lesson = Lesson(
            concept=concepts[card_id],
            card_id=card_id,
            quiz=quiz_of(content.front, _both_sides(content), "", (), turn.chance),
            content=_taught(content) if card_id in new else Side(),
            fact=lines(dim(tr("Still to come in this deck:")), facts.pop(0).statement)
            if facts
            else (),
            heading=studied.card.deck.title,
            place=(0, place),
            options_from=deck.id,
        )
        lessons.append(with_standing(lesson, studied, learner, planned.pool.today))
    first = not turn.use(RUNS).has_run_on(learner.id, deck.id)
    # A check on a card that has a schedule would spoil its next review.
    askable = {concepts[at]: cards[at] for at in (*new, *unseen) if first and at in cards}
    checks = _checks(askable, lessons, planned.pool.deck_ids, turn)
    return Material(tuple(lessons), tuple(islice(checks, CHECKS)), deck_id=deck.id)


def with_options(lesson: Lesson, turn: Turn) -> Lesson:
    """The lesson with options for its quiz. They are costly, so each waits until it is asked."""
    if (studied := turn.use(CARDS).studied(turn.learner_id, lesson.card_id)) is None:
        return lesson
    decks, quiz = decks_of(turn), lesson.quiz
    if lesson.options_from not in {deck.id for deck in decks}:
        return lesson
    pool = pool_of(turn, learner_of(turn), Selection(lesson.options_from), decks)
    if studied.card.content.wrong_options and (
        own := options_for(studied.card.content, (), turn.chance)
    ):
        quiz = replace(quiz, options=own.shown, key=own.shown.index(own.key))
        return replace(lesson, quiz=quiz, options_from=None)
    near = turn.use(CARDS).neighbours([lesson.card_id], pool.deck_ids, NEIGHBOURS)
    key, rivals = _choices(studied.card.content, near[lesson.card_id], turn.chance)
    sides = Side(quiz.question, quiz.media), Side(quiz.answer, quiz.answer_media)
    return replace(lesson, quiz=quiz_of(*sides, key, rivals, turn.chance), options_from=None)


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
    cards: Mapping[Concept, Studied], lessons: Sequence[Lesson], decks: Sequence[int], turn: Turn
) -> Iterator[Check]:
    """Checks on the cards that others build on. Those that the run will quiz come last."""
    quizzed = [lessons[i.lessons[0]].concept for i in arrange(lessons) if i.beat is Beat.QUIZ]
    unquizzed = [one for one in foundations(list(cards)) if one not in quizzed]
    chosen = [one for one in (*unquizzed, *quizzed[::-1]) if one in cards and one.definition]
    lengths = accumulate(len(cards[one].card.content.answer) for one in chosen[:CHECKS_KEPT])
    affordable = max(sum(length <= CHECKED_CHARS for length in lengths), 1)
    asked = {concept: cards[concept].card for concept in chosen[:affordable]}
    near = turn.use(CARDS).neighbours([card.id for card in asked.values()], decks, NEIGHBOURS)
    for concept, card in asked.items():
        key, rivals = _choices(card.content, near[card.id], turn.chance)
        if rivals:
            yield Check(card.content.front.text, key, rivals, concept.statement)


def _both_sides(content: Content) -> Side:
    """Both sides of a card as one. A cloze gives only its back, which holds its front."""
    front = () if content.kind is CardKind.CLOZE else bold(content.front.text)
    figures = content.front.figures + content.back.figures
    return Side(paragraphs(front, content.back.text), content.back.media, figures)


def _taught(content: Content) -> Side:
    whole = paragraphs(_both_sides(content).text, content.extra.text)
    if len(plain(whole)) > CONTENT_CHARS:
        whole = text(pages(whole, CONTENT_CHARS)[0], " …")
    media = tuple(dict.fromkeys((*content.front.media, *content.back.media)))
    return Side(whole, media, Side.joined(content.sides).figures)
