"""LaTeX as a line of Unicode that reads well in a chat."""

import re
import unicodedata

from bot.formats.markup import chemistry, symbols
from bot.formats.markup.figures import formula_figure
from bot.formats.markup.symbols import lowered, raised
from core.engine.text import Span, Style, Text, cut, text
from core.study.cards.figures import Figure

_MAX_DEPTH = 40
_TOKEN = re.compile(r"\\[a-zA-Z]+\*?|\\.|\s+|.", re.DOTALL)
_DELIMITED = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)"
    r"|\\\[(?P<display>(?:(?!(?<!\\)\\\[).)+?)\\\]"
    r"|\[(?P<tag>\$\$?|latex)\](?P<tagged>(?:(?!\[(?P=tag)\]).)+?)\[/(?P=tag)\]",
    re.DOTALL,
)
_COMMENT = re.compile(r"(?<!\\)%.*\n?")
_PROSE_MATHS = re.compile(
    r"(?<!\\)\$+|\\[()]|(?<!\\)\\[\[\]]"
    r"|\\(?:begin|end)\{(?:equation|align|gather|eqnarray|displaymath|math)\*?\}"
)
_LIST_PART = re.compile(
    r"\\(begin|end)\{(itemize|enumerate|description)\}|\\item\b(?:\[([^\[\]]*)\])?"
)
_ONE_TERM = re.compile(
    r"[∂√d]?(?:[\d.]+|[^\W\d])[\u0300-\u036f\u20d7²³¹\u1d2c-\u1d6a\u2070-\u209c!]*"
)
_BRACKETED = re.compile(r"\([^()]*\)|\|[^|]*\||‖[^‖]*‖")


def with_readable_maths(spans: Text, figures: list[Figure] | None = None) -> Text:
    """Rewrite what stands between MathJax's or Anki's delimiters, except in code.

    The formulas that need a picture are added to `figures`.
    """
    figures = [] if figures is None else figures
    searchable = "".join(
        "\0" * len(span.text) if span.style & (Style.CODE | Style.BLOCK) else span.text
        for span in spans
    )
    parts: list[Text] = []
    at = 0
    for found in _DELIMITED.finditer(searchable):
        if "\0" in found[0]:
            continue
        if found["tag"] == "latex":
            formula = _prose(found["tagged"], figures)
        else:
            formula = noted(found["inline"] or found["display"] or found["tagged"], figures)
        if found["display"]:
            before, after = searchable[at : found.start()], searchable[found.end() :][:1]
            formula = "\n" * (found.start() > 0 and not before.endswith("\n")) + formula
            formula += "\n" * (after not in "\n.,")
        style = cut(spans, found.start(), found.start() + 1)[0].style
        parts += [cut(spans, at, found.start()), (Span(formula, style),)]
        at = found.end() + (formula.endswith("\n") and searchable.startswith(" ", found.end()))
    return text(*parts, cut(spans, at)) if parts else spans


def readable(latex: str) -> str:
    """Convert LaTeX to Unicode. A command that is not known stays as it was written."""
    lines = (" ".join(line.split()) for line in _Formula(latex).read().split("\n"))
    tidy = re.sub(r"(?<=[(\[⟨]) | (?=[)\]⟩,;])", "", "\n".join(line for line in lines if line))
    return unicodedata.normalize("NFC", tidy)


def noted(latex: str, figures: list[Figure]) -> str:
    """A formula as Unicode. It is added to `figures` if that is hard to read."""
    words = readable(latex)
    if figure := formula_figure(latex, words):
        figures.append(figure)
    return words


def _prose(latex: str, figures: list[Figure]) -> str:
    """Running text with formulas between dollar signs."""
    pieces = _PROSE_MATHS.split(_with_lists(_COMMENT.sub("", latex)))
    words = "".join(
        noted(piece, figures) if at % 2 else _Formula(piece).read() if "\\" in piece else piece
        for at, piece in enumerate(pieces)
    )
    return "\n".join(" ".join(line.split()) for line in words.split("\n") if line.strip())


def _with_lists(latex: str) -> str:
    """LaTeX in which each item of a list is a line with its bullet or number."""
    counts: list[int | None] = []  # for each open list, the last number, if it has numbers

    def rewrite(found: re.Match[str]) -> str:
        edge, kind, label = found.groups()
        if edge == "begin":
            counts.append(0 if kind == "enumerate" else None)
        elif edge:
            del counts[-1:]
        elif counts and (count := counts[-1]) is not None:
            counts[-1] = count + 1
            label = label or f"{count + 1}."
        return "\\\\ " if edge else f"\\\\ {label or '•'} "

    return _LIST_PART.sub(rewrite, latex)


def _term(formula: str) -> str:
    formula = formula.strip()
    is_whole = _ONE_TERM.fullmatch(formula) or _BRACKETED.fullmatch(formula)
    return formula if is_whole else f"({formula})"


class _Formula:
    """Reads tokens from left to right."""

    def __init__(self, latex: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(latex)[::-1]
        self._depth = 0
        self._in_text = False
        self._in_matrix = False
        self._is_chemistry = False  # where a script may open a term, as an isotope's does

    def read(self, until: str = "") -> str:
        pieces: list[str] = []
        while self._tokens and (token := self._tokens.pop()) != until:
            piece = self._element(token)
            if token in "^_" and pieces and pieces[-1].endswith(" ") and not self._is_chemistry:
                pieces[-1], piece = pieces[-1].rstrip(), piece + " "
            elif token.endswith("frac") and self._next_is_factor():
                piece = f"({piece})"
            pieces.append(piece)
        return "".join(pieces)

    def _next_is_factor(self) -> bool:
        """Whether what follows a fraction would seem to be part of its denominator."""
        following = next((token for token in reversed(self._tokens) if not token.isspace()), "")
        if not following.startswith("\\"):
            return following.isalnum() or following in ("(", "[", "^")
        name = following[1:]
        is_break = name in symbols.RELATIONS or name in symbols.SPACES
        return name.isalpha() and not is_break and name not in ("right", "end", "text")

    def _argument(self) -> str:
        self._skip_space()
        return self._element(self._tokens.pop()) if self._tokens else ""

    def _source_of_argument(self) -> str:
        self._skip_space()
        if not self._take("{"):
            return self._tokens.pop() if self._tokens else ""
        source, depth = [], 1
        while self._tokens:
            token = self._tokens.pop()
            if not (depth := depth + (token == "{") - (token == "}")):
                break
            source.append(token)
        return "".join(source)

    def _skip_space(self) -> None:
        while self._tokens and self._tokens[-1].isspace():
            self._tokens.pop()

    def _take(self, token: str) -> bool:
        found = self._tokens[-1:] == [token]
        if found:
            self._tokens.pop()
        return found

    def _element(self, token: str) -> str:
        if self._depth >= _MAX_DEPTH:
            return token
        self._depth += 1
        element = self._command(token[1:].rstrip("*")) if token[0] == "\\" else self._sign(token)
        self._depth -= 1
        return element

    def _sign(self, token: str) -> str:
        match token:
            case "{":
                return self.read("}")
            case "^" if not self._in_text:
                return raised(self._argument())
            case "_" if not self._in_text:
                return lowered(self._argument())
            case "&":
                return ", " if self._in_matrix else " "
            case "}" | "$":
                return ""
        return " " if token.isspace() or token == "~" else token

    def _command(self, name: str) -> str:
        if name in symbols.SYMBOLS:
            return symbols.SYMBOLS[name] + " " * (name in ("sum", "prod", "int"))
        if name in symbols.RELATIONS:
            return f" {symbols.RELATIONS[name]} "
        if name in symbols.FUNCTIONS:
            return f" {name}" + " " * (self._tokens[-1:] != ["("])
        if name in symbols.ACCENTS:
            base = self._argument().strip()
            letters = base if name == "overline" else [base]
            return "".join(letter + symbols.ACCENTS[name] for letter in letters)
        if name in symbols.SPACES:
            return " "
        if name in symbols.LAYOUT:
            if name in ("left", "right"):
                self._take(".")
            return ""
        if name in symbols.LAYOUT_WITH_ARGUMENT:
            self._argument()
            return ""
        if name in symbols.MATH_FACES:
            return self._argument()
        if name in symbols.TEXT_FACES:
            outer, self._in_text = self._in_text, True
            words = self._argument()
            self._in_text = outer
            return words
        return self._construct(name)

    def _construct(self, name: str) -> str:
        match name:
            case "frac" | "dfrac" | "tfrac" | "cfrac":
                return f"{_term(self._argument())}/{_term(self._argument())}"
            case "binom" | "dbinom":
                return f"C({self._argument()}, {self._argument()})"
            case "sqrt":
                degree = raised(self.read("]")) if self._take("[") else ""
                return f"{degree}√{_term(self._argument())}"
            case "mathbb":
                return self._argument().translate(symbols.DOUBLE_STRUCK)
            case "pmod":
                return f" (mod {self._argument()})"
            case "overset" | "stackrel" | "underset":
                script = (lowered if name == "underset" else raised)(self._argument())
                return f"{self._argument().strip()}{script} "
            case "ce" | "pu":
                rewrite = chemistry.reaction if name == "ce" else chemistry.quantity
                inner = _Formula(rewrite(self._source_of_argument()))
                inner._depth, inner._is_chemistry = self._depth, True
                return inner.read()
            case "begin":
                return self._environment(self._argument())
            case "\\" | "newline":
                return "; " if self._in_matrix else "\n"
        if not name.isalpha():
            return name
        return f"\\{name}{{{self.read('}')}}}" if self._take("{") else f"\\{name}"

    def _environment(self, name: str) -> str:
        brackets = symbols.MATRIX_BRACKETS.get(name, "")
        if name == "array":
            self._argument()
        outer, self._in_matrix = self._in_matrix, bool(brackets)
        body = self.read("\\end").strip().rstrip(";")
        self._in_matrix = outer
        self._argument()
        return brackets[:1] + body + brackets[1:]
