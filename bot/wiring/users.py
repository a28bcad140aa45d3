"""Who may use the bot, how much, and how they leave."""

import re
from typing import Annotated, Any

from pydantic import Field, field_validator
from pydantic_settings import NoDecode

from bot.settings import Section, Settings, load
from core.admin import access, alerts, flow, forgetting, quotas
from core.admin.policy import POLICY, OperatorPolicy, subject_in
from core.admin.store import ERASER, HOLDINGS, RULES
from core.engine.registry import Feature
from storage.features.admin.disk_use import SqlDiskUse
from storage.features.admin.erasing import SqlEraser
from storage.features.admin.rules import SqlRules


class HouseSettings(Section):
    """Accounts and groups are listed as telegram:ID or discord:ID."""

    allow: Annotated[frozenset[str], NoDecode] = frozenset()
    admins: Annotated[frozenset[str], NoDecode] = frozenset()
    quota_mb: int = Field(OperatorPolicy().disk_mb, ge=1)

    @field_validator("allow", "admins", mode="before")
    @classmethod
    def _listed(cls, typed: Any) -> Any:
        if not isinstance(typed, str):
            return typed
        entries = re.findall(r"""[^\s,;"'\[\]]+""", re.sub(r"\s*:\s*", ":", typed))
        subjects = [subject_in(entry) for entry in entries]
        if not subjects or None in subjects:
            raise ValueError("list telegram:ID and discord:ID, with commas and the IDs in digits")
        return subjects

    @property
    def house(self) -> OperatorPolicy:
        return OperatorPolicy(self.allow, self.admins, self.quota_mb)


def wire(_settings: Settings) -> Feature:
    house = load(HouseSettings).house
    return (
        *access.FEATURE,
        *quotas.FEATURE,
        *alerts.FEATURE,
        *flow.feature(house),
        *forgetting.FEATURE,
        POLICY.provided_by(lambda _sql: house),
        RULES.provided_by(SqlRules),
        HOLDINGS.provided_by(SqlDiskUse),
        ERASER.provided_by(SqlEraser),
    )
