"""The collection of a learner who has uploaded none."""

from datetime import timedelta

from bot.formats.anki.options import whole_preset
from bot.formats.anki.own import plain_note_type
from bot.formats.anki.rows import DEFAULT_DECK
from core.engine.turn import Turn
from core.study.people.learners import learner_of
from core.sync.items import config_item, object_item
from core.sync.mirror import Mirror, State
from core.sync.replacing import announce_ready
from core.sync.rows import Kind, Object
from storage.features.sync.session import SYNCS


def blank_mirror(turn: Turn) -> Mirror:
    learner, store = learner_of(turn), turn.use(SYNCS)
    calendar, now = learner.calendar, int(turn.now.timestamp() * 1000)
    created = calendar.start_of(calendar.day_of(turn.now))
    west = -(calendar.local(created).utcoffset() or timedelta()) // timedelta(minutes=1)
    config = {"schedVer": 2, "sched2021": True, "fsrs": True, "nextPos": 1}
    config |= {"rollover": calendar.rollover, "creationOffset": west, "localOffset": west}
    config |= {"curDeck": DEFAULT_DECK}
    deck: Object = {"id": DEFAULT_DECK, "name": "Default", "mod": 0, "conf": DEFAULT_DECK}
    deck |= {"dyn": 0, "collapsed": False, "desc": ""}
    deck |= {f"{what}Today": [0, 0] for what in ("new", "rev", "lrn", "time")}
    crt = int(created.timestamp())
    mirror = store.create(learner.id, State.READY, turn.now, crt=crt, mod=now, scm=now, usn=1)
    items = [
        config_item(config, 0),
        object_item(Kind.DECK, deck, 0),
        object_item(Kind.PRESET, whole_preset({}), 0),
        *(object_item(Kind.NOTETYPE, note_type, 0) for note_type in _note_types()),
    ]
    store.rows(mirror).write(items, arrived=True)
    announce_ready(turn)
    return mirror


def _note_types() -> list[Object]:
    """Those that a new profile is used to, since a download replaces its own."""
    forward = "{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}"
    backward = "{{Back}}", "{{FrontSide}}<hr id=answer>{{Front}}"
    cloze = "{{cloze:Text}}", "{{cloze:Text}}<br>{{Back Extra}}"
    made = (
        plain_note_type(-13, "Basic", ("Front", "Back"), [forward]),
        plain_note_type(-12, "Basic (and reversed card)", ("Front", "Back"), [forward, backward]),
        plain_note_type(-11, "Cloze", ("Text", "Back Extra"), [cloze]) | {"type": 1},
    )
    return [{"type": 0, "mod": 0, "sortf": 0, "did": None, **note_type} for note_type in made]
