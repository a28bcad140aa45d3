"""Random walks across every screen. WALKS=100 takes more, and WALK_STEPS=1000 longer undo walks."""

import os
import re

import pytest

from core.engine.events import Account
from core.engine.language import PSEUDO, languages
from core.engine.text import plain
from core.engine.turn import Turn
from tests.languages import describe
from tests.unsandboxed import imports_on_a_thread  # noqa: F401
from tests.walker import CAPITALS, FILES, LINES, Undoer, Walker

# Words of the walker's own cards and books, and of the ready decks, which have their own tables.
CONTENT = """Long word Part Landforms delta uno dos tres
    Cyrillic Flags Germany Hangul Hiragana Katakana"""
# Names that are the same in every language: products, formats, accounts, zones, a tag and a deck.
NAMES = "Anki CSV English JSON Lorebound Telegram discord telegram America UTC starter Feed"


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "3"))))
async def test_nothing_crashes_every_screen_fits_and_no_review_is_doubled(world, seed):
    walker = Walker(world, seed)
    await walker.walk(350)
    assert len(walker.pressed) > 20


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
async def test_old_buttons_change_nothing_of_anybody_elses_and_lose_nothing(world, seed):
    walker = Undoer(world, seed)
    await walker.walk(int(os.environ.get("WALK_STEPS", "150")))
    assert len(walker.invariants.made_in) > 5


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
@pytest.mark.parametrize("language", [*languages()[1:], PSEUDO])
async def test_every_screen_fits_in_every_language_and_no_label_is_cut(world, language, seed):
    world.speak(language)
    await Walker(world, 100 + seed).walk(500)
    assert [describe(one) for one in world.findings if one[0] == "cut"] == []


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
async def test_no_text_misses_the_catalogue(world, seed):
    world.speak(PSEUDO)
    await Walker(world, 200 + seed).walk(500)
    theirs = set(re.findall(r"\w+", f"{CAPITALS} {LINES} {FILES} {CONTENT} {NAMES}"))
    missed = [one for one in world.findings if not theirs.issuperset(one[1].split())]
    assert sorted(map(describe, missed)) == []


class Polyglots(Walker):
    """Ada, Bo and their group each have another language."""

    async def set_out(self):
        self.world.speak("es")
        await super().set_out()
        await self.people[0].send("/language ru")
        await self.people[4].send("/language pt")


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
async def test_a_queued_message_is_in_its_readers_language(world, seed, monkeypatch):
    send, heard = Turn.send, []

    def noting(turn, delivery, *args, **options):
        reader = place = delivery.place
        if delivery.recipient and not place.public:
            reader = Account(place.platform, delivery.recipient)
        heard.append((turn.language_of(reader), delivery.screen))
        send(turn, delivery, *args, **options)

    monkeypatch.setattr(Turn, "send", noting)
    await Polyglots(world, 300 + seed).walk(500)
    assert len({language for language, _ in heard}) > 1
    assert [plain(screen.text) for language, screen in heard if screen.language != language] == []
