"""A member goes without pressing Leave in the group."""

import pytest

from core.engine.events import MemberLeft, Press
from core.study.people.groups import GROUPS
from tests.core.groups.scenes import study
from tests.core.groups.test_decks import owners, progress


async def joined(club, name="Ann"):
    member = club.member(name)
    await member.send("/group join")
    return member


async def walks_out(member):
    await member.world.engine.notify(MemberLeft(member.place, member.sender.account))
    await member.world.worker.drain()


async def groups_of(member):
    return await member.turn(lambda turn: turn.use(GROUPS).of_member(turn.learner_id))


async def test_leaving_the_chat_leaves_the_group_and_offers_one_copy(chat):
    ann = await joined(chat)
    await study(ann.alone, 2)
    before = await progress(ann)
    for _ in range(2):  # the update is delivered again
        await walks_out(ann)
    offer = ann.alone.screen
    assert len(ann.world.deliveries) == 1
    assert (await groups_of(ann), await owners(ann)) == ([], {})
    await chat.has_cards({"Egypt": "Nile"}, "Made later")
    for _ in range(2):
        await ann.alone.press("Keep a copy", on=offer)
    assert (await owners(ann), await progress(ann)) == ({"Capitals": "own"}, before)


async def test_somebody_who_has_joined_again_needs_no_copy(chat):
    ann = await joined(chat)
    await walks_out(ann)
    await ann.send("/group join")
    await ann.alone.press("Keep a copy")
    assert "joined again" in ann.alone.toast
    assert await owners(ann) == {"Capitals": "group"}


async def test_a_host_takes_out_a_member_and_only_an_admin_takes_out_a_host(club):
    ann, ben, cy = [await joined(club, name) for name in ("Ann", "Ben", "Cy")]
    await ann.send("/group remove Ben")
    assert "admins and hosts" in ann.text
    for name in ("Ann", "Cy"):
        await club.admin.send(f"/group hosts {name}")
    await ann.send("/group remove Cy")
    assert "Only the group's admins" in ann.text
    await ann.send("/group settings")
    for label in ("Take out a member", "Ben", "Take out"):
        await ann.press(label)
    assert "no longer in Book club" in ben.alone.text
    assert [bool(await groups_of(member)) for member in (ann, ben, cy)] == [True, False, True]


@pytest.mark.parametrize("label", ["Just leave", "Leave and keep a copy"])
async def test_a_group_can_be_left_from_the_private_chat(club, label):
    ann, stranger = await joined(club), club.member("Stranger").alone
    await ann.alone.send("/settings")
    await ann.alone.press("Groups")
    await stranger.do(Press(ann.alone.token("Book club")))
    assert "for members" in stranger.toast
    await ann.alone.press("Book club")
    await ann.alone.press(label)
    assert await groups_of(ann) == []
    assert await owners(ann) == ({} if label == "Just leave" else {"Capitals": "own"})
