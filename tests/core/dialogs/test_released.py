"""Scripts and programs that were written before the dialogs were shared."""

import io
from importlib import import_module

import pytest

from bot.adapters.terminal.conversation import Conversation
from bot.adapters.terminal.piped import Piped
from core.engine.events import TERMINAL_ACCOUNT, Place, Sender
from core.engine.screen import act
from core.engine.text import plain, text
from core.study.readings.reading import Chapter, Paragraph, ReadingFile
from tests.core.dialogs.test_dialogs import NOTES
from tests.core.exams.books import shelve
from tests.pretend import Person

BOOK = ReadingFile(
    "Tides", tuple(Chapter(f"Ebb {n}", (Paragraph(text("Sea.")),)) for n in range(20))
)
JOURNAL = "/journal first day\n/journal second day\n/journal third day\n"


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("/start\n#3", "Pick a class"),
        ("/start\n#Stats", "Your progress"),
        ("/menu\n#5", "Your progress"),
        ("/settings\n#16", "Link another account"),
        ("/check\n#More", "Page 2 of 3"),
        ("/check\n#9\n#10", "Page 3 of 3"),
        ("/export\n#One deck\n#Deck 11", "Export Deck 11"),
        ("/export\n#One deck\n#13", "Export everything"),
        ("/export\n#One deck\n#Next\n#Next", "Page 3 of 4"),
        ("/feed sources:\n#25", "Deck 23"),
        ("/library Tides\n#Manage\n#Delete\n#1", "📖 Tides"),
        ("/library Tides\n#Manage\n#Delete\n#Back", "📖 Tides"),
        (JOURNAL + "#Older\n#1\n#Newer", "second day"),
        (JOURNAL + "#Delete\n#Keep", "third day"),
    ],
)
async def test_a_released_press_keeps_its_meaning(world, tmp_path, script, shown):
    learner = Person(world, Sender(TERMINAL_ACCOUNT), Place.private(TERMINAL_ACCOUNT))
    await learner.send("/start")
    await learner.has_notes(NOTES)
    await shelve(learner, reading=BOOK)
    pipe = Piped(io.StringIO(script), printed := io.StringIO())
    conversation = Conversation(world.engine, pipe, tmp_path)
    await pipe.run(conversation, world.worker.drain)
    assert "There is no button" not in printed.getvalue()
    assert shown in plain(conversation.screen.text)


def test_replaced_functions_give_what_they_gave():
    wording = import_module("core.exams.wording")
    assert [wording.page_count(items, 5) for items in (0, 5, 6)] == [1, 1, 2]
    assert plain(wording.page_label(1, 3)) == "Page 2 of 3"
    assert wording.pager(0, 3, lambda label, to: act(label, str(to))) == (act("More ›", "1"),)
    assert wording.number_in("12") == 12
    assert plain(import_module("core.progress.views").working("Adding").text) == "⏳ Adding…"
    setting = import_module("core.study.hooks").Setting("a", "A", "", str, print, ("On",))
    assert setting.offered(None) == [("On", "On")]
