"""Work, deadlines and progress in words."""

import re
from datetime import datetime

from core.classes.work import Kind, Progress, Status, Work
from core.engine.text import Text, clip, join, rich, rich_n
from core.engine.wording import format_time, phrase, tr, tr_n
from core.study.people.exams import Result
from core.study.time.dates import END_OF_DAY, date_text
from core.study.time.study_days import zone_named

ICONS = {Kind.CARDS: "🃏", Kind.CHAPTERS: "📖", Kind.EXAM: "📝"}
STATUSES = {
    Status.OVERDUE: phrase("⚠️ overdue", context="work"),
    Status.BEHIND: phrase("⚠️ behind", context="work"),
    Status.DUE_SOON: phrase("due soon", context="work"),
    Status.ON_TRACK: phrase("on track", context="work"),
    Status.EXCUSED: phrase("joined after the deadline"),
    Status.LATE: phrase("✅ done late", context="work"),
    Status.DONE: phrase("✅ done", context="work"),
}


def worded(title: str) -> str:
    """Work is named by the English words of `/assign`. This gives them in the reader's language."""
    if found := re.fullmatch(r"(.+) chapter ([0-9]+)", title):
        return tr("{reading} chapter {number}", reading=found[1], number=found[2])
    if found := re.fullmatch(r"(.+) chapters ([-0-9, ]+)", title):
        return tr("{reading} chapters {numbers}", reading=found[1], numbers=found[2])
    return re.sub(r"\blesson ([0-9]+)", lambda n: tr("lesson {number}", number=n[1]), title)


def titled(work: Work) -> str:
    return f"{ICONS[work.kind]} {clip(worded(work.title), 60)}"


def deadline_text(due: datetime, now: datetime, zone: str) -> str:
    """As in "Friday 12 March", with the time unless it is the end of the day."""
    local, today = due.astimezone(zone_named(zone)), now.astimezone(zone_named(zone)).date()
    day = date_text(local.date(), today)
    return day if local.time() == END_OF_DAY else f"{day}, {format_time(local)}"


def amount_text(work: Work) -> str:
    if work.kind is Kind.CARDS:
        return tr_n("{n} card", "{n} cards", work.size)
    return tr_n("{n} chapter", "{n} chapters", work.size)


def to_mark_text(result: Result) -> str:
    return tr_n("{n} to mark", "{n} to mark", result.unchecked) if result.unchecked else ""


def progress_text(progress: Progress) -> Text:
    """As in "4 of 20 cards · behind"."""
    work, result = progress.work, progress.result
    if work.kind is Kind.EXAM:
        amount = (
            join(", ", (_result_text(result), to_mark_text(result)))
            if result
            else rich("Not handed in")
        )
    elif work.kind is Kind.CARDS:
        amount = rich_n(
            "{done:,} of {n} card", "{done:,} of {n} cards", work.size, done=progress.done
        )
    else:
        amount = rich_n(
            "{done:,} of {n} chapter", "{done:,} of {n} chapters", work.size, done=progress.done
        )
    checks = (
        tr("checks {score}", score=_result_text(result))
        if result and work.kind is Kind.CHAPTERS
        else None
    )
    has_no_pace = work.kind is Kind.EXAM and progress.status is Status.ON_TRACK
    return join(" · ", (amount, checks, None if has_no_pace else STATUSES[progress.status]))


def _result_text(result: Result) -> str:
    return (
        tr("{score} (+{points:g} self-marked)", score=result, points=result.self_marked)
        if result.self_marked
        else str(result)
    )
