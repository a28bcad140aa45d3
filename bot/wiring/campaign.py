"""Maps and quests."""

from bot.settings import Settings
from core.campaign import maps, quest_board
from core.campaign.store import CAMPAIGN
from core.engine.registry import Feature
from storage.features.campaign import SqlCampaign


def wire(_settings: Settings) -> Feature:
    return (*maps.FEATURE, *quest_board.FEATURE, CAMPAIGN.provided_by(SqlCampaign))
