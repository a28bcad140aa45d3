"""What the channel sees of a round."""

from collections.abc import Iterable
from datetime import timedelta

from core.engine.screen import (
    Ask,
    Button,
    Look,
    Private,
    Row,
    Screen,
    Tone,
    act,
    go,
    row,
    rows,
)
from core.engine.text import Text, bold, clip, cut, dim, join, lines, paragraphs, rich, text
from core.engine.wording import format_time, phrase, tr, tr_n, weekday_name
from core.groups.roster import span_text
from core.groups.rounds.channel import STOPPED
from core.groups.rounds.states import (
    Asking,
    Ended,
    Lobby,
    Marking,
    PausedAsking,
    PausedRevealed,
    Playing,
    Question,
    Revealed,
    Round,
    Split,
    Standing,
)
from core.groups.scoring import STAKES, signed
from core.study.cards.card import CardKind
from core.study.time.study_days import Calendar
from core.study.time.zones import zone_label

LETTERS = "ABCD"
SHORT_FRONT = 200
LONGEST_NOTES = 700
BAR = 6
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}

CERTAINTIES = tuple(act(stake.label, f"sure:{level}") for level, stake in STAKES.items())
_STOP = act(phrase("Stop"), "stop")
_PAUSED = (
    row(act(phrase("Resume"), "resume", Look.PRIMARY), _STOP),
    row(act(phrase("Pace by hand"), "hand")),
)


def view(state: Playing) -> Screen:
    match state:
        case Lobby():
            return _lobby(state)
        case Asking():
            return _asking(state)
        case Marking():
            return left_behind(state, tr("Closed. Marking the answers…"))
        case Revealed():
            pause = None if state.round.format.by_hand else act(tr("Pause"), "pause")
            return _revealed(state, row(act(tr("Next"), "next", Look.PRIMARY), pause, _STOP))
        case PausedAsking(asking):
            note = tr_n(
                "⏸ Paused. {n} answer kept.", "⏸ Paused. {n} answers kept.", asking.answered
            )
            body = paragraphs(posed(state.round, asking.question), note)
            return Screen(body, _PAUSED, media=asking.question.content.front.shown)
        case PausedRevealed(revealed):
            return _revealed(revealed, *_PAUSED, note=tr("⏸ Paused."))
        case Ended():
            return _ended(state)


def left_behind(state: Playing, remark: str) -> Screen:
    """The screen for an earlier message of the round, without its buttons."""
    match state:
        case (Asking() as asking) | PausedAsking(asking) | Marking(asking):
            body = paragraphs(posed(state.round, asking.question), dim(remark))
            return Screen(body, media=asking.question.content.front.shown, tone=Tone.DIM)
        case (Revealed() as revealed) | PausedRevealed(revealed):
            return _revealed(revealed)
        case _:
            return Screen(lines(_title(state.round), str(state.round.format)), tone=Tone.DIM)


def posed(round_: Round, question: Question) -> Text:
    options = (text(bold(f"{LETTERS[at]}."), " ", said) for at, said in enumerate(question.options))
    return paragraphs(lines(_heading(round_), _front(question)), lines(*options))


def letters(question: Question) -> tuple[Button, ...]:
    return tuple(act(LETTERS[at], f"pick:{at}") for at in range(len(question.options)))


def standings_text(standings: Iterable[Standing]) -> Text:
    return lines(
        *(
            text(f"{MEDALS.get(s.place, f'{s.place}.')} {clip(s.name, 32)} · ", bold(str(s.points)))
            for s in standings
        )
    )


def _title(round_: Round) -> Text:
    return text(bold(tr("🎲 Round")), f" · {clip(round_.label, 80)}")


def _heading(round_: Round) -> Text:
    return dim(
        tr("Question {number} of {total}", number=round_.number, total=round_.format.questions),
        f" · {clip(round_.label, 40)}",
    )


def _front(question: Question) -> Text:
    front = question.content.front
    unmarked = len(front.plain) <= SHORT_FRONT and not any(span.style for span in front.text)
    return bold(front.text) if unmarked else front.text


def _lobby(state: Lobby) -> Screen:
    joined = (
        tr_n("{n} joined", "{n} joined", len(state.players))
        if state.players
        else tr("Nobody has joined yet")
    )
    body = paragraphs(
        lines(_title(state.round), str(state.round.format)),
        tr(
            "Everybody answers, and says how sure they are. Speed earns nothing, and your "
            "misses go into your own reviews."
        ),
        lines(
            join(" · ", (tr("Starts in {time}", time=span_text(state.seconds)), joined)),
            state.mentions,
        ),
    )
    hosts = row(act(tr("Start now"), "next"), act(tr("Cancel"), "stop"))
    return Screen(
        body, (row(act(tr("Join", context="a round"), "join", Look.PRIMARY)), hosts), tone=Tone.CYAN
    )


def _asking(state: Asking) -> Screen:
    round_, question = state.round, state.question
    advice = _rules(question) if round_.number == 1 else None
    status = join(
        " · ",
        (_clock(state), tr_n("{n} answered", "{n} answered", state.answered, context="players")),
    )
    answers = letters(question)
    if not answers and round_.public:
        to_private = Private("answer", f"{round_.room.group_id} {round_.secret}")
        answers = (Button(tr("Answer in private"), to_private, Look.PRIMARY),)
    pause = None if round_.format.by_hand else act(tr("Pause"), "pause")
    return Screen(
        paragraphs(posed(round_, question), lines(status, dim(advice))),
        rows(
            answers,
            CERTAINTIES,
            row(act(tr("Next"), "next"), pause, act(tr("Skip"), "skip"), _STOP),
        ),
        None if answers else Ask(),
        question.content.front.shown,
        Tone.CYAN,
    )


def _rules(question: Question) -> str:
    how = (
        tr("Pick a letter, and say how sure you are.")
        if question.options
        else tr("Type your answer, and say how sure you are.")
    )
    stakes = ", ".join(f"{s.label} {signed(s.right)} / {signed(s.wrong)}" for s in STAKES.values())
    return " ".join((how, tr("If right / if wrong: {stakes}", stakes=stakes)))


def _clock(state: Asking) -> str:
    round_ = state.round
    if round_.format.by_hand:
        return tr("Open until the host presses Next")
    if round_.format.slow and state.opened:
        closes = Calendar(round_.zone).local(state.opened + timedelta(seconds=state.seconds))
        day, zone = weekday_name(closes.weekday()), zone_label(round_.zone)
        return tr(
            "⏱ Until {weekday} {time} ({zone})", weekday=day, time=format_time(closes), zone=zone
        )
    return tr("⏱ Extended after an outage") if state.extended else f"⏱ {span_text(state.seconds)}"


def _revealed(state: Revealed, *controls: Row, note: str = "") -> Screen:
    question, split, content = state.question, state.split, state.question.content
    cloze = content.kind is CardKind.CLOZE
    fuller = not cloze and " ".join(content.back.plain.split()) != question.key
    notes = paragraphs(content.back.text if fuller else None, content.extra.text)
    more = "…" if cut(notes, LONGEST_NOTES) else None
    body = paragraphs(
        lines(_heading(state.round), content.back.text if cloze else _front(question)),
        _options_split(question, split) if question.options else _typed_split(question, split),
        text(cut(notes, 0, LONGEST_NOTES), more),
        _comment(split),
        note,
    )
    flag = Button(tr("Flag this card"), Private("flag", str(question.card_id)))
    media = tuple(dict.fromkeys(content.front.shown + content.back.shown))
    return Screen(body, (*controls, row(flag)), media=media, tone=Tone.GREEN)


def _options_split(question: Question, split: Split) -> Text:
    def line(letter: str, option: str, chosen: int) -> Text:
        share = f"  {'█' * -(-BAR * chosen // split.total)} {chosen}" if chosen else ""
        if option == question.key:
            return text("✅ ", bold(f"{letter}. {option}"), share)
        return text(f"▫️ {letter}. {clip(option, 80)}", share)

    return lines(*(line(LETTERS[at], *said) for at, said in enumerate(split.said)))


def _typed_split(question: Question, split: Split) -> Text:
    counts = (
        split.right and tr_n("{n} right", "{n} right", split.right, context="answers"),
        split.close and tr_n("{n} close", "{n} close", split.close, context="answers"),
        split.wrong and tr_n("{n} wrong", "{n} wrong", split.wrong, context="answers"),
    )
    shared = (
        tr_n("{n} said “{answer}”", "{n} said “{answer}”", n, answer=clip(said, 60))
        for said, n in split.said
    )
    return lines(
        text("✅ ", bold(question.key)),
        " · ".join(words for words in counts if words),
        *(f"▫️ {said}" for said in shared),
    )


def _comment(split: Split) -> Text:
    if not split.total:
        return dim(tr("Nobody answered."))
    if split.calls_for_talk:
        return text(
            bold(
                tr_n(
                    "💬 {n} was certain and wrong.",
                    "💬 {n} were certain and wrong.",
                    split.certain_and_wrong,
                )
            ),
            " ",
            tr("Worth discussing: what makes the wrong answer so tempting?"),
        )
    return ()


def _ended(state: Ended) -> Screen:
    round_, unlisted = state.round, state.players - len(state.standings)
    deck = f" deck:{round_.selection.deck_id}" if round_.selection.deck_id else ""
    onward = row(go(tr("Another round"), "round", f"lobby{deck}"), go(tr("Group"), "group"))
    remarks = join(" ", (state.remark, STOPPED if state.stops_schedule else None))
    heading = lines(text(bold(tr("🏁 Round over")), f" · {clip(round_.label, 60)}"), remarks)
    if state.counting:
        return Screen(paragraphs(heading, tr("⏳ Counting the answers…")), (onward,))
    if not state.players:
        return Screen(heading, (onward,), tone=Tone.DIM)
    played = (
        tr_n("and {n} more played", "and {n} more played", unlisted)
        if state.standings
        else tr_n("{n} played", "{n} played", unlisted)
    )
    misses = (
        text(
            f"• {miss.front} → ",
            bold(clip(miss.answer, 70)),
            " ",
            tr_n("({n} missed)", "({n} missed)", miss.missed, context="players"),
        )
        for miss in state.misses
    )
    body = paragraphs(
        heading,
        lines(standings_text(state.standings), dim(played) if unlisted else None),
        rich("🎯 Best calibrated: {name}", name=bold(clip(state.calibrated, 32)))
        if state.calibrated
        else None,
        lines(bold(tr("To go over")), *misses) if state.misses else tr("Nobody missed a card."),
    )
    own = Button(tr("My reflection"), Private("recap", str(state.round_id)), Look.PRIMARY)
    return Screen(body, (row(own), onward), tone=Tone.GOLD)
