"""The picture behind "Charts": four panels, one above the other, sized for a phone."""

import io
from datetime import timedelta
from math import ceil

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import MaxNLocator, PercentFormatter

from core.engine.text import clip
from core.engine.wording import format_number, month_name, tr, tr_n
from core.progress.figures import calibration
from core.progress.report import HEAT_DAYS, ChartData
from core.study.scheduling.ratings import CONFIDENCE_LABELS

INK, FAINT, EMPTY, MAIN, SECOND = "#1f2430", "#6b7280", "#e9ecf1", "#5b4bdb", "#b9bfcc"
FONT = "DejaVu Sans"
STYLE = {
    "font.size": 11,
    "text.color": INK,
    "text.parse_math": False,  # a deck may be called "$5 words$"
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "axes.edgecolor": SECOND,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 10,
}


def paint(data: ChartData) -> bytes:
    with rc_context(STYLE):  # type: ignore[arg-type]
        # 720 by 1280 pixels, which Telegram shows without scaling it down.
        figure = Figure(figsize=(4.5, 8), dpi=160, layout="constrained")
        title = clip(data.label, 22)
        # A name that no font here can draw is left to the message, rather than shown as boxes.
        if title and (family := family_for(title)):
            figure.suptitle(title, family=[FONT, family], size=14)
        panels = figure.subplots(4, height_ratios=(0.5, 1, 1, 1.1))
        for draw, axes in zip((_heat, _forecast, _retention, _calibration), panels, strict=True):
            draw(data, axes)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
    return picture.getvalue()


def _heat(data: ChartData, axes: Axes) -> None:
    first = data.today - timedelta(HEAT_DAYS - 1)
    monday = first - timedelta(first.weekday())
    cells = [[float("nan")] * ((data.today - monday).days // 7 + 1) for _ in range(7)]
    months = {}
    for day in (first + timedelta(offset) for offset in range(HEAT_DAYS)):
        week = (day - monday).days // 7
        cells[day.weekday()][week] = data.reviews.get(day, 0)
        if day.day == 1 and day.month % 2:
            months[week] = month_name(day.month, short=True)
    shades = LinearSegmentedColormap.from_list("heat", ["#c4bdf5", "#33259e"])
    busy = sorted(data.reviews.values()) or [1]
    axes.pcolormesh(
        cells,
        cmap=shades.with_extremes(under=EMPTY),
        vmin=0.5,
        vmax=busy[len(busy) * 9 // 10],  # one marathon should not wash out every other day
        edgecolors="white",
        linewidth=0.4,
    )
    axes.set(yticks=[], xticks=list(months), xticklabels=list(months.values()))
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.set_title(
        tr_n(
            "{n} review in the last year",
            "{n} reviews in the last year",
            sum(data.reviews.values()),
        )
    )


def _forecast(data: ChartData, axes: Axes) -> None:
    axes.set_title(
        tr("{due:,} due in the next {days} days", due=sum(data.forecast), days=len(data.forecast))
    )
    today, *later = data.forecast
    if not any(data.forecast):
        return say(axes, tr("Nothing is scheduled yet."))
    axes.bar(range(len(data.forecast)), data.forecast, color=MAIN)
    if any(later) and today > 3 * max(later):  # a backlog would flatten every other day
        axes.set_ylim(0, ceil(1.5 * max(later)))
        axes.annotate(tr("← {due:,} today", due=today), (0.8, 1.3 * max(later)), size=10)
    axes.set_xticks(
        [0, 7, 14, 21, 28], [tr("today"), *(tr("{weeks} wk", weeks=n) for n in range(1, 5))]
    )
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    return None


def _retention(data: ChartData, axes: Axes) -> None:
    axes.set_title(tr("True retention by month"))
    if not data.retention:
        return say(axes, tr("Too few reviews so far."))
    places = [month.year * 12 + month.month for month, _ in data.retention]
    shares = [share for _, share in data.retention]
    axes.axhline(
        data.target, color=FAINT, linestyle="--", label=tr("target {share:.0%}", share=data.target)
    )
    axes.plot(places, shares, "o-", color=MAIN, label=tr("you", context="line of a chart"))
    every = ceil(len(places) / 6)
    axes.set_xticks(
        places[::every],
        [month_name(month.month, short=True) for month, _ in data.retention][::every],
    )
    axes.set_ylim(max(min(*shares, data.target) - 0.15, 0), 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="lower right", ncols=2, borderpad=0)
    return None


def _calibration(data: ChartData, axes: Axes) -> None:
    score = calibration(data.checks)
    axes.set_title(
        tr("Calibration") if score is None else tr("Calibration {score:.0%}", score=score)
    )
    checks = [check for check in data.checks if check.lean]
    if score is None or not checks:
        return say(axes, tr("Too few rated cards have come back."))
    for shift, colour, name, shares in (
        (-0.2, MAIN, tr("right next time"), [check.actual for check in checks]),
        (0.2, SECOND, tr("expected"), [check.predicted for check in checks]),
    ):
        bars = axes.bar(
            [n + shift for n in range(len(checks))], shares, 0.38, color=colour, label=name
        )
        axes.bar_label(bars, [format_number(share, ".0%") for share in shares], size=10)
    axes.set_xticks(range(len(checks)), [str(CONFIDENCE_LABELS[c.level]) for c in checks], size=10)
    axes.set(xlim=(len(checks) / 2 - 2, len(checks) / 2 + 1), ylim=(0, 1.45), yticks=[])
    axes.spines["left"].set_visible(False)
    axes.legend(loc="upper center", ncols=2, borderpad=0)
    return None


def say(axes: Axes, sentence: str) -> None:
    axes.set_axis_off()
    axes.text(0, 0.6, sentence, color=FAINT)


def family_for(title: str) -> str | None:
    """A font on this machine that has every letter which ours lacks."""
    ours = FT2Font(font_manager.findfont(FONT))
    lacking = [ord(letter) for letter in title if not ours.get_char_index(ord(letter))]
    if not lacking:
        return FONT
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: "Sans" not in font.name):
        # Matplotlib's "Last Resort" font has a box for everything.
        if "Last Resort" not in font.name and all(map(FT2Font(font.fname).get_char_index, lacking)):
            return font.name
    return None
