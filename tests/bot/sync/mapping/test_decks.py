"""Decks, their options and the day's limits, and a member's copies of a group's cards."""

from dataclasses import replace

from sqlalchemy import select

from core.engine.events import Press
from core.library.decks.store import DECK_CARE
from core.study.cards.card import Content
from core.study.cards.selection import Selection
from core.study.cards.store import CARDS, decks_of
from core.study.people.learners import learner_of
from core.study.scheduling.queue import plan
from storage.tables.sync_mapping import SYNC_CHANGE, SYNC_LINK
from tests.bot.sync.mapping.overlap import overlapping
from tests.bot.sync.mapping.sides import Chat, anki_card, edit, settled


async def decks(chat):
    return {deck.name: deck for deck in await chat.turn(decks_of)}


def names(device):
    return [deck.name for deck in device.col.decks.all_names_and_ids()]


async def new_here(chat):
    return len((await chat.turn(lambda turn: plan(turn, learner_of(turn), Selection()))).new)


def new_there(device):
    return device.col.sched.deck_due_tree(device.col.decks.id("Words")).new_count


async def test_options_and_the_days_limits_agree(chat, desk):
    col = desk.col
    preset = col.decks.get_config(1)
    preset["new"] |= {"perDay": 4, "delays": [2, 20, 60]}
    col.decks.update_config(preset | {"desiredRetention": 0.85})
    await settled(chat, desk)
    short = (await decks(chat))["Words::Short"]
    assert (short.options.learning_steps, short.options.retention) == ((2, 20, 60), 0.85)
    assert await new_here(chat) == new_there(desk) == 4

    await chat.answer("a")
    desk.answer(anki_card(desk, "b").id)
    options = replace(short.options, max_interval=99, reviews_per_day=50)
    await chat.turn(lambda turn: turn.use(DECK_CARE).set_options(short.id, options))
    await settled(chat, desk)
    assert await new_here(chat) == new_there(desk) == 2
    longest = {
        n: col.decks.config_dict_for_deck_id(col.decks.id(n))["rev"]["maxIvl"] for n in names(desk)
    }
    assert longest == {"Default": 36_500, "Words": 36_500, "Words::Short": 99}
    assert col.decks.by_name("Words::Short")["reviewLimit"] == 50
    assert (await decks(chat))["Words::Short"].options == options


async def test_two_runs_that_need_one_deck_make_it_once(sync_server, chat, ada):
    """Anki's first deck gets one of ours only when a card in it is met."""
    await ada.has_cards({"own": "x"}, "Words")
    desk = await sync_server.device(ada)
    desk.add("a", "AA")
    desk.col.decks.rename(desk.col.decks.get(1), "Items")
    with overlapping():
        await desk.upload()
        await settled(chat, desk)
    assert sorted(await decks(chat)) == names(desk) == ["Items", "Words"]


async def test_decks_are_renamed_and_deleted_on_either_side(chat, desk, ada, world):
    col = desk.col
    desk.add("f", "FF", deck="Spare")
    desk.add("g", "GG", deck="Doomed")
    await settled(chat, desk)
    ours = await decks(chat)
    renamed = {ours["Words"].id: "Terms", ours["Words::Short"].id: "Terms::Short"}
    await chat.turn(lambda turn: turn.use(DECK_CARE).rename(renamed))
    await chat.turn(lambda turn: turn.use(DECK_CARE).delete([ours["Doomed"].id], turn.now))
    desk.answer(anki_card(desk, "a").id)
    col.decks.rename(col.decks.id("Spare"), "Spare::Part")
    await settled(chat, desk)
    assert names(desk) == ["Default", "Spare", "Spare::Part", "Terms", "Terms::Short"]

    col.decks.remove([col.decks.id("Spare")])
    await chat.turn(lambda turn: turn.use(DECK_CARE).restore([ours["Doomed"].id]))
    await settled(chat, desk)
    assert ["Default", *await decks(chat)] == sorted(names(desk), key=lambda n: n != "Default")
    assert [*await chat.cards()] == [*"abcde", "g"]
    assert not await world.rows(select(SYNC_CHANGE))


async def test_a_card_in_a_filtered_deck_goes_home_when_it_is_answered_here(chat, desk):
    col = desk.col
    desk.answer(anki_card(desk, "a").id, 4)
    cram = col.decks.get(col.decks.new_filtered("Cram"))
    col.decks.save(cram | {"terms": [["deck:Words", 100, 0]]})
    col.sched.rebuild_filtered_deck(cram["id"])
    await settled(chat, desk)
    await chat.answer("a")
    await chat.change("suspend", "b")
    await settled(chat, desk)
    assert [bool(anki_card(desk, front).odid) for front in "abc"] == [False, True, True]
    assert "Cram" not in await decks(chat)


async def test_a_member_has_copies_of_a_groups_cards(chat, desk, ada, world, sync_server):
    club = world.channel(ada.place.platform)
    host = ada.within(club, is_admin=True)
    desk.answer(anki_card(desk, "a").id, 4)
    await settled(chat, desk)
    before = desk.card_ids
    await host.send("/group share")
    await ada.do(Press(host.token("Choose in private")))
    await ada.press("Words")
    await ada.press("Share it")
    await settled(chat, desk)
    assert desk.card_ids == before
    assert all(deck.owner.group_id for deck in (await decks(chat)).values())

    bob = world.person("Bob", ada.sender.account.platform)
    await bob.within(club).send("/group")
    await bob.within(club).press("Join")
    member, phone = Chat(bob), await sync_server.device(bob)
    await phone.download()
    ids = phone.card_ids
    phone.answer(anki_card(phone, "b").id)
    edit(phone, "b", Back="mine")
    phone.col.remove_notes_by_card([anki_card(phone, "c").id])
    await phone.sync()
    edited = (await chat.card("d")).card_id, Content.basic("d", "the host's")
    await world.engine.write(lambda turn: turn.use(CARDS).set_content(*edited))
    await phone.sync()
    cards = await member.cards()
    assert (cards["a"].phase, cards["b"].phase, cards["c"].suspended) == ("new", "learning", True)
    assert [anki_card(phone, front).note()["Back"] for front in "bd"] == ["mine", "the host's"]
    assert ((await chat.content("b")).back.plain, (await chat.card("b")).phase) == ("BB", "new")
    assert not (await chat.card("c")).suspended

    await member.change("unsuspend", "c")
    await settled(member, phone)
    assert phone.card_ids == ids

    renamed = {d.id: d.name.replace("Words", "Terms") for d in (await decks(chat)).values()}
    await world.engine.write(lambda turn: turn.use(DECK_CARE).rename(renamed))
    await settled(member, phone)
    assert phone.col.decks.by_name("Terms::Short")
    await world.engine.write(lambda turn: turn.use(DECK_CARE).delete([*renamed], turn.now))
    await settled(member, phone)
    assert not phone.card_ids


async def test_only_those_who_sync_leave_a_trace(chat, desk, world):
    other = Chat(world.person("Bob"))
    await other.person.has_cards({"x": "y"})
    await other.answer("x")
    assert not await world.rows(select(SYNC_CHANGE))
    await chat.answer("a")
    assert len(await world.rows(select(SYNC_CHANGE))) == 1
    assert len(await world.rows(select(SYNC_LINK))) == 5


async def test_deleting_a_deck_says_that_anki_follows(desk, ada, world):
    await (bob := world.person("Bob")).has_cards({"x": "y"}, deck="Words")
    for person in (ada, bob):
        await person.send("/decks Words")
        await person.press("Delete")
        assert ("in Anki too" in person.text) is (person is ada)
