"""Giving retyped words, which arrive plain, the formatting of those that they replace."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import reduce
from itertools import accumulate, chain, groupby
from operator import and_
from os.path import commonprefix
from typing import NamedTuple, TypeAlias

from core.engine.text import Span, Style, Text, plain

Look: TypeAlias = tuple[Style, str]  # of one character: its style and its link

_WORD = re.compile(r"\w+ ?|\W ?")
_MOST_PAIRS = 250_000  # of words, which a turn has time to compare; beyond that it is one change
_UNSTYLED: Look = Style.PLAIN, ""


class Change(NamedTuple):
    """The characters from `start` up to `end` give way to `new`."""

    start: int
    end: int
    new: str


def changes(before: str, after: str) -> Iterator[Change]:
    """In order. They are found word by word, and then narrowed to the letters that differ."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    offsets = [0, *accumulate(map(len, old))]
    steps = [("replace", 0, len(old), 0, len(new))]
    if len(old) * len(new) <= _MOST_PAIRS:
        steps = list(SequenceMatcher(None, old, new).get_opcodes())
    for _, first, last, new_first, new_last in steps:
        gone, come = "".join(old[first:last]), "".join(new[new_first:new_last])
        if gone != come:
            head = shared(gone, come)
            tail = shared(gone[head:][::-1], come[head:][::-1])
            yield Change(offsets[first] + head, offsets[last] - tail, come[head : len(come) - tail])


def revised(old: Text, typed: str) -> Text:
    """What stays keeps its look. What is new takes the look that all it replaces had."""
    if is_unstyled(old):
        return (Span(typed),) if typed else ()
    before, looks = plain(old), looks_of(old)
    result: list[Look] = []
    done = 0
    for change in changes(before, typed):
        result += looks[done : change.start] + [_look_for(change, before, looks)] * len(change.new)
        done = change.end
    return in_looks(typed, result + looks[done:])


def is_unstyled(spans: Text) -> bool:
    return all((span.style, span.link) == _UNSTYLED for span in spans)


def looks_of(spans: Text) -> list[Look]:
    return list(chain.from_iterable([(span.style, span.link)] * len(span.text) for span in spans))


def in_looks(words: str, looks: Sequence[Look]) -> Text:
    spans, at = [], 0
    for look, run in groupby(looks):
        spans.append(Span(words[at : (at := at + len(list(run)))], *look))
    return tuple(spans)


def _look_for(change: Change, before: str, looks: Sequence[Look]) -> Look:
    """An insertion takes the look of a word that it lengthens, or else of both its neighbours."""
    start, end, new = change
    replaced = [looks[at] for at in range(start, end) if not before[at].isspace()]
    if not replaced:
        left, right = (looks[at] if 0 <= at < len(looks) else _UNSTYLED for at in (start - 1, end))
        if start and (before[start - 1] + new[:1]).isalnum():
            return left
        if end < len(before) and (new[-1:] + before[end]).isalnum():
            return right
        replaced = [left, right]
    styles, links = zip(*set(replaced), strict=True)
    return reduce(and_, styles), links[0] if len(set(links)) == 1 else ""


def shared(one: str, other: str) -> int:
    """How many characters the two begin with alike."""
    return len(commonprefix([one, other]))  # noqa: RUF071
