"""`/stats`, with its picture drawn in a subprocess."""

from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.registry import Feature
from core.progress import flow
from core.progress.report import ChartData
from core.progress.store import PROGRESS
from storage.features.progress import SqlProgress


async def _paint(data: ChartData) -> bytes:
    picture: bytes = await isolated("bot.work.charts:paint", data, seconds=90)
    return picture


def wire(_settings: Settings) -> Feature:
    return (*flow.feature(_paint), PROGRESS.provided_by(SqlProgress))
