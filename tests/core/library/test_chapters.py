"""Changing a reading's chapters, sending it again, and its pictures."""

import json
import random
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.formats.readings.ocr_extra import has_ocr
from core.dialogs.chapter_pages import first_paragraphs
from core.engine.events import Press
from core.engine.store import MEDIA
from core.engine.text import text
from core.library.readings import dividing
from core.library.readings.store import Bookmark
from core.library.readings.succession import Stored, succession
from core.study.cards.card import Owner
from core.study.outline.store import OUTLINES, Correction
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind, ReadingFile
from core.study.readings.store import SHELF, ChapterEntry, readings_of
from storage.features.admin.disk_use import SqlDiskUse
from storage.tables.cards import CARD
from storage.tables.engine import MEDIA as FILES
from storage.tables.exams import PAPER_SOURCE
from storage.tables.feed import CONCEPT_CARD
from storage.tables.memory import REVIEW
from storage.tables.outlines import CONCEPT_CORRECTION
from storage.tables.readings import CHAPTER, CHAPTER_MEDIA
from tests.bot.formats.readings.makers import epub_members, png, read, zipped
from tests.core.admin.test_forgetting import forget
from tests.core.exams import books
from tests.core.feed import player
from tests.core.library.scenes import join, press

SECTIONS = {"Ebb": ("Causes", "Signs"), "Flood": ("Surges", "Defences")}


def prose(subject, number=0):
    return f"Part {number} on {subject}. " + f"Its {subject} are {('seen', 'felt')[number]}. " * 32


def illustrated_book(subject="Causes"):
    figure = '<figure><img src="moon.png"/><figcaption>The moon</figcaption></figure>'
    body = ""
    for title, names in SECTIONS.items():
        body += f"<h1>{title}</h1>"
        for name in names:
            body += f"<h2>{name}</h2><p>{prose(name)}</p>{figure * (name == subject)}"
            body += f"<p>{prose(name, 1)}</p>"
    return zipped(epub_members({"a.xhtml": body}) | {"book/moon.png": png()})


async def bring(person, book=None):
    await person.upload("tides.epub", book or illustrated_book())
    await person.press("Import")


async def titles(person):
    def look(turn):
        return [[one.title for one in turn.use(SHELF).contents(r.id)] for r in readings_of(turn)]

    return await person.turn(look)


async def manage(person, reading, *labels):
    await person.send(f"/library {reading}")
    await press(person, "Manage", *labels)


def random_book(chance):
    def word():
        return "".join(chance.choices("abcdefghij", k=chance.randint(2, 8)))

    def paragraph():
        if chance.random() < 0.25:
            return Paragraph(text(word()), ParagraphKind.HEADING, level=chance.randint(1, 3))
        return Paragraph(text(" ".join(word() for _ in range(chance.choice([3, 40, 260])))))

    def body():
        return (*(paragraph() for _ in range(chance.randint(0, 9))), Paragraph(text(word())))

    parts = sorted(chance.choice([(), ("I",), ("II",)]) for _ in range(6))
    return [Chapter(f"Chapter {at}", body(), part) for at, part in enumerate(parts)]


@pytest.mark.parametrize("steps", [-1, 1, 2])
def test_any_level_keeps_every_paragraph_and_every_place(steps):
    for seed in range(15):
        old = random_book(random.Random(seed))
        new = dividing.at_level(old, steps)
        before, after = (
            [p for c in one for p in c.paragraphs if not p.is_heading] for one in (old, new)
        )
        assert before == after
        assert len(dividing.at_level([dividing.skeleton(one) for one in old], steps)) == len(new)
        stored = [Stored(ChapterEntry(at, 1, at, "", 0), one) for at, one in enumerate(old, 1)]
        starts = {
            Bookmark(entry.id, page): chapter.paragraphs[at]
            for entry, chapter in stored
            for page, (at, _) in enumerate(first_paragraphs(chapter))
        }
        places = succession(stored, new, starts).places
        for bookmark, paragraph in starts.items():
            assert paragraph.is_heading or paragraph in new[places[bookmark][0]].paragraphs


async def test_a_level_is_chosen_and_chosen_back_and_the_place_is_kept(ada):
    await bring(ada)
    await ada.send("/read")
    await press(ada, "Chapters", "2. Flood", "Next", "Next", "Next")
    assert "Part 1 on Defences" in ada.text
    await manage(ada, "tides", "Chapter level")
    assert "2 chapters (as now)" in ada.text
    await ada.press("4 chapters")
    assert await titles(ada) == [["Causes", "Signs", "Surges", "Defences"]]
    await ada.send("/read")
    assert "Part 1 on Defences" in ada.text
    await manage(ada, "tides", "Chapter level", "2 chapters")
    assert await titles(ada) == [["Ebb", "Flood"]]
    await ada.send("/read")
    assert "Part 1 on Defences" in ada.text


async def test_chapters_are_split_by_typed_words_renamed_and_joined_over_a_restart(ada, world):
    await bring(ada)
    await manage(ada, "tides", "Edit chapters", "1. Ebb", "Split")
    await ada.send("no such words")
    assert "No paragraph" in ada.text + ada.toast
    await world.restart()
    await ada.send("signs")
    await ada.press("Rename")
    await ada.send("Omens")
    assert await titles(ada) == [["Ebb", "Omens", "Flood"]]
    await ada.press("Join with next")
    assert await titles(ada) == [["Ebb", "Omens"]]
    assert "Join with next" not in ada.labels


async def test_a_change_to_a_chapter_that_has_changed_since_is_refused(ada):
    await bring(ada)
    await manage(ada, "tides", "Edit chapters", "1. Ebb")
    stale = ada.screen
    await manage(ada, "tides", "Edit chapters", "2. Flood", "Split", "Defences")
    await ada.press("Join with next", on=stale)
    assert await titles(ada) == [["Ebb", "Flood", "Defences"]]


async def test_cards_passages_reviews_papers_and_the_feed_outlast_a_join_and_a_split(ada, world):
    await books.shelve(ada)
    await ada.send("/make rivers 2")
    await ada.press("Keep all")
    card = (await world.rows(select(CARD)))[0].id
    await books.choose(ada, "/exam", "Generate")
    for _ in range(2):
        await ada.send("/feed rivers")
        await player.play_to(ada)
    kept = (select(REVIEW), select(CARD), select(CONCEPT_CARD.c.card_id).order_by("card_id"))
    before = [await world.rows(one) for one in kept]
    assert all(before)
    await manage(ada, "rivers", "Edit chapters")
    await press(ada, ada.labels[0], "Join with next", "Join with next")
    sources = await world.rows(select(PAPER_SOURCE.c.chapter_id))
    assert {*sources} == {*await world.rows(select(CHAPTER.c.id).filter_by(number=1))}
    await ada.press("Split")
    await ada.send("Erosion is the wearing")
    assert [await world.rows(one) for one in kept] == before
    await ada.send(f"/passage {card}")
    assert "Erosion is the wearing away" in ada.text


async def test_a_papers_passage_is_found_in_the_chapter_that_has_it_now(ada):
    await books.shelve(ada)
    await books.choose(ada, "/exam", "Generate", "Start")
    await press(ada, "Overview", "Lock and go on", "Passage")
    while ada.text.startswith("Springs"):  # the first chapter, whose text will not move
        await press(ada, "Back to the question", "Next", "Passage")
    cited = max(ada.text.split("\n\n"), key=len)
    await ada.press("Back to the question")
    question = ada.screen
    await manage(ada, "rivers", "Edit chapters")
    await press(ada, ada.labels[0], "Join with next", "Join with next", "Rename")
    await ada.send("All")
    await ada.press("Passage", on=question)
    assert ada.text.startswith("All")
    assert any(sentence in ada.text for sentence in cited.split(". "))


async def test_grouping_into_a_book_keeps_a_cards_passage_and_corrections(ada, world):
    await bring(ada)
    reading_id = await books.shelve(ada)
    await ada.send("/make rivers 2")
    await ada.press("Keep all")
    dropped = Correction("silt", "silt", "", dropped=True)
    await ada.turn(
        lambda t: t.use(OUTLINES).correct(reading_id, t.learner_id, dropped, False, t.now)
    )
    await manage(ada, "tides", "Group into a book", "Rivers", "Done")
    await ada.send("Water")
    assert await world.rows(select(CONCEPT_CORRECTION.c.key)) == [("silt",)]
    await ada.send(f"/passage {(await world.rows(select(CARD)))[0].id}")
    assert ada.text.startswith("Valleys")


async def test_a_book_that_the_release_stored_is_upgraded_in_place(ada, world):
    flat = [
        Paragraph(text(one.plain), one.kind if one.is_heading else ParagraphKind.PROSE)
        for chapter in read(illustrated_book()).chapters
        for one in chapter.paragraphs
    ]
    await books.shelve(ada, reading=ReadingFile("My sea book", (Chapter("All", tuple(flat)),)))
    await ada.send("/read")
    while "Part 1 on Surges" not in ada.text:
        await ada.press("Next")
    await ada.upload("tides.epub", illustrated_book())
    assert "upgraded in place" in ada.text
    await ada.press("Import")
    assert "Undo" not in ada.labels
    assert await titles(ada) == [["Ebb", "Flood"]]
    await ada.send("/read my sea")
    assert "Part 1 on Surges" in ada.text
    assert len(await world.rows(select(CHAPTER_MEDIA))) == 1


async def test_the_same_file_leaves_a_learners_chapters_alone_unless_both_are_kept(ada):
    await bring(ada)
    await manage(ada, "tides", "Edit chapters", "1. Ebb", "Join with next")
    await ada.upload("tides.epub", illustrated_book())
    assert "in the library already" in ada.text
    await press(ada, "Keep both", "Import")
    assert await titles(ada) == [["Ebb"], ["Ebb", "Flood"]]


async def test_another_text_of_the_same_title_replaces_nothing(ada):
    other = Chapter("Winds", (Paragraph(text("A gale blew all night over the hills. " * 20)),))
    await books.shelve(ada, reading=ReadingFile("Tides", (other,)))
    await bring(ada)
    assert await titles(ada) == [["Winds"], ["Ebb", "Flood"]]


async def test_only_a_host_upgrades_a_groups_reading(ada, world):
    club = world.channel()
    old = read(illustrated_book("Signs"))
    await books.shelve(ada, await join(club, ada), replace(old, title="Old tides"))
    member = ada.within(club)
    await member.send("/import group")
    await member.upload("tides.epub", illustrated_book())
    assert "Only a host can upgrade it" in member.text
    assert "Import" not in member.labels


async def test_a_picture_is_shown_counted_kept_while_it_is_used_and_then_dropped(ada, world):
    await ada.upload("tides.epub", illustrated_book())
    assert "1 picture" in ada.text
    await press(ada, "Import", "Read")
    assert "The moon" in ada.text
    (picture,) = ada.screen.media
    await ada.press("Next")
    assert not ada.screen.media

    async def after_a_month():
        await world.wait(days=30)
        for _ in range(2):
            await ada.turn(lambda turn: turn.use(MEDIA).prune(turn.now, ""))
        return await world.engine.media(picture.digest)

    owner, data = Owner(await ada.learner_id()), await after_a_month()
    with_it = await world.database.read(lambda sql: SqlDiskUse(sql).size(owner))
    documents = sum(len(row.document) for row in await world.rows(select(CHAPTER)))
    assert with_it >= documents + len(data)
    await manage(ada, "tides", "Delete", "Yes, delete")
    assert await after_a_month() is None


async def test_pictures_go_with_an_export_and_with_their_owner(ada, world):
    await bring(ada)
    await ada.send("/export json")
    export = await world.engine.media(ada.screen.media[0].digest)
    bare = json.dumps(json.loads(export) | {"media": []}).encode()
    eve = world.person("Eve")
    await eve.upload("copy.json", bare)
    await eve.press("Import")
    await eve.send("/read")
    assert [one.digest for one in eve.screen.media] == [""]  # a digest alone opens nothing
    (link,) = await world.rows(select(CHAPTER_MEDIA))
    await forget(ada)
    assert not await world.rows(select(FILES.c.digest).filter_by(digest=link.digest))
    ben = world.person("Ben")
    await ben.upload("copy.json", export)
    await ben.press("Import")
    await ben.send("/read")
    assert await world.engine.media(ben.screen.media[0].digest)


@pytest.mark.skipif(has_ocr(), reason="it is about a bot without the extra")
async def test_a_photo_can_be_read_as_notes_by_its_sender_only(ada, world):
    await ada.upload("page.png", png())
    button = ada.token("Read as notes")
    await ada.press("Read as notes")
    assert "the “ocr” extra" in ada.text
    ben = world.person("Ben")
    await ben.do(Press(button))
    assert "no longer have that photo" in ben.toast
