from bot.work.worker import Worker
from core.engine.events import OversizeUpload, Platform, Press
from core.engine.work import Lane
from core.library.importing.jobs import STORE
from core.study.cards.store import DECKS
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.imports import IMPORT
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.readings import READING
from tests.core.library.importing.looking import bring, review_one, sides, total, visible
from tests.core.library.scenes import later

VERBS = "word,form,meaning\nser,soy,to be\nir,voy,to go\n"
ESSAY = "# Tides\n\nThe moon pulls on the sea, and the sea rises. It does so twice a day.\n"


async def test_nothing_is_stored_until_the_preview_is_accepted(world, ada):
    await ada.upload("verbs.csv", VERBS.encode())
    assert "2 new cards" in ada.text
    assert "ser → to be" in ada.text
    assert await total(world, CARD) == 0

    await world.restart()
    await ada.press("Import")
    await ada.press("Review")
    assert "ser" in ada.text


async def test_columns_direction_and_deck_can_be_changed(world, ada):
    await ada.upload("verbs.csv", VERBS.encode())
    for label in ("Columns", "form", "meaning", "Direction", "Direction", "Deck"):
        await ada.press(label)
    await ada.send(" Spanish :: Verbs ")
    await ada.press("Import")
    expected = [("soy", "to be"), ("to be", "soy"), ("voy", "to go"), ("to go", "voy")]
    assert await sides(world) == expected
    decks = await ada.turn(lambda turn: turn.use(DECKS).of_learner(turn.learner_id))
    assert [deck.name for deck in decks] == ["Spanish", "Spanish::Verbs"]


async def test_cards_can_join_a_deck_and_leave_it_again_on_undo(world, ada):
    await ada.has_cards({"Peru": "Lima"})
    await ada.upload("more.csv", b"Chile,Santiago\nCuba,Havana")
    for label in ("Deck", "Capitals", "Import"):
        await ada.press(label)
    assert [deck for _, deck, _ in await visible(world)] == ["Capitals"] * 3
    await ada.send("/undo")
    assert await sides(world) == [("Peru", "Lima")]
    await later(world, days=8)
    assert [await total(world, table) for table in (CARD, NOTE, DECK, MEMORY)] == [1, 1, 1, 1]


async def test_a_paste_may_run_over_several_messages(world, ada):
    await ada.send("/import")
    await ada.send("uno\tone\ndos\ttwo", settle=False)
    await ada.send("tres\tthree", crossed=True)
    await ada.press("Import")
    assert len(await sides(world)) == 3


async def test_stray_lines_can_be_imported_as_cards(world, ada):
    await ada.send("uno - one\ndos - two")
    await ada.press("Import as cards")
    await ada.press("Import")
    assert await sides(world) == [("uno", "one"), ("dos", "two")]


async def test_a_second_tap_imports_nothing_more(world, ada):
    await ada.upload("verbs.csv", VERBS.encode())
    token = ada.token("Import")
    await ada.do(Press(token), settle=False)
    await ada.do(Press(token))
    assert (await total(world, IMPORT), await total(world, CARD)) == (1, 2)


async def test_a_cancelled_import_leaves_nothing(world, ada):
    await ada.upload("verbs.csv", VERBS.encode())
    await ada.press("Import", settle=False)
    await ada.press("Cancel")
    assert "Nothing was imported" in ada.text
    assert (await total(world, IMPORT), await total(world, CARD)) == (0, 0)


async def test_what_was_skipped_is_listed_with_its_reason(ada):
    await bring(ada, "a.csv", "front,back\nuno,one\n" + "".join(f"w{n},\n" for n in range(12)))
    await ada.press("What's skipped")
    assert "line 3: “w0” has no back" in ada.text
    await ada.press("Next")
    assert "line 14" in ada.text
    await ada.press("Back")
    assert "1 new card · 12 items skipped" in ada.text


async def test_undo_asks_first_if_reviews_would_go(world, ada):
    await bring(ada, "verbs.csv", VERBS)
    await review_one(ada)
    await ada.send("/import")
    await ada.press("Last: verbs")
    await ada.press("Undo")
    assert "1 review here" in ada.text
    await ada.press("Undo it")
    await later(world, days=8)
    assert [await total(world, table) for table in (CARD, NOTE, DECK, REVIEW)] == [0, 0, 0, 0]


async def test_only_the_latest_import_can_be_undone(world, ada):
    await bring(ada, "verbs.csv", VERBS)
    first = ada.screen
    await bring(ada, "numbers.csv", "uno,one")
    reply = await ada.press("Undo", on=first)
    assert "Only the latest" in reply.toast + ada.text
    assert len(await sides(world)) == 3


async def test_prose_becomes_a_reading_once_and_can_be_undone(world, ada):
    await bring(ada, "tides.csv", ESSAY)
    done = ada.screen
    await ada.upload("tides.csv", ESSAY.encode())
    assert "already" in ada.text
    assert "Import" not in ada.labels
    assert await total(world, READING) == 1
    await ada.press("Undo", on=done)
    assert await total(world, READING) == 0


async def test_a_choice_that_gives_no_cards_brings_the_preview_back(ada):
    await ada.upload("poem.txt", b"The sea rises twice a day.\nThe moon is why it does.")
    await ada.press("Read as cards")
    assert "I found no cards" in ada.text
    assert "Import" in ada.labels


async def test_a_file_that_gives_no_cards_is_refused_with_the_cause(ada):
    await ada.upload("deck.csv", b"uno\ndos")
    assert "line 1: “uno” has no back" in ada.text
    assert "Import a file" in ada.labels


async def test_an_oversize_file_gets_the_ways_round(ada):
    await ada.do(OversizeUpload("big.apkg", 45 << 20, 20 << 20))
    assert "45 MB" in ada.text
    assert "lorebound import" in ada.text


async def test_a_file_in_a_public_chat_is_the_groups_and_only_a_host_updates_it(world, ada):
    club = world.channel(Platform.TELEGRAM)
    member, host = ada.within(club), world.person("Bo").within(club, is_admin=True)
    await bring(member, "verbs.csv", VERBS)
    assert await total(world, DECK, DECK.c.group_id.is_not(None)) == 1
    await bring(member, "verbs.csv", VERBS.replace("to go", "nonsense"))
    assert ("ir", "to go") in await sides(world)
    await bring(host, "verbs.csv", VERBS.replace("to go", "to leave"))
    assert await sides(world) == [("ser", "to be"), ("ir", "to leave")]


async def test_in_a_server_a_file_is_the_senders_unless_they_say_otherwise(world):
    member = world.person("Di", Platform.DISCORD).within(world.channel())
    await member.upload("verbs.csv", VERBS.encode())
    await member.press("For: just me")
    assert "For: the group" in member.labels
    await member.press("Import")
    assert await total(world, DECK, DECK.c.group_id.is_not(None)) == 1
    assert await total(world, MEMORY) == 0


async def test_cards_that_come_with_a_history_are_not_called_new(ada, anki):
    anki.answer(anki.add("dog", "perro").cards()[0], 4)
    await ada.upload("deck.apkg", anki.export().read_bytes())
    assert "1 card · 1 past review" in ada.text


async def test_a_preview_does_not_wait_for_another_learners_import(world, ada):
    await ada.upload("words.csv", b"uno,one\ndos,two")
    await ada.press("Import", settle=False)
    ben = world.person("Ben")
    await ben.upload("words.csv", b"un,one\ndeux,two", settle=False)
    all_but_imports = set(Lane) - {STORE.lane}
    await Worker(world.engine, {}, lanes=all_but_imports).drain()
    await ben.send("/resume", settle=False)
    assert "deux → two" in ben.text
    assert await visible(world) == []


async def test_the_preview_names_an_encoding_that_is_not_utf8(ada):
    for name, content in (("verbs.csv", VERBS + "añadir,añado,to add\n"), ("tides.md", ESSAY)):
        await ada.upload(name, content.encode("utf-16"))
        assert "Read as UTF-16" in ada.text
        await ada.press("Cancel")
        await ada.upload(name, content.encode("utf-8-sig"))
        assert "Read as" not in ada.text
        await ada.press("Cancel")
