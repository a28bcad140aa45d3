"""The screens of `/map`, and its lines on other screens."""

from dataclasses import dataclass

from core.campaign.regions import Region
from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.paging import Paging
from core.engine.screen import HOME, Go, Look, Screen, act, go, row, rows
from core.engine.text import Text, bar, bold, clip, dim, join, lines, paragraphs, text
from core.engine.wording import format_number, tr, tr_n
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
    freed = tr_n(
        "{freed:,} of {n} region freed",
        "{freed:,} of {n} regions freed",
        state.total,
        freed=state.freed,
    )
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
            act(tr("Fight the boss"), "boss", Look.PRIMARY) if boss else None,
            act(tr("Battle here") if is_here else tr("Battle"), "battle", look)
            if state.battle
            else None,
        ),
        state.paging.buttons,
        row(
            act(tr("Other maps"), "others") if state.has_others else None,
            go(tr("Quests"), "quests"),
            HOME,
        ),
    )
    return Screen(body, controls)


def choosing(state: Choosing) -> Screen:
    options = (deck_button(title, Go("map", Selection(at).args)) for at, title in state.decks)
    return deck_picker(bold(tr("🗺 Which map?")), options, state.paging, row(HOME))


def challenge(boss: RegionBoss) -> Text:
    region, terrain = boss.site.name, boss.site.terrain
    if boss.stars == 1:
        line = tr("{region} is free, but {boss} still guards it.", region=region, boss=terrain.boss)
    else:
        line = tr(
            "{region} has {stars}, and {boss} challenges you.",
            region=region,
            stars="★" * boss.stars,
            boss=terrain.boss,
        )
    return text(f"{terrain.portrait} {line}")


def standing(region: Region) -> Text:
    """How near a region is to its next star or, at its very beginning, how much of it is met."""
    left = region.needed - region.evolved
    if region.stars:
        progress = tr_n(
            "evolve {n} more card for {stars}",
            "evolve {n} more cards for {stars}",
            left,
            stars="★" * (region.stars + 1),
        )
    elif region.evolved or region.met == region.cards:
        progress = tr_n("evolve {n} more card to free it", "evolve {n} more cards to free it", left)
    else:
        progress = tr_n(
            "{met:,} of {n} card met", "{met:,} of {n} cards met", region.cards, met=region.met
        )
    return text(f"{region.site.terrain.icon} {region.site.name}: {progress}")


def _line(region: Region, is_here: bool) -> Text:
    name = f"{region.site.terrain.icon} {region.site.name}"
    if region.stars:
        status = text("★" * region.stars, " ⚔️" if region.boss else " 👑")
    elif region.met:
        share = f"{format_number(region.evolved)}/{format_number(region.needed)}"
        status = text(f"{bar(region.evolved, region.needed)} {share}")
    else:
        status = dim("· ", tr_n("{n} card", "{n} cards", region.cards))
    return join(" ", (bold(name) if is_here else name, status, "📍" if is_here else None))


def _next(state: Shown) -> Text:
    if not state.total:
        return text(tr("This deck has no cards to study."))
    if (here := state.here) is None:
        return () if state.boss else text(tr("🏆 Every region has ★★★. This map is yours."))
    tier, name = Tier(here.stars + 1), here.site.name
    left = here.needed - here.evolved
    if tier is Tier.LEARNED:
        aim = tr_n(
            "Next: evolve {n} more card to free {region}.",
            "Next: evolve {n} more cards to free {region}.",
            left,
            region=name,
        )
        share = tr_n(
            "That takes {needed:,} of its {n} card.",
            "That takes {needed:,} of its {n} cards.",
            here.cards,
            needed=here.needed,
        )
        run = tr_n(
            "A card evolves after {n} right answer in a row.",
            "A card evolves after {n} right answers in a row.",
            RUN,
        )
        how = f"{share} {run}"
    else:
        aim = tr_n(
            "Next: bring {n} more card in {region} to {stars}.",
            "Next: bring {n} more cards in {region} to {stars}.",
            left,
            region=name,
            stars="★" * tier,
        )
        how = tr_n(
            "That takes a memory that lasts {n} day.",
            "That takes a memory that lasts {n} days.",
            STABILITY_NEEDED[tier],
        )
    resting = None if state.battle else tr("Nothing in this deck is waiting now.")
    return lines(aim, dim(how), resting)
