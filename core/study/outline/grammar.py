"""What can be told of a phrase: by its parts of speech in English, elsewhere by its small words."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache

import regex

from core.study.outline.cues import NEVER, cues_of
from core.study.outline.tagging import can_be_verb, tagged, tags_of
from core.study.prose.languages import WORD, Language
from core.study.prose.sentences import is_balanced, length_of
from core.study.prose.statements import MAX_TERM_WORDS

MAX_MEANING_WORDS = 42

_NOUNS = regex.compile(r"[JNSP]*[NSP]")
_OF_NOUNS = regex.compile(r"oD?[JNSP]*[NSP]")
_NOUN_PHRASE = regex.compile(r"[“\"]?(?:D|#|(?:R?[JE][,C]{0,2})*[NSP]|G[DJNSP“])")
# A verb that no "which" or "that" accounts for.
_MAIN_VERB = regex.compile(
    r"^(?![DJ]*[NSP]*O)[^W]*?(?:V|[NSP]R?B[DI]|[NSP]R?E[D#O]|^[DJ]*PE)|^R?,?OR?[VEB]|^[^W]*,OR?[VEB]"
)
_DIGRESSION = r" ?\((?:e\.g\.|for example|such as|[^()]{45}|[^()]*= ?“)[^()]*\)"
_TURN = (
    r";|[,—] ?(?:for example|for instance|e\.g\.|however|although|whereas|que se \w+rá)\b"
    r"|(?P<join>, <joins> | while )"
)
_ADDITION = r", (?:<relative>|<joins>|such as|\w+ing) |[:—]"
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
        return self.pattern(f"(?r){source}").match(text)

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
        return bool(self.pattern(r"\b(?:<copula>|<defines>|<consists>)\b").search(head))

    def opens_with_verb(self, text: str) -> bool:
        words = WORD.findall(text[:60])
        if not words or not text[0].islower():
            return False
        if not self.is_english:
            return len(words[0]) > 3 and not self.match(r"(?:<article>|<of> |<joins> )", text)
        tags = tags_of(" ".join(words[:3]))
        word = words[1] if tags[0] == "R" and len(words) > 1 else words[0]
        tag = tags_of(f"it {word}")[1]
        if self.match(r"[\w-]+(?: (?!that|which)[\w-]+){0,2} (?:<copula>|has) ", text):
            return bool(regex.match(r"E|[VBS][DWI]|V$", tags))  # not "stem cell is"
        if tag == "N" and tags[1:2] == "S" and can_be_verb(words[1]):
            return False  # "phase lasts"
        return tag in "VBE" or (tag in "NSJ" and can_be_verb(word) and tags[1:2] not in ("V", "o"))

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

    def points(self, text: str) -> bool:
        """Whether it has a word such as "this", which refers to something outside it."""
        return bool(self.pattern(r"\b<pointing>\b").search(text))

    def is_vague(self, phrase: str) -> bool:
        """Whether it picks a thing out, as "the second reason" does, and is not its name."""
        return bool(self.pattern(r"\b(?:<vague>|<pointing>)\b").search(phrase))

    def uncapitalised(self, text: str) -> str:
        """The text without the capital that only opened its sentence."""
        word = text.partition(" ")[0]
        if self.is_english:
            is_name = bool(regex.match(r"P|[^DI]P", tags_of(text[:40]))) or word == "I"
        else:
            is_name = self.language.code == "de" and not self.match("<article>", text)
        is_symbol = len(word) == 1 and word not in "AOE"
        if is_name or is_symbol or word[1:] != word[1:].lower():
            return text
        return text[:1].lower() + text[1:]

    def up_to_comma(self, text: str, interrupts: bool) -> str:
        """A phrase that a comma set off, up to where its sentence goes on.

        One that `interrupts` stands between a subject and its verb.
        """
        for comma in regex.finditer(r",[”\"]? ", text):
            rest = text[comma.end() :]
            if self.is_english:
                tags = tags_of(f", {rest}")[1:]
                is_verb = self.opens_with_verb(rest) and regex.match(
                    r"R?(?:[EB]|[SN][DJ]|S[IT])", tags
                )
                is_clause = tags[:1] in "DOP" and self.has_verb(rest)
                goes_on = regex.match(r"C?R?V|C[DO]|T|S[DO]", tags) or (
                    interrupts and (is_verb or is_clause)
                )
            else:
                goes_on = self.match("<copula> |pero ", rest) or (
                    interrupts and self.opens_with_verb(rest)
                )
            if goes_on and not self._is_unfinished(text[: comma.start()]):
                return text[: comma.end()]
        return text

    def _is_unfinished(self, phrase: str) -> bool:
        """Whether it is too short to say anything, or stops inside a "that" clause."""
        if regex.search(r" that, (?:if|when|unless|although) [^,]*$", phrase):
            return True
        if self.is_english and regex.search(r"W(?:E[SN])?[^VEB]*$", tags_of(phrase)):
            return " that " in phrase
        return length_of(phrase) <= 2

    def trimmed(self, meaning: str) -> str:
        """The words up to where the sentence turns to something else, or nothing if none can."""
        meaning = self.pattern(_DIGRESSION).sub("", meaning)
        for turn in self.pattern(_TURN).finditer(meaning):
            head, rest = meaning[: turn.start()], meaning[turn.end() :]
            is_whole = is_balanced(head) and not (turn["join"] and self._is_unfinished(head))
            if is_whole and (not turn["join"] or self._is_new_clause(head, rest)):
                meaning = head
                break
        for addition in reversed(list(self.pattern(_ADDITION).finditer(meaning))):
            if length_of(meaning) > MAX_MEANING_WORDS:
                meaning = meaning[: addition.start()]
        meaning = regex.sub(r"[.,](?=[”\"]$)", "", meaning.strip(" ,.:;—–。，"))
        return meaning if is_balanced(meaning) else ""

    def _is_new_clause(self, head: str, rest: str) -> bool:
        """Whether "and" between these starts a clause with its own subject, and ends no list."""
        if not self.is_english:
            return self.has_verb(rest) and not self.opens_with_verb(rest)
        has_subject = regex.match(r",(?:I[^,]*,)?R?,?[ODJNSP].{0,8}?V", tags_of(f", {rest}"))
        ends_list = "," in head[-25:] and not rest.startswith(("it ", "they "))
        return bool(has_subject) and self.has_verb(rest) and not ends_list

    def _beside_cues(self, text: str) -> Iterator[tuple[int, int]]:
        word = r"(?!<article>|<joins> |<relative> |<copula> "
        word += r"|<vague> |<pointing> |(?:se|o|\w+mente) )[\p{L}\p{M}-]+"
        places = (
            rf"(?:^<article>?|(?:,| <joins>) <article>)"
            rf"(?P<term>{word}(?: {word}){{0,3}}?)(?: \([^()]*\))?"
            rf"(?: <of> <article>\w+(?: \w+)?(?: \([^()]*\))?)?"
            r" (?:<copula>|<defines>|<happens>|<consists>)\b",
            rf"\b<article>(?P<term>{word}(?: {word}){{0,2}}?)(?: \([^()]*\))?"
            r"(?=, (?:<article>|<that_is> |<relative> |\w+ <relative> )| \(\p{L}{1,4}\))",
            rf"\b<called> <article>?[“«„]?(?P<term>{word}(?: {word}){{0,3}}?)"
            r"(?=[,.;:(”»“。，]| \(| o | en | von | <joins> | <relative> | <condition> |$)",
        )
        for place in places:
            for found in self.pattern(place).finditer(text):
                if length_of(found["term"]) <= MAX_TERM_WORDS:
                    yield found.span("term")


@cache
def grammar_of(language: Language) -> Grammar:
    return Grammar(language)
