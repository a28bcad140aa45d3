"""`/start`: a welcome until there is something to study, and the home screen from then on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil

from core.engine.activity import CommandSpec, Destination
from core.engine.gateway import Scope
from core.engine.language import ENGLISH, current_language
from core.engine.registry import Feature
from core.engine.screen import HOME, MAX_ROWS, Button, Go, Look, Private, Screen, go, grid, row
from core.engine.text import bold, dim, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.home.next_step import RELEASED, by_command, everything, home
from core.study.cards.card import Owner, Side
from core.study.cards.drafts import NoteDraft
from core.study.cards.store import CARDS, decks_of
from core.study.game.visibility import shows_game
from core.study.hooks import NEXT_STEPS, WELCOME_BUTTONS, Rank
from core.study.people.groups import owners_of
from core.study.readings.store import SHELF

_STARTER = go(phrase("Try the starter deck"), "starter", look=Look.PRIMARY)
_FIRST_BATTLE = go(phrase("⚔️ Start a battle"), "starter", "battle", Look.PRIMARY)


def feature(starter: Callable[[], Sequence[NoteDraft]]) -> Feature:
    def begin_with_starter(args: str, turn: Turn) -> Destination:
        notes = starter()
        name = notes[0].cards[0].deck
        if all(deck.name != name for deck in decks_of(turn)):
            # A plain `/starter` in English is what released scripts send, and stores what it did.
            if args or current_language() != ENGLISH:
                notes = [_showing_one_answer(note) for note in notes]
            turn.use(CARDS).add(Owner(turn.learner_id), notes, turn.now)
        return Go("battle" if args == "battle" else "review", name)

    return (
        CommandSpec("start", _start, phrase("Home: what to do next"), scope=Scope.ANYWHERE),
        CommandSpec("starter", begin_with_starter),
        CommandSpec("menu", _menu),
    )


def _showing_one_answer(note: NoteDraft) -> NoteDraft:
    """The answers that follow a ";" are still accepted."""
    [card] = note.cards
    first, *others = card.content.answer.split("; ")
    content = replace(card.content, back=Side(text(first)), answer=first, accepted=tuple(others))
    return replace(note, cards=(replace(card, content=content),))


def _start(_args: str, turn: Turn) -> Destination:
    if turn.place and turn.place.public:
        return _in_a_group()
    steps = [step for propose in turn.all(NEXT_STEPS) if (step := propose(turn))]
    is_wanted = any(step.rank < Rank.WAITING_CARDS for step in steps)
    if is_wanted or decks_of(turn) or turn.use(SHELF).owned_by(owners_of(turn)):
        return home(turn, steps)
    return _welcome(turn)


def _menu(_args: str, turn: Turn) -> Destination:
    buttons = [*(Button(one.label, one.action) for one in everything(turn)), HOME]
    controls = grid(buttons, max(3, ceil(len(buttons) / MAX_ROWS)))
    return Screen(
        bold(tr("Everything", context="menu")),
        controls,
        numbered=(*by_command(buttons, RELEASED), HOME),
    )


def _welcome(turn: Turn) -> Screen:
    game = shows_game(turn)
    body = paragraphs(
        bold(tr("🏰 Welcome to Lorebound")),
        tr(
            "I ask you each thing just before you would forget it, so a few minutes a "
            "day is enough."
        ),
        tr(
            "Your first battle is ten short questions on how memory works. "
            "Each right answer lands "
            "a hit, and guessing is welcome."
        )
        if game
        else tr("Try a short deck on how memory works."),
        tr("Or discover a ready deck, or bring your own: an Anki file, a spreadsheet or a book."),
        dim(tr("Already use me somewhere else? /link joins the two.")),
    )
    others = [*turn.all(WELCOME_BUTTONS), go(tr("Help"), "help")]
    released = (_STARTER, *by_command(others, ("add", "import", "make", "help")))
    first = row(_FIRST_BATTLE if game else _STARTER)
    return Screen(body, (first, *grid(others, 2)), numbered=released)


def _in_a_group() -> Screen:
    body = paragraphs(
        bold("🏰 Lorebound"),
        tr("I run study rounds here, and keep each member's own reviews in our private chat."),
    )
    alone = Button(tr("Study on my own"), Private("start"))
    return Screen(body, (row(go(tr("Study group"), "group", look=Look.PRIMARY), alone),))
