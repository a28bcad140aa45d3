import pytest
from sqlalchemy import select

from core.engine.events import Press
from core.groups import copying
from core.study.cards.store import decks_of
from storage.features.groups import copying as carrier
from storage.features.groups import decks as stored_decks
from storage.tables.cards import CARD, DECK, NOTE
from tests.core.groups.scenes import CAPITALS, Club, memories_of, reviews_of, study
from tests.unsandboxed import imports_on_a_thread  # noqa: F401

RIVERS = {"Egypt": "Nile", "Brazil": "Amazon", "India": "Ganges"}


@pytest.fixture
async def ann(club):
    member = club.member("Ann")
    await member.send("/group")
    await member.press("Join")
    return member


async def waiting(member):
    await member.alone.send("/start")
    return member.alone.text


async def owners(member):
    decks = await member.turn(decks_of)
    return {deck.name: "group" if deck.owner.group_id else "own" for deck in decks}


async def progress(member):
    return sorted((row.reps, row.stability or 0) for row in await memories_of(member) if row.reps)


async def share(member, title):
    await member.send("/group share")
    await member.press(title)
    await member.press("Share it")


async def test_a_member_gets_the_groups_decks_now_and_later(club, ann):
    assert "12 new" in await waiting(ann)
    await club.has_cards(RIVERS, "Rivers")
    assert "15 new" in await waiting(ann)


@pytest.mark.parametrize(("looked_at", "changed"), [(4, 500), (3000, 4), (5, 4)])
async def test_a_large_deck_arrives_in_batches(world, club, monkeypatch, looked_at, changed):
    monkeypatch.setattr(stored_decks, "LOOKED_AT", looked_at)
    monkeypatch.setattr(stored_decks, "CHANGED", changed)
    ann = club.member("Ann")
    await ann.send("/group study Capitals on", settle=False)
    assert [row.card_id for row in await memories_of(ann)] == [1, 2, 3, 4]
    await world.worker.drain()
    assert len(await memories_of(ann)) == 12


async def test_a_player_takes_home_only_the_deck_that_they_played(club):
    await club.has_cards(RIVERS, "Rivers")
    ben = club.member("Ben")
    await club.play(1, {ben: (False, None)}, "Capitals")
    await club.has_cards({"Japan": "Tokyo"}, "Capitals::Asia")
    assert list(await owners(ben)) == ["Capitals", "Capitals::Asia"]
    await ben.send("/group")
    await ben.press("Take every deck")
    assert "Rivers" in await owners(ben)


async def test_a_deck_left_out_of_ones_reviews_stays_out_after_a_round(club, ann):
    await ann.send("/group deck Capitals")
    await ann.press("Leave out of my reviews")
    await club.play(1, {ann: (False, None)})
    assert "Nothing is waiting" in await waiting(ann)
    assert len(await reviews_of(ann)) == 1


async def test_a_file_uploaded_in_the_channel_reaches_the_members(world):
    chat = Club(world, world.person().place.platform)
    ann, ben = chat.member("Ann"), chat.member("Ben")
    await ben.send("/group join")
    await ann.send("/group")
    await ann.press("Upload a deck")
    await ann.upload("Rivers.csv", b"Egypt,Nile\nBrazil,Amazon\n")
    await ann.press(next(label for label in ann.labels if label.startswith("Import")))
    assert await owners(ben) == {"Rivers": "group"}
    await ann.send("/group decks")
    await ann.press("Upload a deck")
    await ann.upload("Rivers.csv", b"Egypt,Nile\nBrazil,Amazon\nIndia,Ganges\n")
    await ann.press(next(label for label in ann.labels if label.startswith("Import")))
    assert len(await memories_of(ben)) == 3


@pytest.mark.parametrize("at_once", [200, 2])
async def test_sharing_keeps_the_history_and_doubles_nothing(
    world, club, ann, monkeypatch, at_once
):
    monkeypatch.setattr(carrier, "NOTES_AT_ONCE", at_once)
    ben = club.member("Ben")
    await ben.has_cards(RIVERS, "Geography::Rivers")
    await study(ben.alone, 2)
    before = await progress(ben)
    await share(ben, "Geography › Rivers")
    assert await owners(ben) == {"Geography": "own", "Rivers": "group"}
    assert (await progress(ben), len(await reviews_of(ben))) == (before, 2)
    assert len(await memories_of(ben)) == 3
    assert (len(await memories_of(ann)), await progress(ann)) == (15, [])
    assert len(await world.rows(select(CARD))) == len(await world.rows(select(NOTE))) == 15


async def test_sharing_what_the_group_has_merges_with_it(world, club, ann):
    await ann.has_cards(CAPITALS | {"Japan": "Tokyo"})
    own = (await world.rows(select(DECK).where(DECK.c.group_id.is_(None))))[0]
    await study(ann.alone, 2, f"deck:{own.id}")
    before = await progress(ann)
    await share(ann, "Capitals")
    assert len(await world.rows(select(CARD))) == len(await memories_of(ann)) == 13
    assert (await progress(ann), await owners(ann)) == (before, {"Capitals": "group"})


async def test_private_decks_are_chosen_in_private(chat):
    ann = chat.member("Ann")
    await ann.has_cards(RIVERS, "Diary")
    await ann.send("/group share")
    await ann.alone.do(Press(ann.token("Choose in private")))
    assert "Diary" not in chat.everything
    await ann.alone.press("Diary")
    await ann.alone.press("Share it")
    assert await owners(ann) == {"Diary": "group"}


async def test_a_member_who_leaves_can_keep_a_copy_with_their_history(world, club, ann):
    ben = club.member("Ben")
    await club.play(2, {ann: (True, "Certain"), ben: (False, None)})
    before, bens = await progress(ann), await reviews_of(ben)
    await ann.send("/group")
    await ann.press("Leave")
    await ann.press("Leave and keep a copy")
    assert (await owners(ann), await progress(ann)) == ({"Capitals": "own"}, before)
    mine = {row.card_id for row in await memories_of(ann)}
    assert len(mine) == 12
    assert {review.card_id for review in await reviews_of(ann)} < mine
    assert await reviews_of(ben) == bens
    await share(ann, "Capitals")
    assert (len(await world.rows(select(CARD))), await progress(ann)) == (12, before)


async def test_a_member_who_just_leaves_finds_their_progress_on_return(club, ann):
    await study(ann.alone, 2)
    await ann.send("/group leave")
    await ann.press("Just leave")
    assert await owners(ann) == {}
    await ann.send("/group join")
    assert "10 new" in await waiting(ann)


async def test_a_deleted_deck_can_be_kept_once_by_those_who_had_it(club, ann):
    await study(ann.alone, 2)
    before, stranger = await progress(ann), club.member("Stranger")
    await ann.send("/group delete Capitals sure")
    assert "admins and hosts" in ann.text
    await club.admin.send("/group delete Capitals")
    await club.admin.press("Delete it")
    assert await owners(ann) == {}
    for member in (ann, ann, stranger):
        await club.press(member, "Keep a copy")
    assert (await owners(ann), await progress(ann)) == ({"Capitals": "own"}, before)
    assert (len(await memories_of(ann)), await owners(stranger)) == (12, {})


async def test_home_offers_a_copy_of_a_deleted_deck_until_it_is_restored(club, ann):
    await ann.has_cards(RIVERS, "Rivers")
    await club.admin.send("/group delete Capitals sure")
    assert "has deleted “Capitals”" in await waiting(ann)
    await club.admin.press("Restore")
    assert "deleted" not in await waiting(ann)
    assert "15 new" in ann.alone.text


async def test_a_deck_is_released_lesson_by_lesson(world):
    club = Club(world)
    for number in (1, 2, 3):
        await club.has_cards({f"q{number}{n}": f"a{number}{n}" for n in range(2)}, f"C::L{number}")
    early, late, host = club.member("Early"), club.member("Late"), club.admin
    await early.send("/group join")
    await host.send("/group lessons C")
    await host.press("Release lesson by lesson")
    await late.send("/group join")
    assert [len(await memories_of(member)) for member in (early, late)] == [2, 2]
    await late.send("/round lesson:2")
    assert "released" in late.text
    await host.press("Release next")
    assert [len(await memories_of(member)) for member in (early, late)] == [4, 4]
    await late.send("/round")
    assert "1 of 4" in club.text
    await late.turn(lambda turn: copying.keep(turn, decks_of(turn)))
    assert len(await world.rows(select(CARD))) == 6 + 4


async def test_any_member_adds_a_card_for_everyone(club, ann):
    ben = club.member("Ben")
    await ben.send("/group deck Capitals")
    await ben.press("Add a card")
    await ben.send("just words")
    assert "not a card" in ben.text
    await ben.send("Japan | Tokyo\nKenya | Nairobi")
    assert "14 new" in await waiting(ann)


async def test_a_suggested_card_waits_for_a_host(club, ann):
    await ann.send("/group suggest Capitals")
    await ann.send("Japan | Tokyo")
    assert len(await memories_of(ann)) == 12
    await club.admin.send("/group")
    await club.admin.press("Flags (1)")
    await club.admin.press("Accept")
    assert len(await memories_of(ann)) == 13
    assert "No flags" in club.admin.text


async def test_an_accepted_correction_reaches_everyone_and_keeps_their_progress(club, ann):
    await club.admin.send("/round 1 1-1")
    await club.answer(ann, sure="Certain")
    await club.next()
    before = await progress(ann)
    await club.press(ann, "Flag this card")
    await ann.press("Suggest an answer")
    await ann.send("Paris (on the Seine)")
    await club.admin.send("/group flags")
    assert "Ann" not in club.admin.text
    await club.admin.press("Accept")
    await ann.alone.send("/cards Seine")
    assert ("France" in ann.alone.text, await progress(ann)) == (True, before)


async def test_a_telegram_admin_edits_a_flagged_card_in_private_for_an_hour(world, chat):
    ann, admin = chat.member("Ann"), chat.admin
    await ann.send("/group join")
    await ann.alone.do(Press("/flag 1"))
    await ann.alone.send("Misspelt")
    await admin.send("/group flags")
    assert "Misspelt" in chat.text
    await admin.press("Edit")
    door = Press(admin.token("Continue in private"))
    await admin.alone.do(door)
    assert "Flag or suggest" not in admin.alone.labels
    await world.wait(minutes=61)
    await admin.alone.do(door)
    assert "Flag or suggest" in admin.alone.labels


async def test_a_player_can_export_and_restore_what_they_studied_in_a_group(world, club, ann):
    await club.play(1, {ann: (True, "Certain")})
    await ann.send("/group suggest Capitals Japan | Tokyo")
    await ann.alone.send("/export json")
    (file,) = ann.alone.screen.media
    twin = world.person("Ann")
    await twin.upload(file.name, await world.engine.media(file.digest))
    await twin.press(twin.labels[0])
    assert (await owners(twin), await progress(twin)) == ({"Capitals": "own"}, await progress(ann))


async def test_linked_accounts_share_one_schedule_for_the_groups_deck(world, club, ann):
    await club.play(1, {ann: (True, "Certain")})
    phone = world.person("Ann")
    await phone.send("/link")
    code = next(word for word in phone.text.split("/link ")[1:]).split()[0]
    await ann.alone.send(f"/link {code}")
    await phone.send("/start")
    assert "11 new" in phone.text
