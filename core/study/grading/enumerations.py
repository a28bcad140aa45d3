"""Tells a list, of which every item is wanted, from synonyms, of which one will do.

Commas alone do not say which it is. The question may, and so may items that cannot mean the same.
"""

import regex

from core.study.grading.forms import CONJUNCTION, split

_GAP = "[...]"
_FEWEST_WORDS = 4  # a shorter front, such as "two days", is a phrase to translate
_FEWEST_RIVALS = 3  # two may still be one word's meanings, as "blue, green" are of 青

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
_ASKS_FOR_ONE = regex.compile(r"\b(?:one of|any of|name (?:one|an?)|synonyms?|meanings?)\b")
_RIVALS = tuple(
    frozenset(words.split())
    for words in (
        "red orange yellow green blue indigo violet cyan magenta black white",
        "north east south west",
        "spring summer autumn winter",
        "monday tuesday wednesday thursday friday saturday sunday",
        "solid liquid gas plasma",
    )
)


def one_item_a_line(answer: str, question: str) -> str:
    """The answer in the shape of a list if it is one, and otherwise as it is."""
    items = split(r"(?<!\d),|,(?!\d)|;", answer)
    if len(items) < 2 or "\n" in answer or CONJUNCTION.search(answer):
        return answer
    is_list = _asks_for(len(items), question.casefold().lstrip("¿")) or _are_rivals(items)
    return "\n".join(items) if is_list else answer


def _asks_for(items: int, question: str) -> bool:
    if question.count(_GAP) == items:
        return True
    if len(question.split()) < _FEWEST_WORDS or _ASKS_FOR_ONE.search(question):
        return False
    counted = rf"(?<!\S)(?:{_COUNTS.get(items, items)}|{items}) \p{{L}}"
    # Two items are more often two translations of a sentence that happens to say "two".
    is_asked = items > 2 or regex.match(r"(?:name|give|what|which|the two)\b", question)
    return bool(_ASKS_FOR_ALL.match(question) or (is_asked and regex.search(counted, question)))


def _are_rivals(items: list[str]) -> bool:
    words = {item.casefold().rstrip(".") for item in items}
    return len(words) >= _FEWEST_RIVALS and any(words <= rivals for rivals in _RIVALS)
