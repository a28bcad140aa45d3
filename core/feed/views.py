"""The screens of a run, apart from its exercises."""

from core.dialogs.concepts import concept_button
from core.dialogs.confirming import cancel
from core.dialogs.decks import deck_picker
from core.dialogs.paging import page_of
from core.dialogs.piped import with_released_options
from core.dialogs.waiting import working
from core.engine.screen import HOME, Ask, Button, Look, Screen, Tone, act, go, row, rows
from core.engine.text import (
    Part,
    Text,
    bold,
    clip,
    dim,
    join,
    lines,
    paragraphs,
    rich,
    rich_n,
    text,
)
from core.engine.wording import phrase, tr, tr_n
from core.feed.concepts import Cognitive, Form, Quiz
from core.feed.exercises.views import exercise_view
from core.feed.layout import choices
from core.feed.lessons import Beat
from core.feed.states import (
    Answered,
    Checking,
    Choosing,
    Closed,
    Preparing,
    Refreshing,
    Revealed,
    Run,
    Showing,
    State,
    Summary,
)
from core.study.outline.keys import holds

PICK = "sources:"
NAME_CHARS = 60
WORD_CHARS = 25

_NEXT = act(phrase("Next"), "next", Look.PRIMARY)
_END = act(phrase("End run"), "end")


def view(state: State) -> Screen:
    match state:
        case Choosing():
            return _sources(state)
        case Preparing():
            doing = tr("Finding the key ideas in {chapter}", chapter=clip(state.title, NAME_CHARS))
            sooner = act(tr("Go by the text alone"), "rules") if state.by_model else None
            return working(doing, state.note or None, instead=sooner, leave=cancel("end"))
        case Checking():
            return _check(state)
        case Refreshing(_, probes, at):
            body = paragraphs(bold(tr("🔁 A quick refresher")), probes[at].refresher)
            return Screen(body, (row(_NEXT, _END),))
        case Showing(run):
            return _item(run)
        case Revealed(run):
            return _revealed(run)
        case Answered(run, right, xp):
            verdict = text(
                bold(tr("✅ Right") if right else tr("❌ Not quite")), f" · +{xp} XP" if xp else ""
            )
            quiz = run.lesson.quiz
            body = _under_heading(run, verdict, quiz.answer)
            tone = Tone.GREEN if right else Tone.RED
            return Screen(body, (_onward(run),), media=quiz.answer_media, tone=tone)
        case Summary():
            return _summary(state)
        case Closed():
            return Screen(text(tr("That run did not start.")), (row(go(tr("Feed"), "feed"), HOME),))
        case _:
            return exercise_view(state)


def _sources(state: Choosing) -> Screen:
    if not state.options:
        empty = tr(
            "The feed teaches a book, an article, a video's subtitles or a deck. Send me one."
        )
        return Screen(text(empty), (row(go(tr("Import"), "import", look=Look.PRIMARY), HOME),))
    shown, paging = page_of(state.options, state.page)
    heading = lines(bold(tr("What shall we learn?")), tr("A run takes about five minutes."))
    screen = deck_picker(heading, shown, paging, row(go(tr("Import"), "import"), HOME))
    return with_released_options(screen, paging, state.options[:25])


def synthesis_question(run: Run) -> Text:
    concepts = [run.lessons[at].concept for at in run.item.lessons]
    first, last = (bold(clip(concepts[at].name, NAME_CHARS)) for at in (0, -1))
    if any(concept.form is Form.QUESTION for concept in concepts):
        return rich("Without looking back: what did the last few cards say, and what links them?")
    if len(concepts) == 1:
        return rich(
            "How would you explain {concept} to a friend? Give an example if you can.",
            concept=first,
        )
    if all(concept.is_event for concept in concepts):
        return rich("Retell the last few passages in your own words. What led to what?")
    if all(concept.form is Form.USE for concept in concepts):
        return rich("When would you reach for {one}, and when for {other}?", one=first, other=last)
    words = (c.cognitive is Cognitive.FACTUAL and len(c.definition) <= WORD_CHARS for c in concepts)
    if all(words):
        return rich(
            "Make up one sentence that has both {one} and {other} in it.", one=first, other=last
        )
    if concepts[0].name in concepts[1].prerequisites and concepts[1].is_term:
        return rich(
            "Explain {other} in your own words. Where does {one} come into it?",
            one=first,
            other=last,
        )
    return rich(
        "How are {one} and {other} connected, and how do they differ?", one=first, other=last
    )


def _onward(run: Run) -> tuple[Button, ...]:
    chapter_id, concept = run.lesson.chapter_id, run.lesson.concept
    return row(_NEXT, _END, concept_button(chapter_id, concept.key) if chapter_id else None)


def _under_heading(run: Run, *parts: Part, asking: bool = False) -> Text:
    """While `asking` about a reading, it leaves out any title that may be the answer."""
    lesson, progress = run.lesson, f"{run.done + 1}/{len(run.brief.items)}"
    heading = lesson.heading
    if asking and lesson.chapter_id:
        chapter = heading.partition(" › ")[0]
        heading = "" if holds(chapter, lesson.concept.name) else chapter
    elif len(heading) > NAME_CHARS:
        heading = heading.rpartition(" › ")[2]
    return paragraphs(dim(join(" · ", (clip(heading, NAME_CHARS), progress))), *parts)


def _check(state: Checking) -> Screen:
    quiz = state.probes[state.at].quiz
    heading = text(bold(tr("Before we start")), f" · {state.at + 1}/{len(state.probes)}")
    purpose = (
        dim(tr("A quick look at what you know already. It is not scored."))
        if not state.at
        else None
    )
    ways_out = (act(tr("Not sure"), "unsure"), act(tr("Skip"), "skip"))
    return _asked(paragraphs(lines(heading, purpose), quiz.question), quiz, ways_out)


def _asked(body: Text, quiz: Quiz, ways_out: tuple[Button, ...]) -> Screen:
    listed, buttons = choices(quiz.options, {at: f"pick:{at}" for at in range(len(quiz.options))})
    return Screen(paragraphs(body, listed), (*buttons, ways_out), media=quiz.media, tone=Tone.CYAN)


def _item(run: Run) -> Screen:
    lesson, onward = run.lesson, (_onward(run),)
    match run.item.beat:
        case Beat.CONTENT:
            body = _under_heading(run, lesson.content.text)
            return Screen(body, onward, media=lesson.content.shown)
        case Beat.FACT:
            label = tr("💡 By the way") if lesson.fact else tr("💡 Worth keeping")
            body = _under_heading(run, lines(bold(label), lesson.fact or lesson.concept.statement))
            return Screen(body, onward, tone=Tone.GOLD)
        case Beat.SYNTHESIS:
            how = dim(tr("Think it through, or type a line for your journal."))
            body = _under_heading(
                run, lines(bold(tr("🔗 Put it together")), synthesis_question(run)), how
            )
            controls = (row(_NEXT, act(tr("Compare"), "reveal"), _END),)
            return Screen(body, controls, Ask(tr("Write it"), long=True), tone=Tone.PURPLE)
        case Beat.QUIZ:
            label = tr("❓ Quiz") if lesson.content else tr("❓ From before")
            body = _under_heading(run, lines(bold(label), lesson.quiz.question), asking=True)
            if lesson.quiz.options:
                return _asked(body, lesson.quiz, (act(tr("Not sure"), "unsure"), _END))
            reveal = row(act(tr("Show answer"), "reveal", Look.PRIMARY), _END)
            return Screen(body, (reveal,), media=lesson.quiz.media, tone=Tone.CYAN)


def _revealed(run: Run) -> Screen:
    if run.item.beat is Beat.SYNTHESIS:
        points = (text("• ", run.lessons[at].concept.statement) for at in run.item.lessons)
        body = _under_heading(run, lines(bold(tr("🔗 Did yours cover these?")), *points))
        return Screen(body, (row(_NEXT, _END),), tone=Tone.PURPLE)
    quiz = run.lesson.quiz
    verdicts = row(act(tr("I knew it"), "knew", Look.GOOD), act(tr("I missed it"), "unsure"))
    body = _under_heading(run, quiz.answer)
    return Screen(body, (verdicts,), media=quiz.answer_media, tone=Tone.CYAN)


def _summary(state: Summary) -> Screen:
    tally, offer = state.tally, state.question and state.question.offer
    names = join(" · ", (clip(name, NAME_CHARS // 2) for name in state.met))
    figures = lines(
        rich_n("{n} new concept: {names}", "{n} new concepts: {names}", len(state.met), names=names)
        if state.met
        else None,
        tr_n("{n} concept revisited", "{n} concepts revisited", state.revisited)
        if state.revisited
        else None,
        tr("Quizzes: {right} of {total} right", right=tally.right, total=tally.quizzes)
        if tally.quizzes
        else None,
        tr("Exercises: {passed} of {total} passed", passed=tally.passed, total=tally.exercises)
        if tally.exercises
        else None,
        bold(f"+{tally.xp} XP") if tally.xp else None,
    )
    heading = text(bold(tr("🏁 Run over")), " · ", clip(state.title, NAME_CHARS))
    again = row(
        go(tr("Another run"), "feed", state.source, Look.PRIMARY),
        go(tr("Switch source"), "feed", PICK),
    )
    body = paragraphs(heading, figures, offer.text if offer else None)
    return Screen(body, rows(offer.buttons if offer else None, again, row(HOME)), tone=Tone.GREEN)
