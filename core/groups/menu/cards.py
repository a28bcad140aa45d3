"""Members add, suggest and flag cards, and hosts go through what they have sent."""

from dataclasses import replace

from core.dialogs.paging import number_in
from core.engine.errors import Refusal
from core.engine.screen import Ask, Look, act, row
from core.engine.text import Text, bold, clip, dim, lines, quote, rich
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.groups.decks import FLAGS, Flag
from core.groups.menu.decks import open_cards, way_out
from core.groups.menu.pages import BACK, Outcome, Page, Route, Visit, Who, back_to
from core.groups.rounds.results import front_line
from core.groups.rounds.store import QUESTIONS
from core.study.cards.card import Card, CardKind, Content, Deck, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.expected_answer import gist
from core.study.cards.store import CARDS
from core.study.cards.syntax import read_notes, side

LONGEST = 1000
MOST_WAITING = 30

_HOW = phrase("Write it as “question | answer”, or as a sentence with a {{{{gap}}}} in it.")
_ASK = Ask(phrase("Write it"), phrase("question | answer"), long=True)


def _notes(typed: str, deck: Deck) -> list[NoteDraft]:
    typing = read_notes(typed)
    if typing.unused or not typing.notes:
        line = clip((*typing.unused, typed)[0], 40)
        raise Refusal(
            tr("“{line}” is not a card, so nothing was added. {how}", line=line, how=_HOW)
        )
    return [
        NoteDraft(tuple(CardDraft(deck.name, content, at) for at, content in note.items()))
        for note in typing.notes
    ]


def _store(visit: Visit, typed: str, deck: Deck) -> None:
    turn = visit.turn
    added = turn.use(CARDS).add(Owner(group_id=visit.group.id), _notes(typed, deck), turn.now)
    turn.note(
        tr_n(
            "✅ Added {n} card to “{deck}”.",
            "✅ Added {n} cards to “{deck}”.",
            len(added),
            deck=clip(deck.title, 60),
        )
    )


def _add(visit: Visit, value: str) -> Page:
    deck_id, _, typed = value.partition(" ")
    top = visit.deck(deck_id)
    if typed:
        _store(visit, typed, top)
    return visit.page(
        bold(tr("Add a card to {deck}", deck=clip(top.title, 60))),
        tr("{how} Several can go on lines of their own. Every member gets them.", how=_HOW),
        controls=(row(back_to(f"deck:{top.id}")),),
        asks=(f"add {top.id}", _ASK),
    )


def _suggest(visit: Visit, value: str) -> Page:
    deck_id, _, typed = value.partition(" ")
    top = visit.deck(deck_id)
    if typed:
        _notes(typed, top)
        _send(visit, Flag(top.id, None, wording=typed))
    return visit.page(
        bold(tr("Suggest a card for {deck}", deck=clip(top.title, 60))),
        tr("{how} A host looks at it first.", how=_HOW),
        controls=(row(back_to(f"deck:{top.id}")),),
        asks=(f"suggest {top.id}", _ASK),
    )


def send_to_hosts(group_id: int, flag: Flag, turn: Turn) -> None:
    store, me = turn.use(FLAGS), turn.learner_id
    if len(flag.remark + flag.wording) > LONGEST:
        raise Refusal(
            tr("That is over {most:,} characters, so it was not sent. Be brief.", most=LONGEST)
        )
    if store.waiting(group_id, me) >= MOST_WAITING:
        raise Refusal(
            tr(
                "The hosts have {most} of yours waiting. Let them catch up first.",
                most=MOST_WAITING,
            )
        )
    store.add(me, flag)


def _send(visit: Visit, flag: Flag) -> None:
    send_to_hosts(visit.group.id, flag, visit.turn)
    visit.turn.note(tr("✅ Sent to the hosts, without your name. Thank you."))


def _card(visit: Visit, card_id: int | None) -> Card | None:
    card = visit.turn.use(QUESTIONS).card(card_id) if card_id else None
    return card if card and card.deck.owner.group_id == visit.group.id else None


def _both_sides(content: Content) -> Text:
    return quote(f"{front_line(content)} → {clip(content.answer or content.back.plain, 200)}")


def _flag(visit: Visit, value: str) -> Page:
    """Flag a card. `value` is its id, then the kind of flag, then the member's words."""
    card_id, kind, typed = (*value.split(" ", 2), "", "")[:3]
    if (card := _card(visit, number_in(card_id))) is None:
        raise Refusal(tr("That card is no longer in the group's decks."))
    if kind == "plain" or typed:
        remark, wording = ("", typed) if kind == "answer" and _rewordable(card) else (typed, "")
        _send(visit, Flag(card.deck.id, card.id, remark, wording))
        return visit.page(_both_sides(card.content), controls=(row(way_out(visit)),))
    if kind == "answer":
        return visit.page(
            bold(tr("What should the answer be?")),
            _both_sides(card.content),
            controls=(row(back_to(f"flag:{card.id}")),),
            asks=(f"flag {card.id} answer", Ask(tr("Write it"))),
        )
    better = act(tr("Suggest an answer"), f"flag:{card.id} answer") if _rewordable(card) else None
    return visit.page(
        bold(tr("🚩 What is wrong with this card?")),
        _both_sides(card.content),
        tr("Tell the hosts in a few words, or just flag it."),
        controls=(
            row(act(tr("Just flag it"), f"flag:{card.id} plain"), better),
            row(way_out(visit)),
        ),
        asks=(f"flag {card.id} remark", Ask(tr("Say what is wrong"))),
    )


def _rewordable(card: Card) -> bool:
    """Whether a card's answer can be replaced by itself, which a cloze's cannot."""
    return card.content.kind is not CardKind.CLOZE


def _flags(visit: Visit, from_id: str) -> Page:
    store, group_id = visit.turn.use(FLAGS), visit.group.id
    flag = store.first(group_id, number_in(from_id)) or store.first(group_id, 0)
    if flag is None:
        return visit.page(tr("No flags or suggestions are waiting."))
    card, waiting = _card(visit, flag.card_id), store.waiting(group_id)
    heading = tr("🚩 A flagged card") if flag.card_id else tr("💡 A suggested card")
    fits = flag.wording and (card or flag.card_id is None)
    wording = bold(flag.wording)
    suggested = rich("Suggested answer: {answer}", answer=wording) if flag.card_id else wording
    return visit.page(
        lines(bold(heading), dim(tr_n("{n} waiting", "{n} waiting", waiting, context="flags"))),
        _both_sides(card.content) if card else None,
        suggested if fits else None,
        tr("“{words}”", words=flag.remark) if flag.remark else None,
        controls=(
            row(
                act(tr("Accept"), f"accept:{flag.id}", Look.GOOD) if fits else None,
                act(tr("Edit"), f"edit:{card.id}") if card else None,
                act(tr("Dismiss", context="a suggestion"), f"dismiss:{flag.id}"),
            ),
            row(act(tr("Later"), f"flags:{flag.id + 1}") if waiting > 1 else None, BACK),
        ),
    )


def _taken(visit: Visit, flag_id: str) -> Flag:
    store = visit.turn.use(FLAGS)
    flag = store.first(visit.group.id, number_in(flag_id))
    if flag is None or flag.id != number_in(flag_id):
        raise Refusal(tr("Another host has dealt with that one."))
    store.remove(flag.id)
    return flag


def _accept(visit: Visit, flag_id: str) -> Page:
    flag = _taken(visit, flag_id)
    if flag.card_id is None:
        _store(visit, flag.wording, visit.deck(str(flag.deck_id)))
    elif flag.wording and (card := _card(visit, flag.card_id)):
        back = side(flag.wording, card.content.back.media)
        changed = replace(card.content, back=back, answer=gist(back.text))
        visit.turn.use(CARDS).set_content(card.id, changed)
        visit.turn.note(tr("✅ Changed for everyone. Their progress is kept."))
    return _flags(visit, flag_id)


def _dismiss(visit: Visit, flag_id: str) -> Page:
    _taken(visit, flag_id)
    return _flags(visit, flag_id)


def _edit(visit: Visit, card_id: str) -> Outcome:
    if (card := _card(visit, number_in(card_id))) is None:
        raise Refusal(tr("That card is no longer in the group's decks."))
    return open_cards(visit, visit.deck(str(card.deck.id)), f"card:{card.id}")


ROUTES = {
    "add": Route(_add),
    "suggest": Route(_suggest),
    "flag": Route(_flag, Who.MEMBER_ANYWHERE),
    "flags": Route(_flags, Who.HOST),
    "accept": Route(_accept, Who.HOST),
    "dismiss": Route(_dismiss, Who.HOST),
    "edit": Route(_edit, Who.HOST),
}
