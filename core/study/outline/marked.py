"""The terms that the authors point out: in a glossary, in bold or italics, or in a list."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import regex

from core.study.outline.aids import GlossaryEntry
from core.study.outline.clozes import gapped
from core.study.outline.definitions.frames import CONFIDENCE, Frame, Meaning
from core.study.outline.definitions.meanings import meaning_of
from core.study.outline.grammar import MAX_MEANING_WORDS, Grammar
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.tagging import tags_of
from core.study.outline.terms import (
    ONLY_NAMED,
    Term,
    could_be_term,
    is_rare,
    opens_lines,
    read_term,
    with_aliases,
)
from core.study.outline.types import Form
from core.study.prose.gaps import GAP
from core.study.prose.sentences import length_of
from core.study.prose.statements import MAX_TERM_WORDS

FEW_BOLD = 3  # with fewer words in bold, authors mark their terms in italics
ITALIC_SHARE = 0.3
MAX_MARKS = 600
LIST_SHARE = 1 / 8  # of the sentences, from which "term: meaning" is a list and not only a colon
RECURRING = 4  # uses inside other lines, which a label such as "Result:" lacks
LONG_LIST = 8  # entries, among which one is taken on trust if it is a letter or repeats its term

_LETTER = regex.compile(r"[f-z]")  # earlier letters label a list's items
_LINE = regex.compile(r"(?P<term>[^:：=\t—]{1,60}?)(?: \([^()]*\))?(?:: |：| [-–=] | ?—)")


def glossary_term(entry: GlossaryEntry, concordance: Concordance, grammar: Grammar) -> Term:
    text, aliases = names_in(entry.term)
    term = with_aliases(read_term(text, None, concordance, grammar), *aliases)
    return replace(term, entry=entry, marked=True)


def styled_terms(concordance: Concordance, grammar: Grammar) -> list[Term]:
    """The terms in bold, or else in italics."""
    marks = [(one, words) for one in concordance.statements for words in one.bold][:MAX_MARKS]
    times = Counter(words for _, words in marks)
    terms = []
    for statement, words in marks:
        is_label = statement.text.startswith((f"{words}:", f"{words}."))
        # A word that opens line after line is a speaker in a transcript or a play.
        if is_label and times[words] > 1:
            continue
        term = _styled(statement, words, concordance, grammar)
        if term and (term.meaning or (not is_label and _is_name(term.text, grammar))):
            terms.append(term)
    return terms if len(terms) >= FEW_BOLD else terms + _in_italics(concordance, grammar)


def _in_italics(concordance: Concordance, grammar: Grammar) -> list[Term]:
    """Italics also mark titles and stress, so they count only if many are defined on the spot."""
    marks = {words: one for one in reversed(concordance.statements) for words in one.italic}
    marks = {words: one for words, one in marks.items() if could_be_term(words, grammar)}
    defined = [
        term
        for words, statement in list(marks.items())[-MAX_MARKS:]
        if (term := _styled(statement, words, concordance, grammar))
        and term.introduced
        and term.introduced.statement is statement
        and term.confidence >= ONLY_NAMED
        and not grammar.is_vague(words)
    ]
    if len(defined) < len(marks) * ITALIC_SHARE:
        return []
    return [term for term in defined if not opens_lines(term.text, concordance)]


def _styled(
    statement: Statement, words: str, concordance: Concordance, grammar: Grammar
) -> Term | None:
    bare = grammar.without_article(words) if words[0].islower() else words
    text, aliases = names_in(bare)
    found = regex.search(rf"(?<!\p{{Latin}}){regex.escape(bare)}", statement.text)
    if not found or not could_be_term(text, grammar):
        return None
    end = found.start() + len(text) if bare.startswith(text) else found.end()
    end += statement.text[end : end + 1] == "s"
    term = read_term(text, Mention(statement, found.start(), end), concordance, grammar)
    return replace(with_aliases(term, *aliases), marked=True)


def listed_terms(concordance: Concordance, grammar: Grammar) -> Iterator[Term]:
    """Lines such as "term: meaning", where there are enough of them to be a list of terms."""
    lines = [
        Mention(one, 0, entry.end("term"))
        for one in concordance.statements
        if one.opens_paragraph
        and (entry := _LINE.match(one.text))
        and (_is_headword(entry["term"], grammar) or _LETTER.fullmatch(entry["term"]))
    ]
    if sum(len(one.term) > 1 for one in lines) < LONG_LIST:
        lines = [one for one in lines if not _LETTER.fullmatch(one.term)]
    times = Counter(one.term for one in lines)
    lines = [one for one in lines if times[one.term] <= 2]
    if len(lines) < len(concordance.statements) * LIST_SHARE:
        on_slides = _is_in_fragments(concordance)
        lines = [one for one in lines if on_slides and _recurs(one.term, concordance)]
    for line in lines[:MAX_MARKS]:
        meaning = meaning_of(line, grammar, is_known=True)
        if not meaning and len(lines) >= LONG_LIST:
            meaning = _without_headword(line, grammar)
        if meaning and meaning.text:
            yield Term(line.term, concordance.mentions(line.term), line, meaning, marked=True)


def _is_in_fragments(concordance: Concordance) -> bool:
    """Whether few lines are sentences, as on slides, which define things with a colon."""
    ended = sum(one.text.endswith((".", "。")) for one in concordance.statements)
    return ended * 3 < len(concordance.statements)


def _recurs(term: str, concordance: Concordance) -> bool:
    return sum(one.start > 0 for one in concordance.mentions(term)) >= RECURRING


def _without_headword(line: Mention, grammar: Grammar) -> Meaning | None:
    """The meaning of an entry that repeats its headword, with "…" in that word's place."""
    text = gapped(grammar.trimmed(line.after), line.term).replace(GAP, "…")
    if "…" not in text or length_of(text) > MAX_MEANING_WORDS or not regex.search(r"\w{4}", text):
        return None
    return Meaning(text, Frame.LISTED, Form.CLAUSE, CONFIDENCE[Frame.LISTED])


def _is_headword(text: str, grammar: Grammar) -> bool:
    is_short = length_of(text) <= MAX_TERM_WORDS and not regex.search("[,;]", text)
    is_clause = length_of(text) > 2 and grammar.has_verb(text)
    return is_short and could_be_term(text, grammar) and not is_clause


def _is_name(text: str, grammar: Grammar) -> bool:
    """Whether words in bold name something, and are not only stressed."""
    is_word = length_of(text) == 1
    if is_word and is_rare(text, grammar):
        return True
    if not grammar.is_english:
        return text.lower() not in grammar.language.stop
    tags = tags_of(f"the {text}")[1:]
    if is_word and text.lower() in grammar.language.stop:
        return tags in ("N", "S")
    return bool(regex.fullmatch(r"[^VO]*[NSPJG#]", tags))


def names_in(text: str) -> tuple[str, list[str]]:
    """A term and its other names: "short-term memory (STM)", "vertebral (spinal) canal"."""
    text = regex.sub(r"^\(([^()]+)\)$", r"\1", text)  # an abbreviation that is marked by itself
    parts = regex.fullmatch(r"(?|(.+?) ?\(([^()]+)\)(.*)|(.+?) [-–] (.+)())", text)
    if not parts:
        return text, []
    head, inside, tail = parts.groups()
    other = regex.sub(r"^(?:also|or|plural|singular)\b[ ,:=]*", "", inside)
    return head + tail, [other + tail]
