import pytest

pytest.register_assert_rewrite("tests.bot.sync.mapping.sides")

from tests.bot.sync.mapping.sides import Chat  # noqa: E402
from tests.unsandboxed import imports_on_a_thread  # noqa: E402

__all__ = ["imports_on_a_thread"]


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
