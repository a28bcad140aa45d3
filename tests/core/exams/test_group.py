import pytest

from core.engine.events import Platform
from core.engine.text import plain
from core.study.cards.card import Owner
from core.study.hooks import AGENDA_SECTIONS
from core.study.people.groups import group_here
from tests.core.exams.books import answer_all, choose, shelve, teacher
from tests.standins.openai import says, with_model


@pytest.fixture(params=[Platform.DISCORD, Platform.TELEGRAM])
async def club(request, world, monkeypatch):
    """A channel in which a host has set an exam."""
    async with with_model(world, monkeypatch, otherwise=says(teacher)):
        club = world.channel(request.param)
        club.host = world.person("Hal", request.param).within(club, is_admin=True)
        club.id = (await club.host.turn(group_here)).id
        await shelve(club.host, Owner(group_id=club.id))
        await choose(club.host, "/groupexam")
        await club.host.press("Generate")
        club.notice = next(s for s in club.screens if "Closes Tue 12 Jan" in plain(s.text))
        yield club


async def sitter(world, club):
    member = world.person("Mo", club.place.platform)
    await member.press("Sit the exam", on=club.notice)
    await member.press("Start")
    return member


@pytest.mark.parametrize("club", [Platform.TELEGRAM], indirect=True)
async def test_the_channel_sees_the_scores_of_those_who_were_on_time(world, club):
    keen, unsure, late = [await sitter(world, club) for _ in range(3)]
    await answer_all(keen)
    await answer_all(unsure, option="Sand")
    await keen.press("Retake")
    assert "once its deadline has passed" in keen.toast
    await keen.press("Sit the exam", on=club.notice)
    assert "12/12" in keen.text
    await world.restart()
    await world.wait(days=1)
    assert "2 members sat it: 75% overall" in club.text
    assert "Recall: 67%\nInterpretation: 60%\nSynthesis: 100%" in club.text
    assert "Mo" not in club.text
    await answer_all(late)
    agenda = await keen.turn(lambda t: [plain(add(club.id, t)) for add in t.all(AGENDA_SECTIONS)])
    assert "What of recall point 1? (50% right)" in "".join(agenda)


@pytest.mark.parametrize("club", [Platform.TELEGRAM], indirect=True)
async def test_a_lone_sitters_scores_and_misses_stay_private(world, club):
    alone = await sitter(world, club)
    await answer_all(alone, option="Sand")
    await world.wait(days=1)
    assert "Only one member sat it" in club.text
    agenda = await alone.turn(lambda t: [plain(add(club.id, t)) for add in t.all(AGENDA_SECTIONS)])
    assert "%" not in club.text + "".join(agenda)


async def test_only_a_host_sets_or_closes_an_exam(world, club):
    member = world.person("Mo", club.place.platform).within(club)
    await member.send("/groupexam")
    assert "Only a host" in member.text
    await member.press("Close now", on=club.notice)
    assert "Only a host" in member.toast
    await club.host.press("Close now", on=club.notice)
    assert "Nobody handed it in" in club.text


@pytest.mark.parametrize("platform", [Platform.DISCORD, Platform.TELEGRAM])
async def test_a_host_with_no_reading_is_led_to_upload_one_for_the_group(world, platform):
    host = world.person("Hal", platform).within(world.channel(platform), is_admin=True)
    await host.send("/groupexam")
    await host.press("Upload a reading")
    assert "Send a file for the group" in host.text
