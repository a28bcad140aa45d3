"""The `/stats` screen, in lines short enough for a phone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.engine.screen import HOME, Button, Look, Media, Screen, act, go, row, rows
from core.engine.text import Text, bold, clip, code, dim, join, lines, paragraphs, rich, text
from core.engine.wording import format_number, phrase, tr, tr_n
from core.progress import figures
from core.progress.figures import Form, Lean, LevelCheck
from core.progress.report import Report
from core.progress.store import Census
from core.study.game.streak import streak_label
from core.study.scheduling.health import RUN, STABILITY_NEEDED, Tier
from core.study.scheduling.health_labels import TIER_NAMES
from core.study.scheduling.ratings import CONFIDENCE_LABELS

_BLOCKS = "▁▂▃▄▅▆▇█"
_TIER_SQUARES = {Tier.NEW: "⬜", Tier.LEARNED: "🟦", Tier.PROVEN: "🟨", Tier.MASTERED: "🟪"}
_BAR = 10
_MIN_FOR_A_TREND = 3
_LEANS = {
    Lean.OVER: phrase("you are overconfident"),
    Lean.UNDER: phrase("you know more than you think"),
    Lean.TRUE: phrase("about right"),
}


def stats(report: Report) -> Screen:
    streak, best = report.streak, tr("best {best}", best=report.streak.best)
    game = lines(
        tr(
            "Level {number} {title} · {wisdom:,} Wisdom XP",
            number=report.level.number,
            title=report.level.title,
            wisdom=report.wisdom,
        ),
        f"{streak_label(streak.days)} ({best})" if streak.best else None,
    )
    body = paragraphs(
        lines(
            join(" · ", (bold(tr("📊 Your progress")), clip(report.label, 60))),
            game if report.game else None,
        ),
        _trend(report.sittings),
        _weeks(report.this_week, report.last_week),
        lines(
            bold(tr("Last 14 days")),
            _grid(report.grid[:7]),
            _grid(report.grid[7:]) + " " + tr("← today"),
        ),
        _cards(report),
        _calibration(report.checks),
        *report.sections,
    )
    charts = (
        act(tr("Charts"), "charts", Look.PRIMARY) if report.sittings else go(tr("Review"), "review")
    )
    return Screen(body, rows(*_drills(report), row(charts, HOME)))


def charts(label: str, picture: Media) -> Screen:
    title = join(" · ", (bold(tr("📈 Charts")), label))
    return Screen(title, (row(act(tr("Back"), "back"), HOME),), media=(picture,))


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
        return dim(
            tr(
                "Too few sittings for a trend yet: {had} of {needed}.",
                had=len(sittings),
                needed=_MIN_FOR_A_TREND,
            )
        )
    accuracy = [sitting.accuracy for sitting in sittings]
    times = [sitting.seconds for sitting in sittings if sitting.seconds is not None]
    return lines(
        bold(tr_n("Last {n} sitting", "Last {n} sittings", len(sittings))),
        rich(
            "{trend} accuracy, last {share:.0%}",
            trend=code(sparkline(accuracy, 0.2)),
            share=accuracy[-1],
        ),
        rich(
            "{trend} answer time, last {seconds:.1f}s",
            trend=code(sparkline(times, 2)),
            seconds=times[-1],
        )
        if len(times) >= _MIN_FOR_A_TREND
        else None,
    )


def _weeks(this: Form | None, last: Form | None) -> Text:
    def said(name: str, week: Form | None) -> str:
        if week is None:
            return f"{name}: " + tr("no reviews")
        said = tr_n(
            "{n} answer, {share:.0%} right",
            "{n} answers, {share:.0%} right",
            week.answers,
            share=week.accuracy,
        )
        if week.seconds is not None:
            said += ", " + tr("{seconds:.1f}s each", seconds=week.seconds)
        return f"{name}: {said}"

    return (
        lines(said(tr("Last 7 days"), this), said(tr("The 7 before"), last)) if this or last else ()
    )


def _grid(days: Sequence[tuple[int, bool]]) -> str:
    return "".join("🟩" if reviews else "🌴" if rested else "⬜" for reviews, rested in days)


def _cards(report: Report) -> Text:
    tiers = report.census.tiers
    if not (cards := sum(tiers.values())):
        return dim(tr("No cards yet."))
    mastered, gained = tiers[Tier.PROVEN] + tiers[Tier.MASTERED], report.newly_mastered
    shares = [
        text(
            f"{_TIER_SQUARES[tier]} {TIER_NAMES[tier]} {format_number(tiers[tier] / cards, '.0%')}",
            dim(" · ", _caption(tier, report.census)),
        )
        for tier in sorted(tiers, reverse=True)
    ]
    ahead = figures.projected(mastered, gained, cards)
    return lines(
        bold(tr_n("{n} card, by tier", "{n} cards, by tier", cards)),
        tier_bar(tiers),
        *shares,
        tr(
            "{mastered:,} Proven or Mastered, +{gained:,} this week",
            mastered=mastered,
            gained=gained,
        ),
        tr("At this pace: {ahead:,} in 30 days", ahead=ahead) if ahead > mastered else None,
    )


def _caption(tier: Tier, census: Census) -> str:
    if tier in STABILITY_NEEDED:
        return tr("lasts {days}+ days", days=STABILITY_NEEDED[tier])
    if tier is Tier.LEARNED:
        return tr("{run} right in a row", run=RUN)
    if census.unseen is None:
        return tr("not yet Learned")
    return tr(
        "{begun:,} begun, {unseen:,} unseen",
        begun=census.tiers[tier] - census.unseen,
        unseen=census.unseen,
    )


def _calibration(checks: Sequence[LevelCheck]) -> Text:
    if (score := figures.calibration(checks)) is None:
        seen, needed = sum(check.reviews for check in checks), figures.MIN_FOR_CALIBRATION
        return dim(
            tr(
                "Too little data for calibration: {seen} of {needed} rated cards have come back.",
                seen=seen,
                needed=needed,
            )
        )
    return lines(
        bold(tr("Calibration {score:.0%}", score=score)),
        *(
            tr(
                "“{rating}”: {lean} ({actual:.0%} right next time, {predicted:.0%} expected)",
                rating=CONFIDENCE_LABELS[check.level],
                lean=_LEANS[check.lean],
                actual=check.actual,
                predicted=check.predicted,
            )
            for check in checks
            if check.lean
        ),
    )


def _drills(report: Report) -> list[tuple[Button, ...]]:
    census = report.census
    troubles = (
        ("gaps", tr_n("Drill {n} gap", "Drill {n} gaps", census.gaps), census.gaps),
        (
            "misconceptions",
            tr_n("Drill {n} misconception", "Drill {n} misconceptions", census.misconceptions),
            census.misconceptions,
        ),
        ("leeches", tr_n("Drill {n} leech", "Drill {n} leeches", census.leeches), census.leeches),
    )
    return [
        row(go(label, "review", replace(report.selection, mark=mark).args))
        for mark, label, cards in troubles
        if cards
    ]
