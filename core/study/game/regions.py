"""The regions of a deck's map and their bosses, as far as both maps and battles need them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from core.engine.activity import Destination
from core.engine.ports import Hook, Port
from core.engine.text import clip
from core.engine.turn import Turn


class Terrain(NamedTuple):
    """How a region and its boss look. `name` is for a lesson that has no title of its own."""

    icon: str
    name: str
    portrait: str
    boss: str
    attack: str


TERRAINS = (
    Terrain("🌾", "Misty Meadow", "🐗", "The Thistle Boar", "charges"),
    Terrain("🌲", "Whispering Wood", "🦉", "The Hollow Owl", "swoops"),
    Terrain("🌊", "Echo Shore", "🦀", "The Tide Warden", "pinches you"),
    Terrain("⛰️", "Riddle Pass", "🦅", "The Crag Roc", "dives"),
    Terrain("🏜️", "Mirage Dunes", "🧞", "The Sand Djinn", "blinds you"),
    Terrain("🍄", "Muddle Marsh", "🐊", "The Bog King", "snaps"),
    Terrain("🏛️", "Faded Ruins", "🗿", "The Last Sentinel", "slams you"),
    Terrain("❄️", "Silent Tundra", "🐻", "The White Hush", "mauls you"),
    Terrain("🌴", "Tangle Jungle", "🐅", "The Striped Shadow", "pounces"),
    Terrain("💎", "Glimmer Caves", "🦇", "The Blind Queen", "shrieks"),
    Terrain("🌋", "Ember Peak", "🐲", "The Ash Wyrm", "breathes fire"),
    Terrain("🏰", "Midnight Keep", "🧙", "The Nameless Mage", "hexes you"),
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
        return clip(self.title, 32) or self.terrain.name + (f" {lap + 1}" if lap else "")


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
