from dataclasses import replace
from functools import partial

import pytest
from sqlalchemy import delete, select, update

from core.engine.events import Platform
from core.engine.screen import Media, MediaKind
from core.engine.store import MEDIA
from core.engine.text import plain, text
from core.feed import states
from core.feed.exercises.exercise import Kind
from core.feed.insight import what_works
from core.feed.lessons import Beat
from core.feed.store import RUNS
from core.study.cards.card import Content, Side
from core.study.cards.store import CARDS
from core.study.game.ledger import LEDGER, XpKind
from core.study.people.learners import learner_of, save_settings
from core.study.readings.reading import Paragraph
from core.study.readings.store import SHELF
from core.study.scheduling.ratings import Answer, Rating
from core.study.scheduling.recording import record, take_back
from storage.tables.cards import CARD
from storage.tables.feed import EXERCISE, OUTLINE, PRACTICE
from storage.tables.memory import REVIEW
from storage.tables.readings import CHAPTER, READING
from tests.core.feed.player import RIVERS, STORY, chapter, play_to, shelve, state_of

WORDS = dict(
    zip(
        ["gato", "perro", "pez", "vaca", "oso", "lobo", "rana", "pato"],
        ["cat", "dog", "fish", "cow", "bear", "wolf", "frog", "duck"],
        strict=True,
    )
)


def drawing(name, turn):
    return Media(turn.use(MEDIA).put(name.encode(), turn.now), MediaKind.PICTURE, f"{name}.png")


def beats(passed):
    return [state.run.item.beat for state in passed if isinstance(state, states.Showing)]


async def test_a_run_keeps_the_rhythm_and_ends_with_xp_and_the_reflection(ada):
    await shelve(ada)
    await ada.send("/feed")
    passed = await play_to(ada)
    c, q, f, s = Beat.CONTENT, Beat.QUIZ, Beat.FACT, Beat.SYNTHESIS
    assert beats(passed) == [c, c, q, c, q, s, c, f, c, q, q, s]
    earned = await ada.turn(lambda turn: turn.use(LEDGER).total(turn.learner_id, XpKind.COMBAT))
    assert earned > 0
    assert f"+{earned} XP" in ada.text
    assert "5 new concepts" in ada.text
    assert "Hard-fought" in ada.labels


async def test_a_run_shows_nothing_of_a_hidden_game(ada):
    await shelve(ada)
    await ada.send("/settings game off")
    await ada.send("/feed")
    await play_to(ada)
    assert "XP" not in ada.text
    assert ada.labels == ["Another run", "Switch source", "Home"]


async def test_only_the_first_run_has_a_check_and_a_miss_brings_a_refresher(ada, world):
    await shelve(ada)
    await ada.send("/feed")
    assert "Skip" in ada.labels
    await ada.press("erosion")
    await ada.press("Not sure")
    assert "refresher" in ada.text
    assert "delta: a fan of land" in ada.text
    await ada.press("Next")
    assert RIVERS[0] in ada.text
    assert not await world.rows(select(REVIEW))
    await play_to(ada)
    await ada.press("Another run")
    assert RIVERS[6] in ada.text
    assert len(await world.rows(select(OUTLINE))) == 1


@pytest.mark.parametrize("source", ["reading", "deck"])
async def test_the_check_asks_nothing_that_a_quiz_of_the_run_will(ada, source):
    await (shelve(ada) if source == "reading" else ada.has_cards(WORDS))
    await ada.send("/feed")
    checking = await state_of(ada)
    run = checking.run
    quizzed = [run.lessons[i.lessons[0]].quiz for i in run.brief.items if i.beat is Beat.QUIZ]
    assert checking.probes
    assert not {p.quiz.question for p in checking.probes} & {quiz.question for quiz in quizzed}


@pytest.mark.parametrize("platform", [Platform.TELEGRAM, Platform.DISCORD])
async def test_a_deck_of_pictures_has_them_named_one_at_a_time(world, platform):
    ada = world.person("Ada", platform)
    names = {await ada.turn(partial(drawing, name)): name for name in WORDS}
    await ada.has_cards([Content(Side((), (m,)), Side(text(n)), n) for m, n in names.items()])
    await ada.send("/feed")
    await play_to(ada, states.Working)
    while ada.screen.media:
        [shown] = ada.screen.media
        await ada.press(names[shown])
    await ada.press("Submit")
    assert "Passed · 100%" in ada.text


async def test_due_concepts_are_asked_among_new_ones_and_not_shown_first(ada, world):
    await shelve(ada)
    await ada.send("/feed")
    await play_to(ada)
    await world.wait(days=60)
    await ada.send("/feed")
    shown = [state.run for state in await play_to(ada) if isinstance(state, states.Showing)]
    due = [run.item.beat for run in shown if not run.lesson.content]
    assert [beat for beat in due if beat is not Beat.SYNTHESIS] == [Beat.QUIZ] * 2
    assert "5 new concepts" in ada.text
    assert "2 concepts revisited" in ada.text


async def test_a_concept_is_a_card_that_reads_sensibly_in_review(ada, world):
    await shelve(ada)
    await ada.send("/feed")
    await play_to(ada)
    await world.wait(days=1)
    await ada.send("/review")
    assert "Rivers · Water" in ada.text
    assert "Which term is this?" in ada.text
    await ada.press("Show answer")
    await ada.press("Passage")
    assert RIVERS[0] in ada.text


async def test_concepts_that_a_stopped_run_never_showed_come_next(ada, world):
    await shelve(ada)
    await ada.send("/feed")
    await ada.press("Skip")
    await ada.press("Next")
    await ada.send("/stop")
    assert "1 new concept: spring" in ada.text
    await ada.press("Another run")
    assert "An aquifer is" in ada.text
    assert len(await world.rows(select(CARD))) == 6


async def test_a_subtitles_passage_links_to_its_moment(ada, world):
    timed = (Paragraph(text(line), seconds=65 + 20 * at) for at, line in enumerate(RIVERS))
    await shelve(ada, chapter("Talk", *timed))
    url = "https://youtu.be/abc"
    await world.database.write(lambda sql: sql.run(update(CHAPTER).values(video_url=url)))
    await ada.send("/feed")
    await ada.press("Skip")
    assert ("1:05", f"{url}?t=65") in {(span.text, span.link) for span in ada.screen.text}


async def test_a_typed_synthesis_goes_to_the_journal_and_is_compared(ada):
    await shelve(ada)
    await ada.send("/feed")
    while "Put it together" not in ada.text:
        await play_to(ada, states.Answered)
        await ada.press("Next")
    await ada.send("A spring is where an aquifer leaks.")
    assert "Saved in your journal" in ada.text
    assert "a place where groundwater" in ada.text


async def test_a_story_gets_every_type_in_turn(ada, world):
    await shelve(ada, chapter("The ferry", *STORY))
    for _ in range(3):
        await ada.send("/feed")
        await play_to(ada)
        await world.wait(days=300)
    assert {row.kind for row in await world.rows(select(EXERCISE))} == set(Kind)


async def test_a_decks_own_cards_are_its_concepts_within_the_days_limit(ada, world):
    card_ids = await ada.has_cards(WORDS, deck="Animals")
    await ada.turn(lambda t: save_settings(t, replace(learner_of(t).settings, new_per_day=5)))
    await ada.send("/feed anim")
    await play_to(ada)
    assert {row.card_id for row in await world.rows(select(REVIEW))} == set(card_ids[:5])
    assert len(await world.rows(select(CARD))) == len(WORDS)
    await ada.press("Another run")
    assert "today's limit" in ada.text
    await ada.press("Keep going")
    assert "lobo" in ada.text


async def test_lift_follows_the_first_later_review_and_its_undo(ada, world):
    await shelve(ada)
    await ada.send("/feed")
    await play_to(ada)
    practices = await world.rows(select(PRACTICE))

    def review(turn, card_id, rating):
        studied = turn.use(CARDS).studied(turn.learner_id, card_id)
        return record(turn, learner_of(turn), studied, Answer.imported(rating))

    def known(turn):
        return turn.use(RUNS).evidence(turn.learner_id).usefulness(Kind.MATCHING)

    def review_all(turn):
        return [review(turn, p.card_id, Rating.GOOD if p.kind else Rating.AGAIN) for p in practices]

    await ada.turn(review_all)
    same_day = await ada.turn(known)
    assert (same_day.reviews, same_day.lift, same_day.exercises) == (0, 0, 1)
    await world.wait(days=1)
    recorded = await ada.turn(review_all)
    later = await ada.turn(known)
    assert later.reviews == 4
    assert later.lift > 0
    await ada.turn(lambda turn: [take_back(turn, learner_of(turn), one) for one in recorded])
    assert await ada.turn(known) == same_day


async def test_stats_say_what_works_only_once_there_is_enough(ada, world):
    await ada.has_cards({f"word {at}": f"meaning {at}" for at in range(10)})
    seen = []
    for _ in range(5):
        await ada.send("/feed")
        await play_to(ada)
        seen.append(plain(await ada.turn(what_works)))
        await world.wait(days=3000)
    assert seen[:2] == ["", ""]
    assert "Matching: " in seen[-1]


async def test_several_readings_are_offered_and_a_chapter_can_be_named(ada):
    await shelve(ada, chapter("Preface", *STORY), chapter("Water", *RIVERS))
    await shelve(ada, chapter("The ferry", *STORY), title="Tales")
    await ada.send("/feed")
    await ada.press("📖 Rivers")
    await ada.press("Skip")
    assert ada.text.startswith("Water")
    await ada.send("/feed rivers 0")
    assert ada.text.startswith("Preface")


@pytest.mark.parametrize(
    ("args", "said"),
    [("", "too little in it"), ("moon", "No reading or deck"), ("rivers 9", "chapters 1 to 1")],
)
async def test_what_cannot_be_run_says_why(ada, args, said):
    await shelve(ada, chapter("Note", "Buy milk."))
    await ada.send(f"/feed {args}")
    assert said in ada.text


async def test_nobody_runs_on_anothers_reading_or_deck(ada, world):
    reading_id = await shelve(ada)
    (card_id, *_) = await ada.has_cards(WORDS)
    chapter_id = await ada.turn(lambda turn: turn.use(SHELF).contents(reading_id)[0].id)
    deck_id = await ada.turn(lambda t: t.use(CARDS).studied(t.learner_id, card_id).card.deck.id)
    bo = world.person("Bo")
    for args in (f"reading:{reading_id}", f"chapter:{chapter_id}", f"deck:{deck_id}"):
        await bo.send(f"/feed {args}")
        assert "no longer here" in bo.text
    await bo.send("/feed")
    assert "Import" in bo.labels


async def test_a_run_outlives_its_reading_and_its_cards(ada, world):
    await shelve(ada)
    await ada.send("/feed")
    await world.database.write(lambda sql: [sql.run(delete(one)) for one in (READING, CARD)])
    await play_to(ada)
    assert "Run over" in ada.text


async def test_a_long_chapter_is_analysed_in_a_process_of_its_own(ada, monkeypatch):
    monkeypatch.setattr("bot.wiring.feed.LONG_CHAPTER_WORDS", 10)
    await shelve(ada)
    await ada.send("/feed")
    assert "erosion" in ada.labels
