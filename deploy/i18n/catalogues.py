"""Brings the catalogues up to date with the source, or checks that they are, and are complete.

python -m deploy.i18n.catalogues [--check] [NEW_LANGUAGE ...]
"""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from gettext import c2py
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, pofile

from core.engine.language import LOCALES
from deploy.i18n.messages import Found, Key, extract, placeholders

_HEADER = """\
# Lorebound in {name}. Its glossary is {code}.md.
msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plurals}\\n"

"""


class Translations:
    """One language's catalogue: each message's translation, in every plural form."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stored = path.read_text("utf-8") if path.exists() else ""
        self._read = pofile.read_po(BytesIO(self.stored.encode()), path.stem, abort_invalid=True)
        self.forms: dict[Key, Sequence[str]] = {}
        for message in self._read:
            if message.id and not message.fuzzy:
                one, *many = _listed(message.id)
                self.forms[Key(one, message.context or "", *many)] = _listed(message.string or "")

    def written(self, messages: Mapping[Key, set[str]]) -> str:
        """Sorted, and with no dates or line numbers, so that two changes seldom collide."""
        fresh = Catalog(self.path.stem)
        fresh.mime_headers = [("Plural-Forms", self._read.plural_forms)]  # Babel's may differ
        for key in sorted(messages):
            forms = tuple(self.forms.get(key) or [""] * self._needed(key))
            message = fresh.add(
                (key.one, key.many) if key.many else key.one,
                forms if key.many else forms[0],
                [(name, 0) for name in sorted(messages[key])],
                context=key.context or None,
            )
            message.flags.clear()
        output = BytesIO()
        pofile.write_po(output, fresh, width=0, omit_header=True, include_lineno=False)
        name, plurals = (
            self._read.locale and self._read.locale.english_name,
            self._read.plural_forms,
        )
        header = _HEADER.format(name=name, code=self.path.stem, plurals=plurals)
        return (header + output.getvalue().decode()).rstrip() + "\n"

    def fault(self, key: Key, forms: Sequence[str]) -> str:
        """Why these cannot be the message's translation, if they cannot."""
        if not any(forms):
            return "is not translated"
        if len(forms) != self._needed(key) or not all(forms):
            return f"needs {self._needed(key)} form(s)"
        for index, form in enumerate(forms):
            allowed = [placeholders(key.many or key.one)]
            if key.many and self._is_only_for_one(index):
                allowed.append(placeholders(key.one))
            try:
                if placeholders(form) not in allowed:
                    return f"has other placeholders in {form!r}"
            except ValueError:
                return f"has a stray brace in {form!r}"
        return ""

    def _needed(self, key: Key) -> int:
        return self._read.num_plurals if key.many else 1

    def _is_only_for_one(self, index: int) -> bool:
        """Russian's first form is for 21 too, so it cannot say "one" in place of the count."""
        form_of = c2py(self._read.plural_expr)
        return [n for n in range(1, 102) if form_of(n) == index] == [1]


def _listed(forms: str | Sequence[str]) -> list[str]:
    return [forms] if isinstance(forms, str) else list(forms)


def faults(found: Found, folder: Path = LOCALES) -> Iterator[str]:
    yield from found.faults
    for path in sorted(folder.glob("*.po")):
        translations = Translations(path)
        if translations.written(found.messages) != translations.stored:
            yield f"{path.name} is stale: run `make catalogues`"
        for key in found.messages:
            if fault := translations.fault(key, translations.forms.get(key, ())):
                yield f"{path.name}: {key.one!r} {fault}"


def update(found: Found, new: Sequence[str] = (), folder: Path = LOCALES) -> None:
    for path in {*folder.glob("*.po"), *(folder / f"{code}.po" for code in new)}:
        path.write_text(Translations(path).written(found.messages), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing")
    parser.add_argument("new", nargs="*", help="languages to add, such as fr or zh_Hans")
    options, found = parser.parse_args(), extract()
    if not options.check:
        update(found, options.new)
    sys.exit("\n".join(faults(found) if options.check else found.faults) or None)


if __name__ == "__main__":
    main()
