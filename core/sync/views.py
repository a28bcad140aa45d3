"""The screens of `/sync`, and the messages that the sync server sends."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from core.dialogs.confirming import confirm
from core.dialogs.paging import page_of, picker
from core.engine.screen import HOME, Go, Screen, go, row, rows
from core.engine.text import Text, bold, clip, code, count, dim, duration, lines, paragraphs, text
from core.study.time.study_days import Calendar, zone_named
from core.sync.logins import Device
from core.sync.mirror import Mirror, State
from core.sync.replacing import KEEP_FOR, HeldUpload

_BACK = go("Back", "sync")
_APPS = {
    "android": "AnkiDroid",
    "ios": "AnkiMobile",
    "windows": "Anki on Windows",
    "macos": "Anki on a Mac",
    "linux": "Anki on Linux",
}
_STEPS = lines(
    bold("Set up each app"),
    "1. Sync it with AnkiWeb one last time, and log out there.",
    "2. Give it the address.",
    "• Computer: Preferences → Syncing → Self-hosted sync server",
    "• AnkiDroid: Settings → Sync → Custom sync server",
    "• AnkiMobile: Preferences → Syncing → Custom server",
    "3. Press Sync, and log in with the user name where it asks for an email.",
    "4. Choose Upload on the device that has your cards, and Download on the others.",
    "5. Sync once more, to get the cards that you made here.",
)
_GO_BACK = (
    "To go back to AnkiWeb, sync, log out, clear the address, log in there, and choose Upload."
)
ANKI_FOLLOWS = "🔄 Your next sync deletes this in Anki too. Undoing it here brings it back there."
_ONE_SERVER = "An Anki app holds one server at a time, so this replaces AnkiWeb."


def _notice(title: str, *sentences: str) -> Screen:
    return Screen(paragraphs(bold(title), *sentences), (row(go("Anki sync", "sync"), HOME),))


OFF = Screen(
    paragraphs(
        bold("Sync with Anki is off on this bot"),
        "Whoever runs it can turn it on with LOREBOUND_SYNC_PORT. "
        "Meanwhile /import and /export carry decks both ways.",
    ),
    (row(HOME),),
)
ASK_TO_DELETE = confirm(
    "Delete my copy of your Anki collection?",
    "Its media and the earlier collections that I keep go too. Your cards and reviews stay, "
    "both here and in Anki. To sync again you would upload afresh.",
    yes=go("Delete the copy", "sync", "delete yes"),
    no=go("Cancel", "start"),
)
DELETED = Screen(text("The copy is deleted. Your cards and reviews here stay."), (row(HOME),))
STEPS = Screen(paragraphs(_STEPS, _ONE_SERVER, dim(_GO_BACK)), (row(_BACK),))
UPLOAD_ALLOWED = _notice(
    "Now upload again in Anki",
    "Press Sync there within a day, and choose Upload. "
    f"I will keep the larger collection for {KEEP_FOR.days} days.",
)
UPLOAD_DECLINED = _notice(
    "Your collection stays as it is",
    "To get it onto that device, press Sync there and choose Download.",
)
RESTORED = _notice(
    "I am restoring it",
    "Press Sync on each device, and choose Download. Your cards here follow in a few minutes.",
)


def overview(
    address: str, username: str, password: str, status: Text, *, has_kept: bool, is_set_up: bool
) -> Screen:
    """`password` is empty unless it has just been made."""
    login = lines(
        text("Address: ", code(address)),
        text("User name: ", code(username)),
        text("Password: ", code(password)) if password else "",
        dim("Copy the password now: I cannot show it again.")
        if password
        else dim("I cannot show your password again. A new one logs every device out."),
    )
    about = "Review in Anki and here, with one history."
    steps = dim(_ONE_SERVER) if is_set_up else STEPS.text
    body = paragraphs(bold("🔄 Sync with Anki"), about, login, status, steps)
    controls = rows(
        row(go("Set-up steps", "sync", "steps") if is_set_up else None),
        row(go("New password", "sync", "password"), go("Disconnect", "sync", "disconnect")),
        row(go("Restore", "sync", "kept") if has_kept else None, HOME),
    )
    return Screen(body, controls, secret=bool(password))


def status(
    devices: Sequence[Device], mirror: Mirror | None, is_mapping: bool, now: datetime
) -> Text:
    held = ""
    if mirror and mirror.state is not State.READY:
        held = "I am storing your collection just now."
    elif mirror and mirror.cards:
        held = f"In your collection: {_size(mirror)}."
        held += " I am still bringing them into the chat." if is_mapping else ""
    listed = [_device(device, now) for device in devices]
    return lines(bold("Devices"), *listed or ["None has logged in yet."], held)


def days_differ(ours: datetime, theirs: datetime) -> str:
    """Takes the start of a day here and in Anki."""
    return (
        f"⚠️ By Anki’s clock, a new day starts at {theirs:%H:%M} there but at "
        f"{ours.astimezone(theirs.tzinfo):%H:%M} here, so due cards and the day’s limits can "
        "differ. Check /timezone, and the day’s start in /settings."
    )


def days_adopted(calendar: Calendar) -> Screen:
    body = paragraphs(
        f"🌍 Your day here now starts when Anki’s does: at {calendar.rollover:02}:00, "
        f"{calendar.zone}.",
        "If your clocks change for summer, tell me your city.",
    )
    return Screen(body, (row(go("Set time zone", "timezone"), HOME),))


def _device(device: Device, now: datetime) -> str:
    version, *_, system = (device.client + ",").replace("anki,", "", 1).split(",", 2)
    app = _APPS.get(system.strip(",").lower(), "Anki")
    name = clip(f"{app} ({version})" if version else app, 50)
    if device.synced_at is None:
        return f"• {name} has not synced yet."
    if (ago := now - device.synced_at) < timedelta(minutes=1):
        return f"• {name} last synced just now."
    return f"• {name} last synced {duration(ago)} ago."


def disconnected(has_copy: bool) -> Screen:
    body = paragraphs(
        bold("Disconnected"),
        "Your password no longer works, and every device is logged out. "
        "Your cards and reviews stay, both here and in Anki.",
        "I keep my copy of your collection, so that you can carry on later." if has_copy else "",
        _GO_BACK,
    )
    delete = go("Delete the copy…", "sync", "delete") if has_copy else None
    return Screen(body, (row(go("Connect again", "sync"), delete), row(HOME)))


def held_upload(held: HeldUpload, current: Mirror) -> Screen:
    return confirm(
        "Replace your Anki collection with a far smaller one?",
        lines(f"Here now: {_size(current)}.", f"The upload: {_size(held)}."),
        "I refused it, since a new device or profile often uploads by mistake. "
        "Cards that it lacks would go from here too.",
        yes=go("Allow the upload", "sync", "upload yes"),
        no=go("Keep my collection", "sync", "upload no"),
    )


def kept_list(kept: Sequence[Mirror], page: int, zone: str) -> Screen:
    if not kept:
        return Screen(text("I keep no earlier collection of yours."), (row(_BACK),))
    shown, paging = page_of(kept, page)
    heading = lines(
        bold("Earlier collections"),
        f"Each is kept for {KEEP_FOR.days} days after it was replaced. Choose one to restore.",
    )
    choices = [
        go(f"{_when(old, zone)} · cards: {old.cards:,}", "sync", f"restore {old.id}")
        for old in shown
    ]
    turns = paging.buttons_to(lambda number: Go("sync", f"kept {number}"))
    return picker(heading, choices, paging, row(_BACK), turns=turns)


def ask_to_restore(old: Mirror, zone: str) -> Screen:
    return confirm(
        f"Restore the collection that was replaced on {_when(old, zone)}?",
        f"It has {_size(old)}. Later reviews of its cards are added to it, and I keep your "
        f"present collection for {KEEP_FOR.days} days.",
        "Sync your devices first: each will have to download afterwards.",
        yes=go("Restore it", "sync", f"restore {old.id} yes"),
        instead=go("Delete it…", "sync", f"drop {old.id}"),
        no=go("Cancel", "sync"),
    )


def ask_to_drop(old: Mirror, zone: str) -> Screen:
    return confirm(
        f"Delete the collection that was replaced on {_when(old, zone)}?",
        "That frees its space, and cannot be undone. Your present collection stays.",
        yes=go("Delete it", "sync", f"drop {old.id} yes"),
        no=go("Cancel", "sync"),
    )


def stopped(reason: str) -> Screen:
    return _notice("⚠️ I had to stop a sync with Anki", reason, "Your device still has everything.")


def not_stored(reason: str) -> Screen:
    advice = "What I had before stays. If this was an upload, run Check Database, and try again."
    return _notice("⚠️ I could not store your Anki collection", reason, advice)


def _size(of: Mirror | HeldUpload) -> str:
    return f"{count(of.cards, 'card')} and {count(of.reviews, 'review')}"


def _when(old: Mirror, zone: str) -> str:
    local = old.at.astimezone(zone_named(zone))
    return f"{local.day} {local:%B, %H:%M}"
