"""Clubs, classes, and what hosts may see."""

import pytest

from core.engine.events import Platform
from tests.core.classes.scenes import WORDS, Class, answer_cards
from tests.core.groups.scenes import study


@pytest.mark.parametrize("platform", [Platform.DISCORD, Platform.TELEGRAM])
async def test_an_earlier_member_shows_only_as_not_having_agreed(world, platform):
    group = Class(world, platform)
    await group.has_cards(WORDS, "Words")
    ann = group.member("Ann")
    await ann.send("/group")
    club_home = ann.screen
    await ann.press("Join")
    await study(ann.alone, 3)
    for line in ("/assign 1-5 by friday", "/gradebook"):
        await group.admin.send(line)
        assert "/group kind class" in group.admin.text
    await ann.send("/group kind class")
    assert "Only the group's admins" in ann.text

    await group.admin.send("/group kind class")
    assert "never see your private decks" in ann.alone.text
    question = ann.alone.screen
    await ann.press("Join", on=club_home)  # that button promised a club's privacy
    assert "hosts of a class see your work" in ann.text
    assert {cell for cell in (await group.grades())["Ann"].values() if cell} == {"Ann", "no"}
    await group.admin.alone.press("Back")
    assert "Ann · has not agreed" in group.admin.alone.text
    await ann.alone.send("/start")
    assert "May its hosts see your work" in ann.alone.text

    await ann.alone.press("I agree", on=question)
    await ann.alone.has_cards({"word99": "my secret"}, "Private")
    await ann.alone.send("/review Private")
    assert await answer_cards(ann.alone) == ["word99"]
    assert (await group.grades())["Ann"]["cards_reviewed"] == "3"
    await ann.alone.send("/assignments")
    await ann.alone.press("Privacy")
    await ann.alone.press("Stop sharing")
    assert (await group.grades())["Ann"]["agreed"] == "no"

    await ann.send("/group join")
    assert (await group.grades())["Ann"]["agreed"] == "yes"
    await group.admin.send("/group kind club")
    await group.admin.send("/group kind class")
    assert (await group.grades())["Ann"]["agreed"] == "no"
    assert "Ann" not in group.everything


async def test_the_gradebook_is_for_hosts_and_never_in_the_channel(world):
    group = await Class.open(world, Platform.TELEGRAM)
    ann = await group.joined("Ann")
    await group.admin.send("/gradebook")
    door = group.channel.screen
    await ann.alone.press("Continue in private", on=door)
    assert "for the class's admins and hosts" in ann.alone.toast
    for line in ("/gradebook", "/assign 1-5 by friday"):
        for member in (ann, ann.alone):
            await member.send(line)
            assert "/assignments" in member.text

    await world.wait(days=3)
    host = group.admin.alone
    await host.press("Continue in private", on=door)
    assert "Ann" in host.labels
    await group.member("Pia", is_admin=True).send("/group hosts Olga")
    await world.wait(hours=1)
    await host.press("Ann")
    assert "for the class's admins and hosts" in host.toast
    assert "Ann" not in group.everything


async def test_many_groups_are_paged(world, ada):
    for number in range(10):
        await ada.within(world.channel(Platform.TELEGRAM, f"Club {number}")).send("/group join")
    await ada.send("/leave")
    assert "Club 9" not in ada.labels
    await ada.press("Next")
    await ada.press("Club 9")
    assert "You have left" in ada.text


async def test_a_member_of_many_classes_can_stop_sharing_with_each(world):
    ann = world.person("Ann", Platform.DISCORD)
    for number in range(5):
        channel = world.channel(title=f"Class {number}")
        await Class(world, channel=channel).admin.send("/group kind class")
        await ann.within(channel).send("/group join")
    await ann.send("/assignments")
    for label in ("Privacy", "Class 4", "Stop sharing"):
        await ann.press(label)
    assert "Class 4 is a class" in ann.text
