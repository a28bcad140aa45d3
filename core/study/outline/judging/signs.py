"""What the judges look at. A sign is a short text, such as "frame COPULA", that a case shows.

A sign that opens with "en" is about English words or their tags. The others hold in any language.
"""

import math
from collections.abc import Iterator, Sequence

import regex

from core.study.grading.lexicon import frequency
from core.study.outline.definitions.frames import CONFIDENCE, Meaning
from core.study.outline.definitions.readings import Reading
from core.study.outline.definitions.setting import setting_of
from core.study.outline.grammar import Grammar
from core.study.outline.keys import has_key, holds, key_of
from core.study.outline.kinds import parent_of
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.tagging import tagged, tags_of
from core.study.prose.sentences import length_of

_TOKEN = regex.compile(r"[\p{L}’'-]+|\d+|\S")
_QUOTES = ("“", '"')


def of_meaning(
    meaning: Meaning, reading: Reading, concordance: Concordance, grammar: Grammar
) -> Iterator[str]:
    """The signs that a wording defines a term."""
    mention, distance, _ = reading
    text, sentence, form = meaning.text, mention.statement.text, meaning.form
    at = sentence.find(text[-20:])
    rest = _tokens(sentence[at + len(text[-20:]) :]) if at >= 0 else ["elsewhere"]
    yield from _of_place(mention, meaning, distance, concordance, grammar)
    yield f"{form} of {_step(length_of(text), 2)} words"
    yield f"{meaning.frame.name} of {_step(length_of(text))} words"
    yield f"leaves {_step(len(rest))} after {rest[0] if rest and not rest[0].isalnum() else ''}"
    yield f"echoes the term {len(set(key_of(mention.term).split()) & set(key_of(text).split()))}"
    yield from _of_words("meaning", text, grammar)
    if grammar.is_english:
        words, tags = _tokens(text), tags_of(f"is {text}")[1:]
        yield from _edges("en meaning opens", words, 3)
        yield from _edges(f"en {form} opens", tags, 3)
        yield from _edges("en meaning ends", words[::-1], 1)
        yield from _edges("en meaning ends in", tags[::-1], 2)
        yield from _edges("en then", rest, 2)
        yield f"en class {parent_of(text, grammar).lower()}"
        yield f"en {form} qualified {grammar.is_qualified(text)} clause {grammar.has_verb(text)}"


def of_passage(
    passage: Sequence[Statement], reading: Reading, concordance: Concordance, grammar: Grammar
) -> Iterator[str]:
    """The signs that the sentences around a mention tell what its term means."""
    mention, distance, meanings = reading
    own, meaning = mention.statement, next(iter(meanings), None)
    shape = " ".join(str(one.index - own.index) for one in passage)
    frame = meaning.frame.name if meaning else "none"
    for sign in _of_place(mention, meaning, distance, concordance, grammar):
        yield from (sign, f"{sign} in {shape}")
    yield f"{shape} of {_step(length_of(own.text), 2)} words"
    yield f"{shape} after {frame} of {_step(length_of(meaning.text)) if meaning else 0} words"
    yield from _of_words("sentence", own.text, grammar)
    for other in (one for one in passage if one is not own):
        side = "next" if other.index > own.index else "last"
        shared = set(key_of(other.text).split()) & set(key_of(mention.term).split())
        yield f"{side} has {_step(length_of(other.text))} words"
        is_named = holds(other.text, mention.term)
        yield f"{side} has the term {is_named}, or {len(shared)} of its words"
        yield f"{side} marks {min(len(other.bold), 2)} and stands alone {other.stands_alone}"
        yield from _of_words(side, other.text, grammar)
        if grammar.is_english:
            yield from _edges(f"en {side} opens", _tokens(other.text), 2)


def of_term(
    mention: Mention,
    meaning: Meaning,
    headings: Sequence[str],
    concordance: Concordance,
    grammar: Grammar,
) -> Iterator[str]:
    """The signs that an unmarked phrase is a term, and that this mention brings it in."""
    text, statement, key = mention.term, mention.statement, key_of(mention.term)
    mentions, words = concordance.mentions(text), _tokens(text)
    distances = [one.statement.index - statement.index for one in mentions]
    earlier, soon = sum(one < 0 for one in distances), sum(0 < one <= 8 for one in distances)
    inner = [one.term for one in mentions if one.start > 1] or [text.lower()]
    is_name = grammar.language.code != "de" and all(one[0].isupper() for one in inner)
    heading = "is" if key in headings else any(has_key(one, key) for one in headings)
    kind = f"{'name' if is_name else 'phrase'} of {len(words)}"
    yield from _of_place(mention, meaning, 0, concordance, grammar)
    yield from (kind, f"heading {heading}", f"{kind} heading {heading}")
    yield f"own heading {holds(statement.section, text)}"
    yield from (f"used {_step(len(mentions))}", f"{kind} used {_step(len(mentions))}")
    yield from (f"earlier {_step(earlier)}", f"soon {_step(soon)}")
    yield f"earlier {min(earlier, 2)} soon {min(soon, 2)}"
    yield f"next sentence {1 in distances}"
    yield f"in italics {text in statement.italic}, quoted {mention.before.endswith(_QUOTES)}"
    yield f"other name {bool(setting_of(mention, grammar).aliases)}"
    yield f"vague {grammar.is_vague(text)}"
    yield f"letters {min(len(max(words, key=len)), 12)}"
    yield f"meaning of {_step(length_of(meaning.text))} words"
    if grammar.is_english:
        rarities = [_step(frequency(one, "en") // 50, 0.5) for one in words]
        tags = tags_of(statement.text[: mention.end])[-len(tagged(text).tags) :]
        yield from (f"en tags {tags}", f"en first {words[0]}", f"en head {words[-1]}")
        yield from (f"en ending {text[-3:]}", f"en {kind} rarest {min(rarities)}")
        yield f"en {kind} first rarity {rarities[0]}"
        yield f"en {kind} head rarity {rarities[-1]}"
        yield from _edges("en meaning opens", _tokens(meaning.text), 2)
        yield f"en class {parent_of(meaning.text, grammar).lower()}"


def _of_place(
    mention: Mention,
    meaning: Meaning | None,
    distance: int,
    concordance: Concordance,
    grammar: Grammar,
) -> Iterator[str]:
    """Where a mention stands, what is beside it, and what the patterns make of it."""
    statement, setting = mention.statement, setting_of(mention, grammar)
    frame = meaning.frame.name if meaning else "none"
    doubt = round((CONFIDENCE[meaning.frame] - meaning.confidence) * 10) if meaning else 0
    away = f"{'after' if distance > 0 else 'before'} {_step(abs(distance), 0.7)}"
    before, after = _tokens(setting.before)[::-1], _tokens(setting.after)
    yield from (f"frame {frame}", f"doubt {doubt}", f"{frame} in doubt {doubt > 0}")
    yield from (away, f"{frame} at a distance {bool(distance)}")
    yield from (f"words before {_step(len(before))}", f"words after {_step(len(after))}")
    yield f"opens a paragraph {statement.opens_paragraph}"
    yield f"ends a paragraph {not concordance.beside(statement, 1)}"
    yield f"stands alone {statement.stands_alone}"
    yield f"other marks {min(sum(not holds(one, mention.term) for one in statement.bold), 3)}"
    yield f"ends with {statement.text[-1] if statement.text[-1] in ':?' else ''}"
    if grammar.is_english:
        article = mention.before[len(setting.before) :].strip().lower()
        yield f"en article {article} {frame}"
        yield from _edges("en sentence opens", _tokens(statement.text[: mention.start]), 2)
        yield from _edges("en before", before, 3)
        yield from _edges("en after", after, 3)
        yield f"en between {before[0] if before else ''} {after[0] if after else ''}"
        yield from _edges("en tags before", tags_of(setting.before)[::-1], 3)
        yield from _edges("en tags after", tags_of(f"it{setting.after}")[1:], 3)


def _of_words(part: str, text: str, grammar: Grammar) -> Iterator[str]:
    yield f"{part} has {_step(len(regex.findall(r'[0-9]+', text)))} numbers"
    if grammar.is_english:
        tags = tags_of(text)
        yield from (f"en {part} has {_step(tags.count(tag))} {tag}" for tag in "PWOE,")
        yield from (f"en {part} says {word}" for word in dict.fromkeys(_tokens(text)))


def _edges(name: str, items: Sequence[str], most: int) -> Iterator[str]:
    """A sign for the first item, one for the first two, and so on."""
    sizes = range(1, max(min(most, len(items)), 1) + 1)
    return (f"{name} {' '.join(items[:size])}" for size in sizes)


def _tokens(text: str) -> list[str]:
    return ["0" if one.isdigit() else one for one in _TOKEN.findall(text.lower())]


def _step(count: int, fineness: float = 1) -> int:
    """A count on a scale of doublings, with so many steps to each."""
    return math.ceil(math.log2(count + 1) * fineness)
