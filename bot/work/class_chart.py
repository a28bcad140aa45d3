"""The gradebook's picture: how the members stand with their work, and what they will recall."""

import io

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bot.work.charts import FONT, MAIN, SECOND, STYLE, family_for, say
from core.classes.gradebook.files import Chart
from core.classes.work import Status
from core.engine.text import clip
from core.engine.wording import phrase, tr

_BANDS = (
    (phrase("done", context="band of a chart"), MAIN, (Status.DONE,)),
    (phrase("done late", context="band of a chart"), "#a79ff0", (Status.LATE,)),
    (phrase("on track", context="band of a chart"), SECOND, (Status.ON_TRACK, Status.DUE_SOON)),
    (phrase("behind", context="band of a chart"), "#e8833a", (Status.BEHIND, Status.OVERDUE)),
)


def paint(chart: Chart) -> bytes:
    with rc_context(STYLE):  # type: ignore[arg-type]
        height = 1.2 + 0.55 * max(len(chart.works), 1)
        figure = Figure(figsize=(4.5, height + 2.6), dpi=160, layout="constrained")
        above, below = figure.subplots(2, height_ratios=(height, 2.6))
        _work(chart, above)
        _recall(chart, below)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
    return picture.getvalue()


def _work(chart: Chart, axes: Axes) -> None:
    axes.set_title(tr("Members, by piece of work"))
    if not any(tally for _, tally in chart.works):
        return say(axes, tr("No member has any work yet."))
    places, starts = range(len(chart.works)), [0] * len(chart.works)
    for name, colour, statuses in _BANDS:
        counts = [sum(tally.get(status, 0) for status in statuses) for _, tally in chart.works]
        bars = axes.barh(places, counts, 0.45, left=starts, color=colour, label=str(name))
        labels, ink = [str(n or "") for n in counts], "white" if colour == MAIN else "black"
        axes.bar_label(bars, labels, label_type="center", size=9, color=ink)
        starts = [start + n for start, n in zip(starts, counts, strict=True)]
    for place, (title, _) in enumerate(chart.works):
        family = family_for(title)  # one that no font here can draw is numbered instead
        label = clip(title, 42) if family else f"#{place + 1}"
        axes.text(0, place - 0.3, label, size=10, family=[FONT, family or FONT])
    axes.set_ylim(len(chart.works) - 0.6, -0.7)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=4,
        handlelength=1,
        handletextpad=0.4,
        columnspacing=0.8,
    )
    return None


def _recall(chart: Chart, axes: Axes) -> None:
    axes.set_title(tr("Members, by predicted recall"))
    if not chart.recall:
        return say(axes, tr("Nobody has studied a card yet."))
    lowest = min(int(20 * min(chart.recall_ahead)), 12)
    axes.hist(
        [chart.recall, chart.recall_ahead],
        [step / 20 for step in range(lowest, 21)],
        color=[MAIN, SECOND],
        label=[tr("today"), tr("in a week, with no study")],
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.margins(y=0.4)
    axes.legend(loc="upper left", borderpad=0)
    return None
