import pytest

from tests.bot.sync.mapping.sides import Chat


@pytest.fixture
def chat(sync_server, ada):
    return Chat(ada)


@pytest.fixture
async def desk(sync_server, ada):
    """A device that has uploaded five cards, named a to e."""
    desk = await sync_server.device(ada)
    for front in "abcde":
        desk.add(front, front.upper() * 2, deck="Words::Short", tags=["old"])
    await desk.upload()
    return desk
