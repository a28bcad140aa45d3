"""`/hero`: the learner's level and record, and the choice of class."""

from dataclasses import replace

from core.engine.activity import CommandSpec, Destination
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import HOME, Look, Screen, go, row
from core.engine.text import Text, bold, dim, join, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.review.heroes import CLASS_NAMES, HERO, PERKS, Hero, HeroClass, max_hp, power
from core.review.views.game import level_bar
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.streak import DAYS_PER_FREEZE, Streak, freezes_label, streak_label
from core.study.game.visibility import game_is_hidden, shows_game
from core.study.game.xp import TITLES, Level
from core.study.hooks import HOME_BUTTONS, HOME_OFFERS, Offer
from core.study.people.learners import learner_of, streak_of

_CLASSES = [each for each in HeroClass if each is not HeroClass.WANDERER]


def _hero(args: str, turn: Turn) -> Destination:
    if not shows_game(turn):
        return game_is_hidden()
    hero = HERO.get(turn)
    if args:
        named = (one for one in _CLASSES if args.lower() in (one, str(CLASS_NAMES[one]).lower()))
        if (chosen := next(named, None)) is None:
            raise Refusal(tr("The classes are Knight, Rogue and Mage. Send /hero to compare them."))
        hero = replace(hero, hero_class=chosen)
        HERO.set(turn, hero)
        turn.note(tr("✅ You are a {hero} from your next fight on.", hero=CLASS_NAMES[chosen]))
    learner, ledger = learner_of(turn), turn.use(LEDGER)
    xp, wisdom = (ledger.total(learner.id, kind) for kind in (XpKind.COMBAT, XpKind.WISDOM))
    return _sheet(hero, Level.at(xp), wisdom, streak_of(turn, learner))


def _sheet(hero: Hero, level: Level, wisdom: int, streak: Streak) -> Screen:
    coming = next((at for at in TITLES if at > level.number), None)
    bosses = tr_n("{n} boss", "{n} bosses", hero.bosses) if hero.bosses else None
    fights = tr_n("{n} fight", "{n} fights", hero.fights, context="after in")
    record = tr_n("🏆 {n} win in {fights}", "🏆 {n} wins in {fights}", hero.wins, fights=fights)
    body = paragraphs(
        lines(
            bold(
                f"{PERKS[hero.hero_class].portrait} {CLASS_NAMES[hero.hero_class]} · {level.title}"
            ),
            level_bar(level),
            dim(tr("Next title: {title}, at level {level}", title=TITLES[coming], level=coming))
            if coming
            else None,
        ),
        lines(
            tr("❤️ {hp} HP · ⚔️ {power} power", hp=max_hp(level.number), power=power(level.number)),
            join(" · ", (record, bosses)) if hero.fights else None,
            _streak(streak),
            tr("🧠 {wisdom:,} Wisdom XP", wisdom=wisdom) if wisdom else None,
        ),
        lines(
            *(
                text(
                    PERKS[each].portrait,
                    " ",
                    bold(CLASS_NAMES[each]),
                    f": {PERKS[each].description}",
                )
                for each in _CLASSES
            ),
            dim(tr("Pick a class, or change it, whenever you like.")),
        ),
    )
    classes = (
        go(CLASS_NAMES[each], "hero", each, Look.GOOD if each is hero.hero_class else Look.PLAIN)
        for each in _CLASSES
    )
    onward = row(go(tr("Battle"), "battle", look=Look.PRIMARY), go(tr("Boss fight"), "boss"), HOME)
    return Screen(
        body, (row(*classes), onward, row(go(tr("Map"), "map"), go(tr("Quests"), "quests")))
    )


def _streak(streak: Streak) -> Text:
    best = tr("best {best}", best=streak.best) if streak.best > streak.days else None
    return lines(
        join(" · ", (streak_label(streak.days) if streak.days else tr("🔥 No streak yet"), best)),
        text(
            f"{freezes_label(streak.freezes)} ",
            dim(
                tr_n(
                    "(each {n} day earns one, which covers a missed day)",
                    "(each {n} days earn one, which covers a missed day)",
                    DAYS_PER_FREEZE,
                )
            ),
        ),
    )


def _on_home(turn: Turn) -> Offer | None:
    xp = turn.use(LEDGER).total(turn.learner_id, XpKind.COMBAT)
    return Offer(text(level_bar(Level.at(xp)))) if xp and shows_game(turn) else None


FEATURE: Feature = (
    CommandSpec(
        "hero",
        _hero,
        phrase("Your level, record and class"),
        (Argument("class", phrase("Knight, Rogue or Mage")),),
    ),
    HOME_BUTTONS.add(go(phrase("Hero"), "hero")),
    HOME_OFFERS.add(_on_home),
)
