"""The screens of a paper that is being answered. None of them shows a key."""

from collections import Counter
from string import ascii_uppercase

from core.engine.screen import HOME, Ask, Button, Look, Screen, Select, act, go, row, rows
from core.engine.text import Text, bold, dim, lines, paragraphs, quote, text
from core.engine.wording import phrase, tr, tr_n
from core.exams.blueprint import SECTION_NAMES, Section
from core.exams.paper import Format, Paper, Question
from core.exams.sitting.states import Answering, Asking, Cover, Overview, Paused
from core.exams.store import Sitting, Stage, Terms
from core.exams.wording import PRACTICE, authorship, chapter_lines, name_of, size_of
from core.study.prose.sentences import length_of

SHOWN_CHARACTERS = 900

_PAUSE = go(phrase("Pause"), "start")
_ADVICE = {
    Format.SHORT: phrase("Type a sentence or two."),
    Format.ESSAY: phrase("Write a few paragraphs, in as many messages as you like. Then tap Next."),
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
                bold(tr("{paper} paused", paper=sitting.paper.title)),
                tr("It is saved, and waits in /history."),
            )
            return Screen(body, (row(act(tr("Continue"), "onward", Look.PRIMARY), HOME),))


def prompt_of(question: Question) -> Text:
    task, _, shown = question.asked.partition("\n")
    if shown and question.format is Format.CHOICE:
        return lines(bold(task), shown)
    lead = tr("True or false?") if question.format is Format.TRUE_FALSE else None
    return lines(lead, bold(question.asked))


def _book(paper: Paper, section: Section) -> str:
    return tr("open book") if paper.is_open_book(section) else tr("closed book")


def lateness(terms: Terms) -> str:
    if terms.is_seen:
        return tr("The deadline has passed, so the hosts see this paper as late.")
    return tr("The group's deadline has passed, so this counts for you alone.")


def _privacy(terms: Terms) -> str:
    if terms.is_seen:
        return tr("The class's hosts see your answers and marks.")
    return tr(
        "⚠️ The hosts cannot see your paper until you send /group in the class and agree to that."
    )


def _cover(paper: Paper, closes: str, terms: Terms | None) -> Screen:
    sizes = Counter(question.section for question in paper.questions)
    sections = (
        f"{SECTION_NAMES[section]}: {size_of(size)}, {_book(paper, section)}"
        for section, size in sizes.items()
    )
    body = paragraphs(
        bold(f"📝 {name_of(paper)}"),
        chapter_lines(paper),
        lines(*sections, dim(authorship(paper)) if authorship(paper) else None),
        lines(
            tr("⏱ About {time}, but nothing is timed.", time=paper.minutes)
            if paper.minutes
            else None,
            tr("Submit by {when} to count for the group.", when=closes) if closes else None,
            lateness(terms) if terms and terms.is_late else None,
            _privacy(terms) if terms and terms.in_class else None,
            tr("Each answer is saved at once, so you can pause at any time."),
        ),
    )
    return Screen(body, (row(act(tr("Start"), "onward", Look.PRIMARY), go(tr("Later"), "start")),))


def _question(sitting: Sitting, position: int) -> Screen:
    paper, given = sitting.paper, sitting.answers[position].text
    question = paper.questions[position]
    opens = position == 0 or paper.questions[position - 1].section is not question.section
    name, book = SECTION_NAMES[question.section], _book(paper, question.section)
    progress = tr("{number} of {total}", number=position + 1, total=len(paper.questions))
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
        act(tr("Passage"), f"passage:{position}") if paper.is_open_book(question.section) else None
    )
    if sitting.is_check:
        controls = rows(
            _picks(question, given), row(act(tr("Don't know"), "skip"), passage, _PAUSE)
        )
    else:
        clear = (
            act(tr("Clear", context="an answer"), "clear")
            if given and question.format.written
            else None
        )
        controls = rows(
            _picks(question, given), _moves(sitting, position), row(passage, clear, _PAUSE)
        )
    is_essay = question.format is Format.ESSAY
    ask = Ask(
        tr("Add more") if is_essay and given else tr("Answer", context="verb"),
        long=True,
        many=is_essay,
    )
    return Screen(body, controls, ask if question.format.written else None, question.asked_picture)


def _options(question: Question, given: str) -> Text:
    if question.format is Format.TRUE_FALSE:
        return text(tr("Your answer: {answer}", answer=question.label(given)) if given else None)
    return lines(
        *(
            text(bold(f"{letter}."), f" {option}", f" ◀ {tr('your answer')}" * (option == given))
            for letter, option in zip(ascii_uppercase, question.options, strict=False)
        )
    )


def _picks(question: Question, given: str) -> tuple[Button, ...]:
    is_claim = question.format is Format.TRUE_FALSE
    labels = list(map(question.label, question.options) if is_claim else ascii_uppercase)
    return tuple(
        act(labels[at], f"pick:{at}", Look.PRIMARY if option == given else Look.PLAIN)
        for at, option in enumerate(question.options)
    )


def _so_far(question: Question, given: str) -> Text:
    if not given:
        return dim(_ADVICE[question.format])
    tail = given if len(given) <= SHOWN_CHARACTERS else f"…{given[-SHOWN_CHARACTERS:]}"
    if question.format is Format.ESSAY:
        advice = tr_n(
            "{n} word saved. Send more, or tap Next.",
            "{n} words saved. Send more, or tap Next.",
            length_of(given),
        )
    else:
        advice = tr("Saved. Type again to replace it.")
    return lines(quote(tail), dim(advice))


def _moves(sitting: Sitting, position: int) -> tuple[Button, ...]:
    part = sitting.part
    return row(
        act(tr("Back"), f"to:{position - 1}") if position - 1 in part else None,
        act(tr("Overview"), "overview"),
        act(tr("Next"), f"to:{position + 1}" if position + 1 in part else "overview:end"),
    )


def _overview(sitting: Sitting) -> Screen:
    blank = [str(at + 1) for at in sitting.part if not sitting.answers[at].text]
    done, total = len(sitting.part) - len(blank), len(sitting.part)
    heading = (
        tr("Closed book: {done} of {total} answered", done=done, total=total)
        if sitting.stage is Stage.CLOSED_BOOK
        else tr("Open book: {done} of {total} answered", done=done, total=total)
    )
    closed = sitting.part.stop < len(sitting.answers)  # and an open-book part follows
    body = paragraphs(
        lines(
            bold(heading),
            tr("⚠️ Unanswered: {numbers}", numbers=", ".join(blank)) if blank else None,
        ),
        tr("Once you lock these answers you cannot change them, and the book opens.")
        if closed
        else tr("Once you submit, your answers are marked and cannot be changed."),
    )
    jumps = tuple(
        act(f"{at + 1} {'✓' if sitting.answers[at].text else '○'}", f"to:{at}")
        for at in sitting.part
    )
    look = Look.DANGER if blank else Look.PRIMARY
    finish = (
        act(tr("Lock and go on"), "lock", look) if closed else act(tr("Submit"), "submit", look)
    )
    return Screen(body, (Select(tr("Go to a question"), jumps), row(finish, _PAUSE)))
