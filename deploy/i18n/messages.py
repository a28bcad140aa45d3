"""Finds the messages in the source, and the calls that could not be translated."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from core.engine.wording import TYPED

ROOT = Path(__file__).parents[2]
PACKAGES = ("bot", "core", "storage")
# How many literals each takes.
MARKERS = {"tr": 1, "tr_n": 2, "rich": 1, "rich_n": 2, "phrase": 1, "phrase_n": 2, "synonyms": 1}

_IMPORTS_A_MARKER = re.compile(r"core\.engine\.wording|\brich(_n)?\(")


class Key(NamedTuple):
    """What tells one message from another."""

    one: str
    context: str = ""
    many: str = ""


@dataclass
class Found:
    """The files that use each message, and what is wrong with any call."""

    messages: defaultdict[Key, set[str]] = field(default_factory=lambda: defaultdict(set))
    faults: list[str] = field(default_factory=list)


def placeholders(message: str) -> set[tuple[str, str]]:
    """Names and format specs. Raises ValueError for a stray brace."""
    parts = Formatter().parse(message)
    return {(name, spec or "") for _, name, spec, _ in parts if name is not None}


def extract(root: Path = ROOT) -> Found:
    found = Found()
    for path in sorted(path for package in PACKAGES for path in (root / package).rglob("*.py")):
        if not _IMPORTS_A_MARKER.search(source := path.read_text("utf-8")):
            continue
        name = path.relative_to(root).as_posix()
        for marker, call, at_import in _calls(ast.parse(source)):
            try:
                found.messages[_key(marker, call, at_import)].add(name)
            except ValueError as error:
                found.faults.append(f"{name}:{call.lineno}: {error}")
    seen: dict[tuple[str, str], Key] = {}
    for key, files in found.messages.items():
        if seen.setdefault((key.one, key.context), key) != key:
            found.faults.append(f"{min(files)}: {key.one!r} has another plural, or none, elsewhere")
    return found


def _calls(module: ast.Module) -> Iterator[tuple[str, ast.Call, bool]]:
    """Each call of a marker, and whether it runs when the module is imported."""
    waiting: list[tuple[ast.AST, bool]] = [(module, True)]
    while waiting:
        node, at_import = waiting.pop()
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in MARKERS:
            yield name, node, at_import
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
        waiting += (
            (child, at_import and (not is_function or isinstance(child, ast.arguments)))
            for child in ast.iter_child_nodes(node)
        )


def _key(marker: str, call: ast.Call, at_import: bool) -> Key:
    if at_import and not marker.startswith("phrase"):
        raise ValueError(f"`{marker}` runs at import, in English: use `phrase` or a function")
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    context = _literal(given.pop("context")) if "context" in given else ""
    one, *many = map(_literal, call.args[: MARKERS[marker]])
    names = {name for form in (one, *many) for name, _ in placeholders(form)}
    if not all(map(str.isidentifier, names)):
        raise ValueError("a placeholder must be a plain name")
    counted = {"n"} if many else set()
    if None not in given and names - counted != set(given):
        raise ValueError(f"the placeholders are {sorted(names)}, but the values are not")
    return Key(one, TYPED if marker == "synonyms" else context, *many)


def _literal(node: ast.expr) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value:
        return node.value
    raise ValueError("a message must be a literal: no f-string, variable or concatenation")
