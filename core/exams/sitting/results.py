"""The screens of marking and of results."""

from core.dialogs.concepts import concept_button
from core.dialogs.paging import page_of
from core.dialogs.piped import with_released_pager
from core.dialogs.waiting import failed, retry, working
from core.engine.screen import HOME, Act, Button, Look, Screen, Tone, act, go, row, rows
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs, quote, text
from core.exams.hosting.deadlines import deadline_text
from core.exams.marking import Answer, Marker, Score, Verdict
from core.exams.paper import FILL_THE_GAP, Question
from core.exams.sitting.questions import prompt_of
from core.exams.sitting.states import (
    Disputing,
    Feedback,
    HandedIn,
    InBrief,
    InFull,
    Judging,
    Marking,
    MarkingFailed,
    Results,
    SelfMarking,
    Summary,
)
from core.exams.store import Sitting, Terms
from core.exams.wording import beyond_the_points, chapter_lines, citation, name_of

BRIEF_PAGE = 5
MOST_FIXES, TERM_LABEL = 2, 18

_VERDICTS = {
    Verdict.RIGHT: ("✅", "Right", Tone.GREEN),
    Verdict.PARTLY: ("🟡", "Partly", Tone.YELLOW),
    Verdict.WRONG: ("❌", "Wrong", Tone.RED),
}
_MARKERS = {
    Marker.RULE: "",
    Marker.MODEL: "marked by the model",
    Marker.SELF: "self-marked",
    Marker.DISPUTE: "changed by you",
    Marker.HOST: "marked by a host",
}
_VERDICT_ROW = tuple(act(label, f"verdict:{key}") for key, (_, label, _) in _VERDICTS.items())
_SELF_MARK = act("Mark it myself", "self-mark")
_SCORES = act("Scores", "onward")


def view(state: Judging | HandedIn | Feedback | Disputing | Results) -> Screen:
    sitting = state.sitting
    by_hand = None if sitting.keys_wait else _SELF_MARK
    match state:
        case Marking(_, note):
            return working("Marking", note, dim("What you wrote is saved."), instead=by_hand)
        case MarkingFailed(_, reason):
            why = f"{reason} Your answers are safe."
            return failed("Marking failed", why, again=retry(Act("onward")), instead=by_hand)
        case SelfMarking(_, position):
            left = "" if sitting.is_check else f" · {len(sitting.to_mark)} to go"
            return _judgement(sitting, position, f"Mark your answer{left}", go("Pause", "start"))
        case Disputing(_, position):
            return _judgement(
                sitting, position, "What is the fair mark?", act("Leave it", "verdict")
            )
        case Feedback(_, position):
            last = position + 1 == len(sitting.answers)
            onward = row(act("Results" if last else "Next", "onward", Look.PRIMARY))
            # The rest of the closed-book questions come first, so the book stays shut.
            book = position + 1 >= sitting.paper.first_open
            fixes = _fixes(sitting, position) if book else ()
            return _marked(sitting, position, onward, _remedies(sitting, position, book), fixes)
        case HandedIn():
            return _handed_in(sitting)
        case Summary():
            return _summary(sitting)
        case InBrief():
            return _in_brief(state)
        case InFull():
            return _in_full(state)


def _handed_in(sitting: Sitting) -> Screen:
    terms = sitting.terms
    when = deadline_text(terms.keys_at, terms.zone) if terms and terms.keys_at else ""
    body = paragraphs(
        lines(bold("✅ Handed in"), name_of(sitting.paper)),
        f"The keys and your marks wait until {when}." if when else None,
    )
    return Screen(body, (row(act("See my marks", "onward"), HOME),))


def _passage(sitting: Sitting, position: int) -> Button | None:
    has_one = sitting.paper.questions[position].sources
    return act("Passage", f"passage:{position}") if has_one else None


def _judgement(sitting: Sitting, position: int, heading: str, out: Button) -> Screen:
    body = paragraphs(
        dim(heading),
        prompt_of(sitting.paper.questions[position]),
        lines("You wrote:", quote(sitting.answers[position].text)),
        _key(sitting, position),
        bold("How right were you?"),
    )
    controls = _VERDICT_ROW, row(_passage(sitting, position), out)
    return Screen(body, controls, media=sitting.paper.questions[position].told_picture)


def _key(sitting: Sitting, position: int) -> Text:
    paper = sitting.paper
    question = paper.questions[position]
    if not (question.format.written and question.sources):
        answer = text("Answer: ", bold(question.answer))
    elif question.points:
        answer = _points(question, sitting.answers[position].text)
    elif paper.is_self_marked and not question.key_by_host:
        many = len(question.evidence) > 1
        answer = text("The text says, among other things:" if many else "The text says:")
    else:
        answer = text("Model answer: ", question.answer)
    cited = (
        citation(paper.sources[source], beyond_the_points(question, source))
        for source in question.sources
    )
    return lines(answer, *cited)


def _points(question: Question, given: str) -> Text:
    seen = [point.is_in(given) for point in question.points]
    listed = zip(question.points, seen, strict=True)
    hint = (
        "☑ You used its key words. That is only a hint: judge by the meaning."
        if any(seen)
        else "I found few of their key words in your answer, but other words can be right too."
    )
    return lines(
        bold("Points to look for"),
        *(f"{'☑' if found else '☐'} {point.text}" for point, found in listed),
        dim(hint) if given else None,
    )


def _sign(answer: Answer) -> str:
    return "🚩" if answer.flagged or not answer.mark else _VERDICTS[answer.mark.verdict][0]


def _marked(sitting: Sitting, position: int, *controls: tuple[Button, ...]) -> Screen:
    question, answer = sitting.paper.questions[position], sitting.answers[position]
    assert answer.mark, "only a marked answer is shown"
    _, label, tone = _VERDICTS[answer.mark.verdict]
    verdict = (
        ("Flagged for the hosts" if sitting.terms else "Flagged: left out of the score")
        if answer.flagged
        else label
        if answer.text
        else "No answer"
    )
    facts = filter(None, (f"{position + 1} of {len(sitting.answers)}", _MARKERS[answer.mark.by]))
    if question.format.written:
        given = lines("You wrote:", quote(answer.text))
    else:
        given = text(f"You chose: {answer.text}")
    body = paragraphs(
        text(bold(f"{_sign(answer)} {verdict}"), dim(" · ", " · ".join(facts))),
        prompt_of(question),
        given if answer.text not in ("", question.answer) else None,
        f"💬 {answer.mark.feedback}" if answer.mark.feedback else None,
        dim("A host has left this question out of the results.") if question.left_out else None,
        _key(sitting, position),
    )
    return Screen(body, rows(*controls), media=question.told_picture, tone=tone)


def _remedies(sitting: Sitting, position: int, book: bool = True) -> tuple[Button, ...]:
    answer = sitting.answers[position]
    by = answer.mark.by if answer.mark else Marker.RULE
    return row(
        _passage(sitting, position) if book else None,
        None
        if by in (Marker.RULE, Marker.HOST)
        else act("Re-mark" if by is Marker.SELF else "Dispute", "dispute"),
        act("Unflag" if answer.flagged else "Flag", "flag"),
    )


def _fixes(sitting: Sitting, position: int) -> tuple[Button, ...]:
    """A way to correct or drop each concept of a question, while its reading is there."""
    return tuple(
        concept_button(chapter_id, topic.key, f"Fix “{clip(topic.term, TERM_LABEL)}”")
        for topic in sitting.paper.questions[position].concepts[:MOST_FIXES]
        if topic.key and (chapter_id := sitting.chapter_ids[topic.source])
    )


def _summary(sitting: Sitting) -> Screen:
    paper, own = sitting.paper, Score.of(sitting.answers)
    terms, score = sitting.terms, sitting.counted or own
    sections = dict.fromkeys(question.section for question in paper.questions)
    flagged = sum(answer.flagged for answer in sitting.answers)
    by_section = lines(
        *(f"{item.capitalize()}: {sitting.score_in(item)}" for item in sections),
        dim(f"🚩 {count(flagged, 'flagged question')} left out") if flagged else None,
    )
    body = paragraphs(
        lines(bold(f"📝 {score} · {score.percent}"), name_of(paper)),
        by_section if str(score) == str(own) else None,
        _for_the_group(terms, flagged) if terms and sitting.counted else None,
        chapter_lines(paper),
    )
    missed = len(sitting.missed)
    cards = f"Turn {count(missed, 'miss', 'misses')} into {'a card' if missed == 1 else 'cards'}"
    views = row(
        act("In brief", "brief:0"),
        act("In full", "full:0"),
        act("Missed", "filter") if missed else None,
    )
    return Screen(
        body,
        rows(
            row(act(cards, "cards", Look.PRIMARY) if missed and paper.sources else None),
            views,
            row(act("Retake", "retake"), go("History", "history"), HOME),
        ),
    )


def _for_the_group(terms: Terms, flagged: int) -> Text:
    own = terms.result.self_marked if terms.result else 0
    apart = (
        f"Your own marks add {own:g}, once a host agrees."
        if terms.is_seen
        else f"Your own marks add {own:g}, which the group counts apart."
    )
    return lines(
        apart if own else None,
        "🚩 A flagged question counts unless a host leaves it out." if flagged else None,
        "It was handed in late." if terms.is_late else None,
    )


def _listed(state: InBrief | InFull) -> list[int]:
    sitting = state.sitting
    return sitting.missed if state.missed_only else list(range(len(sitting.answers)))


def _filter(state: InBrief | InFull, name: str) -> Button | None:
    if state.missed_only:
        return act("All", name)
    return act("Missed", name) if state.sitting.missed else None


def _in_brief(state: InBrief) -> Screen:
    sitting = state.sitting
    shown, paging = page_of(_listed(state), state.page, BRIEF_PAGE)
    advice = dim("Tap a number to see it in full.") if shown else "There are none."
    body = paragraphs(
        bold("Missed questions" if state.missed_only else "All questions"),
        *(_line(sitting, position) for position in shown),
        lines(paging.label, advice),
    )
    numbers = tuple(act(str(position + 1), f"full:{position}") for position in shown)
    turns = paging.buttons_to(lambda to: Act(f"brief:{to}"))
    controls = rows(numbers, turns, row(_filter(state, "filter"), _SCORES))
    return with_released_pager(Screen(body, controls), paging)


def _line(sitting: Sitting, position: int) -> Text:
    question, answer = sitting.paper.questions[position], sitting.answers[position]
    chapters = ", ".join(clip(sitting.paper.sources[at].title, 30) for at in question.sources)
    yours = f"You: {clip(answer.text, 70) or 'no answer'}"
    return lines(
        f"{_sign(answer)} {position + 1}. {clip(question.prompt.removeprefix(FILL_THE_GAP), 160)}",
        yours if answer.missed else None,
        text("→ ", bold(clip(question.answer, 90))),
        dim(f"📖 {chapters}") if chapters else None,
    )


def _in_full(state: InFull) -> Screen:
    position, listed = state.position, _listed(state)
    earlier, later = [at for at in listed if at < position], [at for at in listed if at > position]
    moves = row(
        act("Back", f"full:{earlier[-1]}") if earlier else None,
        act("Next", f"full:{later[0]}", Look.PRIMARY) if later else None,
    )
    other = position if state.missed_only else next(iter(state.sitting.missed), 0)
    brief = act("In brief", f"brief:{len(earlier) // BRIEF_PAGE}")
    views = row(brief, _filter(state, f"filter:{other}"), _SCORES)
    remedies, fixes = _remedies(state.sitting, position), _fixes(state.sitting, position)
    return _marked(state.sitting, position, moves, remedies, views, fixes)
