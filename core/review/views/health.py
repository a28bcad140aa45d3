"""A card's health in words, and announcements of what an answer has changed."""

from collections.abc import Iterator

from core.engine.screen import Button, act, go, row
from core.engine.text import Text, bold, join, lines, rich, text
from core.engine.wording import phrase, tr
from core.review.combat import TIER_BONUS, Bonus
from core.review.states import Change, Face, Sitting
from core.study.game.xp import Level
from core.study.scheduling.health import Marks
from core.study.scheduling.health_labels import badge

_HEALTH = {
    "leech": ("🔴", phrase("Leech: it keeps slipping. Rewrite it or suspend it.")),
    "misconception": ("⚠️", phrase("Misconception: a wrong answer seems to have stuck.")),
    "struggling": (
        "🟡",
        phrase("Struggling: study it more deeply. Find an example, or ask why it is so."),
    ),
    "gap": ("🕳", phrase("Knowledge gap: three lucky guesses in a row.")),
    "cracked": ("💔", phrase("Cracked: three right in a row will mend it.")),
}


def health(marks: Marks) -> Text:
    return lines(*(join(" ", _HEALTH[name]) for name in _ailments(marks)))


def announcements(sitting: Sitting) -> Text:
    if sitting.news is None:
        return ()
    ending = sitting.bout.ending if sitting.bout else None
    gained = sitting.news.xp.total + (ending.spoils if ending else 0)
    return lines(
        *(line for change in sitting.news.changes for line in _changed(change, sitting.game)),
        _level_up(Level.at(sitting.xp - gained), Level.at(sitting.xp)) if sitting.game else None,
    )


def leech_buttons(sitting: Sitting, face: Face | None = None) -> tuple[Button, ...]:
    """The buttons for a card that has just become a leech, or else for a leech being asked."""
    changes = sitting.news.changes if sitting.news else ()
    ids = [each.card_id for each in changes if each.after.leech and not each.before.leech]
    ids += [face.card_id] if face and face.marks.leech else []
    if not ids:
        return ()
    return row(
        go(tr("Rewrite"), "cards", f"card:{ids[0]}"), act(tr("Suspend"), f"suspend:{ids[0]}")
    )


def _ailments(marks: Marks) -> list[str]:
    """The labels for a card's health. "Struggling" is left out for a leech."""
    names = [name for name in _HEALTH if getattr(marks, name)]
    return [name for name in names if not (name == "struggling" and marks.leech)]


def _changed(change: Change, game: bool) -> Iterator[Text]:
    before, after = change.before, change.after
    name = tr("“{words}”", words=change.name) if change.name else tr("That card")
    if after.tier > before.tier:
        evolved = rich("✨ {card} evolved: {tier}", card=name, tier=bold(badge(after)))
        yield join(" ", (evolved, _perk(TIER_BONUS[after.tier]) if game else None))
    for ailment in _ailments(after):
        if not getattr(before, ailment):
            sign, words = _HEALTH[ailment]
            yield text(f"{sign} {name} · {words}")
    if before.leech and not after.leech:
        yield rich("💚 {card} is a leech no more.", card=name)
    if before.misconception and not after.misconception:
        yield rich("💚 {card} is a misconception no more.", card=name)
    if before.gap and not after.gap:
        yield rich("💚 {card} is a gap no more.", card=name)
    if before.cracked and not after.cracked:
        yield rich("💚 {card} is mended.", card=name)


def _perk(bonus: Bonus) -> str:
    if bonus.crit:
        return tr("(+{damage:.0%} damage, +{crit:.0%} crit)", damage=bonus.damage, crit=bonus.crit)
    return tr("(+{damage:.0%} damage)", damage=bonus.damage)


def _level_up(before: Level, after: Level) -> Text:
    if after.number == before.number:
        return ()
    title = tr("New title: {title}.", title=after.title) if after.title != before.title else None
    return join(" ", (bold(tr("🎉 Level {level}!", level=after.number)), title))
