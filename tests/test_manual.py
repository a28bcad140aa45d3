"""The manual names all that the program offers, nothing that it does not, and no dead link."""

import re

import pytest

from bot.app import features
from bot.cli import parser
from bot.diagnostics.doctor import setting_names
from bot.settings import Settings
from core.engine.registry import Registry
from tests.samples import ROOT

PAGES = {page: page.read_text() for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"))}
MANUAL = "\n".join(PAGES.values())

OF_THE_TESTS = {"LOREBOUND_SHARED", "LOREBOUND_TEST_POSTGRES", "LOREBOUND_TEST_ZONE"}
OF_BOTFATHER = {"newbot", "mybots", "revoke"}
PATHS = {"data", "healthz", "metrics", "v1"}


def test_the_settings_are_those_that_exist():
    named = set(re.findall(r"\b(?:LOREBOUND|OPENAI)_[A-Z_]+", MANUAL))
    assert named - OF_THE_TESTS == setting_names()


def test_no_setting_is_defined_in_two_tables():
    defined = re.findall(r"^\| `((?:LOREBOUND|OPENAI)_[A-Z_]+)` \|", MANUAL, re.MULTILINE)
    assert defined
    assert sorted(defined) == sorted(set(defined))


def test_the_chat_commands_are_those_that_exist():
    registry = Registry(features(Settings()))
    named = set(re.findall(r"`/(\w+)[ `]", MANUAL)) - OF_BOTFATHER - PATHS
    assert {entry.name for entry in registry.menu} <= named <= set(registry.commands)


def test_every_shell_command_and_flag_is_named():
    (commands,) = (action.choices for action in parser()._actions if action.dest == "command")
    for name, command in commands.items():
        pages = "".join(text for text in PAGES.values() if f"lorebound {name}" in text)
        flags = set(re.findall(r"--[a-z-]+", command.format_usage()))
        assert pages, name
        assert flags - set(re.findall(r"--[a-z-]+", pages)) == set(), name


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", PAGES[target], re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {index.parent / path for path in re.findall(r"\]\(([^)#]+)", PAGES[index])}
    assert set(PAGES) - listed == {index, ROOT / "README.md"}


def test_the_files_that_the_manual_names_exist():
    named = set(re.findall(r"`((?:bot|core|storage|tests|deploy)/[\w/.]+)`", MANUAL))
    assert named
    assert {path for path in named if not (ROOT / path).exists()} == set()


def test_the_pages_that_the_source_names_exist():
    files = [ROOT / "deploy" / ".env.example"]
    for folder in ("bot", "core", "storage", "benchmarks"):
        files += (ROOT / folder).rglob("*.py")
    named = {path for file in files for path in re.findall(r"docs/[\w/-]+\.md", file.read_text())}
    assert named
    assert {path for path in named if not (ROOT / path).exists()} == set()
