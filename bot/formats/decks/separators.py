"""Working out what stands between the cells of a text."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median

from bot.formats.decks.rows import Row, split_rows

SAMPLE_CHARS = 100_000
_SAMPLE_ROWS = 300

# How far each is trusted. Prose has no tabs, but it is full of commas and colons.
_WEIGHTS = {
    "\t": 1.7, ";": 1.08, "|": 1.08, ",": 1.05, " - ": 1.0, " – ": 1.0, " — ": 1.0, " = ": 1.0,
    "→": 1.1, "=": 0.9, "：": 0.9, ":": 0.9, "—": 0.85, "–": 0.85, " / ": 0.8, "，": 0.7,
    "-": 0.6, "  ": 0.6,
}  # fmt: skip
_CUSTOM_WEIGHT = 1.15
_CUSTOM = re.compile(r"[-=~#*@$%^+|/\\<>:;_]{2,6}|[~@^§¦]")
_GAP = re.compile(r"\{\{c\d+::[^{}\n]*\}\}")
_MARKUP = re.compile(r"\*\*[^*\n]+\*\*|</?[a-z]+[1-6]?(?: [^<>\n]*|/)?>")
_PUNCTUATION = (",", ";", ":", "，", "：", "-", "—", "–", "  ")
_SENTENCE_END = re.compile(r"[.!?。！？,;:，][\"”’»)]?$")


@dataclass(frozen=True, slots=True)
class Split:
    """How well one separator divides a sample."""

    separator: str
    rows: list[Row]  # those that it divides
    coverage: float  # their share of all rows that are not blank
    regularity: float  # the share of them that have the usual number of cells
    spaced: bool  # a space usually follows it, as in a sentence

    @property
    def score(self) -> float:
        torn = sum(any(cell.count('"') % 2 for cell in row.cells) for row in self.rows)
        weight = _WEIGHTS.get(self.separator, _CUSTOM_WEIGHT)
        if self.spaced and self.separator in ",;":
            weight *= 0.8
        elif self.separator in ",;" and len(self.rows[0].cells) > 2 and self.regularity > 0.95:
            weight *= 1.15
        elif self.separator == "|" and self.rows[0].filled > 3 and self.regularity > 0.95:
            weight *= 1.15  # above "||", which is then only an empty cell
        return weight * self.coverage * (3 + self.regularity - torn / len(self.rows)) / 4

    @property
    def convincing(self) -> bool:
        """Whether this is a table rather than prose that happens to hold the separator."""
        if self.separator == "\t":
            return self.coverage >= 0.3
        if self.separator in ",;" and not self.spaced:
            return self.coverage >= 0.5
        fronts = [row.cell(0) for row in self.rows]
        if 2 * len(set(fronts)) <= len(fronts) and self.separator in ":：":
            return False  # the speakers of a dialogue
        if self.coverage >= 0.75 and all(front.endswith("?") for front in fronts):
            return True
        words = median(len(front.split()) for front in fronts)
        if self.separator not in _PUNCTUATION:
            return self.coverage >= 0.5 and words <= 20
        if self.separator in ":：":
            return self.coverage >= 0.7 and words <= 6
        sentences = sum(bool(_SENTENCE_END.search(row.cells[-1].strip())) for row in self.rows)
        plain_list = self.regularity >= 0.6 and sentences * 2 < len(self.rows)
        uniform = self.regularity >= 0.95 and len(self.rows) >= 5
        return self.coverage >= 0.75 and words <= 5 and (plain_list or uniform)


def best_split(text: str) -> Split | None:
    sample = _GAP.sub("{{c1}}", text[:SAMPLE_CHARS])  # what stands in a gap parts no cells
    candidates = dict.fromkeys([*_WEIGHTS, *custom_marks(sample)])
    splits = [split for mark in candidates if mark in sample and (split := _try(sample, mark))]
    return max(splits, key=lambda split: split.score, default=None)


def custom_marks(sample: str) -> list[str]:
    marks = Counter(_CUSTOM.findall(_MARKUP.sub(" ", _GAP.sub("", sample))))
    return [mark for mark, _ in marks.most_common(3)]


def _is_bare_cloze(row: Row) -> bool:
    """A cloze needs no back, so it is a whole row with only an empty cell beside it."""
    return len(row.cells) > 1 and any("{{c" in cell for cell in row.cells)


def _is_spaced(row: Row, *, decimals: bool) -> bool:
    """Whether a space follows each separator, except those inside numbers if it has `decimals`."""
    return all(
        after[:1] == " " or (decimals and before[-1:].isdigit() and after[:1].isdigit())
        for before, after in pairwise(row.cells)
    )


def _try(sample: str, separator: str) -> Split | None:
    rows = [row for row in islice(split_rows(sample, separator), _SAMPLE_ROWS) if row.filled]
    divided = [row for row in rows if row.filled > 1 or _is_bare_cloze(row)]
    if not divided or (separator == "|" and not any(row.cell(0) for row in divided)):
        return None  # bars at the start of every line make a Markdown table
    # Titles above a table, and rows that only lack their back, do not count against it.
    titles = min(rows.index(divided[0]), 3) if len(divided) > 1 else 0
    halves = sum(row.filled == 1 and row.cells[-1] == "" for row in rows[titles:])
    excused = titles + (halves if separator in "\t;" or len(divided) > halves else 0)
    usual = Counter(len(row.cells) for row in divided).most_common(1)[0][1]
    is_ragged = separator == "," and usual * 2 <= len(divided)
    spaced = sum(_is_spaced(row, decimals=is_ragged) for row in divided)
    return Split(
        separator,
        divided,
        coverage=len(divided) / (len(rows) - 0.9 * excused),
        regularity=usual / len(divided),
        spaced=spaced * 2 > len(divided),
    )
