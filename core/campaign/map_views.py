"""The screens of `/map`, and its lines on other screens."""

from dataclasses import dataclass

from core.campaign.regions import Region
from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.paging import Paging
from core.engine.screen import HOME, Go, Look, Screen, act, go, row, rows
from core.engine.text import Text, bar, bold, clip, count, dim, join, lines, paragraphs, text
from core.study.cards.selection import Selection
from core.study.game.regions import RegionBoss
from core.study.scheduling.health import RUN, STABILITY_NEEDED, Tier


@dataclass(frozen=True, slots=True)
class Shown:
    """A page of a map. `battle` is what can be fought now: `here` if it can, else the deck."""

    deck_id: int
    title: str
    regions: tuple[Region, ...]
    paging: Paging
    freed: int
    total: int
    here: Region | None
    boss: RegionBoss | None
    battle: Selection | None
    has_others: bool


@dataclass(frozen=True, slots=True)
class Choosing:
    """A page of the top decks, by id and title."""

    decks: tuple[tuple[int, str], ...]
    paging: Paging


def shown(state: Shown) -> Screen:
    boss, here = state.boss, state.here
    freed = f"{state.freed:,} of {count(state.total, 'region')} freed"
    body = paragraphs(
        lines(bold(f"🗺 {clip(state.title, 60)}"), freed if state.total else None),
        lines(*(_line(region, region == here) for region in state.regions), state.paging.label),
        challenge(boss) if boss else None,
        _next(state),
    )
    is_here = here is not None and state.battle == here.selection
    look = Look.PLAIN if boss else Look.PRIMARY
    controls = rows(
        row(
            act("Fight the boss", "boss", Look.PRIMARY) if boss else None,
            act("Battle here" if is_here else "Battle", "battle", look) if state.battle else None,
        ),
        state.paging.buttons,
        row(
            act("Other maps", "others") if state.has_others else None, go("Quests", "quests"), HOME
        ),
    )
    return Screen(body, controls)


def choosing(state: Choosing) -> Screen:
    options = (deck_button(title, Go("map", Selection(at).args)) for at, title in state.decks)
    return deck_picker(bold("🗺 Which map?"), options, state.paging, row(HOME))


def challenge(boss: RegionBoss) -> Text:
    site, terrain = boss.site, boss.site.terrain
    if boss.stars == 1:
        return text(f"{terrain.portrait} {site.name} is free, but {terrain.boss} still guards it.")
    stars = "★" * boss.stars
    return text(f"{terrain.portrait} {site.name} has {stars}, and {terrain.boss} challenges you.")


def standing(region: Region) -> Text:
    """How near a region is to its next star or, at its very beginning, how much of it is met."""
    if region.stars or region.evolved or region.met == region.cards:
        aim = f"for {'★' * (region.stars + 1)}" if region.stars else "to free it"
        progress = f"evolve {count(region.needed - region.evolved, 'more card')} {aim}"
    else:
        progress = f"{region.met:,} of {count(region.cards, 'card')} met"
    return text(f"{region.site.terrain.icon} {region.site.name}: {progress}")


def _line(region: Region, is_here: bool) -> Text:
    name = f"{region.site.terrain.icon} {region.site.name}"
    if region.stars:
        status = text("★" * region.stars, " ⚔️" if region.boss else " 👑")
    elif region.met:
        status = text(f"{bar(region.evolved, region.needed)} {region.evolved:,}/{region.needed:,}")
    else:
        status = dim(f"· {count(region.cards, 'card')}")
    return join(" ", (bold(name) if is_here else name, status, "📍" if is_here else None))


def _next(state: Shown) -> Text:
    if not state.total:
        return text("This deck has no cards to study.")
    if (here := state.here) is None:
        return () if state.boss else text("🏆 Every region has ★★★. This map is yours.")
    tier, name = Tier(here.stars + 1), here.site.name
    cards = count(here.needed - here.evolved, "more card")
    if tier is Tier.LEARNED:
        aim = f"Next: evolve {cards} to free {name}."
        how = (
            f"That takes {here.needed:,} of its {count(here.cards, 'card')}. "
            f"A card evolves after {RUN} right answers in a row."
        )
    else:
        aim = f"Next: bring {cards} in {name} to {'★' * tier}."
        how = f"That takes a memory that lasts {STABILITY_NEEDED[tier]} days."
    resting = None if state.battle else "Nothing in this deck is waiting now."
    return lines(aim, dim(how), resting)
