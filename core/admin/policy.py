"""The operator's rules: those from the settings, and those that admins add."""

import re
from dataclasses import dataclass
from enum import StrEnum

from core.engine.events import Account, Place, Platform
from core.engine.ports import Port
from core.engine.wording import format_number, tr

MB = 2**20

_SUBJECT = re.compile(r"(?:telegram|discord):-?[1-9][0-9]{0,19}|terminal:local")


@dataclass(frozen=True, slots=True)
class OperatorPolicy:
    """The access and quota settings.

    A subject is an account or a group, such as "telegram:42"; no platform gives both the same id.
    """

    allowed: frozenset[str] = frozenset()  # empty for a bot that is open to all
    admins: frozenset[str] = frozenset()
    disk_mb: int = 1000


POLICY: Port[OperatorPolicy] = Port("operator policy")


class Access(StrEnum):
    """What an admin has decided. It outranks the settings."""

    USUAL = "usual"
    ADMITTED = "admitted"
    BLOCKED = "blocked"


@dataclass(frozen=True, slots=True)
class Rule:
    """A subject's access, and its quotas where they are not the usual ones."""

    subject: str
    access: Access = Access.USUAL
    disk_mb: int | None = None
    tokens: int | None = None  # a day


def subject_in(typed: str) -> str | None:
    subject = "".join(typed.lower().replace("−", "-").split())
    return subject if _SUBJECT.fullmatch(subject) else None


def group_subject(place: Place) -> str:
    return f"{place.platform}:{place.group}" if place.group else ""


def account_of(subject: str) -> Account:
    platform, _, key = subject.partition(":")
    return Account(Platform(platform), key)


def size_of(size: int) -> str:
    if size < MB:
        return tr("{size} kB", size=format_number(-(-size // 1024)))
    megabytes = round(size / MB, 1)
    return tr("{size} MB", size=format_number(megabytes, ",.1f" if megabytes % 1 else ",.0f"))
