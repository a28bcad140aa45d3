"""`/undo`, `/resume`, `/stop` and `/help`."""

import re
from dataclasses import replace
from functools import partial

from core.dialogs.confirming import confirm
from core.engine.activity import CommandSpec, Destination, Resume
from core.engine.gateway import MenuEntry, Scope
from core.engine.inputs import Pressed, Stopped
from core.engine.registry import CHORES, REGISTRY, Chore, Feature
from core.engine.screen import HOME, Button, Go, Screen, go, row
from core.engine.store import CONVERSATIONS, MEDIA
from core.engine.text import Text, bold, duration, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.study.game.visibility import GAME_COMMANDS, shows_game


def _resume(args: str, turn: Turn) -> Destination:
    unfinished = turn.activities.unfinished(turn.learner_id)
    if chosen := [saved for saved in unfinished if str(saved.id) == args] or unfinished:
        return Resume(chosen[0].id)
    turn.note(tr("There is nothing to resume."))
    return Go("start")


def _stop(_args: str, turn: Turn) -> Destination:
    """Stop the activity on the screen, but never an exam that was left for later."""
    unfinished = turn.activities.unfinished(turn.learner_id)
    if unfinished and unfinished[0].id == turn.activities.latest(turn.learner_id):
        return Resume(unfinished[0].id, Stopped())
    return Go("start")


def _undo(args: str, turn: Turn) -> Destination:
    """The question's button names the step that it asked about, so it undoes that one or none."""
    live = turn.activities.offering("undo", turn.learner_id)
    answers = re.fullmatch(r"\d+\.\d+", args)
    if live is None or (answers and args != str(live.saved.address)):
        turn.note(tr("That question is out of date.") if live else tr("There is nothing to undo."))
        return _way_back(turn)
    if answers or live.id == turn.activities.latest(turn.learner_id):
        return Resume(live.id, Pressed("undo"))
    yes = go(tr("Undo it"), "undo", str(live.saved.address))
    question = confirm(
        tr("Undo what you did {time} ago?", time=duration(turn.now - live.saved.touched)),
        live.activity.undoes(live.state) or _some_step(live.activity.title(live.state)),
        yes=yes,
        no=Button(tr("Cancel"), _way_back(turn)),
    )
    return replace(question, piped_answer=Go("undo", str(live.saved.address)))


def _some_step(activity: str) -> str:
    return (
        tr("Took a step in your {activity}.", activity=activity) if activity else tr("Took a step.")
    )


def _way_back(turn: Turn) -> Go:
    return Go("resume") if turn.activities.unfinished(turn.learner_id) else Go("start")


def _help(_args: str, turn: Turn) -> Destination:
    menu, public = turn.use(REGISTRY).menu, bool(turn.place and turn.place.public)
    hidden = () if public or turn.acting_for is None or shows_game(turn) else GAME_COMMANDS
    own = [entry for entry in menu if entry.scope is not Scope.GROUP and entry.name not in hidden]
    shared = [entry for entry in menu if entry.scope is Scope.GROUP]
    body = paragraphs(
        tr(
            "On a card, type the answer or tap “Show answer”, then say honestly how well you knew "
            "it: that decides when you see it again. /import takes your own decks and books."
        ),
        None if public else lines(bold(tr("On your own")), *map(_line, own)),
        lines(bold(tr("In a group")), *map(_line, shared)) if shared else None,
    )
    return Screen(body, (row(HOME),))


def _line(entry: MenuEntry) -> Text:
    return text(f"/{entry.name} – {entry.summary}")


def _prune_conversations(turn: Turn) -> Chore | None:
    return _prune_conversations if turn.use(CONVERSATIONS).prune(turn.now) else None


def _prune_files(turn: Turn, after: str = "") -> Chore | None:
    last = turn.use(MEDIA).prune(turn.now, after)
    return None if last is None else partial(_prune_files, after=last)


FEATURE: Feature = (
    CommandSpec("undo", _undo, phrase("Take back the last answer or change")),
    CommandSpec("resume", _resume, phrase("Go back to what you were doing")),
    CommandSpec("stop", _stop, phrase("End what you are doing")),
    CommandSpec("help", _help, phrase("How it works, and every command"), scope=Scope.ANYWHERE),
    CHORES.add(_prune_conversations),
    CHORES.add(_prune_files),
)
