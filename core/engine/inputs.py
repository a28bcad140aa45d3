"""What an activity is given. By now the engine has checked the owner and the step."""

from dataclasses import dataclass
from typing import TypeAlias

from core.engine.delivery import Refused
from core.engine.screen import Media, MediaKind

# What both platforms can show or play.
_SUFFIXES = {
    MediaKind.PICTURE: ("gif", "jpeg", "jpg", "png", "webp"),
    MediaKind.SOUND: ("flac", "m4a", "mp3", "oga", "ogg", "opus", "wav"),
    MediaKind.VIDEO: ("mov", "mp4", "webm"),
}
_VOICE_MESSAGES = ("voice.ogg", "voice-message.ogg")  # as Telegram's and Discord's are named


@dataclass(frozen=True, slots=True)
class Pressed:
    """A button that the view offers. `Act("page:3")` arrives as `Pressed("page", "3")`."""

    name: str
    value: str = ""


@dataclass(frozen=True, slots=True)
class Typed:
    """Text sent while the view asked for it."""

    text: str
    forwarded: bool = False


@dataclass(frozen=True, slots=True)
class Uploaded:
    """A file, now in the media store, where it stays for a week unless a note refers to it."""

    name: str
    digest: str
    size: int
    caption: str = ""

    @property
    def media(self) -> Media:
        suffix = self.name.rpartition(".")[2].lower()
        kinds = (kind for kind, suffixes in _SUFFIXES.items() if suffix in suffixes)
        return Media(self.digest, next(kinds, MediaKind.FILE), self.name)

    @property
    def is_speech(self) -> bool:
        """Whether it is a voice message with no caption to say what it is for."""
        return self.name in _VOICE_MESSAGES and not self.caption


@dataclass(frozen=True, slots=True)
class Resumed:
    """The learner came back to the activity."""


@dataclass(frozen=True, slots=True)
class Stopped:
    """The learner sent `/stop`."""


@dataclass(frozen=True, slots=True)
class TimerFired:
    """A timer of the current step ran out. It is `disturbed` if the bot was away meanwhile."""

    name: str
    disturbed: bool = False


@dataclass(frozen=True, slots=True)
class JobProgress:
    """A running job says how far it is."""

    job: str
    note: str


@dataclass(frozen=True, slots=True)
class JobDone:
    """A job ended well. `Job.result` reads what it made."""

    job: str
    document: str


@dataclass(frozen=True, slots=True)
class JobFailed:
    """A job gave up, for a `reason` that can be shown."""

    job: str
    reason: str


@dataclass(frozen=True, slots=True)
class Delivered:
    """A view of a shared activity's current step has reached its channel. Edits count too."""


@dataclass(frozen=True, slots=True)
class Undelivered:
    """The current step of a shared activity cannot reach its channel."""

    refusal: Refused


Input: TypeAlias = (
    Pressed
    | Typed
    | Uploaded
    | Resumed
    | Stopped
    | TimerFired
    | JobProgress
    | JobDone
    | JobFailed
    | Delivered
    | Undelivered
)
