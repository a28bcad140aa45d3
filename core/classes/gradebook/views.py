"""The screens of `/gradebook`."""

from core.classes.access import name_of
from core.classes.gradebook.pages import Gap, Gaps, Made, Members, OneMember
from core.classes.gradebook.report import Record
from core.classes.wording import deadline_text, progress_text, titled, to_mark_text
from core.dialogs.paging import page_of, picker
from core.engine.screen import HOME, Ask, Look, MediaKind, Screen, act, go, row, rows
from core.engine.text import Text, bold, clip, dim, join, lines, paragraphs, text
from core.engine.wording import phrase, tr, tr_n
from core.study.options.cards import option_text

BACK = act(phrase("Back"), "members:0")

_MOST_BEHIND = 2  # pieces of work, under a member's name


def members(page: Members) -> Screen:
    totals = (
        tr_n("{n} member", "{n} members", page.students),
        tr_n("{n} behind", "{n} behind", page.behind, context="members"),
        tr_n("{n} not agreed", "{n} not agreed", page.not_agreed) if page.not_agreed else None,
    )
    current = (
        tr("{work}: {done} of {asked} done", work=titled(work), done=done, asked=asked)
        for work, done, asked in page.current
    )
    nobody = tr("Nobody has joined yet. Members send /group in the channel, and press Join.")
    if page.name:
        nobody = tr("No member is called “{name}”.", name=clip(page.name, 40))
    body = paragraphs(
        lines(bold(tr("📒 Gradebook of {group}", group=name_of(page.group))), join(" · ", totals)),
        lines(*current) or dim(tr("Nothing is set yet. /assign sets work.")),
        *map(_line, page.records),
        None if page.records else nobody,
    )
    shown = (record for record in page.records if record.totals)
    assign = go(tr("Assign"), "assign", f"class:{page.group.id}")
    return picker(
        body,
        (act(_name(record), f"member:{record.learner_id}") for record in shown),
        page.paging,
        row(act(tr("What they don't know"), "gaps", Look.PRIMARY)),
        row(act(tr("Chart"), "chart"), act("CSV", "csv"), BACK if page.name else assign),
        ask=Ask(tr("Find a name")),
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
        tr_n(
            "{n} card studied, in {reviews}",
            "{n} cards studied, in {reviews}",
            totals.cards,
            reviews=tr_n("{n} review", "{n} reviews", totals.reviews),
        ),
        tr(
            "Predicted recall of those: {recall:.0%} today, {recall_ahead:.0%} in a week",
            recall=totals.recall,
            recall_ahead=totals.recall_ahead,
        )
        if totals.cards
        else None,
        tr_n(
            "{n} round: {right} of {answers} right",
            "{n} rounds: {right} of {answers} right",
            played,
            right=right,
            answers=answers,
        )
        if played
        else tr("No rounds played"),
    )
    return Screen(paragraphs(summary, *works, paging.label), rows(paging.buttons, row(BACK)))


def gaps(page: Gaps) -> Screen:
    heading = bold(tr("🔍 What the class does not know"))
    if not page.gaps:
        nothing = tr(
            "Nothing so far. Cards that members miss, or are about to forget, gather here."
        )
        return Screen(paragraphs(heading, nothing), (row(BACK),))
    rule = dim(tr("Weak means confidently wrong, or under 70% likely to recall it in a week."))
    body = paragraphs(heading, *(_gap(*found) for found in enumerate(page.gaps, 1)), rule)
    return Screen(body, (row(act(tr("Start a round on these"), "round", Look.PRIMARY)), row(BACK)))


def made(page: Made) -> Screen:
    about = (
        tr("A row for each member, and a column for each piece of work.")
        if page.file.kind is MediaKind.FILE
        else tr("How the members stand with the latest work, and how much they will recall.")
    )
    body = lines(bold(tr("📒 Gradebook of {group}", group=name_of(page.group))), about)
    return Screen(body, (row(BACK, HOME),), media=(page.file,))


def _line(record: Record) -> Text:
    if (totals := record.totals) is None:
        return text(bold(_name(record)), dim(" · ", tr("has not agreed")))
    lagging, rounds = record.behind[::-1], totals.rounds
    more = len(lagging) - _MOST_BEHIND
    figures = (
        tr("Work {done} of {asked}", done=record.done, asked=record.asked)
        if record.asked
        else None,
        tr("Rounds {share:.0%}", share=rounds.right / rounds.answers) if rounds.answers else None,
        tr("Exams {share}", share=record.exams.percent) if record.exams.out_of else None,
        to_mark_text(record.exams),
        tr_n(
            "Recall {share:.0%} of {n} card",
            "Recall {share:.0%} of {n} cards",
            totals.cards,
            share=totals.recall,
        )
        if totals.cards
        else tr("No cards studied"),
    )
    return lines(
        bold(_name(record)),
        *(text(f"{titled(one.work)}: ", progress_text(one)) for one in lagging[:_MOST_BEHIND]),
        tr_n("Behind on {n} more", "Behind on {n} more", more) if more > 0 else None,
        dim(join(" · ", figures)),
    )


def _gap(number: int, gap: Gap) -> Text:
    card = gap.card
    front = clip(card.content.front.plain, 70) or tr("(a picture or sound)")
    remarks = (
        tr("Weak for {weak} of {studied}", weak=card.weak, studied=card.studied),
        tr_n("{n} confidently wrong", "{n} confidently wrong", card.misconceived, context="members")
        if card.misconceived
        else None,
        *(
            tr_n("{n} said “{answer}”", "{n} said “{answer}”", times, answer=clip(said, 40))
            for said, times in gap.wrong_answers
        ),
    )
    key = bold(clip(option_text(card.content), 70))
    return lines(text(f"{number}. ", join(" → ", (front, key))), dim(join(" · ", remarks)))


def _name(record: Record) -> str:
    return clip(record.name, 40) or tr("A member")
