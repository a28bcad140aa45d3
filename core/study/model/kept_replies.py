"""Keeps the model's replies, so that work which starts again pays only for what is new."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Protocol

from core.engine.ports import Port
from core.engine.text import clean
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.study.model.port import Completion, Ending, LanguageModel, Request
from core.study.model.token_caps import ALLOWANCE

KEPT_FOR = timedelta(days=7)


class ReplyStore(Protocol):
    """Each learner's replies, by a digest of the model's name and the request."""

    def find(self, learner_id: int, digest: str) -> str | None: ...

    def keep(self, learner_id: int, digest: str, reply: str, now: datetime) -> None: ...

    def drop(self, before: datetime) -> None: ...


REPLIES: Port[ReplyStore] = Port("model replies")


@dataclass(frozen=True)
class Remembered:
    """A model that is asked only what the job's learner has not asked it lately."""

    model: LanguageModel
    bench: Workbench

    async def complete(self, request: Request) -> Completion:
        if (kept := await self.bench.read(partial(_find, request))) is not None:
            return Completion(kept, tokens=0)
        completion = await self.model.complete(request)
        if completion.ending is Ending.COMPLETE:
            await self.bench.write(partial(_keep, request, completion.text))
        return completion


def drop_old_replies(turn: Turn) -> None:
    turn.use(REPLIES).drop(turn.now - KEPT_FOR)


def _find(request: Request, turn: Turn) -> str | None:
    return turn.use(REPLIES).find(turn.learner_id, _digest(request, turn))


def _keep(request: Request, reply: str, turn: Turn) -> None:
    turn.use(REPLIES).keep(turn.learner_id, _digest(request, turn), clean(reply), turn.now)


def _digest(request: Request, turn: Turn) -> str:
    allowance = turn.use(ALLOWANCE)
    asked = (allowance and allowance.name, request.messages, request.temperature)
    return hashlib.sha256(ascii(asked).encode()).hexdigest()
