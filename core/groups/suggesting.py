"""“Make a card”: a message in the channel becomes the answer of a suggested card."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeAlias

from core.dialogs.confirming import cancel
from core.dialogs.decks import DeckList, chosen_deck, deck_list, deck_screen
from core.engine.activity import Activity, Advance, CommandSpec, Decline, Destination, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument, Scope
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import Ask, Screen, act, row, rows
from core.engine.text import bold, clip, dim, lines, paragraphs, quote, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.groups.decks import Flag
from core.groups.definitions import question_for
from core.groups.menu.cards import LONGEST, send_to_hosts
from core.groups.menu.pages import PUBLIC_PROMPT_LASTS
from core.groups.roster import channel_here
from core.study.cards.card import Deck, Owner, tops
from core.study.cards.store import group_decks
from core.study.people.groups import group_here

HOW = phrase(
    "Choose the message that should become a card. On Telegram, reply to it with "
    "/makecard. On Discord, open its menu, then Apps, then Make a card."
)
_BAR = re.compile(r"(?:^|\s)\|(?:\s|$)")


@dataclass(frozen=True, slots=True)
class AskingQuestion:
    """The card has its answer. In a public chat, a reply after `until` is only talk."""

    answer: str
    until: datetime | None = None


@dataclass(frozen=True, slots=True)
class AskingDeck:
    """The group has several decks, and the channel no default."""

    question: str
    answer: str
    decks: DeckList


@dataclass(frozen=True, slots=True)
class Suggested:
    """The card is with the hosts."""

    question: str
    answer: str


@dataclass(frozen=True, slots=True)
class Cancelled:
    """No card was suggested."""


State: TypeAlias = AskingQuestion | AskingDeck | Suggested | Cancelled


class Suggesting(Activity[State]):
    """Asks for what the message does not say: the card's question, and its deck."""

    kind = "card from a message"
    states = State

    def view(self, state: State) -> Screen:
        match state:
            case AskingQuestion(answer):
                guess = question_for(answer)
                body = paragraphs(
                    lines(bold(tr("💡 Make a card")), quote(clip(answer, LONGEST))),
                    tr("What question does this answer?"),
                    dim(tr("To change or shorten the answer too, send “question | answer”.")),
                )
                controls = rows(
                    row(act(clip(guess, 60), "guess") if guess else None), row(cancel())
                )
                return Screen(body, controls, Ask(tr("Write the question"), long=True))
            case AskingDeck(_, _, decks):
                return deck_screen(decks)
            case Suggested(question, answer):
                done = tr("✅ Suggested. A host finds it in /group, and can add it for everybody.")
                return Screen(paragraphs(done, lines(bold(question), quote(clip(answer, 200)))))
            case Cancelled():
                return Screen(text(tr("No card was suggested.")))

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case _, Pressed("cancel"):
                return Advance(Cancelled())
            case AskingQuestion(_, until), Typed() if until and turn.now > until:
                return Decline()
            case AskingQuestion(answer), Typed(typed):
                question, *own = _BAR.split(typed, maxsplit=1)
                return Advance(_with_question(question, "".join(own) or answer, turn))
            case AskingQuestion(answer), Pressed("guess"):
                return Advance(_with_question(question_for(answer), answer, turn))
            case AskingDeck(_, answer), Pressed("back"):
                return Advance(_asking(answer, turn))
            case AskingDeck(_, _, decks) as asking, Pressed("page", page):
                return Advance(replace(asking, decks=deck_list(decks.owner, int(page), turn)))
            case AskingDeck(question, answer, decks), Pressed() | Typed():
                return Advance(_suggest(question, answer, chosen_deck(decks, given, turn), turn))
        return Stay(state)


SUGGESTING = Suggesting()


def _make_card(line: str, turn: Turn) -> Destination:
    """`line` is "question | answer", and the question may be missing."""
    question, *rest = _BAR.split(line, maxsplit=1)
    if not (answer := "".join(rest).strip()):
        raise Refusal(tr("That message has no text to make a card of.") if rest else HOW)
    if not group_decks(turn, group_here(turn).id):
        raise Refusal(tr("This group has no deck for the card yet. A host can add one in /group."))
    asked = _with_question(question, answer, turn) if question.strip() else _asking(answer, turn)
    return SUGGESTING.begin(asked)


def _asking(answer: str, turn: Turn) -> AskingQuestion:
    is_public = turn.place is not None and turn.place.public
    return AskingQuestion(answer, turn.now + PUBLIC_PROMPT_LASTS if is_public else None)


def _with_question(question: str, answer: str, turn: Turn) -> State:
    if not question.strip():
        raise Refusal(tr("A card needs a question."))
    if len(_wording(question, answer)) > LONGEST:
        raise Refusal(
            tr(
                "A card takes up to {most:,} characters. "
                "Send a shorter one as “question | answer”.",
                most=LONGEST,
            )
        )
    group = group_here(turn)
    decks, default = group_decks(turn, group.id), channel_here(turn, group).deck_id
    likely = [deck for deck in decks if deck.id == default] or tops(decks)
    if len(likely) == 1:
        return _suggest(question, answer, likely[0], turn)
    return AskingDeck(question, answer, deck_list(Owner(group_id=group.id), 0, turn))


def _wording(question: str, answer: str) -> str:
    """One line in the syntax of typed cards, with their own bars escaped."""
    return " | ".join(" ".join(side.split()).replace("|", "\\|") for side in (question, answer))


def _suggest(question: str, answer: str, deck: Deck, turn: Turn) -> Suggested:
    assert deck.owner.group_id, "only a group's decks are offered"
    send_to_hosts(
        deck.owner.group_id, Flag(deck.id, None, wording=_wording(question, answer)), turn
    )
    return Suggested(question.strip(), answer)


COMMAND = CommandSpec(
    "makecard",
    _make_card,
    phrase("Make a card of the message that you reply to"),
    (Argument("card", phrase("question | answer")),),
    Scope.GROUP,
    on_message=phrase("Make a card"),
)
