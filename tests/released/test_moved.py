"""An old import path gives the very objects that the new one does."""

import subprocess
import sys
from importlib import import_module

import pytest

from core import moved


def test_an_old_module_is_the_new_one():
    for old, new in moved.MODULES.items():
        assert import_module(old) is import_module(new), old


@pytest.mark.parametrize(
    "program",
    [
        "import storage.groups.decks as a, storage.features.groups.decks as b; assert a is b",
        "from bot import sandbox; assert sandbox.isolated",
        "from core.study.cards import *; assert Content and Owner",
        "import core.study.shelf; assert core.study.shelf.SHELF",
    ],
)
def test_an_old_path_works_as_a_programs_first_import(program):
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("storage.groups.nothing")
    assert not hasattr(import_module("core.study.cards"), "nothing")
