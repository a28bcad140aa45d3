"""The phases of `/admin`."""

from dataclasses import dataclass
from enum import StrEnum

from core.admin.policy import Rule
from core.admin.report import Report


class Page(StrEnum):
    """A part of the report."""

    OVERVIEW = "overview"
    LEARNERS = "learners"
    GROUPS = "groups"
    RULES = "rules"


class Quota(StrEnum):
    """What can be limited."""

    DISK = "disk"
    TOKENS = "tokens"


@dataclass(frozen=True, slots=True)
class Measuring:
    """The report is being made."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A page of the report."""

    report: Report
    page: Page = Page.OVERVIEW
    number: int = 0  # of the page within a long list


@dataclass(frozen=True, slots=True)
class Ruling:
    """The screen of one account's or group's rule.

    `name` is empty if the bot does not know them.
    """

    rule: Rule
    name: str
    is_group: bool
    usual_disk_mb: int
    usual_tokens: int | None


@dataclass(frozen=True, slots=True)
class SettingQuota:
    """Waiting for the admin to type a quota."""

    ruling: Ruling
    quota: Quota


State = Measuring | Reading | Ruling | SettingQuota
