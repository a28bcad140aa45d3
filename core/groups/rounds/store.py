"""What a round needs from storage: cards to ask, wrong options, and the members' answers."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.groups.scoring import Certainty, Marked, Score
from core.study.cards.card import Card, Content
from core.study.cards.selection import Selection


class Given(NamedTuple):
    """A member's answer so far. The choice and the certainty may come in either order."""

    said: str = ""
    certainty: Certainty | None = None


class Paper(NamedTuple):
    """One question of one round."""

    group_id: int
    round_id: int
    number: int


class QuestionStore(Protocol):
    """A group's cards, as a round sees them."""

    def neediest(
        self,
        deck_ids: Sequence[int],
        selection: Selection,
        learner_ids: Sequence[int],
        now: datetime,
        limit: int,
        unasked: bool = False,
    ) -> list[Card]:
        """Released cards: first those most due or weak across these learners, then new ones.

        With `unasked`, only those that nobody has answered in a round.
        """

    def card(self, card_id: int) -> Card | None: ...

    def neighbours(self, card: Card, deck_ids: Sequence[int], limit: int) -> list[Content]:
        """Candidates for wrong options: other notes' cards asked the same way, nearest first."""


class AnswerStore(Protocol):
    """One row for each member and question."""

    def given(self, paper: Paper, learner_id: int) -> Given: ...

    def give(self, paper: Paper, learner_id: int, given: Given, now: datetime) -> None: ...

    def all_given(self, paper: Paper) -> dict[int, Given]:
        """The answers by learner id, without members who gave only a certainty."""

    def unmarked(self, paper: Paper, limit: int) -> dict[int, Given]:
        """The same for some that are still to be marked, with like answers together."""

    def of_question(self, paper: Paper) -> list[Marked]: ...

    def asked(self, card_ids: Sequence[int]) -> set[int]:
        """Those of the cards that somebody has answered in a round."""

    def all_back(self, paper: Paper, earlier: int) -> bool:
        """Whether everyone who answered that earlier question has given a whole answer."""

    def mark(self, paper: Paper, answers: Sequence[Marked]) -> None: ...

    def of_round(self, round_id: int, learner_id: int | None = None) -> list[Marked]:
        """The marked answers of a round, in the order of the questions."""

    def scores(self, round_id: int) -> dict[int, Score]:
        """The same in sum, by learner id."""

    def players(self, round_id: int, after: int, limit: int) -> set[int]:
        """The next by id of those who pressed or typed anything."""

    def has_more_than(self, round_id: int, answers: int) -> bool: ...

    def most_missed(self, round_id: int, limit: int) -> list[tuple[int | None, int]]:
        """Cards, each with how many of its answers were not right."""

    def of_group(self, group_id: int, since: datetime) -> list[tuple[datetime, Marked]]:
        """The marked answers of the group's present members, each with its time."""

    def recent_players(self, group_id: int, since: datetime, limit: int) -> list[int]: ...

    def prune(self, before: datetime) -> bool:
        """Delete a batch of clubs' old answers. True if there may be more."""


QUESTIONS: Port[QuestionStore] = Port("round questions")
ANSWERS: Port[AnswerStore] = Port("round answers")
