"""The pages of a group's decks: choosing, sharing, releasing, deleting and keeping them."""

from collections.abc import Sequence

from core.dialogs.confirming import cancel, confirm
from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.paging import number_in, page_of
from core.dialogs.piped import with_released_options
from core.engine.delivery import Delivery
from core.engine.errors import Refusal
from core.engine.screen import HOME, Act, Button, Go, Look, Private, Screen, act, go, row
from core.engine.text import bold, clip, dim, lines, text
from core.engine.turn import Turn
from core.engine.wording import phrase, phrase_n, tr, tr_n
from core.groups import copying, membership
from core.groups.decks import GROUP_DECKS, lessons, tree_ids
from core.groups.menu.pages import BACK, Outcome, Page, Route, Visit, Who, back_to, turns_of
from core.groups.rounds.starting import ADD_DECK
from core.study.cards.card import Deck, Owner, tops
from core.study.cards.selection import find_deck
from core.study.cards.store import DECKS
from core.study.hooks import Offer
from core.study.people.groups import KEEP_DELETED_FOR_GROUPS, is_here

LESSONS_SHOWN = 5


def _decks(visit: Visit, page: str) -> Page:
    decks, store, me = visit.decks, visit.turn.use(GROUP_DECKS), visit.turn.acting_for
    shown, paging = page_of(tops(decks), number_in(page))
    sizes = store.sizes([deck.id for deck in decks])
    listed = (
        text(bold(clip(top.title, 50)), " · ", _cards_text(_size(top, decks, sizes)))
        for top in shown
    )
    gone = store.discarded(visit.group.id, me) if me else []
    kept = [
        Button(tr("Keep “{deck}”", deck=clip(t[0].title, 12)), Private("keep", str(t[0].id)))
        for t in gone
    ]
    below = ADD_DECK, row(*kept[:2]), row(BACK)
    if not decks:
        return visit.page(tr("The group has no deck yet."), controls=below)
    body = lines(bold(tr("📚 The group's decks")), *listed)
    options = (deck_button(top.title, Act(f"deck:{top.id}")) for top in shown)
    screen = deck_picker(body, options, paging, *below, turns=turns_of("decks", paging))
    return visit.show(screen, asks="find")


def _find(visit: Visit, name: str) -> Page:
    return deck_page(visit, str(find_deck(name, visit.decks).id))


def _size(top: Deck, decks: Sequence[Deck], sizes: dict[int, int]) -> int:
    return sum(sizes.get(deck_id, 0) for deck_id in tree_ids(top, decks))


def _cards_text(cards: int) -> str:
    return tr_n("{n} card", "{n} cards", cards)


def deck_page(visit: Visit, deck_id: str) -> Page:
    top, decks, turn = visit.deck(deck_id), visit.decks, visit.turn
    store = turn.use(GROUP_DECKS)
    size, held = store.size(tree_ids(top, decks)), store.held(top.id)
    reviewed = store.is_reviewed(turn.acting_for or 0, top.id)
    unreleased = sum(lesson.cards for lesson in held)
    waiting = tr_n("{n} not yet released", "{n} not yet released", unreleased) if held else None
    choice = (tr("Leave out of my reviews"), "off") if reviewed else (tr("Add to my reviews"), "on")
    hosts = row(
        act(tr("Lessons"), f"lessons:{top.id}"), act(tr("Delete"), f"delete:{top.id}", Look.DANGER)
    )
    return visit.page(
        lines(
            bold(f"📚 {clip(top.title, 80)}"),
            " · ".join(filter(None, (_cards_text(size), waiting))),
            dim(
                tr("It is in your own reviews and reminders.")
                if reviewed
                else tr("It is not in your own reviews and reminders.")
            ),
        ),
        controls=(
            row(go(tr("Start a round"), "round", f"lobby deck:{top.id}", Look.PRIMARY)),
            row(act(choice[0], f"study:{top.id} {choice[1]}")),
            row(
                act(tr("Add a card"), f"add:{top.id}"),
                act(tr("Suggest a card"), f"suggest:{top.id}"),
            ),
            hosts if visit.hosts else None,
            row(act(tr("Browse cards"), f"browse:{top.id}"), back_to("decks")),
        ),
    )


def _study(visit: Visit, value: str) -> Page:
    deck_id, _, choice = value.partition(" ")
    membership.take_deck(visit.turn, visit.deck(deck_id), reviewed=choice != "off")
    return deck_page(visit, deck_id)


def open_cards(visit: Visit, top: Deck, which: str) -> Go:
    """Open `/cards` on a group's deck, first enrolling the sender so that they can see it there."""
    if not visit.turn.use(GROUP_DECKS).is_enrolled(visit.turn.learner_id, top.id):
        membership.take_deck(visit.turn, top, reviewed=False)
        visit.vouch()
    return Go("cards", which)


def _browse(visit: Visit, deck_id: str) -> Outcome:
    top = visit.deck(deck_id)
    return open_cards(visit, top, f"deck:{top.id}")


def _share(visit: Visit, page: str) -> Outcome:
    visit.enter()
    if visit.public:
        to_private = Button(
            tr("Choose in private"), Private("share", str(visit.group.id)), Look.PRIMARY
        )
        advice = tr("Your own decks are private, so you choose one in our own chat.")
        return visit.page(advice, controls=(row(to_private, BACK),))
    title, out = clip(visit.group.title, 60), row(way_out(visit))
    heading = bold(
        tr("Share a deck with {group}", group=title) if title else tr("Share a deck with the group")
    )
    options = [deck_button(deck.title, Act(f"offer:{deck.id}")) for deck in _own_decks(visit)]
    if not options:
        advice = tr("You have no deck of your own yet. /import brings one in.")
        return visit.page(heading, advice, controls=(out,))
    shown, paging = page_of(options, number_in(page))
    screen = deck_picker(heading, shown, paging, out, turns=turns_of("share", paging))
    return visit.show(with_released_options(screen, paging, options[:12]), asks="mine")


def _own_decks(visit: Visit) -> list[Deck]:
    """None where others can see, not even in the reason for a refusal."""
    return [] if visit.public else visit.turn.use(DECKS).owned_by(Owner(visit.turn.learner_id))


def _mine(visit: Visit, name: str) -> Page:
    return _offer(visit, str(find_deck(name, _own_decks(visit)).id))


def _own_tree(visit: Visit, deck_id: str) -> list[Deck]:
    own = _own_decks(visit)
    if (top := next((deck for deck in own if deck.id == number_in(deck_id)), None)) is None:
        raise Refusal(tr("That is not one of your own decks. Nothing was shared."))
    return top.tree_in(own)


def _offer(visit: Visit, deck_id: str) -> Page:
    top = _own_tree(visit, deck_id)[0]
    return visit.page(
        bold(tr("Share “{deck}”?", deck=clip(top.title, 60))),
        tr(
            "It becomes the group's deck, with its subdecks, and from then on its hosts edit "
            "it. You go on studying it with all your history, which nobody else sees."
        )
        if not visit.group.is_class
        else tr(
            "It becomes the class's deck, with its subdecks, and from then on its hosts edit "
            "it. You go on studying it with all your history, which counts as your work in "
            "the class."
        ),
        controls=(
            row(
                act(tr("Share it", context="deck"), f"give:{top.id}", Look.PRIMARY),
                back_to("share"),
            ),
        ),
    )


def _give(visit: Visit, deck_id: str) -> Page:
    visit.enter()
    shared = copying.share(visit.turn, _own_tree(visit, deck_id), visit.group.id)
    visit.turn.note(tr("✅ “{deck}” is now the group's.", deck=clip(shared.title, 60)))
    if is_here(visit.turn, visit.group):
        return deck_page(visit, str(shared.id))
    return visit.page(tr("Send /round in the group to play it."), controls=(row(HOME),))


def way_out(visit: Visit) -> Button:
    return BACK if is_here(visit.turn, visit.group) else HOME


def _lessons(visit: Visit, deck_id: str) -> Page:
    top = visit.deck(deck_id)
    heading, back = (
        bold(tr("Lessons of {deck}", deck=clip(top.title, 60))),
        back_to(f"deck:{top.id}"),
    )
    if held := visit.turn.use(GROUP_DECKS).held(top.id):
        following = act(tr("Release next"), f"release:{top.id} {held[0].number}", Look.PRIMARY)
        return visit.page(
            heading,
            _lesson_list(tr("Still to be released:"), [(one.title, one.cards) for one in held]),
            controls=(
                row(following, act(tr("Release all"), f"release:{top.id} {held[-1].number}")),
                row(back),
            ),
        )
    found = [(one.title, len(one.card_ids)) for one in lessons(visit.turn, top, visit.decks)]
    if len(found) < 2:
        return visit.page(
            heading, tr("This deck is small enough to be one."), controls=(row(back),)
        )
    return visit.page(
        heading,
        _lesson_list(tr("All are released:"), found),
        tr(
            "You can hold back all but the first, and release them one by one. A card that a "
            "member has already begun stays in their reviews."
        ),
        controls=(
            row(act(tr("Release lesson by lesson"), f"hold:{top.id}", Look.PRIMARY)),
            row(back),
        ),
    )


def _lesson_list(heading: str, found: Sequence[tuple[str, int]]) -> str:
    listed = [f"• {clip(title, 50)} ({_cards_text(cards)})" for title, cards in found]
    rest = len(found) - LESSONS_SHOWN
    more = [tr_n("and {n} more", "and {n} more", rest)] if rest > 0 else []
    return "\n".join([heading, *listed[:LESSONS_SHOWN], *more])


def _hold(visit: Visit, deck_id: str) -> Page:
    top = visit.deck(deck_id)
    with visit.turn.speaking_to(visit.turn.place):  # the lessons keep their titles
        visit.turn.use(GROUP_DECKS).hold(top.id, lessons(visit.turn, top, visit.decks))
    membership.align_all(visit.turn, top)
    visit.turn.note(tr("✅ Members now have the first lesson only."))
    return _lessons(visit, deck_id)


def _release(visit: Visit, value: str) -> Page:
    deck_id, _, up_to = value.partition(" ")
    top, store = visit.deck(deck_id), visit.turn.use(GROUP_DECKS)
    if freed := [lesson for lesson in store.held(top.id) if lesson.number <= number_in(up_to)]:
        store.release(top.id, freed[-1].number)
        membership.align_all(visit.turn, top)
        visit.turn.note(
            tr("✅ Released “{lesson}”.", lesson=clip(freed[0].title, 60))
            if len(freed) == 1
            else tr_n("✅ Released {n} lesson.", "✅ Released {n} lessons.", len(freed))
        )
    return _lessons(visit, deck_id)


def _delete(visit: Visit, value: str) -> Page:
    deck_id, _, sure = value.partition(" ")
    top, turn = visit.deck(deck_id), visit.turn
    title, days = clip(top.title, 60), KEEP_DELETED_FOR_GROUPS.days
    if sure != "sure":
        after = tr_n(
            "For {n} day, each member can keep a copy with their history.",
            "For {n} days, each member can keep a copy with their history.",
            days,
        )
        yes, no = (
            act(tr("Delete it", context="deck"), f"delete:{top.id} sure"),
            cancel(f"deck:{top.id}"),
        )
        return visit.show(
            confirm(tr("Delete “{deck}” for everyone?", deck=title), after, yes=yes, no=no)
        )
    turn.use(GROUP_DECKS).delete(tree_ids(top, visit.decks), turn.now)
    news = phrase_n(
        "🗑 “{deck}” was deleted. For {n} day you can keep a copy with your history.",
        "🗑 “{deck}” was deleted. For {n} days you can keep a copy with your history.",
        days,
        deck=title,
    )
    keep = Button(phrase("Keep a copy"), Private("keep", str(top.id)))
    if turn.place and not visit.public:
        with turn.speaking_to(turn.place):
            turn.send(Delivery(turn.place, Screen(text(news), (row(keep),))))
    undo = act(tr("Restore"), f"restore:{top.id}")
    return visit.page(news, controls=(row(keep, undo), row(back_to("decks"))))


def _restore(visit: Visit, deck_id: str) -> Page:
    store = visit.turn.use(GROUP_DECKS)
    deck_ids = store.deleted_with(visit.group.id, number_in(deck_id))
    top = next((deck for deck in store.deleted(deck_ids[:1]) if str(deck.id) == deck_id), None)
    if top is None:
        raise Refusal(tr("That deck is not among the deleted ones."))
    if any(deck.name == top.name for deck in visit.decks):
        raise Refusal(
            tr("The group has another deck of that name now. Rename or delete that first.")
        )
    store.restore(deck_ids)
    return deck_page(visit, deck_id)


def keep_copy(args: str, turn: Turn) -> Screen:
    """Copy a deleted deck for a member who was enrolled in it. This works once."""
    store = turn.use(GROUP_DECKS)
    deck_id, _, choice = args.partition(" ")
    tree = next(
        (t for t in store.discarded(None, turn.learner_id) if str(t[0].id) == deck_id), None
    )
    if tree is None:
        raise Refusal(
            tr("There is no copy for you to keep: you have it already, or never had the deck.")
        )
    store.unenrol(turn.learner_id, [deck.id for deck in tree])
    if choice == "no":
        return Screen(text(tr("All right. I will not ask again.")), (row(HOME),))
    copying.keep(turn, tree)
    body = text(
        tr(
            "✅ “{deck}” is now a deck of your own, with your history.",
            deck=clip(tree[0].title, 60),
        )
    )
    return Screen(body, (row(go(tr("Decks"), "decks"), HOME),))


def offer_copy(turn: Turn) -> Offer | None:
    for top, *_ in turn.use(GROUP_DECKS).discarded(None, turn.learner_id)[:1]:
        buttons = (
            go(tr("Keep a copy"), "keep", str(top.id)),
            go(tr("Let it go"), "keep", f"{top.id} no"),
        )
        return Offer(
            text(tr("🗑 Your group has deleted “{deck}”.", deck=clip(top.title, 60))), buttons
        )
    return None


ROUTES = {
    "decks": Route(_decks),
    "deck": Route(deck_page),
    "find": Route(_find),
    "study": Route(_study),
    "browse": Route(_browse),
    "share": Route(_share, Who.MEMBER_ANYWHERE),
    "mine": Route(_mine, Who.MEMBER_ANYWHERE),
    "offer": Route(_offer, Who.MEMBER_ANYWHERE),
    "give": Route(_give, Who.MEMBER_ANYWHERE),
    "lessons": Route(_lessons, Who.HOST),
    "hold": Route(_hold, Who.HOST),
    "release": Route(_release, Who.HOST),
    "delete": Route(_delete, Who.HOST),
    "restore": Route(_restore, Who.HOST),
}
