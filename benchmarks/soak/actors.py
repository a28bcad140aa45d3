"""People who act on what they see, and note what they tried and what the bot confirmed."""

import asyncio
import re
import time
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple, TypeVar

from benchmarks.rig.phones import Phone, View
from core.engine.events import Account

T = TypeVar("T")

PATIENCE_SECONDS, QUIET_SECONDS = 6, 2
LONGEST_PAUSE_SECONDS = 30
THINKING_SECONDS, TYPING_SECONDS = 0.4, 0.8
DOUBLE_TAPS = 0.1
RETAKES = 0.3


class Deed(NamedTuple):
    """A review or an answer: whose, in which paper or round, on what, and what was said."""

    account: Account
    activity: int
    number: int
    said: str


async def patiently(action: Awaitable[T]) -> T | None:
    with suppress(TimeoutError):
        return await asyncio.wait_for(action, PATIENCE_SECONDS)
    return None


class Actor:
    """One conversation."""

    def __init__(self, phone: Phone, chance: Random) -> None:
        self.phone, self.chance = phone, chance
        self.tried: set[Deed] = set()
        self.confirmed: set[Deed] = set()
        self.evidence: dict[Deed, str] = {}  # the screen that confirmed each
        self.asked_again: set[Deed] = set()  # although they had been confirmed
        self.scores: dict[int, str] = {}  # as they were shown, by the paper's activity
        self.awaited = asyncio.Event()  # set when the run waits for this one to go on
        self.trouble = ""  # the last error that was shown outside the chat
        self._acting: asyncio.Task[None] | None = None

    def __str__(self) -> str:
        return f"{type(self).__name__} on {self.phone.account.platform}"

    async def live(self, up: asyncio.Event, over: asyncio.Event) -> None:
        while not over.is_set():
            await up.wait()
            await asyncio.sleep(self.chance.uniform(0, THINKING_SECONDS))
            acting = self._acting = asyncio.create_task(self.act())
            await asyncio.wait([acting])
            if not acting.cancelled():
                acting.result()

    def stop_waiting(self) -> None:
        """No answer will come from a process that has been killed."""
        if self._acting:
            self._acting.cancel()

    async def act(self) -> None:
        raise NotImplementedError

    async def press(self, label: str, view: View) -> None:
        async def tap() -> None:
            await patiently(self.phone.press(label, view))

        await asyncio.gather(*(tap() for _ in range(1 + (self.chance.random() < DOUBLE_TAPS))))


class Solo(Actor):
    """In a private chat, the confirmation of a deed is that its activity goes on to the next."""

    command: str
    _pending: tuple[int, Deed] | None = None
    _last: View | None = None
    _resumed = False
    _ignored, _ask_at = 0, 0.0

    async def act(self) -> None:
        view = self.phone.view
        if self._pending and view.activity == self._pending[0]:
            deed = self._pending[1]
            if self.is_past(deed, view):
                self.confirmed.add(deed)
                self.evidence[deed] = view.text
                self._pending = None
        unanswered, self._last = self._last and view.shown is self._last.shown, view
        # Or a bot that keeps dying would owe them hundreds of replies, and they would do nothing.
        if unanswered and time.monotonic() < self._ask_at:
            return
        self._ignored = self._ignored + 1 if unanswered else 0
        self._ask_at = time.monotonic() + min(2**self._ignored - 1, LONGEST_PAUSE_SECONDS)
        # Someone who answered each of several late replies would stay behind the bot for ever.
        if "sent before the screen" in view.text and await self.changes(view, QUIET_SECONDS):
            return
        if not unanswered and await self.follow(view):
            self._resumed = False
        elif unanswered or not await self.changes(view, QUIET_SECONDS):
            self._resumed = bool(unanswered) or not self._resumed
            await patiently(self.phone.command("resume" if self._resumed else self.command))

    async def changes(self, view: View, seconds: float) -> bool:
        for _ in range(round(10 * seconds)):
            await asyncio.sleep(0.1)
            if self.phone.view.shown is not view.shown:
                return True
        return False

    def attempt(self, deed: Deed, view: View) -> None:
        if deed in self.confirmed:
            self.asked_again.add(deed)
        self.tried.add(deed)
        self._pending = view.activity, deed

    def is_past(self, deed: Deed, view: View) -> bool:
        raise NotImplementedError

    async def follow(self, view: View) -> bool:
        """Do what the screen asks, or return False if it asks nothing."""
        raise NotImplementedError


class Reviewer(Solo):
    """Knows every card."""

    command = "review"

    def is_past(self, deed: Deed, view: View) -> bool:
        return "Show answer" in view.labels and _word(view) != deed.number

    async def follow(self, view: View) -> bool:
        if rating := next((label for label in view.labels if "Knew it" in label), None):
            self.attempt(Deed(self.phone.account, 0, _word(view), ""), view)
        elif "Show answer" not in view.labels:
            return False
        await self.press(rating or "Show answer", view)
        return True


class Examinee(Solo):
    """Has the model set a quiz, sits it, has it marked, and retakes it or asks for another.

    When the model fails, they try again or do without it.
    """

    command = "exam"
    _book = ""  # of the question that was last answered
    _ONWARD = ("Quiz", "Generate", "Start", "Lock and go on", "Submit", "Partly")
    _REMEDIES = ("Retry", "Practice instead", "Mark it myself")

    def is_past(self, deed: Deed, view: View) -> bool:
        """A screen may come late, and then an earlier question or overview confirms nothing."""
        if (position := _position(view)) is not None:
            return position > deed.number
        return f"{self._book} book: " in view.text and "Unanswered" not in view.text

    async def follow(self, view: View) -> bool:
        onward = (label for label in view.labels if label.startswith(self._ONWARD))
        if "Retake" in view.labels:
            self.scores[view.activity] = re.findall(r"([0-9.]+/[0-9]+) ·", view.text)[0]
        if (position := _position(view)) is not None:
            await self._answer(position, view)
        elif "Retry" in view.labels:
            await self.press(
                self.chance.choice([r for r in self._REMEDIES if r in view.labels]), view
            )
        elif label := next(onward, None):
            await self.press(label, view)
        elif "Retake" in view.labels:
            again = self.chance.random() < RETAKES
            await (self.press("Retake", view) if again else patiently(self.phone.command("exam")))
        elif any("Springs" in label for label in view.labels):
            await patiently(self.phone.say("1-3"))
        elif "⏳" in view.text:
            await self.changes(view, PATIENCE_SECONDS)
        else:
            return False
        return True

    async def _answer(self, position: int, view: View) -> None:
        label = "False" if "False" in view.labels else "B" if "B" in view.labels else ""
        if not label and await self.changes(view, TYPING_SECONDS):
            return  # replies that were owed are still coming
        topic = "water" if position % 2 else "sand"  # the model's stand-in wants water
        written = f"My answer to question {position + 1} of paper {view.activity} is {topic}."
        self._book = "Closed" if "closed book" in view.text else "Open"
        said = _options(view).get(label, label or written)
        self.attempt(Deed(self.phone.account, view.activity, position, said), view)
        await (self.press(label, view) if label else patiently(self.phone.say(said)))


class Club(Actor):
    """Plays round after round. An answer is confirmed by its private receipt."""

    def __init__(self, members: Sequence[Phone], chance: Random) -> None:
        super().__init__(members[0], chance)
        self._members = members
        self._unchanged, self._last = 0, View()

    async def act(self) -> None:
        open_ones = (view for view in reversed(self.phone.views) if view.activity)
        view = next(open_ones, View())
        self._unchanged = self._unchanged + 1 if view.shown is self._last.shown else 0
        self._last = view
        if "Next" not in view.labels or self._unchanged % 4 == 3:
            pace = self.chance.choice(("manual", "10s"))
            await patiently(self.phone.command("round", options=f"4 {pace}"))
        else:
            if "A" in view.labels:
                await asyncio.gather(*(self._answer(member, view) for member in self._members))
            await self.press("Next", view)
        await asyncio.sleep(1)  # the bot's next message follows its receipt

    async def _answer(self, member: Phone, view: View) -> None:
        number = int(re.findall(r"Question ([0-9]+) of", view.text)[0])
        letter, said = Random(f"{member.account}{number}").choice(list(_options(view).items()))
        deed = Deed(member.account, view.activity, number, said)
        self.tried.add(deed)
        for label in ("Fairly sure", letter):
            receipt = await patiently(member.receipt(label, view))
        if receipt and receipt.startswith((f"{letter} ·", f"{letter} noted")):
            self.confirmed.add(deed)


def _word(view: View) -> int:
    return int(re.findall(r"word ([0-9]+)", view.text)[-1])


def _position(view: View) -> int | None:
    found = re.search(r"book · ([0-9]+) of", view.text)
    return int(found[1]) - 1 if found and "Overview" in view.labels else None


def _options(view: View) -> dict[str, str]:
    return dict(re.findall(r"^([A-D])\. (.+?)(?: ◀ your answer)?$", view.text, re.MULTILINE))
