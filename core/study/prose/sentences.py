"""Sentences, exactly as their paragraphs have them, so that any of them can be quoted."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import regex

from core.study.prose.languages import UNSPACED, WORD, Language
from core.study.readings.reading import Chapter

LONG = 280
LONGEST = 700

_CLOSING = regex.compile(r"([.!?])[\"”»’']")
_QUOTE_MARK = regex.compile(r"[\"“”„«»「」‘]|(?<!\w)'")
_SPEECH = regex.compile(
    r"[“„«「\"](?:[^“”«»」\"]{30,}|[^“”«»」\"]*[,.!?—。])(?:[“”»」\"]|$)"
    r"|(?<!\w)[‘'](?=\w).{0,2000}?[,.!?;—][’'](?!\w)|^[—–].*"
)
_POINTS_BACK = regex.compile(r"(?:\w+ ){1,3}this[, ]")
# The segmenter takes a variable at the end of a sentence for an initial.
_AFTER_VARIABLE = regex.compile(r" \p{Ll}\. (?=(?:An?|The|This|Then|For|If|In|Note|We) \p{Ll})")
_TITLE = regex.compile(r"\b(?:Mrs?|Dr)\. $")
_PLAIN_BREAK = regex.compile(r"(?<=[\p{Ll})”]{2}[.!?。])\s+(?=[\p{Lu}_(])")
_PAIRS = {"(": ")", "[": "]", "«": "»", "「": "」"}
_STATEMENT = regex.compile(r"(?!\d+ \p{Lu})[^\p{Ll}\p{P}].*[.。।۔][)”\"]?", regex.DOTALL)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence. `index` is its position in the chapter, and `paragraph` that of its paragraph."""

    text: str
    index: int
    paragraph: int
    spoken: bool = False  # some of it is dialogue
    stands_alone: bool = False  # a whole statement, which makes sense without its neighbours

    @property
    def length(self) -> int:
        return length_of(self.text)


def length_of(text: str) -> int:
    """The length in words. Where a script has no spaces, two characters count as one."""
    return len(text.split()) + (0 if text.isascii() else len(UNSPACED.findall(text)) // 2)


def sentences_of(chapter: Chapter, language: Language) -> tuple[Sentence, ...]:
    """The sentences of a chapter's running text."""
    found: list[Sentence] = []
    for number, paragraph in enumerate(chapter.paragraphs):
        if not paragraph.is_running_text:
            continue
        whole = paragraph.plain
        speeches = [match.span() for match in _SPEECH.finditer(whole)]
        for start, end in _spans(whole, language):
            text = whole[start:end].strip()
            if WORD.search(text):
                spoken = any(opens < end - 1 and start < closes for opens, closes in speeches)
                alone = not spoken and _stands_alone(text, language)
                found.append(Sentence(text, len(found), number, spoken, alone))
    return tuple(found)


def split_sentences(text: str) -> list[str]:
    """For a few sentences out of their chapter, which may open with a gap. In doubt, no cut."""
    return _PLAIN_BREAK.split(text)


def narration(paragraph: str) -> str:
    """The paragraph without its dialogue."""
    return _SPEECH.sub(" ", paragraph)


def is_balanced(text: str) -> bool:
    """Whether every bracket and quotation that it opens is closed."""
    quotes = sum(map(text.count, '"“”„'))
    return quotes % 2 == 0 and all(text.count(a) == text.count(b) for a, b in _PAIRS.items())


def _spans(whole: str, language: Language) -> Iterator[tuple[int, int]]:
    for start, end in _cut(whole, 0, language):
        if end - start <= LONG:
            yield start, end
            continue
        # The segmenter keeps a quotation whole, and a speech can fill a page.
        unquoted = _QUOTE_MARK.sub("X", _CLOSING.sub(r"x\1", whole[start:end]))
        for first, last in _cut(unquoted, start, language):
            while last - first > LONGEST:
                space = whole.rfind(" ", first + LONG // 2, first + LONG)
                stop = space if space > 0 else first + LONG
                yield first, stop
                first = stop
            yield first, last


def _cut(text: str, offset: int, language: Language) -> Iterator[tuple[int, int]]:
    import sentencex  # type: ignore[import-untyped]

    pieces = sentencex.segment(language.code, text)
    missed = (one.end() for one in _AFTER_VARIABLE.finditer(text))
    ends = sorted({*accumulate(map(len, pieces)), *missed})
    return pairwise(offset + cut for cut in (0, *(end for end in ends if _ends_at(text, end))))


def _ends_at(text: str, end: int) -> bool:
    """Whether a sentence really ends at `end`: not after "Mr." or "1, 2, ...", nor at "! and"."""
    goes_on = text[end : end + 1].islower() and text[end - 2] in "!?"
    goes_on |= text[max(end - 7, 0) : end].rstrip().endswith((",...", ", ...", ", . . ."))
    return end == len(text) or not (goes_on or _TITLE.search(text[max(end - 6, 0) : end]))


def _stands_alone(text: str, language: Language) -> bool:
    first = WORD.search(text)
    opener = regex.sub(r"['’].*", "", first[0].lower()) if first else ""
    return (
        bool(_STATEMENT.fullmatch(text))
        and not {opener, f"{opener}'"} & language.leaning
        and not _POINTS_BACK.match(text)
        and is_balanced(text)
        and "\n" not in text
        and "://" not in text
    )
