"""Removing a member who did not ask to leave: the platform says that they left, or a host does."""

from dataclasses import dataclass, replace
from enum import StrEnum

from core.engine.activity import Activity, Advance, Move, Stay
from core.engine.delivery import Delivery
from core.engine.errors import Refusal
from core.engine.events import Account, MemberLeft, Notice, Place
from core.engine.inputs import Input, Pressed
from core.engine.screen import HOME, Look, Screen, act, go, row
from core.engine.store import CONVERSATIONS
from core.engine.text import bold, clip, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import tr
from core.groups import copying
from core.groups.roster import ROSTER, Member
from core.study.cards.card import Deck
from core.study.cards.store import DECKS, group_decks
from core.study.people.groups import GROUPS, Group


class Copy(StrEnum):
    """The state of the offer to keep a copy of the decks."""

    OFFERED = "offered"
    KEPT = "kept"


@dataclass(frozen=True, slots=True)
class Parted:
    """A member has been removed. The decks are those that they had at the time."""

    group_id: int
    title: str
    deck_ids: tuple[int, ...]
    copy: Copy = Copy.OFFERED


class Parting(Activity[Parted]):
    """The offer to keep a copy of the decks. It works once, until it expires."""

    kind = "parting"
    states = Parted

    def view(self, state: Parted) -> Screen:
        if state.copy is Copy.KEPT:
            body = text(tr("✅ The decks are now your own, with your history."))
            return Screen(body, (row(go(tr("Decks"), "decks"), HOME),))
        body = paragraphs(
            bold(
                tr("You are no longer in {group}", group=clip(state.title, 60))
                if state.title
                else tr("You are no longer in your study group")
            ),
            tr(
                "Its decks have left your reviews. For 30 days you can keep a copy of them, with "
                "your history. Or join again, and your progress comes back."
            ),
        )
        return Screen(body, (row(act(tr("Keep a copy"), "keep", Look.PRIMARY), HOME),))

    def step(self, state: Parted, given: Input, turn: Turn) -> Move[Parted]:
        if given != Pressed("keep"):
            return Stay(state)
        if turn.use(ROSTER).member(state.group_id, turn.learner_id):
            raise Refusal(tr("You have joined again, so you need no copy."))
        decks = [deck for deck in group_decks(turn, state.group_id) if deck.id in state.deck_ids]
        if not decks:
            raise Refusal(tr("The group has deleted those decks since."))
        copying.keep(turn, decks)
        return Advance(replace(state, copy=Copy.KEPT))


PARTING = Parting()


def decks_had(turn: Turn, group: Group, learner_id: int) -> list[Deck]:
    theirs = turn.use(DECKS).of_learner(learner_id)
    return [deck for deck in theirs if deck.owner.group_id == group.id]


def see_out(turn: Turn, group: Group, member: Member) -> None:
    """Remove a member, and offer them a copy of the decks in private."""
    conversations = turn.use(CONVERSATIONS)
    conversations.lock(member.id)
    had = tuple(deck.id for deck in decks_had(turn, group, member.id))
    turn.use(ROSTER).remove_member(group.id, member.id)
    if had and member.account:
        offer = PARTING.begin(Parted(group.id, group.title, had))
        place = Place.private(Account(group.platform, member.account))
        live = turn.activities.create(offer, member.id, place, member.account)
        with turn.speaking_to(member.id):
            turn.send(Delivery(place, live.view()))


def hear(notice: Notice, turn: Turn) -> None:
    if not isinstance(notice, MemberLeft):
        return
    group = turn.use(GROUPS).find(notice.place)
    learner_id = turn.use(CONVERSATIONS).learner_of(notice.account)
    if group and learner_id and (member := turn.use(ROSTER).member(group.id, learner_id)):
        see_out(turn, group, replace(member, account=notice.account.id))
