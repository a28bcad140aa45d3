"""How a card's tier and health look, wherever the card is shown."""

from core.engine.screen import Tone
from core.study.scheduling.health import Marks, Tier

TIER_TONES = {
    Tier.NEW: Tone.DIM,
    Tier.LEARNED: Tone.CYAN,
    Tier.PROVEN: Tone.GOLD,
    Tier.MASTERED: Tone.PURPLE,
}


def badge(marks: Marks) -> str:
    """The tier's label, such as "★★ Proven". Empty for a card in the first tier."""
    if marks.tier is Tier.NEW:
        return ""
    return f"{'★' * marks.tier} {marks.tier.name.title()}{', cracked' if marks.cracked else ''}"


def tone(marks: Marks) -> Tone:
    if marks.leech:
        return Tone.RED
    return Tone.YELLOW if marks.struggling else TIER_TONES[marks.tier]
