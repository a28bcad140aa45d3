"""The conversation: a file or a paste, a preview to adjust, the import, and its undo."""

from dataclasses import replace

from core.engine.activity import Activity, Advance, CommandSpec, Decline, Destination, Move, Stay
from core.engine.capabilities import capabilities_at
from core.engine.errors import Refusal
from core.engine.events import OversizeUpload
from core.engine.gateway import Argument, ArgumentKind, Scope
from core.engine.inputs import (
    Input,
    JobDone,
    JobFailed,
    JobProgress,
    Pressed,
    Stopped,
    Typed,
    Uploaded,
)
from core.engine.registry import CHORES, ON_STRAY, Feature, Stray
from core.engine.screen import MAX_TOKEN_BYTES, Button, Look, Screen, go
from core.engine.store import MEDIA
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.library.importing import views
from core.library.importing.jobs import (
    EXAMINE,
    HOSTS_ONLY,
    STORE,
    SWEEP,
    Order,
    Source,
    owner_of,
    sweep_soon,
    tidy,
)
from core.library.importing.report import DeckPreview, Report
from core.library.importing.states import (
    ChoosingColumn,
    Ended,
    Examining,
    Imported,
    Listing,
    Naming,
    Previewing,
    State,
    Storing,
    Undoing,
    Waiting,
)
from core.library.importing.store import IMPORTS
from core.library.ownership import may_change, vouch_for_job
from core.study.cards.card import SUBDECK, Owner
from core.study.cards.file_layout import Direction, Layout, Purpose
from core.study.cards.store import DECKS
from core.study.hooks import HOME_BUTTONS, READING_BUTTONS, TEXT_USES, WELCOME_BUTTONS, TextUse
from core.study.people.groups import GROUPS, group_here, is_here, may_host, owners_of, vouch

PASTED = phrase("Pasted", context="name of a deck or reading")
PHOTO = "photo:"  # before the start of the digest of a picture that was sent for a card

_CANCELLED = Ended(phrase("Cancelled. Nothing was imported."))
_NEXT_DIRECTION = {
    Direction.FORWARD: Direction.REVERSED,
    Direction.REVERSED: Direction.BOTH,
    Direction.BOTH: Direction.FORWARD,
}


class Importing(Activity[State]):
    """One file, from its arrival to its undo."""

    kind = "import"
    states = State

    def view(self, state: State) -> Screen:
        return views.view(state)

    def title(self, state: State) -> str:
        is_open = isinstance(state, Examining | Previewing | ChoosingColumn | Naming | Storing)
        return tr("import", context="activity") if is_open else ""

    def undoes(self, state: State) -> str:
        return views.undoes(state.report) if isinstance(state, Imported) else ""

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if isinstance(given, JobProgress) and isinstance(state, Storing):
            return Stay(replace(state, progress=given.note))
        if isinstance(given, Typed) and isinstance(state, Previewing) and given.text.isalnum():
            return Decline()  # a word such as "yes" is not more of the paste
        if isinstance(given, Stopped) or given == Pressed("cancel"):
            return Advance(_cancelled(state, turn))
        after = _arrival(state, given, turn) or _choice(state, given, turn)
        after = after or _afterwards(state, given, turn)
        return Advance(after) if after else Stay(state)


IMPORTING = Importing()


def _arrival(state: State, given: Input, turn: Turn) -> State | None:
    """Files, pastes and the ends of jobs."""
    match state, given:
        case Waiting(group_id), Uploaded(name, digest):
            return _examine(Source(name, digest, Layout(), group_id), turn)
        case Waiting(group_id), Typed(text):
            return _examine(_pasted(text, group_id, turn), turn)
        case Examining(source) | Previewing(source), Typed(text):
            media = turn.use(MEDIA)
            longer = (media.get(source.digest) or b"") + b"\n" + text.encode()
            turn.abandon()
            return _examine(replace(source, digest=media.put(longer, turn.now)), turn)
        case Examining(source), JobDone():
            has_choice = turn.place and turn.place.group and not turn.place.public
            here = group_here(turn).id if has_choice else None
            return Previewing(source, EXAMINE.result(given), here)
        case Examining(_, earlier), JobFailed(_, reason) if earlier:
            turn.note(f"⚠️ {reason}")
            return earlier
        case Storing(source), JobDone():
            return _imported(STORE.result(given), source.group_id, turn)
        case Examining() | Storing(), JobFailed(_, reason):
            return _cancelled(state, turn, Ended(reason, is_failure=True))
    return None


def _choice(state: State, given: Input, turn: Turn) -> State | None:
    """What can be changed in the preview."""
    match state, given:
        case Previewing(), Pressed("import"):
            return _store(state, turn)
        case Previewing(), Pressed("columns"):
            return ChoosingColumn(state)
        case Previewing(source), Pressed("name"):
            decks = turn.use(DECKS).owned_by(owner_of(source.group_id, turn))
            names = sorted((deck.name for deck in decks), key=lambda name: name.count(SUBDECK))
            return Naming(state, tuple(names))
        case Previewing(source, _, here), Pressed("whose"):
            return _examine(
                replace(source, group_id=None if source.group_id else here), turn, state
            )
        case ChoosingColumn(shown, None), Pressed("column", column):
            return ChoosingColumn(shown, int(column))
        case Naming(), Pressed("page", page):
            return replace(state, page=int(page))
        case ChoosingColumn(shown) | Naming(shown), Pressed("back"):
            return shown
        case (Previewing() as shown) | ChoosingColumn(shown) | Naming(shown), _:
            if layout := _layout(state, given, shown.source.layout):
                return _examine(replace(shown.source, layout=layout), turn, shown)
    return None


def _layout(state: State, given: Input, layout: Layout) -> Layout | None:
    match state, given:
        case Previewing(), Pressed("direction"):
            return replace(layout, direction=_NEXT_DIRECTION[layout.direction])
        case Previewing(), Pressed("likelier"):
            return layout.as_likelier()
        case Previewing(), Pressed("both"):
            return replace(layout, keep_both=True)
        case Previewing(), Pressed("purpose", purpose):
            return replace(layout, purpose=Purpose(purpose))
        case ChoosingColumn(_, front), Pressed("column", column):
            return replace(layout, front=front, back=int(column))
        case ChoosingColumn(Previewing(_, DeckPreview(columns=columns))), Pressed("header"):
            return replace(layout, header=not (columns and columns.header))
        case Naming(_, decks), Pressed("deck", at):
            return replace(layout, deck=decks[int(at)])
        case Naming(), Typed(name):
            return replace(layout, deck=name.partition("\n")[0].replace(" › ", SUBDECK)[:200])
    return None


def _afterwards(state: State, given: Input, turn: Turn) -> State | None:
    """The list of what was skipped, and undo."""
    match state, given:
        case Waiting(group_id, Report() as last), Pressed("last"):
            return _imported(last, group_id, turn)
        case Previewing(_, DeckPreview(report)) | Imported(report), Pressed("list"):
            return Listing(report, state)
        case Listing(), Pressed("page", page):
            return replace(state, page=int(page))
        case Listing(_, back) | Undoing(back), Pressed("back"):
            return back
        case Imported(), Pressed("undo"):
            import_id = _undoable(state, turn)
            reviews = turn.use(IMPORTS).reviews_since(import_id)
            return Undoing(state, reviews) if reviews else _undo(state, turn)
        case Undoing(done), Pressed("sure"):
            return _undo(done, turn)
    return None


def _examine(source: Source, turn: Turn, earlier: Previewing | None = None) -> Examining:
    vouch_for_job(turn)
    turn.start(EXAMINE, source)
    return Examining(source, earlier)


def _pasted(text: str, group_id: int | None, turn: Turn, purpose: Purpose | None = None) -> Source:
    digest = turn.use(MEDIA).put_sent(text.encode(), turn.acting_for, turn.now)
    return Source(str(PASTED), digest, Layout(purpose), group_id, pasted=True)


def _store(shown: Previewing, turn: Turn) -> Storing:
    source, preview = shown.source, shown.preview
    if source.group_id:
        _enter(source.group_id, turn)
        if isinstance(preview, DeckPreview) and preview.report.updated:
            _require_host(source.group_id, turn, HOSTS_ONLY)
    import_id = turn.use(IMPORTS).begin(owner_of(source.group_id, turn), turn.now)
    turn.start(STORE, Order(source, import_id))
    return Storing(source, import_id)


def _cancelled(state: State, turn: Turn, ending: Ended = _CANCELLED) -> State:
    """An import that was published a moment ago is shown as done, with its undo."""
    turn.abandon()
    if isinstance(state, Storing):
        if report := turn.use(IMPORTS).report(state.import_id):
            return _imported(report, state.source.group_id, turn)
        turn.use(IMPORTS).abandon(state.import_id)
        sweep_soon(turn)
    return ending


def _imported(report: Report, group_id: int | None, turn: Turn) -> Imported:
    steps: list[Button] = []
    if report.reading_id:
        read = go(tr("Read"), "read", f"reading:{report.reading_id}", Look.PRIMARY)
        steps = [read, *(button(report.reading_id) for button in turn.all(READING_BUTTONS))]
    elif group_id:
        steps = [go(tr("Start a round"), "round", look=Look.PRIMARY), go(tr("Group"), "group")]
    elif report.changes_something:
        deck = report.decks[0] if len(report.decks) == 1 else ""
        fits = len(f"/review {deck}".encode()) <= MAX_TOKEN_BYTES
        steps = [go(tr("Review"), "review", deck if fits else "", Look.PRIMARY)]
    return Imported(report, group_id, tuple(steps))


def _undoable(done: Imported, turn: Turn) -> int:
    last = turn.use(IMPORTS).undoable(owner_of(done.group_id, turn))
    if last is None or last.import_id is None or last.import_id != done.report.import_id:
        raise Refusal(tr("Only the latest import can be undone, for a week. /import shows it."))
    if group_id := done.group_id:
        if turn.use(IMPORTS).reviews_since(last.import_id):
            studied = tr("Members have studied these cards, so only a host can undo this.")
            _require_host(group_id, turn, studied)
        if last.updated or not _is_member(group_id, turn):
            _require_host(group_id, turn, tr("That is the group's, so only its hosts can undo it."))
    return last.import_id


def _undo(done: Imported, turn: Turn) -> Ended:
    turn.use(IMPORTS).undo(_undoable(done, turn), turn.now)
    sweep_soon(turn)
    undone = tr("↩️ The import of {title} is undone.", title=done.report.title)
    kept = tr("Its cards wait under “Deleted” in /decks for a week.")
    return Ended(f"{undone} {kept}" if done.report.cards else undone)


def _enter(group_id: int, turn: Turn) -> None:
    """Whoever brings a file to a group, in its own channel, is a member."""
    group = turn.use(GROUPS).get(group_id)
    if group and is_here(turn, group):
        if turn.acting_for:
            turn.use(GROUPS).join(group_id, turn.acting_for, turn.now)
        vouch(turn, group)
    elif not _is_member(group_id, turn):
        raise Refusal(tr("You are not in that group, so nothing was imported."))


def _is_member(group_id: int, turn: Turn) -> bool:
    return turn.acting_for is not None and Owner(group_id=group_id) in owners_of(turn)


def _require_host(group_id: int, turn: Turn, otherwise: str) -> None:
    if not may_change(Owner(group_id=group_id), turn):
        raise Refusal(otherwise)


def _group_id(turn: Turn) -> int | None:
    """Where everyone sees the conversation, the file is for everyone."""
    return group_here(turn).id if turn.place and turn.place.public else None


def _command(args: str, turn: Turn) -> Destination:
    group_id = group_here(turn).id if args == "group" else _group_id(turn)
    if args.startswith(PHOTO):
        if not (digest := turn.use(MEDIA).sent_by(turn.learner_id, args.removeprefix(PHOTO))):
            raise Refusal(
                tr("I no longer have that photo. Send /import, and then the photo again.")
            )
        source = Source(tr("Photo of notes"), digest, Layout(Purpose.READING), group_id)
        return IMPORTING.begin(_examine(source, turn))
    if _looks_like_cards(args):
        return IMPORTING.begin(_examine(_pasted(args, group_id, turn), turn))
    if capabilities_at(turn.place).on_host:
        turn.note(tr("Here, you send a file with /import PATH."))
    owner = owner_of(group_id, turn)
    may_undo = group_id is None or may_host(turn, group_here(turn))
    return IMPORTING.begin(
        Waiting(group_id, turn.use(IMPORTS).undoable(owner) if may_undo else None)
    )


def _on_stray(given: Stray, turn: Turn) -> Destination:
    if isinstance(given, OversizeUpload):
        return views.too_large(given)
    if isinstance(given, Uploaded):
        source = Source(given.name, given.digest, Layout(), _group_id(turn))
        return IMPORTING.begin(_examine(source, turn))
    return None


def _looks_like_cards(text: str) -> bool:
    return "\n" in text or "\t" in text or text.count(";") > 1


def _use_paste(text: str, turn: Turn) -> Destination:
    source = _pasted(text, None, turn, Purpose.DECK)
    return IMPORTING.begin(_examine(source, turn))


_FILE = Argument("file", phrase("A deck, a spreadsheet or a book"), ArgumentKind.FILE)

FEATURE: Feature = (
    CommandSpec("import", _command, phrase("Bring in a deck or a book"), (_FILE,), Scope.ANYWHERE),
    IMPORTING,
    SWEEP,
    CHORES.add(tidy),
    ON_STRAY.add(_on_stray),
    TEXT_USES.add(TextUse("import", phrase("Import as cards"), _looks_like_cards, _use_paste)),
    WELCOME_BUTTONS.add(go(phrase("Import"), "import")),
    HOME_BUTTONS.add(go(phrase("Import"), "import")),
)
