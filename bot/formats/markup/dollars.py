"""Formulas between dollar signs in Markdown, told apart from prices and shell prompts."""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

# The plugin takes either none of these or all, "$5 or $6" included.
_PADDED = re.compile(r"(?<![\w$])(?<!\d )(\$\$?)([^$`\n]{1,500})(?<!\\)\1(?![\w$]| \d)")
_SURE = re.compile(r"\\[a-zA-Z]|[_^]\{")
_WORD = re.compile(r"[^\W\d_]{4}|[^\W\d_]{2} [^\W\d_]{2}")
_MATHS = re.compile(r".*\w ?[=<>+^_] ?[-(\w].*|\d*[A-Za-zΑ-ω](?:\(.+\))?")


def dollar_maths(parser: MarkdownIt, renderer: Callable[[str, dict[str, Any]], str]) -> None:
    """A plugin for `$x$` and `$$x$$`, and for `$ x $` where that is plainly a formula."""
    strict = dict.fromkeys(("allow_labels", "allow_space", "allow_digits"), False)
    parser.use(dollarmath_plugin, **strict, double_inline=True, renderer=renderer)
    parser.inline.ruler.after("math_inline", "padded_maths", _padded)


def _padded(state: StateInline, silent: bool) -> bool:
    found = _PADDED.match(state.src, state.pos, state.posMax)
    if not found or not _is_formula(latex := found[2].strip()):
        return False
    if not silent:
        kind = "math_inline" if found[1] == "$" else "math_inline_double"
        state.push(kind, "math", 0).content = latex
    state.pos = found.end()
    return True


def _is_formula(latex: str) -> bool:
    return bool(_SURE.search(latex) or (_MATHS.fullmatch(latex) and not _WORD.search(latex)))
