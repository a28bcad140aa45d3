import asyncio
from dataclasses import replace

import pytest

from core.engine.delivery import Later, Obstacle, Refused
from core.engine.events import Outage, Press
from core.engine.screen import Media, MediaKind
from core.engine.text import plain, text
from core.groups.rounds import questions
from core.study.cards.card import Content, Side
from tests.core.groups.scenes import (
    CAPITALS,
    Club,
    country_in,
    letter_in,
    memories_of,
    reviews_of,
    study,
)

AGAIN, HARD, GOOD, EASY = 1, 2, 3, 4


@pytest.fixture
def ann(club):
    return club.member("Ann")


@pytest.fixture
def ben(club):
    return club.member("Ben")


async def ratings(member):
    return [review.rating for review in await reviews_of(member)]


async def test_round_posts_the_first_question_at_once(club, ann):
    await ann.send("/round")
    assert "Question 1 of 10" in club.text
    assert "30 seconds" in club.text
    assert club.channel.labels[:7] == ["A", "B", "C", "D", "Unsure", "Fairly sure", "Certain"]


async def test_an_answer_is_private_and_can_be_changed_until_the_close(world, club, ann):
    await ann.send("/round")
    before = club.text
    await club.answer(ann, right=False, sure="Certain")
    when_wrong = ann.toast
    await club.answer(ann, right=True)
    assert ann.toast[1:] == when_wrong[1:]
    assert club.text == before.replace("0 answered", "1 answered")
    assert await reviews_of(ann) == []
    await world.wait(seconds=30)
    assert await ratings(ann) == [GOOD]
    assert "Ann" not in club.everything


async def test_each_answer_becomes_one_review_in_that_members_schedule(club):
    answers = {
        club.member("Sure"): (True, "Certain"),
        club.member("Bold"): (False, "Certain"),
        club.member("Meek"): (False, None),
        club.member("Lucky"): (True, None),
    }
    silent = club.member("Silent")
    await club.admin.send("/round")
    await club.press(silent, "Certain")
    for member, (right, sure) in answers.items():
        await club.answer(member, right, sure)
    await club.next()
    assert [await ratings(m) for m in (*answers, silent)] == [[GOOD], [AGAIN], [AGAIN], [], []]
    flagged = [sum(row.misconception for row in await memories_of(m)) for m in answers]
    assert flagged == [0, 1, 0, 0]


async def test_an_unsure_right_choice_is_hard_once_the_card_was_studied(club, ann):
    await club.play(1, {ann: (False, None)}, "1-1")
    await club.play(1, {ann: (True, "Unsure")}, "1-1")
    assert await ratings(ann) == [AGAIN, HARD]


async def test_a_press_just_after_the_close_counts_for_nothing(world, club, ann):
    await ann.send("/round")
    question, letter = club.channel.screen, letter_in(club.text, right=False)
    await world.wait(seconds=30)
    await ann.press(letter, on=question)
    assert "did not count" in ann.toast
    await world.wait(seconds=8)
    assert "Question 2" in club.text
    assert ("0 answered" in club.text, await reviews_of(ann)) == (True, [])


async def test_it_closes_early_from_the_second_question_after_ten_seconds(world, club, ann, ben):
    await club.admin.send("/round")
    for member in (ann, ben):
        await club.answer(member, sure="Certain")
    await world.wait(seconds=29)
    assert "✅" not in club.text
    await club.next(2)
    for member in (ann, ben):
        await club.answer(member, sure="Certain")
    await world.wait(seconds=9)
    assert "✅" not in club.text
    await world.wait(seconds=1)
    assert "✅" in club.text
    await club.next()
    await club.answer(ann, sure="Certain")
    await club.answer(ben)
    await world.wait(seconds=12)
    assert "✅" not in club.text
    await club.press(ben, "Unsure")
    assert "✅" in club.text


async def test_the_clock_starts_on_delivery(world, club, ann):
    world.receipts.append(Later(100))
    await ann.send("/round")
    await world.wait(seconds=100)
    await world.wait(seconds=29)
    assert "A" in club.channel.labels
    await world.wait(seconds=1)
    assert "✅" in club.text


@pytest.mark.parametrize("trouble", ["outage", "restart"])
async def test_an_outage_extends_the_question(world, club, ann, trouble):
    await ann.send("/round")
    await world.wait(seconds=20)
    await (world.restart() if trouble == "restart" else world.engine.notify(Outage(club.platform)))
    await world.wait(seconds=10)
    assert "Extended" in club.text
    await club.answer(ann, sure="Certain")
    await world.wait(seconds=30)
    assert await ratings(ann) == [GOOD]


async def test_the_reveal_invites_discussion_when_many_were_certain_and_wrong(club, ann, ben):
    await club.admin.send("/round")
    for sure, invited in (("Certain", True), ("Fairly sure", False)):
        await club.answer(ann, False, "Certain")
        await club.answer(ben, False, sure)
        await club.next()
        assert ("certain and wrong" in club.text) is invited
        assert "██████ 2" in club.text
        await club.next()


async def test_the_end_ranks_by_points_and_names_nobody_for_a_miss(club, ann, ben):
    cy, shy = club.member("Cy"), club.member("Shy")
    await shy.send("/group listed off")
    sure = (True, "Certain")
    await club.play(2, {ben: (True, None), ann: sure, shy: sure, cy: (False, "Certain")})
    assert "🥇 Ann · 6\n🥈 Ben · 2\nand 2 more played" in club.text
    assert "Best calibrated: Ann" in club.text
    assert "France → Paris (1 missed)" in club.text
    assert "Cy" not in club.everything
    assert "Shy" not in club.everything
    assert "0 of 2 right · −12 points" in cy.text
    await cy.press("Review my misses")
    assert "Misconception" in cy.text


async def test_nobody_is_praised_for_a_round_of_misses(club, ann):
    await club.play(1, {ann: (False, None)})
    assert "Ann" not in club.everything


async def test_each_member_reflects_once_and_in_private(club, ann, ben):
    await club.play(1, {ann: (True, "Certain")})
    token = ann.token("Effortless")
    await club.press(ann, "My reflection")
    assert ann.token("Effortless") == token
    await ann.press("Effortless")
    assert "+25 Wisdom XP" in ann.text
    await club.press(ben, "My reflection")
    assert "no answers" in ben.toast


async def test_only_its_starter_and_the_hosts_steer_a_round(club, ann, ben):
    await ann.send("/round")
    for label in ("Next", "Pause", "Skip", "Stop"):
        await club.press(ben, label)
        assert "whoever started" in ben.toast
    await club.press(ann, "Next")
    await club.press(club.admin, "Stop")
    assert "Round over" in club.text


async def test_a_pause_keeps_the_answers_and_the_time_left(world, club, ann):
    await ann.send("/round")
    await club.answer(ann, sure="Certain")
    await world.wait(seconds=12)
    await club.press(ann, "Pause")
    await world.wait(minutes=30)
    await club.press(ann, "Resume")
    await world.wait(seconds=17)
    assert await ratings(ann) == []
    await world.wait(seconds=1)
    assert await ratings(ann) == [GOOD]


@pytest.mark.parametrize("label", ["Skip", "Stop"])
async def test_a_skipped_or_stopped_question_is_no_review(club, ann, label):
    await ann.send("/round")
    await club.answer(ann, right=False)
    await club.press(ann, label)
    assert await reviews_of(ann) == []
    assert "did not count" in plain(club.channel.screens[0].text)
    assert not club.channel.screens[0].rows


async def test_a_round_paced_by_hand_waits_but_not_for_ever(world, club, ann):
    await ann.send("/round manual")
    await club.answer(ann, sure="Certain")
    await world.wait(minutes=90)
    assert "A" in club.channel.labels
    await world.wait(minutes=30)
    assert ("left waiting" in club.text, await ratings(ann)) == (True, [GOOD])


async def test_a_slow_round_waits_its_hours_for_everyone(world, club, ann):
    await ann.send("/round 2 6h")
    assert "Until Monday 18:00 (UTC)" in club.text
    await club.answer(ann, sure="Certain")
    await world.wait(hours=6)
    await world.wait(seconds=8)
    await club.answer(ann, sure="Certain")
    await world.wait(hours=5)
    assert ("Question 2" in club.text, await ratings(ann)) == (True, [GOOD])


async def test_a_round_that_nobody_answers_stops(world, club, ann):
    await ann.send("/round")
    for seconds in (30, 8) * 3:
        await world.wait(seconds=seconds)
    assert "Nobody was answering" in club.text


async def test_a_round_from_the_menu_gathers_in_a_lobby(world, club, ann, ben):
    await ann.send("/group")
    await ann.press("Start a round")
    for _ in range(2):
        await club.press(ben, "Join")
    assert "2 joined" in club.text
    await world.wait(seconds=60)
    assert "Question 1" in club.text


async def test_two_rounds_at_once_are_one(world, club, ann, ben):
    await asyncio.gather(*(member.send("/round", settle=False) for member in (ann, ben)))
    await world.worker.drain()
    assert len(club.channel.screens) == 1
    assert sum("already running" in member.toast for member in (ann, ben)) == 1


async def test_it_asks_what_is_most_due_across_the_members(world, club, ann, ben):
    await club.play(1, {ann: (False, None), ben: (False, None)}, "7-7")
    await ann.send("/group join")
    await study(ann.alone, 3, "1-3")
    await world.wait(hours=1)
    await club.play(2, {ann: (True, None)})
    asked = {plain(screen.text).splitlines()[1] for screen in club.channel.screens[-3:-1]}
    assert asked == {"Hungary", "Norway"}


async def test_weekly_rounds_get_through_the_deck_and_go_over_what_is_due(world, monkeypatch):
    monkeypatch.setattr(questions, "SPARES", -4)  # so few are drawn that all of them are due
    club = Club(world)
    await club.has_cards()
    ann, weeks = club.member("Ann"), []
    for words in ("", "", "", "due", "new"):
        await club.play(4, {ann: (False, None)}, words)
        weeks.append({country_in(plain(one.text)) for one in club.channel.screens[-5:-1]})
        await world.wait(days=7)
    assert [len(week.difference(*weeks[:at])) for at, week in enumerate(weeks)] == [4, 2, 2, 0, 4]


async def test_the_words_after_round_choose_the_cards(chat):
    await chat.has_cards({"Japan": "Tokyo", "Laos": "Vientiane"}, "1984", ("asia",))
    for line, heading in {
        "3": "of 3 · All decks",
        "capitals": "of 10 · Capitals",
        "50 Capitals 2-4": "of 3 · Capitals · cards 2–4",
        "tag:asia": "of 2 · All decks · #asia",
        "1984": "of 2 · 1984",
        "1 1984 45 seconds": "of 1 · 1984",
        "capitals lesson:2": "lessons run from 1 to 1",
        "0": "from 1 to 50 questions",
        "3s": "from 10 seconds",
        "Rivers": "no deck called “Rivers”",
        "Capit 3": "number of questions comes first",
        "tag:nothing": "no cards to ask",
    }.items():
        await chat.admin.send(f"/round {line}")
        assert heading in chat.text
        if "Stop" in chat.channel.labels:
            await chat.press(chat.admin, "Stop")


async def test_a_question_shows_its_picture(world, ann):
    club, flag = Club(world), Media("0" * 64, MediaKind.PICTURE, "flag.png")
    await club.has_cards([Content(Side((), (flag,)), Side(text("Peru")), "Peru")])
    await club.admin.send("/round")
    assert club.channel.screen.media == (flag,)


async def test_typed_answers_go_through_the_grader(club, ann, ben):
    await ann.send("/round typed 1-1")
    others = [club.member("Cy"), club.member("Di")]
    prompt = club.channel.screen.address
    for member, said in zip(
        [ann, ben, *others], ("paris", "my secret", "Lyon", "lyon"), strict=True
    ):
        await member.send(said, prompt=prompt)
        await club.press(member, "Certain")
    await club.press(ann, "Next")
    assert (await ratings(ann), await ratings(ben)) == ([EASY], [AGAIN])
    assert "1 right · 3 wrong\n▫️ 2 said “Lyon”" in club.text
    assert "secret" not in club.everything


async def test_a_typed_round_offers_options_for_an_answer_that_could_be_reworded(world):
    club = Club(world)
    await club.has_cards(
        {
            "osmosis": "Water crosses a membrane towards the saltier side.",
            "mitosis": "One nucleus divides into two that are alike.",
        }
    )
    await club.admin.send("/round typed")
    assert "saltier side" in club.text + "".join(club.channel.labels)
    assert club.channel.screen.ask is None


async def test_a_possible_paraphrase_in_a_round_is_no_review(world):
    club = Club(world)
    await club.has_cards({"aufgeben": "to give up"})
    ann = club.member("Ann")
    await ann.send("/round typed")
    await ann.send("to quit", prompt=club.channel.screen.address)
    await club.press(ann, "Certain")
    await club.press(ann, "Next")
    assert "to give up" in club.everything
    assert await ratings(ann) == []


async def test_a_deck_without_options_is_typed_in_a_private_chat(world):
    chat = Club(world, world.person().place.platform)
    await chat.has_cards({"France": "Paris", "Spain": "Madrid"})
    ann = chat.member("Ann").alone
    await chat.admin.send("/round")
    assert chat.channel.screen.ask is None
    door = ann.token("Answer in private", on=chat.channel.screen)
    await ann.do(Press(door[:-1] + "x"))
    assert "over" in ann.toast
    await ann.do(Press(door))
    for _ in range(2):
        await ann.send(CAPITALS[chat.country])
        await ann.press("Certain")
        await chat.next()
        await ann.send("too late")
        assert "did not count" in ann.text
        await chat.next()
    assert await ratings(ann) == [EASY, EASY]
    assert "2 of 2 right" in ann.text


async def test_a_deck_deleted_during_a_round_ends_it_cleanly(club, ann):
    await club.admin.send("/round")
    question = club.channel.screen
    await club.answer(ann, sure="Certain")
    await club.admin.send("/group delete Capitals sure")
    await club.admin.press("Next", on=question)
    await club.admin.press("Next", on=club.channel.screens[0])
    assert ("Round over" in club.text, await reviews_of(ann)) == (True, [])


async def test_a_question_that_the_platform_rejects_is_skipped(world, club, ann):
    world.receipts.append(Refused(Obstacle.REJECTED))
    await ann.send("/round")
    assert "Question 2" in club.text


async def test_each_topic_has_a_round_of_its_own(world, chat):
    topic = Club(world, chat.platform, world.chat(replace(chat.channel.place, topic="7")))
    await topic.admin.send("/group questions 2")
    await asyncio.gather(*(room.admin.send("/round", settle=False) for room in (chat, topic)))
    await world.worker.drain()
    assert ("1 of 10" in chat.text, "1 of 2" in topic.text) == (True, True)


async def test_the_last_typed_question_promises_no_next(chat):
    channel, host, ada = chat.channel, chat.admin, chat.admin.alone
    await host.send("/round 2 typed")
    await ada.press("Answer in private", on=channel.screen)
    assert "next question" in ada.text
    for _ in range(2):
        await host.press("Next", on=channel.screen)
    await ada.press("Current question")
    assert "Question 2 of 2" in ada.text
    assert "next question" not in ada.text
