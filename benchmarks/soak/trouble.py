"""What goes wrong on the side of the platforms and the model."""

import asyncio
from collections import Counter
from random import Random
from typing import Any

from benchmarks.soak.fleet import Outside
from tests.core.exams.books import teacher
from tests.standins import openai
from tests.standins.discord import DROP

GAP_SECONDS = 0.6

# A name, then Telegram's fault, and Discord's status with whether the request takes effect.
_FAULTS = (
    ("429", 429, 429, False),
    ("5xx", 500, 500, True),
    ("5xx", 502, 502, False),
    ("dropped connection", "drop", DROP, False),
    ("dropped connection", "lose", DROP, True),
)
_METHODS = ("", "", "send", "edit", "answerCallbackQuery")
_ROUTES = ("", "", "send", "edit", "callback")
_MODEL_FAULTS = (openai.rate_limits, openai.fails(500), openai.truncates(teacher), openai.refuses)
_GATEWAY_DROPS, _MODEL_FAILS, _OUTAGES = 0.02, 0.1, 0.01
_REQUESTS_AN_OUTAGE = 10


class Trouble:
    """Spoils a request on each platform every so often, while the bot is up."""

    def __init__(self, outside: Outside, chance: Random) -> None:
        self._telegram, self._discord, self._chance = outside.telegram, outside.discord, chance
        self._model_script = outside.model.script
        self._set: list[tuple[str, Any]] = []
        self._for_any: list[Any] = []
        self._others: Counter[str] = Counter()

    async def make(self, up: asyncio.Event) -> None:
        chance = self._chance
        while await up.wait():
            name, how, status, applied = chance.choice(_FAULTS)
            route = chance.choice(_ROUTES)
            fault = self._discord.fail(route, status, applied=applied, retry_after=0.5)
            self._set.append((name, fault))
            self._spoil_telegram(name, chance.choice(_METHODS), how)
            if chance.random() < _OUTAGES:
                self._spoil_telegram("outage", "", how, _REQUESTS_AN_OUTAGE)
            if chance.random() < _GATEWAY_DROPS:
                self._others["dropped gateway"] += 1
                await self._discord.socket.drop()
            if chance.random() < _MODEL_FAILS and not self._model_script:
                self._others["failed model call"] += 1
                self._model_script.append(chance.choice(_MODEL_FAULTS))
            await asyncio.sleep(chance.expovariate(1 / GAP_SECONDS))

    def _spoil_telegram(self, name: str, method: str, how: int | str, times: int = 1) -> None:
        """Faults for any request must not pile up, or a bot that backs off would never get by."""
        if method or name == "outage" or not any(fault.times for fault in self._for_any):
            fault = self._telegram.fail(method, how, times)
            self._set.append((name, fault))
            self._for_any = [one for one in self._for_any if one.times] + [fault] * (not method)

    def mend(self) -> Counter[str]:
        """Withdraw the faults that still wait, and count those that struck."""
        struck = Counter(name for name, fault in self._set if not fault.times)
        self._discord.mend()
        for _, fault in self._set:
            fault.times = 0
        self._others["failed model call"] -= len(self._model_script)
        self._model_script.clear()
        return struck + self._others
