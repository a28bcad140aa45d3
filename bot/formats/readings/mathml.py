"""MathML as LaTeX, which is how a reading keeps its formulas."""

from selectolax.lexbor import LexborNode

from bot.formats.readings import latex

# Each of these shows its formula a second time, as a picture or as styled letters.
_WRAPPERS = ".katex, .mwe-math-element, mjx-container"
_MATH = r"math, m\:math, mml\:math"
_UNSEEN = ("annotation", "annotation-xml", "mphantom", "none", "mprescripts")


def with_latex(root: LexborNode) -> None:
    """Replace each formula under `root` by its LaTeX, between MathJax's delimiters."""
    for node in root.css("span.math"):  # as Pandoc leaves what it could not convert
        if (source := node.text().strip()).startswith("$"):
            bare = " ".join(source.strip("$").split())
            node.replace_with(latex.delimited(bare, display=source.startswith("$$")))
    for selector in (_WRAPPERS, _MATH):
        for node in reversed(root.css(selector)):
            if (math := node.css_first(_MATH)) is None:
                continue
            given = math.css_first("annotation[encoding*=tex i]")
            source = " ".join((given.text() if given else _convert(math, 0)).split())
            display = math.attributes.get("display") == "block"
            node.replace_with(latex.delimited(source, display=display) if source else " ")


def _convert(node: LexborNode, depth: int) -> str:
    tag = (node.tag or "").rpartition(":")[2]
    if tag in _UNSEEN:
        return ""
    if tag in ("mi", "mn", "mo") or depth > latex.MAX_DEPTH:
        return latex.signs(node.text().strip())
    if tag == "mtable":
        rows = map(_children, _children(node))
        return latex.rows([_convert(cell, depth + 1) for cell in row] for row in rows)
    return _joined(node, tag, [_convert(child, depth + 1) for child in _children(node)])


def _children(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def _joined(node: LexborNode, tag: str, parts: list[str]) -> str:
    """An element, given its children as LaTeX."""
    match tag, parts:
        case "mtext" | "ms", _:
            return latex.words(node.text())
        case "mspace", _:
            return r"\ "
        case "mfrac", [above, below]:
            return f"\\frac{{{above}}}{{{below}}}"
        case "msqrt", _:
            return latex.root("".join(parts))
        case "mroot", [body, degree]:
            return latex.root(body, degree)
        case "msub" | "munder", [base, below]:
            return latex.scripted(base, below)
        case "msup", [base, above]:
            return latex.scripted(base, above=above)
        case "mover", [base, above]:
            accented = latex.accented(base, _children(node)[1].text().strip())
            return accented or latex.scripted(base, above=above)
        case "msubsup" | "munderover", [base, below, above]:
            return latex.scripted(base, below, above)
        case "mmultiscripts", [base, *_, below, above]:
            is_before = any((child.tag or "").endswith("mprescripts") for child in _children(node))
            scripts = latex.scripted("", below, above)
            return scripts + base if is_before else base + scripts
        case "mfenced", _:
            opening, closing = node.attributes.get("open", "("), node.attributes.get("close", ")")
            return latex.bracketed(", ".join(parts), opening or "", closing or "")
    return "".join(parts)
