"""Anki cards that hide a part of themselves, through the conversation."""

import asyncio
import io
from dataclasses import replace

import pytest
from PIL import Image

from bot.formats.anki.render import Note
from bot.work import drawing
from core.engine.store import MEDIA
from core.library.cards.editing import Field, rewritten
from core.library.importing.refreshing import refresh_soon
from core.study.cards.drafts import fingerprint
from core.study.cards.drawing import Upcoming
from core.study.cards.figures import figures_in
from storage.study.rows import CONTENT, memory_from
from storage.tables.cards import CARD
from storage.tables.imports import IMPORT_SOURCE
from storage.tables.memory import MEMORY
from tests.bot.formats.anki.oracle import PNG, opened
from tests.bot.formats.anki.test_occlusion import LEFT, RIGHT, looks, occluded
from tests.core.groups.scenes import Club
from tests.core.library.exporting.test_flow import take
from tests.core.library.importing.looking import bring, edit, visible
from tests.unsandboxed import imports_on_a_thread  # noqa: F401

REVEALING = "{{Back}}<button>Lecture</button><div style='display:none'>{{Lecture}}</div>"


async def test_a_field_behind_a_button_is_behind_more_and_can_be_searched(ada, tmp_path):
    with opened(tmp_path) as anki:
        kind = anki.note_type("Med", ["Front", "Back", "Lecture"], ("{{Front}}", REVEALING))
        anki.col.media.write_data("slide.png", PNG)
        anki.add("Artery?", "LAD", 'widowmaker <img src="slide.png">', kind=kind)
        await bring(ada, "med.apkg", anki.export().read_bytes())
    await ada.send("/review")
    await ada.press("Show answer")
    assert ("widowmaker" in ada.text, ada.screen.media) == (False, ())
    await ada.press("More")
    assert "Lecture\nwidowmaker" in ada.text
    assert [media.name for media in ada.screen.media] == ["slide.png"]
    await ada.send("/cards widowmaker")
    assert "Artery?" in ada.text


async def test_occlusions_are_drawn_once_and_ahead_of_need(world, ada, tmp_path, monkeypatch):
    calls, isolated = [], drawing.isolated

    def counted(target, recipes, files, **caps):
        calls.append(len(recipes))
        return isolated(target, recipes, files, **caps)

    monkeypatch.setattr(drawing, "isolated", counted)
    with opened(tmp_path) as anki:
        for masks in (LEFT, RIGHT):
            occluded(anki, masks)
        await bring(ada, "map.apkg", anki.export().read_bytes())
    assert "1 picture or sound" in ada.text

    async def seen():
        (media,) = ada.screen.media
        return looks(await world.engine.media(media.digest), (0.2, 0.2), (0.7, 0.2))

    await ada.send("/review")
    assert calls == [4]
    assert ("Rivers" in ada.text, await seen()) == (True, ["asked", "bare"])
    await ada.press("Show answer")
    assert ("Notes" in ada.text, await seen()) == (True, ["bare", "bare"])
    await ada.press("Instant recall")
    assert (await seen(), calls) == (["bare", "asked"], [4])


async def test_a_picture_that_its_batch_does_not_reach_is_drawn_alone(
    world, ada, tmp_path, monkeypatch
):
    with opened(tmp_path) as anki:
        occluded(anki, LEFT)
        await bring(ada, "map.apkg", anki.export().read_bytes())
    ((card_id, _, content),) = await visible(world)
    monkeypatch.setattr(drawing, "_READ_BYTES", 0)
    drawer, last = drawing.Drawer(), content.back.media[0].digest
    upcoming = Upcoming(await ada.learner_id(), (card_id,))
    recipe = await world.engine.read(lambda turn: turn.use(MEDIA).get(last))
    isolated, waiting = drawing.isolated, []

    def while_a_screen_asks(*args, **caps):
        waiting.append(asyncio.ensure_future(drawer.shown(last, recipe, world.engine)))
        return isolated(*args, **caps)

    monkeypatch.setattr(drawing, "isolated", while_a_screen_asks)
    await drawer.draw_ahead(upcoming, world.engine)
    assert looks(await waiting[0], (0.2, 0.2)) == ["bare"]


async def test_an_occlusion_goes_back_to_anki_with_its_edited_words(world, ada, tmp_path):
    with opened(tmp_path) as anki, opened(tmp_path) as other:
        note = occluded(anki, LEFT + RIGHT)
        await bring(ada, "map.apkg", anki.export().read_bytes())
        (first, *_), _ = await visible(world)
        await ada.send(f"/cards card:{first}")
        await ada.press("Edit")
        await ada.upload("other.png", PNG)
        assert "only in Anki" in ada.text
        await ada.send("Streams & lakes")
        assert "on all 2 cards" in ada.text
        await ada.press("Edit")
        await ada.press("Edit extra")
        await ada.send("Both flow north")
        (tmp_path / "back.apkg").write_bytes(await take(ada, "anki"))
        other.load(tmp_path / "back.apkg")
        fields = other.col.get_note(*other.col.find_notes("")).fields
        assert fields[:4] == [*note.fields[:2], "Streams &amp; lakes", "Both flow north"]
        assert other.contents()["media"] == anki.contents()["media"]


async def test_a_recipe_is_drawn_from_a_restored_copy_but_not_if_forged(world, ada, tmp_path):
    with opened(tmp_path) as anki:
        occluded(anki, LEFT)
        await bring(ada, "map.apkg", anki.export().read_bytes())
    await bring(world.person("Bo"), "copy.json", await take(ada, "json"))
    _, (_, _, restored) = await visible(world)
    digest = restored.front.media[0].digest
    assert Image.open(io.BytesIO(await world.engine.media(digest))).size == (800, 400)

    def forge(turn):
        return turn.use(MEDIA).put(turn.use(MEDIA).get(digest) + b" ", turn.now)

    assert await world.engine.media(await ada.turn(forge)) is None


def as_released(patch):
    patch.setattr(Note, "_occlusion_card", lambda note, *_: note._unusable("Not in a chat."))
    patch.setattr(Note, "_with_more", lambda _note, content, *_: content)
    patch.setattr(Note, "cards", Note.undotted_cards)


async def upgrade(world):
    await world.database.write(lambda sql: sql.run(IMPORT_SOURCE.update().values(rendering=0)))
    await world.engine.write(refresh_soon)
    await world.worker.drain()


async def test_skipped_occlusions_come_back_as_a_new_import_would_have_them(
    world, ada, tmp_path, monkeypatch
):
    with opened(tmp_path) as anki:
        anki.add("uno", "one")
        for ratings in [(), (3,), (4,), (4, 1), (4, 3)]:
            (card,) = occluded(anki, LEFT).cards()
            anki.answer(card, *ratings)
        anki.col.sched.suspend_cards([card.id])
        package = anki.export().read_bytes()
    with monkeypatch.context() as patch:
        as_released(patch)
        await bring(ada, "map.apkg", package)
    assert len(await visible(world)) == 1
    await upgrade(world)
    await upgrade(world)
    contents = [content for _, _, content in await visible(world)]
    picture = await world.engine.media(contents[-1].front.media[0].digest)
    assert looks(picture, (0.2, 0.2)) == ["asked"]

    await bring(world.person("Bo"), "map.apkg", package)
    assert [content for _, _, content in await visible(world)] == contents * 2
    rows = await world.rows(MEMORY.select().order_by(MEMORY.c.card_id))
    memories = [replace(memory_from(row), position=0) for row in rows]
    assert memories[:6] == memories[6:]


async def test_a_groups_members_get_its_revived_cards(world, tmp_path, monkeypatch):
    club = Club(world)
    with opened(tmp_path) as anki, monkeypatch.context() as patch:
        anki.add("uno", "one")
        occluded(anki, LEFT)
        as_released(patch)
        await bring(club.admin, "map.apkg", anki.export().read_bytes())
    await club.admin.send("/group join")
    assert len(await world.rows(MEMORY.select())) == 1
    await upgrade(world)
    assert len(await world.rows(MEMORY.select())) == 2


async def test_an_edited_card_keeps_its_words_and_gains_its_more(world, ada, tmp_path, monkeypatch):
    with opened(tmp_path) as anki, monkeypatch.context() as patch:
        kind = anki.note_type("Med", ["Front", "Back", "Lecture"], ("{{Front}}", REVEALING))
        for front in ("Nerve?", "Vein?"):
            anki.add(front, '<font color="red">ulnar</font>', "why", kind=kind)
        as_released(patch)
        await bring(ada, "med.apkg", anki.export().read_bytes())
    await edit(ada, "Vein?", back="Mine")
    await upgrade(world)
    rows = await world.rows(CARD.select().order_by(CARD.c.id))
    cards = [(CONTENT.load(row.content), row.original) for row in rows]
    assert [(c.back.plain, c.more.plain, fingerprint(c) == original) for c, original in cards] == [
        ("🔴ulnar", "Lecture\nwhy", True),
        ("Mine", "Lecture\nwhy", False),
    ]


FICK = r"Fick: \(Q = \frac{ {{c1::VO_2}} }{C_aO_2 - C_vO_2}\)"


async def test_a_formula_is_drawn_with_its_gap_and_never_outlives_an_edit(world, ada, tmp_path):
    with opened(tmp_path) as anki:
        anki.add(FICK, "Note", kind="Cloze")
        await bring(ada, "maths.apkg", anki.export().read_bytes())
    await ada.send("/review")
    (question,) = ada.screen.media
    assert "([...])/(CₐO₂ - CᵥO₂)" in ada.text
    assert "VO_2" not in figures_in(question.digest)[0].latex
    assert (await world.engine.media(question.digest)).startswith(PNG)
    await ada.press("Show answer")
    assert "VO_2" in figures_in(ada.screen.media[0].digest)[0].latex

    ((_, _, content),) = await visible(world)
    for typed, pictures in (("By Fick: Q = ({{c1::VO₂}})/(CₐO₂ - CᵥO₂)", 1), ("{{c1::No}}", 0)):
        edited = rewritten(Field.TEXT, 0, {0: content}, typed, None)[0]
        assert (len(edited.front.shown), len(edited.back.shown)) == (pictures, pictures)


async def test_stored_formulas_gain_their_pictures(world, ada, tmp_path, monkeypatch):
    with opened(tmp_path) as anki, monkeypatch.context() as patch:
        anki.add(FICK, kind="Cloze")
        patch.setattr("bot.formats.markup.maths.formula_figure", lambda *_: None)
        await bring(ada, "maths.apkg", anki.export().read_bytes())
    assert not (await visible(world))[0][2].front.shown
    await upgrade(world)
    assert (await visible(world))[0][2].front.shown


@pytest.mark.parametrize(
    ("typed", "front", "answer", "pictures"),
    [
        (
            r"Inverse of \(\begin{bmatrix} 2 \\ 1 \end{bmatrix}\) | \(x^2\)",
            "Inverse of [2; 1]",
            "x²",
            1,
        ),
        (FICK, "Fick: Q = ([...])/(CₐO₂ - CᵥO₂)", "VO₂", 1),
        (r"Area: {{c1::\(\frac{x^{2}}{2}\)}}", "Area: [...]", "x²/2", 0),
        (r"{{c1::top_k}} of \(x^2\)", "[...] of x²", "top_k", 0),
        (r"Path? | C:\temp\x_1", "Path?", r"C:\temp\x_1", 0),
    ],
)
async def test_typed_formulas_are_read_and_drawn(world, ada, typed, front, answer, pictures):
    await ada.send(f"/add {typed}")
    ((_, _, card),) = await visible(world)
    assert (card.front.plain, card.answer, len(card.front.shown)) == (front, answer, pictures)
