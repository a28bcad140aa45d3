"""Fitting FSRS, where the optional library is installed."""

from importlib.util import find_spec

from bot.settings import Settings
from bot.work.sandbox import isolated
from core.engine.registry import Feature
from core.engine.work import Workbench
from core.library.optimising import flow
from core.library.optimising.fits import FIT, PARAMETERS, Trial
from storage.features.optimising import SqlParameters


def wire(settings: Settings) -> Feature:
    async def fit(learner_id: int, _bench: Workbench) -> Trial:
        trial: Trial = await isolated(
            "bot.work.fitting:trial", settings.database, learner_id, seconds=600, megabytes=4096
        )
        return trial

    installed = find_spec("fsrs_rs_python") is not None
    return (*flow.feature(installed), PARAMETERS.provided_by(SqlParameters), FIT.run_by(fit))
