"""The options of a choice card, which its author wrote."""

import re
from random import Random

from core.engine.text import clip
from core.study.cards.card import Content
from core.study.cards.choices import right_options

LONGEST_SHOWN = 400

_FIRST = re.compile(r"(?i)(?:true|yes)\W*")
_LAST = re.compile(r"(?i)\W*(?:all|none|both|neither|any)\b.{0,20}\b(?:above|these|them)\b.{0,15}")


def authored_options(
    content: Content, chance: Random, most_wrong: int
) -> tuple[str, tuple[str, ...]] | None:
    """One right option, and all that are to be shown. None unless it is a choice card.

    They are shuffled, except that "True" comes first and "All of the above" last.
    """
    right = right_options(content) if content.wrong_options else ()
    wrong = [one for one in content.wrong_options if one not in (*right, *content.accepted)]
    if not (right and wrong):
        return None
    key = clip(chance.choice(right), LONGEST_SHOWN)
    drawn = chance.sample(wrong, min(len(wrong), most_wrong))
    shown = list(dict.fromkeys([key, *(clip(one, LONGEST_SHOWN) for one in drawn)]))
    chance.shuffle(shown)
    shown.sort(key=lambda one: bool(_LAST.fullmatch(one)) - bool(_FIRST.fullmatch(one)))
    return key, tuple(shown)
