"""`/link`: one learner behind several accounts."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Protocol

from core.dialogs.settings import SETTINGS_BUTTONS
from core.engine.activity import CommandSpec, Destination
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.ports import Port
from core.engine.registry import Feature
from core.engine.screen import HOME, Go, Screen, go, row
from core.engine.text import bold, code, dim, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.study.hooks import AFTER_LINK
from core.study.people.learners import LEARNERS

CODE_MINUTES = 10
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # without the look-alikes 0, O, 1 and I
_LENGTH = 12  # 60 bits


class LinkStore(Protocol):
    """Stores link codes, and merges two learners."""

    def offer(self, learner_id: int, digest: str, expires: datetime) -> None:
        """Store a code in place of the learner's last."""

    def redeem(self, digest: str, now: datetime) -> int | None:
        """Use up a code, and return its learner's id if it was still valid."""

    def merge(self, one: int, other: int) -> int:
        """Merge both learners into the one with more reviews, and return that one's id."""


LINKS: Port[LinkStore] = Port("links")


def _link(args: str, turn: Turn) -> Destination:
    return _redeem(args, turn) if args else _offer(turn)


def _offer(turn: Turn) -> Screen:
    letters = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    expires = turn.now + timedelta(minutes=CODE_MINUTES)
    turn.use(LINKS).offer(turn.learner_id, _digest(letters), expires)
    body = paragraphs(
        bold(tr("🔗 Link another account")),
        tr("Send me this from your other account, on Telegram, on Discord or in the terminal:"),
        code(f"/link {letters[:4]}-{letters[4:8]}-{letters[8:]}"),
        dim(
            tr_n("It works once, for {n} minute.", "It works once, for {n} minutes.", CODE_MINUTES),
            " ",
            tr(
                "Whoever uses it shares all your cards and history, so give it to "
                "nobody, and never use one that somebody sent you."
            ),
        ),
    )
    return Screen(body, (row(HOME),))


def _redeem(typed: str, turn: Turn) -> Destination:
    store, here = turn.use(LINKS), turn.learner_id
    there = store.redeem(_digest(typed), turn.now)
    if there is None:
        raise Refusal(tr("That code is wrong, used or too old. Send /link there for a new one."))
    if there == here:
        raise Refusal(tr("That code is for your other account. Send it to me from there."))
    turn.acting_for = store.merge(there, here)
    for follow in turn.all(AFTER_LINK):
        follow(here if turn.learner_id == there else there, turn)
    platforms = (
        account.platform.title() for account in turn.use(LEARNERS).accounts(turn.learner_id)
    )
    turn.note(
        tr(
            "✅ Linked: {platforms}. They now share every card and review.",
            platforms=", ".join(platforms),
        )
    )
    return Go("start")


def _digest(typed: str) -> str:
    return hashlib.sha256("".join(filter(str.isalnum, typed)).upper().encode()).hexdigest()


FEATURE: Feature = (
    CommandSpec(
        "link",
        _link,
        phrase("Use the same cards on another account"),
        (Argument("code", phrase("The code that /link gave your other account")),),
    ),
    SETTINGS_BUTTONS.add(go(phrase("Link accounts"), "link")),
)
