"""A card's health in words, and announcements of what an answer has changed."""

from collections.abc import Iterator

from core.engine.screen import Button, act, go, row
from core.engine.text import Text, bold, lines, text
from core.review.combat import TIER_BONUS
from core.review.states import Change, Face, Sitting
from core.study.game.xp import Level
from core.study.scheduling.health import Marks
from core.study.scheduling.health_labels import badge

_HEALTH = {
    "leech": "🔴 Leech: it keeps slipping. Rewrite it or suspend it.",
    "misconception": "⚠️ Misconception: a wrong answer seems to have stuck.",
    "struggling": "🟡 Struggling: study it more deeply. Find an example, or ask why it is so.",
    "gap": "🕳 Knowledge gap: three lucky guesses in a row.",
    "cracked": "💔 Cracked: three right in a row will mend it.",
}
_RECOVERY = {
    "leech": "is a leech no more",
    "misconception": "is a misconception no more",
    "gap": "is a gap no more",
    "cracked": "is mended",
}


def health(marks: Marks) -> Text:
    return lines(*(_HEALTH[name] for name in _ailments(marks)))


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
    return row(go("Rewrite", "cards", f"card:{ids[0]}"), act("Suspend", f"suspend:{ids[0]}"))


def _ailments(marks: Marks) -> list[str]:
    """The labels for a card's health. "Struggling" is left out for a leech."""
    names = [name for name in _HEALTH if getattr(marks, name)]
    return [name for name in names if not (name == "struggling" and marks.leech)]


def _changed(change: Change, game: bool) -> Iterator[Text]:
    before, after = change.before, change.after
    name = f"“{change.name}”" if change.name else "That card"
    if after.tier > before.tier:
        bonus = TIER_BONUS[after.tier]
        crit = f", +{bonus.crit:.0%} crit" if bonus.crit else ""
        perk = f" (+{bonus.damage:.0%} damage{crit})" if game else None
        yield text(f"✨ {name} evolved: ", bold(badge(after)), perk)
    for ailment in _ailments(after):
        if not getattr(before, ailment):
            sign, _, words = _HEALTH[ailment].partition(" ")
            yield text(f"{sign} {name} · {words}")
    for ailment, words in _RECOVERY.items():
        if getattr(before, ailment) and not getattr(after, ailment):
            yield text(f"💚 {name} {words}.")


def _level_up(before: Level, after: Level) -> Text:
    if after.number == before.number:
        return ()
    titled = after.title != before.title
    return text(
        bold(f"🎉 Level {after.number}!"), f" New title: {after.title}." if titled else None
    )
