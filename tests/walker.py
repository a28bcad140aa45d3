"""People who press, type, repeat themselves and restart the bot, at random.

A `Walker` knows no feature: commands come from the registry and buttons from the screens.
An `Undoer` also runs errands that leave something to undo, and is held to `tests/invariants.py`.
"""

from collections import Counter
from random import Random

from sqlalchemy import func, select

from core.dialogs.languages import language_choices
from core.engine.events import Command, Message, Platform, Press, Upload
from core.engine.gateway import Scope
from core.engine.screen import Link
from core.engine.text import text
from core.study.cards.card import Content, Owner
from core.study.cards.store import decks_of
from core.study.readings.reading import Chapter, Paragraph, ReadingFile
from core.study.readings.store import SHELF
from storage.tables.memory import MEMORY, REVIEW
from tests.invariants import Invariants, label_of

CAPITALS = {
    "France": "Paris",
    "Japan": "Tokyo",
    "Peru": "Lima",
    "Kenya": "Nairobi",
    "Norway": "Oslo",
    "Colombia": "Bogotá",
    "<b>*@everyone*</b> `x`": "_[a](b)_ &amp;",
}
LINES = [
    *CAPITALS.values(),
    *("Bogota", "7", "0", "-1", "18:30", "Europe/Berlin", "off", "Capitals", "1-3", "tag:x"),
    *(
        "deck:1",
        "card:2",
        "99999999999999999999",
        "a | b",
        "{{c1::gap}} text",
        "%_'\"\\",
        "😀" * 900,
    ),
    "I will say each answer aloud before I look, and slow down on the hard ones. " * 4,
]
FILES = [
    ("words.csv", b"front,back\nuno,one\ndos,two\ntres,three\n"),
    ("notes.md", b"# Tides\n\n" + b"The moon pulls the sea, so the water rises twice a day. " * 30),
    ("noise.bin", bytes(range(256))),
]
_LANGUAGES = {name for name, _ in language_choices()}
_THINGS = ["glacier", "volcano", "delta", "dune", "aquifer", "estuary", "canyon", "lagoon", "reef"]


def _chapter(number):
    sentences = [
        f"A {thing} is a landform that shapes region {number}{n} over many centuries. "
        f"The {thing} changes slowly because water and wind carry its soil to the coast."
        for n, thing in enumerate(_THINGS * 2)
    ]
    return Chapter(f"Part {number}", tuple(Paragraph(text(line)) for line in sentences))


class Walker:
    def __init__(self, world, seed):
        self.world, self.chance = world, Random(seed)
        self.pressed = Counter()
        self._keys = seed * 1_000_000

    async def set_out(self):
        platform = self.chance.choice([Platform.TELEGRAM, Platform.DISCORD])
        self.channel = self.world.channel(platform)
        ada, bo = self.world.person("Ada", platform), self.world.person("<i>Bo</i>", platform)
        await ada.has_cards(CAPITALS)
        await ada.has_cards([Content.basic("Long", "word " * 1000)], "Capitals::Long")
        book = ReadingFile("Landforms", tuple(map(_chapter, (1, 2, 3))), "en")
        await ada.turn(lambda turn: turn.use(SHELF).add(Owner(turn.learner_id), book, turn.now))
        self.people = [ada] * 4 + [bo] + [ada.within(self.channel, is_admin=True)] * 2
        self.people.append(bo.within(self.channel))

    async def walk(self, steps):
        await self.set_out()
        person = self.people[0]
        for _ in range(steps):
            roll = self.chance.random()
            if roll < 0.08:
                person = self.chance.choice(self.people)
            elif roll < 0.09:
                await self.world.restart()
            elif roll < 0.13:
                await self.world.wait(seconds=self.chance.choice([5, 31, 700, 90_000, 900_000]))
            await self._act(person)
        await self._check_the_log()

    async def _act(self, person):
        content = self._next_move(person)
        self._keys += 1
        key = f"walk-{self._keys}"
        posted = len(self.world.deliveries)
        reply = await person.do(content, key)
        if reply.screen and not person.place.public:
            assert any(reply.screen.buttons()), f"no way on from: {person.text}"
        if isinstance(content, Command) and len(self.world.deliveries) == posted:
            assert reply.screen or reply.toast, f"/{content.name} was met with silence"
        if self.chance.random() < 0.15:
            # The same update again or, for a button, a second tap.
            second_tap = isinstance(content, Press) and self.chance.random() < 0.5
            before = await self._reviews()
            await person.do(content, None if second_tap else key)
            assert await self._reviews() == before, f"{content} counted twice"

    def _next_move(self, person):
        chance, screens = self.chance, person.chat.screens
        if person.place.group and self.channel.screens and chance.random() < 0.5:
            screens = self.channel.screens
        roll = chance.random()
        if screens and roll < 0.86:
            screen = chance.choice(screens[-30:]) if roll < 0.05 else screens[-1]
            buttons = [b for b in screen.buttons() if not isinstance(b.action, Link)]
            buttons = [b for b in buttons if b.label not in _LANGUAGES]  # a walk keeps its own
            if chance.random() < (0.4 if screen.ask else 0.02):
                prompt = screen.address if person.place.group else None
                return Message(chance.choice(LINES), crossed=chance.random() < 0.1, prompt=prompt)
            if buttons:
                weights = [1 / (1 + self.pressed[button.label]) ** 0.5 for button in buttons]
                (button,) = chance.choices(buttons, weights)
                self.pressed[button.label] += 1
                return Press(screen.token(button.action))
        if roll > 0.99:
            return Upload(*chance.choice(FILES))
        wanted = Scope.PRIVATE if person.place.group and chance.random() < 0.8 else None
        commands = self.world.engine.registry.commands.values()
        spec = chance.choice([spec for spec in commands if spec.scope is not wanted])
        bare = spec.summary and chance.random() < 0.75
        return Command(spec.name, "" if bare else chance.choice(LINES))

    async def _reviews(self):
        return await self.world.rows(
            select(func.count()).select_from(REVIEW).where(~REVIEW.c.voided)
        )

    async def _check_the_log(self):
        """A memory never counts more answers than the log holds, as it would if one were lost."""
        logged = select(func.count()).where(
            REVIEW.c.card_id == MEMORY.c.card_id,
            REVIEW.c.learner_id == MEMORY.c.learner_id,
            ~REVIEW.c.voided,
        )
        ahead = select(MEMORY.c.card_id).where(MEMORY.c.reps > logged.scalar_subquery())
        assert await self.world.rows(ahead) == []


# A step is a command, a button's label, or text. "?" is any button, "#" a new word, -2 the last
# "Undo" but one that still works, and a tuple is somebody else's errand.
_IMPORT = ("upload", "Import")
_TAG = ("/cards {deck}", "Change all", "Tag", "#")
_MOVE = ("/cards {deck}", "Change all", "Move", "#")
ERRANDS = [
    _IMPORT,
    _TAG,
    _MOVE,
    (*_IMPORT, "/cards", *_TAG[1:], -2, _IMPORT, -1),
    (*_TAG, *_TAG, -2),
    (*_MOVE, "/decks {deck}", "Delete", -2),
    ("/cards {deck}", "Change all", "Move", "?"),
    ("/cards {deck}", "Change all", "?"),
    ("/cards {deck}", "1", "?", "?"),
    ("/cards {deck}", "1", "Edit", "#"),
    ("/decks {deck}", "Delete"),
    ("/decks", "Deleted", "?"),
    ("/add {word} | {word}", "?"),
    ("/review {deck}", "Show answer", "Knew it"),
    ("/review {deck}",),
    ("/undo", "?"),
    ("/undo", "/undo"),
    ("/group join",),
    ("/group share", "?", "Share it"),
]


class Undoer(Walker):
    """Two learners, an admin, and a host who comes and goes. All keep their old buttons."""

    async def set_out(self):
        self.channel = self.world.channel(Platform.DISCORD)
        alone = [self.world.person(name, Platform.DISCORD) for name in ("Olga", "Hal", "Ada", "Bo")]
        self.admin = alone[0].within(self.channel, is_admin=True)
        self.host, member = (person.within(self.channel) for person in alone[1:3])
        self.people = [self.admin, self.host, self.host, self.host, member, *alone[1:]]
        self.deck = 0
        self.invariants = Invariants(self.world, {self.admin.sender.account})
        await self._run(self.admin, ("/group join", "/import group", "upload", "Import"))
        await self._change_hosts()

    async def walk(self, steps):
        await self.set_out()
        chance, person = self.chance, self.host
        while self._keys % 1_000_000 < steps:
            person = chance.choice(self.people) if chance.random() < 0.2 else person
            roll = chance.random()
            if roll < 0.55:
                await self._run(person, chance.choice(ERRANDS))
            elif roll < 0.83:
                await self._press_an_old_button(person)
            elif roll < 0.88:
                for _ in range(3):
                    await self._do(person, self._next_move(person))
            elif roll < 0.97:
                await self._change_hosts()
                person = self.host
            else:
                async with self.invariants.step():
                    await self.world.wait(days=chance.choice([0, 3, 8]))
                    await self.world.worker.do_chores()
        await self._check_the_log()

    async def _run(self, person, errand):
        """Stops at a button that is not there."""
        for step in errand:
            word = f"w{self._keys}"
            if isinstance(step, tuple):
                await self._run(self.chance.choice(self.people), step)
                continue
            if isinstance(step, int):
                if len(tokens := self._working(person, ("Undo",))) < -step:
                    return
                content = Press(tokens[step])
            elif step == "upload":
                rows = f"front,back,tags\nuno,one,{word}\n{word},two,\n"
                content = Upload(self.chance.choice(["a.csv", "b.csv"]), rows.encode())
            elif step.startswith("/"):
                line = step.format(word=word, deck=await self._a_deck(person, step))
                content = Command(*line[1:].strip().partition(" ")[::2])
            elif step == "#":
                content = Message(word, prompt=person.screen.address)
            elif buttons := _pressable(person.chat.screens[-1:], (step,) if step != "?" else None):
                content = Press(self.chance.choice(buttons))
            else:
                return
            await self._do(person, content)

    async def _change_hosts(self):
        hal = await self.host.learner_id()
        if any(row.host for row in self.invariants.last.members.values() if row.learner_id == hal):
            await self._run(self.host, self.chance.choice(ERRANDS))
            await self._run(self.host, _TAG)
            await self._run(self.admin, ("/group remove Hal", "Take out"))
            for _ in range(3):
                await self._press_an_old_button(self.host)
        else:
            await self._run(self.host, ("/group join",))
            await self._run(self.admin, ("/group hosts Hal",))

    async def _a_deck(self, person, step):
        """Mostly the one that was chosen last, so that changes pile up on the same cards."""
        if "{deck}" not in step or not (learner := await person.learner_id()):
            return ""
        theirs = {deck.id for deck in await person.turn(decks_of)}
        rows = self.invariants.last.rows[MEMORY].values()
        filled = theirs & {row.deck_id for row in rows if row.learner_id == learner}
        if self.deck not in theirs or self.chance.random() < 0.25:
            self.deck = self.chance.choice(sorted(filled) or [0])
        return f"deck:{self.deck}" if self.deck else ""

    async def _press_an_old_button(self, person):
        """Mostly one of the last few that still work, as its activity has not moved on."""
        labels = self.chance.choice([("Undo",), ("Undo",), ("Undo",), ("Show answer",), None])
        tokens = self._working(person, labels)[-3:] if labels else _pressable(person.chat.screens)
        if tokens:
            await self._do(person, Press(self.chance.choice(tokens)))
            await self._run(person, ("Undo it" if labels == ("Undo",) else "Knew it",))

    def _working(self, person, labels):
        current = tuple(f"{a.id}.{a.step}." for a in self.invariants.last.activities.values())
        tokens = dict.fromkeys(_pressable(person.chat.screens, labels))
        return [token for token in tokens if token.startswith(current)]

    async def _do(self, person, content):
        self._keys += 1
        label = label_of(content, [*self.channel.screens, *person.chat.screens])
        async with self.invariants.step(person, label):
            await person.do(content)


def _pressable(screens, labels=None):
    return [
        screen.token(button.action)
        for screen in screens
        for button in screen.buttons()
        if not isinstance(button.action, Link) and (labels is None or button.label in labels)
    ]
