"""Who may sync: a generated user name and password, and a key for each device that logs in.

Passwords and keys are long and random, so a plain SHA-256 keeps them as well as a slow hash would.
"""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.engine.ports import Port
from core.engine.turn import Turn

_ALPHABET = "23456789abcdefghijkmnpqrstuvwxyz"  # without the look-alikes 0, o, 1 and l
_GROUPS = 4  # of four letters: 80 bits


@dataclass(frozen=True, slots=True)
class Device:
    """An app that has logged in. `client` is its own word, as in "25.09,abc123,android"."""

    id: int
    learner_id: int
    client: str
    seen_at: datetime  # when it last asked what there is to sync
    synced_at: datetime | None


class LoginStore(Protocol):
    """Logins and devices. Secrets come and go only as digests."""

    def username(self, learner_id: int) -> str | None: ...

    def set(self, learner_id: int, username: str, digest: str) -> None: ...

    def remove(self, learner_id: int) -> None:
        """Delete the login, and sign out every device."""

    def find(self, username: str) -> tuple[int, str] | None:
        """The learner's id, and their password's digest."""

    def add_device(self, learner_id: int, digest: str, client: str, now: datetime) -> None: ...

    def device(self, digest: str) -> Device | None: ...

    def devices(self, learner_id: int) -> list[Device]:
        """The last seen first."""

    def seen(self, device_id: int, client: str, now: datetime) -> None: ...

    def synced(self, device_id: int, now: datetime) -> None: ...


LOGINS: Port[LoginStore] = Port("sync logins")


def new_password(turn: Turn) -> tuple[str, str]:
    """The learner's lasting user name and a new password. Their devices are signed out."""
    store = turn.use(LOGINS)
    username = store.username(turn.learner_id) or f"lore{turn.learner_id}-{_letters()}"
    password = "-".join(_letters() for _ in range(_GROUPS))
    store.remove(turn.learner_id)
    store.set(turn.learner_id, username, digest_of(_as_meant(password)))
    return username, password


def learner_with(username: str, password: str, turn: Turn) -> int | None:
    learner_id, digest = turn.use(LOGINS).find(plain_username(username)) or (None, "")
    return learner_id if secrets.compare_digest(digest, digest_of(_as_meant(password))) else None


def new_key(client: str, turn: Turn) -> str:
    key = secrets.token_hex(20)
    turn.use(LOGINS).add_device(turn.learner_id, digest_of(key), client, turn.now)
    return key


def plain_username(typed: str) -> str:
    """Without the capital and the space that a phone's keyboard adds."""
    return "".join(filter(str.isprintable, typed)).strip().lower()


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _as_meant(password: str) -> str:
    return "".join(filter(str.isalnum, password)).lower()


def _letters() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(4))
