"""A chapter's running text as sentences, with the phrases that the authors set apart in each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from core.engine.text import Style
from core.study.outline.citations import without_citations
from core.study.outline.keys import key_of, stem, words_in
from core.study.outline.structure import Block
from core.study.outline.types import Passage
from core.study.prose.languages import UNSPACED
from core.study.prose.sentences import Sentence, length_of

MAX_MARKED_WORDS = 7

_EDGES = ' \n.,:;—–-“”"‘«»'


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence. `text` leaves out its citations, and `passage` is as the chapter has it."""

    text: str
    index: int
    passage: Passage
    section: str
    opens_paragraph: bool
    stands_alone: bool
    bold: tuple[str, ...] = ()
    italic: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    """Where a term stands in a statement."""

    statement: Statement
    start: int
    end: int

    @property
    def before(self) -> str:
        return self.statement.text[: self.start]

    @property
    def term(self) -> str:
        return self.statement.text[self.start : self.end]

    @property
    def after(self) -> str:
        return self.statement.text[self.end :]


class Concordance:
    """A chapter's statements, and where any phrase stands in them, singular or plural."""

    def __init__(self, sentences: Sequence[Sentence], blocks: Sequence[Block]) -> None:
        self.statements = list(_statements(sentences, blocks))
        self._words = [list(words_in(one.text)) for one in self.statements]
        self._stems = [[stem(word[0]) for word in words] for words in self._words]
        self._found: dict[str, list[Mention]] = {}
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, stems in enumerate(self._stems):
            for place, one in enumerate(stems):
                self._places[one].append((index, place))

    def mentions(self, term: str) -> list[Mention]:
        if term not in self._found:
            self._found[term] = self._search(term)
        return self._found[term]

    def _search(self, term: str) -> list[Mention]:
        if UNSPACED.search(term):
            found = ((one, one.text.find(term)) for one in self.statements)
            return [Mention(one, at, at + len(term)) for one, at in found if at >= 0]
        stems, mentions = key_of(term).split(), []
        for index, place in self._places.get(stems[0], ()) if stems else ():
            if self._stems[index][place : place + len(stems)] == stems:
                first, last = self._words[index][place], self._words[index][place + len(stems) - 1]
                mention = Mention(self.statements[index], first.start(), last.end())
                if not term.isupper() or mention.term.removesuffix("s").isupper():
                    mentions.append(mention)
        return mentions

    def beside(self, statement: Statement, step: int) -> Statement | None:
        """The statement so many steps on or back, if it is in the same paragraph."""
        index = statement.index + step
        other = self.statements[index] if 0 <= index < len(self.statements) else None
        return other if other and other.passage.paragraph == statement.passage.paragraph else None


def _statements(sentences: Sequence[Sentence], blocks: Sequence[Block]) -> Iterator[Statement]:
    paragraph, at, whole = -1, 0, ""
    marks: list[tuple[int, str, Style]] = []
    for index, sentence in enumerate(sentences):
        block, opens = blocks[sentence.paragraph], sentence.paragraph != paragraph
        if opens:
            paragraph, at, whole = sentence.paragraph, 0, block.paragraph.plain
            marks = [*_marks(block, Style.BOLD), *_marks(block, Style.ITALIC)]
        start = whole.find(sentence.text, at)
        at = start + len(sentence.text)
        own = [(words, style) for place, words, style in marks if start <= place < at]
        yield Statement(
            " ".join(without_citations(sentence.text).split()),
            index,
            Passage(sentence.text, paragraph),
            block.section,
            opens or whole[start - 1] == "\n",
            sentence.stands_alone,
            tuple(words for words, style in own if style is Style.BOLD),
            tuple(words for words, style in own if style is Style.ITALIC),
        )


def _marks(block: Block, style: Style) -> Iterator[tuple[int, str, Style]]:
    """Short runs of whole words in this style, unless they are all of the paragraph."""
    whole = block.paragraph.plain
    styled = "".join(
        "x" * len(one.text) if style in one.style else " " * len(one.text)
        for one in block.paragraph.text
    )
    for run in regex.finditer("x+", styled):
        words = whole[run.start() : run.end()].strip(_EDGES)
        start = whole.find(words, run.start())
        around = (
            whole[max(start - 1, 0) : start] + whole[start + len(words) :][:2].removeprefix("s")[:1]
        )
        is_whole = UNSPACED.search(words) or not any(map(str.isalpha, around))
        is_short = len(words) > 1 and length_of(words) <= MAX_MARKED_WORDS
        if is_whole and is_short and words != whole.strip(_EDGES):
            yield start, " ".join(words.split()), style
