"""The capped subprocess."""

import pytest

from bot.work.sandbox import isolated
from core.engine.errors import Refusal


@pytest.fixture(
    autouse=True, params=[pytest.param("fresh", marks=pytest.mark.fresh_sandbox), "forked"]
)
def _start():
    """Most of the suite uses forked children, so those are held to the same behaviour."""


async def test_a_result_comes_back_and_no_token_goes_in(monkeypatch):
    monkeypatch.setenv("LOREBOUND_TELEGRAM_TOKEN", "secret")
    assert await isolated("os:getenv", "LOREBOUND_TELEGRAM_TOKEN", "absent") == "absent"


@pytest.mark.parametrize(
    ("call", "caps", "cause"),
    [
        (("time:sleep", 60), {"seconds": 0.3}, "took over 0.3 seconds"),
        (("builtins:bytearray", 1 << 30), {"megabytes": 400}, "more memory"),
        (("os:abort",), {}, "could not work through"),
        (("core.dialogs.amounts:switch", "maybe"), {}, "Send “on” or “off”"),
    ],
)
async def test_every_other_end_is_a_sentence(call, caps, cause):
    with pytest.raises(Refusal, match=cause):
        await isolated(*call, **caps)


async def test_a_fault_is_logged_without_the_learners_text(caplog):
    with pytest.raises(Refusal):
        await isolated("builtins:int", "my diary")
    assert "ValueError" in caplog.text
    assert "diary" not in caplog.text
