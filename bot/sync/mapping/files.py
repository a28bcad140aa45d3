"""Pictures and sound, between the learner's media folder in Anki and our cards."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from bot.formats.anki.attachments import normal, referenced, shown_as, with_names
from bot.formats.anki.packing import MediaPack, as_shown
from bot.formats.markup.html import FindMedia
from bot.formats.media import kind_of
from bot.formats.pictures.recipes import RecipeFolder
from bot.sync.mapping.context import Context
from core.engine.screen import Media
from core.study.cards.card import Owner
from storage.engine.media import SqlMedia
from storage.features.importing.existing import SqlHoldings, chunks
from storage.features.sync.mapping.families import OurNote
from storage.features.sync.media import SqlMediaFolder

_NAMES_AT_ONCE = 500


class Files:
    """The files of one batch. `outgoing` has those that the folder is to be given."""

    def __init__(self, context: Context) -> None:
        self.outgoing: dict[str, bytes] = {}
        self._context, self._store = context, SqlMedia(context.sql)
        self._folder = SqlMediaFolder(context.sql, context.order.learner_id)
        self._digests: dict[str, str] = {}  # by name; empty for a file that is not there

    def digests(self, names: Iterable[str]) -> dict[str, str]:
        wanted = [name for name in dict.fromkeys(names) if "\0" not in name]
        unknown = [name for name in wanted if name not in self._digests]
        for some in chunks(unknown, _NAMES_AT_ONCE):
            self._digests |= dict.fromkeys(some, "")
            self._digests |= {name: f.digest for name, f in self._folder.files(some).items()}
        return {name: self._digests[name] for name in wanted}

    def finder(
        self, note: OurNote, asked: set[str], recipes: RecipeFolder | None = None
    ) -> FindMedia:
        """Finds a file in the folder or, until it arrives there, among those that the note has.

        `asked` gathers the names. Each file is copied to `recipes`, for masks to be laid on.
        """
        had = {m.name: m for card in note.cards for s in card.state.content.sides for m in s.media}

        def find(name: str) -> Media | None:
            if not (found := self.digests([normal(name)])):
                return None
            ((name, digest),) = found.items()
            asked.add(name)
            if not digest:
                return had.get(name)
            if recipes:
                (recipes.path / digest).write_bytes(self._store.get(digest) or b"")
            return shown_as(Media(digest, kind_of(self._context.lookups.head(digest), name), name))

        return find

    def name(self, media: Media) -> str:
        return self._add(MediaPack(()).name(media), media.digest)

    def adopt(self, note: OurNote, fields: str, known: Mapping[str, str]) -> str:
        """Send the files that imported fields refer to, and give the fields with their names."""
        used = {name: known[name] for name in referenced(fields) if name in known}
        holdings = SqlHoldings(self._context.sql, Owner(self._context.order.learner_id))
        allowed = holdings.files_for(note.id, used.values())
        names = {
            name: self._add(MediaPack(()).add(name, digest), digest)
            for name, digest in used.items()
            if digest in allowed or self.digests([name])[name] == digest
        }
        return with_names(fields, {old: new for old, new in names.items() if old != new}.get)

    def add_unless_there(self, name: str, digest: str) -> None:
        if not self.digests([name])[name] and (data := as_shown(digest, self._store.get)):
            self.outgoing[name], self._digests[name] = data, digest

    def _add(self, name: str, digest: str) -> str:
        """A new name says what it holds: ours would replace a device's unsent file of that name."""
        if self.digests([name])[name] != digest:
            path = PurePosixPath(name)
            name = f"{path.stem.removesuffix(f'-{digest[:8]}')}-{digest[:8]}{path.suffix}"
            self.add_unless_there(name, digest)
        return name
