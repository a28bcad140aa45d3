"""Tells whether two formulas are equal, by giving their letters values and working both out."""

import ast
import cmath
import operator
from collections.abc import Callable
from random import Random

import regex

from core.study.grading.notation import compact, is_notation, same_notation
from core.study.grading.patterns import rewriter

_FUNCTIONS: dict[str, Callable[[complex], complex]] = {
    "sin": cmath.sin, "cos": cmath.cos, "tan": cmath.tan, "exp": cmath.exp,
    "ln": cmath.log, "log": cmath.log, "sqrt": cmath.sqrt, "abs": abs,
    "sec": lambda x: 1 / cmath.cos(x), "csc": lambda x: 1 / cmath.sin(x),
    "cot": lambda x: 1 / cmath.tan(x),
}  # fmt: skip
_OPERATORS: dict[type, Callable[[complex, complex], complex]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.Pow: operator.pow,
}  # fmt: skip
_CONSTANTS = {"π": cmath.pi, "e": cmath.e}
_NAME = "|".join(_FUNCTIONS)
_with_calls = rewriter(
    (r"√", "sqrt"),
    (r"pi", "π"),
    (r"·", "*"),
    (r"\*\*", "^"),
    (r"\|([^|]+)\|", r"(abs(\1))"),
    (rf"({_NAME})\^(\d) ?(\([^()]*\)|\w)", r"(\1(\3))^\2"),
    (rf"({_NAME}) ?([\d.]+\p{{L}}?|\p{{L}})", r"\1(\2)"),
)
_TOKEN = regex.compile(rf"{_NAME}|\d+(?:\.\d+)?|\S")
_LONGEST = 80
_ORDER_MATTERS = regex.compile(r"\p{Lu}|\||\p{L}\d|\b[fgh]\(|\p{L} \* \p{L}|--|\+\+|\*\*|^[-*]\w+$")

RELATION = regex.compile(r" ?(<=|>=|!=|==|->|[-+]=|[=<>]) ?")
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "!=": "!="}


def are_equal(one: str, other: str) -> bool | None:
    """None if either is not plain algebra."""
    try:
        first, second = _parsed(one), _parsed(other)
        return all(
            cmath.isclose(_value(first, trial), _value(second, trial), abs_tol=1e-12)
            for trial in range(2)
        )
    except (SyntaxError, ValueError, ArithmeticError):
        return None


def is_restated(answer: str, typed: str) -> bool:
    """Whether `typed` is the same formula in another order, or only the side that it solves for.

    Capitals may be matrices, and * a cross product, whose order matters.
    """
    theirs, mine = RELATION.split(answer), RELATION.split(typed)
    is_solved = len(theirs) == 3 and theirs[1] == "=" and regex.fullmatch(r"\p{L}", theirs[0])
    if is_solved and mine[:-1] in ([], theirs[:2]):
        return compact(theirs[2]) == compact(mine[-1]) or _is_reordered(theirs[2], mine[-1])
    if len(theirs) == len(mine) == 3:
        is_assignment = theirs[1] == "=" and all(map(str.isalnum, theirs[::2]))
        are_exchanged = all(map(same_notation, theirs[::2], mine[::-2]))
        return mine[1] == MIRRORED.get(theirs[1]) and are_exchanged and not is_assignment
    return (is_notation(answer) or is_notation(typed)) and _is_reordered(answer, typed)


def _is_reordered(answer: str, typed: str) -> bool:
    if _ORDER_MATTERS.search(answer.removesuffix(" + C")) or regex.search(
        r"\p{L}\d|--|\+\+|\|", typed
    ):
        return False
    has_letters = bool(regex.search(r"\p{L}", answer))
    return has_letters and _shape(answer) == _shape(typed) and bool(are_equal(answer, typed))


def _shape(formula: str) -> tuple[list[str], int]:
    """Its letters, and how many sums it has in brackets. Both change when it is multiplied out."""
    letters = regex.findall(r"\p{L}", formula.replace("pi", "π").replace("sqrt", ""))
    return sorted(letters), len(regex.findall(r"\([^()]*\w ?[-+]", formula))


def _parsed(formula: str) -> ast.expr:
    formula = _with_calls(formula.lower())
    if len(formula) > _LONGEST or regex.search(
        r"[^\w .()^*/+-]|_|[a-z]{4}", regex.sub(_NAME, " ", formula)
    ):
        raise ValueError(formula)
    source, ends_a_factor = "", False
    for token in _TOKEN.findall(formula):
        if ends_a_factor and (token[0].isalnum() or token == "("):
            source += "*"
        source += f" {token.replace('^', '**')}"
        ends_a_factor = token not in _FUNCTIONS and (token[-1].isalnum() or token == ")")
    return ast.parse(source.strip(), mode="eval").body


def _value(node: ast.expr, trial: int) -> complex:
    match node:
        case ast.Constant(int() | float() as number):
            return complex(number)
        case ast.Name(name):
            return complex(_CONSTANTS.get(name) or Random(f"{name}{trial}").uniform(0.3, 1.4))
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return _value(operand, trial) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, trial), _value(right, trial))
        case ast.Call(ast.Name(name), [argument]) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value(argument, trial))
    raise ValueError(type(node).__name__)
