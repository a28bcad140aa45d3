"""`/sync`. Its buttons are commands, so those in an old message still work."""

from functools import partial

from core.dialogs.paging import number_in
from core.dialogs.settings import SETTINGS_BUTTONS
from core.engine.activity import CommandSpec
from core.engine.errors import Refusal
from core.engine.registry import Feature
from core.engine.screen import Screen, go
from core.engine.text import paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.study.hooks import AFTER_DELETION
from core.study.people.learners import learner_of
from core.sync import days, replacing, views
from core.sync.logins import LOGINS, new_password
from core.sync.mirror import MIRRORS, Mirror, State
from core.sync.replacing import HELD_UPLOAD
from core.sync.rows import Kind


def _sync(address: str, args: str, turn: Turn) -> Screen:
    if not address:
        return views.off()
    match args.lower().split():
        case ["password"]:
            return _overview(address, turn, renew=True)
        case ["steps"]:
            return views.steps()
        case ["disconnect"]:
            turn.use(LOGINS).remove(turn.learner_id)
            return views.disconnected(bool(turn.use(MIRRORS).of_learner(turn.learner_id, *State)))
        case ["delete"]:
            return views.ask_to_delete()
        case ["delete", "yes"]:
            if turn.use(LOGINS).username(turn.learner_id):
                raise Refusal(
                    tr("Sync is connected again, so nothing was deleted. Disconnect first.")
                )
            replacing.delete_all(turn)
            return views.deleted()
        case ["upload", answer]:
            replacing.answer_upload(turn, wanted=answer == "yes")
            return views.upload_allowed() if answer == "yes" else views.upload_declined()
        case ["kept", *page]:
            return views.kept_list(replacing.kept(turn), number_in("".join(page)), _zone(turn))
        case ["restore" | "drop" as deed, which]:
            ask = views.ask_to_restore if deed == "restore" else views.ask_to_drop
            return ask(_kept(which, turn), _zone(turn))
        case ["restore", which, "yes"]:
            replacing.restore(_kept(which, turn), turn)
            return views.restored()
        case ["drop", which, "yes"]:
            replacing.drop(_kept(which, turn), turn)
            return views.kept_list(replacing.kept(turn), 0, _zone(turn))
    current, held = turn.use(MIRRORS).current(turn.learner_id), HELD_UPLOAD.get(turn)
    if current and held.is_recent(turn.now) and not held.confirmed:
        return views.held_upload(held, current)
    return _overview(address, turn, renew=False)


def _overview(address: str, turn: Turn, *, renew: bool) -> Screen:
    logins, password = turn.use(LOGINS), ""
    if renew or not (username := logins.username(turn.learner_id)):
        if logins.devices(turn.learner_id):
            turn.note(tr("The old password no longer works. Log in again on each device."))
        username, password = new_password(turn)
    devices, store = logins.devices(turn.learner_id), turn.use(MIRRORS)
    ready = store.ready(turn.learner_id)
    is_mapping = bool(ready and store.rows(ready).unmapped(Kind.CARD, 1))
    status = views.status(devices, store.current(turn.learner_id), is_mapping, turn.now)
    return views.overview(
        address,
        username,
        password,
        paragraphs(status, days.warning(turn)),
        has_kept=bool(replacing.kept(turn)),
        is_set_up=any(device.synced_at for device in devices),
    )


def _kept(which: str, turn: Turn) -> Mirror:
    for mirror in replacing.kept(turn):
        if str(mirror.id) == which:
            return mirror
    raise Refusal(tr("That collection is no longer kept. /sync shows what there is."))


def _zone(turn: Turn) -> str:
    return learner_of(turn).calendar.zone


def _say_that_anki_follows(turn: Turn) -> None:
    if turn.use(MIRRORS).current(turn.learner_id) and views.ANKI_FOLLOWS not in turn.notes:
        turn.note(views.ANKI_FOLLOWS)


def feature(address: str) -> Feature:
    """`address` is empty while sync is off, and then no menu lists the command."""
    run = partial(_sync, address)
    if not address:
        return (CommandSpec("sync", run),)
    return (
        CommandSpec("sync", run, phrase("Keep Anki and Lorebound in step")),
        SETTINGS_BUTTONS.add(go(phrase("Anki sync"), "sync")),
        AFTER_DELETION.add(_say_that_anki_follows),
    )
