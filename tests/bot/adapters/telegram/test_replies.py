import asyncio
import math
from dataclasses import replace

import pytest

from core.engine.events import Command, Message, OversizeUpload, Press, Reachable, Reply, Upload
from core.engine.screen import Media, MediaKind, Screen
from core.engine.text import bold, link, text
from tests.bot.adapters.telegram.script import (
    DRAWING,
    LOST_PICTURE,
    OTHER_PICTURE,
    PICTURE,
    SOUND,
    card,
)
from tests.standins.telegram import TOKEN
from tests.standins.telegram_rules import ApiError


async def settled(update):
    await update.screen()
    await update.handled()
    return list(update.chat.messages.values())


async def test_each_kind_of_chat_gets_its_own_command_menu(ada, telegram):
    names = {scope: [c["command"] for c in menu] for scope, menu in telegram.menus.items()}
    assert names == {
        "all_private_chats": ["start", "review"],
        "all_group_chats": ["start", "round"],
    }


@pytest.mark.parametrize(
    ("typed", "content"),
    [
        ("/Review@Lorebound_Bot  N5 verbs ", Command("review", "N5 verbs")),
        ("/add\na | b\nc | d", Command("add", "a | b\nc | d")),
        ("/usr/bin", Message("/usr/bin")),
        ("/start spring-promo", Command("start")),
        ("/start bGluayBBQkNERUY", Command("start")),  # "link ABCDEF", from a stranger
        ("/start 猫", Command("start")),
    ],
)
async def test_typed_text_is_read_as_the_learner_meant_it(ada, script, typed, content):
    await ada.send(typed)
    assert script.contents == [content]


async def test_a_forwarded_command_is_only_forwarded_text(ada, script):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Bo"}
    await ada.send("/review", forward_origin=origin)
    assert script.contents == [Message("/review", forwarded=True)]


async def test_a_press_edits_its_message_and_is_answered(ada, script):
    first = await ada.send("/review")
    script.will(Reply(card("Second"), toast="Saved"))
    press = ada.tap("Next")
    assert (await press.screen()).id == first.id
    assert await press.toast() == "Saved"
    assert script.contents[-1] == Press("1.1.next")


async def test_typed_text_gets_a_new_message_and_only_outdated_buttons_go(ada, script):
    script.will(card("One"), card("Two", step=2), card("Settings", activity=2))
    for typed in ("/review", "cat", "/settings"):
        messages = await settled(ada.write(typed))
    assert [message.labels for message in messages] == [[], ["Next"], ["Next"]]


async def test_a_fresh_reply_leaves_the_pressed_message(ada, script):
    await ada.send("/review")
    script.will(Reply(card("Elsewhere", activity=2), fresh=True))
    assert [m.text for m in await settled(ada.tap("Next"))] == ["Card 1", "Elsewhere"]


async def test_a_toast_without_a_press_is_a_message(ada, script):
    script.will(Reply(toast="Added"), Reply(card("Question"), toast="Undone"))
    assert (await ada.send("/add")).text == "Added"
    assert (await ada.send("/undo")).text == "Undone\n\nQuestion"


async def test_a_long_toast_is_cut_and_waits_to_be_read(ada, script):
    await ada.send("/review")
    script.will(Reply(toast="word " * 100))
    press = ada.tap("Next")
    assert len(await press.toast()) == 200
    assert press.answer["show_alert"]


async def test_redrawing_the_same_screen_sends_nothing_new(ada, script):
    script.will(card("Same"), card("Same"))
    await ada.send("/review")
    await ada.tap("Next").handled()
    assert len(ada.chat.history) == 1


async def test_a_deleted_message_is_replaced_by_a_new_one(ada):
    old = await ada.send("/review")
    ada.chat.messages.clear()
    assert (await ada.press("Next", on=old)).id > old.id


async def test_a_long_screen_is_shown_whole_and_replaced_whole(ada, script):
    words = "A long card. " * 700 + "The end."
    script.will(card(words), card("Short"))
    messages = await settled(ada.write("/review"))
    assert " ".join(message.text for message in messages) == words
    assert [message.labels for message in messages] == [[], [], ["Next"]]
    assert [message.text for message in await settled(ada.tap("Next"))] == ["Short"]


async def test_one_message_goes_from_text_through_pictures_and_back(ada, script):
    first = await ada.send("/review")
    script.will(card("Front", PICTURE), card("Back", PICTURE), card("Next", OTHER_PICTURE))
    shown = [await ada.press("Next") for _ in range(3)]
    assert {message.id for message in shown} == {first.id}
    assert [m.file.data[5:] for m in shown] == [b"tokyo", b"tokyo", b"kyoto"]
    assert [(m.text, m.file) for m in await settled(ada.tap("Next"))] == [("Card 5", None)]


async def test_a_double_tap_on_a_replaced_picture_leaves_one_screen(ada, script):
    script.will(card("Front", PICTURE), card("Text"), card("Text"))
    old = await ada.send("/review")
    ada.tap("Next", on=old)
    assert [message.text for message in await settled(ada.tap("Next", on=old))] == ["Text"]


async def test_a_picture_that_another_process_changed_is_set_again(ada, script, telegram):
    script.will(card("Front", PICTURE), card("Back", PICTURE), card("Front", PICTURE))
    await ada.send("/review")
    shown = await ada.press("Next")
    assert telegram.calls["editMessageMedia"] == 0
    ada.chat.show(replace(shown, file=telegram.keep("other.png", b"\x89PNG other")))
    assert (await ada.press("Next")).file == shown.file


async def test_a_message_too_old_to_delete_loses_its_buttons(ada, script):
    script.will(card("Front", PICTURE))
    await ada.send("/review")
    ada.chat.undeletable = True
    assert [message.labels for message in await settled(ada.tap("Next"))] == [[], ["Next"]]


async def test_a_file_is_uploaded_once_and_again_if_telegram_forgets_it(ada, script, telegram):
    script.will(*[card("Where?", PICTURE)] * 3)
    first, second = await ada.send("/review"), await ada.send("/review")
    telegram.files.clear()
    third = await ada.send("/review")
    assert first.file.id == second.file.id != third.file.id


async def test_only_a_document_shows_its_name(ada, script):
    export = Media(SOUND.digest, MediaKind.FILE, "日本語 N5.apkg")
    voice = replace(SOUND, name="neko.ogg")
    script.will(card("All", PICTURE, DRAWING, SOUND, voice, export))
    assert [(m.form, m.file.name) for m in await settled(ada.write("/review"))] == [
        ("photo", "picture.png"),
        ("document", "picture.svg"),
        ("audio", "sound.mp3"),
        ("voice", "sound.ogg"),
        ("document", "日本語 N5.apkg"),
    ]


async def test_media_that_cannot_be_shown_becomes_text_that_says_so(ada, script, telegram):
    telegram.fail("sendAudio", ApiError("not enough rights to send music to the chat"))
    script.will(card("Where?", LOST_PICTURE), card("What?", SOUND))
    assert "Where?\n\n(A picture belongs here" in (await ada.send("/review")).text
    shown = await ada.send("/review")
    assert ("A sound belongs here" in shown.text, shown.labels) == (True, ["Next"])


async def test_a_link_that_telegram_refuses_costs_only_the_link(ada, script, telegram):
    script.will(Screen(text(bold("See "), link("this", "http://intranet/page"))))
    shown = await ada.send("/review")
    assert (shown.text, shown.styled("bold"), shown.styled("text_link")) == (
        "See this",
        ["See "],
        [],
    )
    sent = [parameters for method, parameters in telegram.requests if method == "sendMessage"]
    assert sent[-1]["link_preview_options"] == {"is_disabled": True}


@pytest.mark.parametrize("fault", [429, 500, 502, "drop"])
async def test_a_reply_outlasts_a_failed_request(ada, telegram, fault):
    telegram.fail("sendMessage", fault)
    assert (await ada.send("/review")).text == "Card 1"
    assert telegram.calls["sendMessage"] == 2


async def test_a_late_answer_to_a_press_does_not_stop_the_edit(ada, telegram):
    await ada.send("/review")
    telegram.fail("answerCallbackQuery", ApiError("query is too old"), times=math.inf)
    assert [message.text for message in await settled(ada.tap("Next"))] == ["Card 2"]
    assert telegram.calls["answerCallbackQuery"] == 1


@pytest.mark.parametrize(
    ("form", "name"),
    [("document", "deck"), ("photo", "photo.jpg"), ("voice", "voice.ogg"), ("audio", "deck")],
)
async def test_an_upload_arrives_with_its_bytes_and_caption(ada, script, telegram, form, name):
    await ada.upload("deck", b"a,b", form=form, caption="mine")
    assert script.contents == [Upload(name, b"a,b", "mine")]


async def test_a_file_over_the_limit_is_reported_with_its_size(ada, script):
    await ada.upload("big.apkg", b"", size=30 * 2**20)
    assert script.contents == [OversizeUpload("big.apkg", 30 * 2**20, 20 * 2**20)]


async def test_a_local_server_hands_over_a_large_file_by_its_path(ada, script, telegram, tmp_path):
    telegram.self_hosted, telegram.local_folder = True, tmp_path
    await ada.upload("big.apkg", b"deck", size=30 * 2**20)
    assert script.contents == [Upload("big.apkg", b"deck")]


@pytest.mark.parametrize(("folder", "cause"), [(None, "--local"), ("elsewhere", "same path")])
async def test_a_server_that_hands_over_no_file_is_named_in_the_log(
    ada, telegram, tmp_path, caplog, folder, cause
):
    telegram.self_hosted, telegram.local_folder = True, folder and tmp_path / folder
    assert "whoever runs this bot" in (await ada.upload("deck.csv", b"a,b")).text
    assert (cause in caplog.text, TOKEN in caplog.text) == (True, False)


async def test_a_file_that_cannot_be_fetched_is_asked_for_again(ada, script, telegram, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.uploads._PAUSES", (0, 0))
    telegram.fail("getFile", 500, times=2)
    assert "send it again" in (await ada.upload("deck.csv", b"a,b")).text
    assert not script.events


async def test_a_download_that_hangs_is_given_up(ada, telegram, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.uploads._PATIENCE_SECONDS", 0.05)
    telegram.fail("getFile", asyncio.Event())
    assert "send it again" in (await ada.upload("deck.csv", b"a,b")).text


async def test_what_is_no_input_takes_no_turn(ada, script, telegram):
    edited = ada.chat.envelope(1, ada.user) | {"text": "cat"}
    telegram.push(ada.chat, edited_message=edited)
    telegram.push(ada.chat, message={"nonsense": True})
    ada.write("/start@other_bot")
    sticker = {"file_id": "s", "file_unique_id": "s", "type": "regular", "width": 9, "height": 9}
    sticker |= {"is_animated": False, "is_video": False}
    messages = await settled(ada.post(sticker=sticker))
    assert ["/help" in message.text for message in messages] == [True]
    assert not script.events


async def test_blocking_and_unblocking_are_noticed(ada, script):
    ada.block()
    await ada.unblock().handled()
    assert [(type(n), n.place.chat, n.reachable) for n in script.notices] == [
        (Reachable, str(ada.id), False),
        (Reachable, str(ada.id), True),
    ]


async def test_text_sent_before_the_reply_left_is_crossed(ada, script):
    await ada.send("/review")
    ada.write("cat")
    await ada.write("dog").handled()
    assert [content.crossed for content in script.contents[1:]] == [False, True]


async def test_text_that_telegram_took_before_our_reply_is_crossed(ada, script, telegram):
    gate = asyncio.Event()
    telegram.fail("sendMessage", gate)
    ada.write("cat")
    await telegram.until(lambda: telegram.calls["sendMessage"])
    second = ada.write("dog")
    gate.set()
    await second.handled()
    assert script.contents[-1] == Message("dog", crossed=True)


async def test_text_sent_while_the_reply_is_throttled_is_crossed(ada, script, telegram):
    await ada.send("/review")
    telegram.fail("editMessageText", 429)
    ada.tap("Next")
    await telegram.until(lambda: telegram.errors[429])
    await ada.write("dog").handled()
    assert script.contents[-1] == Message("dog", crossed=True)


async def test_a_reply_that_never_got_through_excuses_one_text(ada, script, telegram):
    telegram.fail("sendMessage", 400)
    script.will(card("Unseen"), Reply(toast="Once more, please"))
    for typed in ("/review", "cat", "cat"):
        await ada.write(typed).handled()
    assert [content.crossed for content in script.contents[1:]] == [True, False]


async def test_a_client_that_answers_the_instant_it_sees_a_reply_is_never_crossed(ada, script):
    for _ in range(10):
        await ada.send("cat")
        await ada.press("Next")
    assert script.contents[::2] == [Message("cat")] * 10
