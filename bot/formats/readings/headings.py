"""A contents list for a file that has none, made from its headings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

import regex

from bot.formats.readings import titles
from bot.formats.readings.boilerplate import ends_sentence
from bot.formats.readings.document import Block, Entry, body_length
from bot.formats.readings.titles import Division, Label
from core.engine.text import Style
from core.study.grading.numerals import roman_value
from core.study.outline.structure import Role, back_matter_role
from core.study.readings.reading import RUNNING_TEXT, ParagraphKind

_LONGEST_SUBTITLE = 80
_UNITS = ("unit", "module", "unidad")  # a chapter by itself, and a part over chapters or lessons
_SHORTEST_LIST = 3
_BARE_TITLE = regex.compile(r"[\p{Lu}\p{Lo}][^\n.:;!?。、]{1,58}[\w)?]")
_LONGEST_ARTICLE = 20_000
_SHORTEST_BARE_CHAPTER = 1_500
_SHORTEST_UNMARKED_CHAPTER = 400  # characters; anything less is a list or a form


def contents_from_headings(blocks: Sequence[Block]) -> list[Entry]:
    """Go by "Chapter 1" and its like, or else by the headings as they are marked."""
    marked = list(_marked(blocks))
    labelled = _labelled(blocks)
    if labelled:
        return _without_keyed(_with_peers(blocks, labelled, marked))
    if len(marked) > 1:
        return _under_numbers(marked)
    return marked + (_numbered(blocks) or _emboldened(blocks) or _bare(blocks))


def _without_keyed(entries: list[Entry]) -> list[Entry]:
    """Less each "Chapter 1" that comes again in the answer key at the book's end."""
    numbers = [label.number if (label := titles.label(one.title)) else "" for one in entries]
    keys = [at for at, one in enumerate(entries) if back_matter_role(one.title) is Role.QUESTIONS]
    key = keys[0] if len(keys) == 1 else len(entries)  # several are those of single chapters
    earlier = set(numbers[:key]) - {""}
    return [one for at, one in enumerate(entries) if at < key or numbers[at] not in earlier]


def _under_numbers(marked: list[Entry]) -> list[Entry]:
    """Where chapters and sections are set in one size, only the chapters count 1, 2, 3."""
    places: list[int] = []
    for at, entry in enumerate(marked):
        label, is_peer = (
            titles.label(entry.title),
            not places or entry.depth == marked[places[0]].depth,
        )
        if label and is_peer and label.number == str(len(places) + 1):
            places.append(at)
    if len(places) < _SHORTEST_LIST:
        return marked
    depth = marked[places[0]].depth
    held = [
        [at for at in range(start + 1, end) if marked[at].depth <= depth]
        for start, end in pairwise([*places, len(marked)])
    ]
    if not all(held[:-1]) or len(held[-1]) > 2 * max(map(len, held[:-1])):
        return marked
    inner = {at for one in held[:-1] for at in one}
    inner.update(takewhile(lambda at: not _stands_apart(marked[at].title), held[-1]))
    if any(marked[at].depth < depth for at in inner):
        return marked
    return [one._replace(depth=depth + 1) if at in inner else one for at, one in enumerate(marked)]


def _stands_apart(title: str) -> bool:
    """Whether it names a preface, an index, a glossary or the like."""
    is_named = titles.is_unnumbered_chapter(title) or titles.is_apparatus(title)
    return is_named or bool(back_matter_role(title))


def _marked(blocks: Sequence[Block]) -> Iterator[Entry]:
    joined = None
    for at, block in enumerate(blocks):
        if block.is_heading and at != joined:
            title = _full_title(blocks, at)
            joined = at + 1 if title != block.line else None
            yield Entry(title, block.rank, at)


def _labelled(blocks: Sequence[Block]) -> list[Entry]:
    found = {
        at: label
        for at, block in enumerate(blocks)
        if (block.is_heading or block.kind in RUNNING_TEXT)
        and (label := titles.label(block.line))
        and label.division is not Division.NUMBER
    }
    marked = {at: label for at, label in found.items() if blocks[at].is_heading}
    kept = _without_lists(_after_contents(blocks, marked if len(marked) > 1 else found))
    headings = sum(block.is_heading for block in blocks)
    # Two stray mentions, or a pair of appendices, do not outweigh a file's own headings.
    numbered = [at for at in kept if not found[at].number.startswith("appendix")]
    if len(numbered) < 2 or (len(marked) < 2 and len(kept) < _SHORTEST_LIST < headings):
        return []
    units = {at for at in kept if found[at].number.startswith(_UNITS)}
    has_chapters = any(found[at].division is Division.CHAPTER for at in {*numbered} - units)
    depths = {
        at: Division.PART if has_chapters and at in units else found[at].division for at in kept
    }
    return [Entry(_full_title(blocks, at), depth, at) for at, depth in depths.items()]


def _after_contents(blocks: Sequence[Block], found: dict[int, Label]) -> dict[int, Label]:
    """Drop a first pass through the labels that has hardly any text, if a full one follows."""
    places = list(found)
    again = next((at for at in places[1:] if found[at].number == found[places[0]].number), None)
    if again is None or (listed := places.index(again)) < 2:
        return found
    between = body_length(blocks[places[0] : places[listed - 1]]) / (listed - 1)
    later = body_length(blocks[again:]) / (len(places) - listed)
    return {at: found[at] for at in places[listed:]} if 5 * between < later else found


def _without_lists(found: dict[int, Label]) -> list[int]:
    """Drop the labels that a contents page lists one under another."""
    last_seen = {label.number: at for at, label in found.items()}
    kept: list[int] = []
    for _, members in groupby(enumerate(found), key=lambda pair: pair[1] - pair[0]):
        run = [at for _, at in members]
        chapters = Counter(found[at].division for at in run)
        if max(chapters.values()) < _SHORTEST_LIST:
            kept += run
            continue
        seen: set[str] = set()
        for at in run:
            number = found[at].number
            if number in seen or last_seen[number] == at:
                kept.append(at)
            seen.add(number)
    return kept


def _with_peers(blocks: Sequence[Block], labelled: list[Entry], marked: list[Entry]) -> list[Entry]:
    """Add what stands beside the numbered chapters: a preface, an epilogue, an index."""
    depth = max(entry.depth for entry in labelled)
    ranks = Counter(blocks[entry.start].rank for entry in labelled if entry.depth == depth)
    rank = ranks.most_common(1)[0][0]
    taken = {entry.start for entry in labelled}
    if blocks[labelled[-1].start].is_heading:
        peers = [entry for entry in marked if entry.depth <= rank]
    else:
        peers = _named_peers(blocks, labelled[0].start, labelled[-1].start)
    extra = [entry._replace(depth=depth) for entry in peers if entry.start not in taken]
    return sorted(labelled + extra, key=lambda entry: entry.start)


def _named_peers(blocks: Sequence[Block], first: int, last: int) -> list[Entry]:
    # Between two chapters, "Introduction" and "Conclusion" are sections of a chapter.
    outside = (*range(first), *range(last + 1, len(blocks)))
    repeated = {block.line for block in blocks[first:last]}
    return [
        Entry(line, 0, at)
        for at in outside
        if (line := blocks[at].line) not in repeated and _stands_apart(line)
    ]


def _numbered(blocks: Sequence[Block]) -> list[Entry]:
    """Lines such as "II" or "2. The Storm", where they count upwards with real text between."""
    entries: list[Entry] = []
    since = 0
    for at, block in enumerate(blocks):
        line = block.line
        label = titles.label(line) if block.kind is ParagraphKind.PROSE else None
        value = _value(label.number) if label and looks_like_title(label.rest) else 0
        if value == 1 and len(entries) < 2:
            entries, since = [Entry(_full_title(blocks, at), Division.NUMBER, at)], 0
        elif value == len(entries) + 1 and since >= _SHORTEST_UNMARKED_CHAPTER:
            entries.append(Entry(_full_title(blocks, at), Division.NUMBER, at))
            since = 0
        else:
            since += len(line)
    return entries if len(entries) > 1 else []


def _value(number: str) -> int:
    return int(number) if number.isdecimal() else roman_value(number)


def _emboldened(blocks: Sequence[Block]) -> list[Entry]:
    """Short lines in bold or in capitals, as people make headings without heading styles."""
    found = [
        Entry(block.line, Division.NUMBER, at)
        for at, block in enumerate(blocks[:-1])
        if _stands_out(block) and not _stands_out(blocks[at + 1])
    ]
    # A play sets its speakers in capitals, and they repeat.
    distinct = len({entry.title for entry in found})
    are_names = distinct < 0.9 * len(found)
    are_labels = body_length(blocks) < _SHORTEST_UNMARKED_CHAPTER * len(found)
    return [] if distinct < 2 or are_names or are_labels else found


def _bare(blocks: Sequence[Block]) -> list[Entry]:
    """Short lines on their own, which are all that marks a heading in some long texts."""
    found = [
        Entry(line, Division.NUMBER, at)
        for at, block in enumerate(blocks[:-1])
        if block.kind is ParagraphKind.PROSE
        and _BARE_TITLE.fullmatch(line := block.plain)
        and (line[-1] != "?" or line.istitle())
        and (blocks[at + 1].picture or not looks_like_title(blocks[at + 1].line))
    ]
    length = body_length(blocks)
    is_book = length > _LONGEST_ARTICLE and length > _SHORTEST_BARE_CHAPTER * len(found)
    return found if is_book and len({entry.title for entry in found}) == len(found) > 2 else []


def _stands_out(block: Block) -> bool:
    if (
        block.kind is not ParagraphKind.PROSE
        or "\n" in block.plain
        or not looks_like_title(block.line)
    ):
        return False
    is_bold = all(span.style & Style.BOLD for span in block.text if span.text.strip())
    is_loud = is_bold or (block.line.isupper() and block.line[0].isalnum())
    return is_loud and titles.is_wording(block.line)


def looks_like_title(line: str) -> bool:
    return len(line) <= _LONGEST_SUBTITLE and (line.isupper() or not ends_sentence(line))


def _full_title(blocks: Sequence[Block], at: int) -> str:
    """Join "Chapter 1" to the title that stands under it."""
    line = blocks[at].line
    label = titles.label(line)
    if not label or label.rest or at + 2 >= len(blocks):
        return line
    below = blocks[at + 1]
    if not below.line or titles.label(below.line) or (below.is_heading and below.line[0].isdigit()):
        return line
    if blocks[at].is_heading:
        # Under "Chapter 1", one lesser heading is its title, and several are its sections.
        belongs = below.is_heading and (below.rank <= blocks[at].rank or _is_alone(blocks, at))
    else:
        belongs = (
            looks_like_title(below.line) and "\n" not in below.plain and below.line[-1] not in ",;—"
        )
    return f"{line}{'' if line[-1] in '.:' else '.'} {below.line}" if belongs else line


def _is_alone(blocks: Sequence[Block], at: int) -> bool:
    later = (blocks[n].rank for n in range(at + 2, len(blocks)) if blocks[n].is_heading)
    following = next((rank for rank in later if rank <= blocks[at + 1].rank), 0)
    return following != blocks[at + 1].rank
