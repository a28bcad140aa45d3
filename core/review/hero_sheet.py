"""`/hero`: the learner's level and record, and the choice of class."""

from dataclasses import replace

from core.engine.activity import CommandSpec, Destination
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import HOME, Look, Screen, go, row
from core.engine.text import Text, bold, count, dim, join, lines, paragraphs, text
from core.engine.turn import Turn
from core.review.heroes import HERO, PERKS, Hero, HeroClass, max_hp, power
from core.review.views.game import level_bar
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.streak import DAYS_PER_FREEZE, Streak
from core.study.game.visibility import HIDDEN, shows_game
from core.study.game.xp import TITLES, Level
from core.study.hooks import HOME_BUTTONS, HOME_OFFERS, Offer
from core.study.people.learners import learner_of, streak_of

_CLASSES = [each for each in HeroClass if each is not HeroClass.WANDERER]


def _hero(args: str, turn: Turn) -> Destination:
    if not shows_game(turn):
        return HIDDEN
    hero = HERO.get(turn)
    if args:
        if args.lower() not in _CLASSES:
            raise Refusal("The classes are Knight, Rogue and Mage. Send /hero to compare them.")
        hero = replace(hero, hero_class=HeroClass(args.lower()))
        HERO.set(turn, hero)
        turn.note(f"✅ You are a {hero.hero_class.title()} from your next fight on.")
    learner, ledger = learner_of(turn), turn.use(LEDGER)
    xp, wisdom = (ledger.total(learner.id, kind) for kind in (XpKind.COMBAT, XpKind.WISDOM))
    return _sheet(hero, Level.at(xp), wisdom, streak_of(turn, learner))


def _sheet(hero: Hero, level: Level, wisdom: int, streak: Streak) -> Screen:
    coming = next((at for at in TITLES if at > level.number), None)
    bosses = count(hero.bosses, "boss", "bosses") if hero.bosses else None
    record = f"🏆 {count(hero.wins, 'win')} in {count(hero.fights, 'fight')}"
    body = paragraphs(
        lines(
            bold(f"{PERKS[hero.hero_class].portrait} {hero.hero_class.title()} · {level.title}"),
            level_bar(level),
            dim(f"Next title: {TITLES[coming]}, at level {coming}") if coming else None,
        ),
        lines(
            f"❤️ {max_hp(level.number)} HP · ⚔️ {power(level.number)} power",
            join(" · ", (record, bosses)) if hero.fights else None,
            _streak(streak),
            f"🧠 {wisdom:,} Wisdom XP" if wisdom else None,
        ),
        lines(
            *(
                text(PERKS[each].portrait, " ", bold(each.title()), f": {PERKS[each].description}")
                for each in _CLASSES
            ),
            dim("Pick a class, or change it, whenever you like."),
        ),
    )
    classes = (
        go(each.title(), "hero", each, Look.GOOD if each is hero.hero_class else Look.PLAIN)
        for each in _CLASSES
    )
    onward = row(go("Battle", "battle", look=Look.PRIMARY), go("Boss fight", "boss"), HOME)
    return Screen(body, (row(*classes), onward, row(go("Map", "map"), go("Quests", "quests"))))


def _streak(streak: Streak) -> Text:
    best = f"best {streak.best}" if streak.best > streak.days else None
    return lines(
        join(" · ", (f"🔥 {streak.days}-day streak" if streak.days else "🔥 No streak yet", best)),
        text(
            f"❄️ {count(streak.freezes, 'freeze')} ",
            dim(f"(each {DAYS_PER_FREEZE} days earn one, which covers a missed day)"),
        ),
    )


def _on_home(turn: Turn) -> Offer | None:
    xp = turn.use(LEDGER).total(turn.learner_id, XpKind.COMBAT)
    return Offer(text(level_bar(Level.at(xp)))) if xp and shows_game(turn) else None


FEATURE: Feature = (
    CommandSpec(
        "hero", _hero, "Your level, record and class", (Argument("class", "Knight, Rogue or Mage"),)
    ),
    HOME_BUTTONS.add(go("Hero", "hero")),
    HOME_OFFERS.add(_on_home),
)
