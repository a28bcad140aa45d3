"""`/map`: where the learner is in a deck, and what is next."""

from dataclasses import dataclass

from core.campaign import map_views
from core.campaign.map_views import Choosing, Shown
from core.campaign.regions import DeckMap, at_a_glance, map_of, recent_tops
from core.campaign.store import CAMPAIGN
from core.dialogs.paging import PAGE_SIZE, page_of
from core.dialogs.waiting import Lookup, working
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed, Typed
from core.engine.registry import Feature
from core.engine.screen import Button, Go, Look, Screen, go
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Job, Lane
from core.study import hooks
from core.study.cards.card import tops
from core.study.cards.selection import DECK_GONE, Selection, find_deck
from core.study.cards.store import decks_of, select, suggest_decks
from core.study.game.regions import BOSS_FIGHT, ON_BOSS_BEATEN, RegionBoss
from core.study.game.visibility import game_is_hidden, shows_game
from core.study.people.learners import learner_of
from core.study.scheduling.queue import LEARN_AHEAD, QUEUE, plan

WITHIN_A_TURN = 3_000  # cards in a collection; the map of a larger one is a job


@dataclass(frozen=True, slots=True)
class Wanted:
    """A deck's map, at a page or else where the learner is."""

    deck_id: int
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Drawing:
    """The map is being worked out."""


State = Drawing | Shown | Choosing


class Maps(Activity[State]):
    """A deck's map, and the choice of another."""

    kind = "map"
    states = State

    def view(self, state: State) -> Screen:
        match state:
            case Drawing():
                return working(tr("Drawing the map"))
            case Shown():
                return map_views.shown(state)
            case Choosing():
                return map_views.choosing(state)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case Drawing(), _:
                return _MAP.step(given, turn)
            case Shown(boss=RegionBoss() as boss), Pressed("boss"):
                return Leave(state, turn.use(BOSS_FIGHT)(boss, turn))
            case Shown(battle=Selection() as cards), Pressed("battle"):
                return Leave(state, Go("battle", cards.args))
            case Shown(), Pressed("page", page):
                return Advance(_MAP.ask(Wanted(state.deck_id, int(page)), turn))
            case _, Pressed("others" | "page", page):
                shown, paging = page_of(tops(decks_of(turn)), int(page or 0))
                return Advance(Choosing(tuple((deck.id, deck.title) for deck in shown), paging))
            case Choosing(), Typed(name):
                return Advance(_MAP.ask(Wanted(find_deck(name, decks_of(turn)).id), turn))
        return Stay(state)


def _shown(wanted: Wanted, turn: Turn) -> Shown:
    decks = decks_of(turn)
    top = next((deck for deck in decks if deck.id == wanted.deck_id), None)
    if top is None or (found := map_of(turn, top, decks)) is None:
        raise Refusal(DECK_GONE)
    planned = plan(turn, learner_of(turn), Selection(top.id))
    steps = turn.use(QUEUE).steps(planned.pool, turn.now + LEARN_AHEAD)
    waiting = {*planned.cards, *(step.card_id for step in steps)}
    here, regions = found.here, found.regions
    at = regions.index(here) if here else 0
    is_here = here is not None and not waiting.isdisjoint(found.card_ids[at])
    shown, paging = page_of(regions, at // PAGE_SIZE if wanted.page is None else wanted.page)
    return Shown(
        deck_id=top.id,
        title=top.title,
        regions=shown,
        paging=paging,
        freed=sum(region.stars > 0 for region in regions),
        total=len(regions),
        here=here,
        boss=found.boss,
        battle=here.selection if here and is_here else Selection(top.id) if waiting else None,
        has_others=any(deck.id != top.id for deck in tops(decks_of(turn))),
    )


def _is_large(turn: Turn) -> bool:
    return turn.use(QUEUE).has_more_than(turn.learner_id, WITHIN_A_TURN)


MAPS = Maps()
_MAP = Lookup(Job("map", Lane.QUICK, Wanted, Shown), _shown, _is_large, Drawing(), Go("map"))


def _map(args: str, turn: Turn) -> Destination:
    if not shows_game(turn):
        return game_is_hidden()
    if (deck_id := select(args, turn).deck_id) is None:
        if not (found := recent_tops(turn, decks_of(turn)) or tops(decks_of(turn))):
            turn.note(tr("Each deck is a map, and you have no deck yet."))
            return Go("start")
        deck_id = found[0].id
    return MAPS.begin(_MAP.ask(Wanted(deck_id), turn))


def _glance(turn: Turn) -> tuple[RegionBoss | None, DeckMap | None]:
    """A boss that waits in one of the decks studied lately, and the latest one's map."""
    found = list(at_a_glance(turn, decks_of(turn))) if shows_game(turn) else []
    return next((one.boss for one in found if one.boss), None), next(iter(found), None)


def _face(boss: RegionBoss) -> Button:
    return go(tr("Face the boss"), "map", Selection(boss.deck_id).args, Look.GOOD)


def _boss_waits(turn: Turn) -> hooks.NextStep | None:
    boss, _ = _glance(turn)
    return hooks.NextStep(hooks.Rank.BOSS, map_views.challenge(boss), _face(boss)) if boss else None


def _after_a_sitting(turn: Turn) -> hooks.Offer | None:
    boss, latest = _glance(turn)
    if boss:
        return hooks.Offer(map_views.challenge(boss), (_face(boss),))
    if latest is None or latest.here is None:
        return None
    button = go(tr("Map"), "map", Selection(latest.deck.id).args)
    return hooks.Offer(map_views.standing(latest.here), (button,))


def _crown(boss: RegionBoss, won: bool, turn: Turn) -> None:
    turn.use(CAMPAIGN).set_crown(turn.learner_id, boss.card_ids, boss.stars, won)


FEATURE: Feature = (
    MAPS,
    _MAP.runner,
    CommandSpec(
        "map",
        _map,
        phrase("A deck's regions and bosses"),
        (Argument("deck", phrase("The one to show"), suggested=True),),
        suggest=suggest_decks,
    ),
    hooks.HOME_BUTTONS.add(go(phrase("Map"), "map")),
    hooks.NEXT_STEPS.add(_boss_waits),
    hooks.SUMMARY_NOTES.add(_after_a_sitting),
    ON_BOSS_BEATEN.add(_crown),
)
