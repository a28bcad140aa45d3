"""Which of its members' wrong answers a group, or its hosts, may be shown."""

from collections import Counter
from collections.abc import Iterable

from core.study.grading import answer_key

MOST_SHARED = 3


def shared_answers(given: Iterable[tuple[int, str]]) -> list[tuple[str, int]]:
    """The commonest answers with how many members gave each. One that only one gave is private."""
    wording: dict[str, str] = {}
    givers: dict[str, set[int]] = {}
    for learner_id, said in given:
        wording.setdefault(key := answer_key(said), said)
        givers.setdefault(key, set()).add(learner_id)
    shared = Counter({wording[key]: len(who) for key, who in givers.items() if len(who) > 1})
    return shared.most_common(MOST_SHARED)
