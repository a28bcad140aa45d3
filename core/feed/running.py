"""Moves a run along, and writes down what happens in it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.engine.turn import Turn
from core.feed.concepts import Check
from core.feed.exercises.exercise import Kind
from core.feed.jobs import PLACE_BY_MODEL, PLACE_BY_RULES
from core.feed.lessons import Beat, Lesson, arrange, covered, is_fair_at, quiz_of
from core.feed.outlining.links import CHECKS
from core.feed.placement import Brief, Placement, fall_back, fallback_position
from core.feed.sources.choosing import Source
from core.feed.sources.decks import with_options
from core.feed.sources.material import Material
from core.feed.states import Answered, Checking, Previewing, Probe, Run, Showing, Summary
from core.feed.store import CONCEPTS, RUNS
from core.study.cards.card import Side
from core.study.cards.drawing import draw_figures_ahead
from core.study.cards.store import CARDS
from core.study.game.visibility import shows_game
from core.study.model.token_caps import has_large_model
from core.study.people.learners import learner_of
from core.study.reflection.journal import Figures, Occasion, reflect
from core.study.scheduling.ratings import Answer, Quality, RecallStyle, rating_for
from core.study.scheduling.recording import record


def begin(
    source: Source, material: Material, turn: Turn
) -> Checking | Previewing | Showing | Summary:
    brief = Brief(material.lessons, arrange(material.lessons), turn.chance.getrandbits(32))
    run_id = turn.use(RUNS).begin(turn.learner_id, turn.now, material.chapter_id, material.deck_id)
    turn.start(PLACE_BY_MODEL if has_large_model(turn) else PLACE_BY_RULES, brief)
    pictures = (one.content.shown + one.quiz.media + one.quiz.answer_media for one in brief.lessons)
    draw_figures_ahead(turn, (media for shown in pictures for media in shown))
    run = Run(run_id, source.args, source.key, source.title, brief)
    probes = tuple(
        Probe(quiz_of(Side(one.asked), Side(), one.answer, one.rivals, turn.chance), one.refresher)
        for one in _unrepeated(material.checks, brief)
    )
    return Checking(run, probes) if probes else onward(run, turn)


def _unrepeated(checks: Sequence[Check], brief: Brief) -> list[Check]:
    """Those that the run will not ask again or, if it quizzes all, the one that it asks last."""
    quizzes = (
        brief.lessons[item.lessons[0]].quiz for item in brief.items if item.beat is Beat.QUIZ
    )
    asked = [quiz.question for quiz in quizzes]
    fresh = [check for check in checks if check.asked not in asked]
    return fresh[:CHECKS] or sorted(checks, key=lambda check: asked.index(check.asked))[-1:]


def onward(run: Run, turn: Turn) -> Previewing | Showing | Summary:
    """What comes at the run's position: an exercise, an item or the end."""
    if run.placements is None and run.done >= fallback_position(run.brief.items):
        run = with_placements(run, fall_back(run.brief), turn)
    items = run.brief.items
    is_over = run.done == len(items)
    if (
        run.placements
        and (due := run.placements[0]).position <= run.done
        and (is_over or is_fair_at(run.done, due.exercise.lessons, items))
    ):
        return Previewing(replace(run, placements=run.placements[1:]), due)
    if is_over:
        return finish(run, turn)
    if run.item.beat is Beat.QUIZ and run.lesson.options_from:
        lessons = list(run.lessons)
        lessons[run.item.lessons[0]] = with_options(run.lesson, turn)
        run = replace(run, brief=replace(run.brief, lessons=tuple(lessons)))
    return Showing(run)


def past_item(run: Run, turn: Turn) -> Previewing | Showing | Summary:
    if run.item.beat is Beat.CONTENT:
        turn.use(CONCEPTS).mark_shown(turn.learner_id, run.lesson.card_id)
    return onward(replace(run, done=run.done + 1), turn)


def with_placements(run: Run, placements: tuple[Placement, ...], turn: Turn) -> Run:
    """The run with its exercises placed. If they already are, it is unchanged."""
    if run.placements is not None:
        return run
    for placement in placements:
        cards = cards_of(run, placement.exercise.lessons, turn)
        turn.use(RUNS).add_placement(run.id, placement, cards)
    return replace(run, placements=placements)


def cards_of(run: Run, lessons: Iterable[int], turn: Turn) -> list[int]:
    """The ids of these lessons' cards, without any deleted since the run began."""
    card_ids = (run.lessons[at].card_id for at in lessons)
    return [one for one in card_ids if turn.use(CARDS).studied(turn.learner_id, one)]


def answer_quiz(run: Run, right: bool, turn: Turn) -> Answered:
    quality = Quality.CORRECT if right else Quality.WRONG
    answer = Answer(quality, rating_for(quality, None), style=RecallStyle.QUIZ)
    xp, tally = rate(run.lesson, answer, None, turn), run.tally
    tally = replace(
        tally,
        quizzes=tally.quizzes + 1,
        right=tally.right + right,
        xp=tally.xp + xp,
        missed=tally.missed if right else run.lesson.concept.label,
    )
    return Answered(replace(run, tally=tally), right, xp)


def rate(lesson: Lesson, answer: Answer, by: Kind | None, turn: Turn) -> int:
    """Schedule the lesson's card, and give the XP to show for it."""
    learner = learner_of(turn)
    if (studied := turn.use(CARDS).studied(learner.id, lesson.card_id)) is None:
        return 0
    recorded = record(turn, learner, studied, answer)
    turn.use(RUNS).practised(learner.id, lesson.card_id, recorded.day, by, lesson.concept.cognitive)
    return recorded.xp.total if learner.settings.game else 0


def finish(run: Run, turn: Turn) -> Summary:
    turn.abandon()
    lessons = [run.lessons[at] for at in covered(run.brief.items, run.done)]
    tally, question = run.tally, None
    if (asked := tally.quizzes + tally.exercises) and shows_game(turn):
        accuracy = (tally.right + tally.passed) / asked
        figures = Figures(run.title, len(lessons), accuracy, tally.missed)
        question = reflect(turn, learner_of(turn), Occasion.FEED, figures)
    met = tuple(lesson.concept.label for lesson in lessons if lesson.content)
    return Summary(run.source, run.title, met, len(lessons) - len(met), tally, question)
