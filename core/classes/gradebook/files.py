"""The gradebook as the rows of a spreadsheet, and as the figures of a chart."""

from dataclasses import dataclass

from core.classes.gradebook.report import Record, Sheet
from core.classes.wording import worded
from core.classes.work import Kind, Progress, Status
from core.study.people.exams import Result

CHARTED_WORK = 8

TOTALS = (
    *("name", "agreed", "account", "work_done", "work_behind", "done_late"),
    *("cards_reviewed", "reviews", "predicted_recall", "predicted_recall_next_week"),
    *("rounds_played", "round_answers", "round_answers_right"),
    *("exam_points", "exam_points_possible", "exam_points_self_marked", "exam_answers_to_mark"),
    *("check_points", "check_points_possible", "check_points_self_marked"),
)


@dataclass(frozen=True, slots=True)
class Chart:
    """How many members stand how with each of the latest works, and each member's recall."""

    works: tuple[tuple[str, dict[Status, int]], ...]
    recall: tuple[float, ...]
    recall_ahead: tuple[float, ...]


def chart_of(sheet: Sheet) -> Chart:
    works = [(worded(work.title), dict(sheet.tally(at))) for at, work in enumerate(sheet.works)]
    totals = [record.totals for record in sheet.records if record.totals]
    return Chart(
        tuple(works[-CHARTED_WORK:]),
        tuple(one.recall for one in totals if one.recall is not None),
        tuple(one.recall_ahead for one in totals if one.recall_ahead is not None),
    )


def table_of(sheet: Sheet) -> list[list[str]]:
    """The headings, and a row for each member. Work that shares a title is numbered."""
    headings = list(TOTALS)
    for work in sheet.works:
        title, number = work.title, 1
        while title in headings:
            title = f"{work.title} ({(number := number + 1)})"
        headings.append(title)
    rows = map(_row, sheet.records)
    return [headings, *(row + [""] * (len(headings) - len(row)) for row in rows)]


def _row(record: Record) -> list[str]:
    if (totals := record.totals) is None:
        return [record.name, "no"]
    chapters = (one.result for one in record.progress if one.work.kind is Kind.CHAPTERS)
    exams, checks = record.exams, sum(filter(None, chapters), Result())
    late = "; ".join(one.work.title for one in record.progress if one.status is Status.LATE)
    recall = (
        "" if share is None else f"{share:.0%}" for share in (totals.recall, totals.recall_ahead)
    )
    return [
        *(record.name, "yes", record.account, str(record.done), str(len(record.behind)), late),
        *(str(totals.cards), str(totals.reviews), *recall),
        *map(str, totals.rounds),
        *(f"{n:g}" for n in (exams.points, exams.out_of, exams.self_marked, exams.unchecked)),
        *(f"{n:g}" for n in (checks.points, checks.out_of, checks.self_marked)),
        *map(_cell, record.progress),
    ]


def _cell(progress: Progress) -> str:
    """An exam's score, or how much of an assignment is done. Only all of it is 100%."""
    if progress.work.kind is Kind.EXAM:
        result = progress.result
        return f"{result.points / result.out_of:.0%}" if result and result.out_of else ""
    if progress.status is Status.EXCUSED:
        return ""
    return f"{100 * progress.done // progress.work.size}%"
