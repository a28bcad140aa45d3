"""What a host reads in the gradebook, and takes out of it."""

import asyncio
import csv
import io
from pathlib import Path

import pytest

from bot.cli import main
from bot.formats.export.gradebook import gradebook_csv
from core.engine.events import Platform
from tests.core.classes.scenes import Class, do_today
from tests.core.groups.scenes import CAPITALS, country_in


@pytest.mark.long
async def test_those_behind_come_first_and_the_shell_writes_the_same_file(world, capsys):
    group = await Class.open(world, Platform.TELEGRAM)
    members = [await group.joined(name) for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Zoë")]
    await group.admin.send("/assign 1-2 by today")
    for member in members[:-2]:
        await do_today(member.alone)
    await world.wait(days=1)
    await do_today(members[-2].alone)
    await group.joined("Late")

    host = group.admin.alone
    await host.send("/gradebook")
    assert "8 members · 1 behind" in host.text
    assert "Words 1-2: 6 of 7 done" in host.text
    assert host.labels[:2] == ["Zoë", "Ann"]
    await host.send("flo")
    await host.press("Flo")
    assert "2 of 2 cards · ✅ done late" in host.text
    await host.press("Back")
    await host.press("Chart")
    assert (await world.engine.media(host.screen.media[0].digest)).startswith(b"\x89PNG")

    rows = await group.grades()
    cells = {name: (row["Words 1-2"], row["cards_reviewed"]) for name, row in rows.items()}
    assert (cells["Ann"], cells["Zoë"], cells["Late"]) == (("100%", "2"), ("0%", "0"), ("", "0"))
    assert [name for name, row in rows.items() if row["done_late"]] == ["Flo"]

    def shell(*arguments):
        return asyncio.to_thread(main, ["gradebook", *arguments])

    chat = f"telegram:{group.channel.place.group}"
    assert await shell("g.csv", "--for", chat) == 0
    text = await asyncio.to_thread(Path("g.csv").read_text, "utf-8-sig")
    written = list(csv.DictReader(io.StringIO(text)))
    assert list(written[0]) == list(rows["Ann"])
    assert text.startswith("name,")
    assert {row["name"]: row["cards_reviewed"] for row in written} == {
        name: reviewed for name, (_, reviewed) in cells.items()
    }
    assert await shell("h.csv", "--for", "telegram:-5") == 1
    await group.admin.send("/group kind club")
    assert await shell("h.csv", "--for", chat) == 1
    assert "is a club" in capsys.readouterr().err


async def test_what_the_class_does_not_know_is_one_tap_from_a_round(world):
    group = Class(world, Platform.TELEGRAM)
    await group.has_cards()
    await group.admin.send("/group kind class")
    ann, ben, cy = [await group.joined(name) for name in ("Ann", "Ben", "Cy")]
    unasked = group.member("Di")  # plays, but never presses Join
    wrong, right = (False, "Certain"), (True, "Certain")
    await group.play(1, {ann: wrong, ben: wrong, cy: right, unasked: wrong}, "7-7")
    await group.play(1, {ann: right, ben: right, cy: right}, "1-1")
    await ann.send("/group standings")
    assert not [name for name in ("Ann", "Ben", "Cy") if name in group.everything]

    await world.wait(days=1)
    host = group.admin.alone
    await host.send("/gradebook")
    await host.press("What they don't know")
    assert "1. Hungary → Budapest\nWeak for 2 of 3 · 2 confidently wrong · 2 said “" in host.text
    assert "France" not in host.text
    await host.press("Start a round on these")
    await host.press("Start a round on these")
    assert "already running" in host.toast
    await group.press(group.admin, "Start now")
    assert "Question 1 of 1" in group.text
    assert CAPITALS[country_in(group.text)] == "Budapest"

    await world.wait(days=200)
    await world.worker.do_chores()
    assert (await group.grades())["Ann"]["round_answers"] == "2"


async def test_an_exam_is_set_offered_extended_and_graded(world):
    group = Class(world)
    await group.has_cards()
    await group.admin.send("/group kind class")
    ann, _ = [await group.joined(name) for name in ("Ann", "Ben")]
    host = group.admin
    await host.send("/assign exam on Capitals lesson 1 by friday")
    assert "Post it" in host.labels
    await group.post_exam("Capitals 1-4 by friday")
    await ann.alone.send("/assignments")
    await ann.alone.press(next(label for label in ann.alone.labels if "Plan for" in label))
    await ann.alone.press("Capitals")
    assert "15 January" in ann.alone.text
    await group.sit(ann.alone, wrong=1)
    await host.send("/assign")
    for label in (host.labels[0], "More time for one", "Ben", "In a week"):
        await host.press(label)

    await world.wait(days=5)
    rows = await group.grades()
    assert [list(row.values())[-1] for row in rows.values()] == ["75%", ""]
    assert rows["Ben"]["work_behind"] == "0"
    await world.wait(days=3)
    assert (await group.grades())["Ben"]["work_behind"] == "1"


@pytest.mark.parametrize(
    "name", ["=1+1", " +cmd", "-2", "@x", "007", "1/2", "1e5", "TRUE", "May 5", "3:15pm", "'=a"]
)
def test_a_name_that_a_spreadsheet_would_convert_is_marked_as_text(name):
    table = [["name", name], [name, "5"], ['Mayra "2"; B', "5"]]
    written = list(csv.reader(io.StringIO(gradebook_csv(table).decode("utf-8-sig"))))
    assert written == [["name", f"'{name.strip()}"], [f"'{name.strip()}", "5"], table[2]]
