import random

import pytest

from core.dialogs.chapter_pages import PAGE, paginate
from core.engine.events import Platform
from core.engine.screen import go
from core.engine.text import plain, text
from core.study.cards.card import Owner
from core.study.hooks import CHAPTER_BUTTONS
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind, ReadingFile
from core.study.readings.store import SHELF, readings_of
from tests.core.library.scenes import join, press

FILLER = "The tide rises twice a day. " * 25


def chapter(title, pages=1):
    return Chapter(title, tuple(Paragraph(text(f"{title} {n}. {FILLER}")) for n in range(pages)))


async def shelve(person, title, *chapters):
    book = ReadingFile(title, chapters or (chapter(title),))
    return await person.turn(lambda t: t.use(SHELF).add(Owner(t.learner_id), book, t.now))


@pytest.fixture
def extra():
    return (CHAPTER_BUTTONS.add(lambda chapter_id: go("At the end", "help", str(chapter_id))),)


@pytest.fixture
async def book(ada):
    return await shelve(ada, "Tides", chapter("Ebb", 2), chapter("Flood", 2))


@pytest.mark.parametrize("seed", range(20))
def test_pages_hold_every_word_in_order_and_fit_a_phone(seed):
    chance = random.Random(seed)
    parts = []
    for number in range(30):
        if chance.random() < 0.2:
            parts.append(Paragraph(text("Heading"), ParagraphKind.HEADING))
        parts.append(Paragraph(text(f"w{number} " * chance.choice([1, 30, 150, 900]))))
    whole = Chapter("Tides", tuple(parts))
    pages = [plain(page) for page in paginate(whole)]
    assert " ".join(pages).split() == whole.plain.split()
    assert max(map(len, pages)) <= 2 * PAGE
    assert not [page for page in pages if page.endswith("Heading")]


async def test_reading_goes_page_by_page_into_the_next_chapter_and_back(ada, book):
    await ada.send("/read")
    assert "Ebb 0." in ada.text
    assert "At the end" not in ada.labels
    await ada.press("Next")
    assert "At the end" in ada.labels
    await ada.press("Next chapter")
    assert "Flood 0." in ada.text
    await ada.press("Previous")
    assert "Ebb 1." in ada.text


async def test_the_place_is_kept_for_each_reading_over_a_restart(ada, book, world):
    await shelve(ada, "Winds")
    await ada.send("/read tides")
    await press(ada, "Chapters", "2. Flood", "Next")
    await ada.send("/read winds")
    await world.restart()
    await ada.send("/read")
    assert "Winds 0." in ada.text
    await ada.send("/library")
    assert "chapter 2 of 2" in ada.text
    await press(ada, "Tides", "Read on")
    assert "Flood 1." in ada.text


@pytest.mark.parametrize("line", ["/read reading:1", "/read chapter:1", "/library reading:1"])
async def test_somebody_elses_reading_stays_shut(book, world, line):
    ben = world.person("Ben")
    await ben.send(line)
    assert "no longer here" in ben.text


async def test_articles_become_a_book_in_the_order_picked_and_under_their_new_names(ada):
    for title in ("Ebb", "Flood", "Neap", "Other"):
        await shelve(ada, title)
    await ada.send("/library Flood")
    await press(ada, "Manage", "Rename")
    await ada.send("High water")
    await ada.send("/read Neap")
    await ada.send("/library High")
    await press(ada, "Manage", "Group into a book", "Other", "Neap", "✓ Other", "Ebb", "Done")
    await ada.send("Tides")
    await ada.press("Chapters")
    assert ada.labels[:3] == ["1. High water", "🔖 2. Neap", "3. Ebb"]
    assert [one.title for one in await ada.turn(readings_of)] == ["Other", "Tides"]


async def test_deleting_asks_first_and_an_open_page_then_says_so(ada, book):
    await ada.send("/read")
    page = ada.screen
    await ada.send("/library Tides")
    await press(ada, "Manage", "Delete")
    assert len(await ada.turn(readings_of)) == 1
    await ada.press("Yes, delete")
    assert "library is empty" in ada.text
    await ada.press("Next", on=page)
    assert "no longer here" in ada.text + ada.toast


@pytest.mark.parametrize(
    ("address", "moment"),
    [
        ("youtu.be/abc?t=9", "https://youtu.be/abc?t=65"),
        ("https://www.youtube.com/watch?v=abc", "https://www.youtube.com/watch?v=abc&t=65"),
        ("https://example.org/talk.mp4", "https://example.org/talk.mp4#t=65"),
    ],
)
async def test_timestamps_open_the_video_once_its_address_is_known(ada, address, moment):
    await shelve(ada, "Talk", Chapter("Talk", (Paragraph(text("Hello."), seconds=65.4),)))
    await ada.send("/library Talk")
    await ada.press("Link the video")
    await ada.send("javascript:alert(1)")
    assert "not a web address" in ada.text
    await ada.send(address)
    await ada.press("Read")
    assert [(span.text, span.link) for span in ada.screen.text if span.link] == [("1:05", moment)]


async def test_a_host_gives_a_reading_to_the_group_whose_members_can_only_read_it(ada, world):
    club, ben = world.channel(), world.person("Ben", Platform.DISCORD)
    await join(club, ada, ben)
    await shelve(ben, "Tides")
    host = ben.within(club, is_admin=True)
    await host.send("/library Tides")
    await press(host, "Manage", "Give to a group", "Book club")
    await ada.send("/library Tides")
    assert "Book club" in ada.text
    assert "Manage" not in ada.labels
    await ada.press("Read")
    assert "Tides 0." in ada.text


async def test_text_pasted_over_several_messages_becomes_one_reading(ada):
    await ada.send(f"Tides\n\nChapter 1\n\n{FILLER * 3}The moon")
    await ada.press("Keep as a reading")
    await ada.send("pulls the sea.")
    await ada.send(f"Chapter 2\n\n{FILLER}", crossed=True)
    await ada.press("Done")
    assert "📖 Tides\n2 chapters" in ada.text
    first = await ada.turn(lambda turn: turn.use(SHELF).chapter(1))
    assert first.plain.endswith("The moon pulls the sea.")
