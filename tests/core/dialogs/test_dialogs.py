"""Each shared dialog looks and works the same in every feature that has it."""

import pytest

from core.dialogs.chapter_pages import page_with, paginate
from core.dialogs.paging import page_of
from core.engine.errors import Refusal
from core.engine.screen import Look
from core.engine.text import plain, text
from core.progress import flow as stats
from core.study.readings.reading import Chapter, Paragraph
from tests.core.exams.books import shelve
from tests.core.groups.scenes import Club, give_notes, notes_of
from tests.unsandboxed import imports_on_a_thread  # noqa: F401

DECKS = [f"Deck {number:02}" for number in range(30)]
NOTES = [note for deck in DECKS for note in notes_of({f"{deck}?": "Yes"}, deck)]


@pytest.fixture
async def olga(world):
    """An admin, in her group's channel. She has thirty decks, and so has the group."""
    club = Club(world)
    await club.admin.has_notes(NOTES)
    await world.engine.write(lambda turn: give_notes(turn, club.channel.place, NOTES))
    return club.admin


async def play(person, script):
    for line in script.split(" > "):
        await (person.press(line[1:]) if line[0] == "#" else person.send(line))


@pytest.mark.parametrize("size", [1, 5, 8])
def test_pages_hold_every_item_once_and_a_page_past_the_end_is_the_last(size):
    for total in range(20):
        items = range(total)
        last, paging = page_of(items, 99, size)
        pages = [page_of(items, number, size)[0] for number in range(paging.pages)]
        assert [item for page in pages for item in page] == list(items)
        assert pages[-1] == last
        assert bool(last) == bool(total)


@pytest.mark.parametrize(
    ("script", "in_group", "then"),
    [
        ("/export > #One deck", False, "Export Deck 27"),
        ("/feed", False, "Deck 27"),
        ("/add > #Change deck", False, "Deck 27"),
        ("/import hola; hello; hi > #Deck", False, "eck 27"),
        ("/group decks", True, "📚 Deck 27"),
        ("/group share", True, "Share “Deck 27”?"),
        ("/group default", True, "✅ Deck: Deck 27"),
    ],
)
async def test_a_deck_picker_pages_through_all_decks_and_takes_a_name(olga, script, in_group, then):
    person, seen = olga if in_group else olga.alone, []
    await play(person, script)
    for page in range(1, 5):
        assert f"Page {page} of 4" in person.text
        seen += [label[-7:] for label in person.labels if "Deck " in label]
        await person.press("Next")
    assert seen == DECKS
    await person.press("Previous")
    assert "Page 4 of 4" in person.text
    await person.send("deck 27")
    assert then in person.text
    assert "Page 4 of 4" not in person.text


async def test_every_deleted_deck_can_be_brought_back(ada):
    await ada.has_notes(NOTES)
    for deck in DECKS[:26]:
        await play(ada, f"/decks {deck} > #Delete")
    await play(ada, "/decks > #Deleted > #Previous")
    await ada.press(next(label for label in ada.labels if label.startswith("Deck 00")))
    assert "Restored" in ada.text


@pytest.mark.parametrize("script", ["/export > #One deck", "/feed"])
async def test_an_unknown_name_is_asked_for_again(olga, script):
    await play(olga.alone, f"{script} > Klingon")
    assert "“Klingon”" in olga.alone.text
    assert "Deck 00" in olga.alone.labels[0]


@pytest.mark.parametrize(
    ("script", "in_group"),
    [
        ("/journal Today went well > #Delete", False),
        ("/library Rivers > #Manage > #Delete", False),
        ("/forget > #Delete…", False),
        ("/group find deck 03 > #Delete", True),
        ("/group join > /group remove Olga", True),
        ("/group join > /group leave", True),
    ],
)
async def test_the_dangerous_button_is_alone_on_top_and_the_way_out_last(olga, script, in_group):
    person = olga if in_group else olga.alone
    await shelve(person)
    await play(person, script)
    (danger,), *_, (way_out,) = person.screen.rows
    assert (danger.look, way_out.look) == (Look.DANGER, Look.PLAIN)


async def test_a_failed_lookup_says_why_and_can_be_retried(ada, monkeypatch):
    def refuse(*_):
        raise Refusal("The disk is busy.")

    await ada.has_cards({"France": "Paris"})
    monkeypatch.setattr(stats, "WITHIN_A_TURN", 0)
    with monkeypatch.context() as patch:
        patch.setattr("core.progress.report.decks_of", refuse)
        await ada.send("/stats", settle=False)
        assert ada.text == "⏳ Adding up your reviews…"
        await ada.world.wait()
    assert "The disk is busy." in ada.text
    await ada.press("Retry")
    assert "Review" in ada.labels


def test_a_passage_opens_at_the_quoted_words_of_a_long_paragraph():
    long = " ".join(f"Sentence number {number} is here." for number in range(200))
    chapter = Chapter("Tides", (Paragraph(text("Short.")), Paragraph(text(long))))
    pages, words = paginate(chapter), "Sentence number 120 is here."
    assert words in plain(pages[page_with(chapter, 1, words)])
    assert "number 0 " in plain(pages[page_with(chapter, 1, "Not in it.")])
