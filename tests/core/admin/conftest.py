import pytest

from tests.unsandboxed import imports_on_a_thread  # noqa: F401


@pytest.fixture
def configure(world, monkeypatch):
    """Restart with these LOREBOUND_ settings."""

    async def restart(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"LOREBOUND_{name.upper()}", str(value))
        await world.restart()

    return restart


@pytest.fixture
async def root(world, configure):
    admin = world.person("Root")
    await configure(admins=admin.sender.account)
    return admin
