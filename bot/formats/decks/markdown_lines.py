"""Markdown as the lines in which cards are looked for, and the cards that are found there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from bot.formats.markup.dollars import padded_formula

_FRONT_MATTER = re.compile(r"\A\s*---\n(?:[\w-]+ ?[:=].*\n)(?:.*\n)*?---[ \t]*(?:\n|\Z)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_BLOCK_ID = re.compile(r"(?m) \^[a-z0-9]{6}$")
_SCHEDULE = re.compile(r"(?m)^[> \t]*<!--SR:[^\n]*-->[ \t]*$")
_FENCE = re.compile(r"\s*(?:- )?(```|~~~)")
_QUOTE = re.compile(r"^ {0,3}(?:> ?)+")
_CALLOUT = re.compile(r"\[![^\[\]]+\][+-]? *")
_CARD_MARK = re.compile(r"(?m)::|==\S|#flashcards|^[> ]*(?:\?\??[ \t]*$|Q:)")
_DOLLARS = re.compile(r"`[^`]*`|\\.|\$\$|\$([^$`]+)(?=\$([A-Za-z_{(])?)")
_FORMULA_END = re.compile(r"[\w)\]}'|!%]$")


@dataclass(frozen=True, slots=True)
class Pair:
    """A front and a back, in Markdown. Either may be missing."""

    line: int
    front: str
    back: str
    both_ways: bool = False


@dataclass(frozen=True, slots=True)
class Gapped:
    """Markdown with its deletions in Anki's notation."""

    line: int
    source: str
    extra: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """A line, counted from 1. `in_code` covers the fences too."""

    number: int
    text: str
    in_code: bool

    def matches(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return None if self.in_code else pattern.match(self.text)


def lines_of(markdown: str) -> Iterator[Line]:
    """The lines, without comments or front matter. A schedule ends its card, as a rule does."""
    markdown = _SCHEDULE.sub("---", markdown)
    for hidden in (_FRONT_MATTER, _COMMENT, _BLOCK_ID):
        markdown = hidden.sub(lambda found: "\n" * found[0].count("\n"), markdown)
    fence = ""
    for number, line in enumerate(_unquoted(markdown.split("\n")), 1):
        mark = _FENCE.match(line)
        in_code = bool(fence or mark)
        yield Line(number, line.rstrip() if in_code else _plain_dollars(line.rstrip()), in_code)
        if mark and fence in ("", mark[1]) and line.count(mark[1]) == 1:
            fence = "" if fence else mark[1]


def deletion(number: int, hidden: str, hint: str = "") -> str:
    """A gap in Anki's notation. Braces and colons in its text are not read as notation."""
    hidden = hidden.replace("::", ":<!---->:").replace("}}", "} }") + " " * hidden.endswith("}")
    return f"{{{{c{number}::{hidden}{'::' * bool(hint)}{hint}}}}}"


def _unquoted(lines: list[str]) -> Iterator[str]:
    """The lines, with those of a block quote or callout that holds cards taken out of it."""
    before = ""
    for is_quote, group in groupby(lines, lambda line: bool(_QUOTE.match(line))):
        run = list(group)
        is_part_of_card = before.strip() in ("?", "??") or before.startswith(("```", "A:", "Q:"))
        before = run[-1]
        if not is_quote or is_part_of_card or not _CARD_MARK.search("\n".join(run)):
            yield from run
            continue
        inner = [_QUOTE.sub("", line) for line in run]
        if callout := _CALLOUT.match(inner[0]):
            title = inner[0][callout.end() :]
            asks = _CARD_MARK.search(title) or inner[1:2] in (["?"], ["??"])
            inner[0] = title if asks else ""
        yield from inner


def _plain_dollars(line: str) -> str:
    """The line with the dollars of variables escaped, as in `$HOME/bin:$PATH`."""
    if "$" not in line:
        return line
    plain, closing = set(), -1
    for found in _DOLLARS.finditer(line):
        if (between := found[1]) is None or found.start() == closing:
            continue
        is_name = re.match(r"[A-Za-z_]{3}|[{(][A-Za-z]", between) and not set(between) & {*"\\^"}
        if padded_formula(line, found.start(), len(line)):
            closing = found.end()
        elif between[-1].isspace() or (found[2] and (is_name or not _FORMULA_END.search(between))):
            plain.add(found.start())
        else:
            closing = found.end()
    return "".join("\\$" if at in plain else char for at, char in enumerate(line))
