"""The screens of `/library`."""

from dataclasses import replace

from core.dialogs.confirming import cancel, confirm
from core.dialogs.paging import page_of, picker
from core.dialogs.piped import with_released_options, with_released_order
from core.engine.screen import HOME, MAX_CHOICES, Ask, Look, Screen, act, go, grid, row
from core.engine.text import Text, bold, clip, code, dim, join, lines, link, paragraphs
from core.engine.wording import phrase, tr, tr_n
from core.library.readings.states import (
    Binding,
    Browsing,
    Changing,
    Deleting,
    Gathering,
    Linking,
    Managing,
    Opened,
    Renaming,
    Sharing,
    Shelved,
    Spine,
)
from core.study.readings.reading import WORDS_A_MINUTE
from core.study.readings.store import Reading

_ADD = (go(phrase("Send a file"), "import"), go(phrase("Paste text"), "paste"))
_MOST_LISTED = 20


def screen(state: Browsing) -> Screen:
    match state:
        case Shelved():
            return _shelf(state)
        case Opened():
            return _opened(state)
        case Gathering():
            return _gathering(state)
        case Binding(chosen):
            body = paragraphs(bold(tr("What is the book called?")), _in_order(chosen))
            return Screen(body, (row(act(tr("Back"), "page:0")),), Ask(tr("Title")))
        case _:
            return _changing(state)


def _shelf(state: Shelved) -> Screen:
    if not state.spines:
        body = lines(
            bold(tr("📚 Your library is empty")),
            tr("Send me a book, an article, slides or subtitles, or paste some text."),
        )
        return Screen(body, (_ADD, row(HOME)))
    listed = (lines(bold(clip(one.reading.title, 60)), _about(one)) for one in state.spines)
    readings = (spine.reading for spine in state.spines)
    options = tuple(act(clip(one.title, 40), f"open:{one.id}") for one in readings)
    return picker(
        paragraphs(bold(tr("📚 Library")), *listed), options, state.paging, _ADD, row(HOME)
    )


def _about(spine: Spine) -> Text:
    minutes = max(round(spine.words / WORDS_A_MINUTE), 1)
    if minutes < 90:
        length = tr("{minutes} min to read", minutes=minutes)
    else:
        length = tr("{hours} h to read", hours=round(minutes / 60))
    if spine.chapters == 1:
        extent = None
    elif spine.reached:
        number, last = spine.reached
        extent = tr("chapter {number} of {last}", number=number, last=last)
    else:
        extent = tr_n("{n} chapter", "{n} chapters", spine.chapters)
    return dim(join(" · ", (extent, length, clip(spine.group, 40))))


def _opened(state: Opened) -> Screen:
    spine, address = state.spine, state.video.video_url if state.video else ""
    body = lines(
        bold(f"📖 {spine.reading.title}"),
        _about(spine),
        tr("You are in “{chapter}”.", chapter=clip(spine.place.title, 60))
        if spine.place and spine.chapters > 1
        else None,
        link(tr("Watch the video"), address) if address else None,
    )
    read = go(
        tr("Read on") if spine.place else tr("Read"),
        "read",
        f"reading:{spine.reading.id}",
        Look.PRIMARY,
    )
    first = row(
        read,
        act(tr("Chapters"), "chapters") if spine.chapters > 1 else None,
        act(tr("Link the video"), "link")
        if state.video and state.changeable and not address
        else None,
    )
    last = row(
        act(tr("Back"), "shelf"), act(tr("Manage"), "manage") if state.changeable else None, HOME
    )
    return Screen(body, (first, *grid(state.offers, 2)[:3], last))


def _changing(state: Changing) -> Screen:
    opened = state.opened
    reading = opened.spine.reading
    back = act(tr("Back"), f"open:{reading.id}")
    match state:
        case Managing():
            names = act(tr("Rename"), "rename"), act(tr("Group into a book"), "gather")
            chapters = act(tr("Chapter level"), "level"), act(tr("Edit chapters"), "edit")
            others = row(
                act(tr("Link the video"), "link") if opened.video else None,
                act(tr("Give to a group"), "share") if opened.groups else None,
                act(tr("Delete"), "delete", Look.DANGER),
            )
            screen = Screen(bold(reading.title), (names, chapters, others, row(back)))
            return replace(screen, piped_rows=(*grid((*names, *others), 2), row(back), chapters))
        case Renaming():
            body = lines(bold(tr("What should it be called?")), code(reading.title))
            return Screen(body, (row(back),), Ask(tr("New title"), clip(reading.title, 100)))
        case Linking():
            body = lines(
                bold(tr("Send the video's address")), tr("Each timestamp will then open it there.")
            )
            remove = (
                act(tr("Remove link"), "unlink")
                if opened.video and opened.video.video_url
                else None
            )
            return Screen(body, (row(back, remove),), Ask(tr("Address"), "https://…"))
        case Sharing(_, page):
            body = lines(
                bold(tr("Give “{reading}” to which group?", reading=clip(reading.title, 60))),
                tr("Its members can then read it, and its hosts can rename or delete it."),
            )
            groups = [
                act(clip(title, 40) or tr("Group"), f"give:{at}") for at, title in opened.groups
            ]
            shown, paging = page_of(groups, page)
            return with_released_options(
                picker(body, shown, paging, row(back)), paging, groups[:MAX_CHOICES]
            )
        case Deleting():
            yes, no = (
                act(tr("Yes, delete"), "erase"),
                cancel(f"open:{reading.id}").renamed_from("Back"),
            )
            loss = tr("This cannot be undone. Cards that were made from it stay.")
            screen = confirm(
                tr("Delete “{reading}”?", reading=clip(reading.title, 60)), loss, yes=yes, no=no
            )
            return with_released_order(screen, no, yes)


def _gathering(state: Gathering) -> Screen:
    body = paragraphs(
        lines(bold(tr("Group into a book")), tr("Pick the readings that follow, in order.")),
        _in_order(state.chosen),
        None if state.listed else tr("There is nothing else to put with it yet."),
    )
    options = tuple(
        act(f"{'✓ ' * (one in state.chosen)}{clip(one.title, 40)}", f"pick:{one.id}")
        for one in state.listed
    )
    done = act(tr("Done"), "bind", Look.PRIMARY) if len(state.chosen) > 1 else None
    last = row(act(tr("Cancel"), f"open:{state.chosen[0].id}"), done)
    return picker(body, options, state.paging, last)


def _in_order(chosen: tuple[Reading, ...]) -> Text:
    numbered = [f"{number}. {clip(one.title, 60)}" for number, one in enumerate(chosen, 1)]
    return lines(*numbered[-_MOST_LISTED:])
