"""What waits, in what order, under which limits, and how cards are chosen."""

from dataclasses import replace

import pytest

from core.study.cards.card import Content, DeckOptions, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS, DECKS, select
from core.study.people.learners import learner_of, save_settings, streak_of
from core.study.scheduling.queue import plan
from core.study.scheduling.ratings import Answer, Confidence, Quality, rating_for
from core.study.scheduling.recording import record


def numbered(count, prefix="q"):
    return {f"{prefix}{n}": f"a{n}" for n in range(count)}


async def planned(person, line=""):
    return await person.turn(lambda turn: plan(turn, learner_of(turn), select(line, turn)))


async def answer(person, card_id, confidence=Confidence.INSTANT):
    quality = Quality.CORRECT if confidence else Quality.WRONG
    given = Answer(quality, rating_for(quality, confidence), confidence)

    def change(turn):
        return record(
            turn, learner_of(turn), turn.use(CARDS).studied(turn.learner_id, card_id), given
        )

    return await person.turn(change)


async def change_settings(person, **changes):
    await person.turn(
        lambda turn: save_settings(turn, replace(learner_of(turn).settings, **changes))
    )


async def streak(person):
    return (await person.turn(lambda turn: streak_of(turn, learner_of(turn)))).days


async def test_new_cards_come_in_their_sources_order_twenty_a_day(world, ada):
    ids = await ada.has_cards(numbered(15), "Z") + await ada.has_cards(numbered(15), "A")
    assert (await planned(ada)).new == tuple(ids[:20])
    await answer(ada, ids[0])
    assert (await planned(ada)).new == tuple(ids[1:20])
    await world.wait(days=1)
    assert (await planned(ada)).new == tuple(ids[1:21])


async def test_a_parents_own_limit_caps_its_subdecks_and_spares_the_learners(ada):
    own = DeckOptions(new_per_day=3)
    await ada.turn(lambda turn: turn.use(DECKS).ensure(Owner(turn.learner_id), "P", own))
    capped = await ada.has_cards(numbered(200), "P::One")
    await ada.has_cards(numbered(5), "P::Two")
    others = await ada.has_cards(numbered(30), "Other")
    assert (await planned(ada)).new == tuple(capped[:3] + others[:20])


async def test_siblings_are_kept_a_day_apart(world, ada):
    cards = (CardDraft("D", Content.basic("a", "b")), CardDraft("D", Content.basic("b", "a"), 1))
    first, second = await ada.has_notes([NoteDraft(cards)])
    assert (await planned(ada)).cards == (first,)
    await answer(ada, first)
    assert (await planned(ada)).cards == ()
    await world.wait(days=1)
    assert (await planned(ada)).cards == (second,)


async def test_a_knowledge_gap_comes_first_among_due_cards(world, ada):
    plain, guessed = await ada.has_cards(numbered(2))
    await answer(ada, plain)
    await world.wait(days=30)
    await answer(ada, guessed)
    for _ in range(3):
        recorded = await answer(ada, guessed, Confidence.GUESS)
    assert recorded.after.marks.gap
    await world.wait(days=300)
    assert (await planned(ada)).due == (guessed, plain)


@pytest.mark.parametrize(
    ("line", "chosen"),
    [
        ("spanish", [0, 1, 2, 3]),
        ("verbs", [2, 3]),
        ("Spanish › Verbs", [2, 3]),
        ("tag:irregular", [2, 3]),
        ("tag:irr", []),
        ("tag:%", []),
        ("Spanish 2-3", [1, 2]),
        ("1-50", [4]),
        ("missed", [1]),
    ],
)
async def test_cards_are_chosen_by_deck_tag_range_or_misses(ada, line, chosen):
    ids = await ada.has_cards(numbered(2), "Spanish")
    ids += await ada.has_cards(numbered(2), "Spanish::Verbs", tags=("Irregular::past",))
    ids += await ada.has_cards(numbered(1), "1-50")
    if line == "missed":
        await answer(ada, ids[1], None)
    assert (await planned(ada, line)).cards == tuple(ids[n] for n in chosen)


async def test_another_learners_deck_or_card_cannot_be_chosen(world, ada):
    (theirs,) = await world.person("Bo").has_cards({"secret": "word"})
    await ada.has_cards(numbered(1))
    assert (await planned(ada, f"card:{theirs}")).cards == ()
    await ada.send("/review deck:1")
    assert "no longer here" in ada.text


async def test_a_mistyped_or_unclear_deck_name_is_named_as_the_cause(ada):
    for deck in ("French verbs", "French nouns"):
        await ada.has_cards(numbered(1), deck)
    await ada.send("/review french")
    assert "Several decks match" in ada.text
    await ada.send("/review Frensh verbs")
    assert "Did you mean “French verbs”" in ada.text


async def test_a_new_rollover_hour_leaves_past_days_and_the_streak(world, ada):
    await world.wait(hours=14)  # 02:00
    for card in await ada.has_cards(numbered(7)):
        await world.wait(days=1)
        await answer(ada, card)
    await change_settings(ada, rollover=0)
    assert await streak(ada) == 7
    await world.wait(days=1)
    assert await streak(ada) == 7


@pytest.mark.parametrize(
    ("home", "away"),
    [("Pacific/Pago_Pago", "Pacific/Kiritimati"), ("Pacific/Kiritimati", "Pacific/Pago_Pago")],
)
async def test_a_move_across_the_date_line_loses_no_day_and_counts_none_twice(
    world, ada, home, away
):
    await change_settings(ada, zone=home)
    await world.wait(days=2, hours=8)
    cards, days = await ada.has_cards(numbered(5)), []
    for number, card in enumerate(cards):
        if number == 2:
            await change_settings(ada, zone=away)
        days.append((await answer(ada, card)).day)
        assert await streak(ada) == len(set(days))
        await world.wait(days=1)
    assert days == sorted(days)
