"""What a chapter says about its terms beyond defining them: examples, causes and contrasts."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import regex

from core.study.outline.definitions.setting import setting_of, widened
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.tagging import tags_of
from core.study.outline.terms import Term
from core.study.outline.types import SURE, Cause, Contrast, Example
from core.study.prose.sentences import is_balanced, length_of

MAX_EXAMPLES = 4
CLAUSE_WORDS = range(3, 32)

_SUCH_AS = r",? (?:such as|tales como|como por ejemplo|tels? que) (?P<them>[^.;:()—]+)"
_IN_BRACKETS = r" \((?:e\.g\.,?|for example,|such as|por ejemplo,|z\. ?B\.) (?P<them>[^()]+)\)"
_EXAMPLES_OF = r"(?:^|, )(?:\w+ ){0,2}(?:examples? of|ejemplos? de) "
_IS_EXAMPLE = r" <copula> (?:an? |un |both |all )?(?:(?!not )\w+ )?(?:examples? of|ejemplos? de) "
_FOR_EXAMPLE = r"(?:for (?:example|instance)|por ejemplo|par exemple|zum beispiel|por exemplo), "
_ONLY_BEGINS = r"(?:imagine|suppose|consider|think|say|let|take)\b"
_BECAUSE = r",? (?:because(?! of)|porque|ya que|parce que|weil|perché) "
_LEADS_TO = (
    r" (?P<link>(?:(?:can|may|will|often|\w+ly) )?(?:causes?|caused(?! by)|leads? to|led to"
    r"|result(?:s|ed)? in|gives? rise to|triggers|provocan?|causan?|da lugar a|führt zu)) (?!of )"
)
_CAUSED_BY = (
    r" (?:(?:is|are|was|were|can be) (?:\w+ly |often )?(?:caused by|due to)|results? from) "
)
_BETWEEN = (
    r"\b(?:whereas|while|unlike|rather than|as opposed to|in contrast|differs? from"
    r"|mientras que|tandis que|während)\b"
)
_SIDE = rf"(?:^|, |{_BETWEEN}(?: to)? |between |between .+ and )(?:<within> )?<article>?"
_OPPOSING = r"(?:unlike|whereas|while|in contrast to|a diferencia de) |.*\bdifferences? between\b"
_IN_TURN = (
    r".{0,50}\b(?:(?:in|by) contrast|on the other hand|conversely|en cambio|por el contrario)\b"
)


def examples_of(term: Term, concordance: Concordance, grammar: Grammar) -> tuple[Example, ...]:
    found = [one for mention in term.mentions for one in _named_examples(mention, grammar)]
    if term.introduced and term.confidence >= SURE:
        following = concordance.beside(term.introduced.statement, 1)
        if following and (cue := grammar.match(_FOR_EXAMPLE, following.text)):
            scene = following.text[cue.end() :]
            is_told = scene.endswith(".") and not grammar.match(_ONLY_BEGINS, scene)
            if length_of(scene) >= 8 and is_told and _is_whole(scene, grammar):
                found.append(Example(scene[0].upper() + scene[1:], following.passage, True))
    fair = (one for one in found if not holds(one.text, term.text, *term.aliases))
    return tuple({one.text: one for one in fair}.values())[:MAX_EXAMPLES]


def _named_examples(mention: Mention, grammar: Grammar) -> Iterator[Example]:
    setting, them = setting_of(mention, grammar), ""
    # In "parts of a cell, such as the nucleus", the examples are not of cells.
    is_object = grammar.ending(r"\b(?:<of>|and|or) <article>?", mention.before)
    is_part = widened(mention, grammar).start < mention.start
    if cue := grammar.match(_IN_BRACKETS, mention.after) or grammar.match(_SUCH_AS, setting.after):
        them = "" if is_object or is_part else _noun_list(cue["them"], grammar)
    elif grammar.ending(_EXAMPLES_OF, setting.before):
        if cue := grammar.match(
            r" (?:includes?|incluyen|<copula>) (?P<them>[^.;:]+)", setting.after
        ):
            them = cue["them"]
    elif (cue := grammar.ending(_IS_EXAMPLE, setting.before)) and setting.after[:1] in ".,;":
        them = grammar.uncapitalised(setting.before[: cue.start()])
        them = them if grammar.opens_noun_phrase(them) and not grammar.has_verb(them) else ""
    if 0 < length_of(them) < CLAUSE_WORDS.stop and _is_whole(them, grammar):
        yield Example(them.strip(" ,"), mention.statement.passage)


def _noun_list(text: str, grammar: Grammar) -> str:
    """The text up to where a list of things ends and its sentence goes on."""
    items = text.split(", ")
    for number, item in enumerate(items):
        if grammar.has_verb(item) or not (
            number == 0 or grammar.opens_noun_phrase(regex.sub("^(?:and|or) ", "", item))
        ):
            return ", ".join(items[:number])
        if regex.search(r"\b(?:and|or) ", item):
            return ", ".join(items[: number + 1])
    return text if len(items) == 1 else items[0]


def _is_whole(words: str, grammar: Grammar) -> bool:
    """Whether the words make sense away from their paragraph."""
    leans = grammar.match(
        r"(?:it|its|they|their|he|his|she|her|that|those|both|each|such)\b", words
    )
    return is_balanced(words) and not leans and not grammar.points(words)


def causes_in(statements: Sequence[Statement], grammar: Grammar) -> Iterator[Cause]:
    for statement in statements:
        if statement.stands_alone and (parts := _cause_in(statement.text, grammar)):
            cause, effect, link = parts
            cause, effect = (grammar.uncapitalised(grammar.trimmed(one)) for one in (cause, effect))
            sizes = CLAUSE_WORDS if link == "because" else range(1, CLAUSE_WORDS.stop)
            is_sized = length_of(cause) in sizes and length_of(effect) in sizes
            if (
                is_sized
                and _is_whole(effect, grammar)
                and (link == "because" or _is_whole(cause, grammar))
            ):
                yield Cause(cause, effect, link, statement.passage)


def _cause_in(text: str, grammar: Grammar) -> tuple[str, str, str] | None:
    text = grammar.pattern(
        r"^(?:however|thus|in fact|in addition|for (?:example|instance)|\w+ly), "
    ).sub("", text)
    if opening := grammar.match(r"because (?!of )(?P<cause>[^,]+), (?P<effect>[^,]+)$", text):
        return opening["cause"], opening["effect"], "because"
    if cue := grammar.pattern(_BECAUSE).search(text):
        effect = text[: cue.start()]
        hedged = grammar.ending(
            r"\b(?:not|<copula>|be|only|partly|in part|just|<joins>|or|\w+ly)", effect
        )
        is_claim = not grammar.is_english or grammar.has_verb(effect)
        is_simple = not regex.search("[;:]", effect) and effect.count(",") < 2
        is_simple = is_simple and grammar.opens_noun_phrase(grammar.uncapitalised(effect))
        return (
            (text[cue.end() :], effect, "because")
            if is_claim and is_simple and not hedged
            else None
        )
    cue = grammar.pattern(_LEADS_TO).search(text) or grammar.pattern(_CAUSED_BY).search(text)
    if not cue or not _is_subject(text[: cue.start()], grammar):
        return None
    left, right = text[: cue.start()], text[cue.end() :]
    return (left, right, cue["link"]) if cue.groups() else (right, left, "can cause")


def _is_subject(words: str, grammar: Grammar) -> bool:
    # "The condition" stands for something that an earlier sentence names.
    if grammar.is_english and not regex.fullmatch(r"(?!D[NS]$)[^,;:W]*[NSP)]", tags_of(words)):
        return False
    return grammar.opens_noun_phrase(grammar.uncapitalised(words)) and not grammar.has_verb(words)


def contrasts_among(
    terms: Sequence[Term], held: Mapping[int, Sequence[tuple[Term, Mention]]], grammar: Grammar
) -> Iterator[tuple[str, Contrast]]:
    """Each contrast twice, under either term's key. `held` gives the terms in each statement."""
    for one, other, statement in _opposed(terms, held, grammar):
        if not holds(one.text, other.text) and not holds(other.text, one.text):
            yield one.key, Contrast(other.key, statement.passage)
            yield other.key, Contrast(one.key, statement.passage)


def _opposed(
    terms: Sequence[Term], held: Mapping[int, Sequence[tuple[Term, Mention]]], grammar: Grammar
) -> Iterator[tuple[Term, Term, Statement]]:
    for found in held.values():
        statement = found[0][1].statement
        # Only the subjects of the two halves are set against each other, not all that they name.
        sides = [term for term, mention in found if grammar.ending(_SIDE, mention.before)]
        is_contrast = grammar.match(_OPPOSING, statement.text) or grammar.pattern(_BETWEEN).search(
            statement.text
        )
        if is_contrast and len(sides) == 2:
            yield sides[0], sides[1], statement
    defined = [
        (term.introduced.statement, term) for term in terms if term.introduced and term.meaning
    ]
    defined.sort(key=lambda pair: pair[0].index)
    for (first, one), (second, other) in pairwise(defined):
        is_near = 0 < second.index - first.index <= 4 and first.section == second.section
        if is_near and grammar.match(_IN_TURN, second.text):
            yield one, other, second
