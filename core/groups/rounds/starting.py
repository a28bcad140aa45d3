"""`/round`, and the one way in which any round begins."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from core.engine.activities import Begin
from core.engine.activity import CommandSpec, Destination, Resume
from core.engine.errors import Refusal
from core.engine.gateway import Argument, ArgumentKind, Scope
from core.engine.screen import Look, Screen, go, row
from core.engine.text import Text, bold, lines
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.groups.roster import ROSTER, Channel, Room, channel_here
from core.groups.rounds.flow import ROUND, running, watch_for_idleness
from core.groups.rounds.questions import deal, next_question
from core.groups.rounds.request import read_request
from core.groups.rounds.states import Asking, Lobby, Round
from core.study.cards.card import tops
from core.study.cards.selection import Found, Selection, complete_deck
from core.study.cards.store import group_decks
from core.study.people.groups import GROUPS, Group, group_here, may_host

LOBBY_SECONDS, SCHEDULED_LOBBY_SECONDS = 60, 300

ADD_DECK = row(
    go(phrase("Upload a deck"), "import", "group", Look.PRIMARY),
    go(phrase("Share a deck"), "group", "share"),
)


def begin(
    group: Group,
    channel: Channel,
    line: str,
    turn: Turn,
    mentions: Text = (),
    card_ids: Sequence[int] = (),
) -> Begin:
    """Start a round; a scheduled one if there is no sender. Refuses if there is nothing to ask."""
    decks, sender = group_decks(turn, group.id), turn.sender
    request = read_request(line, channel, decks, turn)
    if card_ids:
        found = Found((min(card_ids), max(card_ids)), tuple(card_ids))
        request = replace(request, selection=Selection(found=found))
    chosen = [deck for deck in decks if deck.id == request.selection.deck_id] or tops(decks)
    round_ = Round(
        room=channel.room,
        title="",
        deck=chosen[0].title if len(chosen) == 1 else "",
        selection=request.selection,
        format=request.format,
        zone=turn.use(ROSTER).rules(group.id).zone,
        public=channel.rules.public,
        secret=secrets.token_hex(6),
        host=sender.account.id if sender else "",
        mix=request.mix,
    )
    dealt = deal(round_, (), turn)
    first: Asking | Lobby | None = next_question(dealt, turn)
    if first is None:
        raise Refusal(
            tr(
                "I found no cards to ask there. A round needs released cards whose answers are "
                "text, and which are in no open exam."
            )
        )
    if sender is None:
        first = Lobby(round_, SCHEDULED_LOBBY_SECONDS, mentions=mentions)
    elif request.lobby:
        first = Lobby(round_, LOBBY_SECONDS, (turn.acting_for,) if turn.acting_for else ())
    watch_for_idleness(round_, turn)
    return ROUND.begin(first, channel.room.key)


def _round(line: str, turn: Turn) -> Destination:
    assert turn.place
    group, roster = group_here(turn), turn.use(ROSTER)
    roster.lock(group.id)
    if live := running(Room.at(group, turn.place), turn):
        turn.toast(phrase("A round is already running here. Its host can press Stop."))
        return Resume(live.id)
    rules, channel = roster.rules(group.id), channel_here(turn, group)
    if not channel.is_open(rules):
        raise Refusal(
            tr("This channel has no rounds. A host can open it in /group, under Settings.")
        )
    if rules.hosts_start and not may_host(turn, group):
        raise Refusal(tr("Only the hosts start rounds in this group. /group shows the schedule."))
    if not group_decks(turn, group.id):
        advice = tr("Upload a file of cards, or share a deck of your own. Then send /round again.")
        return Screen(lines(bold(tr("This group has no deck yet")), advice), (ADD_DECK,))
    if turn.acting_for:
        turn.use(GROUPS).join(group.id, turn.acting_for, turn.now)
    roster.save_channel(channel)
    if not turn.place.public:
        turn.toast(phrase("Starting the round."))
    return begin(group, channel, line, turn)


def _suggest(typed: str, turn: Turn) -> list[str]:
    group = turn.use(GROUPS).find(turn.place) if turn.place and turn.place.group else None
    return complete_deck(typed, group_decks(turn, group.id)) if group else []


COMMAND = CommandSpec(
    "round",
    _round,
    phrase("Start a quiz round for everyone here"),
    (
        Argument("questions", phrase("How many questions"), ArgumentKind.NUMBER),
        Argument("deck", phrase("One of the group's decks"), suggested=True),
        Argument(
            "options",
            phrase("Any of: 45s, 6h, typed, manual, lobby, due, new, lesson:3, tag:NAME, 1-50"),
        ),
    ),
    Scope.GROUP,
    _suggest,
)
