"""The line or two that the game takes: the last blow, both sides' HP, and XP."""

from core.engine.text import Text, bar, bold, dim, join, rich, text
from core.engine.wording import phrase, tr
from core.review.combat import Enemy, Fight
from core.review.enemies import worded
from core.review.heroes import max_hp
from core.review.states import Bout, News, Sitting
from core.study.game.xp import Level
from core.study.scheduling.ratings import Quality

_VERDICTS = {
    Quality.PERFECT: phrase("✅ Perfect"),
    Quality.CORRECT: phrase("✅ Right"),
    Quality.PARTIAL: phrase("🟡 Partly"),
    Quality.WRONG: phrase("🔁 It will come back"),
    Quality.TIMEOUT: phrase("⏰ Too late"),
}


def health(fight: Fight) -> str:
    enemy, heart = fight.enemy, "🤢" if fight.poisoned else "❤️"
    theirs = f"{enemy.portrait} {bar(fight.enemy_hp, enemy.max_hp)} {fight.enemy_hp}"
    return f"{theirs}   {heart} {bar(fight.hp, max_hp(fight.level))} {fight.hp}"


def level_bar(level: Level) -> str:
    filled = bar(level.progress, level.needed)
    return tr(
        "Level {level} {bar} {xp:,}/{needed:,} XP",
        level=level.number,
        bar=filled,
        xp=level.progress,
        needed=level.needed,
    )


def last_move(sitting: Sitting) -> Text:
    news, bout = sitting.news, sitting.bout
    if news is None:
        return _entrance(bout) if bout and not sitting.tally.answers else ()
    earned = news.xp.total if sitting.game else 0
    xp = tr("+{xp:,} XP", xp=earned) + " 🎯" * (news.xp.bonus > 0) if earned else None
    if bout:
        return join(" · ", (_blows(news, bout.fight), xp))
    return dim(join(" · ", (_VERDICTS[news.quality], xp)))


def _entrance(bout: Bout) -> Text:
    enemy = bold(worded(bout.fight.enemy.name))
    if bout.region:
        return rich("👑 {enemy} guards {region}!", enemy=enemy, region=bout.region.site.name)
    if bout.fight.enemy.boss:
        return rich("👑 {enemy} rises from the cards that you miss most!", enemy=enemy)
    return rich("{enemy} blocks your way!", enemy=enemy)


def _attack(news: News, enemy: Enemy, taken: int) -> Text:
    name, attack = worded(enemy.name), worded(enemy.attack)
    loss = bold(tr("−{hp} HP", hp=taken))
    if any(blow.doubled for blow in news.blows):
        return rich(
            "💢 {enemy} {attack} twice as hard: {loss}", enemy=name, attack=attack, loss=loss
        )
    if news.quality is Quality.TIMEOUT:
        return rich(
            "💢 {enemy} {attack} and poisons you: {loss}", enemy=name, attack=attack, loss=loss
        )
    return text(f"💢 {name} {attack}: ", loss)


def _blows(news: News, fight: Fight) -> Text:
    blows = news.blows
    dealt, taken = sum(blow.dealt for blow in blows), sum(blow.taken for blow in blows)
    if taken:
        line = _attack(news, fight.enemy, taken)
    elif any(blow.crit for blow in blows):
        line = bold(tr("💥 Critical hit for {damage}", damage=dealt))
    elif news.quality is Quality.PARTIAL:
        line = rich("🗡 A graze for {damage}", damage=bold(str(dealt)))
    else:
        line = rich("⚔️ You hit for {damage}", damage=bold(str(dealt)))
    poison = sum(blow.poison for blow in blows)
    return join(" · ", (line, tr("poison −{hp} HP", hp=poison) if poison else None))
