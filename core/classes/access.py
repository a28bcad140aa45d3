"""Which class a host means, and whether they may act for it."""

import re

from core.dialogs.paging import number_in, page_of, picker
from core.engine.errors import Refusal
from core.engine.screen import HOME, Go, Screen, go, row
from core.engine.text import bold, clip
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.people.groups import GROUPS, Group, group_here, is_here, may_host

_CLASS = re.compile(r"class:([0-9]{1,18})\s*")


def hosted_class(group_id: int, turn: Turn) -> Group:
    """The class, if the sender hosts it now. A public chat shows only its own."""
    group, public = turn.use(GROUPS).get(group_id), turn.place and turn.place.public
    if group is None or not may_host(turn, group) or (public and not is_here(turn, group)):
        raise Refusal(
            tr(
                "That is for the class's admins and hosts. /assignments shows a member their own "
                "work."
            )
        )
    if not group.is_class:
        raise Refusal(
            tr(
                "This group is a club, which has no assignments or gradebook. An admin makes it a "
                "class with /group kind class."
            )
        )
    return group


def choose_class(command: str, args: str, turn: Turn) -> tuple[Group, str] | Screen:
    """The class that a command means and the rest of its line, or a screen that asks which."""
    if named := _CLASS.match(args):
        return hosted_class(int(named[1]), turn), args[named.end() :]
    if turn.place and turn.place.group:
        return hosted_class(group_here(turn).id, turn), args
    groups = turn.use(GROUPS).of_member(turn.learner_id)
    hosted = [group for group in groups if group.is_class and may_host(turn, group)]
    if len(hosted) == 1:
        return hosted[0], args
    if not hosted:
        raise Refusal(
            tr(
                "{command} is for the hosts of a class. If you host one, send it in the class's "
                "channel. /assignments shows a member their own work.",
                command=f"/{command}",
            )
        )
    if args and not args.startswith("page:"):
        raise Refusal(tr("You host several classes. Send that in the channel of the one you mean."))
    shown, paging = page_of(hosted, number_in(args.removeprefix("page:")))
    options = (go(name_of(group), command, f"class:{group.id}") for group in shown)
    turns = paging.buttons_to(lambda page: Go(command, f"page:{page}"))
    return picker(bold(tr("🎓 Which class?")), options, paging, row(HOME), turns=turns)


def name_of(group: Group) -> str:
    return clip(group.title, 40) or tr("Class")
