"""`/quests`, and the quests' lines on home and after a sitting."""

from dataclasses import replace

from core.campaign.quests import BOARD, QUEST_XP, QUESTS_A_DAY, Kind, Progress, Quest, QuestDay
from core.engine.activity import CommandSpec, Destination
from core.engine.registry import Feature
from core.engine.screen import HOME, Button, Go, Look, Screen, go, grid, row
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, rich_n, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.study import hooks
from core.study.cards.store import decks_of
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.visibility import game_is_hidden, shows_game
from core.study.people.learners import learner_of, today_of
from core.study.readings.store import readings_of

_SINGLE_TASKS = {
    Kind.CHAPTER: phrase("Finish a chapter"),
    Kind.ADD: phrase("Add something that you want to remember"),
    Kind.JOURNAL: phrase("Write a line in your journal"),
    Kind.FEELING: phrase("After a battle, say how it felt"),
}
_BUTTONS = {
    Kind.ADD: go(phrase("Add cards"), "add"),
    Kind.JOURNAL: go(phrase("Journal"), "journal"),
}
_QUESTS = go(phrase("Quests"), "quests")


def _quests(_args: str, turn: Turn) -> Destination:
    if not shows_game(turn):
        return game_is_hidden()
    if (day := _today(turn)) is None:
        turn.note(tr("Quests begin once you have something to study."))
        return Go("start")
    claimed, progress = day.claim(), day.progress
    wisdom = turn.use(LEDGER).total(turn.learner_id, XpKind.WISDOM)
    left = [one.quest for one in progress if not one.complete]
    body = paragraphs(
        bold(tr("🎁 +{claimed:,} Wisdom XP!", claimed=claimed)) if claimed > 0 else None,
        lines(bold(tr("📜 Today's quests")), *(_line(one, day) for one in progress)),
        lines(
            dim(tr("Each earns {quest_xp} Wisdom XP.", quest_xp=QUEST_XP))
            if left
            else tr("All done. Three more tomorrow."),
            tr("🧠 You have {wisdom:,} Wisdom XP.", wisdom=wisdom) if wisdom else None,
        ),
    )
    ways = list(dict.fromkeys(_button(quest, day) for quest in left))
    ways[:1] = [replace(first, look=Look.PRIMARY) for first in ways[:1]]
    return Screen(body, (*grid(ways, 3), row(go(tr("Map"), "map"), HOME)))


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
    match quest.kind:
        case Kind.MISCONCEPTION:
            return tr_n("Revisit {n} misconception", "Revisit {n} misconceptions", quest.target)
        case Kind.GAP:
            return tr_n(
                "Close a gap by reviewing {n} card that you keep guessing",
                "Close a gap by reviewing {n} cards that you keep guessing",
                quest.target,
            )
        case Kind.REVIEW:
            return tr_n("Review {n} card", "Review {n} cards", quest.target, context="quest")
        case Kind.MISSED:
            return tr_n(
                "Face {n} card that you missed lately",
                "Face {n} cards that you missed lately",
                quest.target,
            )
        case Kind.NEW:
            return tr_n("Meet {n} new card", "Meet {n} new cards", quest.target)
    return str(_SINGLE_TASKS[quest.kind])


def _button(quest: Quest, day: QuestDay) -> Button:
    if quest.kind is Kind.CHAPTER and day.reading:
        return go(tr("Read"), "read", f"reading:{day.reading.id}")
    return _BUTTONS.get(quest.kind, go(tr("Battle"), "battle"))


def _standing(day: QuestDay) -> Text:
    left = [one for one in day.progress if not one.complete]
    if not left:
        return text(tr("📜 All three quests are done."))
    number, task = QUESTS_A_DAY - len(left) + 1, _task(left[0].quest)
    return text(
        tr(
            "📜 Quest {number} of {quests_a_day}: {task}",
            number=number,
            quests_a_day=QUESTS_A_DAY,
            task=task,
        ),
        _tally(left[0]),
    )


def _reward(day: QuestDay) -> hooks.Offer | None:
    if (owed := day.owed) <= 0:
        return None
    line = rich_n("🎁 {n} quest done!", "🎁 {n} quests done!", owed // QUEST_XP)
    return hooks.Offer(line, (go(tr("Claim {owed:,} XP", owed=owed), "quests", look=Look.GOOD),))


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
    if BOARD.get(turn).day != today_of(turn):
        _today(turn)


def _chapter_finished(turn: Turn) -> None:
    _draw(turn)
    BOARD.set(turn, replace(BOARD.get(turn), chapter_read=True))


FEATURE: Feature = (
    CommandSpec("quests", _quests, phrase("Three small things to do today")),
    hooks.HOME_BUTTONS.add(_QUESTS),
    hooks.NEXT_STEPS.add(_to_claim),
    hooks.HOME_OFFERS.add(_at_home),
    hooks.SUMMARY_NOTES.add(_after_a_sitting),
    hooks.BEFORE_SITTING.add(_draw),
    hooks.ON_CHAPTER_FINISHED.add(_chapter_finished),
)
