"""The former names of classes, ports and functions that were only renamed."""

from core.admin.policy import POLICY, OperatorPolicy
from core.dialogs.paging import number_in
from core.library.cards.states import CardState
from core.reminders.timing import SendTiming

Caring, House, HOUSE, Manners = CardState, OperatorPolicy, POLICY, SendTiming


def number(value: str) -> int:
    return number_in(value)
