"""`/start`: a welcome until there is something to study, and the home screen from then on."""

from collections.abc import Callable, Sequence

from core.engine.activity import CommandSpec, Destination
from core.engine.gateway import Scope
from core.engine.registry import Feature
from core.engine.screen import MAX_ROWS, Button, Go, Look, Private, Screen, go, grid, row, rows
from core.engine.text import bold, clip, count, dim, join, lines, paragraphs
from core.engine.turn import Turn
from core.study.cards.card import Owner
from core.study.cards.drafts import NoteDraft
from core.study.cards.selection import Selection
from core.study.cards.store import CARDS, decks_of
from core.study.hooks import HOME_BUTTONS, HOME_OFFERS, NEXT_STEPS, WELCOME_BUTTONS, Offer
from core.study.people.groups import owners_of
from core.study.people.learners import learner_of, streak_of
from core.study.readings.store import SHELF
from core.study.scheduling.queue import Plan, plan

_LAST_BUTTONS = (go("Settings", "settings"), go("Help", "help"))
_WIDTH = 3


def feature(starter: Callable[[], Sequence[NoteDraft]]) -> Feature:
    def begin_with_starter(_args: str, turn: Turn) -> Destination:
        notes = starter()
        name = notes[0].cards[0].deck
        if all(deck.name != name for deck in decks_of(turn)):
            turn.use(CARDS).add(Owner(turn.learner_id), notes, turn.now)
        return Go("review", name)

    return (
        CommandSpec("start", _start, "Home: what is waiting", scope=Scope.ANYWHERE),
        CommandSpec("starter", begin_with_starter),
        CommandSpec("menu", _menu),
    )


def _start(_args: str, turn: Turn) -> Destination:
    if turn.place and turn.place.public:
        return _in_a_group()
    if not decks_of(turn) and not turn.use(SHELF).owned_by(owners_of(turn)):
        return _welcome(turn)
    learner = learner_of(turn)
    planned, streak = plan(turn, learner, Selection()), streak_of(turn, learner)
    offers = [offer for make in turn.all(HOME_OFFERS) if (offer := make(turn))]
    steps = [step for propose in turn.all(NEXT_STEPS) if (step := propose(turn))]
    steps.sort(key=lambda step: step.rank)
    offers[:0] = [Offer(step.text, (step.button,)) for step in steps]
    freezes = f"❄️ {count(streak.freezes, 'freeze')}" if streak.freezes else None
    body = paragraphs(
        lines(
            bold("🏰 Lorebound"),
            None if any(offer.hides_count for offer in offers) else _waiting(planned),
            join(" · ", (f"🔥 {streak.days}-day streak", freezes)) if streak.days else None,
        ),
        *(offer.text for offer in offers),
    )
    resume = [
        go(clip(f"Resume {saved.title}", 24), "resume", str(saved.id))
        for saved in turn.activities.unfinished(learner.id)
        if saved.kind != "review"
    ]
    top = rows(*(offer.buttons for offer in offers), row(*resume[:2]))[:2]
    buttons = _everything(turn)
    room = (MAX_ROWS - len(top)) * _WIDTH
    if len(buttons) > room:
        buttons = [*buttons[: room - 1], go("More…", "menu")]
    return Screen(body, top + grid(buttons, _WIDTH))


def _menu(_args: str, turn: Turn) -> Destination:
    buttons = [*_everything(turn), go("Home", "start")]
    return Screen(bold("Everything"), grid(buttons, max(_WIDTH, -(-len(buttons) // MAX_ROWS))))


def _everything(turn: Turn) -> list[Button]:
    return [go("Review", "review", look=Look.PRIMARY), *turn.all(HOME_BUTTONS), *_LAST_BUTTONS]


def _waiting(planned: Plan) -> str:
    if not planned.size:
        return "Nothing is waiting. You are up to date."
    parts = ((len(planned.due), "due"), (planned.steps, "learning"), (len(planned.new), "new"))
    kinds = ", ".join(f"{number:,} {kind}" for number, kind in parts if number)
    return f"{count(planned.size, 'card')} waiting: {kinds}"


def _welcome(turn: Turn) -> Screen:
    body = paragraphs(
        bold("🏰 Welcome to Lorebound"),
        "I ask you each thing just before you would forget it, so a few minutes a day is enough.",
        "Try a short deck on how memory works, or import your own: an Anki file, a spreadsheet "
        "or a book.",
        dim("Already use me somewhere else? /link joins the two."),
    )
    first = row(go("Try the starter deck", "starter", look=Look.PRIMARY))
    return Screen(body, (first, *grid([*turn.all(WELCOME_BUTTONS), go("Help", "help")], 2)))


def _in_a_group() -> Screen:
    body = paragraphs(
        bold("🏰 Lorebound"),
        "I run study rounds here, and keep each member's own reviews in our private chat.",
    )
    alone = Button("Study on my own", Private("start"))
    return Screen(body, (row(go("Study group", "group", look=Look.PRIMARY), alone),))
