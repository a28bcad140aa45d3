"""Searching a large collection for a tag, range or mark, by a job, before a sitting begins."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from core.dialogs import waiting
from core.engine.activity import Activity, Destination, Leave, Move, Stay
from core.engine.inputs import Input, JobDone, JobFailed
from core.engine.screen import Go, Screen
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Job, Lane, Workbench
from core.study.cards.selection import Found, Selection
from core.study.cards.store import decks_of
from core.study.people.learners import learner_of
from core.study.scheduling.queue import QUEUE, pool_of

SEARCHED_AT_ONCE = 5_000  # cards in a collection

_FIND = Job("find cards", Lane.QUICK, Selection, Found)


@dataclass(frozen=True, slots=True)
class Finding:
    """The command waits for its cards."""

    command: str
    selection: Selection


class Finder(Activity[Finding]):
    """Waits for the search, and goes on to the sitting. `starts` are by command."""

    kind = "finding cards"
    states = Finding

    def __init__(self, starts: Mapping[str, Callable[[Selection, Turn], Destination]]) -> None:
        super().__init__()
        self._starts = starts

    def start(self, command: str, selection: Selection, turn: Turn) -> Destination:
        searches = selection.tags or selection.without_tags or selection.span or selection.mark
        if not (searches and turn.use(QUEUE).has_more_than(turn.learner_id, SEARCHED_AT_ONCE)):
            return self._starts[command](selection, turn)
        turn.start(_FIND, selection)
        return self.begin(Finding(command, selection))

    def view(self, state: Finding) -> Screen:
        return waiting.working(tr("Finding those cards"))

    def step(self, state: Finding, given: Input, turn: Turn) -> Move[Finding]:
        match given:
            case JobDone():
                selection = replace(state.selection, found=_FIND.result(given))
                return Leave(state, self._starts[state.command](selection, turn))
            case JobFailed(_, reason):
                again = Go(state.command, state.selection.args)
                return Leave(state, waiting.not_loaded(reason, again))
        return Stay(state)


async def _find(selection: Selection, bench: Workbench) -> Found:
    def search(turn: Turn) -> Found:
        return turn.use(QUEUE).find(pool_of(turn, learner_of(turn), selection, decks_of(turn)))

    return await bench.read(search)


SEARCH = _FIND.run_by(_find)
