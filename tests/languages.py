"""Checks on screens in other languages. Any test can be run in the pseudo-language:

TEST_LANGUAGE=pseudo pytest tests/core/review

There the pretend user reads each screen back into English, so that tests go on as usual, and the
run ends with the source's texts that missed the catalogue and the labels that a phone would cut.
"""

import ast
import os
import re
from dataclasses import replace
from functools import cache
from string import ascii_letters

from bot.adapters.telegram.keyboard import WIDEST_LABEL
from core.engine.language import ACCENTED, ENGLISH, LOCALES, PADDING, PSEUDO
from core.engine.screen import Ask, Button, Screen, Select
from core.engine.text import Span, Style, display_width
from deploy.i18n.catalogues import Translations
from deploy.i18n.messages import ROOT

TEST_LANGUAGE = os.environ.get("TEST_LANGUAGE", ENGLISH)

_PLAIN = str.maketrans(ACCENTED, ascii_letters, PADDING)
_WORDS = re.compile(r"(?<![\w/'])[A-Za-z][A-Za-z']*(?: [A-Za-z][A-Za-z']*)*(?!\w)")
_SHOWN_BY = ("core", "bot/adapters", "bot/formats", "bot/wiring", "bot/work", "bot/sync")

reported = set()


def in_english(value):
    """A pseudo-language screen, or a part of one, as it would have been in English."""
    match value:
        case str():
            return value.translate(_PLAIN)
        case Span():
            return value._replace(text=in_english(value.text))
        case tuple():
            return tuple(map(in_english, value))
        case Button():
            return replace(value, label=in_english(value.label))
        case Select():
            return Select(in_english(value.placeholder), in_english(value.options))
        case Ask(label, placeholder):
            return replace(value, label=in_english(label), placeholder=in_english(placeholder))
        case Screen():
            parts = ("text", "rows", "ask", "hidden")
            return replace(value, **{part: in_english(getattr(value, part)) for part in parts})
    return value


@cache
def _literals():
    """Where each run of words is written in the source, docstrings aside."""
    places = {}
    for path in (path for top in _SHOWN_BY for path in sorted((ROOT / top).rglob("*.py"))):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and id(node) not in docstrings:
                for run in _WORDS.findall(node.value):
                    places.setdefault(run, []).append(f"{path.relative_to(ROOT)}:{node.lineno}")
    return places


def unmarked(screen):
    """The source's own words that stand in plain letters on a pseudo-language screen."""
    texts = [span.text for span in screen.text if not span.style & (Style.CODE | Style.BLOCK)]
    texts += [button.label for button in screen.buttons()]
    texts += [row.placeholder for row in screen.rows if isinstance(row, Select)]
    texts += [screen.ask.label, screen.ask.placeholder] if screen.ask else []
    return {found for text in texts for run in _WORDS.findall(text) for found in _ours(run)}


@cache
def _ours(run):
    """The whole run or, since a user's words may be in it, three or more words at either end."""
    words = run.split()
    sizes = range(min(len(words) - 1, 30), 2, -1)
    ends = (" ".join(end) for size in sizes for end in (words[:size], words[-size:]))
    return next(([part] for part in (run, *ends) if len(part) > 1 and part in _literals()), [])


@cache
def _catalogue(language):
    return Translations(LOCALES / f"{language}.po").forms


@cache
def _without_figures(language):
    forms = (form for forms in _catalogue(language).values() for form in forms)
    return {re.sub(r"\{[^{}]*\}", "", form) for form in forms}


def cut_labels(screen):
    """Our labels that are too wide for a phone even on a row of their own, where others move to."""

    def is_ours(label):
        if screen.language == PSEUDO:
            return PADDING in label and not re.search("[A-Za-z]", label)
        return re.sub(r"\d", "", label) in _without_figures(screen.language)

    labels = (button.label for button in screen.buttons())
    return {one for one in labels if display_width(one) > WIDEST_LABEL[1] and is_ours(one)}


def is_translation(label, of, language):
    """Whether a button's label is the catalogue's for an English one, figures and names aside."""

    def fits(template, shown):
        return re.fullmatch(".+".join(map(re.escape, re.split(r"\{[^{}]*\}", template))), shown)

    return any(
        any(fits(form, label) for form in forms)
        for key, forms in _catalogue(language).items()
        if fits(key.one, of) or fits(key.many, of)
        if re.search(r"\w", re.sub(r"\{[^{}]*\}", "", key.one))  # "{a} {b}" would fit any label
    )


def describe(finding):
    kind, words = finding
    if kind == "cut":
        return f"cut on a phone: {in_english(words)!r}"
    places = _literals()[words]
    return f"{' '.join(places[:3])}{' ...' * (len(places) > 3)} unmarked: {words!r}"
