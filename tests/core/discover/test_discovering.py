"""`/discover`, the operator's folder, and sending a deck to a friend."""

import re
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.adapters.telegram.links import DeepLinks
from bot.settings import load
from bot.wiring.discover import DiscoverSettings
from core.discover import adding, catalogue, sending
from core.engine.errors import Refusal
from core.engine.events import Platform
from core.engine.screen import Media, MediaKind
from core.engine.store import MEDIA
from core.engine.text import plain
from core.study.cards.card import Content, DeckOptions, Owner, Side
from core.study.cards.store import DECKS, decks_of
from storage.tables.memory import MEMORY
from tests.core.review.scenes import has_due_cards, rate, reviews, words
from tests.storage.formats.scenes import PNG, goes


async def decks(person):
    return {deck.name: deck.options for deck in await person.turn(decks_of)}


async def has_picture_card(person, deck, tags=()):
    digest = await person.turn(lambda turn: turn.use(MEDIA).put(PNG, turn.now))
    front = Side(media=(Media(digest, MediaKind.PICTURE, "dot.png"),))
    await person.has_cards([replace(Content.basic("", "der Punkt"), front=front)], deck, tags)
    return digest


async def command_for(person, deck):
    await person.send(f"/send {deck}")
    return re.search(r"/discover \S+", person.text)[0]


async def test_a_newcomer_goes_from_the_welcome_to_winning_a_battle(ada):
    await goes(ada, "/start", "Discover")
    assert ada.labels[:3] == ["Flags", "World capitals", "The elements"]
    await goes(ada, "Next", "Japanese words")
    assert "language model" in ada.text
    await goes(ada, "Add this deck", "Battle")
    assert "こんにちは\n→ hello" in ada.text
    while "Got it" in ada.labels or "Show answer" in ada.labels:
        await (ada.press("Got it") if "Got it" in ada.labels else rate(ada, "Knew it"))
    assert "Victory" in ada.text
    assert "Japanese words::02 People" in await decks(ada)
    assert all(options.teach for options in (await decks(ada)).values())


async def test_a_deck_is_added_once_and_never_into_another_of_its_name(ada):
    await ada.has_cards({"my": "own"}, "Greek letters")
    await goes(ada, "/discover GREEK", "Add this deck")
    assert "Greek letters 2: 24 cards added" in ada.text
    await goes(ada, "/decks Greek letters 2", "Rename", "Maths::Symbols")
    before = await decks(ada)
    await goes(ada, "/discover greek", "Add this deck")
    assert "Maths › Symbols\nYou have all of these cards already" in ada.text
    assert await decks(ada) == before
    await goes(ada, "/decks Maths", "Delete", "/discover greek", "Add this deck")
    assert "24 cards added" in ada.text


async def test_home_offers_it_when_new_cards_run_low(ada):
    await ada.has_cards(words(11))
    await ada.send("/start")
    assert "Discover a deck" not in ada.labels
    await goes(ada, "/review", "Show answer", "Knew it", "/start", "Discover a deck")
    assert "Flags" in ada.labels
    await goes(ada, "/settings new 0", "/start")
    assert "Discover a deck" not in ada.labels


async def test_a_friend_gets_the_cards_and_none_of_the_history(world, ada, monkeypatch):
    monkeypatch.setattr(adding, "NOTES_AT_ONCE", 2)
    tuned = DeckOptions(retention=0.8, require_articles=True)
    await has_due_cards(ada, words(3), "Mine::German", tuned)
    digest = await has_picture_card(ada, "Mine::German::Shapes", tags=("leech", "noun"))
    await ada.has_cards({"private": "thoughts"}, "Mine")
    await goes(ada, "/review", "Show answer", "Missed", "/decks Mine::German", "Send")
    command = re.search(r"/discover \S+", ada.text)[0]
    assert command == await command_for(ada, "Mine::German")
    await world.restart()

    ben = world.person("Ben", Platform.DISCORD)
    await ben.send(command.upper().replace("/DISCOVER", "/discover").replace("-", " "))
    assert "4 cards" in ben.text
    await ben.press("Add this deck")
    assert await decks(ben) == {
        "German": DeckOptions(require_articles=True),
        "German::Shapes": DeckOptions(),
    }
    his = await world.rows(select(MEMORY).where(MEMORY.c.learner_id == await ben.learner_id()))
    assert [(row.phase, row.reps) for row in his] == [("new", 0)] * 4
    assert len(await reviews(world)) == 1
    await ada.has_cards({"late": "spät"}, "Mine::German")
    await goes(ben, command, "Add this deck")
    assert "German: 1 card added" in ben.text
    await goes(ada, "/decks Mine", "Delete")
    await ben.send("/review tag:noun -tag:leech")
    assert [media.digest for media in ben.screen.media] == [digest]
    await ben.send(command)
    assert "I have no deck or code" in ben.text


async def test_a_code_that_is_pasted_alone_is_recognised(world, ada):
    await ada.has_cards(words(2))
    command, ben = await command_for(ada, "Capitals"), world.person("Ben")
    await ben.send(command.split()[1].upper())
    await ben.press("A friend's deck")
    assert "Add this deck" in ben.labels


async def test_a_revoked_code_stops_even_a_friend_who_is_looking_at_it(world, ada):
    await ada.has_cards(words(2))
    command, ben = await command_for(ada, "Capitals"), world.person("Ben")
    link = plain(DeepLinks("a_bot", "key").addressing(ada.screen, in_group=False).text)
    opened = DeepLinks("a_bot", "key").command(re.search(r"t\.me/a_bot\?start=(\S+)", link)[1])
    await ben.do(opened)
    await goes(ada, "/send", "🔗 Capitals", "Revoke")
    await ben.press("Add this deck")
    assert "revoked" in ben.text
    assert await decks(ben) == {}
    assert await command_for(ada, "Capitals") != command


async def test_only_a_deck_of_ones_own_with_cards_and_of_a_fair_size_is_sent(ada, monkeypatch):
    monkeypatch.setattr(sending, "MAX_CARDS", 2)
    monkeypatch.setattr(catalogue, "MAX_CARDS", 2)
    await ada.send("/send")
    assert "no deck of your own" in ada.text
    await ada.turn(lambda turn: turn.use(DECKS).ensure(Owner(turn.learner_id), "Empty"))
    await ada.send("/send Empty")
    assert "no cards to send" in ada.text
    await ada.has_cards(words(2))
    command = await command_for(ada, "Capitals")
    await ada.has_cards({"one": "more"})
    await ada.send(command)
    assert "this deck has more" in ada.text


async def test_a_deck_that_exceeds_the_quota_is_not_added(world, ada, monkeypatch):
    monkeypatch.setattr(adding, "_BYTES_A_NOTE", 10**12)
    await goes(ada, "/discover greek", "Add this deck")
    assert "does not fit" in ada.text
    assert await decks(ada) == {}


@pytest.mark.long
async def test_an_operators_files_come_first_and_carry_no_progress(
    world, ada, tmp_path, monkeypatch
):
    folder = tmp_path / "decks"
    monkeypatch.setenv("LOREBOUND_DISCOVER_DIR", str(folder))
    with pytest.raises(Refusal, match="no such folder"):
        load(DiscoverSettings)
    folder.mkdir()
    await world.restart()
    await has_due_cards(ada, words(2), "Old::Cells")
    await has_picture_card(ada, "Old::Cells")
    await ada.send("/export all apkg")
    (folder / "Biology_7.apkg").write_bytes(await world.engine.media(ada.screen.media[0].digest))
    (folder / "Verbs.csv").write_text("ser,to be\nir,to go\n")
    for name in ("Broken.csv", "README.md", ".hidden.csv", "logo.png"):
        (folder / name).write_text("")

    ben = world.person("Ben")
    await ben.send("/discover")
    assert ben.labels[:4] == ["Biology 7", "Broken", "Verbs", "Flags"]
    await goes(ben, "Biology 7", "Add this deck", "Review")
    assert "front0.\n→ back0." in ben.text
    assert set(await decks(ben)) == {"Biology 7", "Biology 7::Cells"}
    await goes(ben, "Got it", "Got it")
    assert ben.screen.media
    await goes(ben, "/discover verbs", "Add this deck", "/discover verbs", "Add this deck")
    assert "already" in ben.text
    await goes(ben, "/discover broken", "Add this deck")
    assert "Tell whoever runs this bot" in ben.text
