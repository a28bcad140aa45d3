"""Cuts a chapter's own words down to what a phone shows: passages, facts and single lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

import regex

from core.engine.text import Style, Text, bold, clip, cut, text
from core.study.outline.citations import without_citations
from core.study.outline.keys import holds
from core.study.prose.analysis import Analysis
from core.study.prose.gaps import GAP
from core.study.prose.sentences import Sentence, split_sentences
from core.study.prose.terms import pattern_of
from core.study.readings.figures import LABEL, figure_for
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind

PASSAGE_CHARS = 450
LABEL_CHARS = 50  # as of "Definition 2.1 (Abelian group)."
ENDING = 6  # characters, by which a statement is seen to end its paragraph
BREAK_CHARS = 50  # the room that a new paragraph takes on a phone
CODE_CHARS = 300
CAPTION_CHARS = 240
FIGURE_REACH = 4  # paragraphs
LINE_CHARS = 140
LONGEST_LINE = 190  # of a single clause, which is cut between words only beyond this
ROOM_BEHIND = 30
FACT_CHARS = range(45, 300)

_CLAUSE = regex.compile(r".*?(?:[;:,] |[—；，])|.+", regex.DOTALL)
_CLAUSE_END = regex.compile(r"(?:[;:,] |[—；，])$")
_WORD = regex.compile(r"\s*\S{1,20}\s*")
_DANGLING = regex.compile(r"(?:\S+ ){0,4}\S+[,;:] ")
_QUOTES = regex.compile(r"[\"“”]")
_EXAMPLES = (ParagraphKind.CODE, ParagraphKind.TABLE, ParagraphKind.FORMULA)
_CLOSED = regex.compile(r"[.!?。…][)”\"’]?$")
_ABOVE = regex.compile(r"\bthe above\b")
_POINTS = regex.compile(r"\b(?:the (?:above|following)|shown (?:above|below))\b")
_EDGE = " ,;:—–，；"


class Excerpts:
    """Hands out a chapter's sentences, each at most once, so that no screen repeats another."""

    def __init__(self, chapter: Chapter, analysis: Analysis, keys: Sequence[int]) -> None:
        self._chapter, self._analysis = chapter, analysis
        self._sentences = analysis.sentences
        self._taken = set(keys)

    def passage(self, key: Sentence, name: str) -> tuple[Paragraph, ...]:
        """The key sentence with as many of its neighbours as fit, and the name in bold."""
        first = last = key.index
        room, met = PASSAGE_CHARS - len(key.text), {key.paragraph}
        while beside := [at for at in (first - 1, last + 1) if self._joins(at, key, room)]:
            leans_back = self._analysis.is_story or not self._sentences[first].stands_alone
            if beside == [first - 1] and not (
                leans_back or self._sentences[first - 1].stands_alone
            ):
                break
            at = beside[0] if leans_back else beside[-1]
            self._taken.add(at)
            first, last = min(first, at), max(last, at)
            opens = self._sentences[at].paragraph not in met
            met.add(self._sentences[at].paragraph)
            room -= len(self._sentences[at].text) + opens * BREAK_CHARS
        below = self._shown_with(first, last)
        while last > key.index and self._dangles(self._sentences[last].text, below):
            last -= 1
            below = self._shown_with(first, last)
        quoted = list(self._quoted(first, last, name))
        if not any(one.picture for one in below):
            below += self._figure(key, name, " ".join(one.plain for one in quoted))
        return (*(quoted if self._analysis.is_story else map(_uncited, quoted)), *below)

    def statement(self, numbers: Sequence[int], words: str, name: str) -> tuple[Paragraph, ...]:
        """These paragraphs as they are printed or, if they hold more than the words, only those."""
        paragraphs = tuple(self._chapter.paragraphs[number] for number in numbers)
        self._taken.update(one.index for one in self._sentences if one.paragraph in numbers)
        is_last = paragraphs[-1].plain.endswith(words[-ENDING:].rpartition("\n")[2].lstrip("• "))
        if is_last and sum(len(one.plain) for one in paragraphs) <= len(words) + LABEL_CHARS:
            return paragraphs
        return (Paragraph(_stressed(text(words), words, name)),)

    def unshown(self, number: int) -> tuple[Paragraph, ...]:
        """A whole paragraph, unless another screen has some of it."""
        own = {one.index for one in self._sentences if one.paragraph == number}
        is_free = own and own.isdisjoint(self._taken)
        self._taken |= own
        return (self._chapter.paragraphs[number],) if is_free else ()

    def claim(self, sentence: Sentence) -> bool:
        """Take a sentence, unless another screen has it."""
        is_free = sentence.index not in self._taken
        self._taken.add(sentence.index)
        return is_free

    def fact(self, after: int, before: int) -> tuple[Paragraph, ...]:
        """The best unused sentence between two positions that makes sense by itself."""
        explaining = {reason.sentence.index for reason in self._analysis.reasons}
        free = [
            sentence
            for sentence in self._sentences[after:before]
            if sentence.index not in self._taken and self._is_fact(sentence)
        ]
        if not free:
            return ()
        weights = self._analysis.weights
        best = max(free, key=lambda one: (one.index in explaining, weights[one.index]))
        self._taken.add(best.index)
        return tuple(self._quoted(best.index, best.index))

    def _is_fact(self, sentence: Sentence) -> bool:
        told = self._analysis.is_story and sentence.text[-1] in '.!"”'
        whole = sentence.stands_alone or (told and not len(_QUOTES.findall(sentence.text)) % 2)
        opens = (
            self._analysis.is_story
            or self._chapter.paragraphs[sentence.paragraph].kind is ParagraphKind.PROSE
            or self._chapter.paragraphs[sentence.paragraph].plain.startswith(sentence.text)
        )
        return whole and opens and len(sentence.text) in FACT_CHARS

    def _joins(self, at: int, key: Sentence, room: int) -> bool:
        if not 0 <= at < len(self._sentences) or at in self._taken:
            return False
        sentence = self._sentences[at]
        low, high = sorted((sentence.paragraph, key.paragraph))
        spanned = self._chapter.paragraphs[low : high + 1]
        flows = self._analysis.is_story and all(p.kind is ParagraphKind.PROSE for p in spanned)
        return len(sentence.text) <= room and (low == high or flows)

    def _quoted(self, first: int, last: int, name: str = "") -> Iterator[Paragraph]:
        for number, group in groupby(self._sentences[first : last + 1], lambda s: s.paragraph):
            paragraph, chosen = self._chapter.paragraphs[number], list(group)
            start, end = self._span(chosen[0])[0], self._span(chosen[-1])[1]
            words = _stressed(cut(paragraph.text, start, end), paragraph.plain[start:end], name)
            yield replace(paragraph, text=words, kind=ParagraphKind.PROSE)

    def _span(self, sentence: Sentence) -> tuple[int, int]:
        """The sentence's offsets in its paragraph, where the same sentence may occur twice."""
        whole, end = self._chapter.paragraphs[sentence.paragraph].plain, 0
        for earlier in self._sentences[: sentence.index + 1]:
            if earlier.paragraph == sentence.paragraph:
                end = whole.index(earlier.text, end) + len(earlier.text)
        return end - len(sentence.text), end

    def _dangles(self, sentence: str, below: Sequence[Paragraph]) -> bool:
        """Whether a passage's last sentence points to something that is not shown whole."""
        if self._analysis.is_story:
            return False
        if not _CLOSED.search(sentence):
            return not below or (bool(below[-1].picture) and not sentence.endswith(":"))
        return not below and bool(_POINTS.search(sentence))

    def _shown_with(self, first: int, last: int) -> list[Paragraph]:
        """What the sentences lead up to, or else the drawing that they call "the above"."""
        sentences, at = self._sentences[first : last + 1], self._sentences[first].paragraph
        looks_up = any(_ABOVE.search(one.text) for one in sentences)
        above = self._chapter.paragraphs[max(at - 1, 0) : at] if looks_up else ()
        return list(self._below(sentences[-1])) or [one for one in above if one.picture]

    def _below(self, last: Sentence) -> Iterator[Paragraph]:
        """The code, formula or drawing that a paragraph's last sentence leads up to."""
        paragraphs, at = self._chapter.paragraphs, last.paragraph + 1
        if at == len(paragraphs) or not paragraphs[at - 1].plain.rstrip().endswith(last.text):
            return
        after = paragraphs[at]
        is_drawing = after.kind is ParagraphKind.FIGURE and after.picture and not after.text
        is_short = after.kind in _EXAMPLES and len(after.plain) <= CODE_CHARS
        is_led_to = after.kind is ParagraphKind.FORMULA or last.text.endswith(":")
        if is_drawing or (is_short and is_led_to):
            yield after
            for rest in self._sentences[last.index + 1 : last.index + 2]:
                if rest.paragraph == at + 1 and rest.text[0].islower() and rest.text[-1] in ".:":
                    yield Paragraph(text(rest.text[:-1], "."))  # "where n is…"

    def _figure(self, key: Sentence, name: str, passage: str) -> Iterator[Paragraph]:
        """The figure that the passage points to, or else one nearby on the same thing."""
        figure = figure_for(self._chapter, key.paragraph)
        label = regex.match(LABEL, figure.plain) if figure else None
        if figure and label and holds(passage, label[0]):
            yield _captioned(figure, name)
        else:
            yield from self.figure_near(key.paragraph, name)

    def figure_near(self, paragraph: int, name: str) -> Iterator[Paragraph]:
        """The nearest figure whose caption has the name."""
        paragraphs = self._chapter.paragraphs
        near = range(max(paragraph - 1, 0), min(paragraph + FIGURE_REACH + 1, len(paragraphs)))
        figures = (paragraphs[at] for at in sorted(near, key=lambda at: at < paragraph))
        named = (one for one in figures if one.picture and holds(one.plain, name))
        yield from (_captioned(one, name) for one in islice(named, 1))


def _captioned(figure: Paragraph, name: str) -> Paragraph:
    """The figure with its caption's first sentence, and the one that has the name."""
    sentences = split_sentences(without_citations(figure.plain))
    named = [one for one in sentences if holds(one, name)][:1]
    caption = " ".join(dict.fromkeys((sentences[0], *named)))
    return replace(figure, text=text(clip(caption, CAPTION_CHARS)))


def line_around(before: str, after: str) -> str:
    """The whole clauses around a gap that fit in a line, with "…" where the sentence goes on."""
    left, right = _CLAUSE.findall(before)[::-1] or [""], _CLAUSE.findall(after) or [""]
    if _CLAUSE_END.search(before):  # the gap opens its clause
        left.insert(0, "")
    if len(left[0] + right[0]) > LONGEST_LINE:
        left[:1], right[:1] = _WORD.findall(left[0])[::-1] or [""], _WORD.findall(right[0]) or [""]
    ahead, behind = left[:1], right[:1]
    for kept, pieces in ((ahead, left), (behind, right)):
        for piece in pieces[1:]:
            if len("".join([*ahead, *behind, piece])) > LINE_CHARS - (kept is ahead) * ROOM_BEHIND:
                break
            kept.append(piece)
    while 1 < len(behind) < len(right) and _DANGLING.fullmatch(behind[-1]):
        behind.pop()
    line = " ".join("".join([*ahead[::-1], GAP, *behind]).split())
    if len(_QUOTES.findall(line)) % 2:
        line = _QUOTES.sub("", line)
    line = f"…{line.lstrip(_EDGE)}" if len(ahead) < len(left) else line
    return f"{line.rstrip(_EDGE + '.!')}…" if len(behind) < len(right) else line


def _uncited(paragraph: Paragraph) -> Paragraph:
    """The paragraph without its citations and its pointers to other pages."""
    spans = (
        span if Style.CODE in span.style else span._replace(text=without_citations(span.text))
        for span in paragraph.text
    )
    return replace(paragraph, text=tuple(span for span in spans if span.text))


def _stressed(words: Text, plain: str, name: str) -> Text:
    found = pattern_of(name).search(plain) if name else None
    if found is None:
        return words
    start, end = found.span()
    return text(cut(words, 0, start), bold(cut(words, start, end)), cut(words, end))
