"""`/discover`: the list of decks, a look at one, and adding it."""

from dataclasses import dataclass

from core.dialogs.paging import number_in, page_of, picker
from core.dialogs.waiting import failed, retry, working
from core.discover import catalogue
from core.discover.adding import ADD, Added
from core.discover.catalogue import Origin, Preview, Source
from core.discover.sending import looks_like_code
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Move, Stay
from core.engine.gateway import Argument
from core.engine.inputs import Input, JobDone, JobFailed, Pressed
from core.engine.registry import Feature
from core.engine.screen import HOME, Act, Go, Look, Screen, act, go, row
from core.engine.text import Text, bold, clip, dim, join, lines, paragraphs, quote, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.study.cards.selection import Selection
from core.study.cards.store import decks_of
from core.study.hooks import (
    HOME_BUTTONS,
    NEXT_STEPS,
    TEXT_USES,
    WELCOME_BUTTONS,
    NextStep,
    Rank,
    TextUse,
)
from core.study.people.learners import learner_of
from core.study.scheduling.queue import QUEUE, pool_of

FEW_NEW_CARDS = 10

_DISCOVER = go(phrase("Discover"), "discover")
_PAGE = "page:"


@dataclass(frozen=True, slots=True)
class Adding:
    """The job is running."""

    source: Source


@dataclass(frozen=True, slots=True)
class NotAdded:
    """The job failed. Any cards that it had added stay, and Retry adds the rest."""

    source: Source
    reason: str


Discovering = Preview | Adding | NotAdded | Added


class Discover(Activity[Discovering]):
    """One deck, from its preview until it is the learner's."""

    kind = "discover"
    states = Discovering

    def view(self, state: Discovering) -> Screen:
        match state:
            case Preview():
                return _preview(state)
            case Adding(source):
                return working(tr("Adding {title}", title=clip(source.title, 100)))
            case NotAdded(_, reason):
                return failed(tr("The deck was not added"), reason, again=retry(Act("add")))
            case Added():
                return _added(state)

    def step(self, state: Discovering, given: Input, turn: Turn) -> Move[Discovering]:
        match state, given:
            case Preview(source) | NotAdded(source), Pressed("add"):
                turn.start(ADD, source)
                return Advance(Adding(source))
            case Adding(), JobDone():
                return Advance(ADD.result(given))
            case Adding(source), JobFailed(_, reason):
                return Advance(NotAdded(source, reason))
        return Stay(state)


DISCOVER = Discover()


def _list(page: int, turn: Turn) -> Screen:
    shown, paging = page_of(catalogue.entries(turn), page)
    held = {deck.name for deck in decks_of(turn)}
    listed = (
        lines(
            text(f"{icon} ", bold(source.title), " ✓" if source.title in held else None), dim(about)
        )
        for source, icon, about in shown
    )
    body = paragraphs(bold(tr("🧭 What would you like to learn?")), lines(*listed))
    options = (go(clip(source.title, 40), "discover", source.key) for source, *_ in shown)
    turns = paging.buttons_to(lambda number: Go("discover", f"{_PAGE}{number}"))
    return picker(body, options, paging, row(HOME), turns=turns)


def _preview(state: Preview) -> Screen:
    icon, about, credit = _described(state.source)
    cards = tr_n("{n} card", "{n} cards", state.cards) if state.cards else None
    lessons = tr_n("{n} lesson", "{n} lessons", state.lessons) if state.lessons else None
    body = paragraphs(
        lines(
            bold(f"{icon} {clip(state.source.title, 100)}"),
            about,
            join(" · ", (cards, lessons)),
        ),
        _samples(state),
        dim(credit),
    )
    back = go(tr("All decks"), "discover")
    return Screen(body, (row(act(tr("Add this deck"), "add", Look.PRIMARY)), row(back, HOME)))


def _described(source: Source) -> tuple[str, str, str]:
    """An icon, what the deck is, and a remark on where its cards come from."""
    match source.origin:
        case Origin.READY:
            deck = catalogue.ready_deck(source.key)
            return deck.icon, deck.about, deck.credit
        case Origin.OPERATOR:
            return "📚", tr("A deck from whoever runs this bot."), ""
        case Origin.FRIEND:
            return (
                "🎁",
                tr("A deck from a friend."),
                tr("The copy is yours. They see nothing of it."),
            )


def _samples(state: Preview) -> Text:
    return quote(lines(*(f"{front} → {back}" for front, back in state.samples)))


def _added(state: Added) -> Screen:
    title, args = clip(state.title, 100), f"deck:{state.deck_id}"
    if state.cards:
        body = lines(
            bold(
                tr_n(
                    "✅ {deck}: {n} card added",
                    "✅ {deck}: {n} cards added",
                    state.cards,
                    deck=title,
                )
            ),
            tr("They come a few a day, in their order."),
        )
    else:
        body = lines(bold(f"🗂 {title}"), tr("You have all of these cards already."))
    battle = go(tr("Battle"), "battle", args, Look.PRIMARY) if state.game else None
    first = row(battle, go(tr("Review"), "review", args))
    return Screen(body, (first, row(go(tr("More decks"), "discover"), HOME)))


def _discover(args: str, turn: Turn) -> Destination:
    if not args or args.startswith(_PAGE):
        return _list(number_in(args.removeprefix(_PAGE)), turn)
    return DISCOVER.begin(catalogue.preview(args, turn))


def _suggest(typed: str, turn: Turn) -> list[str]:
    return [source.title for source in catalogue.named(typed, turn)]


def _when_new_cards_run_low(turn: Turn) -> NextStep | None:
    """Somebody who has turned new cards off wants no more."""
    learner, decks = learner_of(turn), decks_of(turn)
    if not learner.settings.new_per_day or not decks:
        return None
    pool = pool_of(turn, learner, Selection(), decks)  # a goal's cards too
    _, new = turn.use(QUEUE).due_and_new(pool, FEW_NEW_CARDS + 1)
    if new > FEW_NEW_CARDS:
        return None
    line = tr("🧭 Few new cards are left.") if new else tr("🧭 No new cards are left.")
    return NextStep(Rank.MORE_TO_LEARN, text(line), go(tr("Discover a deck"), "discover"))


FEATURE: Feature = (
    DISCOVER,
    CommandSpec(
        "discover",
        _discover,
        phrase("Ready decks: flags, alphabets, first words"),
        (Argument("deck", phrase("A ready deck, or the code that a friend sent"), suggested=True),),
        suggest=_suggest,
    ),
    TEXT_USES.add(TextUse("discover", phrase("A friend's deck"), looks_like_code, _discover)),
    WELCOME_BUTTONS.add(_DISCOVER),
    HOME_BUTTONS.add(_DISCOVER),
    NEXT_STEPS.add(_when_new_cards_run_low),
)
