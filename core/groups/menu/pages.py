"""The menu's machinery: a page is a screen, and every button names a route to another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, TypeAlias

from core.dialogs.paging import Paging
from core.dialogs.waiting import not_loaded
from core.engine.activity import Activity, Advance, Decline, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Typed
from core.engine.language import ENGLISH
from core.engine.screen import Act, Ask, Button, Row, Screen, Tone, act, row, rows
from core.engine.text import Part, clip, dim, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Job, Lane
from core.groups.decks import top_of
from core.groups.roster import ROSTER, Channel, GroupRules, Member, channel_here
from core.study.cards.card import Deck, tops
from core.study.cards.store import group_decks
from core.study.people.groups import GROUPS, Group, is_here, may_host, vouch

PUBLIC_PROMPT_LASTS = timedelta(minutes=10)  # a later reply to the bot is talk about a round

BACK = act(phrase("Back"), "home")


@dataclass(frozen=True, slots=True)
class Page:
    """A screen of one group's menu. Typed text is added to the line `asks`, which is then run."""

    group_id: int
    screen: Screen
    asks: str = ""
    asks_until: datetime | None = None
    retry: str = "home"  # the line to offer if the page's job fails


@dataclass(frozen=True, slots=True)
class Board:
    """A page that takes a long read to draw."""

    group_id: int
    name: str
    language: str = ENGLISH  # the page's, which in a public chat is not its learner's


DRAW_BOARD = Job("group board", Lane.QUICK, Board, Page)


class Visit:
    """One command or press in the menu.

    Permissions are checked now, not when the page was drawn.
    """

    def __init__(self, group: Group, turn: Turn) -> None:
        self.group, self.turn, self.roster = group, turn, turn.use(ROSTER)

    @cached_property
    def hosts(self) -> bool:
        return may_host(self.turn, self.group)

    @property
    def public(self) -> bool:
        return bool(self.turn.place and self.turn.place.public)

    @property
    def rules(self) -> GroupRules:
        return self.roster.rules(self.group.id)

    @property
    def channel(self) -> Channel:
        return channel_here(self.turn, self.group)

    @property
    def member(self) -> Member | None:
        me = self.turn.acting_for
        return self.roster.member(self.group.id, me) if me else None

    @property
    def decks(self) -> list[Deck]:
        return group_decks(self.turn, self.group.id)

    def deck(self, deck_id: str) -> Deck:
        """The top deck that an untrusted id lies in, if it is this group's."""
        decks = self.decks
        for deck in decks:
            if deck_id.casefold() in (str(deck.id), deck.name.casefold()):
                return top_of(deck, decks)
        if not deck_id and len(tops(decks)) == 1:
            return tops(decks)[0]
        raise Refusal(tr("That deck is not one of this group's any more. /group lists them."))

    def refresh(self) -> None:
        self.group = self.turn.use(GROUPS).get(self.group.id) or self.group

    def enter(self) -> None:
        """Make the sender a member, without handing them any deck."""
        self.turn.use(GROUPS).join(self.group.id, self.turn.learner_id, self.turn.now)

    def vouch(self) -> None:
        """Record whether the sender is an admin, for their next steps in a private chat."""
        vouch(self.turn, self.group)

    def page(
        self,
        *body: Part,
        controls: tuple[Row | None, ...] = (row(BACK),),
        asks: tuple[str, Ask] | None = None,
        tone: Tone = Tone.PLAIN,
    ) -> Page:
        line, ask = asks or ("", None)
        return self.show(Screen(paragraphs(*body), rows(*controls), ask, tone=tone), line)

    def show(self, screen: Screen, asks: str = "") -> Page:
        """Text that is typed at the screen is added to the line `asks`, which is then run."""
        until = self.turn.now + PUBLIC_PROMPT_LASTS if screen.ask and self.public else None
        if until and not self.turn.acting_for:  # an anonymous admin has no prompt of their own
            body = paragraphs(screen.text, dim(tr("Send {command} …", command=f"/group {asks}")))
            screen = replace(screen, text=body, ask=None)
        return Page(self.group.id, screen, asks, until)

    def done(self, remark: str, then: "Handler") -> "Outcome":
        """Confirm a member's own choice, without a message where everyone would get it."""
        if self.public:
            self.turn.toast(remark)
            return None
        self.turn.note(f"✅ {remark}")
        return then(self, "")


Outcome: TypeAlias = Page | Destination
Handler: TypeAlias = Callable[[Visit, str], Outcome]


class Who(IntEnum):
    """Who may take a route."""

    MEMBER_ANYWHERE = 0  # also from a private chat
    ANYONE = 1  # in the group's own channels, like those below
    HOST = 2
    ADMIN = 3


class Route(NamedTuple):
    """What a button or `/group NAME VALUE` does."""

    run: Handler
    who: Who = Who.ANYONE


class GroupMenu(Activity[Page]):
    """The `/group` conversation. Each page is drawn afresh, since others may change the group."""

    kind = "group"
    states = Page

    def __init__(self, routes: Mapping[str, Route]) -> None:
        self.routes = routes

    def view(self, state: Page) -> Screen:
        return state.screen

    def step(self, state: Page, given: Input, turn: Turn) -> Move[Page]:
        match given:
            case Pressed(name, value):
                line = f"{name} {value}"
            case Typed() if state.asks_until and turn.now > state.asks_until:
                return Decline()
            case Typed(typed):
                line = f"{state.asks} {typed}"
            case JobDone():
                return Stay(DRAW_BOARD.result(given))
            case JobFailed(_, reason):
                return Stay(Page(state.group_id, not_loaded(reason, Act(state.retry), BACK)))
            case _:
                return Stay(state)
        outcome = self._follow(state.group_id, line, turn)
        return Advance(outcome) if isinstance(outcome, Page) else Leave(state, outcome)

    def open(self, group_id: int | None, line: str, turn: Turn) -> Destination:
        outcome = self._follow(group_id, line, turn)
        return self.begin(outcome) if isinstance(outcome, Page) else outcome

    def _follow(self, group_id: int | None, line: str, turn: Turn) -> Outcome:
        name, *value = line.split(maxsplit=1) or ["home"]
        if (route := self.routes.get(name.casefold())) is None:
            raise Refusal(
                tr(
                    "/group has nothing called “{name}”. Send /group by itself for the "
                    "menu, or with a setting, as in /group schedule Tuesday 19:00.",
                    name=clip(name, 30),
                )
            )
        group = turn.use(GROUPS).get(group_id) if group_id else None
        if group is None:
            raise Refusal(NOT_YOURS)
        visit = Visit(group, turn)
        _admit(visit, route.who)
        return route.run(visit, "".join(value).strip())


NOT_YOURS = phrase("That is for members of its group. Send /group there, and press Join.")


def _admit(visit: Visit, who: Who) -> None:
    turn, group = visit.turn, visit.group
    if not is_here(turn, group):
        if visit.member is None or visit.public:
            raise Refusal(NOT_YOURS)
        if who is not Who.MEMBER_ANYWHERE:
            raise Refusal(tr("That is done in the group itself. Send /group there."))
        return
    if who is Who.ADMIN and not (turn.sender and turn.sender.is_admin):
        raise Refusal(
            tr("Only the group's admins set its hosts and its kind. Nothing was changed.")
        )
    if who is Who.HOST and not visit.hosts:
        raise Refusal(tr("That is for the group's admins and hosts. Nothing was changed."))
    visit.vouch()


def back_to(line: str) -> Button:
    return act(tr("Back"), line)


def turns_of(route: str, paging: Paging) -> Row:
    """A pager whose buttons run the route with a page's number."""
    return paging.buttons_to(lambda page: Act(f"{route}:{page}"))
