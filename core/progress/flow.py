"""`/stats` and its charts."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from core.dialogs.waiting import Lookup, not_loaded, working
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Move, Stay
from core.engine.gateway import Argument
from core.engine.inputs import Input, JobDone, JobFailed, Pressed
from core.engine.registry import Feature
from core.engine.screen import Go, Media, MediaKind, Screen, go
from core.engine.store import MEDIA
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Job, Lane, Workbench
from core.progress import views
from core.progress.report import ChartData, Report, chart_data, report
from core.progress.store import PROGRESS
from core.study.cards.selection import Selection
from core.study.cards.store import select, suggest_decks
from core.study.hooks import HOME_BUTTONS

# Up to this many cards and reviews are summed within the turn. More would hold up other learners.
WITHIN_A_TURN = 3_000

GATHER = Job("stats", Lane.QUICK, Selection, Report)
DRAW = Job("charts", Lane.QUICK, Selection, Media)


@dataclass(frozen=True, slots=True)
class Gathering:
    """A long history is being summed."""


@dataclass(frozen=True, slots=True)
class Failed:
    """The figures could not be computed. Only an earlier release stored this phase."""

    reason: str


@dataclass(frozen=True, slots=True)
class Drawing:
    """The picture is being drawn."""

    report: Report


@dataclass(frozen=True, slots=True)
class Drawn:
    """The picture is showing."""

    report: Report
    picture: Media


State = Gathering | Failed | Report | Drawing | Drawn


class Stats(Activity[State]):
    """The figures, and the picture behind "Charts"."""

    kind = "stats"
    states = State

    def view(self, state: State) -> Screen:
        match state:
            case Gathering():
                return working(tr("Adding up your reviews"))
            case Failed(reason):
                return not_loaded(reason, Go("stats"))
            case Report():
                return views.stats(state)
            case Drawing():
                return working(tr("Drawing your charts"))
            case Drawn(shown, picture):
                return views.charts(shown.label, picture)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case Gathering(), _:
                return _REPORT.step(given, turn)
            case Report() as shown, Pressed("charts"):
                turn.start(DRAW, shown.selection)
                return Advance(Drawing(shown))
            case Drawing(shown), JobDone() as done:
                return Advance(Drawn(shown, DRAW.result(done)))
            case Drawing(shown), JobFailed():
                turn.note(tr("⚠️ I could not draw the charts just now. Your figures are below."))
                return Advance(shown)
            case Drawn(shown), Pressed("back"):
                return Advance(shown)
        return Stay(state)


def _is_long(turn: Turn) -> bool:
    return turn.use(PROGRESS).exceeds(turn.learner_id, WITHIN_A_TURN)


STATS = Stats()
_REPORT = Lookup(GATHER, report, _is_long, Gathering(), Go("stats"))


def _stats(args: str, turn: Turn) -> Destination:
    return STATS.begin(_REPORT.ask(Selection(select(args, turn).deck_id), turn))


def feature(paint: Callable[[ChartData], Awaitable[bytes]]) -> Feature:
    """The parts of `/stats`. `paint` draws the charts as a PNG."""

    async def draw(selection: Selection, bench: Workbench) -> Media:
        picture = await paint(await bench.read(lambda turn: chart_data(selection, turn)))
        digest = await bench.write(
            lambda turn: turn.use(MEDIA).put_made(picture, turn.learner_id, turn.now)
        )
        return Media(digest, MediaKind.PICTURE, "charts.png")

    deck = Argument("deck", phrase("One deck, or all of them"), suggested=True)
    return (
        STATS,
        _REPORT.runner,
        DRAW.run_by(draw),
        CommandSpec(
            "stats", _stats, phrase("Your progress, and charts"), (deck,), suggest=suggest_decks
        ),
        HOME_BUTTONS.add(go(phrase("Stats"), "stats")),
    )
