"""The screens of a paper that is being answered. None of them shows a key."""

from collections import Counter
from string import ascii_uppercase

from core.engine.screen import HOME, Ask, Button, Look, Screen, Select, act, go, row, rows
from core.engine.text import Text, bold, count, dim, lines, paragraphs, quote, text
from core.exams.blueprint import Section
from core.exams.paper import Format, Paper, Question
from core.exams.sitting.states import Answering, Asking, Cover, Overview, Paused
from core.exams.store import Sitting, Terms
from core.exams.wording import PRACTICE, authorship, chapter_lines, name_of
from core.study.prose.sentences import length_of

SHOWN_CHARACTERS = 900

_PAUSE = go("Pause", "start")
_ADVICE = {
    Format.SHORT: "Type a sentence or two.",
    Format.ESSAY: "Write a few paragraphs, in as many messages as you like. Then tap Next.",
}


def view(state: Answering) -> Screen:
    match state:
        case Cover(sitting, closes):
            return _cover(sitting.paper, closes, sitting.terms)
        case Asking(sitting, position):
            return _question(sitting, position)
        case Overview(sitting):
            return _overview(sitting)
        case Paused(sitting):
            body = lines(
                bold(f"{sitting.paper.title} paused"), "It is saved, and waits in /history."
            )
            return Screen(body, (row(act("Continue", "onward", Look.PRIMARY), HOME),))


def prompt_of(question: Question) -> Text:
    task, _, shown = question.prompt.partition("\n")
    if shown and question.format is Format.CHOICE:
        return lines(bold(task), shown)
    return text("True or false?\n" * (question.format is Format.TRUE_FALSE), bold(question.prompt))


def _book(paper: Paper, section: Section) -> str:
    return "open book" if paper.is_open_book(section) else "closed book"


def lateness(terms: Terms) -> str:
    if terms.is_seen:
        return "The deadline has passed, so the hosts see this paper as late."
    return "The group's deadline has passed, so this counts for you alone."


def _privacy(terms: Terms) -> str:
    if terms.is_seen:
        return "The class's hosts see your answers and marks."
    return "⚠️ The hosts cannot see your paper until you send /group in the class and agree to that."


def _cover(paper: Paper, closes: str, terms: Terms | None) -> Screen:
    sizes = Counter(question.section for question in paper.questions)
    sections = (
        f"{section.capitalize()}: {count(size, 'question')}, {_book(paper, section)}"
        for section, size in sizes.items()
    )
    body = paragraphs(
        bold(f"📝 {name_of(paper)}"),
        chapter_lines(paper),
        lines(*sections, dim(authorship(paper)) if authorship(paper) else None),
        lines(
            f"⏱ About {paper.minutes}, but nothing is timed." if paper.minutes else None,
            f"Submit by {closes} to count for the group." if closes else None,
            lateness(terms) if terms and terms.is_late else None,
            _privacy(terms) if terms and terms.in_class else None,
            "Each answer is saved at once, so you can pause at any time.",
        ),
    )
    return Screen(body, (row(act("Start", "onward", Look.PRIMARY), go("Later", "start")),))


def _question(sitting: Sitting, position: int) -> Screen:
    paper, given = sitting.paper, sitting.answers[position].text
    question = paper.questions[position]
    opens = position == 0 or paper.questions[position - 1].section is not question.section
    name, book = question.section.capitalize(), _book(paper, question.section)
    progress = f"{position + 1} of {len(paper.questions)}"
    first_of_check = sitting.is_check and position == 0
    body = paragraphs(
        lines(
            dim(f"{paper.title} · {PRACTICE}") if first_of_check and paper.practice else None,
            dim(authorship(paper)) if first_of_check and authorship(paper) else None,
            text(bold(f"▌{name}"), f" · {book} · {progress}")
            if opens
            else dim(f"{name} · {book} · {progress}"),
        ),
        prompt_of(question),
        _so_far(question, given) if question.format.written else _options(question, given),
    )
    passage = (
        act("Passage", f"passage:{position}") if paper.is_open_book(question.section) else None
    )
    if sitting.is_check:
        controls = rows(_picks(question, given), row(act("Don't know", "skip"), passage, _PAUSE))
    else:
        clear = act("Clear", "clear") if given and question.format.written else None
        controls = rows(
            _picks(question, given), _moves(sitting, position), row(passage, clear, _PAUSE)
        )
    is_essay = question.format is Format.ESSAY
    ask = Ask("Add more" if is_essay and given else "Answer", long=True, many=is_essay)
    return Screen(body, controls, ask if question.format.written else None, question.asked_picture)


def _options(question: Question, given: str) -> Text:
    if question.format is Format.TRUE_FALSE:
        return text(f"Your answer: {given}" if given else None)
    return lines(
        *(
            text(bold(f"{letter}."), f" {option}", " ◀ your answer" * (option == given))
            for letter, option in zip(ascii_uppercase, question.options, strict=False)
        )
    )


def _picks(question: Question, given: str) -> tuple[Button, ...]:
    labels = question.options if question.format is Format.TRUE_FALSE else ascii_uppercase
    return tuple(
        act(labels[at], f"pick:{at}", Look.PRIMARY if option == given else Look.PLAIN)
        for at, option in enumerate(question.options)
    )


def _so_far(question: Question, given: str) -> Text:
    if not given:
        return dim(_ADVICE[question.format])
    tail = given if len(given) <= SHOWN_CHARACTERS else f"…{given[-SHOWN_CHARACTERS:]}"
    if question.format is Format.ESSAY:
        advice = f"{count(length_of(given), 'word')} saved. Send more, or tap Next."
    else:
        advice = "Saved. Type again to replace it."
    return lines(quote(tail), dim(advice))


def _moves(sitting: Sitting, position: int) -> tuple[Button, ...]:
    part = sitting.part
    return row(
        act("Back", f"to:{position - 1}") if position - 1 in part else None,
        act("Overview", "overview"),
        act("Next", f"to:{position + 1}" if position + 1 in part else "overview:end"),
    )


def _overview(sitting: Sitting) -> Screen:
    blank = [str(at + 1) for at in sitting.part if not sitting.answers[at].text]
    done = len(sitting.part) - len(blank)
    closed = sitting.part.stop < len(sitting.answers)  # and an open-book part follows
    body = paragraphs(
        lines(
            bold(f"{sitting.stage.capitalize()}: {done} of {len(sitting.part)} answered"),
            f"⚠️ Unanswered: {', '.join(blank)}" if blank else None,
        ),
        "Once you lock these answers you cannot change them, and the book opens."
        if closed
        else "Once you submit, your answers are marked and cannot be changed.",
    )
    jumps = tuple(
        act(f"{at + 1} {'✓' if sitting.answers[at].text else '○'}", f"to:{at}")
        for at in sitting.part
    )
    look = Look.DANGER if blank else Look.PRIMARY
    finish = act("Lock and go on", "lock", look) if closed else act("Submit", "submit", look)
    return Screen(body, (Select("Go to a question", jumps), row(finish, _PAUSE)))
