"""The feed as an activity."""

from dataclasses import replace

from core.dialogs.waiting import failed, retry
from core.engine.activity import Activity, Advance, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import (
    Input,
    JobDone,
    JobFailed,
    JobProgress,
    Pressed,
    Resumed,
    Stopped,
    Typed,
)
from core.engine.screen import HOME, Go, Screen, go, row, rows
from core.engine.text import bold, clip, lines, plain, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.feed import jobs
from core.feed.exercises.playing import conclude, play
from core.feed.lessons import Beat
from core.feed.placement import Placement, fall_back
from core.feed.revising import revised
from core.feed.running import answer_quiz, begin, finish, onward, past_item, with_placements
from core.feed.sources.choosing import PAST_LIMITS, OfReading, Source, find_source
from core.feed.sources.material import Exhausted, Material, Unread
from core.feed.states import (
    Answered,
    Checking,
    Choosing,
    Closed,
    FellShort,
    ModelMarking,
    Preparing,
    Refreshing,
    Revealed,
    Running,
    SelfMarking,
    Showing,
    State,
    Summary,
    Working,
)
from core.feed.views import PICK, synthesis_question, view
from core.study.model.token_caps import has_model
from core.study.people.learners import learner_of
from core.study.reflection.journal import Occasion, write_entry
from core.study.reflection.prompts import Prompt

_PLACING = (jobs.PLACE_BY_RULES.name, jobs.PLACE_BY_MODEL.name)


class Feed(Activity[State]):
    """One run."""

    kind = "feed"
    states = State

    def view(self, state: State) -> Screen:
        return view(state)

    def title(self, state: State) -> str:
        return (
            ""
            if isinstance(state, Choosing | Summary | Closed)
            else phrase("feed", context="activity")
        )

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state:
            case Summary() | Closed():
                return Stay(state)
            case Choosing():
                return _choose(state, given, turn)
            case Preparing():
                return _prepare(state, given, turn)
        match given:
            case JobDone(job) | JobFailed(job) if job in _PLACING:
                return Stay(
                    replace(state, run=with_placements(state.run, _placed(state, given), turn))
                )
            case Stopped() | Pressed("end"):
                return Advance(_stopped(state, turn))
            case Resumed() if isinstance(state, Showing | Revealed | Answered):
                return _resumed(state, turn)
        match state:
            case Checking() | Refreshing():
                return _check(state, given, turn)
            case Showing() | Revealed() | Answered():
                return _item(state, given, turn)
            case _:
                return play(state, given, turn)


FEED = Feed()


def opening(source: Source, turn: Turn, *, by_model: bool = True) -> State | Screen:
    """A run's first state, or a screen that says why there can be none."""
    match gathered := source.gather(turn):
        case Material():
            return begin(source, gathered, turn)
        case Unread(chapter_id, title):
            assert isinstance(source, OfReading)
            by_model = by_model and has_model(turn)
            job = jobs.OUTLINE_BY_MODEL if by_model else jobs.OUTLINE_BY_RULES
            turn.start(job, jobs.Errand(chapter_id, source.reading.language))
            return Preparing(source.args, title, by_model)
        case Exhausted(reason, limited):
            more = (
                row(go(tr("Keep going"), "feed", f"{source.key} {PAST_LIMITS}"))
                if limited
                else None
            )
            elsewhere = row(go(tr("Switch source"), "feed", PICK), HOME)
            return Screen(lines(bold(clip(source.title, 80)), reason), rows(more, elsewhere))


def _choose(state: Choosing, given: Input, turn: Turn) -> Move[State]:
    match given:
        case Pressed("page", page):
            return Advance(replace(state, page=int(page)))
        case Typed(name):
            return Leave(state, Go("feed", find_source(name, turn).args))
    return Stay(state)


def _prepare(state: Preparing, given: Input, turn: Turn) -> Move[State]:
    match given:
        case JobDone():
            remark = jobs.OUTLINE_BY_RULES.result(given).remark
            if remark:
                turn.note(remark)
            return _reopened(state, turn, by_model=state.by_model and not remark)
        case JobProgress(_, note):
            return Stay(replace(state, note=note))
        case Pressed("rules"):
            turn.abandon()
            return _reopened(state, turn, by_model=False)
        case JobFailed(_, reason):
            again = retry(Go("feed", state.args)).renamed_from("Try again")
            return Leave(Closed(), failed(tr("The run could not start"), reason, again=again))
        case Stopped() | Pressed("end"):
            turn.abandon()
            return Leave(Closed(), Go("start"))
    return Stay(state)


def _reopened(state: Preparing, turn: Turn, *, by_model: bool) -> Move[State]:
    try:
        source = find_source(state.args, turn)
    except Refusal as refusal:  # it was deleted meanwhile
        return Leave(Closed(), Screen(text(str(refusal)), (row(HOME),)))
    opened = opening(source, turn, by_model=by_model)
    return Leave(Closed(), opened) if isinstance(opened, Screen) else Advance(opened)


def _placed(state: Running, given: JobDone | JobFailed) -> tuple[Placement, ...]:
    if isinstance(given, JobFailed):
        return fall_back(state.run.brief)
    return jobs.PLACE_BY_RULES.result(given).placements


def _stopped(state: Running, turn: Turn) -> Summary:
    """End the run early. A failed attempt is still rated, and an answered quiz counts as done."""
    run = state.run
    if isinstance(state, Working | ModelMarking | SelfMarking | FellShort) and state.board.attempts:
        run = conclude(run, state.board, (), turn).run
    return finish(replace(run, done=run.done + isinstance(state, Answered)), turn)


def _resumed(state: Showing | Revealed | Answered, turn: Turn) -> Move[State]:
    """Carry on, with whatever concepts were corrected or dropped meanwhile."""
    if (run := revised(state.run, turn)) is state.run:
        return Stay(state)
    if run.brief.items[run.done : run.done + 1] == (state.run.item,):
        return Advance(replace(state, run=run))
    return Advance(onward(run, turn))


def _check(state: Checking | Refreshing, given: Input, turn: Turn) -> Move[State]:
    run, probes, at = state.run, state.probes, state.at
    match given:
        case Pressed("skip"):
            return Advance(onward(run, turn))
        case Pressed("pick", option) if int(option) == probes[at].quiz.key:
            turn.note(tr("✅ You know that one."))
        case Pressed("pick" | "unsure"):
            return Advance(Refreshing(run, probes, at))
        case Pressed("next"):
            pass
        case _:
            return Stay(state)
    return Advance(Checking(run, probes, at + 1) if probes[at + 1 :] else onward(run, turn))


def _item(state: Showing | Revealed | Answered, given: Input, turn: Turn) -> Move[State]:
    run = state.run
    match given:
        case Pressed("next"):
            return Advance(past_item(run, turn))
        case Pressed("reveal"):
            return Advance(Revealed(run))
        case Pressed("pick", option):
            return Advance(answer_quiz(run, int(option) == run.lesson.quiz.key, turn))
        case Pressed("knew" | "unsure" as verdict):
            answered = answer_quiz(run, verdict == "knew", turn)
            seen = isinstance(state, Revealed)  # the answer has been on the screen already
            return Advance(past_item(answered.run, turn) if seen else answered)
        case Typed(entry) if run.item.beat is Beat.SYNTHESIS:
            prompt = Prompt(plain(synthesis_question(run)))
            write_entry(turn, learner_of(turn), Occasion.FEED, prompt, entry)
            return Advance(Revealed(run))
    return Stay(state)
