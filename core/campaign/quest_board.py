"""`/quests`, and the quests' lines on home and after a sitting."""

from dataclasses import replace

from core.campaign.quests import BOARD, QUEST_XP, QUESTS_A_DAY, Kind, Progress, Quest, QuestDay
from core.engine.activity import CommandSpec, Destination
from core.engine.registry import Feature
from core.engine.screen import HOME, Button, Go, Look, Screen, go, grid, row
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.study import hooks
from core.study.cards.store import decks_of
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.visibility import HIDDEN, shows_game
from core.study.people.learners import learner_of
from core.study.readings.store import readings_of

_WORDING = {
    Kind.MISCONCEPTION: "Revisit {misconceptions}",
    Kind.GAP: "Close a gap by reviewing {cards} that you keep guessing",
    Kind.CHAPTER: "Finish a chapter",
    Kind.REVIEW: "Review {cards}",
    Kind.MISSED: "Face {cards} that you missed lately",
    Kind.NEW: "Meet {new}",
    Kind.ADD: "Add something that you want to remember",
    Kind.JOURNAL: "Write a line in your journal",
    Kind.FEELING: "After a battle, say how it felt",
}
_BUTTONS = {Kind.ADD: go("Add cards", "add"), Kind.JOURNAL: go("Journal", "journal")}
_QUESTS = go("Quests", "quests")


def _quests(_args: str, turn: Turn) -> Destination:
    if not shows_game(turn):
        return HIDDEN
    if (day := _today(turn)) is None:
        turn.note("Quests begin once you have something to study.")
        return Go("start")
    claimed, progress = day.claim(), day.progress
    wisdom = turn.use(LEDGER).total(turn.learner_id, XpKind.WISDOM)
    left = [one.quest for one in progress if not one.complete]
    body = paragraphs(
        bold(f"🎁 +{claimed:,} Wisdom XP!") if claimed > 0 else None,
        lines(bold("📜 Today's quests"), *(_line(one, day) for one in progress)),
        lines(
            dim(f"Each earns {QUEST_XP} Wisdom XP.") if left else "All done. Three more tomorrow.",
            f"🧠 You have {wisdom:,} Wisdom XP." if wisdom else None,
        ),
    )
    ways = list(dict.fromkeys(_button(quest, day) for quest in left))
    ways[:1] = [replace(first, look=Look.PRIMARY) for first in ways[:1]]
    return Screen(body, (*grid(ways, 3), row(go("Map", "map"), HOME)))


def _today(turn: Turn) -> QuestDay | None:
    is_playing = shows_game(turn) and (decks_of(turn) or readings_of(turn))
    return QuestDay.today(turn) if is_playing else None


def _line(progress: Progress, day: QuestDay) -> Text:
    quest = progress.quest
    if progress.complete:
        return text("✅ ", _task(quest))
    book = day.reading if quest.kind is Kind.CHAPTER else None
    return text(
        "⬜ ", _task(quest), dim(f" · {clip(book.title, 40)}") if book else _tally(progress)
    )


def _tally(progress: Progress) -> Text:
    target = progress.quest.target
    return dim(f" · {progress.done}/{target}") if target > 1 else ()


def _task(quest: Quest) -> str:
    return _WORDING[quest.kind].format(
        cards=count(quest.target, "card"),
        new=count(quest.target, "new card"),
        misconceptions=count(quest.target, "misconception"),
    )


def _button(quest: Quest, day: QuestDay) -> Button:
    if quest.kind is Kind.CHAPTER and day.reading:
        return go("Read", "read", f"reading:{day.reading.id}")
    return _BUTTONS.get(quest.kind, go("Battle", "battle"))


def _standing(day: QuestDay) -> Text:
    left = [one for one in day.progress if not one.complete]
    if not left:
        return text("📜 All three quests are done.")
    number, task = QUESTS_A_DAY - len(left) + 1, _task(left[0].quest)
    return text(f"📜 Quest {number} of {QUESTS_A_DAY}: {task}", _tally(left[0]))


def _reward(day: QuestDay) -> hooks.Offer | None:
    if (owed := day.owed) <= 0:
        return None
    line = text(f"🎁 {count(owed // QUEST_XP, 'quest')} done!")
    return hooks.Offer(line, (go(f"Claim {owed:,} XP", "quests"),))


def _after_a_sitting(turn: Turn) -> hooks.Offer | None:
    day = _today(turn)
    return (_reward(day) or hooks.Offer(_standing(day), (_QUESTS,))) if day else None


def _to_claim(turn: Turn) -> hooks.NextStep | None:
    if (day := _today(turn)) and (reward := _reward(day)):
        return hooks.NextStep(hooks.Rank.QUEST, reward.text, reward.buttons[0])
    return None


def _at_home(turn: Turn) -> hooks.Offer | None:
    """Home has asked for next steps by now, and that has drawn and checked the day's quests."""
    learner, board = learner_of(turn), BOARD.get(turn)
    day = QuestDay(turn, learner, board)
    is_drawn = learner.settings.game and board.day == learner.today(turn.now)
    return hooks.Offer(_standing(day)) if is_drawn and day.owed <= 0 else None


def _draw(turn: Turn) -> None:
    """Before the day's first answers, which would use up the cards that quests are made of."""
    if BOARD.get(turn).day != learner_of(turn).today(turn.now):
        _today(turn)


def _chapter_finished(turn: Turn) -> None:
    _draw(turn)
    BOARD.set(turn, replace(BOARD.get(turn), chapter_read=True))


FEATURE: Feature = (
    CommandSpec("quests", _quests, "Three small things to do today"),
    hooks.HOME_BUTTONS.add(_QUESTS),
    hooks.NEXT_STEPS.add(_to_claim),
    hooks.HOME_OFFERS.add(_at_home),
    hooks.SUMMARY_NOTES.add(_after_a_sitting),
    hooks.BEFORE_SITTING.add(_draw),
    hooks.ON_CHAPTER_FINISHED.add(_chapter_finished),
)
