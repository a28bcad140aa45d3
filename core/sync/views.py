"""The screens of `/sync`, and the messages that the sync server sends."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from core.dialogs.confirming import confirm
from core.dialogs.paging import page_of, picker
from core.engine.screen import HOME, Go, Screen, go, row, rows
from core.engine.text import (
    Text,
    bold,
    clip,
    code,
    dim,
    duration,
    lines,
    paragraphs,
    rich,
    text,
)
from core.engine.wording import format_date, format_list, format_time, phrase, tr, tr_n
from core.study.time.study_days import Calendar, zone_named
from core.sync.logins import Device
from core.sync.mirror import Mirror, State
from core.sync.replacing import KEEP_FOR, HeldUpload

_BACK = go(phrase("Back"), "sync")
_APPS = {
    "android": "AnkiDroid",
    "ios": "AnkiMobile",
    "windows": phrase("Anki on Windows"),
    "macos": phrase("Anki on a Mac"),
    "linux": phrase("Anki on Linux"),
}
_STEPS = (
    phrase("1. Sync it with AnkiWeb one last time, and log out there."),
    phrase("2. Give it the address."),
    phrase("• Computer: Preferences → Syncing → Self-hosted sync server"),
    phrase("• AnkiDroid: Settings → Sync → Custom sync server"),
    phrase("• AnkiMobile: Preferences → Syncing → Custom server"),
    phrase("3. Press Sync, and log in with the user name where it asks for an email."),
    phrase("4. Choose Upload on the device that has your cards, and Download on the others."),
    phrase("5. Sync once more, to get the cards that you made here."),
)
_GO_BACK = phrase(
    "To go back to AnkiWeb, sync, log out, clear the address, log in there, and choose Upload."
)
ANKI_FOLLOWS = phrase(
    "🔄 Your next sync deletes this in Anki too. Undoing it here brings it back there."
)
_ONE_SERVER = phrase("An Anki app holds one server at a time, so this replaces AnkiWeb.")


def _notice(title: str, *sentences: str) -> Screen:
    return Screen(paragraphs(bold(title), *sentences), (row(go(tr("Anki sync"), "sync"), HOME),))


def off() -> Screen:
    return Screen(
        paragraphs(
            bold(tr("Sync with Anki is off on this bot")),
            tr(
                "Whoever runs it can turn it on with LOREBOUND_SYNC_PORT. "
                "Meanwhile /import and /export carry decks both ways."
            ),
        ),
        (row(HOME),),
    )


def ask_to_delete() -> Screen:
    return confirm(
        tr("Delete my copy of your Anki collection?"),
        tr(
            "Its media and the earlier collections that I keep go too. Your cards and reviews "
            "stay, both here and in Anki. To sync again you would upload afresh."
        ),
        yes=go(tr("Delete the copy"), "sync", "delete yes"),
        no=go(tr("Cancel"), "start"),
    )


def deleted() -> Screen:
    return Screen(text(tr("The copy is deleted. Your cards and reviews here stay.")), (row(HOME),))


def steps() -> Screen:
    listed = lines(bold(tr("Set up each app")), *_STEPS)
    return Screen(paragraphs(listed, _ONE_SERVER, dim(_GO_BACK)), (row(_BACK),))


def upload_allowed() -> Screen:
    return _notice(
        tr("Now upload again in Anki"),
        tr_n(
            "Press Sync there within a day, and choose Upload. "
            "I will keep the larger collection for {n} day.",
            "Press Sync there within a day, and choose Upload. "
            "I will keep the larger collection for {n} days.",
            KEEP_FOR.days,
        ),
    )


def upload_declined() -> Screen:
    return _notice(
        tr("Your collection stays as it is"),
        tr("To get it onto that device, press Sync there and choose Download."),
    )


def restored() -> Screen:
    return _notice(
        tr("I am restoring it"),
        tr(
            "Press Sync on each device, and choose Download. "
            "Your cards here follow in a few minutes."
        ),
    )


def overview(
    address: str, username: str, password: str, status: Text, *, has_kept: bool, is_set_up: bool
) -> Screen:
    """`password` is empty unless it has just been made."""
    login = lines(
        rich("Address: {address}", address=code(address)),
        rich("User name: {username}", username=code(username)),
        rich("Password: {password}", password=code(password)) if password else "",
        dim(tr("Copy the password now: I cannot show it again."))
        if password
        else dim(tr("I cannot show your password again. A new one logs every device out.")),
    )
    about = tr("Review in Anki and here, with one history.")
    setting_up = dim(_ONE_SERVER) if is_set_up else steps().text
    body = paragraphs(bold(tr("🔄 Sync with Anki")), about, login, status, setting_up)
    controls = rows(
        row(go(tr("Set-up steps"), "sync", "steps") if is_set_up else None),
        row(go(tr("New password"), "sync", "password"), go(tr("Disconnect"), "sync", "disconnect")),
        row(go(tr("Restore"), "sync", "kept") if has_kept else None, HOME),
    )
    return Screen(body, controls, secret=bool(password))


def status(
    devices: Sequence[Device], mirror: Mirror | None, is_mapping: bool, now: datetime
) -> Text:
    held = ""
    if mirror and mirror.state is not State.READY:
        held = tr("I am storing your collection just now.")
    elif mirror and mirror.cards:
        held = tr("In your collection: {size}.", size=_size(mirror))
        held += " " + tr("I am still bringing them into the chat.") if is_mapping else ""
    listed = [_device(device, now) for device in devices]
    return lines(bold(tr("Devices")), *listed or [tr("None has logged in yet.")], held)


def days_differ(ours: datetime, theirs: datetime) -> str:
    """Takes the start of a day here and in Anki."""
    return tr(
        "⚠️ By Anki’s clock, a new day starts at {there} there but at {here} here, so due cards "
        "and the day’s limits can differ. Check /timezone, and the day’s start in /settings.",
        there=format_time(theirs),
        here=format_time(ours.astimezone(theirs.tzinfo)),
    )


def days_adopted(calendar: Calendar) -> Screen:
    body = paragraphs(
        tr(
            "🌍 Your day here now starts when Anki’s does: at {time}, {zone}.",
            time=format_time(time(calendar.rollover)),
            zone=calendar.zone,
        ),
        tr("If your clocks change for summer, tell me your city."),
    )
    return Screen(body, (row(go(tr("Set time zone"), "timezone"), HOME),))


def _device(device: Device, now: datetime) -> str:
    version, *_, system = (device.client + ",").replace("anki,", "", 1).split(",", 2)
    app = _APPS.get(system.strip(",").lower(), "Anki")
    name = clip(f"{app} ({version})" if version else app, 50)
    if device.synced_at is None:
        return tr("• {app} has not synced yet.", app=name)
    if (ago := now - device.synced_at) < timedelta(minutes=1):
        return tr("• {app} last synced just now.", app=name)
    return tr("• {app} last synced {age} ago.", app=name, age=duration(ago))


def disconnected(has_copy: bool) -> Screen:
    body = paragraphs(
        bold(tr("Disconnected")),
        tr(
            "Your password no longer works, and every device is logged out. "
            "Your cards and reviews stay, both here and in Anki."
        ),
        tr("I keep my copy of your collection, so that you can carry on later.")
        if has_copy
        else "",
        _GO_BACK,
    )
    delete = go(tr("Delete the copy…"), "sync", "delete") if has_copy else None
    return Screen(body, (row(go(tr("Connect again"), "sync"), delete), row(HOME)))


def held_upload(held: HeldUpload, current: Mirror) -> Screen:
    return confirm(
        tr("Replace your Anki collection with a far smaller one?"),
        lines(
            tr("Here now: {size}.", size=_size(current)),
            tr("The upload: {size}.", size=_size(held)),
        ),
        tr(
            "I refused it, since a new device or profile often uploads by mistake. "
            "Cards that it lacks would go from here too."
        ),
        yes=go(tr("Allow the upload"), "sync", "upload yes"),
        no=go(tr("Keep my collection"), "sync", "upload no"),
    )


def kept_list(kept: Sequence[Mirror], page: int, zone: str) -> Screen:
    if not kept:
        return Screen(text(tr("I keep no earlier collection of yours.")), (row(_BACK),))
    shown, paging = page_of(kept, page)
    heading = lines(
        bold(tr("Earlier collections")),
        tr_n(
            "Each is kept for {n} day after it was replaced. Choose one to restore.",
            "Each is kept for {n} days after it was replaced. Choose one to restore.",
            KEEP_FOR.days,
        ),
    )
    choices = [
        go(
            tr("{when} · cards: {cards:,}", when=_when(old, zone), cards=old.cards),
            "sync",
            f"restore {old.id}",
        )
        for old in shown
    ]
    turns = paging.buttons_to(lambda number: Go("sync", f"kept {number}"))
    return picker(heading, choices, paging, row(_BACK), turns=turns)


def ask_to_restore(old: Mirror, zone: str) -> Screen:
    return confirm(
        tr("Restore the collection that was replaced on {when}?", when=_when(old, zone)),
        tr_n(
            "It has {size}. Later reviews of its cards are added to it, and I keep your present "
            "collection for {n} day.",
            "It has {size}. Later reviews of its cards are added to it, and I keep your present "
            "collection for {n} days.",
            KEEP_FOR.days,
            size=_size(old),
        ),
        tr("Sync your devices first: each will have to download afterwards."),
        yes=go(tr("Restore it"), "sync", f"restore {old.id} yes"),
        instead=go(tr("Delete it…"), "sync", f"drop {old.id}"),
        no=go(tr("Cancel"), "sync"),
    )


def ask_to_drop(old: Mirror, zone: str) -> Screen:
    return confirm(
        tr("Delete the collection that was replaced on {when}?", when=_when(old, zone)),
        tr("That frees its space, and cannot be undone. Your present collection stays."),
        yes=go(tr("Delete it"), "sync", f"drop {old.id} yes"),
        no=go(tr("Cancel"), "sync"),
    )


def stopped(reason: str) -> Screen:
    return _notice(
        tr("⚠️ I had to stop a sync with Anki"), reason, tr("Your device still has everything.")
    )


def not_stored(reason: str) -> Screen:
    advice = tr(
        "What I had before stays. If this was an upload, run Check Database, and try again."
    )
    return _notice(tr("⚠️ I could not store your Anki collection"), reason, advice)


def _size(of: Mirror | HeldUpload) -> str:
    return format_list(
        [tr_n("{n} card", "{n} cards", of.cards), tr_n("{n} review", "{n} reviews", of.reviews)]
    )


def _when(old: Mirror, zone: str) -> str:
    local = old.at.astimezone(zone_named(zone))
    return f"{format_date(local)}, {format_time(local)}"
