"""A pretend user, who types and presses on the real engine and a real database.

ada = world.person("Ada")
await ada.send("/review")
await ada.press("Show answer")
assert "Knew it" in ada.labels

club = world.channel()                 # a Discord server, or world.channel(Platform.TELEGRAM)
await ada.within(club).send("/round")
await ada.within(club).press("A", on=club.screen)
await world.wait(seconds=30)           # moves the clock, and does the work that falls due
world.speak("es")                      # for new people and groups; `press` still takes English
"""

import itertools
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from bot.work.worker import Worker
from core.engine.delivery import Sent
from core.engine.events import (
    Account,
    Command,
    Event,
    Message,
    Place,
    Platform,
    Press,
    Sender,
    Upload,
)
from core.engine.executor import Bench
from core.engine.language import DEFAULT_LANGUAGE, ENGLISH, PSEUDO
from core.engine.screen import Screen
from core.engine.store import CONVERSATIONS
from core.engine.text import plain, text
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from tests import languages
from tests.standins import discord_rules, telegram_rules

START = datetime(2027, 1, 11, 12, 0, tzinfo=UTC)  # a Monday

_ids = itertools.count(1001)
_fitting = set()


class Clock:
    def __init__(self, now=START):
        self.now = now

    def __call__(self):
        return self.now


def restart_ids():
    """So that a test's accounts and events have the same ids whichever tests ran before it."""
    global _ids
    _ids = itertools.count(1001)


def check_fits(screen):
    """Drawing a screen for both platforms costs as much as a turn, and most screens recur."""
    if (whole := repr(screen)) not in _fitting:
        telegram_rules.check_fits(screen)
        discord_rules.check_fits(screen)
        _fitting.add(whole)


@dataclass
class Chat:
    """The screens of one conversation, oldest first."""

    place: Place
    screens: list = field(default_factory=list)

    @property
    def screen(self):
        return self.screens[-1]

    @property
    def text(self):
        return plain(self.screen.text)

    @property
    def labels(self):
        return [button.label for button in self.screen.buttons()]


class World:
    """The program with its clock, and a courier for every platform."""

    repeat_window = 0.0

    def __init__(self, app, clock):
        self.clock = clock
        self.chats = {}
        self.deliveries = []
        self.receipts = []  # what the next deliveries get in place of arriving
        self.language = languages.TEST_LANGUAGE
        self.findings = set()  # what missed the catalogue, or is cut on a phone
        self.attach(app)

    def attach(self, app):
        self.app, self.engine, self.database = app, app.engine, app.database
        self.worker = Worker(app.engine, dict.fromkeys(Platform, self))
        self.speak(self.language)

    def speak(self, language):
        self.language = language
        if language != ENGLISH:
            self.engine.registry.hooks[DEFAULT_LANGUAGE] = [language]

    def read(self, screen):
        """Check a screen. The pseudo-language is read back into English."""
        check_fits(screen)
        if screen.language != ENGLISH:
            self.findings |= {("cut", label) for label in languages.cut_labels(screen)}
        if self.language == PSEUDO:
            self.findings |= {("unmarked", words) for words in languages.unmarked(screen)}
        languages.reported |= self.findings
        return languages.in_english(screen) if self.language == PSEUDO else screen

    def person(self, name="Ada", platform=Platform.TELEGRAM, **sender):
        account = Account(platform, str(next(_ids)))
        return Person(self, Sender(account, name, **sender), Place.private(account))

    def channel(self, platform=Platform.DISCORD, title="Book club"):
        public = platform is Platform.TELEGRAM
        group = f"-{next(_ids)}" if public else str(next(_ids))
        chat = group if public else str(next(_ids))
        return self.chat(Place(platform, chat, group, title=title, public=public))

    def chat(self, place, recipient=""):
        """A channel, a private chat, or what one member alone sees in a Discord channel."""
        hidden = recipient if place.group and not place.public else ""
        return self.chats.setdefault((place.platform, place.chat, place.topic, hidden), Chat(place))

    async def wait(self, **span):
        self.clock.now += timedelta(**span)
        await self.worker.drain()

    async def rows(self, statement):
        return await self.database.read(lambda sql: sql.all(statement))

    async def deliver(self, delivery, nonce, ref):
        delivery = replace(delivery, screen=self.read(delivery.screen))
        if self.receipts:
            return self.receipts.pop(0)
        self.deliveries.append(delivery)
        screens = self.chat(delivery.place, delivery.recipient).screens
        if ref and int(ref) < len(screens):
            screens[int(ref)] = delivery.screen
            return Sent(ref)
        screens.append(delivery.screen)
        return Sent(str(len(screens) - 1))


class Person:
    """Each action returns the reply, after the work that it queued, unless `settle=False`."""

    def __init__(self, world, sender, place):
        self.world, self.sender, self.place = world, sender, place
        self.chat = world.chat(place, sender.account.id)
        self.toast = ""

    screen = property(lambda self: self.chat.screen)
    text = property(lambda self: self.chat.text)
    labels = property(lambda self: self.chat.labels)

    def within(self, channel, **sender):
        return Person(self.world, replace(self.sender, **sender), channel.place)

    async def send(self, line, settle=True, **message):
        if line.startswith("/"):
            name, *args = line[1:].split(maxsplit=1)
            return await self.do(Command(name, "".join(args)), settle=settle)
        return await self.do(Message(line, **message), settle=settle)

    async def press(self, label, on=None, settle=True):
        return await self.do(Press(self.token(label, on)), settle=settle)

    async def upload(self, name, data, caption="", settle=True):
        return await self.do(Upload(name, data, caption), settle=settle)

    def token(self, label, on=None):
        screen = on or self.screen
        for button in screen.buttons():
            if button.label == label:
                return screen.token(button.action)
        for button in screen.buttons() if screen.language not in (ENGLISH, PSEUDO) else ():
            if languages.is_translation(button.label, label, screen.language):
                return screen.token(button.action)
        labels = [button.label for button in screen.buttons()]
        raise AssertionError(f"no {label!r} among {labels} under:\n{plain(screen.text)}")

    async def do(self, content, key=None, settle=True):
        self.world.clock.now += timedelta(milliseconds=1)
        event = Event(key or str(next(_ids)), self.sender, self.place, content)
        reply = await self.world.engine.handle(event)
        assert not reply.failed, "the turn failed: see the captured log"
        assert len(reply.toast) <= 200
        if reply.toast and self.world.language == PSEUDO:
            self.world.read(Screen(text(reply.toast)))
            reply = replace(reply, toast=languages.in_english(reply.toast))
        self.toast = reply.toast
        if reply.screen:
            reply = replace(reply, screen=self.world.read(reply.screen))
            self.chat.screens.append(reply.screen)
        if settle:
            await self.world.worker.drain()
        return reply

    async def learner_id(self):
        if self.world.language == ENGLISH:
            return await self.world.engine.learner_of(self.sender.account)
        sender = Sender(self.sender.account, language=self.world.language)
        return await self.world.engine.write(
            lambda turn: turn.use(CONVERSATIONS).identify(sender, "", turn.now)[0]
        )

    async def turn(self, change):
        """Run a function of a turn for this person, to set a scene or to look at the stores."""
        return await Bench(self.world.engine, await self.learner_id(), self.place).write(change)

    async def has_cards(self, cards, deck="Capitals", tags=()):
        """`cards` maps fronts to backs, or lists `Content`s. Gives the new cards' ids."""
        contents = [Content.basic(*c) for c in cards.items()] if isinstance(cards, dict) else cards
        notes = [NoteDraft((CardDraft(deck, content),), tags=tags) for content in contents]
        return await self.has_notes(notes)

    async def has_notes(self, notes):
        return await self.turn(lambda t: t.use(CARDS).add(Owner(t.learner_id), notes, t.now))
