"""The language that is being spoken, and the catalogue of each one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import ascii_letters

from core.engine.ports import Hook

ENGLISH = "en"
PSEUDO = "pseudo"  # accented English, 40% longer: plain letters on a screen missed the catalogue
ACCENTED = "ȧƀƈḓḗƒɠħīĵķŀḿƞǿƥɋřşŧŭṽẇẋẏẑȦƁƇḒḖƑƓĦĪĴĶĿḾȠǾƤɊŘŞŦŬṼẆẊẎẐ"
PADDING = "ˑ"
LOCALES = Path(__file__).parents[1] / "locales"

# For groups that have chosen none, and for newcomers whose platform names none that we have.
DEFAULT_LANGUAGE: Hook[str] = Hook("default language")

_ACCENTS = str.maketrans(ascii_letters, ACCENTED)
_VERBATIM = re.compile(r"(\{[^{}]*\}|(?<!\w)/[a-z]+)")  # placeholders and commands
_SPOKEN = ContextVar("language", default=ENGLISH)


def current_language() -> str:
    return _SPOKEN.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _SPOKEN.set(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def speak(language: str) -> None:
    """Change the language until the enclosing `speaking` ends. Every turn runs inside one."""
    _SPOKEN.set(language)


@cache
def languages() -> tuple[str, ...]:
    """English, and each language that has a catalogue."""
    return ENGLISH, *sorted({path.stem for path in LOCALES.glob("*.[mp]o")})


@lru_cache(256)
def nearest_language(tag: str) -> str:
    """Ours for a tag such as "es-419" or "pt", or "" if we have none."""
    wanted = tag.strip().lower().replace("-", "_")
    exact = (code for code in (*languages(), PSEUDO) if code.lower() == wanted)
    akin = (code for code in languages() if code.split("_")[0] == wanted.split("_")[0])
    return next(exact, "") or next(akin, "")


@cache
def catalogue(language: str) -> NullTranslations:
    """A wheel holds compiled catalogues. In a checkout, one is compiled when it is first used."""
    if language == PSEUDO:
        return _Pseudo()
    if language == ENGLISH or language not in languages():
        return NullTranslations()
    source = LOCALES / f"{language}.po"
    data = compiled(source) if source.exists() else source.with_suffix(".mo").read_bytes()
    return GNUTranslations(BytesIO(data))


def compiled(source: Path) -> bytes:
    from babel.messages import mofile, pofile  # late, since English needs none of Babel

    with source.open("rb") as file, BytesIO() as output:
        mofile.write_mo(output, pofile.read_po(file), use_fuzzy=False)
        return output.getvalue()


def pseudo(message: str) -> str:
    pieces = _VERBATIM.split(message)
    pieces[::2] = [piece.translate(_ACCENTS) for piece in pieces[::2]]
    return "".join(pieces) + PADDING * round(0.4 * sum(map(len, pieces[::2])))


class _Pseudo(NullTranslations):
    def gettext(self, message: str) -> str:
        return pseudo(message)

    def pgettext(self, context: str, message: str) -> str:
        return pseudo(message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return pseudo(msgid1 if n == 1 else msgid2)

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: int) -> str:
        return self.ngettext(msgid1, msgid2, n)
