"""What happened to our decks, as Anki's decks and presets."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from bot.formats.anki.modern import Json
from bot.formats.anki.options import read_options, whole_preset, write_options
from bot.formats.anki.progress import millis
from bot.formats.anki.rows import DEFAULT_DECK
from bot.formats.anki.writer import BLANK_DECK, NOTHING_TODAY
from bot.sync.mapping.context import Context
from bot.sync.mapping.decks import AnkiDecks, as_option, our_look
from core.study.cards.card import SUBDECK, Deck, deck_paths, parent_among
from core.study.scheduling.fsrs_state import Phase
from core.sync.rows import Kind
from storage.db.sql import Sql
from storage.features.sync.mapping.links import DeckLink
from storage.features.sync.rows import SqlMirrorRows


class SendingDecks:
    """Gives Anki our decks that have cards, and those in `needed`."""

    def __init__(self, context: Context, needed: Collection[int]) -> None:
        self._context, self._anki, agreed = context, AnkiDecks(context), context.agreed
        self._parent = parent_among(context.decks.values())
        self._links = {link.deck_id: link for link in agreed.decks}
        self._decks: dict[int, Json] = {}
        self._presets: dict[int, Json] = {}
        self._graves: list[int] = []
        self.relinked: list[int] = []  # ours, whose cards belong in another of Anki's now
        self._names = {str(d["name"]).casefold(): key for key, d in self._anki.every.items()}
        self._next_id = max(millis(context.order.now), *self._anki.every, *self._anki.presets) + 1
        unlinked = context.decks.keys() - self._links.keys() - {*agreed.dropped}
        wanted = {*needed, *(context.lookups.filled(unlinked) if unlinked else ())}
        for deck in reversed(context.decks.values()):
            if deck.id in wanted and (above := self._parent(deck)):
                wanted.add(above.id)
        agreed.dropped = [key for key in agreed.dropped if key not in wanted]
        presets: defaultdict[tuple[int, str], list[tuple[Json, Json]]] = defaultdict(list)
        for deck in context.decks.values():
            if (deck.id in wanted or deck.id in self._links) and (changed := self._send(deck)):
                presets[changed[1]["id"], repr(changed[1])].append(changed)
        for users in presets.values():
            self._give_preset([deck for deck, _ in users], users[0][1])
        self._remember()

    @property
    def owes(self) -> bool:
        return bool(self._decks or self._presets or self._graves)

    def _send(self, deck: Deck) -> tuple[Json, Json] | None:
        """Gives the deck with the preset that it needs, if that is not the one that it has."""
        ours, link = our_look(self._context, deck, self._parent), self._links.get(deck.id)
        is_shared = link and sum(one.anki_id == link.anki_id for one in self._links.values()) > 1
        if link and is_shared and link.here.get("name", deck.name) != deck.name:
            link = None
            self.relinked.append(deck.id)
        link = link or self._link(deck)
        theirs, was, link.here = self._anki.normal[link.anki_id], link.here, ours
        now = self._anki.look(theirs)
        changed = {k: v for k, v in ours.items() if v not in (was.get(k), now[k]) and k != "name"}
        if was.get("name") != deck.name and not is_shared:
            theirs = self._renamed(theirs, self._name_there(deck))
        if not changed or (is_shared and deck.owner.group_id):
            return None
        before = whole_preset(self._anki.preset(theirs))
        wanted = {name: as_option(value) for name, value in changed.items()}
        theirs, preset = write_options(
            replace(read_options(theirs, before), **wanted), theirs, before
        )
        self._put(theirs)
        return (theirs, preset) if preset != before else None

    def _link(self, deck: Deck) -> DeckLink:
        name = self._name_there(deck)
        while (
            key := self._names.get(name.casefold(), 0)
        ) in self._anki.every.keys() - self._anki.normal:
            name += "+"
        here = our_look(self._context, deck, self._parent) if key else {"name": deck.name}
        if not key:
            key = self._names[name.casefold()] = self._new_id()
            self._put(BLANK_DECK | NOTHING_TODAY | {"id": key, "name": name, "conf": DEFAULT_DECK})
        there = self._anki.look(self._anki.normal[key])
        self._links[deck.id] = DeckLink(deck.id, key, there, here)
        return self._links[deck.id]

    def _name_there(self, deck: Deck) -> str:
        """Below its parent, whatever Anki calls that."""
        parent = self._parent(deck)
        if not (parent and (link := self._links.get(parent.id))):
            return deck.name
        return str(self._anki.normal[link.anki_id]["name"]) + deck.name.removeprefix(parent.name)

    def _renamed(self, theirs: Json, name: str) -> Json:
        """Decks below it go along, such as filtered ones that we do not have."""
        old = str(theirs["name"])
        while self._names.get(name.casefold(), theirs["id"]) != theirs["id"]:
            name += "+"
        for deck in list(self._anki.every.values()) if name != old else ():
            if deck["name"] == old or deck["name"].startswith(old + SUBDECK):
                new = name + deck["name"].removeprefix(old)
                if self._names.setdefault(new.casefold(), deck["id"]) == deck["id"]:
                    if new.casefold() != deck["name"].casefold():
                        self._names.pop(deck["name"].casefold(), None)
                    self._put(deck | {"name": new})
        return self._anki.normal[theirs["id"]]

    def _give_preset(self, decks: list[Json], preset: Json) -> None:
        """A preset is changed only if all its decks agree. Otherwise they get one of their own."""
        anki, keys = self._anki, {deck["id"] for deck in decks}
        others = [deck for key, deck in anki.normal.items() if key not in keys]
        if any(anki.preset(deck).get("id") == preset["id"] for deck in others):
            alike = [p for p in anki.presets.values() if _content(p) == _content(preset)]
            preset = (
                alike[0] if alike else preset | {"id": self._new_id(), "name": decks[0]["name"]}
            )
        if anki.presets.get(preset["id"]) != preset:
            anki.presets[preset["id"]] = self._presets[preset["id"]] = preset
        for key in keys:
            self._put(anki.normal[key] | {"conf": preset["id"]})

    def settle(self) -> None:
        """Once the cards are done: delete the decks that they left, and count today's answers."""
        context, agreed = self._context, self._context.agreed
        gone = [link for link in self._links.values() if link.deck_id not in context.decks]
        for link in sorted(gone, key=lambda link: -len(link.there.get("name", ""))):
            del self._links[link.deck_id]
            key, below = link.anki_id, f"{self._anki.every[link.anki_id]['name']}{SUBDECK}"
            others = (d for d in self._anki.every.values() if d["id"] not in self._graves)
            is_used = any(one.anki_id == key for one in self._links.values()) or any(
                deck["name"].startswith(below) for deck in others
            )
            if not (key == DEFAULT_DECK or is_used or context.lookups.holds_cards(key)):
                self._graves.append(key)
        agreed.decks = list(self._links.values())
        self._count()

    def _count(self) -> None:
        """Anki's daily limits go by counters in each deck, and not by its history."""
        context, (calendar, first_day) = self._context, self._context.days
        today = calendar.day_of(context.order.now)
        answers: Counter[tuple[int, str]] = Counter()
        for deck_id, phase, count in context.lookups.sent_since(calendar.start_of(today)):
            if link := self._links.get(deck_id):
                for path in deck_paths(self._anki.normal[link.anki_id]["name"]):
                    answers[self._names.get(path.casefold(), 0), phase] += count
        day = (today - first_day).days
        for link in {link.anki_id: link for link in reversed(self._links.values())}.values():
            link.counted = [entry for entry in link.counted if entry[1] == day]
            had = link.counted[-1][2:] if link.counted else (0, 0)
            new, seen = (answers[link.anki_id, phase] for phase in (Phase.NEW, Phase.REVIEW))
            if new > had[0] or seen > had[1]:
                deck = dict(self._anki.normal[link.anki_id])
                is_today = deck.get("newToday", [None])[0] == day
                more = {"newToday": new - had[0], "revToday": seen - had[1]}
                for key in NOTHING_TODAY:
                    deck[key] = [
                        day,
                        deck.get(key, [0, 0])[1] * is_today + max(more.get(key, 0), 0),
                    ]
                link.counted.append((context.mirror.usn, day, max(new, had[0]), max(seen, had[1])))
                self._put(deck)

    def _remember(self) -> None:
        for link in self._links.values():
            now = self._anki.look(self._anki.normal[link.anki_id])
            if now != link.there:
                link.before, link.there = self._context.remembering(link.before, link.there), now
        self._context.agreed.decks = list(self._links.values())

    def _put(self, deck: Json) -> None:
        if self._anki.every.get(deck["id"]) != deck:
            self._decks[deck["id"]] = self._anki.every[deck["id"]] = deck
            if not deck.get("dyn"):
                self._anki.normal[deck["id"]] = deck

    def _new_id(self) -> int:
        self._next_id += 1
        return self._next_id

    def save(self, sql: Sql) -> None:
        rows = SqlMirrorRows(sql, self._context.mirror.id)
        rows.put_objects(Kind.PRESET, self._presets.values())
        rows.put_objects(Kind.DECK, self._decks.values())
        rows.bury(Kind.DECK, self._graves)


def _content(preset: Json) -> Json:
    return {key: value for key, value in preset.items() if key not in ("id", "name", "mod", "usn")}
