"""Has a small model write a chapter's Quick Check while the chapter is being read."""

from datetime import timedelta

from core.engine.turn import Turn
from core.exams.jobs import WRITE_AHEAD
from core.study.model.token_caps import is_small_model

# Somebody who only leafs through a book has left the chapter by then.
AFTER = timedelta(seconds=15)


def write_ahead(chapter_id: int, turn: Turn) -> None:
    if is_small_model(turn):
        turn.start_ahead(WRITE_AHEAD, chapter_id, turn.now + AFTER, f"ahead:{turn.learner_id}")
