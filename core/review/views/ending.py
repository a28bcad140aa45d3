"""The screen that ends a review or a battle."""

from datetime import timedelta

from core.engine.screen import HOME, MAX_ROWS, Button, Look, Screen, Tone, act, go, grid, row, rows
from core.engine.text import Text, bold, count, dim, duration, join, lines, paragraphs, text
from core.review.combat import Outcome
from core.review.states import HELD_COUNTED, Bout, Summary
from core.review.views import game
from core.review.views.health import leech_buttons
from core.review.views.last_answer import aftermath, aftermath_button, undo_button
from core.study.game.xp import Level
from core.study.reflection.journal import FEELINGS

EXTRA_CARDS = 10

_OUTCOMES = {
    Outcome.VICTORY: ("🏆 Victory!", "{} is defeated.", Tone.GREEN),
    Outcome.DEFEAT: ("💀 Defeat.", "{} wins this time. You lose nothing.", Tone.RED),
    Outcome.ESCAPE: ("💨 Out of cards.", "{} escapes.", Tone.YELLOW),
    None: ("🏳 Battle stopped.", "You slip away from {}.", Tone.PLAIN),
}
_PRACTICE = "That was practice: your schedule is as it was."
_BOSS_FIGHT = "A region's boss leaves your schedule as it was."
_ONE_BUTTON = (
    "You have given nearly every card the same rating, so the calibration bonus is paused."
)


def summary(state: Summary) -> Screen:
    sitting, bout = state.sitting, state.sitting.bout
    question = state.question if state.felt is None else None
    leech = leech_buttons(sitting)
    offers = state.offers[: 2 - bool(leech)]
    body = paragraphs(
        aftermath(sitting),
        _outcome(state, bout) if bout else _heading(state),
        _figures(state) if sitting.tally.answers else None,
        lines(*_ahead(state)),
        lines(*(note.text for note in state.notes)),
        *(offer.text for offer in offers),
        question.text if question else None,
    )
    feelings = (act(label, f"felt:{key}") for key, (label, _) in FEELINGS.items())
    first = row(*feelings) if question else ()
    offered = (*leech, *(button for offer in offers for button in offer.buttons))
    onward = row(_onward(state), aftermath_button(sitting))
    last = row(undo_button(sitting), go("Hero", "hero") if bout else None, HOME)
    noted = [button for note in state.notes for button in note.buttons]
    extras = [*(one for one in noted if all(one.label != b.label for b in onward)), *offered]
    room = MAX_ROWS - 2 - bool(first)
    controls = rows(first, onward, *grid(extras, max(2, -(-len(extras) // room))), last)
    outcome = bout.ending.outcome if bout and bout.ending else None
    released = (*first, *offered, *onward, *last)
    return Screen(body, controls, tone=_OUTCOMES[outcome][2], numbered=released)


def _heading(state: Summary) -> Text:
    done = "🎉 Review done" if state.sitting.tally.answers else "Nothing is waiting"
    title = "⏸ Review stopped" if state.outlook.waiting else done
    return join(" · ", (bold(title), state.sitting.label))


def _outcome(state: Summary, bout: Bout) -> Text:
    title, sentence, _ = _OUTCOMES[bout.ending.outcome if bout.ending else None]
    enemy = bout.fight.enemy
    return lines(
        game.last_move(state.sitting) if state.sitting.news else None,
        text(bold(title), " ", sentence.format(f"{enemy.portrait} {enemy.name}")),
        _reward(bout) if bout.ending and bout.ending.outcome is Outcome.VICTORY else None,
    )


def _reward(bout: Bout) -> Text:
    boss = bout.region
    return lines(
        "With every answer right, you wore it down." if bout.fight.enemy_hp else None,
        f"👑 {boss.site.name} is yours: {'★' * boss.stars}" if boss else None,
    )


def _figures(state: Summary) -> Text:
    sitting, tally = state.sitting, state.sitting.tally
    spent = duration(timedelta(milliseconds=tally.millis))
    figures = (
        f"{count(tally.answers, 'answer')} · {tally.right / tally.answers:.0%} right · {spent}"
    )
    evolved = f"✨ {count(tally.evolved, 'card')} evolved" if tally.evolved else None
    if not sitting.game:
        return lines(figures, evolved)
    if sitting.practice:
        is_boss = sitting.bout is not None and sitting.bout.region is not None
        return lines(figures, dim(_BOSS_FIGHT if is_boss else _PRACTICE))
    spoils = sitting.bout.ending.spoils if sitting.bout and sitting.bout.ending else 0
    extras = ((spoils, "for the win"), (tally.bonus, "🎯 for calibration"))
    of_which = ", ".join(f"{xp:,} {reason}" for xp, reason in extras if xp > 0)
    growth = f"🔥 {state.streak}-day streak" if state.streak else None, evolved
    return lines(
        figures,
        text(f"+{tally.xp:,} XP", dim(f" ({of_which})") if of_which else None),
        game.level_bar(Level.at(sitting.xp)),
        join(" · ", growth),
        None if sitting.discerning else dim(_ONE_BUTTON),
    )


def _ahead(state: Summary) -> list[str]:
    outlook = state.outlook
    if outlook.waiting:
        return [f"{count(outlook.waiting, 'card')} still waiting."]
    kinds = ((outlook.held_due, "review"), (outlook.held_new, "new card"))
    held = [
        f"over {count(HELD_COUNTED, noun)}" if number > HELD_COUNTED else count(number, noun)
        for number, noun in kinds
        if number
    ]
    ahead = [f"Today's limit holds back {' and '.join(held)}."] if held else []
    if outlook.by_plan:
        ahead.append("That is all that your goal needs today.")
    if outlook.next_step is not None:
        ahead.append(f"A card that you are learning comes back in {duration(outlook.next_step)}.")
    if outlook.next_day:
        day, cards = outlook.next_day
        days = (day - state.sitting.pool.today).days
        when = "tomorrow" if days == 1 else f"in {days} days"
        ahead.append(f"Next: {count(cards, 'review')} {when}.")
    if not (ahead or state.sitting.tally.answers or state.sitting.bout):
        return ["No card here is due or new, apart from any that are paused, suspended or buried."]
    return ahead


def _onward(state: Summary) -> Button | None:
    outlook, args = state.outlook, state.sitting.pool.selection.args
    if state.sitting.bout:
        if state.sitting.bout.region:
            return go("Map", "map", args, Look.PRIMARY)
        if outlook.waiting:
            return go("Next battle", "battle", args, Look.PRIMARY)
        return go("Practice fight", "practice", args)
    if outlook.waiting:
        return act("Continue", "continue", Look.PRIMARY)
    if outlook.held_due or outlook.held_new or outlook.by_plan:
        return act(f"{EXTRA_CARDS} more", "extra")
    return None if state.sitting.tally.answers else go("Decks", "decks")
