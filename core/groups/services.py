"""A group's channel, lessons and rounds, as other features use them."""

from collections.abc import Sequence

from core.engine.delivery import Delivery
from core.engine.errors import Refusal
from core.engine.events import Account, Place
from core.engine.screen import Screen
from core.engine.turn import Turn
from core.engine.wording import tr
from core.groups.decks import lessons
from core.groups.roster import ROSTER, Channel, Room, channel_here
from core.groups.rounds.flow import running
from core.groups.rounds.request import read_selection
from core.groups.rounds.starting import begin
from core.study.cards.card import Deck
from core.study.cards.lessons import Lesson
from core.study.cards.selection import Selection
from core.study.cards.store import group_decks
from core.study.people.groups import Group, is_here


class Services:
    """Implements `GroupServices`."""

    def place(self, group: Group, turn: Turn) -> Place:
        return _channel(group, turn).place(group)

    def tell(self, group: Group, learner_id: int, screen: Screen, turn: Turn) -> None:
        if (member := turn.use(ROSTER).member(group.id, learner_id)) and member.account:
            turn.send(Delivery(Place.private(Account(group.platform, member.account)), screen))

    def select(self, group: Group, line: str, turn: Turn) -> Selection:
        decks, usual = group_decks(turn, group.id), _channel(group, turn).deck_id
        default = usual if any(deck.id == usual for deck in decks) else None
        return read_selection(line, default, decks, turn)

    def lessons(self, top: Deck, decks: Sequence[Deck], turn: Turn) -> list[Lesson]:
        return lessons(turn, top, decks)

    def start_round(self, group: Group, card_ids: Sequence[int], turn: Turn) -> None:
        roster = turn.use(ROSTER)
        roster.lock(group.id)
        channel = _channel(group, turn)
        if running(channel.room, turn):
            raise Refusal(tr("A round is already running in the class's channel."))
        if not channel.is_open(roster.rules(group.id)):
            raise Refusal(
                tr("The class's channel has no rounds. Open it in /group, under Settings.")
            )
        roster.save_channel(channel)
        line = f"{len(card_ids)} lobby"
        turn.launch(begin(group, channel, line, turn, card_ids=card_ids), channel.place(group))


def _channel(group: Group, turn: Turn) -> Channel:
    if is_here(turn, group):
        return channel_here(turn, group)
    roster = turn.use(ROSTER)
    return roster.channel(Room(group.id, *roster.rules(group.id).notices or ("", "")))
