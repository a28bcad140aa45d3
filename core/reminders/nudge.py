"""The journal reminder: a question after a day of study, which can be answered directly."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import TypeAlias

from core.engine.activity import Activity, Advance, Decline, Leave, Move, Stay
from core.engine.events import Place, Sender
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import HOME, Address, Ask, Go, Look, Screen, act, row
from core.engine.store import CONVERSATIONS, Focus
from core.engine.text import bold, clip, dim, lines, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.reminders.choices import Kind
from core.reminders.history import HISTORY
from core.reminders.messages import Brief, day_text, footer
from core.reminders.timing import SPACING
from core.study.people.learners import Learner, Preference, learner_of
from core.study.reflection.journal import FOR_ENTRY, REFLECTIONS, Occasion, draw_prompt, write_entry
from core.study.reflection.prompts import Prompt

TIMES_A_WEEK = 2
LISTENS_FOR = timedelta(hours=16)  # after which typed text is more likely meant for something else

_HEADING = phrase("📓 A minute for your journal")
_ASK = Ask(phrase("Write"), long=True)


@dataclass(frozen=True, slots=True)
class Invited:
    """The question as it arrives. It takes typed text only if no other question was open."""

    prompt: Prompt
    at: datetime
    listening: bool
    game: bool = True


@dataclass(frozen=True, slots=True)
class Writing:
    """The learner has asked to write, and will then go back to what they `interrupted`."""

    prompt: Prompt
    interrupted: bool


@dataclass(frozen=True, slots=True)
class Closed:
    """The entry was written or skipped."""


Nudging: TypeAlias = Invited | Writing | Closed


class Nudge(Activity[Nudging]):
    """One question for the journal."""

    kind = "nudge"
    states = Nudging

    def view(self, state: Nudging) -> Screen:
        match state:
            case Invited(prompt, _, listening):
                other = tr("Until then, what you type goes to what is open.")
                advice = lines(_how_to_write(state), None if listening else other)
                controls = (row(act(tr("Write"), "write", Look.PRIMARY)), footer(Kind.JOURNAL))
                body = paragraphs(bold(_HEADING), prompt.question, dim(advice))
                return Screen(body, controls, _ASK if listening else None)
            case Writing(prompt):
                body = paragraphs(bold(_HEADING), prompt.question, dim(tr("Type your answer.")))
                return Screen(body, (row(act(tr("Not now"), "skip")),), _ASK)
            case Closed():
                return Screen(
                    paragraphs(bold(_HEADING), tr("That question is closed.")), (row(HOME),)
                )

    def step(self, state: Nudging, given: Input, turn: Turn) -> Move[Nudging]:
        match state, given:
            case Invited(prompt, _, listening), Pressed("write"):
                return Advance(Writing(prompt, interrupted=not listening))
            case Invited(at=at), Typed(_, forwarded) if forwarded or turn.now - at > LISTENS_FOR:
                return Decline()
            case Invited(prompt) | Writing(prompt), Typed(entry):
                write_entry(turn, learner_of(turn), Occasion.NUDGE, prompt, entry)
                return Leave(Closed(), _onward(state, turn))
            case Writing(), Pressed("skip"):
                return Leave(Closed(), _onward(state, turn))
        return Stay(state)


NUDGE = Nudge()


def _how_to_write(state: Invited) -> str:
    if state.listening and state.game:
        return tr("Type a line or two for {xp} Wisdom XP.", xp=FOR_ENTRY.xp)
    if state.listening:
        return tr("Type a line or two.")
    if state.game:
        return tr("Tap Write, then type a line or two for {xp} Wisdom XP.", xp=FOR_ENTRY.xp)
    return tr("Tap Write, then type a line or two.")


@dataclass(frozen=True, slots=True)
class _Nudged:
    days: tuple[date, ...] = ()
    tactic_of: datetime | None = None  # when the tactic that was last asked after was written


_NUDGED = Preference("journal nudges sent", _Nudged())


def compose(brief: Brief, turn: Turn) -> Screen | None:
    learner, nudged = brief.learner, _NUDGED.get(turn)
    day = learner.today(brief.call.planned)
    entry = turn.use(REFLECTIONS).entry(learner.id)
    if entry and entry.day >= day:
        return None
    earlier = turn.activities.find(NUDGE, NUDGE.kind, learner.id) if brief.call.snoozed else None
    if earlier and not isinstance(earlier.state, Closed):
        return _launch(earlier.state.prompt, brief, turn)
    this_week = [sent for sent in nudged.days if (day - sent).days < 7]
    studied = turn.use(HISTORY).last_day(learner.id, day) == day
    if not studied or day in this_week or len(this_week) >= TIMES_A_WEEK:
        return None
    prompt, tactic_of = _question(turn, learner, nudged.tactic_of)
    _NUDGED.set(turn, _Nudged((*this_week, day), tactic_of))
    return _launch(prompt, brief, turn)


def _question(
    turn: Turn, learner: Learner, asked_after: datetime | None
) -> tuple[Prompt, datetime | None]:
    """A follow-up on a tactic not yet asked about, or else a new prompt; and that tactic's time."""
    tactic = turn.use(REFLECTIONS).entry(learner.id, tactic=True)
    if tactic is None or tactic.at == asked_after:
        return draw_prompt(turn, learner), asked_after
    when = day_text(tactic.day, learner.today(turn.now))
    question = tr(
        "You wrote this down ({when}): “{entry}” How did it go?",
        when=when,
        entry=clip(tactic.entry, 300),
    )
    return Prompt(question), tactic.at


def _launch(prompt: Prompt, brief: Brief, turn: Turn) -> Screen:
    conversations = turn.use(CONVERSATIONS)
    _, focus = conversations.identify(Sender(brief.account), "", turn.now)
    invited = Invited(prompt, turn.now, not _is_occupied(focus, turn), brief.learner.settings.game)
    screen = turn.launch(NUDGE.begin(invited, NUDGE.kind), Place.private(brief.account))
    if invited.listening:
        conversations.set_focus(replace(focus, shown=screen.address))
    return screen


def _is_occupied(focus: Focus, turn: Turn) -> bool:
    """Whether typed text belongs to another activity: an unfinished one, or a recent question."""
    if not isinstance(focus.shown, Address):
        return False
    live = turn.activities.load(focus.shown.activity, lock=False)
    if live is None or live.activity is NUDGE:
        return False
    return bool(live.saved.title or (live.view().ask and turn.now - live.saved.touched < SPACING))


def _onward(state: Nudging, turn: Turn) -> Go:
    interrupted = isinstance(state, Writing) and state.interrupted
    return Go("resume" if interrupted and turn.activities.unfinished(turn.learner_id) else "start")
