"""The glossary and the answer key at a book's end, and what they give to each chapter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from core.study.options.answers import stems
from core.study.outline.aids import GlossaryEntry, glossary_in
from core.study.outline.grammar import Grammar
from core.study.outline.keys import key_of
from core.study.outline.marked import glossary_term, names_in
from core.study.outline.statements import Concordance, Mention
from core.study.outline.structure import Role, back_matter_role, blocks_of
from core.study.outline.terms import Term
from core.study.readings.numbering import printed_number
from core.study.readings.reading import Chapter

MAX_ENTRIES = 5_000
MANY_MARKED = 5  # of the glossary's terms; a chapter that marks so many marks all that are its own
SHARED_WORDS = 2
SHARED = 0.34  # of an entry's words, in a sentence that says the same

_PLACE = regex.compile(
    r"(?i)\.? ?[(\[](?:(?:ch(?:apter|ap)?|pp?|pages?|sec(?:tion)?)s?\.? ?)?[\d.,– -]+[)\]]$"
)
_NEXT_ANSWER = regex.compile(r"[;,]? (?=\d{1,3}\. [A-Ha-h]\b(?:[;,.]| \d|$))")


class BackMatter:
    """What the last chapters of a book say about the others."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._keys = [one for one in chapters if back_matter_role(one.title) is Role.QUESTIONS]
        glossaries = (one for one in chapters if back_matter_role(one.title) is Role.GLOSSARY)
        entries = [entry for one in glossaries for entry in glossary_in(blocks_of(one))]
        self._entries = [
            replace(entry, meaning=_PLACE.sub("", entry.meaning))
            for entry in entries[:MAX_ENTRIES]
            if entry.meaning and not entry.meaning.startswith(("See ", "see "))
        ]

    def defining(
        self, terms: Sequence[Term], concordance: Concordance, grammar: Grammar
    ) -> Iterator[Term]:
        """The glossary's terms that a chapter marks or else introduces, and does not list itself.

        `terms` are those that were found in the chapter.
        """
        found = {term.key: term for term in terms}
        names = {entry: names_in(entry.term)[0] for entry in self._entries}
        keys = [key_of(name) for name in names.values()]
        marks_its_own = sum(key in found and found[key].marked for key in keys) >= MANY_MARKED
        for (entry, name), key in zip(names.items(), keys, strict=True):
            own, mentions = found.get(key), concordance.mentions(name)
            if own and own.entry:
                continue
            if own and own.marked and keys.count(key) == 1:
                yield replace(own, entry=entry)
            elif (own or not marks_its_own) and (telling := _saying(entry, name, mentions)):
                yield replace(glossary_term(entry, concordance, grammar), introduced=telling)
            elif own and not marks_its_own and keys.count(key) == 1:
                yield replace(own, entry=entry, marked=True)

    def answers_for(self, title: str) -> list[str]:
        """The lines of the key that stand under a heading with this chapter's number or title."""
        lines: list[str] = []
        level = None  # of the chapter's heading, while its answers go on
        for paragraph in (one for key in self._keys for one in key.paragraphs):
            if paragraph.is_heading and _is_same_chapter(paragraph.plain, title):
                level = paragraph.level
            elif paragraph.is_heading and level is not None and paragraph.level <= level:
                level = None
            elif paragraph.is_running_text and level is not None:
                number = f"{paragraph.number}. " if paragraph.number else ""
                for line in (number + paragraph.plain).splitlines():
                    lines += _NEXT_ANSWER.split(line)
        return lines


def _saying(entry: GlossaryEntry, name: str, mentions: Sequence[Mention]) -> Mention | None:
    """The mention whose sentence has most of what the entry says, if it has enough."""
    meaning = stems(entry.meaning) - stems(name) if mentions else set()
    shares = {one: len(stems(one.statement.text) & meaning) for one in mentions}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= max(SHARED_WORDS, SHARED * len(meaning)) else None


def _is_same_chapter(heading: str, title: str) -> bool:
    ours, theirs = printed_number(title), printed_number(heading.lstrip("• "))
    if ours and theirs:
        return ours[1] == theirs[1]
    return key_of(heading).endswith(key_of(title))
