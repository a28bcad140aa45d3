"""Other wordings that rules can vouch for, and the parts of an answer that are close to it."""

from collections.abc import Iterator

import regex

from core.study.grading.algebra import is_restated
from core.study.grading.lists import Compare
from core.study.grading.measures import compare_amounts
from core.study.grading.names import is_respelt, short_names
from core.study.grading.notation import same_notation, with_signs_for_words
from core.study.grading.patterns import rewriter
from core.study.grading.phrases import plain_words
from core.study.grading.quantities import MONTHS
from core.study.grading.romaji import is_romaji_for
from core.study.grading.sentences import FUNCTION_WORDS, NEGATIONS
from core.study.grading.verdicts import INCOMPLETE, RIGHT, SLIP, Grade, worst

_TYPED_OPENING = regex.compile(
    r"^(?:i think |i guess )?(?:(?:it|that|he|she|the answer)(?:'s| is| was)"
    r"|they(?:'re| are| were))(?: called)? |^i (?:think|guess) "
    r"|^(?:the )?(?:planet|element|city of|year|sir|(?:king|queen)(?= \w+ [ivx]+$)) ",
    regex.IGNORECASE,
)
_BEFORE_A_NUMBER = regex.compile(
    r"^(?:(?:in|on|from(?=.* to )|about|around|roughly|approximately|approx\.|circa|ca|ca?\.) "
    rf"|[~≈] ?)+(?:the )?(?=-?\d|(?:{MONTHS}) \d)",
    regex.IGNORECASE,
)
# A sentence that only leads up to a number, a name or a thing: "It was signed in 1215."
_LEAD_UP = regex.compile(
    r"^(?:It|They|He|She|This|There)(?:'s| is| was| are| were)? (?:(?:\p{Ll}+ed|born|built"
    r"|written|made|found|began|fell) )?(?:(?:in|on|at|by) (?=\d|the |\p{Lu})|(?<=called |named )"
    r"|(?<=There \w+ )(?=\d)|(?<=(?:'s|is) )(?=(?:an?|the) \S+ \S+ ))"
    r"|^The (?:(?:answer|capital|author|symbol|result) (?:is|was)|(?:state|city) of) (?=\p{Lu}|\d)"
)
# The opening of a definition or a reason, which says nothing by itself.
_SUBJECT = regex.compile(
    r"^(?:because )?(?:it(?:'s| is)? |they(?:'re| are)? |(?<=because )"
    r"|(?:something|someone|an? (?:person|thing|word|substance|device)) (?:that|who|which) )"
    r"(?=\S+ \S)(?!was |were |will |had )",
    regex.IGNORECASE,
)
_PLACEHOLDER = regex.compile(
    r"(?<=^to \w.*) (?:something|someone|somebody|sth|sb|s\.o)\b\.?(?: (?:to|for) s\w+\.?$)?"
)
# Words that may be left out, but not exchanged: "dependent (on)", "(yo) quiero agua".
_IMPLIED = regex.compile(
    r"(?<=^\w{3,}(?:[ae]nt|ous|ive|ble|ful)) (?:on|of|to|with)\.?$|^[Yy]o (?=\p{L}+oy? )"
)
_WORKING = regex.compile(r"^[^;]*=[^;]*-> ?(?=\p{L} ?=[^=;,]*$)")  # "2x = 16 → x = 8"
_in_one_wording = rewriter(
    (r"^(?:it|they) (?=\w+(?:ses|les|ts|ls|ks|ds)\.?$)", ""),  # "It doubles."
    (r"\bdoes(?: not|n'?t) have (?:an?|any)\b", "has no"),
    (r"\bdo(?: not|n'?t) have (?:an?|any)\b", "have no"),
    (r"(?<=\w{4} )which(?= \w+s )", "that"),
    (r"^(?:because of|due to|by(?= \w+ing )) ", ""),
    (r"(?<=^\p{Han}{2,4})(?<![们們己国國人])的$", ""),
    (r"^(?:the )?(?:19)?([2-9]0)'?s$", r"\1s"),
    (r"\b(1\d|20)(\d\d)-(\d\d)$", r"\1\2-\1\3"),
    (r"(?<=^\d+) years old$", ""),
    (r"(?<= )half(?= )", "1/2"),
    (r"(?<=^\d+) and(?= \d/\d)", ""),
    (r"(?<=^\d+) out of (?=\d+$)", "/"),
    (r"^O\((.*log.*|n\W.*)\)$", r"\1"),
    flags=regex.IGNORECASE,
)
_YES_OR_NO = regex.compile(
    r"(yes|no|true|false)(?:[,.;:!]| -) "
    r"(?:(because|since|as)|it|they|he|she|there|this|the|only)\b",
    regex.IGNORECASE,
)
_UNSTRESSED = frozenset({"the", "a", "an", "its", "their"})
_VERBS = frozenset({"is", "are", "was", "were", "has"})
_OPENS_A_CLAUSE = frozenset({"if", "when", "because", "at", "in", "during", "after", "before"})
_ASKS_FOR_A_FORM = regex.compile(r"factor|expand|simplif|commut", regex.IGNORECASE)
_ASKS_WHERE_OR_HOW = regex.compile(r"(?:Where|How)(?!.*\b(?:I|you|say)\b) .*\?$")
_PREPOSITION = regex.compile(r"^(?:in|at|by|through|via) ", regex.IGNORECASE)
_FEWEST_IN_A_PHRASE = 3


def reworded(
    answer: str, typed: str, question: str, compare: Compare, *, strict: bool
) -> Iterator[Grade]:
    """Grades for `typed` as another wording of one form of the answer. None is exact."""
    bare = _PLACEHOLDER.sub("", _BEFORE_A_NUMBER.sub("", _TYPED_OPENING.sub("", typed)))
    fact = _PLACEHOLDER.sub("", _BEFORE_A_NUMBER.sub("", _LEAD_UP.sub("", answer)))
    pairs = [(short, bare) for short in (answer, fact, *short_names(fact, question))]
    pairs.append((_WORKING.sub("", answer), typed))
    pairs.append((_IMPLIED.sub("", answer), typed))
    if {answer.lower()[:2], typed.lower()[:2]} != {"it", "th"}:  # "it" is not "they"
        pairs.append((_SUBJECT.sub("", answer), _SUBJECT.sub("", typed)))
    pairs.append((_in_one_wording(answer), _in_one_wording(typed)))
    if _ASKS_WHERE_OR_HOW.match(question):
        pairs += [(_PREPOSITION.sub("", answer), typed), (answer, _PREPOSITION.sub("", typed))]
    for pair in dict.fromkeys(pairs):
        if pair != (answer, typed):
            yield worst((RIGHT, compare(*pair)))
    if not strict and is_romaji_for(answer, typed):
        yield RIGHT
    if not strict and any(is_respelt(*pair) for pair in pairs):
        yield SLIP
    signed = with_signs_for_words(answer), with_signs_for_words(bare)
    if signed != (answer, bare) and same_notation(*signed):
        yield RIGHT
    if is_restated(answer, signed[1]) and not _ASKS_FOR_A_FORM.search(question):
        yield RIGHT
    yield compare_amounts(fact, bare, question)
    wanted, given, asked = plain_words(answer), plain_words(bare), plain_words(question[:400])
    if _is_rearranged(wanted, given) and not regex.search(r". A\b|\d/", answer):
        yield RIGHT
    if _is_all_that_is_new(wanted, given, asked) and question.rstrip().endswith("?"):
        yield RIGHT
    if given[-1:] and given[-1] in asked[1:3] and asked[0] in ("which", "what"):
        yield worst((RIGHT, compare(answer, bare.rpartition(" ")[0])))  # "Nile river"
    if (said := _YES_OR_NO.match(answer)) and given == [said[1].lower()]:
        yield INCOMPLETE if said[2] or "why" in asked else RIGHT


def _is_rearranged(wanted: list[str], given: list[str]) -> bool:
    """Whether a phrase differs only in "its" and the like, or in the order of clauses or a pair."""
    if wanted == given or not FUNCTION_WORDS.intersection(wanted[1:-1]):
        return False
    wanted, given = ([word for word in each if word not in _UNSTRESSED] for each in (wanted, given))
    if len(wanted) != len(given) or len(wanted) < _FEWEST_IN_A_PHRASE:
        return False
    if wanted[-4:-1:2] == ["of", "and"] and given == wanted[:-3] + wanted[:-4:-1]:
        return True
    return wanted == given or any(
        given == wanted[at:] + wanted[:at] and _OPENS_A_CLAUSE.intersection((wanted[0], given[0]))
        for at in range(2, len(wanted) - 1)
    )


def _is_all_that_is_new(wanted: list[str], given: list[str], asked: list[str]) -> bool:
    """Whether the answer is the typed words, in a sentence that otherwise repeats the question."""
    size = len(given)
    at = next((at for at in range(len(wanted)) if wanted[at : at + size] == given), None)
    if at is None or FUNCTION_WORDS.issuperset(given) or set(given) <= set(asked):
        return False
    rest = {*wanted[:at], *wanted[at + size :]} - _UNSTRESSED - _VERBS
    return bool(rest) and rest <= set(asked) and NEGATIONS.isdisjoint(rest)
