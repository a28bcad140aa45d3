"""Anki cards that hide a part of themselves, through the conversation."""

import io

from PIL import Image

from bot.work import drawing
from core.engine.store import MEDIA
from tests.bot.formats.anki.oracle import PNG, opened
from tests.bot.formats.anki.test_occlusion import LEFT, RIGHT, looks, occluded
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


async def test_an_occlusion_goes_back_to_anki_as_it_came(ada, tmp_path):
    with opened(tmp_path) as anki, opened(tmp_path) as other:
        occluded(anki, LEFT)
        await bring(ada, "map.apkg", anki.export().read_bytes())
        await edit(ada, "Rivers", front="Streams")
        (tmp_path / "back.apkg").write_bytes(await take(ada, "anki"))
        other.load(tmp_path / "back.apkg")
        ours, theirs = other.contents(), anki.contents()
    assert (ours["notes"], ours["media"]) == (theirs["notes"], theirs["media"])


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
