"""`/add`: each message is stored at once, and can then be reversed, moved or undone."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.dialogs.decks import chosen_deck, deck_list, named_deck
from core.engine.activity import Activity, Advance, CommandSpec, Decline, Destination, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed, Typed, Uploaded
from core.engine.ports import Hook
from core.engine.registry import ON_STRAY, Feature, Stray
from core.engine.screen import Media, MediaKind, Screen, go
from core.engine.turn import Turn
from core.engine.wording import english, phrase, tr, tr_n
from core.library.adding import views
from core.library.adding.states import Added, Adding, ChoosingDeck, HalfWritten, Ready
from core.library.cards.changes import Change, Verb, apply
from core.library.cards.store import CARE
from core.library.cards.wording import in_brief
from core.study.cards.card import CardKind, Content, Deck, Owner
from core.study.cards.choices import require_few_options
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS, DECKS
from core.study.cards.syntax import (
    MAX_LINES,
    Note,
    Typing,
    as_choice,
    basic,
    both_ways,
    read_notes,
    side,
)
from core.study.hooks import HOME_BUTTONS, TEXT_USES, WELCOME_BUTTONS, TextUse
from core.study.people.learners import Preference

_LONGEST_FRONT = 500  # of stray text that is offered as one


@dataclass(frozen=True, slots=True)
class Habit:
    """The deck that the learner last chose to add to."""

    deck: str = phrase("My cards")


HABIT = Preference("adding", Habit())
BEFORE_STORING: Hook[Callable[[Sequence[Note]], Sequence[Note]]] = Hook(
    "before storing typed notes"
)


class Add(Activity[Adding]):
    """Takes cards for as long as they are sent."""

    kind = "add"
    states = Adding

    def view(self, state: Adding) -> Screen:
        return views.screen(state)

    def undoes(self, state: Adding) -> str:
        return views.undoes(state) if isinstance(state, Added) else ""

    def step(self, state: Adding, given: Input, turn: Turn) -> Move[Adding]:
        match state, given:
            case ChoosingDeck(), _:
                return _choosing(state, given, turn)
            case _, Uploaded() if given.media.kind is MediaKind.FILE:
                return Decline()
            case HalfWritten(deck, front), Typed() | Uploaded():
                note = {0: basic(front, side(*_parts(given)))}
                return Advance(_store(Typing((note,)), deck, turn))
            case Added(), Typed(typed) if not read_notes(typed).notes:
                return Decline()
            case Ready(deck) | Added(deck), Typed() | Uploaded():
                return Advance(_take(*_parts(given), deck, turn))
            case Added(), Pressed("reverse"):
                return Advance(_reversed(state, turn))
            case Added(), Pressed("choices"):
                return Advance(_as_choices(state, turn))
            case Added(), Pressed("undo"):
                turn.note(_taken_back(state, turn))
                return Advance(Ready(state.deck))
            case _, Pressed("choose"):
                added = state if isinstance(state, Added) and state.card_ids else None
                return Advance(ChoosingDeck(deck_list(Owner(turn.learner_id), 0, turn), added))
            case HalfWritten(deck), Pressed("back"):
                return Advance(Ready(deck))
        return Stay(state)


ADD = Add()


def _usual_deck(turn: Turn) -> str:
    """The first deck is named in the learner's language, and is kept to if that changes."""
    name = HABIT.get(turn).deck
    if (translated := str(name)) != name:
        owned = turn.use(DECKS).owned_by(Owner(turn.learner_id))
        if all(deck.name != name for deck in owned):
            HABIT.set(turn, Habit(translated))
            return translated
    return english(name)


def _parts(given: Typed | Uploaded) -> tuple[str, tuple[Media, ...]]:
    if isinstance(given, Typed):
        return given.text, ()
    return given.caption.removeprefix("/add"), (given.media,)


def _take(typed: str, media: tuple[Media, ...], deck: str, turn: Turn) -> Adding:
    typing = read_notes(typed, media)
    if typing.notes:
        return _store(typing, deck, turn)
    if "|" in typed.replace("\\|", ""):
        raise Refusal(
            tr("A card needs both sides, as in “capital of Peru | Lima”. Nothing was added.")
        )
    return HalfWritten(deck, side(typed, media))


def _store(typing: Typing, deck_name: str, turn: Turn) -> Added:
    deck, care = named_deck(deck_name, turn), turn.use(CARE)
    typed: Sequence[Note] = typing.notes
    for rewrite in turn.all(BEFORE_STORING):
        typed = rewrite(typed)
    distinct = {tuple(note.values()): note for note in typed}.values()
    notes = [note for note in distinct if not care.has_card(deck.id, note[min(note)])]
    drafts = [
        NoteDraft(
            tuple(CardDraft(deck.name, content, ordinal) for ordinal, content in note.items())
        )
        for note in notes
    ]
    card_ids = turn.use(CARDS).add(deck.owner, drafts, turn.now)
    turn.use(CARDS).put_first(turn.learner_id, card_ids, turn.now)
    cards = dict(zip(card_ids, (one for note in notes for one in note.values()), strict=True))
    return Added(
        deck.name,
        deck.id,
        tuple(cards),
        tuple(card_id for card_id, content in cards.items() if _is_one_way(content)),
        tuple(map(in_brief, list(cards.values())[: views.SHOWN])),
        sum(map(len, typing.notes)) - len(cards),
        typing.unused,
        tuple(card_id for card_id, content in cards.items() if as_choice(content)),
    )


def _is_one_way(content: Content) -> bool:
    return content.kind is CardKind.BASIC and not content.wrong_options


def _as_choices(state: Added, turn: Turn) -> Added:
    cards, shown = turn.use(CARDS), dict(zip(state.card_ids, state.shown, strict=False))
    for card_id in state.barred:
        studied = cards.studied(turn.learner_id, card_id)
        if studied and (content := as_choice(studied.card.content)):
            require_few_options((content.back.plain, *content.wrong_options))
            cards.set_content(card_id, content)
            if card_id in shown:
                shown[card_id] = in_brief(content)
    one_way = tuple(card_id for card_id in state.one_way if card_id not in state.barred)
    return replace(state, one_way=one_way, barred=(), shown=tuple(shown.values()))


def _reversed(state: Added, turn: Turn) -> Added:
    cards, card_ids, shown = turn.use(CARDS), list(state.card_ids), list(state.shown)
    for card_id in state.one_way:
        if studied := cards.studied(turn.learner_id, card_id):
            forward, reverse = both_ways(studied.card.content)
            cards.set_content(card_id, forward)
            card_ids.append(turn.use(CARE).add_reverse(turn.learner_id, studied.card, reverse))
            shown.append(in_brief(reverse))
    state = replace(state, one_way=(), barred=())
    return replace(state, card_ids=tuple(card_ids), shown=tuple(shown[: views.SHOWN]))


def _taken_back(state: Added, turn: Turn) -> str:
    """One `/undo` too many in a review must not cost the learner the cards themselves."""
    if turn.use(CARE).any_answered(state.card_ids):
        return tr(
            "You have studied the cards that you last added, so they stay. /cards deletes them."
        )
    gone = apply(Change(Verb.DELETE), state.card_ids, turn).decks
    return tr_n("Took back {n} card.", "Took back {n} cards.", len(gone))


def _choosing(state: ChoosingDeck, given: Input, turn: Turn) -> Move[Adding]:
    match given:
        case Pressed("page", page):
            return Advance(replace(state, decks=deck_list(state.decks.owner, int(page), turn)))
        case Pressed("deck") | Typed():
            return Advance(_chosen(chosen_deck(state.decks, given, turn), state.added, turn))
        case Pressed("back"):
            return Advance(state.added or Ready(_usual_deck(turn)))
    return Stay(state)


def _chosen(deck: Deck, added: Added | None, turn: Turn) -> Adding:
    HABIT.set(turn, Habit(deck.name))
    if added is None:
        return Ready(deck.name)
    apply(Change(Verb.MOVE, deck_id=deck.id), added.card_ids, turn)
    return replace(added, deck=deck.name, deck_id=deck.id, duplicates=0, unused=())


def _add(args: str, turn: Turn) -> Destination:
    for deck in turn.use(DECKS).owned_by(Owner(turn.learner_id)):
        if args == f"deck:{deck.id}":
            return ADD.begin(_chosen(deck, None, turn))
    deck_name = _usual_deck(turn)
    is_blank = re.fullmatch(r"(?:deck:\d+)?", args)
    return ADD.begin(Ready(deck_name) if is_blank else _take(args, (), deck_name, turn))


def _could_be_cards(typed: str) -> bool:
    if typed.count("\n") >= MAX_LINES:
        return False
    try:
        notes = read_notes(typed).notes
    except Refusal:  # it may yet be meant as a reading, and choosing this names the limit
        return True
    return bool(notes) or (len(typed) <= _LONGEST_FRONT and "|" not in typed)


def _stray_media(given: Stray, turn: Turn) -> Destination:
    in_private = turn.place is not None and not turn.place.public
    if in_private and isinstance(given, Uploaded) and given.media.kind is not MediaKind.FILE:
        if given.is_speech:
            turn.note(tr("🎙 No card is open, so your recording can be the front of a new one."))
        return ADD.begin(_take(*_parts(given), _usual_deck(turn), turn))
    return None


FEATURE: Feature = (
    ADD,
    CommandSpec(
        "add", _add, phrase("Add cards: front | back"), (Argument("card", phrase("front | back")),)
    ),
    HOME_BUTTONS.add(go(phrase("Add cards"), "add")),
    WELCOME_BUTTONS.add(go(phrase("Write a card"), "add")),
    TEXT_USES.add(TextUse("add", phrase("Add as a card"), _could_be_cards, _add)),
    ON_STRAY.add(_stray_media),
)
