"""Work, deadlines and progress in words."""

from datetime import datetime

from core.classes.work import Kind, Progress, Status, Work
from core.engine.text import Text, clip, count, join
from core.study.people.exams import Result
from core.study.time.dates import END_OF_DAY, date_text
from core.study.time.study_days import zone_named

ICONS = {Kind.CARDS: "🃏", Kind.CHAPTERS: "📖", Kind.EXAM: "📝"}
STATUSES = {
    Status.OVERDUE: "⚠️ overdue",
    Status.BEHIND: "⚠️ behind",
    Status.DUE_SOON: "due soon",
    Status.ON_TRACK: "on track",
    Status.EXCUSED: "joined after the deadline",
    Status.LATE: "✅ done late",
    Status.DONE: "✅ done",
}


def titled(work: Work) -> str:
    return f"{ICONS[work.kind]} {clip(work.title, 60)}"


def deadline_text(due: datetime, now: datetime, zone: str) -> str:
    """As in "Friday 12 March", with the time unless it is the end of the day."""
    local, today = due.astimezone(zone_named(zone)), now.astimezone(zone_named(zone)).date()
    day = date_text(local.date(), today)
    return day if local.time() == END_OF_DAY else f"{day}, {local:%H:%M}"


def amount_text(work: Work) -> str:
    return count(work.size, "card" if work.kind is Kind.CARDS else "chapter")


def progress_text(progress: Progress) -> Text:
    """As in "4 of 20 cards · behind"."""
    work, result = progress.work, progress.result
    if work.kind is Kind.EXAM:
        amount = _result_text(result) if result else "Not handed in"
        amount += f", {result.unchecked} to mark" if result and result.unchecked else ""
    else:
        amount = f"{progress.done:,} of {amount_text(work)}"
    checks = f"checks {_result_text(result)}" if result and work.kind is Kind.CHAPTERS else None
    has_no_pace = work.kind is Kind.EXAM and progress.status is Status.ON_TRACK
    return join(" · ", (amount, checks, None if has_no_pace else STATUSES[progress.status]))


def _result_text(result: Result) -> str:
    return f"{result} (+{result.self_marked:g} self-marked)" if result.self_marked else str(result)
