"""What happens to cards on one side happens on the other."""

import io
from dataclasses import replace

import pytest
from PIL import Image

from core.engine.screen import Media, MediaKind
from core.engine.store import MEDIA
from core.library.cards.changes import take_back
from core.study.cards.card import Content, Side
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.people.learners import learner_of, streak_of
from tests.bot.sync.mapping.sides import anki_card, edit, packer, settled
from tests.core.library.exporting.taking import take
from tests.standins.anki import Need


def picture(colour):
    Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def test_what_is_done_in_anki_comes_here(chat, desk, ada):
    col, ids = desk.col, {front: anki_card(desk, front).id for front in "abcde"}
    for front in "abc":
        desk.answer(ids[front], 4)
    await settled(chat, desk)
    assert (await chat.turn(lambda turn: streak_of(turn, learner_of(turn)))).days == 1

    col.sched.set_due_date([ids["a"]], "40")
    col.sched.schedule_cards_as_new([ids["b"]])
    col.sched.suspend_cards([ids["c"]])
    col.set_deck([ids["c"]], col.decks.id("Other"))
    col.tags.bulk_add([anki_card(desk, "d").nid], "new")
    col.tags.bulk_remove([anki_card(desk, "d").nid], "old")
    edit(desk, "d", Back="<b>changed</b>")
    col.remove_notes_by_card([ids["e"]])
    cloze = desk.add("{{c1::one}} {{c2::two}}", kind="Cloze")
    await settled(chat, desk)
    assert [*await chat.cards()] == ["a", "b", "c", "d", "[...] two", "one [...]"]
    assert (await chat.content("d")).back.plain == "changed"

    cloze["Text"] = "{{c1::one}} two"
    col.update_note(cloze)
    col.remove_cards_and_orphaned_notes([cloze.cards()[1].id])
    model = col.models.by_name("Basic")
    model["tmpls"][0]["qfmt"] = "Say {{Front}}"
    col.models.update_dict(model)
    await settled(chat, desk)
    assert [*await chat.cards()] == ["Say a", "Say b", "Say c", "Say d", "[...] two"]


async def test_what_is_done_here_goes_to_anki(chat, desk, ada, sync_server):
    for front, ratings in {"a": (3, 3), "b": (4,), "c": (4, 1), "e": (3,)}.items():
        for rating in ratings:
            await chat.answer(front, rating)
    await settled(chat, desk)
    for front in "ac":
        replayed = desk.col.compute_memory_state(anki_card(desk, front).id)
        assert (await chat.card(front)).stability == pytest.approx(replayed.stability, abs=1e-3)

    await chat.change("reset", "b")
    await chat.change("suspend", "c")
    await chat.change("move", "c", deck="Made::Here")
    await chat.change("tag", "d", tags=("new", "-old"))
    await chat.edit("d", "d", "changed & more")
    gone = anki_card(desk, "e").id
    deletion = await chat.change("delete", "e")
    await ada.has_cards({"f": "FF"}, deck="Words")
    await settled(chat, desk)
    assert anki_card(desk, "d").note().fields == ["d", "changed &amp; more"]
    assert gone not in desk.card_ids

    made = anki_card(desk, "f").id
    await chat.edit("f", "f", "again")
    await chat.turn(lambda turn: take_back(deletion, turn))
    await chat.answer("b")
    phone = await sync_server.device(ada)
    await phone.download()
    await settled(chat, desk, phone)
    assert (anki_card(phone, "e").id, anki_card(phone, "f").id) == (gone, made)
    assert anki_card(phone, "f").note()["Back"] == "again"


async def test_changes_to_one_card_on_both_sides_are_merged(chat, desk):
    col, ids = desk.col, {front: anki_card(desk, front).id for front in "abcde"}
    await chat.answer("a")
    desk.answer(ids["a"])
    await chat.answer("a", 1)
    await chat.answer("b", 4)
    col.sched.suspend_cards([ids["b"]])
    await chat.change("suspend", "c")
    await chat.change("move", "c", deck="Other")
    desk.answer(ids["c"])
    await chat.edit("d", "d", "from the chat")
    await chat.change("tag", "d", tags=("chat",))
    edit(desk, "d", Front="dd")
    col.tags.bulk_add([anki_card(desk, "dd").nid], "desk")
    await chat.answer("e")
    col.remove_notes_by_card([ids["e"]])
    await settled(chat, desk)

    cards = await chat.cards()
    replayed = col.compute_memory_state(ids["a"]).stability
    assert (cards["a"].reps, cards["a"].stability) == (3, pytest.approx(replayed, abs=1e-3))
    assert (cards["b"].phase, cards["b"].suspended) == ("review", True)
    assert (cards["c"].phase, cards["c"].suspended, cards["c"].name) == ("learning", True, "Other")
    assert anki_card(desk, "dd").note().fields == ["dd", "from the chat"]
    assert sorted(cards["dd"].tags.split()) == ["chat", "desk", "old"]
    assert "e" not in cards
    assert col.db.scalar("SELECT count(*) FROM revlog") == 6


async def test_a_full_upload_loses_nothing_that_was_done_here(chat, desk, ada, sync_server):
    phone = await sync_server.device(ada)
    await chat.answer("a", 4)
    await ada.has_cards({"f": "FF"})
    await chat.answer("f")
    await phone.download()
    await chat.answer("b", 4)
    await chat.edit("c", "c", "edited")
    desk.col.remove_notes_by_card([anki_card(desk, "e").id])
    model = desk.col.models.by_name("Basic")
    desk.col.models.add_field(model, desk.col.models.new_field("More"))
    desk.col.models.update_dict(model)
    assert await desk.sync() is Need.EITHER_FULL_SYNC
    await desk.upload()
    await settled(chat, desk)
    phases = {front: row.phase for front, row in (await chat.cards()).items()}
    assert phases == {"a": "review", "b": "review", "c": "new", "d": "new", "f": "learning"}
    assert anki_card(desk, "c").note().fields == ["c", "edited", ""]


async def test_an_answer_that_has_gone_to_anki_cannot_be_undone(chat, desk, ada):
    await ada.send("/review")
    for is_sent in (False, True):
        await ada.send("wrong")
        while "Undo" not in " ".join(ada.labels):
            await ada.press(ada.labels[0])
        if is_sent:
            await desk.sync()
        await ada.send("/undo")
        assert ("already gone to Anki" in ada.text + ada.toast) is is_sent
    await settled(chat, desk)
    assert desk.col.db.scalar("SELECT count(*) FROM revlog") == 1


async def test_a_deck_that_was_imported_is_recognised(chat, ada, sync_server, tmp_path):
    desk = await sync_server.device(ada)
    for front in "abc":
        desk.add(front, front * 2, deck="Words")
    desk.answer(anki_card(desk, "a").id, 4)
    await ada.upload("words.apkg", packer(desk, tmp_path).export().read_bytes())
    await ada.press(ada.labels[0])
    before = {front: row.card_id for front, row in (await chat.cards()).items()}
    await chat.answer("a")
    await chat.edit("b", "b", "edited here")
    desk.answer(anki_card(desk, "c").id)
    await desk.upload()
    await settled(chat, desk)
    assert {front: row.card_id for front, row in (await chat.cards()).items()} == before
    assert (anki_card(desk, "a").reps, anki_card(desk, "b").note()["Back"]) == (2, "edited here")


async def test_pictures_travel_both_ways(chat, desk, ada):
    desk.col.media.write_data("photo.png", picture("red"))
    desk.add('<img src="photo.png">', "red")
    await desk.sync()
    assert "" not in await chat.cards()
    digest = await chat.turn(lambda turn: turn.use(MEDIA).put(picture("blue"), turn.now))
    back = Side(media=(Media(digest, MediaKind.PICTURE, "photo.png"),))
    await ada.has_cards([replace(Content.basic("blue", ""), back=back)])
    await desk.sync()
    await desk.sync_media()
    await settled(chat, desk)

    (red,) = (await chat.content("")).front.media
    assert await chat.turn(lambda turn: turn.use(MEDIA).get(red.digest)) == picture("red")
    check = desk.col.media.check()
    assert (list(check.missing), list(check.unused)) == ([], [])


async def test_a_card_made_here_may_gain_and_lose_a_sibling(chat, desk, ada):
    cards = (
        CardDraft("Pairs", Content.basic("x", "y")),
        CardDraft("Pairs", Content.basic("y", "x"), 1),
    )
    await ada.has_notes([NoteDraft(cards)])
    await settled(chat, desk)
    await chat.change("delete", "y")
    await settled(chat, desk, deleted=1)
    desk.col.sched.unsuspend_cards(desk.col.find_cards("is:suspended"))
    edit(desk, "x", Back="z")
    await settled(chat, desk)
    assert [*await chat.cards()][-2:] == ["x", "z"]


async def test_cards_that_were_exported_are_recognised_after_a_first_download(
    chat, ada, sync_server, tmp_path
):
    await ada.has_cards({"x": "y"})
    await chat.answer("x")
    desk, phone = await sync_server.device(ada), await sync_server.device(ada)
    (tmp_path / "ours.apkg").write_bytes(await take(ada, "anki"))
    packer(desk, tmp_path).load(tmp_path / "ours.apkg")
    await chat.answer("x")
    await phone.download()
    await desk.upload()
    await settled(chat, desk)
    assert [card.reps for card in map(desk.col.get_card, desk.card_ids)] == [2]
