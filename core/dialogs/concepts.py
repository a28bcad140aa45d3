"""The button by which a concept is corrected or dropped, wherever it appears."""

import hashlib

from core.engine.screen import Button, go
from core.engine.wording import phrase

COMMAND = "concept"


def concept_button(chapter_id: int, key: str, label: str = phrase("Fix concept")) -> Button:
    """Opens the dialog for the concept with this key in the chapter's outline.

    Its Back button resumes the learner's latest activity. On `Resumed`, that activity can read
    `stored_outline` again to see what was changed.
    """
    return go(label, COMMAND, f"{chapter_id} {digest_of(key)}")


def digest_of(key: str) -> str:
    """Stands for a key in a button, which has no room for a long one."""
    return hashlib.sha256(key.encode()).hexdigest()[:10]
