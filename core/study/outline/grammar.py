"""What can be told of a phrase: by its parts of speech in English, elsewhere by its small words."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache

import regex

from core.study.outline.cues import NEVER, cues_of
from core.study.outline.tagging import can_be_verb, tagged, tags_of
from core.study.prose.languages import WORD, Language
from core.study.prose.sentences import is_balanced, length_of

MAX_TERM_WORDS = 4
MAX_MEANING_WORDS = 42

_NOUNS = regex.compile(r"[JNSP]*[NSP]")
_OF_NOUNS = regex.compile(r"oD?[JNSP]*[NSP]")
_NOUN_PHRASE = regex.compile(r"[“\"]?(?:D|#|(?:R?[JE][,C]{0,2})*[NSP]|G[DJNSP“])")
# A verb that no "which" or "that" accounts for.
_MAIN_VERB = regex.compile(r"^[^W]*?(?:V|[NSPO]R?E[D#O])")
_BRACKETS = regex.compile(r" ?\([^()]*\)")


class Grammar:
    """One language's patterns. In a pattern, `<copula>` stands for the cue of that name."""

    def __init__(self, language: Language) -> None:
        self.language, self.is_english = language, language.code == "en"
        articles = (
            one.replace("'", "['’]") if "'" in one else f"{one} " for one in language.articles
        )
        self._cues = asdict(cues_of(language.code))
        self._cues["article"] = "|".join(sorted(articles)) or NEVER
        self._compiled: dict[str, regex.Pattern[str]] = {}

    def pattern(self, source: str) -> regex.Pattern[str]:
        if source not in self._compiled:
            filled = regex.sub(r"(?<!\?P)<(\w+)>", lambda cue: f"(?:{self._cues[cue[1]]})", source)
            if self.language.code in ("zh", "ja"):
                filled = filled.replace(r"\b", "").replace(" ", " ?").replace("??", "?")
            self._compiled[source] = regex.compile(filled, regex.IGNORECASE)
        return self._compiled[source]

    def match(self, source: str, text: str) -> regex.Match[str] | None:
        return self.pattern(source).match(text)

    def ending(self, source: str, text: str) -> regex.Match[str] | None:
        """The match of a pattern at the very end of the text."""
        return self.pattern(f"(?:{source})$").search(text, max(len(text) - 70, 0))

    def without_article(self, text: str) -> str:
        return self.pattern("^<article>").sub("", text)

    def opens_noun_phrase(self, text: str) -> bool:
        if self.is_english:
            return bool(_NOUN_PHRASE.match(tags_of(f"is {text[:80]}"), 1))
        return not self.language.articles or bool(self.match("<article>", text))

    def has_verb(self, text: str) -> bool:
        """Whether the words make a clause of their own."""
        if self.is_english:
            return bool(_MAIN_VERB.match(tags_of(_BRACKETS.sub("", text))))
        head = self.pattern(r"\b<relative>\b").split(text)[0]
        return bool(self.pattern(r"\b<copula>\b").search(head))

    def opens_with_verb(self, text: str) -> bool:
        words = WORD.findall(text[:60])
        if not words or not text[0].islower():
            return False
        if not self.is_english:
            return len(words[0]) > 3 and not self.match(r"(?:<article>|<of> |<joins> )", text)
        tags = tags_of(" ".join(words[:3]))
        word = words[1] if tags[0] == "R" and len(words) > 1 else words[0]
        tag = tags_of(word)[0]
        return tag in "VBE" or (tag in "NSJ" and can_be_verb(word) and tags[1:2] != "V")

    def is_qualified(self, phrase: str) -> bool:
        """Whether a noun phrase goes on past its noun, to say which of that class is meant."""
        if self.is_english:
            return bool(regex.search(r"[NSP#D],?R?[oIWTEGJ].", tags_of(f"is {phrase}")))
        return length_of(phrase) >= 5

    def noun_phrases(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the phrases stand that could be terms."""
        if not self.is_english:
            yield from self._beside_cues(text)
            return
        tokens = tagged(text)
        for nouns in _NOUNS.finditer(tokens.tags):
            longer = _OF_NOUNS.match(tokens.tags, nouns.end())
            for end in (nouns.end(), *([longer.end()] if longer else [])):
                if end - nouns.start() <= MAX_TERM_WORDS + (end > nouns.end()):
                    yield tokens.spans[nouns.start()][0], tokens.spans[end - 1][1]

    def trimmed(self, meaning: str) -> str:
        """The words up to where the sentence turns to something else."""
        meaning = self.pattern(r" ?\((?:e\.g\.|for example|such as|[^()]{45})[^()]*\)").sub(
            "", meaning
        )
        turns = (
            r";|[,—] ?(?:for example|for instance|e\.g\.|however|although|whereas)\b|,? <joins> "
        )
        for turn in self.pattern(turns).finditer(meaning):
            head, rest = meaning[: turn.start()], meaning[turn.end() :]
            is_join = self.match(",? <joins> ", turn[0]) and "whereas" not in turn[0]
            if is_balanced(head) and length_of(head) > 1:  # noqa: SIM102
                if not is_join or (turn[0][0] == "," and self._is_new_clause(head, rest)):
                    meaning = head
                    break
        while length_of(meaning) > MAX_MEANING_WORDS and (
            cuts := list(
                self.pattern(r", (?:<relative>|<joins>|such as|\w+ing) |[:—]").finditer(meaning)
            )
        ):
            meaning = meaning[: cuts[-1].start()]
        meaning = regex.sub(r"[.,](?=[”\"]$)", "", meaning.strip(" ,.:;—–。，"))
        return meaning if is_balanced(meaning) else ""

    def _is_new_clause(self, head: str, rest: str) -> bool:
        if self.is_english:
            subject = regex.match(
                r"(?:I[^,]*,)?R?,?(?:O|D|[JNSP]).{0,8}?V", tags_of(f", {rest}")[1:]
            )
            return bool(subject) and (
                self.has_verb(rest) and ("," not in head[-25:] or rest[:3] == "it ")
            )
        return self.has_verb(rest)

    def _beside_cues(self, text: str) -> Iterator[tuple[int, int]]:
        word = r"(?!<article>|<joins> |<relative> |<copula> |se )[\p{L}\p{M}-]+"
        places = (
            rf"^<article>?(?P<term>{word}(?: {word}){{0,3}}?)(?: \([^()]*\))?"
            rf"(?: <of> <article>\w+)? (?:<copula>|<defines>|<happens>)\b",
            rf"\b<called> <article>?[“«„]?(?P<term>{word}(?: {word}){{0,3}}?)"
            r"(?=[,.;:(”»“。，]| \(| <joins> | <relative> | <condition> |$)",
        )
        for place in places:
            for found in self.pattern(place).finditer(text):
                if length_of(found["term"]) <= MAX_TERM_WORDS:
                    yield found.span("term")


@cache
def grammar_of(language: Language) -> Grammar:
    return Grammar(language)
