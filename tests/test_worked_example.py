"""Runs the feature that the manual builds, with the test that the manual gives for it."""

import re
import sys
from types import ModuleType

import pytest

from tests.samples import ROOT


def blocks_of(page):
    written = (ROOT / "docs" / "developers" / page).read_text()
    return re.findall(r"^```python\n(.*?)^```", written, re.DOTALL | re.MULTILINE)


@pytest.fixture
def example(monkeypatch):
    module = ModuleType("mottos")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec("\n".join(blocks_of("adding-a-feature.md")), vars(module))
    return module


@pytest.fixture
def extra(example):
    return example.FEATURE


async def test_the_worked_example_passes_its_own_test(example, world, ada):
    (test,) = (value for name, value in vars(example).items() if name.startswith("test_"))
    await test(world, ada)


async def test_the_program_on_the_page_of_offered_names_runs(settings, capsys):
    program = {"__name__": "example"}
    exec(*blocks_of("api.md"), program)
    await program["main"]()
    assert "France" in capsys.readouterr().out


def test_every_offered_name_exists():
    page = (ROOT / "docs" / "developers" / "api.md").read_text()
    offered = re.findall(r"^\| `([a-z_.]+)` \| (`.*?`) \|", page, re.MULTILINE)
    assert offered
    for module, names in offered:
        exec(f"from {module} import {names.replace('`', '')}", {})
