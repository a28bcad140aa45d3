import io

import pytest
from PIL import Image

from bot.formats.anki.fields import side_html
from bot.formats.decks.reader import read_deck
from bot.formats.markup.html import html_to_side
from bot.formats.pictures import typesetting
from core.study.cards.figures import Figure, figures_in
from core.study.cards.file_layout import Layout

MATRIX = r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1}"
ROW = "<tr><td>Cardiogenic shock<td>[...]<td>Systemic vascular resistance is high"


def drawn(*figures):
    return Image.open(io.BytesIO(typesetting.typeset_all([figures])[0]))


@pytest.mark.parametrize(
    ("html", "has_picture"),
    [
        (r"\(x^2 + \frac{1}{2}\)", False),
        (r"\(\frac{-b + \sqrt{b^2 - 4ac}}{2a}\)", True),
        (rf"\[{MATRIX}\]", True),
        (rf"<anki-mathjax>{MATRIX}</anki-mathjax>", True),
        (r"[latex]So \begin{align*}a &= b \\ &= c\end{align*}[/latex]", True),
        (rf"<div hidden>\({MATRIX}\)</div>", False),
        (rf"\({MATRIX} \rule{{9000em}}{{9000em}}\)", False),
        (rf"\({MATRIX} \text{{行列}}\)", False),
        (r"\(\frac{\ce{H2CO3} + \ce{H2O}}{\ce{H+} + 1}\)", False),
        (f"<table>{ROW * 2}</table>", True),
        (f"<table>{ROW * 31}</table>", False),
        ("<table><tr><td>a<td>b<td>c<tr><td>d<td>e<td>f</table>", False),
    ],
)
def test_only_what_is_hard_to_read_gets_a_picture(html, has_picture, monkeypatch):
    side = html_to_side(html)
    assert (bool(side.shown), side.media) == (has_picture, ())
    monkeypatch.delattr(typesetting, "_words")
    for media in side.shown:
        picture = drawn(*figures_in(media.digest)).convert("L")
        assert (picture.getpixel((0, 0)), picture.getextrema()[0]) == (255, 0)


@pytest.mark.parametrize("latex", [r"\rule{9000em}{9000em}", r"\mine{x}", r"\left(" * 700])
def test_a_formula_that_cannot_be_set_is_drawn_as_its_words(latex, monkeypatch):
    monkeypatch.setattr(typesetting, "_words", lambda words: Image.new("RGB", (9, len(words))))
    assert drawn(Figure("words", latex)).height == 2 * 36 + len("words")


def test_steps_are_split_only_outside_matrices_and_groups():
    latex = rf"a &= {MATRIX} \\[2pt] &= \sum_{{\substack{{i \\ j}}}} \{{"
    assert typesetting._steps(latex) == [
        ["a", f"= {MATRIX}"],
        ["", r"= \sum_{\substack{i \\ j}} \{"],
    ]


@pytest.mark.parametrize("file", [f"Inverse?\t\\({MATRIX}\\)\n", f"Q: Inverse?\nA: ${MATRIX}$\n"])
def test_a_text_deck_keeps_its_formulas_for_drawing_and_for_anki(file):
    back = read_deck(file, "Maths", Layout()).notes[0].cards[0].content.back
    assert (back.plain, len(back.shown)) == ("(a, b; c, d)⁻¹", 1)
    assert html_to_side(side_html(back, str)) == back


def test_an_operator_of_the_authors_own_is_drawn():
    own, bare = (
        rf"\sum_p {name}(M)" for name in (r"\mathop{\mathrm{length}}", r"{\mathrm{length}}")
    )
    assert drawn(Figure("", own)).tobytes() == drawn(Figure("", bare)).tobytes()


def test_a_long_line_is_broken_at_a_relation_and_never_inside_brackets():
    side = r"\left(a + b + c + d = e + f + g + h\right)"
    whole, broken = (drawn(Figure("", rf"{side} {cut} \implies {side}")) for cut in ("", r"\\"))
    assert whole.tobytes() == broken.tobytes()
