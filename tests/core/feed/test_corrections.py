from core.feed import states
from core.study.cards.card import Owner
from core.study.cards.store import CARDS
from core.study.people.groups import GROUPS, group_here
from core.study.readings.reading import ReadingFile
from core.study.readings.store import SHELF
from tests.core.feed.player import RIVERS, STORY, chapter, play_to, shelve, state_of
from tests.core.groups.scenes import Club


async def at_first_concept(person, *chapters):
    await shelve(person, *chapters)
    await person.send("/feed")
    await play_to(person, states.Showing)
    return (await state_of(person)).run.lesson


async def card_of(person, lesson):
    return await person.turn(lambda t: t.use(CARDS).studied(t.learner_id, lesson.card_id))


async def the_rest(person):
    """All that is shown until the reading has nothing new."""
    start = len(person.chat.screens) - 1
    for _ in range(3):
        await play_to(person)
        await person.send("/feed")
        if "Switch source" in person.labels:
            break
    screens = person.chat.screens[start:]
    return " ".join(f"{screen.text} {[b.label for b in screen.buttons()]}" for screen in screens)


async def test_a_dropped_concept_leaves_the_run_the_options_and_the_reviews(ada):
    lesson = await at_first_concept(ada)
    for label in ("Fix concept", "Drop it", "Back"):
        await ada.press(label)
    assert "An aquifer is" in ada.text
    assert (await card_of(ada, lesson)).memory.suspended
    assert "spring" not in await the_rest(ada)


async def test_a_concept_that_is_brought_back_is_reviewed_again(ada):
    lesson = await at_first_concept(ada)
    for label in ("Fix concept", "Drop it", "Bring it back", "Back"):
        await ada.press(label)
    assert "A spring is" in ada.text
    assert not (await card_of(ada, lesson)).memory.suspended


async def test_a_correction_shows_in_the_run_and_on_the_same_card(ada):
    lesson = await at_first_concept(ada)
    await ada.press("Fix concept")
    for label, words in (("Edit definition", "where water wells up"), ("Edit term", "fount")):
        await ada.press(label)
        await ada.send(words)
    await ada.press("Back")
    assert "fount: where water wells up" in ada.text
    content = (await card_of(ada, lesson)).card.content
    assert content.answer == "fount"
    assert "where water wells up" in content.front.plain
    await ada.press("Next")
    assert "groundwater" not in await the_rest(ada)


async def test_a_moment_of_a_story_can_be_dropped_too(ada):
    lesson = await at_first_concept(ada, chapter("The ferry", *STORY))
    for label in ("Fix concept", "Drop it", "Back"):
        await ada.press(label)
    assert (await state_of(ada)).run.lesson != lesson
    assert (await card_of(ada, lesson)).memory.suspended


async def test_a_hosts_drop_reaches_every_members_card(world):
    club = Club(world)
    host, member = club.admin, club.member("Max")
    group = await host.turn(group_here)
    for person in (host, member):
        await person.turn(lambda turn: turn.use(GROUPS).join(group.id, turn.learner_id, turn.now))
    await host.send("/group")
    reading = ReadingFile("Rivers", (chapter("Water", *RIVERS),), "en")
    await host.turn(lambda turn: turn.use(SHELF).add(Owner(group_id=group.id), reading, turn.now))
    for person in (member.alone, host.alone):
        await person.send("/feed")
        await play_to(person, states.Showing)
    lesson = (await state_of(member.alone)).run.lesson
    await host.alone.press("Fix concept")
    await host.alone.press("Drop it")
    assert (await card_of(member.alone, lesson)).memory.suspended
    await member.alone.send("/feed")
    assert "An aquifer is" in member.alone.text
