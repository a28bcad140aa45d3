"""A note type with its templates compiled once, ready for any number of notes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bot.formats.anki.choices import ChoiceFields
from bot.formats.anki.layout import FRONT_SIDE, SPECIAL_FIELDS, Layout, lay_out
from bot.formats.anki.modern import Json
from bot.formats.anki.reveals import behind_buttons
from bot.formats.anki.rows import FIELD_SEPARATOR
from bot.formats.anki.stylesheet import Stylesheet
from bot.formats.anki.template import BrokenTemplate, fields_in, parse
from core.engine.text import clip
from core.engine.wording import phrase

_CLOZE_TYPE = 1
_CARD_NUMBER = re.compile(r"c\d+")
_BLANK = re.compile(r"(?:\s|</?(?:br|div) ?/?>)*$", re.IGNORECASE)
_FILLED_ATTRIBUTE = re.compile(r"""(?i)\b(class|color)\s*[=:]\s*["']?[^"'<>;{}]{0,100}\{\{""")
_STYLE = re.compile(r"<style\b[^<>]*>([^<]*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Template:
    """The two sides of one kind of card, as written."""

    name: str
    question: str
    answer: str


class NoteType:
    """A note type, built from Anki's JSON for it."""

    def __init__(self, document: Json) -> None:
        self.name = str(document["name"])
        self.is_cloze = document.get("type") == _CLOZE_TYPE
        self.fields = tuple(str(field["name"]) for field in document["flds"])
        self.templates = tuple(
            Template(str(template.get("name", "")), str(template["qfmt"]), str(template["afmt"]))
            for template in document["tmpls"]
        )
        written = "".join(template.question + template.answer for template in self.templates)
        css = str(document.get("css") or "")
        self.occludes = 'id="io-overlay"' in written  # as the add-on for it does
        self.choices = None if self.is_cloze else ChoiceFields.among(self.fields)
        self.stylesheet = Stylesheet(css + "".join(_STYLE.findall(written)))
        # Whether a template picks a colour by a field, as with class="{{Gender}}".
        filled = {name.lower() for name in _FILLED_ATTRIBUTE.findall(written)}
        self.tints = bool(filled - {"class"} or (filled and self.stylesheet.colours))
        self.special_fields = tuple(
            name
            for name in SPECIAL_FIELDS
            if name != FRONT_SIDE
            and name not in self.fields
            and re.search(rf"[{{:#^]\s*{name}\s*}}}}", written)
        )
        self._layouts: dict[tuple[int, frozenset[str]], Layout] = {}

    def values(self, joined: str) -> dict[str, str]:
        """A note's fields by name. Like Anki, it mends a note that has too many or too few."""
        values = joined.split(FIELD_SEPARATOR)
        if len(values) != len(self.fields):
            last = len(self.fields) - 1
            values = [*values[:last], "; ".join(values[last:]), *[""] * last]
        return dict(zip(self.fields, values, strict=False))

    def template(self, ordinal: int) -> Template:
        index = 0 if self.is_cloze else ordinal
        if not (self.fields and 0 <= index < len(self.templates)):
            raise BrokenTemplate(phrase("it is missing"))
        return self.templates[index]

    def layout(self, ordinal: int, values: Mapping[str, str]) -> Layout:
        filled = frozenset([name for name, value in values.items() if not _BLANK.match(value)])
        layout = self._layouts.get((ordinal, filled))
        if layout is None:
            template = self.template(ordinal)
            question, answer = parse(template.question), parse(template.answer)
            for name in fields_in(question + answer):
                known = name in self.fields or name in SPECIAL_FIELDS
                if name and not known and not _CARD_NUMBER.fullmatch(name):
                    raise BrokenTemplate(phrase("there is no field {field}", field=clip(name, 60)))
            layout = lay_out(
                template.name, question, answer, self.fields, filled | {f"c{ordinal + 1}"}
            )
            hidden = behind_buttons(layout.front + layout.back, self.stylesheet, ordinal)
            revealed = tuple(slot for slot in hidden if slot.field in self.fields)
            layout = self._layouts[ordinal, filled] = replace(layout, revealed=revealed)
        return layout
