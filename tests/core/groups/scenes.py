"""A group with a deck, and members who know its answers."""

from sqlalchemy import select

from core.engine.events import Platform
from core.engine.text import plain
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.people.groups import AFTER_NEW_DECKS, GROUPS
from storage.tables.memory import MEMORY, REVIEW

CAPITALS = {
    "France": "Paris",
    "Spain": "Madrid",
    "Italy": "Rome",
    "Norway": "Oslo",
    "Austria": "Vienna",
    "Portugal": "Lisbon",
    "Hungary": "Budapest",
    "Sweden": "Stockholm",
    "Poland": "Warsaw",
    "Greece": "Athens",
    "Denmark": "Copenhagen",
    "Ireland": "Dublin",
}


def notes_of(cards, deck="Capitals", tags=()):
    contents = (
        [Content.basic(*card) for card in cards.items()] if isinstance(cards, dict) else cards
    )
    return [NoteDraft((CardDraft(deck, content),), tags=tags) for content in contents]


def give_notes(turn, place, notes):
    group = turn.use(GROUPS).ensure(place)
    ids = turn.use(CARDS).add(Owner(group_id=group.id), notes, turn.now)
    for tell in turn.all(AFTER_NEW_DECKS):
        tell(group.id, turn)
    return ids


def country_in(text):
    return next(country for country in CAPITALS if country in text)


def letter_in(text, right=True):
    options = {line[0]: line[3:] for line in text.splitlines() if line[1:3] == ". "}
    key = CAPITALS[country_in(text)]
    return next(letter for letter, option in options.items() if (option == key) == right)


class Club:
    def __init__(self, world, platform=Platform.DISCORD, channel=None):
        self.world, self.platform = world, platform
        self.channel = channel or world.channel(platform)
        self.admin = self.member("Olga", is_admin=True)

    text = property(lambda self: self.channel.text)
    country = property(lambda self: country_in(self.text))

    @property
    def everything(self):
        """All that the channel shows, labels included."""
        return "\n".join(
            " ".join([plain(screen.text), *(button.label for button in screen.buttons())])
            for screen in self.channel.screens
        )

    def member(self, name, **sender):
        alone = self.world.person(name, self.platform)
        here = alone.within(self.channel, **sender)
        here.alone = alone
        return here

    async def has_cards(self, cards=CAPITALS, deck="Capitals", tags=()):
        notes = notes_of(cards, deck, tags)
        ids = await self.world.engine.write(lambda t: give_notes(t, self.channel.place, notes))
        await self.world.worker.drain()
        return ids

    async def press(self, member, label, **how):
        return await member.press(label, on=self.channel.screen, **how)

    async def answer(self, member, right=True, sure=None):
        screen = self.channel.screen
        await member.press(letter_in(self.text, right), on=screen)
        if sure:
            await member.press(sure, on=screen)

    async def next(self, times=1):
        for _ in range(times):
            await self.press(self.admin, "Next")

    async def play(self, questions, answers, line=""):
        """`answers` gives each member's (right, certainty), the same for every question."""
        await self.admin.send(f"/round {questions} {line}")
        for _ in range(questions):
            for member, (right, sure) in answers.items():
                await self.answer(member, right, sure)
            await self.next(2)


async def reviews_of(person):
    theirs = select(REVIEW).where(REVIEW.c.learner_id == await person.learner_id())
    return await person.world.rows(theirs.order_by(REVIEW.c.id))


async def memories_of(person):
    theirs = select(MEMORY).where(MEMORY.c.learner_id == await person.learner_id())
    return await person.world.rows(theirs.order_by(MEMORY.c.card_id))


async def study(person, cards, line=""):
    """Answer that many of their own waiting cards rightly."""
    await person.send(f"/review {line}")
    for _ in range(cards):
        await person.press("Show answer")
        await person.press("Instant recall")
