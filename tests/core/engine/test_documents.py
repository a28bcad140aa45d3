import json
from dataclasses import dataclass

from core.engine.documents import Codec
from core.engine.events import GroupMoved, Platform


@dataclass(frozen=True)
class Asking:
    word: str


@dataclass(frozen=True)
class Done:
    word: str


def test_a_union_is_read_however_its_json_is_laid_out():
    codec = Codec(Asking | Done)
    document = codec.dump(Done('":}'))
    assert json.loads(document) == {"Done": {"word": '":}'}}
    assert codec.load(json.dumps(json.loads(document), indent=2)) == Done('":}')


async def test_a_moved_group_takes_its_own_conversations_along_and_no_others(world):
    club, other = world.channel(Platform.TELEGRAM), world.channel(Platform.TELEGRAM)
    for channel in (club, other):
        await world.person().within(channel, is_admin=True).send("/group")
    await world.engine.notify(GroupMoved(club.place, "-100"))

    async def group_of(channel):
        activity = channel.screen.address.activity
        live = await world.engine.read(lambda turn: turn.activities.load(activity, lock=False))
        return live.saved.place.group

    assert (await group_of(club), await group_of(other)) == ("-100", other.place.group)
