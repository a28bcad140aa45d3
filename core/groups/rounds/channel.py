"""What a round leaves on its channel's record: whether anyone played, and any trouble posting."""

from dataclasses import replace

from core.engine.delivery import Delivery, Obstacle, Refused
from core.engine.events import Account, Place
from core.engine.screen import HOME, Screen, row
from core.engine.text import bold, clip, lines
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.groups.roster import ROSTER
from core.groups.rounds.states import Ended, Round

MOST_UNPLAYED = 3
MOST_TOLD = 3
STOPPED = phrase(
    "Nobody played the last {most} scheduled rounds, so the schedule has stopped. A "
    "host can restart it in /group.",
    most=MOST_UNPLAYED,
)


def aside(place: Place, account: str, screen: Screen) -> Delivery:
    """A message for one member: in the channel if it can be hidden there, or else in private."""
    if place.public:
        return Delivery(Place(place.platform, account), screen)
    return Delivery(place, screen, recipient=account)


def note_end(ended: Ended, turn: Turn, *, heard: bool) -> Ended:
    """Record whether anyone played, and add to the result if that has stopped the schedule."""
    store = turn.use(ROSTER)
    channel = store.channel(ended.round.room)
    rules = replace(channel.rules, trouble="") if heard else channel.rules
    played = ended.players or ended.counting
    if not ended.round.host:
        rules = replace(rules, unplayed=0 if played else rules.unplayed + 1)
    elif played and rules.unplayed < MOST_UNPLAYED:
        rules = replace(rules, unplayed=0)
    store.save_channel(replace(channel, rules=rules))
    if ended.round.host or rules.unplayed < MOST_UNPLAYED:
        return ended
    return replace(ended, stops_schedule=True)


def report(refusal: Refused, round_: Round, turn: Turn) -> None:
    """Tell the host in private why the round cannot be posted, and keep the reason for `/group`."""
    assert turn.place
    trouble = {
        Obstacle.FORBIDDEN: phrase(
            "I lack the permission “{permission}” there.", permission=refusal.detail
        ),
        Obstacle.REJECTED: phrase("The platform refused my message there."),
    }.get(refusal.obstacle, phrase("That channel is gone, or closed to me."))
    store = turn.use(ROSTER)
    channel = store.channel(round_.room)
    store.save_channel(replace(channel, rules=replace(channel.rules, trouble=trouble)))
    hosts = (member.account for member in store.members(round_.room.group_id) if member.host)
    for account in [round_.host] if round_.host else list(hosts)[:MOST_TOLD]:
        if account != turn.place.group:  # an anonymous admin has no private chat
            with turn.speaking_to(Account(turn.place.platform, account)):
                turn.send(aside(turn.place, account, _not_posted(turn.place, trouble)))


def _not_posted(place: Place, trouble: str) -> Screen:
    heading = (
        tr("⚠️ I could not post the round in {group}", group=clip(place.title, 60))
        if place.title
        else tr("⚠️ I could not post the round in your group")
    )
    advice = tr("Answers so far have counted. Once an admin has put it right, send /round.")
    return Screen(lines(bold(heading), f"{trouble} {advice}"), (row(HOME),))
