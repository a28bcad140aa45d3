"""The phases of a sitting. Each holds a copy of the stored sitting, only to draw its screen."""

from dataclasses import dataclass
from typing import TypeAlias

from core.exams.store import Sitting


@dataclass(frozen=True, slots=True)
class Cover:
    """Before the first question. `closes` is a group's deadline, while it lies ahead."""

    sitting: Sitting
    closes: str = ""


@dataclass(frozen=True, slots=True)
class Asking:
    """One question."""

    sitting: Sitting
    position: int


@dataclass(frozen=True, slots=True)
class Overview:
    """What is answered in this part of an exam, before it is locked or submitted."""

    sitting: Sitting


@dataclass(frozen=True, slots=True)
class Paused:
    """Put aside with `/stop`."""

    sitting: Sitting


@dataclass(frozen=True, slots=True)
class Marking:
    """The model is marking the written answers."""

    sitting: Sitting
    note: str = ""


@dataclass(frozen=True, slots=True)
class MarkingFailed:
    """The model gave up, with some answers unmarked."""

    sitting: Sitting
    reason: str


@dataclass(frozen=True, slots=True)
class SelfMarking:
    """A written answer beside its passage."""

    sitting: Sitting
    position: int


@dataclass(frozen=True, slots=True)
class Disputing:
    """A mark that the learner is about to change."""

    sitting: Sitting
    position: int
    missed_only: bool


@dataclass(frozen=True, slots=True)
class Feedback:
    """A quick check's question, just marked."""

    sitting: Sitting
    position: int


@dataclass(frozen=True, slots=True)
class HandedIn:
    """A group's exam is submitted, and its keys wait for the deadline."""

    sitting: Sitting


@dataclass(frozen=True, slots=True)
class Summary:
    """The scores."""

    sitting: Sitting


@dataclass(frozen=True, slots=True)
class InBrief:
    """A page of marked questions."""

    sitting: Sitting
    page: int
    missed_only: bool


@dataclass(frozen=True, slots=True)
class InFull:
    """One marked question."""

    sitting: Sitting
    position: int
    missed_only: bool


Answering: TypeAlias = Cover | Asking | Overview | Paused
Judging: TypeAlias = Marking | MarkingFailed | SelfMarking
Results: TypeAlias = Summary | InBrief | InFull
State: TypeAlias = Answering | Judging | HandedIn | Feedback | Disputing | Results
