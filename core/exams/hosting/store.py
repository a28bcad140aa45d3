"""What a host needs from storage about a group's papers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from core.engine.errors import Refusal
from core.engine.events import Place
from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.wording import tr
from core.exams.marking import Answer, Verdict
from core.exams.paper import Paper, Question
from core.study.cards.card import Content
from core.study.cards.selection import Selection
from core.study.people.groups import GROUPS, Group, carry_rights, may_host


@dataclass(frozen=True, slots=True)
class Setup:
    """Where a group's paper is posted, and what its draft needs. Members never see it."""

    chat: str = ""  # empty in place of the group's own id, which can change
    topic: str = ""
    public: bool = False
    hours: int = 24  # from its posting, unless it has a deadline
    cards: str = ""  # the selection that a paper from a deck draws on, with the deck by name
    dropped: tuple[Question, ...] = ()  # so that none comes back as a replacement

    @classmethod
    def at(cls, place: Place, hours: int) -> "Setup":
        return cls(
            "" if place.chat == place.group else place.chat, place.topic, place.public, hours
        )

    def place(self, group: Group) -> Place:
        chat = self.chat or group.key
        return Place(group.platform, chat, group.key, self.topic, group.title, self.public)


@dataclass(frozen=True, slots=True)
class GroupPaper:
    """A group's paper. It is a draft until it has a code."""

    id: int
    group_id: int
    paper: Paper
    setup: Setup | None = None  # the first release kept none
    code: str | None = None
    deadline: datetime | None = None


class Written(NamedTuple):
    """One member's written answer. Answers are marked in the order of their `key`s."""

    position: int
    sitting_id: int
    learner_id: int
    answer: Answer

    @property
    def key(self) -> tuple[int, int]:
        return self.position, self.sitting_id


class HostStore(Protocol):
    """Only members' first sittings are read or changed. Callers check the host's rights."""

    def paper(self, paper_id: int, *, lock: bool = False) -> GroupPaper | None: ...

    def papers(self, group_id: int, limit: int) -> list[GroupPaper]:
        """Drafts too, the latest first."""

    def save(self, exam: GroupPaper) -> None:
        """Store its paper, setup and deadline."""

    def discard(self, paper_id: int) -> None:
        """Delete a paper, if it is still a draft."""

    def chapter_ids(self, paper_id: int) -> list[int | None]: ...

    def extra_time_until(self, paper_id: int) -> datetime | None:
        """The last of the own deadlines of members who have yet to hand in."""

    def open_questions(self, group_ids: Collection[int], now: datetime) -> list[Question]:
        """Those of the papers that somebody can still hand in on time."""

    def names(self, group_id: int) -> dict[int, str]:
        """The group's members, by learner id."""

    def written(
        self,
        exam: GroupPaper,
        learner_ids: Collection[int],
        beyond: tuple[int, int],
        *,
        checked_too: bool,
        backwards: bool = False,
    ) -> Written | None:
        """The next written answer that these members handed in, after the one with this key."""

    def set_mark(self, sitting_id: int, position: int, verdict: Verdict) -> None: ...

    def flags(self, paper_id: int) -> dict[int, int]:
        """How many members have flagged each question, by its position."""

    def clear_flags(self, paper_id: int, position: int) -> None: ...

    def mark_again(self, paper_id: int, position: int, key: str) -> None:
        """Mark the answers to a choice against a new key, retakes too."""

    def card_ids(self, deck_ids: Sequence[int], selection: Selection) -> list[int]:
        """The released cards of the selection."""

    def card(self, card_id: int) -> tuple[int, Content] | None:
        """The id of its note, and what it shows."""


HOSTING: Port[HostStore] = Port("exam hosting")


def as_host(group_id: int, turn: Turn) -> Group:
    """The group, if the sender may host it. An admin's private chat then knows so for a while."""
    group = turn.use(GROUPS).get(group_id)
    if group is None or not may_host(turn, group):
        raise Refusal(
            tr(
                "That is for the group's hosts. If you are one, send /groupexam in the group, "
                "so that I can tell. All that you did is saved."
            )
        )
    if turn.sender:
        carry_rights(turn, group)
    return group


def hosted_paper(paper_id: int, turn: Turn) -> tuple[GroupPaper, Group]:
    """The paper as it is now, locked against other hosts."""
    if (exam := turn.use(HOSTING).paper(paper_id, lock=True)) is None:
        raise Refusal(tr("That exam is no longer there. /groupexam in the group sets another."))
    return exam, as_host(exam.group_id, turn)


def ends_at(paper_id: int, deadline: datetime, turn: Turn) -> datetime:
    """When nobody can hand the paper in on time any more."""
    return max(deadline, turn.use(HOSTING).extra_time_until(paper_id) or deadline)
