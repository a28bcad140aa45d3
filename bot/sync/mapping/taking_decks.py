"""What devices did to decks and presets, done to our decks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from bot.formats.anki.rows import DEFAULT_DECK
from bot.formats.anki.sources import DeckSource, pack
from bot.sync.mapping.context import Context
from bot.sync.mapping.decks import AnkiDecks, as_option, policy_look
from core.engine.text import clean
from core.library.importing.preparing import tidy_name
from core.study.cards.card import Deck, DeckOptions, Owner
from core.sync.rows import Kind
from storage.db.sql import Sql
from storage.features.sync.mapping.links import DeckLink
from storage.features.sync.mapping.lookups import Lookups
from storage.study.decks import SqlDecks
from storage.study.rows import OPTIONS

_ALL = 2**31


class TakingDecks:
    """Follows Anki's decks. Those in `needed` get one of the learner's own in any case."""

    def __init__(self, context: Context, needed: Collection[int]) -> None:
        self._context, self._anki, agreed = context, AnkiDecks(context), context.agreed
        self._arrived = {k: context.rows.unmapped(k, _ALL) for k in (Kind.DECK, Kind.PRESET)}
        self._ours = dict(context.decks)
        self._new: list[tuple[DeckLink, Deck]] = []
        self._sources: dict[int, str] = {}
        agreed.dropped += [
            one.deck_id for one in agreed.decks if one.anki_id not in self._anki.normal
        ]
        agreed.decks = [link for link in agreed.decks if link.anki_id in self._anki.normal]
        for link in agreed.decks:
            if link.deck_id in self._ours:
                self._ours[link.deck_id] = self._followed(link, self._ours[link.deck_id])
        self._link_the_rest(needed)
        self._make_names_unique()

    def _link_the_rest(self, needed: Collection[int]) -> None:
        links, owner = self._context.agreed.decks, Owner(self._context.order.learner_id)
        linked, taken = {link.anki_id for link in links}, {link.deck_id for link in links}
        free = defaultdict(list)
        for deck in (deck for deck in self._ours.values() if deck.id not in taken):
            free[deck.name.casefold()].append(deck)
        for key, theirs in self._anki.normal.items():
            name = _name_here(theirs["name"])
            if key in needed or key not in linked:
                namesakes = free.pop(name.casefold(), [])
                for deck in namesakes:
                    links.append(link := DeckLink(deck.id, key))
                    self._ours[deck.id] = self._followed(link, deck)
                is_new = key in self._arrived[Kind.DECK] and key != DEFAULT_DECK and not namesakes
                if (is_new or key in needed) and not any(deck.owner == owner for deck in namesakes):
                    link, blank = (
                        DeckLink(0, key),
                        Deck(-key, name, owner, DeckOptions(from_anki=True)),
                    )
                    self._ours[-key] = self._followed(link, blank)
                    self._new.append((link, blank))

    def _followed(self, link: DeckLink, deck: Deck) -> Deck:
        context, theirs = self._context, self._anki.normal[link.anki_id]
        preset, now, last = self._anki.preset(theirs), self._anki.look(theirs), link.there
        if (usn := self._arrived[Kind.DECK].get(link.anki_id)) is not None:
            link.counted = [entry for entry in link.counted if not context.missed(usn, entry[0])]
        else:
            usn = self._arrived[Kind.PRESET].get(preset.get("id", 0), -1)
        start, link.there = context.start_of(usn, link.before, last), now
        usual = policy_look(context.learner.settings.policy)
        for name, value in now.items():
            if value == last.get(name):
                continue
            if value == start.get(name) or (deck.owner.group_id and not last):
                link.here.pop(name, None)  # ours stands, and is sent
            elif deck.owner.learner_id:
                link.here[name] = _name_here(value) if name == "name" else value
                if name == "name":
                    deck = replace(deck, name=link.here[name])
                else:
                    option: Any = None if value == usual.get(name) else as_option(value)
                    deck = replace(deck, options=replace(deck.options, **{name: option}))
                self._sources[deck.id] = pack(DeckSource(theirs, preset))
        return deck

    def _make_names_unique(self) -> None:
        """Of two with one name, that which was given it last yields."""
        was, names = self._context.decks, set()
        own = [deck for deck in self._ours.values() if deck.owner.learner_id]
        for deck in sorted(own, key=lambda d: d.id not in was or was[d.id].name != d.name):
            name = deck.name
            while name in names:
                name += "+"
            names.add(name)
            self._ours[deck.id] = replace(deck, name=name)

    def save(self, sql: Sql) -> None:
        context, lookups = self._context, Lookups(sql, self._context.mirror)

        def store(deck_id: int, deck: Deck) -> None:
            values = {"name": deck.name, "options": OPTIONS.dump(deck.options)}
            source = {"source": self._sources[deck.id]} if deck.id in self._sources else {}
            lookups.change_deck(deck_id, values | source)

        for key, deck in context.decks.items():
            if self._ours[key] != deck:
                store(key, self._ours[key])
        own = [deck for deck in self._ours.values() if deck != context.decks.get(deck.id)]
        owner = Owner(context.order.learner_id)
        made = SqlDecks(sql).ensure_all(owner, {deck.name: deck.options for deck in own})
        for link, blank in self._new:
            deck = self._ours[blank.id]
            link.deck_id = made[deck.name].id
            store(link.deck_id, deck)
        context.agreed.decks += [link for link, _ in self._new if link not in context.agreed.decks]
        for kind, arrived in self._arrived.items():
            lookups.mark_mapped(kind, arrived)


def emptied_decks(context: Context) -> list[int]:
    """The learner's decks that Anki deleted, and that have no cards left, nor any deck below."""
    agreed = context.agreed
    dropped = [context.decks[key] for key in {*agreed.dropped} if key in context.decks]
    agreed.dropped = [deck.id for deck in dropped if deck.owner.group_id]
    own = {deck.id for deck in dropped if deck.owner.learner_id} - context.anki_decks.keys()
    empty = own - context.lookups.filled(own) if own else set()
    staying = (d for d in context.decks.values() if d.owner.learner_id and d.id not in empty)
    needed = {path for deck in staying for path in deck.paths} if empty else set()
    return [key for key in empty if context.decks[key].name not in needed]


def _name_here(name: object) -> str:
    return tidy_name(clean(str(name)))
