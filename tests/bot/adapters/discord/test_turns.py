import asyncio
import gc
from dataclasses import replace

import pytest
from discord import Interaction, ui

from bot.adapters.discord import turns
from core.engine.errors import Unavailable
from core.engine.events import (
    Account,
    Command,
    Message,
    OversizeUpload,
    Place,
    Platform,
    Press,
    Reply,
    Upload,
)
from core.engine.screen import Address, Ask, Media, MediaKind, Screen, Select, act, go
from core.engine.text import text
from tests.bot.adapters.discord.scripted import CARD, saying
from tests.standins.discord import DROP, File
from tests.standins.discord_api import DEFERRED_UPDATE, THINKING, UPDATE

PICTURE = Media("p", MediaKind.PICTURE, "lima.JPG")
SOUND = Media("s", MediaKind.SOUND, "lima.mp3")


def private(person):
    return Place.private(Account(Platform.DISCORD, person.id))


async def test_a_command_in_the_dm_is_answered_in_the_open_with_no_answer_button(ann, gateway):
    card = await ann.slash("review", deck="Capitals")
    assert (gateway.last.content, gateway.last.place) == (
        Command("review", "Capitals"),
        private(ann),
    )
    assert (card.text, card.labels) == ("Capital of Peru?", ["Show answer", "Stop"])
    assert not card.ephemeral


async def test_a_command_in_a_server_is_answered_to_the_member_alone(ann, club, gateway):
    card = await ann.at(club.channel, admin=True, roles=["55"]).slash(
        "round", deck="Maps", questions=5
    )
    event = gateway.last
    assert event.content == Command("round", "5 Maps")
    assert event.place == Place(Platform.DISCORD, club.channel.id, club.id, title="Club")
    assert (event.sender.name, event.sender.is_admin, event.sender.roles) == ("Ann", True, ("55",))
    assert card.ephemeral
    assert card.labels == ["Answer", "Show answer", "Stop"]


async def test_a_thread_is_a_chat_of_its_own(discord, ann, club, gateway):
    thread = discord.channel(club, parent=club.channel)
    await ann.at(thread).slash("review")
    assert (gateway.last.place.chat, gateway.last.place.group) == (thread.id, club.id)
    assert not gateway.last.sender.is_admin


async def test_where_only_the_user_installed_the_app_the_place_is_private(discord, ann, gateway):
    foreign = await discord.server(has_bot=False)
    for channel in (foreign.channel, discord.channel(group_dm=True)):
        card = await ann.at(channel, admin=True).slash("review")
        assert (gateway.last.place, gateway.last.sender.is_admin) == (private(ann), False)
        assert card.ephemeral
        assert "Answer" in card.labels


async def test_presses_leave_nothing_for_the_garbage_collector(member):
    def alive():
        return sum(type(each) in (Interaction, ui.View) for each in gc.get_objects())

    gc.disable()
    try:
        await member.slash("review")
        before = alive()
        for _ in range(6):
            await member.press("Show answer")
        assert alive() <= before + 2  # the last one may still be in hand
    finally:
        gc.enable()


async def test_a_press_edits_its_message_in_one_request(member, gateway):
    card = await member.slash("review")
    gateway.replies.append(Reply(saying("Lima"), toast="Saved *all*"))
    press = await member.start_press("Show answer")
    back = await member.outcome(press)
    assert gateway.last.content == Press("7.3.show")
    assert (press.response, back.id, back.text) == (UPDATE, card.id, "Saved *all*\nLima")
    assert (await member.press("Home")).text == "Capital of Peru?"


async def test_a_fresh_reply_leaves_the_pressed_message(ann, gateway):
    card = await ann.slash("review")
    gateway.replies.append(Reply(saying("New"), fresh=True))
    await ann.press("Stop")
    assert [shown.text for shown in ann.messages] == [card.text, "New"]


async def test_a_slow_turn_is_deferred_and_then_shown(member, gateway, monkeypatch):
    monkeypatch.setattr(turns, "DEFER_SECONDS", 0)
    for start, deferral in (
        (lambda: member.start_slash("review"), THINKING),
        (lambda: member.start_press("Stop"), DEFERRED_UPDATE),
    ):
        gateway.open.clear()
        interaction = await member.acknowledged(await start())
        gateway.open.set()
        shown = await member.outcome(interaction)
        assert (interaction.response, shown.ephemeral) == (deferral, True)
    assert [shown.edits for shown in member.messages] == [1]


async def test_a_command_with_nothing_to_show_leaves_no_message(member, gateway):
    gateway.replies.append(Reply())
    assert await member.slash("round") is None
    assert member.messages == []


async def test_a_select_and_a_repeated_button_bring_back_their_tokens(ann, gateway):
    choose = Select("Deck", (go("Maps", "review", "1"), go("Atlas", "review", "1")))
    screen = Screen(text("Pick"), (choose, (go("Home", "start"), go("Back", "start"))))
    gateway.will_show(screen, screen, screen)
    await ann.slash("review")
    await ann.press("Atlas")
    await ann.press("Back")
    assert [event.content for event in gateway.events[1:]] == [Press("/review 1"), Press("/start")]


async def test_the_modal_shows_the_question_and_only_its_submission_is_a_turn(member, gateway):
    card = await member.slash("review")
    modal = await member.open("Answer")
    assert (modal.body["title"], modal.question) == ("Answer", "**Capital of Peru?**")
    assert modal.body["components"][1]["component"]["placeholder"] == "A city"
    assert len(gateway.events) == 1
    assert (await member.submit(modal, " Lima ")).id == card.id
    assert gateway.last.content == Message("Lima", prompt=Address(7, 3))


async def test_a_modal_takes_a_file_and_an_empty_one_is_no_turn(member, gateway):
    gateway.will_show(replace(CARD, ask=Ask("Send", file=True)))
    await member.slash("review")
    assert "nothing changed" in (await member.answer("", label="Send")).text
    assert len(gateway.events) == 1
    await member.answer("notes", File("deck.csv", b"a,b"), label="Send")
    assert gateway.last.content == Upload("deck.csv", b"a,b", "notes")


async def test_buttons_and_an_open_modal_outlive_a_restart(discord, gateway):
    member = discord.person().at((await discord.server()).channel)
    async with discord.running(discord.adapter(gateway)):
        await member.slash("review")
        modal = await member.open()
    async with discord.running(discord.adapter(gateway)):
        await member.submit(modal, "Lima")
        await member.press("Show answer")
    assert [event.content for event in gateway.events[1:]] == [
        Message("Lima", prompt=Address(7, 3)),
        Press("7.3.show"),
    ]


async def test_autocomplete_offers_what_fits(ann):
    choices = await ann.complete("review", "deck", "ca")
    assert choices == ["ca review", *map(str, range(24))]


@pytest.mark.parametrize(
    ("typed", "content"),
    [
        ("Lima", Message("Lima")),
        ("/Add a | b\nc | d", Command("add", "a | b\nc | d")),
        ("/kæt/", Message("/kæt/")),
        ("/usr/bin", Message("/usr/bin")),
    ],
)
async def test_typing_in_the_dm_is_text_or_a_command(ann, gateway, typed, content):
    assert (await ann.say(typed)).text == "Capital of Peru?"
    assert gateway.last.content == content


async def test_a_forwarded_message_is_marked_and_is_never_a_command(ann, gateway):
    snapshot = {
        "type": 0,
        "content": "/stop",
        "timestamp": "2026-01-01T00:00:00+00:00",
        "edited_timestamp": None,
        "embeds": [],
        "attachments": [],
    }
    reference = {"type": 1, "channel_id": "1", "message_id": "2"}
    await ann.say(message_snapshots=[{"message": snapshot}], message_reference=reference)
    assert gateway.last.content == Message("/stop", forwarded=True)


async def test_a_sticker_gets_a_hint_and_a_bot_nothing(ann, gateway):
    await ann.send("echo", author={**ann.user, "bot": True})
    hint = await ann.say(sticker_items=[{"id": "1", "name": "wave", "format_type": 1}])
    assert "/help" in hint.text
    assert gateway.events == []


async def test_files_arrive_downloaded_each_with_a_key_of_its_own(ann, gateway):
    await ann.slash("add", card="cat | gato", file=File("cat.png", b"png"))
    gateway.will_show(CARD, saying("Second"))
    await ann.send("/add two", File("a.csv", b"a"), File("huge.apkg", b"", size=2**30))
    await ann.sees("Second")
    assert [event.content for event in gateway.events] == [
        Upload("cat.png", b"png", "cat | gato"),
        Upload("a.csv", b"a", "two"),
        OversizeUpload("huge.apkg", 2**30, 50 * 2**20),
    ]
    assert len({event.key for event in gateway.events}) == 3


async def test_a_failed_download_says_so(discord, ann, gateway):
    discord.fail("download", 404)
    assert "send it again" in (await ann.say("", File("a.csv", b"a"))).text
    assert gateway.events == []


async def test_a_text_sent_before_the_reply_left_is_crossed_and_waits_its_turn(
    discord, ann, gateway
):
    gateway.open.clear()
    await ann.send("first")
    await ann.send("second")
    await discord.person("Bob").complete("review", "deck", "")  # so both have arrived
    assert len(gateway.events) == 1
    gateway.will_show(CARD, saying("Again"))
    gateway.open.set()
    await ann.sees("Again")
    assert [event.content for event in gateway.events] == [
        Message("first"),
        Message("second", crossed=True),
    ]


async def test_a_text_dated_before_our_reply_is_crossed_though_it_comes_after(
    discord, ann, gateway, monkeypatch
):
    monkeypatch.setattr("bot.adapters.messages.CROSSING_SECONDS", 60)
    earlier = int(discord.snowflake()) - (50 << 22)
    await ann.say("first", id=str(earlier))
    await ann.say("second", id=str(earlier + 1))
    assert gateway.last.content.crossed


async def test_a_text_sent_on_seeing_the_reply_is_never_crossed(ann, gateway):
    for number in range(25):
        await ann.say(str(number))
    assert not any(event.content.crossed for event in gateway.events)


async def test_a_long_screen_ends_with_its_buttons(member, gateway):
    await member.slash("review")
    words = "word* " * 1500 + "END"
    gateway.will_show(saying(words))
    await member.press("Stop")
    await member.sees("END")
    *earlier, last = member.messages
    assert " ".join(shown.text for shown in member.messages) == words
    assert [shown.labels for shown in earlier] == [[], []]
    assert last.labels == ["Home"]
    assert member.channel.public == []


async def test_a_user_installed_app_puts_what_it_may_not_send_in_a_file(discord, ann, gateway):
    guest = ann.at((await discord.server(has_bot=False)).channel)
    words = "word " * 8000 + "END"
    gateway.will_show(saying(words))
    await guest.slash("review")
    await guest.sees("END")
    assert guest.messages[-2].files == {"text.txt": words.encode()}
    assert not discord.rejected


async def test_media_get_neutral_names_and_leave_with_their_card(member, gateway):
    gateway.files = {"p": b"jpg", "s": b"mp3"}
    gateway.will_show(replace(CARD, media=(PICTURE, SOUND)), replace(CARD, media=(SOUND,)))
    card = await member.slash("review")
    assert card.files == {"picture-1.jpg": b"jpg", "sound-2.mp3": b"mp3"}
    assert card.body["embeds"][0]["image"]["url"] == "attachment://picture-1.jpg"
    assert card.ephemeral
    assert (await member.press("Stop")).files == {"sound-1.mp3": b"mp3"}
    assert (await member.press("Stop")).files == {}


async def test_media_that_cannot_be_shown_become_a_sentence(discord, ann, gateway):
    gateway.files = {"p": b"jpg", "big": b"x" * (2**20 + 1)}
    discord.file_limit = 2**20
    big = Media("big", MediaKind.FILE, "all.apkg")
    gateway.will_show(replace(CARD, media=(SOUND, big)), replace(CARD, media=(PICTURE,)))
    card = await ann.slash("review")
    assert "A sound is missing. all.apkg is too large for Discord" in card.text
    discord.fail("edit_response", 400, code=20009)
    again = await ann.press("Stop")
    assert (again.id, again.files) == (card.id, {})
    assert again.text == "The picture could not be shown: Discord refused it.\nCapital of Peru?"


async def test_a_card_is_shown_even_if_the_store_fails_before_its_picture(ann, gateway):
    async def lost(digest):
        raise Unavailable("The database is gone.")

    gateway.media = lost
    gateway.will_show(replace(CARD, media=(PICTURE,)))
    assert (await ann.slash("review")).text == "A picture is missing.\nCapital of Peru?"


async def test_a_failed_edit_becomes_a_new_message(member):
    card = await member.slash("review")
    member.channel.delete(card)
    again = await member.press("Stop", on=card)
    assert (again.id != card.id, again.ephemeral) == (True, True)


async def test_a_missed_deadline_in_the_dm_is_made_up_by_a_message(discord, ann):
    discord.deadline = -1
    await ann.start_slash("review")
    assert (await ann.sees()).text == "Capital of Peru?"


@pytest.mark.parametrize("applied", [False, True])
async def test_a_reply_survives_a_dropped_connection_and_is_not_doubled(
    discord, ann, gateway, applied
):
    discord.fail("send", DROP, applied=applied)
    gateway.will_show(CARD, saying("Next"))
    await ann.send("one")
    await ann.send("two")
    await ann.sees("Next")
    assert [shown.text for shown in ann.messages] == ["Capital of Peru?", "Next"]


async def test_a_reply_waits_out_a_429(discord, ann):
    discord.fail("send", 429)
    discord.fail("callback", 429)
    assert (await ann.say("one")).text == (await ann.press("Stop")).text == "Capital of Peru?"


async def test_a_screen_that_discord_refuses_still_gets_an_answer(discord, ann, gateway):
    discord.spec = False
    gateway.will_show(Screen(text("Odd"), ((act("Go", "x" * 200),),)))
    assert "Nothing was lost" in (await ann.slash("review")).text


async def test_a_hundred_presses_on_a_busy_engine_are_all_answered_before_any_turn_ends(
    discord, club, gateway, monkeypatch
):
    monkeypatch.setattr(turns, "DEFER_SECONDS", 0.01)
    discord.deadline, discord.spec = 60, False
    question = club.channel.put(discord.snowflake(), _public_question(), {})
    members = [discord.person(f"m{n}").at(club.channel) for n in range(100)]
    gateway.open.clear()
    presses = [await member.start_press("A") for member in members]
    await asyncio.gather(*(m.acknowledged(p) for m, p in zip(members, presses, strict=True)))
    gateway.replies += [Reply(toast="Noted")] * 100
    gateway.open.set()
    toasts = await asyncio.gather(*(press.outcome for press in presses))
    assert [(toast.text, toast.only_for) for toast in toasts] == [("Noted", m.id) for m in members]
    assert club.channel.public == [question]


async def test_a_press_never_edits_a_public_message(discord, member, gateway):
    question = member.channel.put(discord.snowflake(), _public_question(), {})
    gateway.replies += [Reply(), Reply(saying("Yours"))]
    assert (await member.acknowledged(await member.start_press("A"))).response == DEFERRED_UPDATE
    await member.press("A")
    assert [(shown.text, shown.ephemeral) for shown in member.messages[1:]] == [("Yours", True)]
    assert member.channel.public == [question]


def _public_question():
    button = {"type": 2, "style": 2, "label": "A", "custom_id": "/pick a"}
    return {"content": "Which?", "components": [{"type": 1, "components": [button]}]}
