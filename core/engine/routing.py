"""Decides what an event means: a command, a fresh press, a stale one, an answer, or none."""

import re
from dataclasses import replace
from typing import Any

from core.engine.activities import Live
from core.engine.errors import Refusal
from core.engine.events import (
    Command,
    Event,
    Message,
    OversizeUpload,
    Platform,
    Press,
    Reply,
    Sender,
    Upload,
)
from core.engine.inputs import Pressed, Resumed, Typed, Uploaded
from core.engine.language import ENGLISH, nearest_language, speak, speaking
from core.engine.navigation import Shown, arrive, drawn, feed, may_touch, stray
from core.engine.registry import BEFORE_EVENT
from core.engine.screen import Address, Go, MediaKind, Screen
from core.engine.store import CONVERSATIONS, MEDIA, Focus
from core.engine.text import clean, dim, lines, quote
from core.engine.turn import Turn
from core.engine.wording import phrase, tr

MAX_TEXT = 200_000
TYPE_INSTEAD = phrase(
    "🎙 I cannot use a voice message here, so nothing was counted. Type it instead."
)
TAP_INSTEAD = phrase(
    "🎙 I cannot use a voice message here, so nothing was counted. Tap a button instead."
)

_ACT_TOKEN = re.compile(r"([0-9]{1,18})\.([0-9]{1,9})\.(.+)")


class Router:
    """Takes one event through one transaction."""

    def __init__(self, event: Event, turn: Turn) -> None:
        self._event, self._turn = event, turn
        self._store = turn.use(CONVERSATIONS)
        self._fresh = False
        self._focus: Focus | None = None
        turn.sender, turn.place = event.sender, event.place
        if not event.sender.anonymous:
            room = event.place.chat if event.place.group else ""
            language = _first_language(event.sender, turn)
            sender = replace(event.sender, name=clean(event.sender.name), language=language)
            turn.acting_for, self._focus = self._store.identify(sender, room, turn.now)
        self.own_language = self._own_language()  # for a toast, which the sender alone sees
        self.language = turn.language_of(event.place) if event.place.public else self.own_language
        speak(self.language)

    def _own_language(self) -> str:
        event, turn = self._event, self._turn
        if self._focus is None:
            return turn.language_of(event.place)
        follows = event.place.platform is Platform.TERMINAL and not event.sender.is_script
        return self._focus.language or (turn.default_language if follows else ENGLISH)

    def route(self) -> Reply:
        event, turn = self._event, self._turn
        if not self._store.first_sight(f"{event.place.platform}:{event.key}", turn.now):
            return self._reply(self._repeated())
        for check in turn.all(BEFORE_EVENT):
            check(event, turn)
        match event.content:
            case Command(name, args):
                shown = arrive(Go(clean(name), bounded(args)), turn)
            case Press(token):
                shown = self._pressed(clean(token))
            case Message() as message:
                shown = self._typed(message)
            case Upload() as upload:
                shown = self._uploaded(upload)
            case OversizeUpload() as oversize:
                shown = stray(oversize, turn)
        return self._reply(shown)

    def ask_again(self, refusal: Refusal) -> Reply | None:
        """After an answer was refused and rolled back, the same prompt under the reason."""
        content = self._event.content
        live = self._prompted(content.prompt if isinstance(content, Message) else None)
        if live is None or live.activity.shared or not live.view().ask:
            return None
        self._turn.note(f"⚠️ {refusal}")
        return Reply(drawn(live, self._turn))

    def _pressed(self, token: str) -> Shown:
        turn = self._turn
        if token.startswith("/"):
            name, _, args = token[1:].partition(" ")
            self._fresh = self._event.place.public
            return arrive(Go(name, args), turn)
        found = _ACT_TOKEN.fullmatch(token)
        live = turn.activities.load(int(found[1])) if found else None
        if found is None or live is None:
            turn.toast(phrase("That button has expired."))
            return None if self._event.place.public else self._current()
        if not may_touch(live, turn):
            turn.toast(phrase("Those buttons are somebody else's. Send /start for your own."))
            return None
        self._fresh = live.activity.shared
        if int(found[2]) != live.saved.step or not live.offers(found[3]):
            return self._stale(live)
        name, _, value = found[3].partition(":")
        return feed(live, Pressed(name, value), turn)

    def _stale(self, live: Live[Any]) -> Shown:
        if live.activity.shared:
            self._turn.toast(live.activity.too_late)
            return None
        shown = self._focus.shown if self._focus else None
        if shown is None or (live.saved.title and not isinstance(shown, Address)):
            return live
        return self._current()  # mostly a double tap, whose first half has already led somewhere

    def _repeated(self) -> Shown:
        content, place = self._event.content, self._event.place
        if place.public or (place.group and isinstance(content, Press)):
            return None
        return self._current()

    def _typed(self, message: Message) -> Shown:
        turn = self._turn
        typed = Typed(bounded(message.text).strip(), message.forwarded)
        if not typed.text:
            return self._current()
        live = self._prompted(message.prompt)
        if live is None and message.prompt is None:
            return stray(typed, turn)
        ask = live.view().ask if live else None
        self._fresh = bool(live and live.activity.shared)
        seen = message.prompt or (self._focus and self._focus.shown)
        if live and live.saved.address == seen and not (message.crossed and not (ask and ask.many)):
            return feed(live, typed, turn) if ask else stray(typed, turn)
        # Shown back in full, so that a long answer can be copied and is not lost.
        remark = dim(tr("This was sent before the screen below, so I have not used it:"))
        if live and live.activity.shared:
            raise Refusal(live.activity.too_late)
        turn.note(lines(remark, quote(typed.text)))
        return live or self._current()

    def _uploaded(self, upload: Upload) -> Shown:
        turn = self._turn
        digest = turn.use(MEDIA).put_sent(upload.data, turn.acting_for, turn.now)
        uploaded = Uploaded(clean(upload.name), digest, len(upload.data), clean(upload.caption))
        live = self._prompted(None)
        if live and _takes(live.view(), uploaded):
            return feed(live, uploaded, turn)
        if uploaded.is_speech and self._event.place.public:
            raise Refusal(TYPE_INSTEAD)
        if uploaded.is_speech and live and ((ask := live.view().ask) or live.saved.title):
            turn.note(TYPE_INSTEAD if ask else TAP_INSTEAD)
            return live
        return stray(uploaded, turn)

    def _prompted(self, prompt: Address | None) -> Live[Any] | None:
        """The activity that the sender was looking at, if it is theirs."""
        shown = prompt or (self._focus.shown if self._focus else None)
        if not isinstance(shown, Address):
            return None
        live = self._turn.activities.load(shown.activity)
        return live if live and may_touch(live, self._turn) else None

    def _current(self) -> Shown:
        """What the sender should be looking at."""
        shown = self._focus.shown if self._focus else None
        if shown is not None and not isinstance(shown, Address):
            return shown
        if live := self._prompted(None):
            return live if live.saved.address == shown else feed(live, Resumed(), self._turn)
        return None if self._event.place.public else arrive(Go("start"), self._turn)

    def _reply(self, shown: Shown) -> Reply:
        turn = self._turn
        turn.bind(shown if isinstance(shown, Live) else None)
        screen = drawn(shown, turn)
        if screen and self._focus and (screen.address or screen) != self._focus.shown:
            kept = None if screen.secret else screen.address or screen
            self._store.set_focus(replace(self._focus, shown=kept))
        with speaking(self.own_language):
            return Reply(screen, str(turn.toasted), self._fresh)


def _first_language(sender: Sender, turn: Turn) -> str:
    """What to store for the sender, should they be new. English needs nothing stored."""
    if sender.account.platform is Platform.TERMINAL:
        return ""
    language = nearest_language(sender.language) or turn.default_language
    return "" if language == ENGLISH else language


def _takes(screen: Screen, file: Uploaded) -> bool:
    is_heard = screen.listens and file.media.kind is MediaKind.SOUND
    return is_heard or bool(screen.ask and screen.ask.file)


def bounded(raw: str) -> str:
    if len(raw) > MAX_TEXT:
        raise Refusal(
            tr("That is over {most:,} characters. Send it as a file instead.", most=MAX_TEXT)
        )
    return clean(raw)
