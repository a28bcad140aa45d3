"""The definitions and named results of a mathematical book."""

import pytest

from bot.formats.readings.reader import read_text
from core.study.outline.building import outline_of


def stated(source):
    """Each term's statement, as it would be asked."""
    chapter = read_text(f"# Grids\n\nWe place stones on a grid.\n\n{source}", "a.md").chapters[0]
    return {
        one.term: one.cloze if one.cloze_confidence > 0.9 else one.definition
        for one in outline_of(chapter, "en").concepts
        if one.statement
    }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "**Definition 2.1.** Let G be a grid. We call G *sparse* if no row holds two stones.",
            {"sparse": "Let G be a grid. We call G _____ if no row holds two stones."},
        ),
        (
            "**Definition** (Tiling). A *tiling* is a set T of tiles such that\n\n"
            "(i) no two tiles overlap;\n\n(ii) each point is covered.\n\nTilings are old.",
            {
                "tiling": "A _____ is a set T of tiles such that\n"
                "(i) no two tiles overlap;\n(ii) each point is covered."
            },
        ),
        (
            "**Theorem 4** (Corner lemma). Every finite grid has a point with two neighbours.\n\n"
            "*Proof.* Take the lowest point of the first row.",
            {"Corner lemma": "Every finite grid has a point with two neighbours"},
        ),
        (
            "**Definition 2** (Rank of a Point). The rank of p is the number of its neighbours.",
            {"rank": "The _____ of p is the number of its neighbours."},
        ),
        (
            "Definition 7. A grid G is said to be nearly full if one point of G is free.",
            {"nearly full": "A grid G is said to be _____ if one point of G is free."},
        ),
        (
            "Theorem 8 (Flood rule). Assume that\n\n(i) p is wet, and\n\n(ii) q is beside p.\n\n"
            "Then q is wet.",
            {"Flood rule": "Assume that\n(i) p is wet, and\n(ii) q is beside p. Then q is wet"},
        ),
        (
            "**Definition 1.** A point p is a *stone* if p is in S. Otherwise, p is not in S. "
            "The set that holds no point of G is called the *empty board*.",
            {
                "stone": "A point p is a _____ if p is in S.",
                "empty board": "The set that holds no point of G is called the _____.",
            },
        ),
        ("**Definition 9** (Tiled grid). A set T of squares is a tile set if it covers G.", {}),
        ("**Theorem 5.** Every finite grid has a point with two neighbours.", {}),
        ("**Definition 3.** A grid is *flat* if it looks like the one in Figure 2 above.", {}),
        ("**Example 3.** A grid with one stone is *lonely* and has no pair of stones.", {}),
    ],
)
def test_a_labelled_statement_is_kept_whole_or_not_at_all(source, expected):
    assert stated(source) == expected


def test_running_text_with_many_variables_defines_without_labels():
    found = stated(
        "We say that a point p is a **corner** of G if\n\n$$d = λx$$\n\n"
        "If G is a grid, the **dual H** is the grid of all faces f of G. "
        "Note that **AB** is the same as **BA** for each row r of G."
    )
    assert found == {
        "corner": "We say that a point p is a _____ of G if d = λx",
        "dual": "If G is a grid, the _____ H is the grid of all faces f of G.",
    }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "A set R is a **web** if it meets the following rules for each p and q in R.\n\n"
            "- (pq)r = p(qr)\n- pq = qp",
            "A set R is a _____ if it meets the following rules for each p and q in R.\n"
            "• (pq)r = p(qr)\n• pq = qp",
        ),
        ("A set R is a **web** if it meets the following rules for each p and q in R.", None),
        (
            "If some p and q in R have\n\n$$pq = 0,$$\n\nthen R is said to be a **web** of p.",
            "If some p and q in R have pq = 0, then R is said to be a _____ of p.",
        ),
        (
            "A set R is a **web of order** k if each p in R has k neighbours.",
            "A set R is a _____ of order k if each p in R has k neighbours.",
        ),
    ],
)
def test_a_definition_has_what_leads_up_to_it_and_the_rules_that_it_announces(source, expected):
    assert stated(source).get("web") == expected


def test_a_hat_that_has_come_loose_from_its_letter_breaks_nothing():
    assert stated("Notation : \u0302θ = \u0302θₙ = h(X, Y) for a sample of grids.") == {}


@pytest.mark.parametrize(
    ("claim", "is_maths"),
    [("Voters capped the tax on houses.", False), ("If p < q then p ≠ q.", True)],
)
def test_propositions_are_mathematics_only_with_letters_and_signs(claim, is_maths):
    source = f"# Claims\n\n**Proposition 13.** {claim}\n\n**Proposition 14.** {claim}"
    assert outline_of(read_text(source, "a.md").chapters[0], "en").is_maths is is_maths
