"""The screens of marking and of results."""

from core.dialogs.concepts import concept_button
from core.dialogs.paging import page_of
from core.dialogs.piped import with_released_pager
from core.dialogs.waiting import failed, retry, working
from core.engine.screen import HOME, Act, Button, Look, Screen, Tone, act, go, row, rows
from core.engine.text import (
    Text,
    bold,
    clip,
    dim,
    join,
    lines,
    paragraphs,
    quote,
    rich,
    text,
)
from core.engine.wording import phrase, tr, tr_n
from core.exams.blueprint import SECTION_NAMES
from core.exams.hosting.deadlines import deadline_text
from core.exams.marking import Answer, Marker, Score, Verdict
from core.exams.paper import Question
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
from core.exams.wording import VERDICTS, beyond_the_points, chapter_lines, citation, name_of

BRIEF_PAGE = 5
MOST_FIXES, TERM_LABEL = 2, 18

_LOOKS = {
    Verdict.RIGHT: ("✅", Tone.GREEN),
    Verdict.PARTLY: ("🟡", Tone.YELLOW),
    Verdict.WRONG: ("❌", Tone.RED),
}
_MARKERS = {
    Marker.RULE: "",
    Marker.MODEL: phrase("marked by the model"),
    Marker.SELF: phrase("self-marked"),
    Marker.DISPUTE: phrase("changed by you"),
    Marker.HOST: phrase("marked by a host"),
}
_VERDICT_ROW = tuple(act(label, f"verdict:{key}") for key, label in VERDICTS.items())
_SELF_MARK = act(phrase("Mark it myself"), "self-mark")
_SCORES = act(phrase("Scores", context="exam"), "onward")


def view(state: Judging | HandedIn | Feedback | Disputing | Results) -> Screen:
    sitting = state.sitting
    by_hand = None if sitting.keys_wait else _SELF_MARK
    match state:
        case Marking(_, note):
            return working(
                tr("Marking", context="an exam"),
                note,
                dim(tr("What you wrote is saved.")),
                instead=by_hand,
            )
        case MarkingFailed(_, reason):
            why = f"{reason} {tr('Your answers are safe.')}"
            return failed(tr("Marking failed"), why, again=retry(Act("onward")), instead=by_hand)
        case SelfMarking(_, position):
            left = "" if sitting.is_check else f" · {tr('{left} to go', left=len(sitting.to_mark))}"
            return _judgement(
                sitting, position, tr("Mark your answer") + left, go(tr("Pause"), "start")
            )
        case Disputing(_, position):
            return _judgement(
                sitting,
                position,
                tr("What is the fair mark?"),
                act(tr("Leave it", context="a mark"), "verdict"),
            )
        case Feedback(_, position):
            last = position + 1 == len(sitting.answers)
            onward = row(act(tr("Results") if last else tr("Next"), "onward", Look.PRIMARY))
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
        lines(bold(tr("✅ Handed in")), name_of(sitting.paper)),
        tr("The keys and your marks wait until {when}.", when=when) if when else None,
    )
    return Screen(body, (row(act(tr("See my marks"), "onward"), HOME),))


def _passage(sitting: Sitting, position: int) -> Button | None:
    has_one = sitting.paper.questions[position].sources
    return act(tr("Passage"), f"passage:{position}") if has_one else None


def _judgement(sitting: Sitting, position: int, heading: str, out: Button) -> Screen:
    body = paragraphs(
        dim(heading),
        prompt_of(sitting.paper.questions[position]),
        lines(tr("You wrote:"), quote(sitting.answers[position].text)),
        _key(sitting, position),
        bold(tr("How right were you?")),
    )
    controls = _VERDICT_ROW, row(_passage(sitting, position), out)
    return Screen(body, controls, media=sitting.paper.questions[position].told_picture)


def _key(sitting: Sitting, position: int) -> Text:
    paper = sitting.paper
    question = paper.questions[position]
    if not (question.format.written and question.sources):
        answer = rich("Answer: {answer}", answer=bold(question.key))
    elif question.points:
        answer = _points(question, sitting.answers[position].text)
    elif paper.is_self_marked and not question.key_by_host:
        many = len(question.evidence) > 1
        answer = text(tr("The text says, among other things:") if many else tr("The text says:"))
    else:
        answer = rich("Model answer: {answer}", answer=question.answer)
    cited = (
        citation(paper.sources[source], beyond_the_points(question, source))
        for source in question.sources
    )
    return lines(answer, *cited)


def _points(question: Question, given: str) -> Text:
    seen = [point.is_in(given) for point in question.points]
    listed = zip(question.points, seen, strict=True)
    hint = (
        tr("☑ You used its key words. That is only a hint: judge by the meaning.")
        if any(seen)
        else tr("I found few of their key words in your answer, but other words can be right too.")
    )
    return lines(
        bold(tr("Points to look for")),
        *(f"{'☑' if found else '☐'} {point.text}" for point, found in listed),
        dim(hint) if given else None,
    )


def _sign(answer: Answer) -> str:
    return "🚩" if answer.flagged or not answer.mark else _LOOKS[answer.mark.verdict][0]


def _marked(sitting: Sitting, position: int, *controls: tuple[Button, ...]) -> Screen:
    question, answer = sitting.paper.questions[position], sitting.answers[position]
    assert answer.mark, "only a marked answer is shown"
    label, (_, tone) = VERDICTS[answer.mark.verdict], _LOOKS[answer.mark.verdict]
    verdict = (
        (tr("Flagged for the hosts") if sitting.terms else tr("Flagged: left out of the score"))
        if answer.flagged
        else label
        if answer.text
        else tr("No answer")
    )
    place = tr("{number} of {total}", number=position + 1, total=len(sitting.answers))
    if question.format.written:
        given = lines(tr("You wrote:"), quote(answer.text))
    else:
        given = rich("You chose: {answer}", answer=question.label(answer.text))
    body = paragraphs(
        text(
            bold(f"{_sign(answer)} {verdict}"),
            dim(" · ", join(" · ", (place, _MARKERS[answer.mark.by]))),
        ),
        prompt_of(question),
        given if answer.text not in ("", question.answer) else None,
        f"💬 {answer.mark.feedback}" if answer.mark.feedback else None,
        dim(tr("A host has left this question out of the results.")) if question.left_out else None,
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
        else act(tr("Re-mark") if by is Marker.SELF else tr("Dispute"), "dispute"),
        act(
            tr("Unflag", context="a question")
            if answer.flagged
            else tr("Flag", context="a question"),
            "flag",
        ),
    )


def _fixes(sitting: Sitting, position: int) -> tuple[Button, ...]:
    """A way to correct or drop each concept of a question, while its reading is there."""
    return tuple(
        concept_button(chapter_id, topic.key, tr("Fix “{term}”", term=clip(topic.term, TERM_LABEL)))
        for topic in sitting.paper.questions[position].concepts[:MOST_FIXES]
        if topic.key and (chapter_id := sitting.chapter_ids[topic.source])
    )


def _summary(sitting: Sitting) -> Screen:
    paper, own = sitting.paper, Score.of(sitting.answers)
    terms, score = sitting.terms, sitting.counted or own
    sections = dict.fromkeys(question.section for question in paper.questions)
    flagged = sum(answer.flagged for answer in sitting.answers)
    by_section = lines(
        *(f"{SECTION_NAMES[item]}: {sitting.score_in(item)}" for item in sections),
        dim(tr_n("🚩 {n} flagged question left out", "🚩 {n} flagged questions left out", flagged))
        if flagged
        else None,
    )
    body = paragraphs(
        lines(bold(f"📝 {score} · {score.percent}"), name_of(paper)),
        by_section if (score.points, score.out_of) == (own.points, own.out_of) else None,
        _for_the_group(terms, flagged) if terms and sitting.counted else None,
        chapter_lines(paper),
    )
    missed = len(sitting.missed)
    cards = tr_n("Turn {n} miss into a card", "Turn {n} misses into cards", missed)
    views = row(
        act(tr("In brief"), "brief:0"),
        act(tr("In full"), "full:0"),
        act(tr("Missed", context="questions"), "filter") if missed else None,
    )
    return Screen(
        body,
        rows(
            row(act(cards, "cards", Look.PRIMARY) if missed and paper.sources else None),
            views,
            row(act(tr("Retake"), "retake"), go(tr("History"), "history"), HOME),
        ),
    )


def _for_the_group(terms: Terms, flagged: int) -> Text:
    own = terms.result.self_marked if terms.result else 0
    apart = (
        tr("Your own marks add {points:g}, once a host agrees.", points=own)
        if terms.is_seen
        else tr("Your own marks add {points:g}, which the group counts apart.", points=own)
    )
    return lines(
        apart if own else None,
        tr("🚩 A flagged question counts unless a host leaves it out.") if flagged else None,
        tr("It was handed in late.") if terms.is_late else None,
    )


def _listed(state: InBrief | InFull) -> list[int]:
    sitting = state.sitting
    return sitting.missed if state.missed_only else list(range(len(sitting.answers)))


def _filter(state: InBrief | InFull, name: str) -> Button | None:
    if state.missed_only:
        return act(tr("All", context="questions"), name)
    return act(tr("Missed", context="questions"), name) if state.sitting.missed else None


def _in_brief(state: InBrief) -> Screen:
    sitting = state.sitting
    shown, paging = page_of(_listed(state), state.page, BRIEF_PAGE)
    advice = (
        dim(tr("Tap a number to see it in full."))
        if shown
        else tr("There are none.", context="questions")
    )
    body = paragraphs(
        bold(tr("Missed questions") if state.missed_only else tr("All questions")),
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
    yours = tr("You: {answer}", answer=clip(question.label(answer.text), 70) or tr("no answer"))
    return lines(
        f"{_sign(answer)} {position + 1}. {clip(question.bare, 160)}",
        yours if answer.missed else None,
        text("→ ", bold(clip(question.key, 90))),
        dim(f"📖 {chapters}") if chapters else None,
    )


def _in_full(state: InFull) -> Screen:
    position, listed = state.position, _listed(state)
    earlier, later = [at for at in listed if at < position], [at for at in listed if at > position]
    moves = row(
        act(tr("Back"), f"full:{earlier[-1]}") if earlier else None,
        act(tr("Next"), f"full:{later[0]}", Look.PRIMARY) if later else None,
    )
    other = position if state.missed_only else next(iter(state.sitting.missed), 0)
    brief = act(tr("In brief"), f"brief:{len(earlier) // BRIEF_PAGE}")
    views = row(brief, _filter(state, f"filter:{other}"), _SCORES)
    remedies, fixes = _remedies(state.sitting, position), _fixes(state.sitting, position)
    return _marked(state.sitting, position, moves, remedies, views, fixes)
