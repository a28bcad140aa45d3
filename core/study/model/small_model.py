"""The model as a job in question mode uses it: metered, with its replies kept."""

from asyncio import sleep
from dataclasses import dataclass

from core.engine.store import WORK
from core.engine.wording import tr
from core.engine.work import Lane, Workbench
from core.study.model.kept_replies import Remembered
from core.study.model.port import Completion, LanguageModel, Request
from core.study.model.token_caps import Metered

AHEAD_SHARE = 0.5  # of each token cap
POLL_SECONDS = 2


@dataclass
class Narrated:
    """For work that somebody waits for. Progress is shown only when the model is really called."""

    bench: Workbench
    doing: str  # such as "Writing question"
    group_id: int | None = None

    def __post_init__(self) -> None:
        self._note = ""
        self.model: LanguageModel = Remembered(self, self.bench)

    def reached(self, number: int, total: int) -> None:
        self._note = tr(
            "{doing} {number} of {total}…", doing=self.doing, number=number, total=total
        )

    async def complete(self, request: Request) -> Completion:
        if note := self._note:
            self._note = ""
            await self.bench.progress(note)
        return await Metered(self.bench, self.group_id).complete(request)


@dataclass(frozen=True)
class _Yielding:
    bench: Workbench

    async def complete(self, request: Request) -> Completion:
        while await self.bench.read(  # noqa: ASYNC110  (that work may be another process's)
            lambda turn: turn.use(WORK).is_running(Lane.MODEL, turn.now)
        ):
            await sleep(POLL_SECONDS)
        return await Metered(self.bench, share=AHEAD_SHARE).complete(request)


def model_for_work_ahead(bench: Workbench) -> LanguageModel:
    """Each call waits until nobody is waiting for the model, and keeps well under the caps."""
    return Remembered(_Yielding(bench), bench)
