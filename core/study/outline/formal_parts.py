"""A mathematical statement as sentences, each with the formulas and conditions that it leads to."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from core.engine.text import Style, Text, cut, plain
from core.study.outline.structure import Block
from core.study.readings.reading import Paragraph, ParagraphKind

MOSTLY = 0.6
_DEFINITION = r"d[eé]fini(?:tion|ción|zione|ção|tie|sjon|cja)s?|определение"
RESULT = r"th[eé]or[eè]me?|teorema|lemm?[ae]|proposi\w+|[ck]orol+a\w+|satz|теорема|лемма"
_PROOF = r"proof|beweis|demostración|démonstration|preuve"
_OTHER = r"examples?|remarks?|notes?|notation|exercise|beispiel|bemerkung|ejemplo|exemple|remarque"
LABEL = regex.compile(
    rf"(?i)(?:\d+(?:\.\d+)*\.? )?(?:(?P<definition>{_DEFINITION})|(?P<result>{RESULT})"
    rf"|(?P<proof>{_PROOF})|{_OTHER})"
    r"(?: (?:[A-Z]\.?)?\d+(?:\.\d+)*)?(?:\.? ?\((?![ivx1a]+\))(?P<name>(?:[^()]|\([^()]*\))+)\))?"
    r"(?P<stop> ?[.:–—]|(?!\w)) ?"
)
_ITEM = regex.compile(r"\(?(?:[a-h]|[ivx]{1,4}|\p{Lu}?\d{1,2})\) ")
_ENDED = regex.compile(r"(?<!\bi\.e)[.。][)”\"]?$")
# A variable often ends a sentence here, which a general segmenter takes for an initial.
_BREAK = regex.compile(r"(?<=\.)(?<!\b(?:i\.e|e\.g|cf|resp|bzw|d\. ?h|z\. ?B)\.) (?=⟦?\p{Lu})")
_BEFORE_ANOTHER = regex.compile(r"(?<=\.) (?=(?:An?|The) [^.]*⟦)")  # after a list's last item
ANNOUNCES = regex.compile(r"^[^\n]*\b(?:following|follows)\b[^\n=]*[.:]$")  # and no list follows
PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"  # a formula that has no text


class Part(NamedTuple):
    """A sentence with the formulas and conditions that it leads up to."""

    text: str
    paragraphs: range


def label_of(paragraph: Paragraph) -> regex.Match[str] | None:
    found = LABEL.match(paragraph.plain)
    is_set_apart = found and (paragraph.is_heading or found["stop"] or paragraph.text[0].style)
    is_title = found and paragraph.is_heading and paragraph.plain[found.end() :][:1].islower()
    return found if is_set_apart and not is_title else None  # not "Definitions and examples"


def body_of(blocks: Sequence[Block]) -> list[Block]:
    """The labelled paragraph and those that finish it. Under a heading, more terms may follow."""
    is_headed = blocks[0].paragraph.is_heading
    body = [] if is_headed else [blocks[0]]
    for block in blocks[1:]:
        paragraph = block.paragraph
        if paragraph.kind is ParagraphKind.FOOTNOTE:
            continue
        if paragraph.is_heading or label_of(paragraph) or paragraph.kind is ParagraphKind.FIGURE:
            break
        is_unsaid = has_marks(paragraph) or not any(has_marks(one.paragraph) for one in body)
        is_more = is_headed and is_unsaid and paragraph.is_running_text
        is_due = not body or _is_item(paragraph) or goes_on(body[-1].paragraph.plain, paragraph)
        concludes = body and _is_item(body[-1].paragraph) and paragraph.plain.startswith("Then ")
        if not (is_more or is_due or concludes):
            break
        body.append(block)
    return body


def has_marks(paragraph: Paragraph) -> bool:
    return any(span.style & (Style.BOLD | Style.ITALIC) for span in paragraph.text)


def _is_item(paragraph: Paragraph) -> bool:
    is_set_out = paragraph.is_list_item or paragraph.kind is ParagraphKind.TABLE
    return is_set_out or bool(_ITEM.match(paragraph.plain))


def goes_on(before: str, paragraph: Paragraph) -> bool:
    """Whether the paragraph finishes a sentence that these words have left open."""
    opens = regex.match(r"\p{Lu}(?:\p{Ll}+| \p{Ll}{4})", paragraph.plain)
    is_prose = paragraph.is_running_text and (not opens or before.endswith((":", ",")))
    return (is_prose or paragraph.kind is ParagraphKind.FORMULA) and not _ENDED.search(before)


def _own_words(paragraph: Paragraph, label: str) -> Text:
    return cut(paragraph.text, len(label) * paragraph.plain.startswith(label))


def marking_of(body: Sequence[Block], label: str) -> Style:
    """The style that sets its terms off, which is not one that most of it is printed in."""
    spans = [span for block in body for span in _own_words(block.paragraph, label)]
    for style in (Style.BOLD, Style.ITALIC):
        styled = sum(sum(map(str.isalpha, span.text)) for span in spans if style in span.style)
        if 2 < styled < sum(sum(map(str.isalpha, span.text)) for span in spans) * MOSTLY:
            return style
    return Style.PLAIN


def _with_marks(words: Text, marking: Style) -> str:
    """The words, with brackets of our own round each phrase that is set off."""
    runs = groupby(words, lambda span: bool(span.style & marking))
    marked = "".join(
        f"⟦{plain(tuple(run))}⟧" if is_set else plain(tuple(run)) for is_set, run in runs
    )
    marked = regex.sub(r"(\S+)⟦(?=[-\p{Lm}])", r"⟦\1", marked)  # as in "k-cycle"
    marked = regex.sub(r"((?: \p{L})?[ .,:;]*)⟧", r"⟧\1", marked)  # "transpose A"
    marked = regex.sub(r"( (?:of|on|at|from|by))⟧", r"⟧\1", marked)  # "complement of A"
    return regex.sub(r"⟦([A-Za-z\d]?[A-Z\d]*[a-z]?)⟧", r"\1", marked)  # a vector in bold


def parts_of(body: Sequence[Block], label: str, marking: Style) -> list[Part]:
    parts: list[Part] = []
    listing = None  # whether the items of the open list have a bracket before their numbers
    for block in body:
        paragraph, here = block.paragraph, range(block.index, block.index + 1)
        words = _with_marks(_own_words(paragraph, label), marking) if paragraph.text else PICTURE
        if paragraph.kind is ParagraphKind.TABLE:
            words = words.replace(" | ", " ")
        is_item = _is_item(paragraph)
        look = not paragraph.is_list_item and paragraph.plain.startswith("(")
        last = parts[-1].text if parts else "."
        is_open = not _ENDED.search(last) or bool(ANNOUNCES.search(last))
        if is_item and (look is listing or (is_open and listing is None)):
            item = ("\n• " if paragraph.is_list_item else "\n") + words
            listing, pieces = look, _BEFORE_ANOTHER.split(item)
        elif parts and not is_item and goes_on(parts[-1].text, paragraph):
            pieces = _BREAK.split(f" {words}")
        else:
            listing, pieces = None, ["", *_BREAK.split(regex.sub(f"^{_ITEM.pattern}", "", words))]
        if pieces[0]:
            text, earlier = parts.pop()
            parts.append(Part(text + pieces[0], range(earlier.start, here.stop)))
        parts += (Part(piece, here) for piece in pieces[1:] if piece)
    return parts
