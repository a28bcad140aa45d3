import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

from core.engine.capabilities import CAPABILITIES
from core.engine.events import Platform
from tests.bot.formats.anki.oracle import PNG, opened
from tests.core.groups.scenes import Club
from tests.core.library.exporting.taking import received, take, take_json
from tests.core.library.importing.looking import bring, edit, review_one, studied


async def test_a_deck_is_exported_with_its_subdecks_and_no_other(ada):
    for deck in ("Spanish", "Spanish::Verbs", "French"):
        await ada.has_cards({deck: "a"}, deck)
    await ada.send("/export")
    for label in ("One deck", "Spanish", "CSV"):
        await ada.press(label)
    assert ada.screen.media[0].name == "Spanish-2027-01-11.csv"
    rows = csv.DictReader(io.StringIO((await received(ada)).decode("utf-8-sig")))
    assert [row["deck"] for row in rows] == ["Spanish", "Spanish::Verbs"]


async def test_the_json_lists_cards_and_the_reviews_that_count(ada):
    france, _ = await ada.has_cards({"France": "Paris", "Peru": "Lima"})
    await review_one(ada)
    await ada.press("Show answer")
    await ada.press("Missed")
    await ada.send("/undo")
    data = await take_json(ada)
    schedule = (await studied(ada, "France")).memory.schedule
    first, second = data["cards"]
    assert (first["id"], first["deck"], first["back"]) == (france, "Capitals", "Paris")
    assert datetime.fromisoformat(first["due"]) == schedule.due
    assert (first["stability"], second["stability"], second["due"]) == (
        schedule.stability,
        None,
        None,
    )
    assert [(review["card"], review["rating"]) for review in data["reviews"]] == [(france, 3)]


async def test_nobody_exports_anothers_deck(world, ada):
    await ada.has_cards({"secret": "a"})
    deck_id = (await studied(ada, "secret")).card.deck.id
    eve = world.person("Eve")
    await eve.send(f"/export deck:{deck_id} json")
    assert not any(screen.media for screen in eve.chat.screens)
    assert b"secret" not in await take(eve, "json")


async def test_the_csv_reads_back_the_same_and_holds_no_formula(world, ada):
    fronts = [
        "=1+1",
        "+34",
        "-ing",
        "@home",
        "'=quoted",
        "a;=1",
        'say "hi",\nthen <b>',
        "#1",
        "река",
    ]
    await ada.has_cards({front: f"-{len(front)}" for front in fronts}, "=Deck::Sub", ("@tag",))
    content = await take(ada, "csv")
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]

    bob = world.person("Bob")
    await bring(bob, "cards.csv", content)
    assert await take(bob, "csv") == content


async def test_a_file_too_large_to_send_gets_the_ways_round(world, anki, monkeypatch):
    small = replace(CAPABILITIES[Platform.DISCORD], max_file_bytes=50_000)
    monkeypatch.setitem(CAPABILITIES, Platform.DISCORD, small)
    anki.col.media.write_data("big.png", PNG + bytes(60_000))
    anki.add('<img src="big.png">', "a")
    dan = world.person("Dan", Platform.DISCORD)
    await bring(dan, "deck.apkg", anki.export().read_bytes())
    await dan.send("/export anki")
    assert f"lorebound export cards.apkg --for discord:{dan.sender.account.id}" in dan.text
    assert not dan.screen.media
    await dan.press("Without media")
    assert len(await received(dan)) < 50_000


async def test_an_export_survives_a_restart_and_can_be_cancelled(world, ada):
    await ada.has_cards({"France": "Paris"})
    await ada.send("/export csv", settle=False)
    await world.restart()
    await world.wait(seconds=1)
    assert b"Paris" in await received(ada)
    await ada.send("/export csv", settle=False)
    await ada.press("Cancel")
    assert "Cancelled" in ada.text


async def test_a_deck_goes_to_anki_and_back_with_the_work_done_on_both_sides(
    world, ada, anki, tmp_path
):
    world.clock.now = datetime.now(UTC)
    anki.col.media.write_data("a.png", PNG)
    note = anki.add('<b>teh</b> dog<img src="a.png">', "perro", deck="Spanish")
    await bring(ada, "deck.apkg", anki.export().read_bytes())
    await ada.has_cards({"cat": "gato"}, "Spanish")
    await review_one(ada)
    card = (await studied(ada, "teh dog")).card
    await edit(ada, "teh dog", back="el perro")
    path = tmp_path / "back.apkg"
    path.write_bytes(await take(ada, "anki"))
    assert "Anki takes reviews and due dates only" in ada.text

    anki.col.decks.remove([anki.col.decks.id("Spanish")])
    anki.load(path)
    note.load()
    assert note.fields == ['<b>teh</b> dog<img src="a.png">', "el perro"]
    assert (anki.col.card_count(), anki.col.db.list("SELECT ease FROM revlog")) == (2, [3])

    (cat,) = anki.col.find_cards("gato")
    anki.answer(anki.col.get_card(cat), 4)
    await bring(ada, "deck.apkg", anki.export().read_bytes())
    data = await take_json(ada)
    assert [(each["front"], each["back"]) for each in data["cards"]] == [
        ("teh dog", "el perro"),
        ("cat", "gato"),
    ]
    assert [(each["card"] == card.id, each["rating"]) for each in data["reviews"]] == [
        (True, 3),
        (False, 4),
    ]


async def test_a_member_exports_no_lesson_before_its_release(world):
    club = Club(world)
    await club.has_cards({"taught": "a"}, "C::L1")
    await club.has_cards({"withheld": "b"}, "C::L2")
    member = club.member("Ben")
    await member.send("/group join")
    await club.admin.send("/group lessons C")
    await club.admin.press("Release lesson by lesson")
    for kind in ("json", "csv"):
        file = await take(member, kind)
        assert b"taught" in file
        assert b"withheld" not in file


async def test_a_card_that_cannot_be_shown_here_goes_back_with_its_progress(anki, ada, tmp_path):
    anki.add("uno", "one")
    for ratings in [(), (3,), (4,), (4, 1), (4, 3)]:
        mask = "{{c1::image-occlusion:rect:left=.1:top=.1:width=.2:height=.2}}"
        (card,) = anki.add(mask, '<img src="map.png">', kind="Image Occlusion").cards()
        anki.answer(card, *ratings)
    anki.col.sched.suspend_cards([card.id])
    await bring(ada, "deck.apkg", anki.export().read_bytes())
    assert "5 items skipped" in ada.text
    (tmp_path / "back.apkg").write_bytes(await take(ada, "anki"))
    with opened(tmp_path) as other:
        other.load(tmp_path / "back.apkg")
        ours, theirs = other.contents(), anki.contents()
    assert (ours["cards"], ours["history"]) == (theirs["cards"], theirs["history"])
