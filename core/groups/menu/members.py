"""Hosts take out a member who has gone, since a platform does not always say so."""

from core.dialogs.confirming import cancel, confirm
from core.dialogs.paging import number_in, page_of, picker
from core.engine.errors import Refusal
from core.engine.screen import Ask, act, row
from core.engine.text import bold, clip, paragraphs
from core.engine.wording import tr
from core.groups.leaving import see_out
from core.groups.menu.pages import Page, Route, Visit, Who, back_to, turns_of
from core.groups.roster import Member


def member_named(visit: Visit, value: str) -> Member:
    """The member that `value` means: a name, a mention, or the signed id from a button."""

    def names(member: Member) -> tuple[str, ...]:
        name = member.name.casefold()
        return name, f"@{name}", f"+{member.id}", f"-{member.id}", f"<@{member.account}>"

    found = [m for m in visit.roster.members(visit.group.id) if value.casefold() in names(m)]
    if len(found) != 1:
        name = clip(value, 40)
        if found:
            raise Refusal(
                tr("Several members are called “{name}”. Pick them from the list.", name=name)
            )
        raise Refusal(tr("No member is called “{name}”. Pick them from the list.", name=name))
    return found[0]


def _removable(visit: Visit, value: str) -> Member:
    member, sender = member_named(visit, value), visit.turn.sender
    if member.host and not (sender and sender.is_admin):
        raise Refusal(tr("Only the group's admins take out a host. Nothing was changed."))
    return member


def _remove(visit: Visit, value: str) -> Page:
    if value:
        member = _removable(visit, value)
        question = tr("Take {name} out of the study group?", name=_name(member))
        after = tr(
            "They are offered a copy of its decks. If they are still here, they can join again."
        )
        yes = act(tr("Take out"), f"out:-{member.id}")
        return visit.show(confirm(question, after, yes=yes, no=cancel("remove")))
    return _members(visit, "")


def _members(visit: Visit, page: str) -> Page:
    shown, paging = page_of(visit.roster.members(visit.group.id)[::-1], number_in(page))
    advice = tr("I am not always told when somebody leaves. Pick them, or type their name.")
    screen = picker(
        paragraphs(bold(tr("Take out a member")), advice),
        (act(_name(member), f"remove:-{member.id}") for member in shown),
        paging,
        row(back_to("settings")),
        turns=turns_of("members", paging),
        ask=Ask(tr("Type a name", context="of a person")),
    )
    return visit.show(screen, asks="remove")


def _out(visit: Visit, value: str) -> Page:
    member = _removable(visit, value)
    see_out(visit.turn, visit.group, member)
    visit.turn.note(tr("✅ {name} is no longer a member.", name=_name(member)))
    return _members(visit, "")


def _name(member: Member) -> str:
    return clip(member.name, 40) or tr("A member")


ROUTES = {
    "members": Route(_members, Who.HOST),
    "remove": Route(_remove, Who.HOST),
    "out": Route(_out, Who.HOST),
}
