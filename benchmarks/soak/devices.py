"""A learner who studies in the real Anki on two devices, and syncs them with the bot."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from anki.errors import BackendError

from benchmarks.collection import anki_collection
from benchmarks.rig.phones import Phone
from benchmarks.soak.actors import Actor, Deed
from tests.standins.anki import Anki, Need

EASY = 4  # so that the card is not due again, there or in the chat
NOTES = 300  # at the start
# Each of these costs the bot one or more subprocesses.
NEW_NOTES, FULL_SYNCS = 0.1, 0.02
PAUSE_SECONDS = 1
_STUDIED = "SELECT sfld FROM revlog JOIN cards ON cards.id = cid JOIN notes ON notes.id = nid"


class Syncer(Actor):
    """A deed is the first review of a note, which may be new. A finished sync confirms it.

    Each step of the plan is tried until it succeeds. One who `replaces` now and then uploads the
    whole collection from one device and downloads it to the other.
    """

    def __init__(
        self,
        phone: Phone,
        chance: Random,
        folder: Path,
        urls: Sequence[str],
        login: tuple[str, str],
        *,
        replaces: bool,
    ) -> None:
        super().__init__(phone, chance)
        self.devices: list[Any] = []
        self.forced = 0  # full syncs that the bot demanded without cause
        self._replaces, self._newcomer = replaces, (folder, urls[0], login)
        self._unsynced: dict[Anki, set[Deed]] = {}
        self._plan: deque[Callable[[], object]] = deque()
        self._plan.append(partial(self._open, folder, urls, login))

    def __str__(self) -> str:
        return "Anki, with full syncs" if self._replaces else "Anki, beside a chat"

    def stop_waiting(self) -> None:
        """Anki notices the broken connection by itself."""

    async def act(self) -> None:
        if not self._plan:
            device, other = self.chance.sample(self.devices, 2)
            if self._replaces and self.chance.random() < FULL_SYNCS:
                self._bring_in_step()
                self._replace(device, other)
            else:
                self._plan += partial(self._study, device), partial(self._sync, device)
        await asyncio.to_thread(self._follow_plan)
        await asyncio.sleep(PAUSE_SECONDS)

    async def finish(self) -> bool:
        """Whether both devices could be brought in step."""
        self._bring_in_step()
        return await asyncio.to_thread(self._follow_plan)

    def add_device(self) -> bool:
        """Whether a new device was made to download, which shows that `forced` counts."""
        folder, url, login = self._newcomer
        device, before = Anki(folder / "tablet.anki2", url), self.forced
        device.log_in(*login)
        self._sync(device)
        self.devices.append(device)
        counted, self.forced = self.forced > before, before
        return counted

    def studied(self) -> list[list[str]]:
        """For each device, the question of each review that it holds."""
        return [device.col.db.list(_STUDIED) for device in self.devices]

    def _follow_plan(self) -> bool:
        try:
            while self._plan:
                self._plan[0]()
                self._plan.popleft()
        except BackendError as error:  # a broken connection, or "try again in a minute"
            self.trouble = str(error)
        return not self._plan

    def _open(self, folder: Path, urls: Sequence[str], login: tuple[str, str]) -> None:
        folder.mkdir()
        collection = anki_collection(
            folder / "desk.anki2", NOTES, lambda n: (f"item {n}", "meaning")
        )
        collection.decks.rename(collection.decks.current(), "Items")
        options = collection.decks.all_config()[0]
        options["new"]["delays"] = []  # the chat follows it, and must ask each card once
        collection.decks.update_config(options)
        collection.sched.suspend_cards(collection.find_cards(""))  # or the chat would ask them
        collection.close()
        self.devices = [
            Anki(folder / "desk.anki2", urls[0]),
            Anki(folder / "phone.anki2", urls[-1]),
        ]
        self._plan += (partial(device.log_in, *login) for device in self.devices)
        self._replace(*self.devices)

    def _replace(self, source: Any, other: Any) -> None:
        self._plan += source.normal_sync, partial(source.full_sync, True)
        self._plan += other.normal_sync, partial(other.full_sync, False)

    def _bring_in_step(self) -> None:
        self._plan += (partial(self._sync, device) for device in self.devices * 2)

    def _study(self, device: Any) -> None:
        number = len(self.tried)
        if number >= NOTES or self.chance.random() < NEW_NOTES:
            number += NOTES
            device.add(f"item {number}", "meaning", deck="Items")
        deed = Deed(self.phone.account, 0, number, "")
        cards = device.col.find_cards(f'"front:item {number}"')
        device.col.sched.unsuspend_cards(cards)
        device.answer(cards[0], EASY)
        self.tried.add(deed)
        self._unsynced.setdefault(device, set()).add(deed)

    def _sync(self, device: Any) -> None:
        if device.normal_sync() is Need.NOTHING:
            # A new set, since the event loop reads it meanwhile.
            self.confirmed = self.confirmed | self._unsynced.pop(device, set())
        else:
            self.forced += 1
            device.full_sync(False)
