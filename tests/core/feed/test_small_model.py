import pytest

from bot.formats.readings.reader import read_reading
from core.feed.concepts import Concept, Form, Outline
from core.feed.outlining.defining import with_definitions
from core.study.prose.gaps import GAP
from core.study.prose.languages import language_of
from tests.core.feed.player import shelve, state_of
from tests.standins.openai import fails, openai_server, says, with_model

TEXT = """# Graphs

A graph is **connected** if there is a path between any two nodes.

A **path** is a route from one node to another through edges.

A **cycle** is a route that ends at the node where it began.

The **degree** of a node is the number of its neighbours.
"""
STATED = Concept("connected", f"A graph is {GAP} if a path joins any two nodes.", Form.STATED)
MEANING = "of a graph, having a path between any two nodes"


@pytest.mark.parametrize(
    "definition",
    [
        "a connected graph has a path that joins any two nodes",
        "a graph in which a path joins any two nodes without cycles or loops",
        "a special kind of graph",
        "if a path joins any two nodes",
    ],
)
async def test_a_definition_that_leaks_adds_or_omits_is_refused_twice(definition):
    async with openai_server(otherwise=says({"definition": definition})) as server:
        outline, english = Outline((STATED,), ()), language_of("", "en")
        assert await with_definitions(server.model(), outline, english, print) == outline
    assert len(server.requests) == 2


@pytest.mark.parametrize("is_down", [False, True])
async def test_a_small_model_defines_terms_one_by_one_or_its_failure_is_told(
    ada, world, monkeypatch, tmp_path, is_down
):
    seen = []

    async def defines(body):
        await ada.send("/resume", settle=False)
        seen.append(ada.text)
        return await (fails(401) if is_down else says({"definition": MEANING}))(body)

    (tmp_path / "graphs.md").write_text(TEXT)
    async with with_model(world, monkeypatch, otherwise=defines, model_mode="question"):
        await shelve(ada, *read_reading(tmp_path / "graphs.md", "graphs.md").chapters)
        await ada.send("/feed")
    assert ("I went by the text alone." in ada.text) == is_down
    concepts = {one.concept.name: one.concept for one in (await state_of(ada)).run.lessons}
    assert (concepts["connected"].definition == MEANING) != is_down
    assert concepts["cycle"].definition == "a route that ends at the node where it began"
    assert "Defining term 1 of" in seen[0]
