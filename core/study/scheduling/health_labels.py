"""How a card's tier and health look, wherever the card is shown."""

from core.engine.screen import Tone
from core.engine.wording import phrase, tr
from core.study.scheduling.health import Marks, Tier

TIER_TONES = {
    Tier.NEW: Tone.DIM,
    Tier.LEARNED: Tone.CYAN,
    Tier.PROVEN: Tone.GOLD,
    Tier.MASTERED: Tone.PURPLE,
}


TIER_NAMES = {
    Tier.NEW: phrase("New", context="tier"),
    Tier.LEARNED: phrase("Learned", context="tier"),
    Tier.PROVEN: phrase("Proven", context="tier"),
    Tier.MASTERED: phrase("Mastered", context="tier"),
}


def badge(marks: Marks) -> str:
    """The tier's label, such as "★★ Proven". Empty for a card in the first tier."""
    if marks.tier is Tier.NEW:
        return ""
    tier = f"{'★' * marks.tier} {TIER_NAMES[marks.tier]}"
    return tr("{tier}, cracked", tier=tier) if marks.cracked else tier


def tone(marks: Marks) -> Tone:
    if marks.leech:
        return Tone.RED
    return Tone.YELLOW if marks.struggling else TIER_TONES[marks.tier]
