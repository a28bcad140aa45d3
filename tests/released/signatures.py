"""Records the Python names that a release offers, and finds those that no longer work.

    python tests/released/signatures.py SOURCE_FOLDER > tests/released/names/RELEASE.txt

A line is `module:name`, followed by its parameters if it is called. `=` marks one with a default,
and `*` the start of those that are passed by keyword.
"""

import ast
import dataclasses
import enum
import importlib
import inspect
import sys
from pathlib import Path

PACKAGES = ("bot", "core", "storage")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
Parameter = inspect.Parameter


def record(root):
    sys.path.insert(0, str(root))
    for path in sorted(path for package in PACKAGES for path in (root / package).rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if {"migrations", "retired", "__main__"} & set(parts):
            continue
        module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
        for line in _defined(ast.parse(path.read_text()).body, module):
            yield f"{module.__name__}:{line}"


def _defined(body, holder):
    for node in body:
        name = _name_of(node)
        if not name or name.startswith("_") or not hasattr(holder, name):
            continue
        value = getattr(holder, name)
        if isinstance(node, ast.ClassDef):
            yield name + _parameters(value)
            yield from (f"{name}.{line}" for line in _defined(node.body, value))
        elif isinstance(node, FUNCTIONS):
            yield name + _parameters(value)
        elif isinstance(value, enum.Enum) or _is_ours(value, holder):
            yield name


def _name_of(node):
    match node:
        case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
            return node.name
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
            return name
    return ""


def _is_ours(value, holder):
    """Ports, hooks, jobs and activities are how a program reaches the rest. Numbers are not."""
    return inspect.ismodule(holder) and type(value).__module__.partition(".")[0] in PACKAGES


def _signature(value):
    if inspect.isclass(value):
        own = dataclasses.is_dataclass(value) or "__init__" in vars(value)
        return inspect.signature(value) if own else None
    function = inspect.unwrap(getattr(value, "__func__", value))
    return inspect.signature(function) if inspect.isfunction(function) else None


def _parameters(value):
    if (signature := _signature(value)) is None:
        return ""
    written = []
    for parameter in signature.parameters.values():
        if parameter.kind is Parameter.KEYWORD_ONLY and "*" not in written:
            written.append("*")
        if parameter.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            written.append(parameter.name + "=" * (parameter.default is not Parameter.empty))
    return f"({','.join(written)})"


def fault(line):
    """Why a program that uses this name as it was recorded would now fail, or None."""
    module, _, rest = line.partition(":")
    path, called, parameters = rest.removesuffix(")").partition("(")
    try:
        value = importlib.import_module(module)
        for name in path.split("."):
            value = getattr(value, name)
    except (ImportError, AttributeError) as error:
        return str(error)
    if not called:
        return None
    if not callable(value):
        return "it can no longer be called"
    signature = _signature(value) or inspect.signature(value)
    positional, _, keywords = (
        [name for name in part.split(",") if name] for part in parameters.partition("*")
    )
    required = [name for name in positional + keywords if not name.endswith("=")]
    positional, keywords = ([name.rstrip("=") for name in part] for part in (positional, keywords))
    now = list(signature.parameters.values())
    if now and now[0].kind is Parameter.VAR_POSITIONAL:
        now = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in positional]
    if [parameter.name for parameter in now[: len(positional)]] != positional:
        return "its parameters changed"
    try:
        signature.bind(*positional, **dict.fromkeys(keywords))
        signature.bind(
            *(name for name in positional if name in required),
            **{name: None for name in keywords if name in required},
        )
    except TypeError as error:
        return str(error)
    return None


if __name__ == "__main__":
    print("\n".join(dict.fromkeys(record(Path(sys.argv[1]).resolve()))))
