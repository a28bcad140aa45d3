"""Reads what a sentence says that a term means.

Each `Frame` is one way of writing a definition. Its confidence is lowered for a meaning that is
short, is an opinion, or leans on another sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import regex

from core.study.outline.grammar import MAX_MEANING_WORDS, Grammar
from core.study.outline.keys import holds
from core.study.outline.statements import Mention
from core.study.outline.tagging import tagged, tags_of
from core.study.outline.types import Form
from core.study.prose.sentences import length_of


class Frame(Enum):
    """A way to define a term X."""

    DEFINES = auto()  # X refers to …
    COPULA = auto()  # X is a …
    HAPPENS = auto()  # X occurs when …
    STATES = auto()  # X holds that …
    CALLED = auto()  # … is called X
    LISTED = auto()  # X: …
    APPOSITION = auto()  # X, a …
    CONDITION = auto()  # a graph is X if …
    REVERSED = auto()  # … is the X
    CONSISTS = auto()  # X consists of …
    NAMED = auto()  # … a membrane called X
    WITHIN = auto()  # In X, …
    PREDICATE = auto()  # X does …


CONFIDENCE = {
    Frame.DEFINES: 0.95,
    Frame.COPULA: 0.9,
    Frame.HAPPENS: 0.88,
    Frame.STATES: 0.86,
    Frame.CALLED: 0.86,
    Frame.LISTED: 0.86,
    Frame.APPOSITION: 0.84,
    Frame.CONDITION: 0.82,
    Frame.REVERSED: 0.76,
    Frame.CONSISTS: 0.74,
    Frame.NAMED: 0.74,
    Frame.WITHIN: 0.68,
    Frame.PREDICATE: 0.64,
}


@dataclass(frozen=True, slots=True)
class Meaning:
    """A definition. `text` is empty where the sentence names the term but no part can stand alone."""  # noqa: E501

    text: str
    frame: Frame
    form: Form = Form.NOUN
    confidence: float = 0


@dataclass(frozen=True, slots=True)
class Setting:
    """The words on either side of a term, less its article, its other names and any aside."""

    before: str
    after: str
    aliases: tuple[str, ...]
    gloss: str  # what brackets after the term say, if that is no name


_STATES = r"(?:\w+ly )?(?:states?|holds?|says?|asserts?|argues?|claims?|proposes?|posits?|maintains?|suggests?|predicts?) that "  # noqa: E501
_CONSISTS = (
    r"(?:\w+ly )?(?:consists? of|involves?|encompass(?:es)?|comprises?|describes?|measures?"
    r"|represents?|forms? the|(?:serves?|acts?) as|focus(?:es)? on|deals? with|studies"
    r"|(?:is|are) (?:composed of|made (?:up )?(?:of|from)|characteri[sz]ed by|marked by|formed by"
    r"|responsible for|concerned with)) "
)
_ASIDE = r", (?:however|then|therefore|though|too|in turn|(?:on the other|in|by|for|as) [^,]{3,28}),(?= )"  # noqa: E501
_FILLER = (
    r"(?:(?:simply|basically|essentially|generally|typically|usually|thus|therefore|actually) )?"
)
_NAME = r"<article>?[“\"]?(?P<name>[^,;:()“”\"—.]{1,45}?)"
_DASH = r"(?: ?[:：—] ?| [–=-] )"


def setting_of(mention: Mention, grammar: Grammar) -> Setting:
    before, after = (
        mention.before.rstrip('“"‘«„'),
        regex.sub(r"^([,.]?)[”\"’»“]", r"\1", mention.after),
    )
    if lead := grammar.ending(
        r"\b(?:<article>|each |its |their )?(?:<the_term> <article>?)?(?<=\W)", before
    ):
        before = before[: lead.start()]
    aliases, gloss = [], ""
    for _ in range(3):
        if brackets := regex.match(r" ?\(([^()]*)\)", after):
            after, inside = after[brackets.end() :], brackets[1]
            named = grammar.match(rf"<alias> {_NAME}[”\"]?$", inside)
            if named or regex.fullmatch(r"\p{Lu}[\p{L}\d-]*\p{Lu}\w*|\p{Ll}\p{Lu}+", inside):
                aliases.append(named["name"] if named else inside)
            elif not regex.search(r"[=\d]|^(?:e\.g|for |such as|from )", inside):
                gloss = inside
        elif (
            (
                named := grammar.match(
                    rf",? <alias> {_NAME}(?: \(\w+\))?[”\"]?(?:,[”\"]?(?= )|(?=\.$| <copula> ))",
                    after,
                )
            )
            and length_of(named["name"]) <= 3
            and after[0] == ","
        ):
            aliases.append(named["name"])
            after = after[named.end() :]
            after = f",{after}" if grammar.match(" (?:<article>|<relative> )", after) else after
        elif aside := grammar.match(_ASIDE, after):
            after = after[aside.end() :]
        else:
            break
    return Setting(before, after, tuple(aliases), gloss)


def meaning_of(mention: Mention, grammar: Grammar, is_known: bool) -> Meaning | None:
    """The best reading of a mention. A term that `is_known` to be one may be read more freely."""
    if mention.statement.text.endswith(("?", "？")):
        return None
    setting = setting_of(mention, grammar)
    found = (
        *_as_subject(setting, grammar, is_known),
        *_after_term(setting, grammar, mention.statement.opens_paragraph and not mention.start),
        *_before_term(setting, grammar),
    )
    judged = (_judged(meaning, mention.term, setting, grammar) for meaning in found)
    return max(judged, key=lambda meaning: meaning.confidence, default=None)


def _opens_clause(before: str, grammar: Grammar) -> bool:
    if not before.strip() or grammar.ending(r"[;:] |\b(?:while|whereas) ", before):
        return True
    if grammar.ending(r", <joins> ", before):
        return grammar.has_verb(before)
    return before.endswith(", ") and not grammar.match(r"(?:if|when|si|wenn) ", before)


def _as_subject(setting: Setting, grammar: Grammar, is_known: bool) -> Iterator[Meaning]:
    after = setting.after
    if grammar.ending(r"\b(?:uses?|used|utiliza\w*|usa\w*) ", setting.before):  # noqa: SIM102
        if cue := grammar.match(" <defines> ", after):
            yield Meaning(after[cue.end() :], Frame.DEFINES)
    if not _opens_clause(setting.before, grammar):
        return
    # "The density of a substance is", "a hydrophilic molecule is" and "cytosol, a fluid, is".
    verb = r"(?= (?:<defines>|<copula>|<happens>) )"
    owner = r" <of> <article>?[\w-]+(?: [\w-]+){0,2}?|(?: (?!<relative>|that|<joins> )[\w-]+){1,2}?"
    between = owner if is_known else r" <of> (?:an?|una?|eine[sr]) [\w-]+"
    if (  # noqa: SIM102
        (not grammar.match(verb, after) and not grammar.opens_with_verb(after[1:]))
        or (not grammar.is_english and not grammar.match(verb, after))
    ):
        if skipped := grammar.match(rf"(?:{between}|, [^,]+,){verb}", after):
            after = after[skipped.end() :]
    if cue := grammar.match(rf" {_FILLER}<defines>,? ", after):
        rest = after[cue.end() :]
        is_noun = grammar.opens_noun_phrase(rest) and not grammar.has_verb(rest)
        yield Meaning(rest, Frame.DEFINES, Form.NOUN if is_noun else Form.CLAUSE)
    elif cue := grammar.match(" <happens> ", after):
        yield Meaning(after[cue.end() :], Frame.HAPPENS, Form.CLAUSE)
    elif grammar.match(f" {_STATES}", after):
        yield Meaning(after, Frame.STATES, Form.PREDICATE)
    elif grammar.match(f" {_CONSISTS}", after):
        yield Meaning(after, Frame.CONSISTS, Form.PREDICATE)
    elif grammar.match(" <is_called><called> ", after):
        return
    elif (cue := grammar.match(rf" <copula> {_FILLER}", after)) and (
        grammar.opens_noun_phrase(after[cue.end() :]) or (is_known and not grammar.is_english)
    ):
        yield Meaning(after[cue.end() :], Frame.COPULA)
    elif (after[:1] == " " and grammar.opens_with_verb(after[1:])) or grammar.match(
        " <copula> ", after
    ):
        yield Meaning(after, Frame.PREDICATE, Form.PREDICATE)


def _after_term(setting: Setting, grammar: Grammar, opens_line: bool) -> Iterator[Meaning]:
    before, after = setting.before, setting.after
    if length_of(setting.gloss) >= 3 and grammar.opens_noun_phrase(setting.gloss):
        yield Meaning(setting.gloss, Frame.APPOSITION)
    if (within := grammar.ending(r"(?:^|[,;] )<within> ", before)) and after[:2] == ", ":  # noqa: SIM102
        if not grammar.match(", (?:<relative>|<that_is>) ", after) and not grammar.has_verb(
            before[: within.start()]
        ):
            yield Meaning(after[2:], Frame.WITHIN, Form.CLAUSE)
            return
    if (
        (cue := grammar.match(r"(?: <of> \w+)?,? <condition> ", after))
        and (
            subject := grammar.match(
                r"(?:[^,]+, )?(?P<it>[^,]{1,40}?) (?:<copula>|has|have|<is_called><called>|is said to be) $",  # noqa: E501
                before,
            )
        )
        and "because" not in cue[0]
    ):
        it = uncapitalised(subject["it"], grammar)
        yield Meaning(_conditional(it, after, grammar), Frame.CONDITION, Form.CLAUSE)
    is_inside = not grammar.has_verb(before) and not grammar.match(r".*\w+ed ", before)
    if dash := grammar.match(_DASH, after):
        rest = after[dash.end() :]
        rest = grammar.pattern("^<that_is> ").sub(
            "", rest.partition("—")[0] if "—" in dash[0] else rest
        )
        is_noun = grammar.opens_noun_phrase(rest) and not grammar.has_verb(rest)
        if opens_line or not grammar.match(r"(?:<joins>|such as|for|like|including) ", rest):
            frame = Frame.LISTED if opens_line else Frame.APPOSITION
            yield Meaning(rest, frame, Form.NOUN if is_noun else Form.CLAUSE)
    elif cue := grammar.match(r", <that_is> ", after):
        rest = _to_comma(after[cue.end() :], grammar, is_inside)
        yield Meaning(rest, Frame.APPOSITION, Form.CLAUSE if grammar.has_verb(rest) else Form.NOUN)
    elif cue := grammar.match(r", <relative>(?= )", after):
        rest = " " + _to_comma(after[cue.end() + 1 :], grammar, is_inside)
        for meaning in _as_subject(Setting("", rest, (), ""), grammar, is_known=False):
            is_noun = meaning.form is Form.NOUN
            yield replace(meaning, frame=Frame.APPOSITION) if is_noun else meaning
    elif cue := grammar.match(
        r",? (?=(?:in which|whereby|wherein|en (?:el|la|los|las) que) )|, (?=when |where )", after
    ):
        rest = regex.sub(r"^(?:in which|whereby|wherein)", "where", after[cue.end() :])
        yield Meaning(_to_comma(rest, grammar, is_inside), Frame.WITHIN, Form.CLAUSE)
    elif after[:2] == ", " and _is_appositive(
        before, rest := _to_comma(after[2:], grammar, is_inside), grammar
    ):
        yield Meaning(rest, Frame.APPOSITION)


def _conditional(subject: str, after: str, grammar: Grammar) -> str:
    """ "A graph is X if it has no cycle" as "said of a graph if it has no cycle"."""
    condition = grammar.pattern(r"^(?: <of> \w+)?,? ").sub("", after)
    return f"said of {subject} {condition}" if grammar.is_english else f"({subject}) {condition}"


def _to_comma(rest: str, grammar: Grammar, is_inside: bool) -> str:
    """A phrase set off by commas, up to the one after which its sentence goes on."""
    for comma in regex.finditer(r",[”\"]? ", rest):
        following = rest[comma.end() :]
        if grammar.is_english:
            tags = tags_of(f", {following}")[1:]
            goes_on = regex.match(r"C?R?V|C[DO]|T", tags) or (
                is_inside
                and (
                    regex.match(r"R?[EB]|[SN][DJ]", tags)
                    or (grammar.has_verb(following) and tags[0] in "DOP")
                )
            )
        else:
            goes_on = is_inside or (
                grammar.match("<joins> ", following) and "," not in rest[: comma.start()]
            )
        if goes_on and length_of(rest[: comma.start()]) > 2:
            return rest[: comma.end()]
    return rest


def _is_appositive(before: str, phrase: str, grammar: Grammar) -> bool:
    """Whether a phrase after a term and a comma renames it, and is no next item or main clause."""
    phrase = grammar.trimmed(phrase)
    if grammar.has_verb(phrase) or not grammar.opens_noun_phrase(phrase):
        return False
    if grammar.is_english:
        tags = tags_of(f", {phrase}")[1:]
        is_item = regex.match(r"D?[JNSP]*[NSP](?:oD?[JNSP]+)?(?:,|C|\(|$)", tags)
        opens_sentence = regex.match(r"[IGTWR]", tags_of(before)) and not grammar.has_verb(before)
        if is_item or (opens_sentence and regex.match(r"[^W]*?[NSP]R?E", tags)):
            return False
    return bool(grammar.match("<article>", phrase)) or not before.endswith(", ")


def _before_term(setting: Setting, grammar: Grammar) -> Iterator[Meaning]:
    before, after = setting.before, setting.after
    ends = bool(grammar.match(r"[.,;:。，]|$| (?:<joins>|or|because) ", after))
    if cue := grammar.ending(r",? \b<is_called><called> ", before):
        subject = _last_clause(before[: cue.start()], grammar)
        is_noun = grammar.opens_noun_phrase(subject) or not grammar.is_english
        dangles = grammar.ending(r"\b(?:<relative>|that|what|<joins>|it|they|<pointing>)", subject)
        if is_noun and not dangles and not grammar.has_verb(subject):
            yield Meaning(subject, Frame.CALLED)
        yield Meaning("", Frame.NAMED)
    elif cue := grammar.ending(r"(?:, | \(| |—)(?:also |often |\w+ly )?<called> ", before):
        yield Meaning("", Frame.NAMED)
        yield from _named(before[: cue.start()], after, grammar)
    elif ends and (cue := grammar.ending(" <copula> ", before)):
        subject = _last_clause(before[: cue.start()], grammar)
        if grammar.match("<article>", subject) and not grammar.has_verb(subject):
            yield Meaning(subject, Frame.REVERSED)


def _named(before: str, after: str, grammar: Grammar) -> Iterator[Meaning]:
    """In "… a muscle called X that lifts a hair", the noun phrase and what follows the term."""
    phrase = _last_clause(before, grammar)
    if (
        not grammar.has_verb(phrase)
        and grammar.opens_noun_phrase(phrase)
        and grammar.is_qualified(phrase)
        and grammar.is_english
    ):
        yield Meaning(phrase, Frame.CALLED)
    elif grammar.is_english and (nouns := regex.search(r"D?(?:R?[JE],?)*[NS]+$", tags_of(before))):
        phrase = before[tagged(before).spans[nouns.start()][0] :]
        if tail := regex.match(r",? (?:that|which|where|in which) ", after):
            rest = _to_comma(after[tail.end() :], grammar, not grammar.has_verb(before))
            yield Meaning(f"{phrase}{tail[0].replace(', which', ' that')}{rest}", Frame.APPOSITION)


def _last_clause(text: str, grammar: Grammar) -> str:
    """The text from its last clause on, and without an opening such as "In general,"."""
    text = grammar.pattern(r"[;:] |, (?:<joins>) (?=<article>)").split(text)[-1]
    opening, comma, rest = text.partition(", ")
    if comma and not grammar.opens_noun_phrase(uncapitalised(opening, grammar)):
        text = rest
    return uncapitalised(text.strip(), grammar)


def uncapitalised(text: str, grammar: Grammar) -> str:
    """The text without the capital that only opened its sentence."""
    word = text.partition(" ")[0]
    if grammar.is_english:
        is_name = regex.match(r"P|[^D]P", tags_of(text[:40])) or word == "I"
    else:
        is_name = grammar.language.code == "de" and not grammar.match("<article>", text)
    return text if is_name or word[1:] != word[1:].lower() else text[:1].lower() + text[1:]


def _judged(meaning: Meaning, term: str, setting: Setting, grammar: Grammar) -> Meaning:
    confidence = CONFIDENCE[meaning.frame]
    if not meaning.text:
        return replace(meaning, confidence=confidence - 0.05)
    text = grammar.trimmed(meaning.text)
    length, is_listed = length_of(text), meaning.frame is Frame.LISTED
    if not text or holds(text, term) or length > MAX_MEANING_WORDS + 15:
        return Meaning("", meaning.frame, confidence=0.3)
    is_bare = meaning.form is Form.NOUN and not grammar.is_qualified(text)
    symbols = len(regex.findall(r"[^\p{L}\p{M}\s,’'“”-]", text))
    faults = (
        (length < 3 and not is_listed, 0.2),
        ((is_bare or length < 5) and not is_listed, 0.17),
        (grammar.match(r"(?:<copula> )?<opinion>\b", text), 0.3),
        (grammar.pattern(r"\b<pointing>\b").search(text), 0.22),
        (grammar.match(r"(?:it|its|they|their|he|his|she|her)\b", text), 0.15),
        (
            grammar.pattern(r"\b(?:<pointing>|example|instance|case)\b").search(setting.before)
            and meaning.frame in (Frame.COPULA, Frame.PREDICATE, Frame.HAPPENS),
            0.15,
        ),
        (
            meaning.text.rstrip().endswith(":")
            and meaning.text.rstrip(": ").endswith(text)
            and grammar.ending(r"\b(?:as|that|of|by|follows|\w+ (?:parts|types|steps))", text),
            0.4,
        ),
        (symbols * 5 > len(text), 0.3),
        (grammar.match("(?:can|may|might|could|will|would|should|has been|have been) ", text), 0.1),
    )
    confidence -= sum(cost for fault, cost in faults if fault)
    return replace(meaning, text=text, confidence=confidence)
