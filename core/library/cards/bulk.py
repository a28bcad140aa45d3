"""Changing all the cards of a search. Each change is an activity, with its own undo."""

from datetime import datetime

from core.dialogs.decks import chosen_deck, deck_list, deck_screen
from core.dialogs.waiting import working
from core.engine.activity import Activity, Advance, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.executor import JOB_FAULT
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Typed
from core.engine.screen import HOME, Go, Look, Screen, act, grid, row
from core.engine.text import bold, dim, join, lines
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.library.cards.batches import CHANGE_ALL, UNDO_ALL, Order
from core.library.cards.changes import Change, Verb, tagging
from core.library.cards.searching import Results, decks_searched, scope_of
from core.library.cards.states import Bulk, Choosing, Finished, MovingAll, TaggingAll, Working
from core.library.cards.wording import done_to_all, tags_screen
from core.library.decks.tree import KEEP_DELETED
from core.library.ownership import managed_owners, vouch_for_job
from core.study.cards.card import Deck, Owner
from core.study.cards.store import decks_of

_MENU = (
    act(phrase("Tag", context="verb"), "tags"),
    act(phrase("Move"), "page:0"),
    act(phrase("Reset"), "do:reset"),
    act(phrase("Suspend"), "do:suspend"),
    act(phrase("Unsuspend"), "do:unsuspend"),
    act(phrase("Bury"), "do:bury"),
    act(phrase("Unbury"), "do:unbury"),
    act(phrase("Delete"), "do:delete", Look.DANGER),
)


class ChangeAll(Activity[Bulk]):
    """One change, from its choice to its undo."""

    kind = "change cards"
    states = Bulk

    def view(self, state: Bulk) -> Screen:
        results = state.results
        cards = results.total
        match state:
            case Choosing():
                title = tr_n("Change all {n} card", "Change all {n} cards", cards)
                heading = join(" · ", (bold(title), results.label))
                body = lines(heading, dim(tr("Whichever you choose can be undone.")))
                return Screen(body, grid([*_MENU, act(tr("Back"), "list")], 3))
            case TaggingAll():
                return tags_screen(tr_n("Tag {n} card", "Tag {n} cards", cards))
            case MovingAll(_, decks):
                return deck_screen(decks)
            case Working(_, change):
                changing = tr_n("Changing {n} card", "Changing {n} cards", cards)
                return working(changing if change else tr("Taking that back"))
            case Finished(_, outcome, undo_until):
                undo = act(tr("Undo"), "undo") if undo_until else None
                return Screen(bold(outcome), (row(act(tr("Back"), "list"), undo, HOME),))

    def undoes(self, state: Bulk) -> str:
        return str(state.outcome) if isinstance(state, Finished) else ""

    def step(self, state: Bulk, given: Input, turn: Turn) -> Move[Bulk]:
        results = state.results
        match state, given:
            case _, Pressed("list"):
                return Leave(state, Go("cards", results.search.line))
            case _, Pressed("back"):
                return Advance(Choosing(results))
            case _, Pressed("tags"):
                return Advance(TaggingAll(results))
            case _, Pressed("page", page):
                owner = _changeable(results, turn)[0].owner
                return Advance(MovingAll(results, deck_list(owner, int(page), turn)))
            case _, Pressed("do", verb):
                return Advance(_begun(results, Change(Verb(verb)), turn))
            case TaggingAll(), Typed(typed):
                return Advance(_begun(results, tagging(typed), turn))
            case MovingAll(_, decks), Pressed("deck") | Typed():
                change = Change(Verb.MOVE, deck_id=chosen_deck(decks, given, turn).id)
                return Advance(_begun(results, change, turn))
            case Working(), JobDone() | JobFailed():
                return Advance(_finished(state, given, turn.now + KEEP_DELETED))
            case Finished(undo_until=until), Pressed("undo") if until and until < turn.now:
                return Advance(Finished(results, tr("That was too long ago to undo."), None))
            case Finished(), Pressed("undo"):
                vouch_for_job(turn)
                turn.start(UNDO_ALL, turn.activity_id)
                return Advance(Working(results, None))
        return Stay(state)


CHANGE_CARDS = ChangeAll()


def _changeable(results: Results, turn: Turn) -> list[Deck]:
    """The decks of the search whose cards the learner may alter.

    A group's cards are altered only by a search of one of its decks, never in passing.
    """
    is_named = results.search.selection.deck_id is not None
    owners = managed_owners(turn) if is_named else [Owner(turn.learner_id)]
    decks = [one for one in decks_searched(results.search, decks_of(turn)) if one.owner in owners]
    if not decks:
        raise Refusal(
            tr("Those cards are a group's. A host can change them, from its deck in /decks.")
        )
    return decks


def _begun(results: Results, change: Change, turn: Turn) -> Working:
    decks = decks_of(turn) if change.verb.is_personal else _changeable(results, turn)
    vouch_for_job(turn)
    turn.start(CHANGE_ALL, Order(turn.activity_id, change, scope_of(results.search, decks, turn)))
    return Working(results, change)


def _finished(state: Working, given: JobDone | JobFailed, until: datetime) -> Finished:
    if isinstance(given, JobFailed):
        reason = "" if given.reason == str(JOB_FAULT) else f"⚠️ {given.reason}"
        if reason and state.change is None:
            return Finished(state.results, reason, until)
        stopped = tr("That stopped part way. Undo takes back what was done.")
        return Finished(state.results, f"{reason} {stopped}".strip(), until)
    if state.change is None:
        return Finished(state.results, phrase("Undone."), None)
    covered = CHANGE_ALL.result(given)
    outcome = done_to_all(state.change.verb, covered)
    return Finished(state.results, outcome, until)
