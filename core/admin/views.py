"""The screens of `/admin`."""

from collections.abc import Sequence

from core.admin.policy import Access, Rule, size_of
from core.admin.report import MOST_LISTED, MOST_RULES, Report, Use
from core.admin.states import Measuring, Page, Quota, Reading, Ruling, SettingQuota, State
from core.dialogs.paging import Paging, page_of, picker
from core.dialogs.piped import with_released_options
from core.dialogs.settings import setting_screen
from core.dialogs.waiting import working
from core.engine.screen import HOME, MAX_CHOICES, Act, Button, Look, Screen, act, go, row
from core.engine.text import Text, bold, clip, code, dim, lines, paragraphs, rich, text
from core.engine.wording import format_date, format_number, phrase, tr, tr_n

_OVERVIEW = go(phrase("Overview"), "admin")
_BACK = row(act(phrase("Back"), f"page:{Page.OVERVIEW}"), HOME)
_ACCESS = {
    Access.USUAL: phrase("as usual"),
    Access.ADMITTED: phrase("admitted", context="access"),
    Access.BLOCKED: phrase("blocked", context="access"),
}
_PAGES = {
    Page.LEARNERS: phrase("Learners"),
    Page.GROUPS: phrase("Groups"),
    Page.RULES: phrase("Rules"),
}


def view(state: State) -> Screen:
    match state:
        case Measuring():
            return working(tr("Adding up"))
        case Reading(report, Page.LEARNERS, number):
            return _uses(_PAGES[Page.LEARNERS], report.learners, report.learner_count, number)
        case Reading(report, Page.GROUPS, number):
            return _uses(_PAGES[Page.GROUPS], report.groups, report.group_count, number)
        case Reading(report, Page.RULES, number):
            return _rules(report.rules, number)
        case Reading(report):
            return _overview(report)
        case Ruling():
            return _ruling(state)
        case SettingQuota(ruling, quota):
            if quota is Quota.DISK:
                about = rich("How many MB of disk for {who}?", who=_named(ruling))
            else:
                about = rich("How many tokens a day for {who}?", who=_named(ruling))
            usual, back = [act(tr("The usual"), "usual")], act(tr("Back"), "back")
            return setting_screen(
                tr("Quota"), _quota(ruling, quota), about, usual, back, typed=True
            )


def _overview(report: Report) -> Screen:
    tokens = tr("Tokens this month: {used:,} (no model is set)", used=report.tokens)
    if (cap := report.month_cap) is not None:
        tokens = tr("Tokens this month: {used:,} of {cap:,}", used=report.tokens, cap=cap)
    learners = tr_n("{n} learner", "{n} learners", report.learner_count)
    groups = tr_n("{n} group", "{n} groups", report.group_count)
    body = paragraphs(
        bold(tr("🛠 Admin")),
        lines(
            f"{learners} · {groups}",
            tr("Disk: about {size}", size=size_of(report.size)),
            tokens,
            tr("Open to listed accounts and groups only")
            if report.private
            else tr("Open to everyone"),
        ),
        lines(
            *(
                text("⚠️ ", dim(format_date(a.at, short=True), ": "), a.sentence)
                for a in report.alerts
            )
        ),
        dim(
            rich(
                "To admit, block or set a quota, pick from a list, or send {command}",
                command=code("/admin telegram:ID"),
            )
        ),
    )
    pages = (act(label, f"page:{page}") for page, label in _PAGES.items())
    return Screen(body, (row(*pages), row(HOME)))


def _uses(title: str, uses: Sequence[Use], total: int, page: int) -> Screen:
    shown, paging = page_of(uses, page)
    cut = tr("The top {most} by disk and by tokens, of {total:,}.", most=MOST_LISTED, total=total)
    body = paragraphs(
        text(bold(title), dim(" · ", tr("disk, and tokens this month"))),
        *(
            lines(
                text(bold(clip(use.name, 30)), " " if use.name else "", code(use.subject)),
                text(size_of(use.size), " · ", tr_n("{n} token", "{n} tokens", use.tokens)),
            )
            for use in shown
        ),
        dim(cut if len(uses) < total else "") if uses else tr("None yet."),
    )
    options = tuple(go(clip(use.name, 24) or use.subject, "admin", use.subject) for use in uses)
    return _listing(body, options, paging)


def _listing(body: Text, options: Sequence[Button], paging: Paging) -> Screen:
    turns = paging.buttons_to(lambda number: Act(f"turn:{number}"))
    screen = picker(body, paging.cut(options), paging, _BACK, turns=turns)
    return with_released_options(screen, paging, options[:MAX_CHOICES])


def _rules(rules: Sequence[Rule], page: int) -> Screen:
    shown, paging = page_of(rules, page)
    body = paragraphs(
        bold(_PAGES[Page.RULES]),
        lines(*(text(code(rule.subject), f" {_summary(rule)}") for rule in shown))
        or tr("Nobody has been admitted, blocked or given a quota here."),
        dim(tr("These are the latest {most}.", most=MOST_RULES))
        if len(rules) == MOST_RULES
        else None,
    )
    options = tuple(go(rule.subject, "admin", rule.subject) for rule in rules)
    return _listing(body, options, paging)


def _summary(rule: Rule) -> str:
    parts = (
        str(_ACCESS[rule.access]) if rule.access is not Access.USUAL else "",
        tr("{size} MB", size=format_number(rule.disk_mb)) if rule.disk_mb is not None else "",
        tr("{tokens:,} tokens a day", tokens=rule.tokens) if rule.tokens is not None else "",
    )
    return " · ".join(filter(None, parts))


def _ruling(state: Ruling) -> Screen:
    rule = state.rule
    body = paragraphs(
        _named(state),
        lines(
            tr("Access: {access}", access=_ACCESS[rule.access]),
            tr("Disk: {quota}", quota=_quota(state, Quota.DISK)),
            None
            if state.is_group
            else tr("Tokens a day: {quota}", quota=_quota(state, Quota.TOKENS)),
        ),
    )
    changes = {
        Access.ADMITTED: act(tr("Admit"), f"access:{Access.ADMITTED}", Look.GOOD),
        Access.BLOCKED: act(tr("Block"), f"access:{Access.BLOCKED}", Look.DANGER),
        Access.USUAL: act(tr("As usual"), f"access:{Access.USUAL}"),
    }
    del changes[rule.access]
    tokens = None if state.is_group else act(tr("Token quota"), f"quota:{Quota.TOKENS}")
    quotas = row(act(tr("Disk quota"), f"quota:{Quota.DISK}"), tokens)
    return Screen(body, (row(*changes.values()), quotas, row(_OVERVIEW, HOME)))


def _named(state: Ruling) -> Text:
    return text(bold(clip(state.name, 40)), " " if state.name else "", code(state.rule.subject))


def _quota(state: Ruling, quota: Quota) -> str:
    def shown(amount: int) -> str:
        figure = format_number(amount)
        return tr("{size} MB", size=figure) if quota is Quota.DISK else figure

    own, usual = state.rule.tokens, state.usual_tokens
    if quota is Quota.DISK:
        own, usual = state.rule.disk_mb, state.usual_disk_mb
    if own is not None:
        return shown(own)
    return tr("no model is set") if usual is None else tr("{quota}, as usual", quota=shown(usual))
