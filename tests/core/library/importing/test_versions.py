"""Importing a newer version of a file."""

from datetime import UTC, datetime, timedelta
from random import Random

from sqlalchemy import select

from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.health import Tier
from storage.tables.cards import CARD, NOTE
from storage.tables.engine import MEDIA
from storage.tables.memory import MEMORY, REVIEW
from tests.bot.formats.anki.oracle import PNG
from tests.core.library.importing.looking import (
    bring,
    edit,
    review_one,
    sides,
    studied,
    total,
    visible,
)
from tests.core.library.scenes import deck_names, press

NUMBERS = "uno,one\ndos,two\ntres,three\n"


async def bring_from(anki, person, **options):
    await bring(person, "deck.apkg", anki.export(**options).read_bytes())


def change(anki, note, field, value):
    note.load()
    note.fields[field] = value
    anki.col.update_note(note)


async def test_an_edited_back_is_applied_and_progress_is_kept(world, ada):
    await bring(ada, "numbers.csv", NUMBERS)
    await review_one(ada)
    before = (await studied(ada, "uno")).memory
    await bring(ada, "numbers v2.csv", "cero,zero\n" + NUMBERS.replace("one", "one, a"))
    assert "1 new card · 1 card updated · 2 duplicates left out" in ada.text
    after = await studied(ada, "uno")
    assert (after.card.content.answer, after.memory) == ("one, a", before)
    assert {deck for _, deck, _ in await visible(world)} == {"numbers"}

    await ada.press("Undo")
    assert await sides(world) == [("uno", "one"), ("dos", "two"), ("tres", "three")]


async def test_an_edit_made_here_survives_and_a_conflict_is_reported(world, ada):
    await bring(ada, "numbers.csv", NUMBERS)
    await edit(ada, "uno", front="el uno")
    await edit(ada, "dos", back="mine")
    await bring(ada, "numbers.csv", NUMBERS.replace("two", "theirs") + "diez,ten")
    assert await sides(world) == [
        ("el uno", "one"),
        ("dos", "mine"),
        ("tres", "three"),
        ("diez", "ten"),
    ]
    await ada.press("What's skipped")
    assert "your version was kept. The file has “dos” → “theirs”" in ada.text


async def test_the_other_direction_joins_the_same_notes(world, ada):
    await bring(ada, "numbers.csv", NUMBERS)
    await ada.upload("numbers.csv", NUMBERS.encode())
    assert "nothing new" in ada.text
    for label in ("Direction", "Direction", "Import"):
        await ada.press(label)
    assert (await total(world, CARD), await total(world, NOTE)) == (6, 3)


async def test_after_any_run_of_versions_each_card_of_the_last_is_there_once(world, ada):
    chance = Random(8)
    for version in range(4):
        rows = {(f"w{chance.randrange(6)}", f"m{chance.randrange(3)}") for _ in range(7)}
        rows = [*chance.sample(sorted(rows), len(rows)), (f"new{version}", "x")]
        await bring(ada, "words.csv", "\n".join(map(",".join, rows)))
        stored = await sides(world)
        assert [stored.count(row) for row in rows] == [1] * len(rows)


async def test_ankis_memory_is_kept_and_marks_are_rebuilt(anki, world, ada):
    card = anki.add("uno", "one").cards()[0]
    anki.answer(card, 3, 3, 3)
    anki.col.sched.suspend_cards([anki.add("dos", "two").cards()[0].id])
    await bring_from(anki, ada)
    memory = (await studied(ada, "uno")).memory
    assert (memory.schedule.due_day, memory.marks.tier) == (anki.due_day(card), Tier.LEARNED)
    assert (await studied(ada, "dos")).memory.suspended
    assert await total(world, REVIEW, ~REVIEW.c.voided) == 3


async def test_reviews_made_on_both_sides_merge_and_undo_parts_them(anki, world, ada):
    card = anki.add("uno", "one").cards()[0]
    world.clock.now = datetime.now(UTC) - timedelta(days=3)
    await bring_from(anki, ada)
    await review_one(ada)
    ours = (await studied(ada, "uno")).memory
    anki.answer(card, 3)

    await bring_from(anki, ada)
    assert "1 past review" in ada.text
    done = ada.screen
    merged = (await studied(ada, "uno")).memory.schedule
    assert (merged.reps, merged.phase) == (2, Phase.REVIEW)
    await ada.upload("deck.apkg", anki.export().read_bytes())
    assert "nothing new" in ada.text

    await ada.press("Undo", on=done)
    assert (await studied(ada, "uno")).memory == ours
    assert await total(world, REVIEW) == 1


async def test_our_later_review_carries_on_from_ankis_schedule(anki, world, ada):
    card = anki.add("uno", "one").cards()[0]
    await bring_from(anki, ada)
    anki.answer(card, 4)
    world.clock.now = datetime.now(UTC) + timedelta(days=9)
    await review_one(ada)
    await bring_from(anki, ada)
    schedule = (await studied(ada, "uno")).memory.schedule
    assert (schedule.reps, schedule.phase) == (2, Phase.REVIEW)
    assert schedule.last_at > datetime.now(UTC) + timedelta(days=8)


async def test_media_that_the_new_file_omits_are_kept(anki, world, ada):
    anki.col.media.write_data("flag.png", PNG)
    note = anki.add('<img src="flag.png">Whose?', "Peru")
    anki.add('<img src="flag.png">', "A flag")
    await bring_from(anki, ada)
    change(anki, note, 1, "Perú")
    await bring_from(anki, ada, media=False)
    cards = [card for _, _, card in await visible(world)]
    assert [(len(card.front.media), card.answer) for card in cards] == [(1, "Perú"), (1, "A flag")]
    await world.wait(days=30)
    await world.worker.do_chores()
    assert await total(world, MEDIA, MEDIA.c.size == len(PNG)) == 1


async def test_an_unusable_card_gathers_its_history_until_its_picture_arrives(anki, world, ada):
    anki.col.media.write_data("flag.png", PNG)
    card = anki.add('<img src="flag.png">', "Peru").cards()[0]
    anki.add("uno", "one")
    await bring_from(anki, ada, media=False)
    anki.answer(card, 1)
    await bring_from(anki, ada, media=False)
    assert (await total(world, CARD), len(await visible(world))) == (2, 1)
    assert (await total(world, REVIEW), await total(world, MEMORY)) == (1, 1)
    await bring_from(anki, ada)
    revived = await studied(ada, "")
    assert (len(revived.card.content.front.media), revived.memory.schedule.reps) == (1, 1)


async def test_a_new_cloze_becomes_a_sibling(anki, world, ada):
    note = anki.add("{{c1::Oslo}} is in Norway", kind="Cloze")
    await bring_from(anki, ada)
    change(anki, note, 0, "{{c1::Oslo}} is in {{c2::Norway}}")
    await bring_from(anki, ada)
    assert (await total(world, CARD), await total(world, NOTE)) == (2, 1)


async def places(world):
    return {card.front.plain: deck for _, deck, card in await visible(world)}


def move(anki, note, deck):
    anki.col.set_deck(note.card_ids(), anki.col.decks.id(deck))


async def move_here(person, front, deck):
    await person.send(f"/cards {front}")
    await person.press("1")
    await person.press("Move")
    await person.send(deck)


async def test_a_move_in_anki_is_followed_unless_the_card_was_moved_here(anki, world, ada):
    uno, dos, *_ = (anki.add(word, "x", deck="Es") for word in ("uno", "dos", "tres", "diez"))
    await bring_from(anki, ada)
    await move_here(ada, "dos", "Mine")
    await move_here(ada, "tres", "Mine")
    before = await places(world)
    for note in (uno, dos):
        move(anki, note, "Es::Easy")

    await ada.upload("deck.apkg", anki.export().read_bytes())
    await ada.press("What's skipped")
    assert "You moved “dos” here too" in ada.text
    await bring_from(anki, ada)
    assert "1 card updated" in ada.text
    assert await places(world) == {"uno": "Es::Easy", "dos": "Mine", "tres": "Mine", "diez": "Es"}
    assert await total(world, MEMORY.join(CARD), MEMORY.c.deck_id != CARD.c.deck_id) == 0

    await ada.press("Undo")
    assert await places(world) == before
    assert await deck_names(ada) == ["Es", "Mine"]


async def test_a_deck_that_was_renamed_here_gets_the_moved_and_the_new_cards(anki, world, ada):
    uno = anki.add("uno", "one", deck="Es")
    await bring_from(anki, ada)
    await ada.send("/decks Es")
    await ada.press("Rename")
    await ada.send("Spanish")
    move(anki, uno, "Es::Easy")
    anki.add("dos", "two", deck="Es")
    await bring_from(anki, ada)
    assert await places(world) == {"uno": "Spanish::Easy", "dos": "Spanish"}


async def test_a_suspension_follows_whichever_side_changed_it(anki, world, ada):
    ids = {word: anki.add(word, "x").card_ids() for word in ("uno", "dos", "tres", "diez")}
    anki.col.sched.suspend_cards(ids["dos"] + ids["diez"])
    await bring_from(anki, ada)
    anki.col.sched.suspend_cards(ids["uno"])
    anki.col.sched.unsuspend_cards(ids["dos"])
    for word, label in (("tres", "Suspend"), ("diez", "Unsuspend")):
        await ada.send(f"/cards {word}")
        await press(ada, "1", label)

    async def suspended():
        return [word for word in ids if (await studied(ada, word)).memory.suspended]

    await bring_from(anki, ada)
    assert await suspended() == ["uno", "tres"]
    await ada.press("Undo")
    assert await suspended() == ["dos", "tres"]


async def test_a_due_date_set_in_anki_is_followed_unless_a_review_here_is_later(anki, world, ada):
    cards = [anki.add(word, "x").cards()[0] for word in ("uno", "dos")]
    await bring_from(anki, ada)
    anki.col.sched.set_due_date([card.id for card in cards], "40")
    world.clock.now = datetime.now(UTC) + timedelta(days=1)
    await review_one(ada)
    ours = (await studied(ada, "uno")).memory
    await bring_from(anki, ada)
    assert (await studied(ada, "uno")).memory == ours
    assert (await studied(ada, "dos")).memory.schedule.due_day == anki.today() + timedelta(40)


async def test_a_tag_that_either_side_took_off_stays_off(anki, world, ada):
    note = anki.add("uno", "one", tags=["a", "b", "c"])
    await bring_from(anki, ada)
    await ada.send("/cards uno")
    await press(ada, "1", "Tags")
    await ada.send("-a mine")
    note.tags = ["a", "c", "theirs"]
    anki.col.update_note(note)
    await bring_from(anki, ada)
    assert await world.rows(select(NOTE.c.tags)) == [(" c mine theirs ",)]


async def test_an_old_backup_takes_nothing_back(anki, world, ada):
    note = anki.add("uno", "won", deck="Old")
    for table in ("notes", "cards"):
        anki.col.db.execute(f"UPDATE {table} SET mod = mod - 60")
    backup = anki.export().read_bytes()
    change(anki, note, 1, "one")
    move(anki, note, "New")
    anki.col.sched.suspend_cards(note.card_ids())
    await bring_from(anki, ada)
    await ada.upload("backup.apkg", backup)
    assert "nothing new" in ada.text
    await ada.press("What's skipped")
    assert "You imported a later version of it" in ada.text


async def test_a_text_export_never_overwrites_a_package(anki, world, ada):
    note = anki.add("uno", "one")
    await bring_from(anki, ada)
    await ada.upload("notes.txt", f"#guid column:1\n{note.guid}\tuno\teins".encode())
    await ada.press("What's skipped")
    assert "only a package updates" in ada.text
