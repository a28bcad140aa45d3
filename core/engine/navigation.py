"""Runs steps and commands until they come to rest on something to show."""

from contextlib import nullcontext
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, TypeAlias

from core.engine.activities import Begin, Live
from core.engine.activity import Advance, Decline, Destination, Leave, Resume, Stay
from core.engine.delivery import Delivery, Priority
from core.engine.errors import Refusal
from core.engine.gateway import Scope
from core.engine.inputs import Input, JobProgress, Pressed, Typed, Uploaded
from core.engine.registry import ON_STRAY, REGISTRY, Stray
from core.engine.screen import MAX_PRIVATE_BYTES, Button, Go, Look, Private, Screen
from core.engine.store import CONVERSATIONS
from core.engine.text import clip, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import tr

Shown: TypeAlias = Live[Any] | Screen | None


def arrive(destination: Destination, turn: Turn, account: str = "") -> Shown:
    """`account` is whom an activity begins for where there is no sender, as after a job."""
    match destination:
        case Go(name, args):
            return arrive(_run(name, args, turn), turn, account)
        case Begin():
            assert turn.place, "only a conversation can begin an activity"
            if destination.activity.shared:
                turn.launch(destination, turn.place)
                return None
            account = turn.sender.account.id if turn.sender else account or turn.place.chat
            return turn.activities.create(destination, turn.acting_for, turn.place, account)
        case Resume(activity_id, given):
            live = turn.activities.load(activity_id)
            if live is None or not may_touch(live, turn):
                raise Refusal(tr("That is no longer open."))
            return feed(live, given, turn)
        case _:
            return destination


def feed(live: Live[Any], given: Input, turn: Turn) -> Shown:
    """Take one step of an activity and save it."""
    turn.activity_id = live.id
    # A shared step answers a press with a toast, which only the member sees.
    aside = live.activity.shared and isinstance(given, Pressed) and turn.acting_for
    with turn.speaking_to(turn.acting_for) if aside else nullcontext():
        move = turn.use(REGISTRY).activities[live.saved.kind].step(live.state, given, turn)
    if isinstance(move, Decline):
        return stray(given, turn) if isinstance(given, Typed | Uploaded) else live
    if live.activity.shared:
        return _share(live, move, turn)
    if turn.sender and turn.place:
        place, account = turn.place, turn.sender.account.id
        if (place, account) != (live.saved.place, live.saved.account_id):
            live = replace(live, saved=replace(live.saved, place=place, account_id=account))
        turn.cancel(_view_key(live))  # an older view on its way would cover the reply
    live = turn.activities.save(live, move.state, advance=not isinstance(move, Stay))
    return arrive(move.to, turn, live.saved.account_id) if isinstance(move, Leave) else live


def wake(live: Live[Any], given: Input, turn: Turn) -> None:
    """Feed an activity something that no person did, and send its owner what has changed."""
    turn.place = live.saved.place
    turn.acting_for = live.saved.learner_id or turn.acting_for
    with turn.speaking_to(live.reader):
        _wake(live, given, turn)


def _wake(live: Live[Any], given: Input, turn: Turn) -> None:
    shown = feed(live, given, turn)
    turn.bind(shown if isinstance(shown, Live) else None)
    if (screen := drawn(shown, turn)) is None or screen == live.view():
        return
    watched = turn.use(CONVERSATIONS).follow(live.id, screen.address or screen)
    passing = isinstance(given, JobProgress)
    if watched or not passing:
        priority = Priority.COSMETIC if passing else Priority.URGENT
        recipient = live.saved.account_id
        delivery = Delivery(
            live.saved.place, screen, priority, recipient=recipient, replace=watched
        )
        turn.send(delivery, key=_view_key(live))  # so that late progress cannot cover the result


def stray(given: Stray, turn: Turn) -> Shown:
    for offer in turn.all(ON_STRAY):
        if destination := offer(given, turn):
            return arrive(destination, turn)
    return None


def drawn(shown: Shown, turn: Turn) -> Screen | None:
    """The screen, under the turn's notes."""
    screen = shown.view() if isinstance(shown, Live) else shown
    if screen and turn.notes:
        return replace(screen, text=paragraphs(*turn.notes, screen.text))
    return screen


def may_touch(live: Live[Any], turn: Turn) -> bool:
    """Whether the sender may act on the activity from where they are."""
    if turn.sender is None or turn.place is None:
        return True
    home = live.saved.place
    in_its_group = (home.platform, home.group) == (turn.place.platform, turn.place.group)
    if live.activity.shared:
        return in_its_group
    if live.saved.learner_id is None:
        return in_its_group and turn.sender.is_admin
    return live.saved.learner_id == turn.acting_for and (in_its_group or not turn.place.public)


def _view_key(live: Live[Any]) -> str:
    return f"view:{live.id}"


def _share(live: Live[Any], move: Advance[Any] | Stay[Any] | Leave[Any], turn: Turn) -> Shown:
    advance = isinstance(move, Advance)
    if advance or move.state != live.state:
        before, live = live, turn.activities.save(live, move.state, advance=advance)
        if live.view() != before.view():
            turn.publish(live, Priority.URGENT if advance else Priority.COSMETIC)
    turn.bind(live)
    return arrive(move.to, turn) if isinstance(move, Leave) else None


def _run(name: str, args: str, turn: Turn) -> Destination:
    spec = turn.use(REGISTRY).commands.get(name.lower())
    if spec is None:
        near = get_close_matches(name.lower(), [entry.name for entry in turn.use(REGISTRY).menu], 1)
        unknown = tr("There is no command /{name}.", name=clip(name, 32))
        advice = tr("Did you mean /{name}?", name=near[0]) if near else tr("/help lists them all.")
        raise Refusal(f"{unknown} {advice}")
    if turn.place and spec.scope is Scope.GROUP and not turn.place.group:
        raise Refusal(
            tr(
                "/{name} is for study groups. Add me to a Telegram group or a Discord server, "
                "and send it there.",
                name=spec.name,
            )
        )
    if turn.place and spec.scope is Scope.PRIVATE and turn.place.public:
        fits = len(f"{spec.name} {args}".encode()) <= MAX_PRIVATE_BYTES
        to_private = Button(
            tr("Continue in private"), Private(spec.name, args if fits else ""), Look.PRIMARY
        )
        return Screen(
            text(tr("That one is just for you, so it opens in our own chat.")), ((to_private,),)
        )
    return spec.run(args.strip(), turn)
