"""Chooses wrong options: on the key's subject, of its shape, and never right themselves."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice
from math import fsum, log, sqrt
from random import Random

from core.study.options.answers import FEWEST_SHARED, Answer, is_near_duplicate, stems
from core.study.prose.terms import mentions

WRONG_OPTIONS = 3
SHORTLIST, MOST_TRIED = 9, 40  # candidates, and sets of them; these bound the cost
SUBJECT = 10  # the weight of a shared subject, against those of `Answer.shape`
SAME_FACT = 0.75  # the share from which a candidate is taken for a copy of the key's card
GLARING = 3  # the key may not be alone in a trait of this weight
STANDS_OUT, UNNOTICED = 2.5, 12  # times as long as another option, and characters longer
OFF_RANK = 3  # for each place that the key is from the rank that was drawn for it

_CATCH_ALL = re.compile(r"(?i)\W*(?:all|none|both|neither) of (?:the above|these|them)\W*")


def wrong_options(
    key: Answer,
    candidates: Sequence[Answer],
    chance: Random,
    fewest: int = WRONG_OPTIONS,
    shown: Callable[[Answer], str] = lambda answer: answer.text,
) -> tuple[str, ...]:
    """From `fewest` to three, or none if the candidates cannot supply fair ones.

    Earlier candidates are slightly preferred. `shown` gives an answer as it will be printed.
    """
    ours, candidates = shown(key), [one for one in candidates if one.text.strip()]
    twins = [one.text for one in candidates if one.asks & key.asks][:SHORTLIST]
    right = {ours, key.text, *key.accepted, *twins}
    costs, written, accepted = dict[str, float](), dict[str, Answer](), set[str]()
    for cost, one in islice(_ranked(key, candidates, chance), MOST_TRIED):
        if len(costs) < SHORTLIST and not _is_unfair(key, one, right):
            text = shown(one)
            costs.setdefault(text, cost + GLARING * (("___" in text) != ("___" in ours)))
            written.setdefault(text, one)
    for size in range(WRONG_OPTIONS, fewest - 1, -1):
        for wrong in _sets(key, ours, costs, size, chance):
            if accepted.intersection(wrong) or _stands_out(key, [written[text] for text in wrong]):
                continue
            if any(is_near_duplicate(*pair) for pair in combinations((ours, *wrong), 2)):
                continue
            # The grader is slow, so it is asked last.
            accepted |= {text for text in wrong if key.accepts(written[text].text)}
            if accepted.isdisjoint(wrong):
                return wrong
    return ()


def _ranked(key: Answer, pool: Sequence[Answer], chance: Random) -> list[tuple[float, Answer]]:
    """Best first, by shape and by the share of the key's TF-IDF weight that each has too."""
    overlaps = [one.words & key.words for one in pool]
    uses = Counter(chain(key.words, *overlaps))
    idf = {word: log((len(pool) + 2) / times) for word, times in uses.items()}
    ranked, whole = [], fsum(idf.values())
    for at, (one, shared) in enumerate(zip(pool, overlaps, strict=True)):
        share = fsum(map(idf.__getitem__, shared)) / whole if shared else 0
        share *= sqrt((len(key.words) + 1) / (len(one.words) + 1))
        if (share < SAME_FACT or len(shared) < FEWEST_SHARED) and key.asks.isdisjoint(one.asks):
            cost = one.misfit + sum(trait[0] for trait in key.shape - one.shape)
            cost += max(abs(log((len(key.text) + UNNOTICED) / (len(one.text) + UNNOTICED))), 0.4)
            cost += at / (at + SHORTLIST) + chance.random() - SUBJECT * sqrt(share)
            ranked.append((cost, one))
    return sorted(ranked, key=lambda pair: pair[0])


def _is_unfair(key: Answer, other: Answer, right: set[str]) -> bool:
    """An answer whose own question names the key may be a kind of it, and so right too."""
    text = other.text
    named = mentions(key.question, text) and not mentions(key.question, key.text)
    named = named or mentions(other.question, key.text)
    vowels = {one[0].lower() in "aeiou" for one in (key.text, text)}
    if named or (len(vowels) > 1 and re.search(r"(?i)\ban? (?:___|\[)", key.question)):
        return True
    return bool(_CATCH_ALL.fullmatch(text)) or any(is_near_duplicate(text, one) for one in right)


def _sets(
    key: Answer, ours: str, costs: dict[str, float], size: int, chance: Random
) -> Iterator[tuple[str, ...]]:
    """Sets of wrong options, best first.

    A guesser may pick the longest option, or the one with most words from the question or from
    the other options. The key's rank by each is drawn at random, and sets that keep to it win.
    """
    words, asked = {text: stems(text) for text in (ours, *costs)}, stems(key.question)
    ranks = [chance.randint(0, size) for _ in range(3)]
    shared = {one: {t: len(words[one] & words[t]) * (t != one) for t in words} for one in words}

    def cost(wrong: tuple[str, ...]) -> float:
        total, options = sum(costs[text] for text in wrong), (ours, *wrong)
        for rank, (mine, *theirs) in zip(
            ranks,
            (
                [len(text) for text in options],
                [len(words[text] & asked) for text in options],
                [sum(map(shared[text].__getitem__, options)) for text in options],
            ),
            strict=True,
        ):
            below = sum(map(mine.__gt__, theirs))
            total += OFF_RANK * max(below - rank, rank - below - theirs.count(mine), 0)
        return total

    return iter(sorted(combinations(costs, size), key=cost))


def _stands_out(key: Answer, wrong: Sequence[Answer]) -> bool:
    shared = set.intersection(*(one.shape for one in wrong)) - key.shape
    lengths = (sorted((len(key.text), len(one.text))) for one in wrong)
    return any(weight >= GLARING for weight, *_ in shared) or all(
        long > STANDS_OUT * short and long - short > UNNOTICED for short, long in lengths
    )
