"""Definitions that follow their term."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from core.study.outline.definitions.frames import Frame, Meaning
from core.study.outline.definitions.setting import Setting
from core.study.outline.grammar import Grammar
from core.study.outline.tagging import tagged, tags_of
from core.study.outline.types import Form
from core.study.prose.sentences import length_of

_VERB = r"(?= (?:<defines>|<copula>|<happens>) )"
# What may stand between a subject and its verb: "the density of a substance is".
_OWNER = r" <of> (?:an?|una?|eine[sr]) [\w-]+(?: \([^()]*\))?"
_ANY_OWNER = (
    r"(?: <of> <article>?[\w-]+(?: [\w-]+){0,3}?|(?: (?!<relative> |that |<joins> )[\w-]+){1,2}?)"
    r"(?: \([^()]*\))?"
)
_HEDGE = r"(?:(?:simply|basically|essentially|generally|typically|usually|thus|therefore) )?"
_DASH = r" ?[:：—] ?| [–=-] "
_WITHIN = r"(?:^|[,;] )<within> "
_WE_DEFINE = r"(?<!\b(?:not|to) )\bdefine[sd]? (?:(?:an?|the) \w+[’']s )?"
_AS = r",?(?: \([^()]*\),?)? (?:as|to be) "
_ITEM = regex.compile(r"D?[JNSP]*[NSP][,C(.]|D?[JNSP]+oD?[JNSP]+,C?D|G")
_ENDS_IN_ITEM = regex.compile(r"(?<!^)[VEIGo]D?[JNSP]*[NSP],$")
_PAST_VERB = regex.compile(r"[^W]*?[NSP]R?E")
_HAS_QUALITY = r"(?:[^,]+, )?(?P<it>[^,]{1,40}?) (?:<copula>|has|<is_called><called>) $"


def as_subject(setting: Setting, grammar: Grammar, is_known: bool) -> Iterator[Meaning]:
    """ "X is …". More may come before the verb if X `is_known` to be a term."""
    after = setting.after
    is_used = grammar.ending(r"\b(?:uses?|used|utiliza\w*|usa\w*) ", setting.before)
    if is_used and (cue := grammar.match(" <defines> ", after)):
        yield Meaning(after[cue.end() :], Frame.DEFINES)
    if grammar.ending(_WE_DEFINE, setting.before) and (cue := grammar.match(_AS, after)):
        yield _phrase(after[cue.end() :], Frame.DEFINES, grammar)
    if not opens_clause(setting.before, grammar):
        return
    has_verb = grammar.match(_VERB, after) or (
        grammar.is_english and grammar.opens_with_verb(after[1:])
    )
    between = rf"(?:{_ANY_OWNER if is_known else _OWNER}|, [^,]+,){_VERB}"
    if not has_verb and (skipped := grammar.match(between, after)):
        after = after[skipped.end() :]
    if meaning := _predicate(after, grammar, is_known):
        yield meaning


def opens_clause(before: str, grammar: Grammar) -> bool:
    """Whether what follows these words is the subject of a clause."""
    if not before.strip() or grammar.ending(r"[;:—] ?|\b(?:while|whereas|is that) ", before):
        return True
    if grammar.ending(r", <joins> ", before):
        return grammar.has_verb(before)
    return before.endswith(", ") and not grammar.match(r"(?:if|when|si|wenn) ", before)


def _predicate(after: str, grammar: Grammar, is_known: bool) -> Meaning | None:
    if cue := grammar.match(rf" {_HEDGE}<defines>,? ", after):
        return _phrase(after[cue.end() :], Frame.DEFINES, grammar)
    if cue := grammar.match(" <happens> ", after):
        return Meaning(after[cue.end() :], Frame.HAPPENS, Form.CLAUSE)
    for frame, verb in ((Frame.STATES, " <states> "), (Frame.CONSISTS, " <consists> ")):
        if grammar.match(verb, after):
            return Meaning(after, frame, Form.PREDICATE)
    if grammar.match(" <is_called><called> ", after):
        return None
    cue = grammar.match(rf" <copula> {_HEDGE}", after)
    rest = after[cue.end() :] if cue else ""
    if cue and (grammar.opens_noun_phrase(rest) or (is_known and not grammar.is_english)):
        return Meaning(_in_two(rest, grammar), Frame.COPULA)
    if cue or (after[:1] == " " and grammar.opens_with_verb(after[1:])):
        return Meaning(after, Frame.PREDICATE, Form.PREDICATE)
    return None


def _in_two(text: str, grammar: Grammar) -> str:
    """ "The deepest layer and holds the skin" as "the deepest layer that holds the skin"."""
    tokens = tagged(text) if grammar.is_english else None
    if not tokens or not (first := regex.match(r"[^WV,]*(?=C(?:V|S[DJ]))", tokens.tags)):
        return text
    start, end = tokens.spans[first.end()]
    return f"{text[:start]}that{text[end:]}" if text[start:end] == "and" else text


def _phrase(text: str, frame: Frame, grammar: Grammar) -> Meaning:
    is_noun = grammar.opens_noun_phrase(text) and not grammar.has_verb(grammar.trimmed(text))
    return Meaning(text, frame, Form.NOUN if is_noun else Form.CLAUSE)


def as_quality(setting: Setting, grammar: Grammar) -> Iterator[Meaning]:
    """ "A graph is X if it has no cycle", as "said of a graph if it has no cycle"."""
    cue = grammar.match(r"(?: <of> \w+)?(?:,(?! when))? (?=<condition> )", setting.after)
    if cue and (subject := grammar.match(_HAS_QUALITY, setting.before)):
        it, condition = grammar.uncapitalised(subject["it"]), setting.after[cue.end() :]
        text = f"said of {it} {condition}" if grammar.is_english else f"{it}, {condition}"
        if grammar.opens_noun_phrase(it) and not grammar.match("the ", it):
            yield Meaning(text, Frame.CONDITION, Form.CLAUSE)


def set_off(setting: Setting, grammar: Grammar, opens_line: bool) -> Iterator[Meaning]:
    """What brackets, a dash, a colon or a comma add to a term."""
    before, after = setting.before, setting.after
    is_long = not grammar.is_english and length_of(setting.gloss) > 3
    if is_long or (setting.gloss and grammar.opens_noun_phrase(setting.gloss)):
        yield Meaning(setting.gloss, Frame.APPOSITION)
    if dash := grammar.match(_DASH, after):
        rest = after[dash.end() :]
        rest = rest if opens_line or "—" not in dash[0] else rest.partition("—")[0]
        rest = grammar.pattern("^(?:<that_is>|or|(?:this|these) <copula>) ").sub("", rest)
        if opens_line:
            yield _phrase(_unpointed(rest, grammar), Frame.LISTED, grammar)
        elif "=" not in dash[0] and not grammar.match(r"(?:<joins>|such as|for|like) ", rest):
            yield _phrase(rest, Frame.APPOSITION, grammar)
    elif grammar.match(r", | (?:in which|whereby) ", after):
        yield from _after_comma(before, after.removeprefix(",")[1:], grammar)


def _unpointed(text: str, grammar: Grammar) -> str:
    """ "This ridge extends along the jaw" as "the ridge that extends along the jaw"."""
    if not grammar.is_english or not text.startswith(("This ", "These ")):
        return text
    tokens = tagged(text)
    if not (subject := regex.match(r"D[^VW]*?[NS)](?=R?V)", tokens.tags)):
        return text
    end = tokens.spans[subject.end() - 1][1]
    return f"the {text[:end].partition(' ')[2]} that{text[end:]}"


def _after_comma(before: str, rest: str, grammar: Grammar) -> Iterator[Meaning]:
    is_subject = not grammar.has_verb(before)
    if rest.startswith("or ") and _ENDS_IN_ITEM.search(tags_of(before)):
        return  # "a lake, a pond, or a marsh"
    if cue := grammar.match("<that_is> ", rest) or _or_in_other_words(rest, grammar):
        phrase = grammar.up_to_comma(rest[cue.end() :], is_subject)
        yield _phrase(phrase, Frame.APPOSITION, grammar)
    elif cue := grammar.match("<relative> ", rest):
        phrase = grammar.up_to_comma(rest[cue.end() :], is_subject)
        if meaning := _predicate(f" {phrase}", grammar, is_known=False):
            yield replace(meaning, frame=Frame.APPOSITION) if meaning.form is Form.NOUN else meaning
    elif cue := grammar.match("(?:in which|by which|whereby|wherein|when) ", rest):
        phrase = grammar.up_to_comma(rest[cue.end() :], is_subject)
        yield Meaning(phrase, Frame.WITHIN, Form.CLAUSE)
    elif _renames(before, rest, phrase := grammar.up_to_comma(rest, is_subject), grammar):
        yield Meaning(phrase, Frame.APPOSITION)
    elif (within := grammar.ending(_WITHIN, before)) and not grammar.has_verb(
        before[: within.start()]
    ):
        yield Meaning(rest, Frame.WITHIN, Form.CLAUSE)


def _or_in_other_words(rest: str, grammar: Grammar) -> regex.Match[str] | None:
    """The "or" of "silt, or soil carried by a river", which offers no second thing."""
    is_explained = grammar.is_english and regex.match(r"CJ*[NS]+(?:E[IT]|W)", tags_of(rest))
    return grammar.match("or ", rest) if is_explained else None


def _renames(before: str, rest: str, phrase: str, grammar: Grammar) -> bool:
    """Whether the phrase that opens the rest renames the term, and is no next item or clause."""
    if phrase == rest and grammar.ending(_WITHIN, before):
        return False
    phrase = grammar.trimmed(phrase)
    is_class = not grammar.is_english and grammar.match(r"\w{4,}(?: \w+)? <relative> ", phrase)
    if grammar.has_verb(phrase) or not (is_class or grammar.opens_noun_phrase(phrase)):
        return False
    if not grammar.is_english:
        is_short = regex.search("[,(]", " ".join(phrase.split()[:3])) or length_of(phrase) < 4
        return not (is_short or length_of(before) == 1 or grammar.match("<within> ", before))
    tags = tags_of(f", {rest}")[1:]
    is_opening = regex.match(r"[IGTWR]", tags_of(before)) and not grammar.has_verb(before)
    is_clause = is_opening and phrase in rest[-len(phrase) - 1 :] and _PAST_VERB.match(tags)
    return not (_ITEM.match(tags) or is_clause) and (tags[0] == "D" or not before.endswith(", "))
