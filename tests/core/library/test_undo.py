"""A saved change is applied with the rights, and to the values, of the moment."""

from dataclasses import replace

import pytest
from sqlalchemy import func, select

from core.engine.events import Platform
from core.library.cards.store import CARE
from core.library.decks.store import DECK_CARE
from core.library.importing.store import IMPORTS
from core.library.readings.store import LIBRARY
from core.study.cards.card import Content, DeckOptions, Owner
from core.study.cards.store import CARDS, DECKS
from core.study.people.learners import learner_of
from core.study.readings.reading import Chapter, ReadingFile
from core.study.readings.store import SHELF
from core.study.reflection.journal import REFLECTIONS, Occasion, write_entry
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.imports import IMPORT
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.readings import CHAPTER, READING
from storage.tables.reflections import REFLECTION
from tests.core.groups.scenes import Club
from tests.core.library.importing.test_versions import bring_from
from tests.core.library.scenes import CAPITALS, answer, deck_names, later, press, studied

WORDS = "front,back,tags\nuno,one,{0}\ndos,two,{0}\n"


async def imports(person, text, name="words.csv"):
    await person.upload(name, text.encode())
    await person.press(next(label for label in person.labels if label.startswith("Import")))
    return person.screen


async def changes_all(person, verb, typed=None, search="", settle=True):
    await person.send(f"/cards {search}")
    await person.press("Change all")
    await person.press(verb, settle=settle)
    if typed:
        await person.send(typed, settle=settle)
    return person.screen


async def edits(person, card_id, front):
    await person.send(f"/cards card:{card_id}")
    await person.press("Edit")
    await person.send(front)
    return person.screen


async def deletes_deck(person, name):
    await person.send(f"/decks {name}")
    await person.press("Delete")
    return person.screen


async def restores(person):
    await person.send("/decks")
    await person.press("Deleted")
    await person.press(person.labels[0])


async def tags(world):
    return [row.tags.split() for row in await world.rows(select(NOTE).order_by(NOTE.c.id))]


async def visible(world):
    cards = select(DECK.c.name).join(CARD).where(DECK.c.state == "live").order_by(CARD.c.id)
    return [name for (name,) in await world.rows(cards)]


async def counted(world, table, *conditions):
    return (await world.rows(select(func.count()).select_from(table).where(*conditions)))[0][0]


@pytest.fixture
async def club(world):
    club = Club(world)
    await club.has_cards(CAPITALS)
    return club


@pytest.fixture
async def host(club):
    host = club.member("Hal")
    await host.send("/group join")
    await club.admin.send("/group hosts Hal")
    return host


async def takes_out(club, name="Hal"):
    await club.admin.send(f"/group remove {name}")
    await club.admin.press("Take out")


async def test_an_undo_never_reaches_another_learners_notes(world, ada):
    imported = await imports(ada, WORDS.format("hers"))
    tagged = await changes_all(ada, "Tag", "more")
    await ada.press("Undo", on=imported)
    await later(world, 0)
    await imports(world.person("Bo"), WORDS.format("his"))
    await ada.press("Undo", on=tagged)
    assert (await tags(world))[-2:] == [["his"], ["his"]]


async def test_undo_asks_before_it_reaches_into_an_earlier_activity(world, ada):
    await imports(ada, WORDS.format("a"))
    await edits(ada, 1, "un")
    await world.wait(days=3)
    await ada.send("/review")
    await answer(ada)
    await ada.send("/undo")
    assert await counted(world, REVIEW, ~REVIEW.c.voided) == 0
    for _ in range(2):
        await ada.send("/undo")
        assert "3d ago?" in ada.text
        assert "Edited the card “un”" in ada.text
    asked = ada.screen
    await ada.press("Undo it")
    assert (await studied(ada, 1)).card.content.front.plain == "uno"
    await ada.press("Undo it", on=asked)  # a double tap is no answer to the next question
    await ada.send("/undo")
    assert "Imported words" in ada.text
    assert "2 cards would go" in ada.text
    await ada.press("Cancel")
    assert len(await visible(world)) == 2


async def test_an_undone_import_waits_a_week_with_its_reviews(world, ada):
    await ada.has_cards({"tres": "three"}, "Old")
    imported = await imports(ada, "front,back,deck\nuno,one,Old\ndos,two,New\nsol,sun,Sky::Day\n")
    before = await visible(world)
    await ada.send("/review New")
    await answer(ada)
    await ada.press("Undo", on=imported)
    await ada.press("Undo it")
    assert await deck_names(ada) == await visible(world) == ["Old"]
    await later(world, 6)
    await restores(ada)
    assert await visible(world) == ["Old", "Old (2)", *before[2:]]
    await later(world, 30)
    assert (await counted(world, CARD), await counted(world, REVIEW, ~REVIEW.c.voided)) == (4, 1)


async def test_an_undone_import_is_purged_after_the_week(world, ada):
    await imports(ada, WORDS.format("a"))
    await ada.send("/undo")
    await later(world, 8)
    assert [await counted(world, table) for table in (CARD, NOTE, DECK, IMPORT)] == [0] * 4


async def test_undoing_a_move_brings_back_the_deck_that_was_deleted_since(world, ada):
    await ada.has_cards(CAPITALS)
    moved = await changes_all(ada, "Move", "Elsewhere")
    await deletes_deck(ada, "Capitals")
    await ada.press("Undo", on=moved)
    await later(world, 8)
    assert await visible(world) == ["Capitals"] * 3


async def test_undoing_a_move_is_refused_once_the_deck_is_purged(world, ada):
    (card,) = await ada.has_cards({"Peru": "Lima"})
    await ada.send(f"/cards card:{card}")
    await ada.press("Move")
    await ada.send("Elsewhere")
    moved = ada.screen
    await deletes_deck(ada, "Capitals")
    await later(world, 8)
    await ada.press("Undo", on=moved)
    assert "is gone" in ada.toast
    assert await visible(world) == ["Elsewhere"]


async def test_a_queued_move_into_a_deck_that_was_deleted_since_moves_nothing(world, ada):
    await ada.has_cards(CAPITALS)
    await changes_all(ada, "Move", "Elsewhere", settle=False)
    await ada.send("/decks Elsewhere", settle=False)
    await ada.press("Delete")
    assert await visible(world) == ["Capitals"] * 3


async def test_an_undo_spares_what_was_changed_again(world, ada):
    card, *_ = await ada.has_cards(CAPITALS, tags=("old",))
    tagged = await changes_all(ada, "Tag", "first -old")
    moved = await changes_all(ada, "Move", "Second")
    edited = await edits(ada, card, "Perú")
    await changes_all(ada, "Tag", "later")
    await ada.send(f"/cards card:{card}")
    await ada.press("Move")
    await ada.send("Third")
    await edits(ada, card, "El Perú")
    for screen in (tagged, moved, edited):
        await ada.press("Undo", on=screen)
    assert "changed since" in ada.toast
    assert (await studied(ada, card)).card.content.front.plain == "El Perú"
    assert await tags(world) == [["later", "old"]] * 3
    assert await visible(world) == ["Third", "Capitals", "Capitals"]


async def test_a_tag_stays_when_a_reimport_is_undone(world, ada):
    await imports(ada, WORDS.format("a"))
    again = await imports(ada, WORDS.format("b"))
    assert "b" in (await tags(world))[0]
    await changes_all(ada, "Tag", "mine")
    await ada.press("Undo", on=again)
    assert [sorted(one) for one in await tags(world)] == [["a", "mine"]] * 2


async def test_a_host_who_was_taken_out_can_neither_undo_nor_study(world, club, host):
    tagged = await changes_all(host, "Tag", "his", search="deck:Capitals")
    await club.admin.send("/group join")
    await changes_all(club.admin, "Tag", "later", search="deck:Capitals")
    await host.send("/review")
    await answer(host)
    reviewing = host.screen
    await takes_out(club)
    await host.press("Undo", on=tagged)
    assert "only its hosts" in host.text
    assert await tags(world) == [["his", "later"]] * 3
    await host.press("Undo", on=reviewing)
    await host.press("Show answer", on=reviewing)
    assert not any(word in host.text for pair in CAPITALS.items() for word in pair)
    assert await counted(world, REVIEW, ~REVIEW.c.voided) == 1


async def test_a_change_that_waits_in_the_queue_needs_the_rights_when_it_runs(world, club, host):
    await changes_all(host, "Delete", search="deck:Capitals", settle=False)
    await club.admin.send("/group remove Hal", settle=False)
    await club.admin.press("Take out")
    assert len(await visible(world)) == 3


async def test_an_open_review_leaves_out_a_lesson_that_is_held_back_since(world, club, host):
    await club.has_cards({"Nile": "Egypt"}, "Course::One")
    await club.has_cards({"Rhine": "Germany"}, "Course::Two")
    await host.send("/review Course")
    reviewing = host.screen
    await club.admin.send("/group hold Course")
    await host.press("Show answer", on=reviewing)
    await host.press("Knew it")
    assert "Rhine" not in host.text


async def test_a_groups_import_is_undone_by_its_own_hosts_only(world, club, host):
    await host.send("/import group")
    imported = await imports(host, WORDS.format("a"))
    await takes_out(club)
    elsewhere = host.within(world.channel(Platform.DISCORD), is_admin=True)
    for person in (host, elsewhere):
        await person.press("Undo", on=imported)
        assert "only its hosts" in person.toast
    await club.admin.send("/group join")
    await club.admin.send("/import group")
    await press(club.admin, club.admin.labels[0], "Undo")
    assert len(await visible(world)) == 3
    await restores(club.admin)
    assert "words" in await deck_names(club.admin)


async def test_an_old_preview_does_not_let_a_member_change_the_groups_cards(world, club):
    ann = club.member("Ann")
    await ann.send("/import group")
    await ann.upload("words.csv", WORDS.format("hers").encode())
    await club.admin.send("/import group")
    await imports(club.admin, WORDS.format("a"))
    await ann.press(ann.labels[0])
    assert "Only a host" in ann.text
    assert (await tags(world))[-2:] == [["a"], ["a"]]


async def test_the_stores_pass_over_the_ids_of_another_owner(world, ada):
    await imports(ada, WORDS.format("a"))
    await ada.send("/review")
    await answer(ada)
    book = ReadingFile("Hers", (Chapter("One", ()),), "en")
    await ada.turn(lambda t: t.use(SHELF).add(Owner(t.learner_id), book, t.now))
    entry = await ada.turn(lambda t: write_entry(t, learner_of(t), Occasion.JOURNAL, None, "Mine"))
    hers, bo = await studied(ada, 1), world.person("Bo")
    await bo.send("/start")
    (card,) = await bo.has_cards({"a": "b"})
    her_id, deck = await ada.learner_id(), hers.card.deck.id

    def trespass(turn):
        care, decks, library = turn.use(CARE), turn.use(DECK_CARE), turn.use(LIBRARY)
        care.set_tags({hers.card.note_id: ["x"]})
        care.set_memories(her_id, {1: replace(hers.memory, suspended=True)})
        care.move({1: turn.use(DECKS).of_learner(turn.learner_id)[0].id, card: deck})
        turn.use(CARDS).set_content(1, Content.basic("x", "y"))
        turn.use(CARDS).void_review(1)
        decks.rename({deck: "x"})
        decks.set_options(deck, DeckOptions(new_per_day=1))
        decks.delete([deck], turn.now)
        library.rename(1, "x")
        library.set_video(1, "x")
        library.set_owner(1, Owner(turn.learner_id))
        library.gather(1, [1])
        library.delete(1)
        turn.use(REFLECTIONS).save(turn.learner_id, replace(entry, entry="x"))
        turn.use(REFLECTIONS).delete(entry.id)
        turn.use(IMPORTS).undo(1, turn.now)
        return turn.use(CARDS).studied(turn.learner_id, 1)

    tables = (DECK, NOTE, CARD, MEMORY, REVIEW, READING, CHAPTER, REFLECTION, IMPORT)
    before = [set(await world.rows(select(table))) for table in tables]
    assert await bo.turn(trespass) is None
    assert [set(await world.rows(select(table))) for table in tables] == before


@pytest.mark.parametrize("line", ["/group delete {} sure", "/group out -{}"])
async def test_sharing_stops_when_its_deck_or_its_member_goes(world, club, host, monkeypatch, line):
    monkeypatch.setattr("storage.features.groups.copying.NOTES_AT_ONCE", 1)
    await host.has_cards({"a": "b", "c": "d", "e": "f"}, "His")
    await host.send("/group share")
    await host.press("His")
    await host.press("Share it", settle=False)
    await club.admin.send(line.format("His" if "delete" in line else await host.learner_id()))
    own = select(DECK.c.id).where(DECK.c.learner_id.is_not(None))
    assert await counted(world, CARD, CARD.c.deck_id.in_(own)) == 2


async def test_the_history_that_an_import_brought_counts_again_once_restored(anki, world, ada):
    anki.add("uno", "one")
    anki.col.sched.answerCard(anki.col.sched.getCard(), 3)
    await bring_from(anki, ada)
    assert await counted(world, REVIEW, ~REVIEW.c.voided) == 1
    await ada.send("/undo")
    assert await counted(world, REVIEW, ~REVIEW.c.voided) == 0
    await later(world, 6)
    await restores(ada)
    await later(world, 30)
    assert await counted(world, REVIEW, ~REVIEW.c.voided) == 1
