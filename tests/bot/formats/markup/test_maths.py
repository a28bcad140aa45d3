from random import Random

import pytest

from bot.formats.decks.cells import Cells
from bot.formats.markup.html import html_to_side
from bot.formats.markup.markdown import markdown_to_html
from bot.formats.markup.maths import readable
from bot.formats.readings.markdown import read_markdown
from tests.bot.formats.decks.test_reader import cards


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\sum_{i=1}^n x_i^2", "∑ᵢ₌₁ⁿ xᵢ²"),
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"\frac{1}{2}mv^2", "(1/2)mv²"),
        (r"\frac{1}{2a}", "1/(2a)"),
        (r"\coprod A \mathrel{=} B", "∐ A = B"),
        (r"\sqrt[3]{x+1}", "³√(x+1)"),
        (r"x \in \mathbb{R}^{m \times n}", "x ∈ ℝ^(m × n)"),
        (r"\left( \alpha \le \Omega \right)", "(α ≤ Ω)"),
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1}", "(a, b; c, d)⁻¹"),
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", "a = b\n= c"),
        (r"\text{top_k of } \hat y", "top_k of ŷ"),
        (r"\ce{2H2 + O2 -> 2H2O}", "2H₂ + O₂ → 2H₂O"),
        (r"\ce{SO4^2-}", "SO₄²⁻"),
        (r"\ce{H2CO3 <=> H+ + HCO3-}", "H₂CO₃ ⇌ H⁺ + HCO₃⁻"),
        (r"\ce{Ag+(aq) + Cl-(aq) -> AgCl v}", "Ag⁺(aq) + Cl⁻(aq) → AgCl ↓"),
        (r"\ce{CaCO3 ->[\Delta] CaO + CO2 ^}", "CaCO₃ →(Δ) CaO + CO₂ ↑"),
        (r"\ce{CuSO4.5H2O + 0.5O2 + [Fe(CN)6]^{3-}}", "CuSO₄·5H₂O + 0.5O₂ + [Fe(CN)₆]³⁻"),
        (r"\ce{CH3-C#N + ^{14}_{6}C + 2e-}", "CH₃-C≡N + ¹⁴₆C + 2e⁻"),
        (r"\pu{5 mmol L-1}", "5 mmol L⁻¹"),
        (r"\pu{1.2e-3 kg.m/s^2}", "1.2 × 10⁻³ kg·m/s²"),
        (r"50\% \mine{x}", r"50% \mine{x}"),
    ],
)
def test_a_formula_reads_as_it_would_be_typeset(latex, shown):
    assert readable(latex) == shown


def test_a_broken_formula_keeps_its_letters():
    pieces = ["{", "}", "^", "\\frac", "\\sqrt", "[", "\\left", "&", "\\\\", "\\vec", " "]
    chance = Random(4)
    for length in (*range(200), 3000):
        assert readable("Q" + "".join(chance.choices(pieces, k=length))).startswith("Q")


def on_a_card(source):
    return cards(f"Q: What?\nA: {source}")[0].content.back


def from_markdown(source):
    return html_to_side(markdown_to_html(source), lambda _name: None)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Let $ x $ be $ a^2 + b$ or $\\alpha $.", "Let x be a² + b or α."),
        ("In $ k[V] $, $ AB $ is $ 0 $.", "In k[V], AB is 0."),
        ("So $$ f(x) = 2x $$ here", "So f(x) = 2x here"),
    ],
)
def test_a_formula_may_have_spaces_inside_its_dollars(source, shown):
    assert " ".join(on_a_card(source).plain.split()) == shown
    assert "$" not in "".join(block.plain for block in read_markdown(source).blocks)


@pytest.mark.parametrize(
    "source", ["$ 5 or $ 6", "5 $ a 6 $", "$5 + $6", "$ cd a=1 && echo $", "$x = $y", "in $ or $"]
)
def test_prices_prompts_and_variables_keep_their_dollars(source):
    assert on_a_card(source).plain == from_markdown(source).plain == source


HALF_LIFE = r"_{1/2} = \frac{0.693 + a}{k + b}"


@pytest.mark.parametrize(
    "side",
    [
        lambda: Cells().side(rf"So t\({HALF_LIFE}\).", False),
        lambda: Cells().side(rf"So <i>t</i> \({HALF_LIFE}\)", True),
        lambda: Cells().side(f"t<anki-mathjax>{HALF_LIFE}</anki-mathjax>", True),
        lambda: from_markdown(f"So t${HALF_LIFE}$"),
    ],
)
def test_a_letter_typed_just_outside_its_formula_is_drawn_with_it(side):
    assert [figure.latex for figure in side().figures] == [f"t {HALF_LIFE}"]
    assert len(side().shown) == 1
