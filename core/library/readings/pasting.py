"""A reading from pasted text, which may run over many messages."""

from dataclasses import dataclass
from typing import TypeAlias

from core.dialogs.waiting import working
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Stopped, Typed
from core.engine.registry import Feature
from core.engine.screen import HOME, Ask, Go, Look, Screen, act, go, row
from core.engine.text import bold, clip, dim, lines, paragraphs, quote
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.engine.work import Job, Lane
from core.study.cards.card import Owner
from core.study.hooks import TEXT_USES, TextUse
from core.study.readings.reading import ReadingFile
from core.study.readings.store import SHELF

MAX_PASTE = 500_000
SHORTEST_READING = 200

_CUT_MESSAGE = 1_500  # characters; a shorter message was not cut by the platform

DIVIDE = Job("divide pasted text", Lane.PREVIEWS, str, ReadingFile)


@dataclass(frozen=True, slots=True)
class Collecting:
    """The messages so far."""

    pieces: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Dividing:
    """The text is being divided into chapters."""

    pieces: tuple[str, ...]


Pasting: TypeAlias = Collecting | Dividing


class Paste(Activity[Pasting]):
    """Gathers text until the learner says that it is all there."""

    kind = "paste"
    states = Pasting

    def title(self, state: Pasting) -> str:
        is_begun = isinstance(state, Collecting) and state.pieces
        return tr("pasting", context="activity") if is_begun else ""

    def view(self, state: Pasting) -> Screen:
        if isinstance(state, Dividing):
            return working(tr("Reading it"))
        ask = Ask(tr("Paste more") if state.pieces else tr("Paste"), long=True, many=True)
        if not state.pieces:
            body = lines(bold(tr("Paste the text")), tr("Use as many messages as it takes."))
            return Screen(body, (row(go(tr("Library"), "library"), HOME),), ask)
        whole = joined(state.pieces)
        body = paragraphs(
            bold(tr_n("{n} character so far", "{n} characters so far", len(whole))),
            quote("…" + clip(whole[-120:], 120)),
            dim(tr("Paste more, or tap Done.")),
        )
        return Screen(
            body, (row(act(tr("Done"), "done", Look.PRIMARY), act(tr("Discard"), "discard")),), ask
        )

    def step(self, state: Pasting, given: Input, turn: Turn) -> Move[Pasting]:
        match state, given:
            case Collecting(pieces), Typed(typed):
                if sum(map(len, pieces)) + len(typed) > MAX_PASTE:
                    raise Refusal(
                        tr(
                            "That makes over {most:,} characters. Send it as a file.",
                            most=MAX_PASTE,
                        )
                    )
                return Stay(Collecting((*pieces, typed)))
            case Collecting(pieces), Pressed("done"):
                turn.start(DIVIDE, joined(pieces))
                return Advance(Dividing(pieces))
            case Collecting(), Pressed("discard") | Stopped():
                return Leave(Collecting(), Go("library"))
            case Dividing(), JobDone():
                reading_id = turn.use(SHELF).add(
                    Owner(turn.learner_id), DIVIDE.result(given), turn.now
                )
                turn.note(tr("Added to your library."))
                return Leave(Collecting(), Go("library", f"reading:{reading_id}"))
            case Dividing(pieces), JobFailed(_, reason):
                turn.note(f"⚠️ {reason}")
                return Advance(Collecting(pieces))
        return Stay(state)


PASTE = Paste()


def joined(pieces: tuple[str, ...]) -> str:
    """Each message starts a paragraph, unless the one before was cut in mid-sentence."""
    is_cut = [len(one) > _CUT_MESSAGE and (one[-1].isalnum() or one[-1] in ",;") for one in pieces]
    ends = (" " if cut else "\n\n" for cut in is_cut)
    return "".join(piece + end for piece, end in zip(pieces, ends, strict=True)).rstrip()


def _paste(args: str, _turn: Turn) -> Destination:
    return PASTE.begin(Collecting((args,) if args else ()))


FEATURE: Feature = (
    PASTE,
    CommandSpec("paste", _paste),
    TEXT_USES.add(
        TextUse(
            "reading",
            phrase("Keep as a reading"),
            lambda typed: len(typed) >= SHORTEST_READING,
            _paste,
        )
    ),
)
