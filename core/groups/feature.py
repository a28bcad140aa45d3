"""The parts of study groups, and the commands that lead into the menu."""

from datetime import timedelta

from core.dialogs.paging import number_in
from core.dialogs.settings import SETTINGS_BUTTONS
from core.engine.activity import CommandSpec, Destination
from core.engine.gateway import Argument, Scope
from core.engine.registry import CHORES, ON_NOTICE, Chore, Feature
from core.engine.screen import go
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.groups import consent, copying, greeting, leaving, membership, schedule, suggesting
from core.groups.menu import boards, cards, decks, home, members, readings, settings, timetable
from core.groups.menu.pages import DRAW_BOARD, GroupMenu
from core.groups.rounds import closing, private_answers, results, starting
from core.groups.rounds.flow import ROUND
from core.groups.rounds.store import ANSWERS, QUESTIONS
from core.study.hooks import AFTER_LINK, HOME_OFFERS
from core.study.people.groups import AFTER_NEW_DECKS, GROUPS, group_here

KEEP_ANSWERS = timedelta(days=120)  # outlasts the slowest round

MENU = GroupMenu(
    {
        name: route
        for pages in (home, decks, readings, cards, timetable, settings, members, boards)
        for name, route in pages.ROUTES.items()
    }
)
_SUGGESTED = ("decks", "readings", "schedule", "raid", "standings", "agenda", "settings")


def _group(line: str, turn: Turn) -> Destination:
    return MENU.open(group_here(turn).id, line, turn)


def _suggest(typed: str, _turn: Turn) -> list[str]:
    names = (*_SUGGESTED, *(setting.name for setting in settings.SETTINGS))
    return [name for name in names if name.startswith(typed.strip().casefold())]


def _share(group_id: str, turn: Turn) -> Destination:
    return MENU.open(number_in(group_id), "share", turn)


def _leave(group_id: str, turn: Turn) -> Destination:
    if not group_id or group_id.startswith("page:"):
        return home.my_groups(turn, number_in(group_id.removeprefix("page:")))
    return MENU.open(number_in(group_id), "leave", turn)


def _agree(args: str, turn: Turn) -> Destination:
    group_id, _, choice = args.partition(" ")
    return MENU.open(number_in(group_id), f"agree {choice}", turn)


def _flag(card_id: str, turn: Turn) -> Destination:
    card = turn.use(QUESTIONS).card(number_in(card_id))
    return MENU.open(card.deck.owner.group_id if card else None, f"flag {number_in(card_id)}", turn)


def _after_link(_gone: int, turn: Turn) -> None:
    for group in turn.use(GROUPS).of_member(turn.learner_id):
        membership.hand_round(group.id, turn)


def _prune_answers(turn: Turn) -> Chore | None:
    return _prune_answers if turn.use(ANSWERS).prune(turn.now - KEEP_ANSWERS) else None


FEATURE: Feature = (
    CommandSpec(
        "group",
        _group,
        phrase("The study group's decks, schedule and raid"),
        (
            Argument("setting", phrase("A page to open, or a setting to change"), suggested=True),
            Argument("value", phrase("The setting's new value, such as a time or a @role")),
        ),
        Scope.GROUP,
        _suggest,
    ),
    starting.COMMAND,
    private_answers.COMMAND,
    suggesting.COMMAND,
    suggesting.SUGGESTING,
    CommandSpec("recap", results.open_recap),
    CommandSpec("share", _share),
    CommandSpec("leave", _leave),
    CommandSpec("agree", _agree),
    CommandSpec("flag", _flag),
    CommandSpec("keep", decks.keep_copy),
    MENU,
    ROUND,
    private_answers.SLIP,
    leaving.PARTING,
    DRAW_BOARD.run_by(boards.draw),
    schedule.SCHEDULED,
    closing.REVIEW_ANSWERS,
    results.COUNT.run_by(results.count_answers),
    results.RECAP,
    results.MORE_RECAPS,
    consent.ASK,
    copying.CARRY,
    membership.HAND_ROUND,
    membership.ALIGN,
    membership.FILL,
    membership.TAKE_HOME,
    AFTER_NEW_DECKS.add(membership.spread),
    AFTER_LINK.add(_after_link),
    HOME_OFFERS.add(decks.offer_copy),
    HOME_OFFERS.add(consent.offer),
    SETTINGS_BUTTONS.add(go(phrase("Groups"), "leave")),
    ON_NOTICE.add(schedule.hear),
    ON_NOTICE.add(greeting.hear),
    ON_NOTICE.add(leaving.hear),
    CHORES.add(_prune_answers),
    CHORES.add(membership.check_each_group),
)
