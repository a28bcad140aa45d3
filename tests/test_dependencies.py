"""What the source imports and what `pyproject.toml` declares are the same, and all is pinned."""

import os
import re
import subprocess
import sys
import tomllib
from functools import cache
from importlib.metadata import distributions, packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
OURS = ("bot", "core", "storage")
NEVER_IMPORTED = {
    *("aiosqlite", "asyncpg", "pystemmer"),  # other libraries load them
    *("pyspellchecker", "textblob", "tzdata"),  # read as data
    "backports-zstd",  # a part of Python 3.14
}
IMPORT = re.compile(
    r"""(?mx) ^\ *import\ (\w+)[\w.]*(?:\ as\ \w+)?(?:\ \ \#.*)?$
    | ^\ *from\ (\w+)[\w.]*\ import\b
    | import_module\("(\w+)"""
)


def normalised(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    optional = {normalised(one) for name in extras if name != "dev" for one in extras[name]}
    return set(map(normalised, project["dependencies"])), optional - {"lorebound"}


@cache
def imported():
    """For each package from elsewhere, the installed distributions that provide it."""
    source = "\n".join(
        path.read_text("utf-8") for package in OURS for path in (ROOT / package).rglob("*.py")
    )
    names = {"".join(groups) for groups in IMPORT.findall(source)}
    # `compression` is in the standard library from Python 3.14, and a backport before.
    absent = "backports" if sys.version_info >= (3, 14) else "compression"
    names -= {*OURS, *sys.stdlib_module_names, absent}
    providers = packages_distributions()
    return {name: set(map(normalised, providers.get(name, [name]))) for name in names}


def test_every_import_is_declared():
    required, optional = declared()
    assert "sqlalchemy" in imported()
    assert [name for name, found in imported().items() if not found & (required | optional)] == []


def test_every_requirement_is_used():
    used = set().union(*imported().values())
    assert declared()[0] - used - NEVER_IMPORTED == set()


def with_their_requirements(names):
    """As far as what is installed can tell."""
    needs = {normalised(one.name): one.requires or () for one in distributions()}
    found, new = set(), names
    while new:
        found |= new
        wanted = (Requirement(line) for name in new for line in needs.get(name, ()))
        new = {normalised(r.name) for r in wanted if not r.marker or r.marker.evaluate()} - found
    return found


@pytest.mark.parametrize("python", ["3.11", "3.14", "3.15"])
def test_all_that_an_install_brings_has_one_pin(python):
    lines = (ROOT / "deploy/constraints.txt").read_text().splitlines()
    pins = [
        pin.name
        for pin in (Requirement(line) for line in lines if not line.startswith("#"))
        if not pin.marker or pin.marker.evaluate({"python_version": python})
    ]
    assert len(pins) == len(set(pins))
    assert with_their_requirements(set.union(*declared())) - set(pins) == set()


@pytest.mark.parametrize(("rewritten", "installs"), [(-60, False), (60, True)])
def test_make_run_goes_back_to_the_checkout_after_pip_installed_a_copy(
    tmp_path, rewritten, installs
):
    (tmp_path / "bin").mkdir()
    for name in ("bin/python", "bin/lorebound", ".installed"):
        (tmp_path / name).touch()
    at = (tmp_path / ".installed").stat().st_mtime + rewritten
    os.utime(tmp_path / "bin/lorebound", (at, at))
    command = ["make", "--dry-run", "run", f"VENV={tmp_path}"]
    assert ("pip install" in subprocess.check_output(command, cwd=ROOT, text=True)) == installs


@pytest.mark.long
def test_a_server_starts_without_the_libraries_that_only_some_work_needs():
    ours = (
        "bot.cli, bot.serving.server, bot.adapters.telegram.adapter, bot.adapters.discord.adapter"
    )
    script = f"import sys, {ours}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    heavy = {
        *("PIL", "alembic", "babel", "matplotlib", "numpy", "openai", "resvg_py", "rich"),
        *("selectolax", "spellchecker", "unicode_rbnf", "prometheus_client", "prompt_toolkit"),
        *("aiohttp.web", "asyncpg", "sqlalchemy.dialects.postgresql"),
    }
    assert "discord" in loaded
    assert heavy & set(loaded) == set()
