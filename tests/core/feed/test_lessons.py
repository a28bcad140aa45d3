from random import Random

from core.engine.text import plain, text
from core.feed import states
from core.feed.concepts import Concept, Form, Quiz
from core.feed.lessons import NEW_A_RUN, Beat, Item, Lesson, arrange, gives_away, room_for_due
from core.feed.sources import decks
from core.study.cards.card import Side
from tests.core.feed.player import RIVERS, chapter, play_to, shelve


def statement(at):
    return f"A term{at} is meaning number {at}."


def some_lessons(chance):
    """Any passage or fact may happen to state another of the run's concepts."""
    new = chance.randint(0, NEW_A_RUN)
    size = new + chance.randint(0, room_for_due(new))

    def aside():
        return statement(chance.randrange(size)) if chance.random() < 0.3 else "More."

    return [
        Lesson(
            Concept(f"term{at}", f"meaning number {at}", related=(f"term{chance.randrange(9)}",)),
            card_id=at,
            quiz=Quiz((), ()),
            content=Side(text(statement(at), " ", aside())) if at < new else Side(),
            fact=text(aside()) if chance.random() < 0.6 else (),
        )
        for at in range(size)
    ]


def test_no_quiz_follows_a_screen_that_shows_its_concept():
    chance, quizzes = Random(15), 0
    for _ in range(400):
        lessons = some_lessons(chance)
        items = arrange(lessons)
        for at, item in enumerate(items):
            (first, *others), before = item.lessons, items[at - 1]
            if item.beat is Beat.SYNTHESIS and others:
                assert lessons[first].concept.is_linked_to(lessons[others[0]].concept)
            if item.beat is Beat.QUIZ and at:
                quizzes += 1
                last = lessons[before.lessons[0]]
                shown = {Beat.CONTENT: last.content.text, Beat.FACT: last.fact}
                assert first not in before.lessons
                assert statement(first) not in plain(shown.get(before.beat, ()))
                taught = {one.lessons[0] for one in items[:at] if one.beat is Beat.CONTENT}
                assert first in taught or not lessons[first].content
    assert quizzes > 1000


async def test_no_exercise_follows_its_passage_or_precedes_its_quiz(ada):
    await shelve(ada, chapter("Water", *RIVERS))
    passed = []
    for _ in range(2):
        await ada.send("/feed")
        passed += await play_to(ada)
    offers = [state for state in passed if isinstance(state, states.Previewing)]
    assert len(offers) >= 2
    for offer in offers:
        items, done = offer.run.brief.items, offer.run.done
        beside = [items[done - 1]] * (items[done - 1].beat is Beat.CONTENT)
        beside += [item for item in items[done : done + 1] if item.beat is Beat.QUIZ]
        assert not {item.lessons[0] for item in beside} & set(offer.placement.exercise.lessons)


async def test_a_turn_builds_options_only_for_the_quiz_that_it_shows(ada, world, monkeypatch):
    await ada.has_cards({f"word {at}": f"meaning {at}" for at in range(10)})
    for _ in range(2):
        await ada.send("/feed")
        await play_to(ada)
    await world.wait(days=900)
    built, options_for = [], decks.options_for
    monkeypatch.setattr(decks, "options_for", lambda *a: built.append(a) or options_for(*a))
    await ada.send("/feed")
    assert len(built) == 1
    answered = [state for state in await play_to(ada) if isinstance(state, states.Answered)]
    assert len(built) == len(answered) == 10
    assert all(len(state.run.lesson.quiz.options) == 4 for state in answered)


def test_a_screen_that_has_a_statement_gives_its_gap_away():
    sparse = Concept("sparse", "A grid is _____ if\n• no row is full.", Form.STATED)
    shown = Side(text("A grid is sparse if no row is full. Others are dense."))
    lessons = [
        Lesson(Concept("dense", "Others are _____.", Form.STATED), 1, Quiz((), ()), shown),
        Lesson(sparse, 2, Quiz((), ())),
    ]
    assert gives_away(Item(Beat.CONTENT, (0,)), 1, lessons)
