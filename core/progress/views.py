"""The `/stats` screen, in lines short enough for a phone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.engine.screen import HOME, Button, Look, Media, Screen, act, go, row, rows
from core.engine.text import Text, bold, clip, code, count, dim, join, lines, paragraphs, text
from core.progress import figures
from core.progress.figures import Form, Lean, LevelCheck
from core.progress.report import Report
from core.progress.store import Census
from core.study.scheduling.health import RUN, STABILITY_NEEDED, Tier
from core.study.scheduling.ratings import CONFIDENCE_LABELS

_BLOCKS = "▁▂▃▄▅▆▇█"
_TIER_SQUARES = {Tier.NEW: "⬜", Tier.LEARNED: "🟦", Tier.PROVEN: "🟨", Tier.MASTERED: "🟪"}
_BAR = 10
_MIN_FOR_A_TREND = 3
_LEANS = {
    Lean.OVER: "you are overconfident",
    Lean.UNDER: "you know more than you think",
    Lean.TRUE: "about right",
}


def stats(report: Report) -> Screen:
    streak = report.streak
    game = lines(
        f"Level {report.level.number} {report.level.title} · {report.wisdom:,} Wisdom XP",
        f"🔥 {streak.days}-day streak (best {streak.best})" if streak.best else None,
    )
    body = paragraphs(
        lines(
            join(" · ", (bold("📊 Your progress"), clip(report.label, 60))),
            game if report.game else None,
        ),
        _trend(report.sittings),
        _weeks(report.this_week, report.last_week),
        lines(bold("Last 14 days"), _grid(report.grid[:7]), _grid(report.grid[7:]) + " ← today"),
        _cards(report),
        _calibration(report.checks),
        *report.sections,
    )
    charts = act("Charts", "charts", Look.PRIMARY) if report.sittings else go("Review", "review")
    return Screen(body, rows(*_drills(report), row(charts, HOME)))


def charts(label: str, picture: Media) -> Screen:
    title = join(" · ", (bold("📈 Charts"), label))
    return Screen(title, (row(act("Back", "back"), HOME),), media=(picture,))


def sparkline(values: Sequence[float], least_range: float) -> str:
    """A sparkline scaled to at least `least_range`, so that noise does not look like a trend."""
    spread = max(max(values) - min(values), least_range)
    low = (max(values) + min(values) - spread) / 2
    return "".join(_BLOCKS[round((value - low) / spread * (len(_BLOCKS) - 1))] for value in values)


def tier_bar(tiers: Mapping[Tier, int]) -> str:
    """Ten squares, shared out by largest remainder."""
    shares = {tier: divmod(cards * _BAR, sum(tiers.values())) for tier, cards in tiers.items()}
    spare = _BAR - sum(whole for whole, _ in shares.values())
    lucky = sorted(shares, key=lambda tier: shares[tier][1], reverse=True)[:spare]
    return "".join(
        _TIER_SQUARES[tier] * (shares[tier][0] + (tier in lucky))
        for tier in sorted(shares, reverse=True)
    )


def _trend(sittings: Sequence[Form]) -> Text:
    if len(sittings) < _MIN_FOR_A_TREND:
        return dim(f"Too few sittings for a trend yet: {len(sittings)} of {_MIN_FOR_A_TREND}.")
    accuracy = [sitting.accuracy for sitting in sittings]
    times = [sitting.seconds for sitting in sittings if sitting.seconds is not None]
    return lines(
        bold(f"Last {len(sittings)} sittings"),
        text(code(sparkline(accuracy, 0.2)), f" accuracy, last {accuracy[-1]:.0%}"),
        text(code(sparkline(times, 2)), f" answer time, last {times[-1]:.1f}s")
        if len(times) >= _MIN_FOR_A_TREND
        else None,
    )


def _weeks(this: Form | None, last: Form | None) -> Text:
    def said(name: str, week: Form | None) -> str:
        if week is None:
            return f"{name}: no reviews"
        speed = "" if week.seconds is None else f", {week.seconds:.1f}s each"
        return f"{name}: {count(week.answers, 'answer')}, {week.accuracy:.0%} right{speed}"

    return lines(said("Last 7 days", this), said("The 7 before", last)) if this or last else ()


def _grid(days: Sequence[tuple[int, bool]]) -> str:
    return "".join("🟩" if reviews else "🌴" if rested else "⬜" for reviews, rested in days)


def _cards(report: Report) -> Text:
    tiers = report.census.tiers
    if not (cards := sum(tiers.values())):
        return dim("No cards yet.")
    mastered, gained = tiers[Tier.PROVEN] + tiers[Tier.MASTERED], report.newly_mastered
    shares = [
        text(
            f"{_TIER_SQUARES[tier]} {tier.name.title()} {tiers[tier] / cards:.0%}",
            dim(" · ", _caption(tier, report.census)),
        )
        for tier in sorted(tiers, reverse=True)
    ]
    ahead = figures.projected(mastered, gained, cards)
    return lines(
        bold(f"{count(cards, 'card')}, by tier"),
        tier_bar(tiers),
        *shares,
        f"{mastered:,} Proven or Mastered, +{gained:,} this week",
        f"At this pace: {ahead:,} in 30 days" if ahead > mastered else None,
    )


def _caption(tier: Tier, census: Census) -> str:
    if tier in STABILITY_NEEDED:
        return f"lasts {STABILITY_NEEDED[tier]}+ days"
    if tier is Tier.LEARNED:
        return f"{RUN} right in a row"
    if census.unseen is None:
        return "not yet Learned"
    return f"{census.tiers[tier] - census.unseen:,} begun, {census.unseen:,} unseen"


def _calibration(checks: Sequence[LevelCheck]) -> Text:
    if (score := figures.calibration(checks)) is None:
        seen, needed = sum(check.reviews for check in checks), figures.MIN_FOR_CALIBRATION
        return dim(
            f"Too little data for calibration: {seen} of {needed} rated cards have come back."
        )
    return lines(
        bold(f"Calibration {score:.0%}"),
        *(
            f"“{CONFIDENCE_LABELS[check.level]}”: {_LEANS[check.lean]} "
            f"({check.actual:.0%} right next time, {check.predicted:.0%} expected)"
            for check in checks
            if check.lean
        ),
    )


def _drills(report: Report) -> list[tuple[Button, ...]]:
    census = report.census
    troubles = (
        ("gaps", count(census.gaps, "gap"), census.gaps),
        ("misconceptions", count(census.misconceptions, "misconception"), census.misconceptions),
        ("leeches", count(census.leeches, "leech", "leeches"), census.leeches),
    )
    return [
        row(go(f"Drill {label}", "review", replace(report.selection, mark=mark).args))
        for mark, label, cards in troubles
        if cards
    ]
