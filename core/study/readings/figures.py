"""Which figure goes with a paragraph."""

import regex

from core.study.readings.reading import Chapter, Paragraph, ParagraphKind

# How a caption starts, and how the text refers to it.
LABEL = (
    r"(?i:\b(?:figur[ae]|figuur|fig\.|table(?:au)?|tabl[ae]|tabel+[ae]|exhibit|plate|listing|"
    r"abbildung|abb\.|ilustración|imagen|gráfico|rysunek|рис(?:унок|\.)|таблица)|[图圖図表]|그림)"
    r"\s*(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,3}){0,2}[a-z]?(?![.-]?\d)"
)

_LABEL = regex.compile(LABEL)
_NUMBER = regex.compile(r"\d+(?:[.-]\d+)*")


def figure_for(chapter: Chapter, paragraph: int) -> Paragraph | None:
    """The figure that this paragraph names, or else the one printed right under it.

    The result always has a `picture`, and its text is the caption, which may be empty.
    """
    figures = {
        _key(label[0]): one
        for one in chapter.paragraphs
        if one.picture and (label := _LABEL.match(one.plain))
    }
    for label in _LABEL.finditer(chapter.paragraphs[paragraph].plain):
        if named := figures.get(_key(label[0])):
            return named
    below = chapter.paragraphs[paragraph + 1 : paragraph + 2]
    return next((one for one in below if one.kind is ParagraphKind.FIGURE and one.picture), None)


def _key(label: str) -> tuple[str, ...]:
    """What "Fig. 2" and "figure 2" have in common."""
    return label[:1].casefold(), *_NUMBER.findall(label)
