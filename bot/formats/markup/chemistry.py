r"""The notation of mhchem's `\ce` and `\pu`, rewritten as ordinary LaTeX."""

import re

_ARROWS = {"<=>>": "⇌", "<<=>": "⇌", "<=>": "⇌", "<-->": "⇄", "<->": "↔", "->": "→", "<-": "←"}
_ARROW = re.compile(f"({'|'.join(_ARROWS)})" + r"((?:\[(?!\.\.\.)[^\[\]]*\]){0,2})")
_SIGNS = {"^": "↑", "(^)": "↑", "v": "↓", "(v)": "↓"}
_SPECIES = re.compile(
    r"""(?P<kept>\$[^$]*\$|\\[a-zA-Z]+|[_^]\{[^{}]*\}|\[\.\.\.\])
    | \^(?P<raised>\d*[+-]|\d+|[IVX]+)
    | (?:_|(?<=[A-Za-z)\]]))(?P<count>\d+)
    | (?<=[A-Za-z\d)\]}])(?P<charge>[+-]+)(?=$|[\],;)]|\((?:aq|[slg])\))
    | (?<=[\w)\]])(?P<dot>[*.])(?=\d*[A-Z])(?<!^\d\.)
    | (?P<bond>\#)""",
    re.VERBOSE,
)
_POWER_OF_TEN = re.compile(r"(?<=\d)[eE]\+?(-?\d+)")
_EXPONENT = re.compile(r"(?:\^|(?<=[A-Za-z]))(-?\d+)")
_PRODUCT = re.compile(r"(?<=[A-Za-z}])[.*](?=[A-Za-z])")


def reaction(source: str) -> str:
    """A formula or an equation, as in `2H2 + O2 -> 2H2O`."""
    pieces = _ARROW.split(source)
    written = _terms(pieces[0])
    for arrow, notes, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        conditions = ", ".join(map(_terms, filter(None, notes[1:-1].split("]["))))
        written += f" {_ARROWS[arrow]}{f'({conditions})' if conditions else ''} {_terms(following)}"
    return written


def quantity(source: str) -> str:
    """A number with its unit, as in `1.2e3 kJ mol-1`."""
    powers = _EXPONENT.sub(r"^{\1}", _POWER_OF_TEN.sub(r" × 10^\1", source))
    return _PRODUCT.sub("·", powers).replace("//", "/")


def _terms(source: str) -> str:
    return " ".join(_SIGNS.get(term) or _SPECIES.sub(_marked, term) for term in source.split())


def _marked(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "raised" | "charge" as name:
            return f"^{{{found[name]}}}"
        case "count":
            return f"_{{{found['count']}}}"
        case "dot":
            return "·"
        case "bond":
            return "≡"
    return found[0]
