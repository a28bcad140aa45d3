"""The screen that ends a review or a battle."""

from collections.abc import Iterator
from datetime import timedelta
from math import ceil

from core.engine.screen import HOME, MAX_ROWS, Button, Look, Screen, Tone, act, go, grid, row, rows
from core.engine.text import Text, bold, dim, duration, join, lines, paragraphs, text
from core.engine.wording import format_list, phrase, tr, tr_n
from core.review.combat import Outcome
from core.review.enemies import worded
from core.review.states import HELD_COUNTED, Bout, Outlook, Summary
from core.review.views import game
from core.review.views.health import leech_buttons
from core.review.views.last_answer import aftermath, aftermath_button, undo_button
from core.study.game.streak import streak_label
from core.study.game.visibility import visible
from core.study.game.xp import Level
from core.study.reflection.journal import FEELINGS
from core.study.scheduling.counts import next_reviews

EXTRA_CARDS = 10
MOST_BUTTONS = 9  # beyond this, plain ways to the hero, the map and the quests are left to home

_NOTHING_DUE = phrase(
    "No card here is due or new, apart from any that are paused, suspended or buried."
)
_NO_DRILL = phrase("No card here needs this practice.")
_TONES = {
    Outcome.VICTORY: Tone.GREEN,
    Outcome.DEFEAT: Tone.RED,
    Outcome.ESCAPE: Tone.YELLOW,
    None: Tone.PLAIN,
}
_PRACTICE = phrase("That was practice: your schedule is as it was.")
_BOSS_FIGHT = phrase("A region's boss leaves your schedule as it was.")
_ONE_BUTTON = phrase(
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
    last = row(undo_button(sitting), go(tr("Hero"), "hero") if bout else None, HOME)
    noted = [button for note in state.notes for button in note.buttons]
    extras = [*(one for one in noted if all(one.label != b.label for b in onward)), *offered]
    released = (*first, *offered, *onward, *last)
    if len((*first, *onward, *extras, *last)) > MOST_BUTTONS:
        extras = [one for one in extras if one.look is Look.GOOD or visible([one], game=False)]
        last = visible(last, game=False)
    room = MAX_ROWS - 2 - bool(first)
    controls = rows(first, onward, *grid(extras, max(2, ceil(len(extras) / room))), last)
    outcome = bout.ending.outcome if bout and bout.ending else None
    return Screen(body, controls, tone=_TONES[outcome], numbered=released)


def _heading(state: Summary) -> Text:
    done = tr("🎉 Review done") if state.sitting.tally.answers else tr("Nothing is waiting")
    title = tr("⏸ Review stopped") if state.outlook.waiting else done
    return join(" · ", (bold(title), state.sitting.label))


def _outcome(state: Summary, bout: Bout) -> Text:
    enemy = bout.fight.enemy
    outcome = bout.ending.outcome if bout.ending else None
    title, sentence = _result(outcome, f"{enemy.portrait} {worded(enemy.name)}")
    return lines(
        game.last_move(state.sitting) if state.sitting.news else None,
        text(bold(title), " ", sentence),
        _reward(bout) if outcome is Outcome.VICTORY else None,
    )


def _result(outcome: Outcome | None, enemy: str) -> tuple[str, str]:
    match outcome:
        case Outcome.VICTORY:
            return tr("🏆 Victory!"), tr("{enemy} is defeated.", enemy=enemy)
        case Outcome.DEFEAT:
            return tr("💀 Defeat."), tr("{enemy} wins this time. You lose nothing.", enemy=enemy)
        case Outcome.ESCAPE:
            return tr("💨 Out of cards."), tr("{enemy} escapes.", enemy=enemy)
    return tr("🏳 Battle stopped."), tr("You slip away from {enemy}.", enemy=enemy)


def _reward(bout: Bout) -> Text:
    boss = bout.region
    return lines(
        tr("With every answer right, you wore it down.") if bout.fight.enemy_hp else None,
        tr("👑 {region} is yours: {stars}", region=boss.site.name, stars="★" * boss.stars)
        if boss
        else None,
    )


def _figures(state: Summary) -> Text:
    sitting, tally = state.sitting, state.sitting.tally
    spent = duration(timedelta(milliseconds=tally.millis))
    figures = tr_n(
        "{n} answer · {share:.0%} right · {time}",
        "{n} answers · {share:.0%} right · {time}",
        tally.answers,
        share=tally.right / tally.answers,
        time=spent,
    )
    evolved = (
        tr_n("✨ {n} card evolved", "✨ {n} cards evolved", tally.evolved)
        if tally.evolved
        else None
    )
    if not sitting.game:
        return lines(figures, evolved)
    if sitting.practice:
        is_boss = sitting.bout is not None and sitting.bout.region is not None
        return lines(figures, dim(_BOSS_FIGHT if is_boss else _PRACTICE))
    spoils = sitting.bout.ending.spoils if sitting.bout and sitting.bout.ending else 0
    extras = (
        tr("{xp:,} for the win", xp=spoils) if spoils > 0 else None,
        tr("{xp:,} 🎯 for calibration", xp=tally.bonus) if tally.bonus > 0 else None,
    )
    of_which = ", ".join(filter(None, extras))
    growth = streak_label(state.streak) if state.streak else None, evolved
    return lines(
        figures,
        text(tr("+{xp:,} XP", xp=tally.xp), dim(f" ({of_which})") if of_which else None),
        game.level_bar(Level.at(sitting.xp)),
        join(" · ", growth),
        None if sitting.discerning else dim(_ONE_BUTTON),
    )


def _ahead(state: Summary) -> list[str]:
    outlook = state.outlook
    if outlook.waiting:
        return [tr_n("{n} card still waiting.", "{n} cards still waiting.", outlook.waiting)]
    held = format_list(_held(outlook))
    ahead = [tr("Today's limit holds back {cards}.", cards=held)] if held else []
    if outlook.by_plan:
        ahead.append(tr("That is all that your goal needs today."))
    if outlook.next_step is not None:
        ahead.append(
            tr(
                "A card that you are learning comes back in {time}.",
                time=duration(outlook.next_step),
            )
        )
    if outlook.next_day:
        day, cards = outlook.next_day
        ahead.append(next_reviews(cards, (day - state.sitting.pool.today).days))
    if not (ahead or state.sitting.tally.answers or state.sitting.bout):
        return [_NO_DRILL if state.sitting.pool.selection.is_drill else _NOTHING_DUE]
    return ahead


def _held(outlook: Outlook) -> Iterator[str]:
    if (due := outlook.held_due) > HELD_COUNTED:
        yield tr_n("over {n} review", "over {n} reviews", HELD_COUNTED)
    elif due:
        yield tr_n("{n} review", "{n} reviews", due)
    if (new := outlook.held_new) > HELD_COUNTED:
        yield tr_n("over {n} new card", "over {n} new cards", HELD_COUNTED)
    elif new:
        yield tr_n("{n} new card", "{n} new cards", new)


def _onward(state: Summary) -> Button | None:
    outlook, args = state.outlook, state.sitting.pool.selection.args
    if state.sitting.bout:
        if state.sitting.bout.region:
            return go(tr("Map"), "map", args, Look.PRIMARY)
        if outlook.waiting:
            return go(tr("Next battle"), "battle", args, Look.PRIMARY)
        return go(tr("Practice fight"), "practice", args)
    if outlook.waiting:
        return act(tr("Continue"), "continue", Look.PRIMARY)
    if outlook.held_due or outlook.held_new or outlook.by_plan:
        return act(tr("{number} more", context="cards", number=EXTRA_CARDS), "extra")
    return None if state.sitting.tally.answers else go(tr("Decks"), "decks")
