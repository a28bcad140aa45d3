"""The definitions and the named results of a mathematical book.

"Definition 2.3 (Name). Let… We call… if…" is read whole, since no part of it stands alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from core.engine.text import Style
from core.study.outline.clozes import gapped
from core.study.outline.formal_parts import (
    ANNOUNCES,
    LABEL,
    PICTURE,
    RESULT,
    Part,
    body_of,
    goes_on,
    has_marks,
    label_of,
    marking_of,
    parts_of,
)
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of
from core.study.outline.statements import Concordance
from core.study.outline.structure import Block, Role
from core.study.outline.tagging import tags_of
from core.study.outline.terms import Term, could_be_term, read_term, with_aliases
from core.study.outline.types import Basis, Concept, Form, Passage
from core.study.prose.gaps import GAP
from core.study.prose.sentences import length_of
from core.study.prose.statements import MAX_TERM_WORDS
from core.study.readings.reading import Paragraph

LONGEST = 520  # characters of a statement, beyond which its later conditions give way to "…"
STATED = 0.95  # the confidence that a labelled statement tells what its term means
FEWEST_WORDS = 6
FEWEST_LATER = 10  # words, in the sentence on a further term
FEWEST_STATED = 3  # terms, in a mathematical chapter
FEWEST_RESULTS = 2  # or else theorems and proofs
ROOT = 4  # letters
MOST_GAPS = 2
MOST_PARAGRAPHS = 14
VARIABLES = 0.008  # letters that stand alone, for each word, from which a text is mathematical

_NAMES_A_RESULT = regex.compile(
    rf"(?i).*(?:\b(?:{RESULT}|law|rule|formula|inequality|principle|identity|criterion|test"
    r"|property)\b|satz\b|ungleichung|formel).*"
)
_MARK = regex.compile("⟦ ?(?P<term>[^⟦⟧]+)⟧")
_OR = regex.compile(r",? \(?(?:or|oder|ou|o|или)(?: simply| just)?(?: an?| the)? ")
_VARIABLE = regex.compile(r"(?<=[ (])[b-zB-HJ-Z](?=[ ,)(₀-₉ᵢₙ²])")
_DEFINING = regex.compile(
    rf"\b(?:is|are|be)(?: called| said to be)?(?: an?| the)? {_MARK.pattern}"
    r"(?:(?! is )[^.,]){0,50},? (?:if|iff|when|whenever|provided|exactly when)\b"
    r"|\b(?:called|(?:known|described|referred to) as|said to (?:be|have)"
    rf"|[Ww]e (?:call|define|say)\b[^.⟦]{{0,70}}) (?:an? |the |its )?{_MARK.pattern}"
    rf"|(?:^|^Recall that |^[^⟦]{{0,60}}, )(?:(?:[Aa]n?|[Tt]he) )?{_MARK.pattern}"
    r"(?:(?! is )[^.:]){0,50}? "
    r"(?:(?:is|are)(?: simply| just)? (?:an?|the|any|defined (?:as|by|to)|obtained)"
    r"|equals|consists of|states that)\b(?! (?:basic|main|most|fundamental|important)\b)"
)
_NAME = r"(?!(?:an?|the|to)\b)[a-z][a-z-]{2,}(?: (?!(?:if|of|on|and|for|or|is)\b)[a-z-]{2,}){0,2}"
_UNMARKED = regex.compile(
    rf"(?<=\b(?:called|said to be) (?:an? |the )?){_NAME}(?= (?:if|of|on)\b|[,.])"
    rf"|(?<=\b(?:is|are) (?:an? )?){_NAME}(?= if\b)|(?<=^An? ){_NAME}(?= is an?y?\b)"
)
_SETTING = regex.compile(r"(?:Let|Suppose|Assume|Given|Consider|Fix)\b")
_NO_NAME = regex.compile(rf"{_SETTING.pattern}|(?i:be|called|define|said)\b")
_LEANING = regex.compile(
    r"(?i)(?:\S+ ){0,4}(?:this|these|those|such|it|they|them|here|latter|example|instance"
    r"|sometimes|addition|resulting|the (?:first|last|former|triple))\b"
    r"|(?:perhaps|all other|otherwise|in other words|the \w+ (?:is|are) (?:called|known))\b"
    r"|(?:so|thus|then|but|and|hence|therefore|also|note|that)\b|(?-i:\p{Ll})"
)
_POINTS = regex.compile(
    r"(?i)\b(?:above|below|previous|pictur\w+|(?:equation|figure|theorem|example|definition) \(?\d)"
    r"|\(\d+\.\d+\)"
)
_SCATTERED = regex.compile(r"\n\w\n|[+−]\n|[∑∏∫∮] ?\S{0,3}\n")  # a tall formula, as its lines
_PARAMETER = regex.compile(r" (?:of|with) (?:length|order|degree|size|rank|parameter)$")
_NEEDLESS = regex.compile(r"[⟦⟧]| ⋄$| \([^()]* (?:above|below)\)|(?<![.,]) (?=\.(?:$| \p{Lu}))")
_UNFINISHED = regex.compile(r"^is | (?:modulo|mod|generated)$")
_BREAKS_OFF = regex.compile(
    rf"{PICTURE}|[□■∎]|^[^\n]*(?:[:,_]|(?<!\p{{Sm}}) \p{{Ll}}{{2,}}|i\.e\.)$"
)


@dataclass(frozen=True, slots=True)
class Formal:
    """A term and the words that state it, which have a gap wherever they have the term."""

    term: str
    aliases: tuple[str, ...]
    text: str
    paragraphs: range
    printed: str  # the same words uncut, and with no gaps
    is_labelled: bool = False


def formal_statements(blocks: Sequence[Block], grammar: Grammar) -> Iterator[Formal]:
    """The labelled ones and then, in English with many variables, those in the running text."""
    yield from (replace(one, is_labelled=True) for one in _labelled(blocks, grammar))
    prose = [block for block in blocks if block.role is Role.TEXT]
    words = " ".join(block.paragraph.plain for block in prose)
    if grammar.is_english and len(_VARIABLE.findall(words)) > VARIABLES * length_of(words):
        for block in prose:
            if has_marks(block.paragraph) and not label_of(block.paragraph):
                yield from _unlabelled(block, blocks, grammar)


def _unlabelled(block: Block, blocks: Sequence[Block], grammar: Grammar) -> Iterator[Formal]:
    """Its sentences that define a marked term, each after any "Let…" that leads up to it."""
    start = block.index  # its first sentence may have begun before a formula
    while start and goes_on(blocks[start - 1].paragraph.plain, blocks[start].paragraph):
        if blocks[start - 1].paragraph.is_heading or block.index - start >= MOST_PARAGRAPHS // 2:
            break
        start -= 1
    body = [*blocks[start : block.index], *body_of(blocks[block.index :][:MOST_PARAGRAPHS])]
    parts = parts_of(body, "", marking_of([block], ""))
    for at, part in enumerate(parts):
        defining = _DEFINING.search(part.text) if block.index in part.paragraphs else None
        setting = [one for one in parts[max(at - 1, 0) : at] if _SETTING.match(one.text)]
        if defining and (setting or not _LEANING.match(part.text)):
            term = grammar.without_article(defining["term"])
            if _is_term(term, grammar) and tags_of(f"the {term}")[-1] in "NSPJGE":
                yield from _stated(
                    term, _aliases(part.text, defining.end("term")), [*setting, part]
                )


def _labelled(blocks: Sequence[Block], grammar: Grammar) -> Iterator[Formal]:
    for block in blocks:
        label = label_of(block.paragraph) if block.role in (Role.TEXT, Role.HEADING) else None
        if not label or not (label["definition"] or label["result"]):
            continue
        body = body_of(blocks[block.index : block.index + MOST_PARAGRAPHS])
        name = _name(label, block.paragraph, grammar)
        if label["definition"]:
            yield from _defined(name, parts_of(body, label[0], marking_of(body, label[0])), grammar)
        elif _NAMES_A_RESULT.fullmatch(name):
            yield from _stated(name, (), parts_of(body, label[0], Style.PLAIN))


def is_mathematical(formal: Sequence[Formal], blocks: Sequence[Block]) -> bool:
    """Law and politics have definitions and propositions too, but no letters and signs in them."""
    words = " ".join(block.paragraph.plain for block in blocks)
    letters = len(_VARIABLE.findall(words)) + len(regex.findall(r"\p{Sm}", words))
    if letters <= VARIABLES * length_of(words):
        return False
    labels = (label_of(block.paragraph) for block in blocks)
    results = sum(bool(one and (one["result"] or one["proof"])) for one in labels)
    return len({key_of(one.term) for one in formal}) >= FEWEST_STATED or results >= FEWEST_RESULTS


def is_notation(term: Term) -> bool:
    """Whether something in bold is a label such as "Proof", or letters that stand for vectors."""
    return bool(LABEL.fullmatch(term.text)) or not regex.search(r"\p{Ll}{3}|\p{Lo}", term.text)


def formal_term(formal: Formal, concordance: Concordance, grammar: Grammar) -> Term:
    mentions = concordance.mentions(formal.term)
    inside = (one for one in mentions if one.statement.passage.paragraph in formal.paragraphs)
    term = read_term(formal.term, next(inside, None), concordance, grammar)
    return replace(with_aliases(term, *formal.aliases), marked=True)


def as_stated(concept: Concept, formal: Formal | None) -> Concept:
    """The concept with its statement as its cloze or, if that lacks the term, as its definition."""
    if formal is None or concept.basis is Basis.GLOSSARY:
        return concept
    places = tuple(formal.paragraphs)
    concept = replace(concept, statement=places, stated=formal.printed, position=places[0])
    sentence = concept.sentence or Passage(formal.printed, places[0])
    concept = replace(concept, is_labelled=formal.is_labelled, sentence=sentence)
    if GAP in formal.text:
        return replace(concept, cloze=formal.text, cloze_confidence=STATED)
    told = formal.text.rstrip(".")
    return replace(concept, definition=told, confidence=STATED, basis=Basis.TEXT, form=Form.CLAUSE)


def _name(label: regex.Match[str], paragraph: Paragraph, grammar: Grammar) -> str:
    name = label["name"] or (paragraph.plain[label.end() :] if paragraph.is_heading else "")
    name = regex.sub(r",.*| \p{Lu}[\p{Lm}₀-₉]+$", "", name)  # "Symmetric group Sₙ"
    return name if _is_term(name, grammar) else ""


def _is_term(words: str, grammar: Grammar) -> bool:
    is_short = 0 < length_of(words) <= MAX_TERM_WORDS
    is_joining = _NO_NAME.match(words) or (grammar.is_english and tags_of(words) in "WIC")
    return is_short and could_be_term(words, grammar) and not is_joining


def _defined(name: str, parts: Sequence[Part], grammar: Grammar) -> Iterator[Formal]:
    """Each term with its sentence, after those before it that define no other term."""
    setting: list[Part] = []
    if not name and not any("⟦" in part.text for part in parts):  # as when a PDF's bold is lost
        parts = [one._replace(text=_UNMARKED.sub(r"⟦\g<0>⟧", one.text, 1)) for one in parts]
    for at, part in enumerate(parts):
        opening = part.text.partition("\n")[0]  # in a list, the marks name the conditions
        marks = [one for one in _MARK.finditer(opening) if _is_term(one["term"], grammar)]
        if not marks:
            is_gloss = len(setting) < at and _LEANING.match(part.text)
            setting += [] if is_gloss else [part]  # a gloss belongs to the term before it
            continue
        first, is_later = marks[0], len(setting) < at
        # "The pair is then called a metric space" leans on the definition before it.
        is_whole = length_of(part.text) >= FEWEST_LATER and not _LEANING.match(part.text)
        if not is_later or is_whole or "=" in part.text:
            term = grammar.without_article(first["term"])
            yield from _stated(term, _aliases(opening, first.end("term")), [*setting, part])
    if name and len(setting) == len(parts) and " and " not in name:
        ends = (at + 1 for at, part in enumerate(parts) if holds(part.text, name))
        own = parts[: max(ends, default=None)]
        term = _as_used(name, own) or grammar.uncapitalised(name)
        if not _is_given_away(term, own):
            yield from _stated(term, (), own)


def _is_given_away(term: str, parts: Sequence[Part]) -> bool:
    """Whether the words have it in another form, as "is a norm if" has "normed space"."""
    rest = gapped(" ".join(part.text for part in parts), term).casefold()
    return GAP not in rest and bool(regex.search(rf"\b{regex.escape(term[:ROOT].lower())}", rest))


def _as_used(name: str, parts: Sequence[Part]) -> str:
    """What a definition headed "Order of an Element" itself calls the thing, as "order"."""
    whole, first = regex.escape(name.lower()), regex.escape(name.split()[0].lower())
    frames = rf"{whole}|(?<=\b(?:is|are|called) ){first}(?=,? if )|(?<=\bThe ){first}(?= of )"
    found = regex.search(rf"\b(?:{frames})\b", " ".join(part.text for part in parts))
    return found[0] if found else ""


def _aliases(sentence: str, end: int) -> tuple[str, ...]:
    """The other name that is marked straight after the term that ends here."""
    other = regex.match(rf"⟧{_OR.pattern}{_MARK.pattern}", sentence, pos=end)
    return (other["term"],) if other else ()


def _stated(term: str, aliases: tuple[str, ...], parts: Sequence[Part]) -> Iterator[Formal]:
    term = _PARAMETER.sub("", term)  # as in "a cycle of length k"
    words = " ".join(part.text for part in parts)
    whole = text = _NEEDLESS.sub("", words)
    for alias in map(regex.escape, aliases):
        text = regex.sub(rf" \((?:[^()]* )?{alias}\)|{_OR.pattern}{alias},?", "", text)
    text = regex.sub(rf"^\({GAP}\) |\((?={GAP}[^()]*$)", "", gapped(text, term))
    while len(text) > LONGEST and text.count("\n") > 1:
        text = text.rpartition("\n")[0] + " …"
    is_fit = length_of(text) >= FEWEST_WORDS and len(text) <= LONGEST and not _POINTS.search(text)
    is_everywhere = text.partition("\n")[0].count(GAP) > MOST_GAPS  # as "set" is
    is_broken = any(one.search(text) for one in (_BREAKS_OFF, ANNOUNCES, _SCATTERED))
    if is_fit and not (is_everywhere or is_broken or _UNFINISHED.search(term)):
        paragraphs = range(parts[0].paragraphs.start, parts[-1].paragraphs.stop)
        yield Formal(regex.sub("[()]", "", term), aliases, text, paragraphs, whole)
