"""Recipes: small stored files that stand for a picture with masks on it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from core.engine.documents import Codec
from core.engine.screen import Media, MediaKind
from core.study.cards.drafts import MediaFile

_MAGIC = b"lorebound recipe 1\n"


@dataclass(frozen=True, slots=True)
class Recipe:
    """One side of an occlusion card. Files are named by their digests."""

    picture: str
    masks: str  # an SVG, or a field of Anki's shapes
    asking: bool
    number: int = 0  # which of the shapes the card asks for; 0 for an SVG

    @property
    def parts(self) -> tuple[str, ...]:
        return self.picture, self.masks


_RECIPE = Codec(Recipe)


def recipe_in(data: bytes) -> Recipe | None:
    """None for any other file."""
    try:
        return _RECIPE.load(data[len(_MAGIC) :].decode()) if data.startswith(_MAGIC) else None
    except (ValidationError, ValueError):
        return None


class RecipeFolder:
    """A scratch folder of files named by their digests, to which recipes are added."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.added: dict[str, MediaFile] = {}

    def add(self, data: bytes, suffix: str) -> MediaFile:
        digest = hashlib.sha256(data).hexdigest()
        if digest not in self.added:
            (self.path / digest).write_bytes(data)
            self.added[digest] = MediaFile(digest, f"drawn-{digest[:16]}{suffix}", len(data))
        return self.added[digest]

    def picture(self, recipe: Recipe) -> Media:
        file = self.add(_MAGIC + _RECIPE.dump(recipe).encode(), ".jpg")
        return Media(file.digest, MediaKind.PICTURE, file.name, recipe.parts)
