"""A screen's media as files that Discord will take."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from core.engine.screen import Media, MediaKind
from core.engine.text import clip
from core.engine.wording import phrase, tr

MIB = 1024 * 1024
FILE_LIMIT = 10 * MIB  # more in a boosted server, which an interaction tells us
REQUEST_LIMIT = 24 * MIB
FILES_A_MESSAGE = 10

Fetch = Callable[[str], Awaitable[bytes | None]]

_USUAL_SUFFIX = {MediaKind.PICTURE: ".png", MediaKind.SOUND: ".mp3", MediaKind.VIDEO: ".mp4"}
_SUBJECTS = {
    MediaKind.PICTURE: phrase("A picture"),
    MediaKind.SOUND: phrase("A sound"),
    MediaKind.VIDEO: phrase("A video"),
}
_EMBEDDABLE = (".png", ".jpg", ".jpeg", ".gif", ".webp")


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file under the name that Discord shows."""

    name: str
    kind: MediaKind
    data: bytes

    @property
    def embeddable(self) -> bool:
        return self.kind is MediaKind.PICTURE and self.name.endswith(_EMBEDDABLE)


@dataclass(frozen=True, slots=True)
class Attachments:
    """The files that can be sent, and a sentence for each that cannot."""

    files: tuple[Attachment, ...] = ()
    left_out: tuple[str, ...] = ()


async def load(media: Sequence[Media], fetch: Fetch, file_limit: int) -> Attachments:
    limit = min(file_limit, REQUEST_LIMIT)
    files, left_out = [], []
    for number, item in enumerate(media, 1):
        subject = clip(item.name, 60) if item.kind is MediaKind.FILE else _SUBJECTS[item.kind]
        data = await fetch(item.digest)
        if not data:
            left_out.append(tr("{file} is missing.", file=subject))
        elif len(data) > limit:
            left_out.append(
                tr(
                    "{file} is too large for Discord: it is {size:.1f} MB, "
                    "and the limit here is {limit} MB.",
                    file=subject,
                    size=len(data) / MIB,
                    limit=limit // MIB,
                )
            )
        else:
            files.append(Attachment(_name(item, number), item.kind, data))
    return Attachments(tuple(files), tuple(dict.fromkeys(left_out)))


def batches(files: Sequence[Attachment]) -> list[tuple[Attachment, ...]]:
    """The files in order, as many to a message as it takes. There is always one batch."""
    result: list[tuple[Attachment, ...]] = [()]
    for file in files:
        size = sum(len(other.data) for other in (*result[-1], file))
        if len(result[-1]) == FILES_A_MESSAGE or size > REQUEST_LIMIT:
            result.append(())
        result[-1] += (file,)
    return result


def _name(media: Media, number: int) -> str:
    """A neutral file name, as a card's own may give its answer away. A download keeps its name."""
    if media.kind is MediaKind.FILE:
        return re.sub(r"[^\w.-]+", "_", media.name)[-100:] or "file"
    suffix = PurePosixPath(media.name).suffix.lower()
    known = re.fullmatch(r"\.[a-z0-9]{2,4}", suffix)
    return f"{media.kind}-{number}{suffix if known else _USUAL_SUFFIX[media.kind]}"
