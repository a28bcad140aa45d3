"""A class: a teacher who keeps setting cards, and students who do what is set for today."""

import asyncio
from contextlib import suppress

from benchmarks.rig.phones import View
from benchmarks.soak.actors import Actor, Deed, Reviewer, patiently

CARDS_AN_ASSIGNMENT, MOST_ASSIGNMENTS = 6, 400
TODAY = "Do today's cards"


class Teacher(Actor):
    """Asks again until the notice is in the class's channel."""

    async def act(self) -> None:
        number = len(self.confirmed)
        span = f"{number * CARDS_AN_ASSIGNMENT + 1}-{(number + 1) * CARDS_AN_ASSIGNMENT}"
        deed = Deed(self.phone.account, 0, number, f"Words {span}")
        self.tried.add(deed)
        await patiently(self.phone.command("assign", work=f"{span} by tomorrow"))
        for _ in range(10):
            if any("📌" in view.text and deed.said in view.text for view in self.phone.views):
                self.confirmed.add(deed)
                # Ever more slowly, since a class may have only so many.
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.awaited.wait(), 3 + number / 20)
                self.awaited.clear()
                return
            await asyncio.sleep(0.1)


class Student(Reviewer):
    """Goes from the home screen to today's cards."""

    command = "start"

    def is_past(self, deed: Deed, view: View) -> bool:
        is_asking = any("Show answer" in label or "Knew it" in label for label in view.labels)
        return super().is_past(deed, view) if is_asking else "Undo" in view.labels

    async def follow(self, view: View) -> bool:
        if await super().follow(view):
            return True
        if TODAY in view.labels:
            await self.press(TODAY, view)
        else:
            await asyncio.sleep(1)
            await patiently(self.phone.command(self.command))
        return True
