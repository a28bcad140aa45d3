"""`/make`: drafts cards, and lets the learner keep, edit or drop them."""

from dataclasses import replace

from core.dialogs.readings import choose_chapter, named
from core.engine.activity import Activity, Advance, Destination, Leave, Move, Resume, Stay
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
from core.engine.screen import Go, Screen
from core.engine.turn import Turn
from core.engine.wording import tr, tr_n
from core.exams.cards import notes, views
from core.exams.cards.drafting import MAX_SIDE, draft_on
from core.exams.cards.saving import deck_named, keep
from core.exams.cards.states import (
    Batch,
    Deciding,
    Drafting,
    EditingBack,
    EditingFront,
    Inviting,
    Offering,
    Sorted,
    Sorting,
    Stalled,
    State,
)
from core.exams.jobs import DRAFT_CARDS, PICK_CARDS, CardOrder, Drafted, Setback
from core.exams.paper import Source
from core.study.model.token_caps import has_model
from core.study.outline.loading import stored_outline
from core.study.prose.sentences import length_of
from core.study.readings.store import readings_of

TOPIC_WORDS = 10


class CardMaker(Activity[State]):
    """The `/make` conversation. A card is stored as soon as it is kept."""

    kind = "make"
    states = State

    def view(self, state: State) -> Screen:
        return views.view(state)

    def title(self, state: State) -> str:
        return "" if isinstance(state, Inviting | Sorted) else tr("card drafts")

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case Inviting(), Typed(typed):
                return Advance(_drafting(_order_for(typed, turn), turn))
            case Drafting() | Stalled(), Pressed("cancel") | Stopped():
                turn.abandon()
                return Leave(Sorted(), Go("make"))
            case Drafting(order), JobProgress(_, note):
                return Stay(Drafting(order, note))
            case Drafting(order), JobDone():
                return Advance(_arrived(order, DRAFT_CARDS.result(given), turn))
            case Drafting(order), JobFailed(_, reason):
                return Advance(Stalled(order, reason))
            case Stalled(order), Pressed(name):
                return Advance(_drafting(replace(order, by_rule=name == "by-rule"), turn))
            case Offering() | Sorting() | EditingFront() | EditingBack() as deciding, _:
                return _decide(deciding, given, turn)
        return Stay(state)


CARD_MAKER = CardMaker()


def make(args: str, turn: Turn) -> Destination:
    if not args:
        return CARD_MAKER.begin(_inviting(turn))
    from_button = args.startswith(("chapter:", "reading:", "page:"))
    if not from_button and not named(args.rstrip("0123456789 ") or args, readings_of(turn)):
        return from_text(args, turn)
    chosen = choose_chapter("make", views.HEADING, args, turn)
    return chosen if isinstance(chosen, Screen) else _begin(CardOrder(chosen.id), turn)


def from_text(typed: str, turn: Turn) -> Destination:
    return _begin(_order_for(typed, turn), turn)


def is_worth_cards(typed: str) -> bool:
    return length_of(typed) > TOPIC_WORDS


def _begin(order: CardOrder, turn: Turn) -> Destination:
    running = turn.activities.find(CARD_MAKER, CARD_MAKER.kind, turn.learner_id)
    waiting = running.state.order if running and isinstance(running.state, Drafting) else None
    if running and waiting and replace(waiting, by_rule=False) == order:
        return Resume(running.id)  # a double tap
    return CARD_MAKER.begin(_drafting(order, turn), CARD_MAKER.kind)


def _inviting(turn: Turn) -> Inviting:
    return Inviting(has_model(turn), bool(readings_of(turn)))


def _order_for(typed: str, turn: Turn) -> CardOrder:
    return CardOrder(text=typed, is_topic="\n" not in typed and not is_worth_cards(typed))


def _drafting(order: CardOrder, turn: Turn) -> Drafting:
    order = replace(order, by_rule=order.by_rule or not has_model(turn))
    turn.start(PICK_CARDS if order.by_rule else DRAFT_CARDS, order)
    return Drafting(order)


def _arrived(order: CardOrder, result: Drafted | Setback, turn: Turn) -> State:
    if isinstance(result, Setback):
        return Stalled(order, result.reason)
    if not result.drafts:
        turn.note(
            tr("Cards on a topic need a language model, and this bot has none set.")
            if order.is_topic
            else tr("I found no definitions or key terms there to make cards of.")
        )
        return _inviting(turn)
    if order.is_topic and not order.by_rule:
        return Offering(Batch(result.drafts, deck_named(order.text), ()))
    source = result.source or Source(str(notes.TITLE), 1, str(notes.TITLE))
    return Offering(
        Batch(result.drafts, deck_named(source.reading), (source,), 0, order.chapter_id)
    )


def _decide(state: Deciding, given: Input, turn: Turn) -> Move[State]:
    batch = state.batch
    match given:
        case Resumed() if isinstance(state, Offering | Sorting):
            fresh = _corrected(batch, turn)
            if fresh != batch:
                return Advance(replace(state, batch=fresh) if fresh.drafts else _past(0, fresh))
        case Pressed("sort"):
            return Advance(Sorting(batch))
        case Pressed("edit"):
            return Advance(EditingFront(batch))
        case Pressed("keep"):
            return Advance(_past(1, _kept(batch, 1, turn)))
        case Pressed("keep-all"):
            return Advance(_past(len(batch.drafts), _kept(batch, len(batch.drafts), turn)))
        case Pressed("drop"):
            return Advance(_past(1, batch))
        case Pressed("drop-all") | Stopped():
            return Advance(_past(len(batch.drafts), batch))
        case Pressed("same") | Typed():
            front = isinstance(state, EditingFront)
            if isinstance(given, Typed):
                batch = _edited(batch, given.text, front)
            return Advance(EditingBack(batch) if front else Sorting(batch))
    return Stay(state)


def _corrected(batch: Batch, turn: Turn) -> Batch:
    """The batch after whatever the learner has done to its concepts."""
    outline = stored_outline(batch.chapter_id, turn) if batch.chapter_id else None
    if not outline:
        return batch
    drafts = []
    for draft in batch.drafts:
        concept = outline.concept(draft.concept)
        if not draft.concept:
            drafts.append(draft)
        elif concept:
            fresh = draft_on(concept)
            drafts.append(fresh if fresh and (fresh.front, fresh.back) != draft.by_rule else draft)
    return replace(batch, drafts=tuple(drafts))


def _edited(batch: Batch, typed: str, front: bool) -> Batch:
    if len(typed) > MAX_SIDE:
        raise Refusal(
            tr("A side takes up to {most} characters. Send a shorter one.", most=MAX_SIDE)
        )
    first, *rest = batch.drafts
    first = replace(first, concept="")  # it is now the learner's own, whatever becomes of that
    edited = replace(first, front=typed) if front else replace(first, back=typed)
    return replace(batch, drafts=(edited, *rest))


def _kept(batch: Batch, number: int, turn: Turn) -> Batch:
    added = keep(batch.drafts[:number], batch.deck, batch.sources, turn)
    if added < number:
        turn.note(
            tr_n(
                "Skipped {n} card that you already have.",
                "Skipped {n} cards that you already have.",
                number - added,
            )
        )
    return replace(batch, kept=batch.kept + added)


def _past(number: int, batch: Batch) -> State:
    rest = batch.drafts[number:]
    return Sorting(replace(batch, drafts=rest)) if rest else Sorted(batch.deck, batch.kept)
