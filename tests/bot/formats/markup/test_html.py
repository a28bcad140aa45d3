from random import Random

import pytest

from bot.formats.markup.html import html_to_side
from bot.formats.markup.markdown import markdown_to_html
from bot.formats.markup.simple import simple_text
from core.engine.screen import Media, MediaKind
from core.engine.text import bold, code, italic, link, text


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("x<sup>2</sup> and H<sub>2</sub>O", "x² and H₂O"),
        ("e<sup>2π</sup>", "e^(2π)"),
        ("a < b &amp;&nbsp;c", "a < b & c"),
        ("<div>a</div><div><br></div><div>b<br></div><div>c</div>", "a\n\nb\nc"),
        ("<p> one\n two </p><p>three</p>", "one two\n\nthree"),
        ("<ol start=3><li><p>a</p><ul><li>b</ul><li>c</ol>d", "3. a\n  • b\n4. c\nd"),
        ("<table><tr><th>a<th>b<tr><td>111<td>2</table>", "a   | b\n111 | 2"),
        (f"<table><tr><td>{'a' * 50}<td>b<tr><td>c<td>d</table>", f"{'a' * 50} | b\nc | d"),
        ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>", "漢(かん)"),
        ("<pre>if x:\n    y()</pre>", "if x:\n    y()"),
        (r"<code>\(x^2\)</code> is \(x^2\)", r"\(x^2\) is x²"),
        (r"so \[a<br>+ b\] holds", "so \na + b\nholds"),
        (r"[$]\alpha[/$] <anki-mathjax>\beta_1</anki-mathjax>", "α β₁"),
    ],
)
def test_markup_keeps_its_meaning(html, shown):
    assert html_to_side(html).plain == shown


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>alert(1)</script>",
        "<style>b { color: red }</style>",
        "<!-- note -->",
        "<span hidden>no</span>",
        '<div style="color: red; DISPLAY: none">no</div>',
        '<span style="font-size:0">no</span>',
        '<ol><li style="display:none">no</ol>',
        "<table><tr hidden><td>no</table>",
    ],
)
def test_what_a_browser_would_not_show_is_dropped(hidden):
    assert html_to_side(f"seen{hidden}").plain == "seen"


def test_emphasis_and_web_links_become_spans():
    html = '<b>a</b><span style="font-style: italic">b</span><a href="https://x.test">c</a>'
    side = html_to_side(html + '<a href="javascript:go()">d</a>')
    assert side.text == text(bold("a"), italic("b"), link("c", "https://x.test"), "d")


def test_pictures_and_sounds_are_found_by_name_and_never_fetched():
    files = {name: Media(name, MediaKind.PICTURE, name) for name in ("a b.png", "c.mp3", "d.ogg")}
    html = '<img src="a%20b.png">[sound:c.mp3]<audio><source src=d.ogg></audio><img src=gone.png>'
    side = html_to_side(html + '<img src="https://x.test/e.png">', files.get)
    assert side.media == tuple(files.values())
    assert side.text == link("[picture]", "https://x.test/e.png")


def test_deep_nesting_keeps_its_text():
    assert html_to_side("<div><ul><li>" * 700 + "core").plain.endswith("core")


def test_markdown_has_emphasis_code_and_maths_but_keeps_prices():
    side = html_to_side(markdown_to_html("**a** `b` $x^2$ from $5 to $10"))
    assert side.text == text(bold("a"), " ", code("b"), " x² from $5 to $10")


def test_tag_soup_always_gives_storable_text():
    pieces = "<b> </b> <table> <td> <tr> <ol> <li> <sup> <br> <p> \\( \\) x { &amp; <rt> \0"
    chance = Random(3)
    for _ in range(300):
        side = html_to_side("".join(chance.choices(pieces.split(), k=12)))
        assert all(span.text for span in side.text)
        assert "\0" not in side.plain


def test_the_short_cut_for_simple_markup_agrees_with_the_parser():
    pieces = ["<b>", "</b>", "<i>", "</i>", "<u>", "<div>", "</div>", "<br />", " y ", "&nbsp;"]
    chance = Random(9)
    soups = ["x".join(chance.choices(pieces, k=6)) for _ in range(1500)]
    simple = [html for html in soups if simple_text(html) is not None]
    assert len(simple) > 200
    for html in simple:
        assert simple_text(html) == html_to_side(html + "<!-- parsed -->").text, html
