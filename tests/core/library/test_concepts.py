import pytest
from sqlalchemy import delete, select, update

from core.study.cards.card import Owner
from core.study.outline.loading import stored_outline
from core.study.people.groups import GROUPS, group_here
from storage.tables.outlines import CHAPTER_OUTLINE
from storage.tables.readings import CHAPTER, READING
from tests.core.exams.books import shelve
from tests.core.groups.scenes import Club

pytestmark = pytest.mark.database


async def first_draft(person):
    await person.send("/make rivers 2")
    await person.press("One by one")


async def opens_erosion(person):
    await first_draft(person)
    assert person.text.lower().startswith("erosion")
    await person.press("Fix concept")


async def test_a_new_definition_is_on_the_draft_at_once_and_outlives_a_rebuild(world, ada):
    await shelve(ada)
    await opens_erosion(ada)
    await ada.press("Edit definition")
    await ada.send("erosion of rock")
    assert "give answers away" in ada.text
    await ada.send("rock being carried off")
    await ada.press("Back")
    assert "→ rock being carried off" in ada.text
    await world.database.write(lambda sql: sql.run(update(CHAPTER_OUTLINE).values(stamp="0:old")))
    await opens_erosion(ada)
    assert "rock being carried off" in ada.text
    assert [row.stamp for row in await world.rows(select(CHAPTER_OUTLINE))] != ["0:old"]
    await ada.press("Undo changes")
    await ada.press("Back")
    assert "→ the wearing away" in ada.text


async def test_a_dropped_concept_gets_no_card_until_it_is_brought_back(ada):
    await shelve(ada)
    await opens_erosion(ada)
    await ada.press("Drop it")
    await ada.press("Back")
    assert not ada.text.lower().startswith("erosion")
    await ada.send("/make rivers 2")
    assert not [line for line in ada.text.lower().splitlines() if line.endswith(" erosion")]
    await ada.press("One by one")
    await ada.press("Fix concept")
    await ada.press("All concepts")
    await ada.press("erosion (dropped)")
    await ada.press("Bring it back")
    await opens_erosion(ada)


async def test_a_concept_opens_only_for_one_who_has_its_reading(world, ada):
    await shelve(ada)
    await first_draft(ada)
    button = next(one for one in ada.chat.screen.buttons() if one.label == "Fix concept")
    bo = world.person("Bo")
    await bo.send(f"/concept {button.action.args}")
    assert "no longer here" in bo.text
    await ada.press("Fix concept")
    await world.database.write(lambda sql: sql.run(delete(READING)))
    await ada.press("Drop it")
    assert "no longer here" in ada.toast


async def test_a_hosts_change_holds_for_the_group_and_a_members_only_for_them(world):
    club = Club(world)
    host, member = club.admin, club.member("Max")
    group = await host.turn(group_here)
    for person in (host, member):
        await person.turn(lambda turn: turn.use(GROUPS).join(group.id, turn.learner_id, turn.now))
    await host.send("/group")
    await shelve(host.alone, Owner(group_id=group.id))
    for person, reach, words in ((host, "whole group", "rock worn"), (member, "only", "my words")):
        await opens_erosion(person.alone)
        assert reach in person.alone.text
        await person.alone.press("Edit definition")
        await person.alone.send(words)
    (chapter,) = await world.rows(select(CHAPTER).where(CHAPTER.c.number == 2))

    async def definition(person, **whose):
        outline = await person.alone.turn(lambda turn: stored_outline(chapter.id, turn, **whose))
        return outline.concept("erosion").definition

    assert await definition(member) == "my words"
    assert await definition(member, for_group=True) == await definition(host) == "rock worn"
    await member.alone.press("Undo changes")
    assert await definition(member) == "rock worn"
    assert "Undo changes" not in member.alone.labels
