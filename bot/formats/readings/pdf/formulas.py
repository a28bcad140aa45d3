"""Mathematics as it is printed, put on one line: powers, fractions and sums with their limits."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from bot.formats.markup.symbols import lowered, raised
from bot.formats.readings.pdf.boxes import Box, around
from bot.formats.readings.pdf.runs import Run

SCRIPT_SIZE = 0.88  # of the line's type, at most

# TeX's font of large signs has them in the places of letters.
_OPERATORS = dict(zip("PXQYRZHIS[T\\LM", "∑∑∏∏∫∫∮∮⋃⋃⋂⋂⊕⊕", strict=True))
_SIGNS = dict(zip("pqrs¡¢³´µ¶Ã!£¤\x10\x11\x12\x13", "√√√√()()()()[]()()", strict=True))
_WITH_LIMITS = frozenset(_OPERATORS.values())
_SIGN = re.compile(r"([=≠<>≤≥≈≡→←↔⇒⇔∈∉⊂⊆+−×±∪∩∧∨]+|(?<!·)·(?!·))")
_UNARY = re.compile(r"(^|[(\[{,=≠<>≤≥≈→] *) ([+−±]) ")
_BRACKETED = re.compile(r"\([^()]*\)")
_ONE_TERM = re.compile(
    r"√?(?:[\d.]+|[^\W\d_])[²³¹\u1d2c-\u1d6a\u2070-\u209c!]*|(?:[a-zA-Z]+[ₐ-ₜ₀-₉ᵢ-ᵥ]*)?\([^()]*\)!?"
)
_MOST_RULES = 200
_MOST_RUNS = 60  # above or below one fraction's bar


def main_run(runs: Sequence[Run]) -> Run:
    """The run that gives a line its size and baseline: neither a drop capital nor a power."""
    upright = [run for run in runs if not run.large] or runs
    enough, seen = sum(len(run.text.strip()) for run in upright) / 5, 0
    for run in sorted(upright, key=lambda run: (-run.size, -len(run.text))):
        seen += len(run.text.strip())
        if seen >= enough or (run.maths and seen):
            return max((one for one in upright if one.size == run.size), key=lambda r: len(r.text))
    return upright[0]


def shift_of(run: Run, main: Run) -> int:
    """1 for a raised run, -1 for a lowered one, and 0 for one that stands on the line."""
    rise = (run.y - main.y) / main.size
    if run.size > SCRIPT_SIZE * main.size or run.large:
        return 0
    return 1 if rise > 0.18 else -1 if rise < -0.08 else 0


def with_scripts(runs: Sequence[Run], main: Run) -> Iterator[Run]:
    """The runs, with each raised or lowered stretch as one run in Unicode's letters for it."""
    for is_shifted, group in groupby(runs, lambda run: shift_of(run, main) != 0):
        if not is_shifted:
            yield from group
            continue
        script = list(group)
        low, high = ([run for run in script if shift_of(run, main) == to] for to in (-1, 1))
        written = (lowered(flat(low)) if low else "") + (raised(flat(high)) if high else "")
        gap = " " * script[-1].text.endswith(" ")
        yield script[0]._replace(text=written + gap, right=script[-1].right, maths=False)


def spaced(runs: Sequence[Run]) -> Iterator[Run]:
    """The runs, with the same space on both sides of each sign between two terms."""
    for before, run in zip([None, *runs], runs, strict=False):
        if not run.maths or run.text[:1] == " " or "/" in run.text:
            yield run
            continue
        apart = _SIGN.sub(r" \1 ", run.text)
        # A sign after a word's space, a bracket or another sign belongs to the number.
        last = before.text.rstrip()[-1:] if before else "("
        is_near = before and run.left - before.right < 0.26 * run.size
        follows_term = is_near and last not in "([{,;" and not _SIGN.match(last)
        yield run._replace(text=_UNARY.sub(r"\1\2", "\0" * bool(follows_term) + apart).lstrip("\0"))


def flat(runs: Sequence[Run]) -> str:
    """A small part of a formula, as text."""
    return " ".join("".join(run.text for run in with_scripts(runs, main_run(runs))).split())


def folded(runs: Sequence[Run], rules: Sequence[Box]) -> list[Run]:
    """The runs, with each fraction, and each large operator with its limits, made one."""
    result = [_named(run) if run.large else run for run in runs]
    for rule in sorted(rules, key=lambda rule: rule.width)[:_MOST_RULES]:
        _fold_root(result, rule)
        _fold_fraction(result, rule)
    for at in reversed(range(len(result))):
        if at < len(result) and result[at].large and result[at].text.strip() in _WITH_LIMITS:
            _fold_limits(result, at)
        elif at < len(result) and result[at].large and result[at].text == "(":
            _fold_binomial(result, at)
    return result


def _named(run: Run) -> Run:
    letters = run.text.replace(" ", "")
    signs = "".join(_OPERATORS.get(one) or _SIGNS.get(one, "") for one in letters)
    if letters in _WITH_LIMITS or letters == "√":
        signs = letters
    return run._replace(text=signs, stacked=signs not in _WITH_LIMITS and signs != "√")


def _fold_root(runs: list[Run], rule: Box) -> None:
    for at, sign in enumerate(runs):
        if sign.text == "√" and abs(sign.right - rule.left) + abs(sign.y - rule.bottom) < 3:
            after = runs[at + 1 : at + _MOST_RUNS]
            under = takewhile(lambda run: rule.left - 1 < run.left < rule.right - 1, after)
            if inner := list(under):
                written, y = f"√{_term(flat(inner))}", main_run(inner).y
                whole = sign._replace(text=written, right=rule.right, y=y, large=False)
                runs[at : at + 1 + len(inner)] = [whole]
            return


def _fold_binomial(runs: list[Run], at: int) -> None:
    """Two small terms, one over the other, in large brackets within a line of text."""
    sign = runs[at]
    after = runs[at + 1 : at + _MOST_RUNS]
    inner = list(takewhile(lambda run: run.size <= SCRIPT_SIZE * sign.size, after))
    upper = list(takewhile(lambda run: run.y > inner[0].y - sign.size / 3, inner))
    if len(upper) < len(inner) < len(after) and (end := after[len(inner)]).text == ")":
        written = f"C({flat(upper)}, {flat(inner[len(upper) :])})"
        y = inner[-1].y + sign.size / 3
        whole = sign._replace(text=written, right=end.right, y=y, large=False, stacked=False)
        runs[at : at + 2 + len(inner)] = [whole]


def _fold_fraction(runs: list[Run], rule: Box) -> None:
    def stands(run: Run, side: int) -> bool:
        """Whether it is just above the bar (1) or just below (-1), and no wider."""
        rise = side * (run.y + 0.25 * run.size - rule.top) / run.size
        return rule.left - 1.5 < run.left and run.right < rule.right + 2.5 and 0.1 < rise < 2

    for at in range(1, len(runs)):
        if not (stands(runs[at], -1) and stands(runs[at - 1], 1)):
            continue
        before = reversed(runs[max(at - _MOST_RUNS, 0) : at])
        above = list(takewhile(lambda run: stands(run, 1), before))[::-1]
        below = list(takewhile(lambda run: stands(run, -1), runs[at : at + _MOST_RUNS]))
        spans = [(min(r.left for r in one), max(r.right for r in one)) for one in (above, below)]
        size = main_run(above).size
        is_centred = all(abs(sum(span) - rule.left - rule.right) < size for span in spans)
        if is_centred and max(right - left for left, right in spans) > rule.width - 0.5 * size:
            start, end = at - len(above), at + len(below)
            parts = [*above, *below]
            beside = [run.size for run in (*runs[start - 1 : start], *runs[end : end + 1])]
            size = max(size, min(beside, default=size))
            written = f"{_product(flat(above))}/{_term(flat(below))}"
            following = runs[end].text[:1] if end < len(runs) else ""
            is_factor = (following.isalnum() or following == "(") and (
                0 <= runs[end].left - rule.right < 0.25 * size
            )
            whole = Run(
                f"({written})" if is_factor else written,
                rule.left,
                rule.right,
                rule.bottom - 0.25 * size,
                size,
                maths=True,
                opens=above[0].opens,
                stacked=any(run.stacked or "/" in run.text for run in parts),
                reach=_reach(parts),
            )
            runs[start:end] = [whole]
            return


def _reach(runs: Sequence[Run]) -> tuple[float, float]:
    box = around(run.box for run in runs)
    return box.bottom, box.top


def _product(formula: str) -> str:
    return f"({formula})" if re.search(r".[-+−±/]", _BRACKETED.sub("x", formula)) else formula


def _term(formula: str) -> str:
    return formula if _ONE_TERM.fullmatch(formula) else f"({formula})"


def _fold_limits(runs: list[Run], at: int) -> None:
    """Take in the limits that a displayed operator has above and below it."""
    sign = runs[at]

    def is_limit(run: Run) -> bool:
        is_near = sign.left - 2 * sign.size < run.left < sign.right + 2 * sign.size
        return is_near and run.size <= SCRIPT_SIZE * sign.size and not run.large

    before = reversed(runs[max(at - _MOST_RUNS, 0) : at])
    first = list(takewhile(lambda run: is_limit(run) and run.y > sign.y, before))[::-1]
    after = runs[at + 1 : at + _MOST_RUNS]
    later = list(takewhile(lambda run: is_limit(run) and run.y > sign.y, after))
    after, upper = after[len(later) :], first + later
    lower = list(takewhile(lambda run: is_limit(run) and run.y < sign.y - 1.4 * sign.size, after))
    if lower and lower[0].left < sign.right - 1:
        written = sign.text + lowered(flat(lower)) + (raised(flat(upper)) if upper else "")
        right = max(run.right for run in (sign, *lower))
        whole = sign._replace(
            text=f" {written} ",
            right=right,
            y=sign.y - 0.95 * sign.size,
            large=False,
            reach=_reach([sign, *upper, *lower]),
            opens=[*first, sign][0].opens,
        )
        runs[at - len(first) : at + 1 + len(later) + len(lower)] = [whole]
