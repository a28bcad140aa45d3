"""Tells a list, of which every item is wanted, from synonyms, of which one will do.

Commas alone do not say which it is. The question may, and so may items that cannot mean the same.
"""

import regex

from core.study.grading.forms import CONJUNCTION, is_series, split
from core.study.grading.lexicon import frequency
from core.study.grading.patterns import words_of
from core.study.grading.quantities import with_plain_quantities

_GAP = "[...]"
_FEWEST_WORDS = 4  # a shorter front, such as "two days", is a phrase to translate
_LONGEST_TOPIC = 80
_FEWEST_UNCOUNTED = 3  # two may still be one word's meanings, as "blue, green" are of 青
_EVERYDAY = 100  # least count in the English corpus, which also has some foreign words

_COUNTS = {
    2: "two|both|dos|deux|zwei|два|две",
    3: "three|tres|trois|drei|tre|três|три",
    4: "four|cuatro|quatre|vier|quattro|quatro|четыре",
    5: "five|cinco|cinq|fünf|cinque|пять",
    6: "six|seis|sechs|шесть",
    7: "seven|siete|sept|sieben|семь",
    8: "eight|ocho|huit|acht|восемь",
}
_ASKS_FOR_ALL = regex.compile(
    r"^(?:list|enumerate|name (?:all|the \w+s)|what (?:are|were) the|which are the|cuáles son"
    r"|quel(?:le)?s sont|welche sind|nenne die|перечисли(?:те)?)\b"
)
_ASKS_FOR_ONE = regex.compile(
    r"\b(?:one of|any of|(?:name|give) (?:one|an?)|an example|synonyms?|mean(?:s|ings?)?|define"
    r"|translat\w+|(?:word|term|name)s? for|you say|called|known as|signifi\w+|bedeutet|значит)\b"
    r"|^what(?: is|'s) (?:an? )?\S+(?: in \w+)?$"
)
_ASKS_FOR_ORDER = regex.compile(r"\b(?:order|sequence|steps|stages|phases)\b", regex.IGNORECASE)
# A question of fact. A question that is only a phrase to translate has a person in it.
_ASKS_FOR_FACTS = regex.compile(r"(?:what|which|who|name|state|give)\b(?!.*\b(?:i|you|your|we)\b)")
_TOPIC = regex.compile(
    r"(?![Tt]o )(?:(?:\p{L}+ )*?(\p{L}+) of .+|(?=\p{Lu})(?:\p{L}+ )+(\p{L}+):?)"
)
_RIVALS = tuple(
    words_of(words)
    for words in (
        "red orange yellow green blue indigo violet cyan magenta black white",
        "north east south west",
        "spring summer autumn winter",
        "monday tuesday wednesday thursday friday saturday sunday",
        "solid liquid gas plasma",
    )
)


def one_item_a_line(answer: str, question: str) -> str:
    """The answer with one item on each line if it is a list, and otherwise unchanged."""
    items = split(r"(?<!\d),|,(?!\d)|;", answer)
    if len(items) < 2 or "\n" in answer or CONJUNCTION.search(answer):
        return answer
    asked = question.casefold().lstrip("¿")
    is_list = _asks_for(len(items), asked) or (
        len(items) >= _FEWEST_UNCOUNTED
        and not _ASKS_FOR_ONE.search(asked)
        and (_are_rivals(items) or (";" not in answer and _asks_for_several(question)))
    )
    return "\n".join(items) if is_list else answer


def is_ordered(answer: str, question: str) -> bool:
    """Whether a list's order is known to matter: it is asked for, or the items show it."""
    items = split(r"[,;\n]", answer)
    are_numbers = all(word[0].isdigit() for word in with_plain_quantities(items))
    return bool(_ASKS_FOR_ORDER.search(question)) or are_numbers or is_series(items)


def _asks_for(items: int, question: str) -> bool:
    if question.count(_GAP) == items:
        return True
    if len(question.split()) < _FEWEST_WORDS or _ASKS_FOR_ONE.search(question):
        return False
    counted = rf"(?<!\S)(?:{_COUNTS.get(items, items)}|{items}) \p{{L}}"
    # Two items are more often two translations of a sentence that happens to say "two".
    is_asked = items > 2 or regex.match(r"(?:name|give|what|which|the two)\b", question)
    return bool(_ASKS_FOR_ALL.match(question) or (is_asked and regex.search(counted, question)))


def _asks_for_several(question: str) -> bool:
    is_of_fact = len(question.split()) >= _FEWEST_WORDS and _ASKS_FOR_FACTS.match(question.lower())
    return bool(is_of_fact) or _is_plural_topic(question)


def _is_plural_topic(question: str) -> bool:
    """Whether the front names a category, as "Noble gases" does and "running shoes" does not."""
    topic = _TOPIC.fullmatch(question[:_LONGEST_TOPIC])
    return topic is not None and _is_plural((topic[1] or topic[2]).lower())


def _are_rivals(items: list[str]) -> bool:
    """Whether the items cannot be synonyms: members of one known set, or all plurals."""
    words = {item.casefold().rstrip(".") for item in items}
    return any(words <= rivals for rivals in _RIVALS) or all(map(_is_plural, words))


def _is_plural(word: str) -> bool:
    if not regex.fullmatch(r"[a-z]{2,}[^isu]s", word) or not frequency(word, "en"):
        return False
    singulars = (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y")
    return any(frequency(each, "en") >= _EVERYDAY for each in singulars if each != word)
