"""What a note type's CSS hides, as decks do with answers, and the colours of its classes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

_MAX_RULES, _LONGEST_SELECTOR = 500, 200
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|</?style[^<>]*>", re.DOTALL)
_SETTING = re.compile(r"(?:^|;)\s*(display|visibility)\s*:\s*([\w-]+)\s*(!important)?")
_NAME = re.compile(r"[.#]([\w-]+)")
_TAG = re.compile(r"(?:^|[\s>+~])[a-zA-Z]")
_NEGATION = re.compile(r":not\([^()]*\)")
_COLOUR = re.compile(r"(?:^|;)\s*color\s*:\s*([^;!]+)")
_BY_CLASS = re.compile(r"(?:^|[\s>])\w*\.([\w-]+)$")
_HIDING = ("none", "hidden", "collapse")


class _Rule(NamedTuple):
    weight: tuple[bool, int, int, int]
    selector: str
    names: list[str]  # the classes and ids without which it cannot match
    setting: str
    hides: bool


class Stylesheet:
    """The rules that show or hide, weakest first. Those under `@media` and the like are ignored."""

    def __init__(self, css: str) -> None:
        self._rules = sorted(_rules(css), key=lambda rule: rule.weight)[-_MAX_RULES:]
        self._hiding = [rule for rule in self._rules if rule.hides]
        self.colours = dict(_colours(css))

    def visible(self, html: str, ordinal: int) -> str:
        """The HTML of a card without the elements that are hidden."""
        if not self._hiding or "<" not in html:
            return html
        page = f'<body class="card card{ordinal + 1}"><div id="qa">{html}'
        if not any(all(name in page for name in rule.names) for rule in self._hiding):
            return html
        tree = LexborHTMLParser(page)
        verdicts: dict[tuple[int, str], LexborNode | None] = {}
        for rule in self._rules:
            with suppress(SelectolaxError):
                for node in tree.css(rule.selector):
                    verdicts[node.mem_id, rule.setting] = node if rule.hides else None
        for hidden in filter(None, verdicts.values()):
            # Only a script could show a card that is hidden whole, so it is meant to be seen.
            if hidden.id != "qa" and not _shown_inline(hidden):
                hidden.attrs["hidden"] = ""
        return (tree.body and tree.body.inner_html) or ""


def _shown_inline(node: LexborNode) -> bool:
    return bool(_SETTING.search(node.attributes.get("style") or ""))


def _rules(css: str) -> Iterator[_Rule]:
    for selectors, body in _blocks(_COMMENT.sub("", css)):
        for setting, value, important in _SETTING.findall(body.lower()):
            for selector in filter(None, map(str.strip, selectors.split(","))):
                if "::" not in selector and not selector.endswith((":before", ":after")):
                    classes, tags = sum(map(selector.count, ".[:")), len(_TAG.findall(selector))
                    weight = bool(important), selector.count("#"), classes, tags
                    names = _NAME.findall(_NEGATION.sub("", selector))
                    yield _Rule(weight, selector, names, setting, value in _HIDING)


def _colours(css: str) -> Iterator[tuple[str, str]]:
    """Each class that colours its text by day, with the colour. Anki's own two mean nothing."""
    for selectors, body in _blocks(_COMMENT.sub("", css)):
        for colour in _COLOUR.findall(body.lower()):
            for selector in selectors.split(","):
                found = _BY_CLASS.search(selector.strip()[-_LONGEST_SELECTOR:])
                if found and found[1] not in ("card", "cloze") and "night" not in selector.lower():
                    yield found[1], colour.strip()


def _blocks(css: str) -> Iterator[tuple[str, str]]:
    depth, selectors, start = 0, "", 0
    for brace in re.finditer("[{}]", css):
        between, start = css[start : brace.start()], brace.end()
        if brace[0] == "{":
            selectors = between.rpartition(";")[2].strip() if depth == 0 else ""
            depth += 1
        elif depth:
            depth -= 1
            if selectors and not selectors.startswith("@"):
                yield selectors, between
