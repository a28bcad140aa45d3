"""A deck's regions, worked out from its cards' tiers each time that they are wanted."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from core.campaign.store import CAMPAIGN, MapCard
from core.engine.turn import Turn
from core.study.cards.card import SUBDECK, Deck, tops
from core.study.cards.lessons import Lesson, Placed, lessons_of
from core.study.cards.selection import Selection
from core.study.game.regions import RegionBoss, Site
from core.study.scheduling.health import Tier

SHARE_NEEDED = 0.8  # of a region's cards at a tier, for that tier's stars
BOSS_CARDS = 10
# Home and the end of a sitting look at the maps of this many decks, with this many cards in all.
MAPS_AT_A_GLANCE, CARDS_AT_A_GLANCE = 3, 1_000

_NUMBERING = re.compile(r"^\d+[.)]?[ _]+(?=\w)")


@dataclass(frozen=True, slots=True)
class Region:
    """A lesson. It is free at one star, and its boss returns with each further star."""

    site: Site
    selection: Selection
    cards: int
    met: int
    stars: int
    evolved: int  # the cards that count towards the next star
    needed: int
    boss: RegionBoss | None  # if it waits


@dataclass(frozen=True, slots=True)
class DeckMap:
    """A deck's regions, with the ids of each one's cards."""

    deck: Deck
    regions: tuple[Region, ...]
    card_ids: tuple[frozenset[int], ...]

    @property
    def here(self) -> Region | None:
        """The first of the regions with the fewest stars, unless all have three."""
        open_ = (region for region in self.regions if region.stars < Tier.MASTERED)
        return min(open_, key=lambda region: region.stars, default=None)

    @property
    def boss(self) -> RegionBoss | None:
        return next((region.boss for region in self.regions if region.boss), None)


def map_of(
    turn: Turn, top: Deck, decks: Sequence[Deck], limit: int | None = None
) -> DeckMap | None:
    """The deck's map, or None if it has over `limit` cards."""
    store, tree = turn.use(CAMPAIGN), top.tree_in(decks)
    if (cards := store.map_cards(turn.learner_id, [deck.id for deck in tree], limit)) is None:
        return None
    theirs = {card.card_id: card for card in cards if card.tier is not None}
    crowns = store.crowns(turn.learner_id)
    regions, card_ids = [], []
    for number, lesson in enumerate(_lessons(top, tree, cards)):
        if within := [theirs[card_id] for card_id in lesson.card_ids if card_id in theirs]:
            regions.append(_region(top, Site(number, _title(lesson)), lesson, within, crowns))
            card_ids.append(frozenset(lesson.card_ids))
    return DeckMap(top, tuple(regions), tuple(card_ids))


def recent_tops(turn: Turn, decks: Sequence[Deck]) -> list[Deck]:
    """The top decks that were studied lately, the latest first."""
    by_id = {deck.id: deck for deck in decks}
    named = {(deck.owner, deck.name): deck for deck in tops(decks)}
    recent = filter(None, map(by_id.get, turn.use(CAMPAIGN).recent_decks(turn.learner_id)))
    found = (named.get((deck.owner, deck.paths[0]), deck) for deck in recent)
    return list({top.id: top for top in found}.values())


def at_a_glance(turn: Turn, decks: Sequence[Deck]) -> Iterator[DeckMap]:
    """The maps of the decks that were studied lately, as far as they are quick to work out."""
    room = CARDS_AT_A_GLANCE
    for top in recent_tops(turn, decks)[:MAPS_AT_A_GLANCE]:
        if found := map_of(turn, top, decks, room):
            room = max(room - sum(map(len, found.card_ids)), 0)
            yield found


def _lessons(top: Deck, tree: Sequence[Deck], cards: Sequence[MapCard]) -> list[Lesson]:
    """The deck's lessons, and then one more for any cards that are in none."""
    placed = [Placed(card.card_id, card.deck_id, card.tags.split()) for card in cards]
    lessons = lessons_of(top, tree, placed)
    filed = {card_id for lesson in lessons for card_id in lesson.card_ids}
    rest = [card.card_id for card in cards if card.card_id not in filed]
    return [*lessons, Lesson("", Selection(top.id), rest)]


def _title(lesson: Lesson) -> str:
    if lesson.selection.span:
        return ""
    return _NUMBERING.sub("", lesson.title.rpartition(SUBDECK)[2]).replace("_", " ")


def _region(
    top: Deck, site: Site, lesson: Lesson, cards: Sequence[MapCard], crowns: Mapping[int, int]
) -> Region:
    tiers = sorted((card.tier or 0 for card in cards), reverse=True)
    needed = ceil(SHARE_NEEDED * len(cards))
    stars, met = tiers[needed - 1], [card for card in cards if card.difficulty is not None]
    boss = None
    if stars > max(crowns.get(card_id, 0) for card_id in lesson.card_ids):
        fighters = (card for card in met if not card.leech)
        hardest = sorted(fighters, key=lambda card: -(card.difficulty or 0))[:BOSS_CARDS]
        ids = tuple(card.card_id for card in hardest)
        boss = RegionBoss(top.id, site, stars, ids) if ids else None
    evolved = sum(tier > stars for tier in tiers)
    return Region(site, lesson.selection, len(cards), len(met), stars, evolved, needed, boss)
