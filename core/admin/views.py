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
from core.engine.text import Text, bold, clip, code, count, dim, lines, paragraphs, text

_OVERVIEW = go("Overview", "admin")
_BACK = row(act("Back", f"page:{Page.OVERVIEW}"), HOME)
_ACCESS = {Access.USUAL: "as usual", Access.ADMITTED: "admitted", Access.BLOCKED: "blocked"}
_UNITS = {Quota.DISK: "MB of disk", Quota.TOKENS: "tokens a day"}


def view(state: State) -> Screen:
    match state:
        case Measuring():
            return working("Adding up")
        case Reading(report, Page.LEARNERS, number):
            return _uses("Learners", report.learners, report.learner_count, number)
        case Reading(report, Page.GROUPS, number):
            return _uses("Groups", report.groups, report.group_count, number)
        case Reading(report, Page.RULES, number):
            return _rules(report.rules, number)
        case Reading(report):
            return _overview(report)
        case Ruling():
            return _ruling(state)
        case SettingQuota(ruling, quota):
            about = text(f"How many {_UNITS[quota]} for ", _named(ruling), "?")
            usual, back = [act("The usual", "usual")], act("Back", "back")
            return setting_screen("Quota", _quota(ruling, quota), about, usual, back, typed=True)


def _overview(report: Report) -> Screen:
    cap = f"of {report.month_cap:,}" if report.month_cap is not None else "(no model is set)"
    body = paragraphs(
        bold("🛠 Admin"),
        lines(
            f"{count(report.learner_count, 'learner')} · {count(report.group_count, 'group')}",
            f"Disk: about {size_of(report.size)}",
            f"Tokens this month: {report.tokens:,} {cap}",
            "Open to listed accounts and groups only" if report.private else "Open to everyone",
        ),
        lines(*(text("⚠️ ", dim(f"{a.at:%d %b}: "), a.sentence) for a in report.alerts)),
        dim(
            "To admit, block or set a quota, pick from a list, or send ", code("/admin telegram:ID")
        ),
    )
    pages = (act(page.title(), f"page:{page}") for page in Page if page is not Page.OVERVIEW)
    return Screen(body, (row(*pages), row(HOME)))


def _uses(title: str, uses: Sequence[Use], total: int, page: int) -> Screen:
    shown, paging = page_of(uses, page)
    cut = f"The top {MOST_LISTED} by disk and by tokens, of {total:,}." if len(uses) < total else ""
    body = paragraphs(
        text(bold(title), dim(" · disk, and tokens this month")),
        *(
            lines(
                text(bold(clip(use.name, 30)), " " if use.name else "", code(use.subject)),
                f"{size_of(use.size)} · {count(use.tokens, 'token')}",
            )
            for use in shown
        ),
        dim(cut) if uses else "None yet.",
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
        bold("Rules"),
        lines(*(text(code(rule.subject), f" {_summary(rule)}") for rule in shown))
        or "Nobody has been admitted, blocked or given a quota here.",
        dim(f"These are the latest {MOST_RULES}.") if len(rules) == MOST_RULES else None,
    )
    options = tuple(go(rule.subject, "admin", rule.subject) for rule in rules)
    return _listing(body, options, paging)


def _summary(rule: Rule) -> str:
    parts = (
        _ACCESS[rule.access] if rule.access is not Access.USUAL else "",
        f"{rule.disk_mb:,} MB" if rule.disk_mb is not None else "",
        f"{rule.tokens:,} tokens a day" if rule.tokens is not None else "",
    )
    return " · ".join(filter(None, parts))


def _ruling(state: Ruling) -> Screen:
    rule = state.rule
    body = paragraphs(
        _named(state),
        lines(
            f"Access: {_ACCESS[rule.access]}",
            f"Disk: {_quota(state, Quota.DISK)}",
            None if state.is_group else f"Tokens a day: {_quota(state, Quota.TOKENS)}",
        ),
    )
    changes = {
        Access.ADMITTED: act("Admit", f"access:{Access.ADMITTED}", Look.GOOD),
        Access.BLOCKED: act("Block", f"access:{Access.BLOCKED}", Look.DANGER),
        Access.USUAL: act("As usual", f"access:{Access.USUAL}"),
    }
    del changes[rule.access]
    tokens = None if state.is_group else act("Token quota", f"quota:{Quota.TOKENS}")
    quotas = row(act("Disk quota", f"quota:{Quota.DISK}"), tokens)
    return Screen(body, (row(*changes.values()), quotas, row(_OVERVIEW, HOME)))


def _named(state: Ruling) -> Text:
    return text(bold(clip(state.name, 40)), " " if state.name else "", code(state.rule.subject))


def _quota(state: Ruling, quota: Quota) -> str:
    own, usual, unit = state.rule.tokens, state.usual_tokens, ""
    if quota is Quota.DISK:
        own, usual, unit = state.rule.disk_mb, state.usual_disk_mb, " MB"
    if own is not None:
        return f"{own:,}{unit}"
    return "no model is set" if usual is None else f"{usual:,}{unit}, as usual"
