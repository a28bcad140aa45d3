"""The mapping between a learner's Anki collection and their cards."""

from bot.settings import Settings
from bot.sync.mapping.mapper import MAP, MAPPINGS, CardMapper
from core.engine.registry import Feature
from core.study.hooks import AFTER_LINK
from core.sync.mirror import MAPPERS
from storage.features.sync.mapping.mappings import SqlMappings


def wire(settings: Settings) -> Feature:
    mapper = CardMapper(settings)
    return (
        MAPPINGS.provided_by(SqlMappings),
        MAPPERS.add(mapper),
        MAP.run_by(mapper.map),
        AFTER_LINK.add(mapper.after_link),
    )
