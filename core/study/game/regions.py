"""The regions of a deck's map and their bosses, as far as both maps and battles need them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from core.engine.activity import Destination
from core.engine.ports import Hook, Port
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import phrase


class Terrain(NamedTuple):
    """How a region and its boss look. `name` is for a lesson that has no title of its own."""

    icon: str
    name: str
    portrait: str
    boss: str
    attack: str


TERRAINS = (
    Terrain(
        "🌾",
        phrase("Misty Meadow"),
        "🐗",
        phrase("The Thistle Boar"),
        phrase("charges", context="attack"),
    ),
    Terrain(
        "🌲",
        phrase("Whispering Wood"),
        "🦉",
        phrase("The Hollow Owl"),
        phrase("swoops", context="attack"),
    ),
    Terrain(
        "🌊",
        phrase("Echo Shore"),
        "🦀",
        phrase("The Tide Warden"),
        phrase("pinches you", context="attack"),
    ),
    Terrain(
        "⛰️", phrase("Riddle Pass"), "🦅", phrase("The Crag Roc"), phrase("dives", context="attack")
    ),
    Terrain(
        "🏜️",
        phrase("Mirage Dunes"),
        "🧞",
        phrase("The Sand Djinn"),
        phrase("blinds you", context="attack"),
    ),
    Terrain(
        "🍄",
        phrase("Muddle Marsh"),
        "🐊",
        phrase("The Bog King"),
        phrase("snaps", context="attack"),
    ),
    Terrain(
        "🏛️",
        phrase("Faded Ruins"),
        "🗿",
        phrase("The Last Sentinel"),
        phrase("slams you", context="attack"),
    ),
    Terrain(
        "❄️",
        phrase("Silent Tundra"),
        "🐻",
        phrase("The White Hush"),
        phrase("mauls you", context="attack"),
    ),
    Terrain(
        "🌴",
        phrase("Tangle Jungle"),
        "🐅",
        phrase("The Striped Shadow"),
        phrase("pounces", context="attack"),
    ),
    Terrain(
        "💎",
        phrase("Glimmer Caves"),
        "🦇",
        phrase("The Blind Queen"),
        phrase("shrieks", context="attack"),
    ),
    Terrain(
        "🌋",
        phrase("Ember Peak"),
        "🐲",
        phrase("The Ash Wyrm"),
        phrase("breathes fire", context="attack"),
    ),
    Terrain(
        "🏰",
        phrase("Midnight Keep"),
        "🧙",
        phrase("The Nameless Mage"),
        phrase("hexes you", context="attack"),
    ),
)


@dataclass(frozen=True, slots=True)
class Site:
    """A region's place on its map, counting from 0, and its lesson's title if it has one."""

    number: int
    title: str = ""

    @property
    def terrain(self) -> Terrain:
        return TERRAINS[self.number % len(TERRAINS)]

    @property
    def name(self) -> str:
        lap = self.number // len(TERRAINS)
        return clip(self.title, 32) or str(self.terrain.name) + (f" {lap + 1}" if lap else "")


@dataclass(frozen=True, slots=True)
class RegionBoss:
    """A region's hardest cards, fought for the number of stars that the region has."""

    deck_id: int
    site: Site
    stars: int
    card_ids: tuple[int, ...]


# Begins the fight. It is practice, so it stores no review and earns no XP.
BOSS_FIGHT: Port[Callable[[RegionBoss, Turn], Destination]] = Port("boss fight")
# Given True for a victory, and False when that victory is undone.
ON_BOSS_BEATEN: Hook[Callable[[RegionBoss, bool, Turn], None]] = Hook("on boss beaten")
