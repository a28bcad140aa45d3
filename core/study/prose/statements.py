"""Sentences that define a term or give a reason."""

from dataclasses import dataclass

import regex

from core.study.prose.languages import WORD, Language
from core.study.prose.sentences import Sentence, is_balanced, length_of

MAX_TERM_WORDS = 4

_GLOSSARY = regex.compile(r"(?P<term>[^:：=\t]{1,60}?)(?:: |：| [-–—=] |\t)\s*(?P<meaning>.+)")
_ASIDE = regex.compile(r"\s+\([^()]*\)|, [^,]{3,60},$")
_LABEL = regex.compile(
    r"(?i)(?:(?-i:\p{Lu})\w+ )?(?:notes?|overview)|tips?|warning|caution|hint|sources?|see|also"
    r"|e\.g|update|answer|question|summary|remember|important|credit|https?|nota|beweis|bemerkung"
    r"|aside|recap|intuition|(?:note to|examples? of|define) (?:an?|the) .*"
    r"|(?:step|figure|table|chapter|part|example|exercise|ejemplo|paso|beispiel)s?"
    r"(?: (?:[a-z.]?[\d.]+[a-z]?|[a-z]|[ivx]+|one|two|three|four|five|six|above|below)\.?)?"
    r"|(?:definition|theorem|lemma|corollary|case|premise|algorithm|problem|solution|satz) \d+"
    r"|\w+ \d+(?:\.\d+)+|\d+(?:\.\d+)+ .*"
)
_TRIM = " \"'“”‘’«»「」.,;:。、，"


@dataclass(frozen=True, slots=True)
class Definition:
    """A term and its meaning, both in the words of the sentence."""

    term: str
    meaning: str
    sentence: Sentence
    listed: bool  # set out as in a glossary


@dataclass(frozen=True, slots=True)
class Reason:
    """A claim, and the cause or purpose that the sentence gives for it after the `link` word."""

    claim: str
    link: str
    cause: str
    sentence: Sentence


def definition_in(sentence: Sentence, language: Language, opens_line: bool) -> Definition | None:
    """Reads "X is a…", "… is called X" and, at the start of a line, a glossary's "X: …"."""
    text = sentence.text
    if sentence.spoken or text.endswith(("?", ":")):
        return None
    pairs = []
    if opens_line and (entry := _GLOSSARY.fullmatch(text)):
        pairs.append((entry["term"], entry["meaning"], True))
    if sentence.stands_alone or not text.endswith("."):
        if parts := _around(language.means, text):
            pairs.append((parts[0], parts[2], False))
        if parts := _around(language.called, text):
            pairs.append((regex.split(r"[,;(，]| (?:and|or) ", parts[2])[0], parts[0], False))
    for raw, meaning, listed in pairs:
        term = _term(raw, language, listed)
        if term and (listed or length_of(meaning) >= 4) and is_balanced(meaning):
            return Definition(term, meaning.strip().rstrip(".。"), sentence, listed)
    return None


def reason_in(sentence: Sentence, language: Language) -> Reason | None:
    if sentence.spoken or not (parts := _around(language.because, sentence.text)):
        return None
    claim, link, cause = parts
    whole = length_of(claim) >= 4 and length_of(cause) >= 3 and is_balanced(claim)
    # "Not because…" and "this is because…" leave the claim itself unsaid.
    if not whole or regex.search(
        r"\b(?:not|is|was|are|were|be|seem\w*|only|partly|just|and|but|or)$", claim
    ):
        return None
    return Reason(claim, link.strip(" ,，"), cause.rstrip(".。"), sentence)


def is_label(words: str) -> bool:
    """Whether they only head what follows, as "Note" and "Step 2" do, unlike "table salt"."""
    return bool(_LABEL.fullmatch(words))


def _around(pattern: str, text: str) -> tuple[str, str, str] | None:
    match = regex.search(pattern, text) if pattern else None
    return (text[: match.start()], match[0], text[match.end() :]) if match else None


def _term(raw: str, language: Language, listed: bool) -> str:
    """The term without its article, or nothing if the words are not a term."""
    term = _ASIDE.sub("", raw).strip(_TRIM)
    article = regex.match(r"(\p{L}+)(?: |['’])", term)
    if article and {article[1].lower(), f"{article[1].lower()}'"} & language.articles:
        term = term[article.end() :].strip(_TRIM)
    words = [word.lower() for word in WORD.findall(term)]
    if not words or length_of(term) > MAX_TERM_WORDS or is_label(term):
        return ""
    glue = language.leaning | language.articles | language.before_noun | language.before_place
    inner = (glue | language.after_noun) - language.in_names
    vague = not listed and words[0] in language.stop
    if vague or inner.intersection(words) or regex.search(r"[,;!?，]", term):
        return ""
    return term if is_balanced(term) else ""
