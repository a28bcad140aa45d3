"""The screens of `/gradebook`."""

from core.classes.access import name_of
from core.classes.gradebook.pages import Gap, Gaps, Made, Members, OneMember
from core.classes.gradebook.report import Record
from core.classes.wording import deadline_text, progress_text, titled
from core.dialogs.paging import page_of, picker
from core.engine.screen import HOME, Ask, Look, MediaKind, Screen, act, go, row, rows
from core.engine.text import Text, bold, clip, count, dim, join, lines, paragraphs, text
from core.study.options.cards import option_text

BACK = act("Back", "members:0")

_MOST_BEHIND = 2  # pieces of work, under a member's name


def members(page: Members) -> Screen:
    totals = (
        count(page.students, "member"),
        f"{page.behind:,} behind",
        f"{page.not_agreed:,} not agreed" if page.not_agreed else None,
    )
    current = (f"{titled(work)}: {done} of {asked} done" for work, done, asked in page.current)
    nobody = "Nobody has joined yet. Members send /group in the channel, and press Join."
    if page.name:
        nobody = f"No member is called “{clip(page.name, 40)}”."
    body = paragraphs(
        lines(bold(f"📒 Gradebook of {name_of(page.group)}"), join(" · ", totals)),
        lines(*current) or dim("Nothing is set yet. /assign sets work."),
        *map(_line, page.records),
        None if page.records else nobody,
    )
    shown = (record for record in page.records if record.totals)
    assign = go("Assign", "assign", f"class:{page.group.id}")
    return picker(
        body,
        (act(_name(record), f"member:{record.learner_id}") for record in shown),
        page.paging,
        row(act("What they don't know", "gaps", Look.PRIMARY)),
        row(act("Chart", "chart"), act("CSV", "csv"), BACK if page.name else assign),
        ask=Ask("Find a name"),
    )


def one_member(page: OneMember) -> Screen:
    record, totals = page.record, page.record.totals
    if totals is None:
        return Screen(_line(record), (row(BACK),))
    shown, paging = page_of(record.progress[::-1], page.page)
    works = (
        lines(
            text(titled(one.work), dim(f" · {deadline_text(one.due, page.now, page.group.zone)}")),
            progress_text(one),
        )
        for one in shown
    )
    played, answers, right = totals.rounds
    summary = lines(
        bold(f"📒 {_name(record)}"),
        f"{count(totals.cards, 'card')} studied, in {count(totals.reviews, 'review')}",
        f"Predicted recall of those: {totals.recall:.0%} today, {totals.recall_ahead:.0%} in a week"
        if totals.cards
        else None,
        f"{count(played, 'round')}: {right} of {answers} right" if played else "No rounds played",
    )
    return Screen(paragraphs(summary, *works, paging.label), rows(paging.buttons, row(BACK)))


def gaps(page: Gaps) -> Screen:
    heading = bold("🔍 What the class does not know")
    if not page.gaps:
        nothing = "Nothing so far. Cards that members miss, or are about to forget, gather here."
        return Screen(paragraphs(heading, nothing), (row(BACK),))
    rule = dim("Weak means confidently wrong, or under 70% likely to recall it in a week.")
    body = paragraphs(heading, *(_gap(*found) for found in enumerate(page.gaps, 1)), rule)
    return Screen(body, (row(act("Start a round on these", "round", Look.PRIMARY)), row(BACK)))


def made(page: Made) -> Screen:
    about = (
        "A row for each member, and a column for each piece of work."
        if page.file.kind is MediaKind.FILE
        else "How the members stand with the latest work, and how much they will recall."
    )
    body = lines(bold(f"📒 Gradebook of {name_of(page.group)}"), about)
    return Screen(body, (row(BACK, HOME),), media=(page.file,))


def _line(record: Record) -> Text:
    if (totals := record.totals) is None:
        return text(bold(_name(record)), dim(" · has not agreed"))
    lagging, rounds = record.behind[::-1], totals.rounds
    figures = (
        f"Work {record.done} of {record.asked}" if record.asked else None,
        f"Rounds {rounds.right / rounds.answers:.0%}" if rounds.answers else None,
        f"Exams {record.exams.percent}" if record.exams.out_of else None,
        f"{record.exams.unchecked} to mark" if record.exams.unchecked else None,
        f"Recall {totals.recall:.0%} of {count(totals.cards, 'card')}"
        if totals.cards
        else "No cards studied",
    )
    return lines(
        bold(_name(record)),
        *(text(f"{titled(one.work)}: ", progress_text(one)) for one in lagging[:_MOST_BEHIND]),
        f"Behind on {len(lagging) - _MOST_BEHIND} more" if lagging[_MOST_BEHIND:] else None,
        dim(join(" · ", figures)),
    )


def _gap(number: int, gap: Gap) -> Text:
    card = gap.card
    front = clip(card.content.front.plain, 70) or "(a picture or sound)"
    remarks = (
        f"Weak for {card.weak} of {card.studied}",
        f"{card.misconceived} confidently wrong" if card.misconceived else None,
        *(f"{times} said “{clip(said, 40)}”" for said, times in gap.wrong_answers),
    )
    key = bold(clip(option_text(card.content), 70))
    return lines(text(f"{number}. ", join(" → ", (front, key))), dim(join(" · ", remarks)))


def _name(record: Record) -> str:
    return clip(record.name, 40) or "A member"
