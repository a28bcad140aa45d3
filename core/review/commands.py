"""`/review` and `/battle`, and their settings."""

from dataclasses import replace
from datetime import timedelta

from core.dialogs import amounts
from core.dialogs.settings import SETTINGS, Setting
from core.engine.activity import CommandSpec, Destination, Resume
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import HOME, Go, Look, Screen, go, row, rows
from core.engine.text import bold, lines
from core.engine.turn import Turn
from core.engine.wording import phrase, synonyms, tr, tr_n
from core.review import battle_setup
from core.review.enemies import FEWEST_BOSS_CARDS
from core.review.finding import SEARCH, Finder
from core.review.flow import BATTLE, REVIEW, Review
from core.review.sitting import following, next_card, open_sitting
from core.review.states import Sitting
from core.study.cards.selection import USAGE, Selection
from core.study.cards.store import decks_of, select, suggest_decks
from core.study.game.regions import BOSS_FIGHT, RegionBoss
from core.study.game.visibility import game_is_hidden, shows_game
from core.study.hooks import HOME_BUTTONS
from core.study.people.learners import learner_of, save_settings
from core.study.scheduling.queue import Plan, plan, pool_of

RESUME_WITHIN = timedelta(hours=1)
SHORTEST_TIMER, USUAL_TIMER, LONGEST_TIMER = 5, 30, 600


def _review(args: str, turn: Turn) -> Destination:
    return _resume_or_start(REVIEW, "review", args, turn)


def _battle(args: str, turn: Turn) -> Destination:
    if not shows_game(turn):
        return Go("review", args)
    return _resume_or_start(BATTLE, "battle", args, turn)


def _practice(args: str, turn: Turn) -> Destination:
    return (
        _FINDER.start("practice", select(args, turn), turn)
        if shows_game(turn)
        else game_is_hidden()
    )


def _boss(args: str, turn: Turn) -> Destination:
    return _FINDER.start("boss", select(args, turn), turn) if shows_game(turn) else game_is_hidden()


def _resume_or_start(activity: Review, command: str, args: str, turn: Turn) -> Destination:
    if not decks_of(turn):
        turn.note(tr("You have no cards yet."))
        return Go("start")
    selection = select(args, turn)
    return _under_way(activity, selection, turn) or _FINDER.start(command, selection, turn)


def _start_review(selection: Selection, turn: Turn) -> Destination:
    planned = plan(turn, learner_of(turn), selection)
    return _begin(REVIEW, following(open_sitting(turn, planned.pool), planned), turn)


def _start_battle(selection: Selection, turn: Turn) -> Destination:
    planned = plan(turn, learner_of(turn), selection)
    sitting = battle_setup.battle(turn, planned, boss_wanted=False)
    return _begin(BATTLE, sitting, turn) if sitting else _nothing_to_fight(planned)


def _start_practice(selection: Selection, turn: Turn) -> Destination:
    pool = pool_of(turn, learner_of(turn), selection, decks_of(turn))
    if sitting := battle_setup.practice(turn, pool, boss=False):
        return _begin(BATTLE, sitting, turn)
    turn.note(tr("There are no cards there that can fight."))
    return Go("start")


def _start_boss(selection: Selection, turn: Turn) -> Destination:
    """A boss on request. It is practice if too few of its cards are due."""
    planned = plan(turn, learner_of(turn), selection)
    real = battle_setup.battle(turn, planned, boss_wanted=True)
    if sitting := real or battle_setup.practice(turn, planned.pool, boss=True):
        return _begin(BATTLE, sitting, turn)
    turn.note(
        tr_n(
            "No boss yet: one is made of at least {n} card that you have missed.",
            "No boss yet: one is made of at least {n} cards that you have missed.",
            FEWEST_BOSS_CARDS,
        )
    )
    return Go("hero")


def _start_region_boss(boss: RegionBoss, turn: Turn) -> Destination:
    pool = pool_of(turn, learner_of(turn), Selection(boss.deck_id), decks_of(turn))
    if sitting := battle_setup.against_region_boss(turn, pool, boss):
        return _begin(BATTLE, sitting, turn)
    turn.note(tr("That boss's cards can no longer fight."))
    return Go("map")


def _begin(activity: Review, sitting: Sitting, turn: Turn) -> Destination:
    return activity.begin(next_card(turn, learner_of(turn), sitting), activity.kind)


def _under_way(activity: Review, selection: Selection, turn: Turn) -> Resume | None:
    """Resume a recent sitting on the same selection, as after a double tap. Otherwise None."""
    found = turn.activities.find(activity, activity.kind, turn.learner_id)
    if not (found and found.saved.title) or turn.now - found.saved.touched > RESUME_WITHIN:
        return None
    sitting = found.state.sitting
    pool = pool_of(turn, learner_of(turn), selection, decks_of(turn))
    return Resume(found.id) if sitting.pool == pool and not sitting.practice else None


def _nothing_to_fight(planned: Plan) -> Screen:
    args, leeches = planned.pool.selection.args, planned.size
    body = lines(
        bold(tr("🕊 Nothing is due for a battle")),
        tr_n(
            "{n} leech can be met only in a review.",
            "{n} leeches can be met only in a review.",
            leeches,
        )
        if leeches
        else None,
        tr("Today's limit holds more cards back. Review offers them.") if planned.limited else None,
        tr("A practice fight earns no XP and leaves your schedule alone."),
    )
    review = go(tr("Review"), "review", args) if leeches or planned.limited else None
    return Screen(
        body, rows(row(go(tr("Practice fight"), "practice", args, Look.PRIMARY)), row(review, HOME))
    )


def _set_styles(typed: str, turn: Turn) -> None:
    save_settings(turn, replace(learner_of(turn).settings, styles=amounts.switch(typed)))


def _set_game(typed: str, turn: Turn) -> None:
    save_settings(turn, replace(learner_of(turn).settings, game=amounts.switch(typed)))


def _set_timer(typed: str, turn: Turn) -> None:
    word = typed.strip().lower()
    if word in (*synonyms("off"), "0"):
        seconds = 0
    elif word in synonyms("on"):
        seconds = USUAL_TIMER
    else:
        seconds = amounts.whole_number(word, SHORTEST_TIMER, LONGEST_TIMER, synonyms("s, seconds"))
    save_settings(turn, replace(learner_of(turn).settings, battle_seconds=seconds))


def _timer(turn: Turn) -> str:
    seconds = learner_of(turn).settings.battle_seconds
    return _seconds(seconds) if seconds else tr("Off")


def _seconds(amount: int) -> str:
    return phrase("{amount}s", context="seconds", amount=amount)


_DECK = (Argument("deck", USAGE, suggested=True),)
_FINDER = Finder(
    {
        "review": _start_review,
        "battle": _start_battle,
        "practice": _start_practice,
        "boss": _start_boss,
    }
)

FEATURE: Feature = (
    _FINDER,
    SEARCH,
    REVIEW,
    BATTLE,
    CommandSpec(
        "review", _review, phrase("Review the cards that are waiting"), _DECK, suggest=suggest_decks
    ),
    CommandSpec(
        "battle",
        _battle,
        phrase("Fight over about ten waiting cards"),
        _DECK,
        suggest=suggest_decks,
    ),
    CommandSpec("practice", _practice),
    CommandSpec("boss", _boss),
    HOME_BUTTONS.add(go(phrase("Battle"), "battle", look=Look.PRIMARY)),
    SETTINGS.add(
        Setting(
            "styles",
            phrase("Styles in reviews"),
            phrase(
                "Now and then a review asks a card backwards, has you explain it, or "
                "pairs it with "
                "another. Each deck has a switch of its own in /decks, which holds in battles too."
            ),
            lambda turn: tr("On") if learner_of(turn).settings.styles else tr("Off"),
            _set_styles,
            (phrase("On"), phrase("Off")),
        )
    ),
    SETTINGS.add(
        Setting(
            "timer",
            phrase("Battle timer"),
            phrase(
                "Seconds to answer in a battle. Running out counts as a miss, and the fight then "
                "waits for you."
            ),
            _timer,
            _set_timer,
            (phrase("Off"), *map(_seconds, (15, 30, 60))),
            typed=True,
        )
    ),
    SETTINGS.add(
        Setting(
            "game",
            phrase("Game"),
            phrase(
                "Off hides battles, maps, quests, XP and the streak. "
                "Your cards and their schedule "
                "stay as they are, and so does your hero."
            ),
            lambda turn: tr("On") if shows_game(turn) else tr("Off"),
            _set_game,
            (phrase("On"), phrase("Off")),
        )
    ),
    BOSS_FIGHT.provided_by(lambda _: _start_region_boss),
)
