"""A class with a deck of numbered words, and members who study it."""

import csv
import io
import re

from core.engine.events import Platform
from core.engine.text import plain
from core.study.cards.card import Owner
from core.study.people.groups import group_here
from tests.core.exams import books
from tests.core.groups.scenes import Club, letter_in

WORDS = {f"word{n:02}": f"meaning{n:02}" for n in range(1, 41)}


class Class(Club):
    @classmethod
    async def open(cls, world, platform=Platform.DISCORD):
        made = cls(world, platform)
        await made.has_cards(WORDS, "Words")
        await made.admin.send("/group kind class")
        return made

    async def joined(self, name):
        member = self.member(name)
        await member.send("/group join")
        return member

    async def has_book(self):
        await books.shelve(self.admin, Owner(group_id=(await self.admin.turn(group_here)).id))

    async def post_exam(self, words):
        await self.admin.send(f"/assign exam on {words}")
        host = self.admin.alone if self.channel.place.public else self.admin
        if self.channel.place.public:
            await host.press("Preview it", on=self.channel.screen)
        await host.press("Post it")

    async def sit(self, person, wrong):
        """Sit the open exam on capitals, and miss its first `wrong` questions."""
        await person.send("/assignments")
        await person.press(next(label for label in person.labels if label.startswith("📝")))
        await person.press("Start")
        while "Submit" not in person.labels:
            await person.press(letter_in(person.text, right=wrong < 1))
            wrong -= 1
        await person.press("Submit")

    async def grades(self):
        """The rows of the CSV, by name."""
        host = self.admin.alone
        await host.send("/gradebook")
        await host.press("CSV")
        data = await self.world.engine.media(host.screen.media[0].digest)
        return {row["name"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}


async def answer_cards(person, at_most=1000):
    """Answer rightly what the open review asks. Gives the words that were asked."""
    asked = []
    while "Show answer" in person.labels and len(asked) < at_most:
        await person.press("Show answer")
        asked.append(re.findall(r"word\d\d", person.text)[-1])
        await person.press("Instant recall")
    return asked


async def do_today(person, at_most=1000):
    await person.send("/start")
    if "Do today's cards" not in person.labels:
        return []
    await person.press("Do today's cards")
    return await answer_cards(person, at_most)


async def take_check(person):
    """Answer an open Quick Check, and mark every written answer right."""
    for _ in range(60):
        if "Retake" in person.labels:
            return
        known = [one for one in ("Right", "A", "True", "Next", "Results") if one in person.labels]
        await (person.press(known[0]) if known else person.send("banana"))
    raise AssertionError(person.text, person.labels)


def reminders(person):
    texts = (plain(screen.text) for screen in person.alone.chat.screens)
    return [text for text in texts if text.startswith("⏰ There is still time")]
