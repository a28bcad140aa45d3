"""The former names of classes and ports that were only renamed."""

from core.admin.policy import POLICY, OperatorPolicy
from core.library.cards.states import CardState
from core.reminders.timing import SendTiming

Caring, House, HOUSE, Manners = CardState, OperatorPolicy, POLICY, SendTiming
