"""The home screen: the one best next step, and at most five more buttons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from core.engine.screen import Button, Go, Look, Screen, go, grid, row
from core.engine.store import CONVERSATIONS, Saved
from core.engine.text import Text, bold, clip, join, lines, paragraphs, rich, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.study.cards.selection import Selection
from core.study.cards.store import decks_of
from core.study.game.streak import freezes_label, streak_label
from core.study.game.visibility import visible
from core.study.hooks import HOME_BUTTONS, HOME_OFFERS, NextStep, Offer, Rank
from core.study.people.learners import Learner, learner_of, streak_of
from core.study.scheduling.counts import card_counts, next_reviews
from core.study.scheduling.queue import QUEUE, Plan, plan

MORE_BUTTONS = 5
STEPS_SHOWN = 4
FRESH_FOR = timedelta(days=1)  # something left unfinished for longer no longer leads

REVIEW, BATTLE, _MORE = (
    go(phrase("Review"), "review"),
    go(phrase("Battle"), "battle"),
    go(phrase("More…"), "menu"),
)
# The commands whose buttons fill the places that are left, the most wanted first.
_USUAL = ("review", "map", "quests", "add", "battle", "decks", "stats")
_AT_LEISURE = ("map", "quests", "add", "decks", "stats", "import")
# The order in which piped scripts know home's buttons.
RELEASED = (
    *("review", "battle", "hero", "journal", "stats", "add", "decks", "import", "library"),
    *("comprehension", "make", "feed", "settings", "help"),
)


def home(turn: Turn, proposed: Sequence[NextStep]) -> Screen:
    learner = learner_of(turn)
    planned, every = plan(turn, learner, Selection()), everything(turn)
    offers = [offer for make in turn.all(HOME_OFFERS) if (offer := make(turn))]
    left = [one for one in turn.activities.unfinished(learner.id) if one.kind != "review"]
    others = [saved for saved in left if saved.kind != "battle"][:1]  # "Battle" resumes a battle
    waiting, resume = _waiting(turn, learner, planned, offers), partial(_resume, turn=turn)
    steps = [*proposed, *filter(None, [waiting]), *_unfinished(others, turn)]
    steps = sorted(steps, key=lambda step: step.rank)[:STEPS_SHOWN]

    # A line is shown only if there is room for its buttons.
    wanted = [Offer(step.text, (step.button,)) for step in steps]
    leading = sum(step.rank <= Rank.WAITING_CARDS for step in steps[:1])
    wanted[leading:leading] = [one for one in offers if one.buttons and not one.hides_count]
    shown = list(_fitting(wanted, MORE_BUTTONS))
    fillers = [*map(resume, others), *by_command(every, _USUAL if waiting else _AT_LEISURE)]
    buttons = _distinct([*(one for offer in shown for one in offer.buttons), *fillers])
    best, *more = buttons[:MORE_BUTTONS]

    body = paragraphs(
        lines(bold("🏰 Lorebound"), None if waiting else _nothing_waits(turn, planned)),
        *(offer.text for offer in shown[:1]),
        lines(*(offer.text for offer in shown[1:])),
        lines(_streak(turn, learner), *(offer.text for offer in offers if not offer.buttons)),
    )
    rest = [*(replace(button, look=Look.PLAIN) for button in more), _MORE]
    controls = (row(replace(best, look=Look.PRIMARY)), *grid(rest, _width(rest)))
    top = [one for one in (*(o.buttons for o in offers), tuple(map(resume, left[:2]))) if one]
    released = (*(button for one in top[:2] for button in one), *by_command(every, RELEASED))
    return Screen(body, controls, numbered=released)


def everything(turn: Turn) -> tuple[Button, ...]:
    buttons = (
        REVIEW,
        *turn.all(HOME_BUTTONS),
        go(tr("Settings"), "settings"),
        go(tr("Help"), "help"),
    )
    return visible(buttons, learner_of(turn).settings.game)


def by_command(buttons: Sequence[Button], commands: Iterable[str]) -> list[Button]:
    return [button for command in commands for button in buttons if button.action == Go(command)]


def _waiting(
    turn: Turn, learner: Learner, planned: Plan, offers: Sequence[Offer]
) -> NextStep | None:
    instead = next((offer for offer in offers if offer.hides_count and offer.buttons), None)
    if instead:
        return NextStep(Rank.WAITING_CARDS, instead.text, instead.buttons[0])
    if not planned.size:
        return None
    kinds = card_counts(len(planned.due), planned.steps, len(planned.new))
    line = tr_n(
        "🃏 {n} card waiting: {kinds}", "🃏 {n} cards waiting: {kinds}", planned.size, kinds=kinds
    )
    hidden = any(offer.hides_count for offer in offers)
    button = BATTLE if _prefers_battles(turn, learner) else REVIEW
    return NextStep(Rank.WAITING_CARDS, () if hidden else text(line), button)


def _prefers_battles(turn: Turn, learner: Learner) -> bool:
    """As they last chose. Before that, all do but those who come from Anki."""
    if not learner.settings.game:
        return False
    for saved in turn.use(CONVERSATIONS).recent(learner.id, 20, titled=False):
        if saved.kind in ("review", "battle"):
            return saved.kind == "battle"
    return not any(deck.options.from_anki for deck in decks_of(turn))


def _unfinished(left: Sequence[Saved], turn: Turn) -> Iterator[NextStep]:
    for saved in left:
        if turn.now - saved.touched < FRESH_FOR:
            title = turn.activities.title(saved)
            line = rich("⏸ Your {activity} is where you left it.", activity=title)
            yield NextStep(Rank.UNFINISHED, line, _resume(saved, turn))


def _resume(saved: Saved, turn: Turn) -> Button:
    label = tr("Resume {activity}", activity=turn.activities.title(saved))
    return go(clip(label, 24), "resume", str(saved.id))


def _fitting(offers: Iterable[Offer], room: int) -> Iterator[Offer]:
    for offer in offers:
        if len(offer.buttons) <= room:
            room -= len(offer.buttons)
            yield offer


def _distinct(buttons: Iterable[Button]) -> list[Button]:
    """The first button for each action."""
    first: dict[object, Button] = {}
    for button in buttons:
        first.setdefault(button.action, button)
    return list(first.values())


def _width(buttons: Sequence[Button]) -> int:
    """Three to a row, unless a phone would cut a label."""
    return 3 if all(len(str(button.label)) <= 11 for button in buttons) else 2


def _nothing_waits(turn: Turn, planned: Plan) -> Text:
    if planned.has_claims:
        return text(tr("That is all that your goal needs today."))
    coming = None if planned.catching_up else turn.use(QUEUE).next_due(planned.pool)
    done = tr("Nothing is waiting. You are up to date.")
    if coming is None:
        return text(done)
    return lines(done, next_reviews(coming[1], (coming[0] - planned.pool.today).days))


def _streak(turn: Turn, learner: Learner) -> Text:
    if not (learner.settings.game and (streak := streak_of(turn, learner)).days):
        return ()
    freezes = freezes_label(streak.freezes) if streak.freezes else None
    return join(" · ", (streak_label(streak.days), freezes))
