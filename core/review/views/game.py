"""The line or two that the game takes: the last blow, both sides' HP, and XP."""

from core.engine.text import Text, bar, bold, dim, join, text
from core.review.combat import Fight
from core.review.heroes import max_hp
from core.review.states import Bout, News, Sitting
from core.study.game.xp import Level
from core.study.scheduling.ratings import Quality

_VERDICTS = {
    Quality.PERFECT: "✅ Perfect",
    Quality.CORRECT: "✅ Right",
    Quality.PARTIAL: "🟡 Partly",
    Quality.WRONG: "🔁 It will come back",
    Quality.TIMEOUT: "⏰ Too late",
}


def health(fight: Fight) -> str:
    enemy, heart = fight.enemy, "🤢" if fight.poisoned else "❤️"
    theirs = f"{enemy.portrait} {bar(fight.enemy_hp, enemy.max_hp)} {fight.enemy_hp}"
    return f"{theirs}   {heart} {bar(fight.hp, max_hp(fight.level))} {fight.hp}"


def level_bar(level: Level) -> str:
    filled = bar(level.progress, level.needed)
    return f"Level {level.number} {filled} {level.progress:,}/{level.needed:,} XP"


def last_move(sitting: Sitting) -> Text:
    news, bout = sitting.news, sitting.bout
    if news is None:
        return _entrance(bout) if bout and not sitting.tally.answers else ()
    earned = news.xp.total if sitting.game else 0
    xp = f"+{earned} XP{' 🎯' if news.xp.bonus > 0 else ''}" if earned else None
    if bout:
        return join(" · ", (_blows(news, bout.fight), xp))
    return dim(join(" · ", (_VERDICTS[news.quality], xp)))


def _entrance(bout: Bout) -> Text:
    fight = bout.fight
    if bout.region:
        return text("👑 ", bold(fight.enemy.name), f" guards {bout.region.site.name}!")
    if fight.enemy.boss:
        return text("👑 ", bold(fight.enemy.name), " rises from the cards that you miss most!")
    return text(bold(fight.enemy.name), " blocks your way!")


def _blows(news: News, fight: Fight) -> Text:
    blows, enemy = news.blows, fight.enemy
    dealt, taken = sum(blow.dealt for blow in blows), sum(blow.taken for blow in blows)
    if taken:
        doubled = " twice as hard" if any(blow.doubled for blow in blows) else ""
        poisons = " and poisons you" if news.quality is Quality.TIMEOUT else ""
        line = text(f"💢 {enemy.name} {enemy.attack}{doubled}{poisons}: ", bold(f"−{taken} HP"))
    elif any(blow.crit for blow in blows):
        line = bold(f"💥 Critical hit for {dealt}")
    elif news.quality is Quality.PARTIAL:
        line = text("🗡 A graze for ", bold(str(dealt)))
    else:
        line = text("⚔️ You hit for ", bold(str(dealt)))
    poison = sum(blow.poison for blow in blows)
    return join(" · ", (line, f"poison −{poison} HP" if poison else None))
