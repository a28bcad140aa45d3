import random

import pytest

from bot.adapters.discord.attachments import MIB, Attachment, Attachments, batches
from bot.adapters.discord.controls import Prompt
from bot.adapters.discord.markdown import GAP, markdown
from bot.adapters.discord.pages import Surface, render
from core.engine.screen import Address, Ask, Button, Link, MediaKind, Screen, Select, Tone, act, go
from core.engine.text import Span, Style, block, bold, code, dim, italic, link, plain, quote, text
from tests.standins.discord_markdown import parse, visible
from tests.standins.discord_rules import Rejected, check_fits, check_message

PIECES = [
    *"*_~|`\\<>#-+[]():@.!1 \n",
    *("**", "__", "||", "~~", "```", "``", "\n> ", "\n# ", "\n- ", "\n-# ", "\n1. ", ">>> "),
    *("@everyone", "<@12>", "<#3>", "<t:1:R>", ":smile:", "[a](https://b.c)", "https://a.b/c_d"),
    *("word", "猫", "😀", "<b>"),
]
INLINE = {
    Style.BOLD: "bold",
    Style.ITALIC: "italic",
    Style.UNDERLINE: "underline",
    Style.STRIKE: "strike",
    Style.SPOILER: "spoiler",
}


def awkward(chance, most=8):
    return "".join(chance.choices(PIECES, k=chance.randint(1, most)))


def inked(runs):
    return [(char, looks) for piece, looks in runs for char in piece if char.strip(GAP + " \n")]


@pytest.mark.parametrize(
    ("spans", "written"),
    [
        (text("Well-known (2 + 2 = 4), isn't it?"), "Well-known (2 + 2 = 4), isn't it?"),
        (text(bold("a "), "b", italic(" c")), "**a** b *c*"),
        (text(bold("one\ntwo")), "**one**\n**two**"),
        (text("# a\n> b\n- c\n3. d"), "\\# a\n\\> b\n\\- c\n3\\. d"),
        (text("see https://a.org/b_c."), "see <https://a.org/b_c>."),
        (text(quote("a\n\nb"), "\nc"), "> a\n> \n> b\nc"),
        (text("a ", dim("b"), "\n", dim("c")), "a b\n-# c"),
        (text("a", block("x = 1\n  y"), "b"), "a\n```\nx = 1\n  y\n```\nb"),
        (code("a`b"), "`` a`b ``"),
        (link("wiki", "https://a.org/b_(c)"), "[wiki](https://a.org/b_%28c%29)"),
        (link("a*b", "https://a.org"), "a\\*b ([link](https://a.org))"),
        (link("run", "javascript:x"), "run"),
        ((Span("Ann", Style.MENTION, "user:1> @everyone"),), "Ann"),
    ],
)
def test_spans_become_markdown(spans, written):
    assert markdown(spans) == written


def test_any_plain_text_is_shown_as_typed_with_no_look():
    chance = random.Random(1)
    for _ in range(1000):
        typed = awkward(chance)
        written = markdown(text(typed))
        assert visible(written) == typed
        assert not any(looks for _, looks in parse(written)), written


def test_any_styled_text_has_its_own_look_and_no_other():
    chance = random.Random(2)
    for _ in range(1000):
        spans, expected = [], []
        for _ in range(3):
            styles = chance.sample(list(INLINE), chance.randint(0, 2))
            looks = {INLINE[style] for style in styles}
            if chance.random() < 0.3:
                styles, looks = [*styles, Style.CODE], looks & {"spoiler"} | {"code"}
            spans.append(Span(awkward(chance, 4), Style(sum(styles))))
            expected.append((spans[-1].text, looks))
        written = markdown(tuple(spans))
        assert inked(parse(written)) == inked(expected), written


def test_nothing_breaks_out_of_a_code_block():
    chance = random.Random(3)
    for _ in range(300):
        typed = awkward(chance) + "x"
        assert inked(parse(markdown(block(typed)))) == inked([(typed, {"block"})])


@pytest.mark.parametrize("unit", ["word ", "*", "😀", "a_b\n", "猫"])
@pytest.mark.parametrize("style", [text, bold, quote, block])
def test_a_text_of_any_length_fits_and_is_whole(unit, style):
    screen = Screen(style(unit * (5000 // len(unit))), ((go("Home", "start"),),))
    check_fits(screen)
    shown = "".join(visible(page.body) for page in render(screen, Attachments(), Surface()))
    assert "".join(shown.split()) == "".join(plain(screen.text).split())


def test_the_fullest_screen_fits():
    long = "😀" * 200
    five = tuple(act(long, "same") for _ in range(5))
    choices = Select(long, tuple(go(long, "review", "1") for _ in range(25)))
    links = (Button("", Link("https://example.org")),)
    ask = Ask(long, long, long=True, file=True)
    check_fits(Screen(text(""), (choices, five, five, five, links), ask, address=Address(2**40, 9)))


def test_the_longest_heading_fits():
    crowd = tuple(Span("x", Style.MENTION, f"role:{10**19 + n}") for n in range(60))
    [page] = render(Screen(crowd), Attachments((), ("*" * 900,)), Surface(), toast="*" * 900)
    check_message({"content": page.fields()["content"]})


def test_the_check_refuses_what_discord_would():
    with pytest.raises(Rejected, match="custom_id"):
        check_fits(Screen(text("x"), ((go("Go", "review", "x" * 100),),)))
    with pytest.raises(ValueError, match="row"):
        check_fits(Screen(text("x"), ((act("a", "a"),) * 5,) * 5, Ask()))


def test_a_prompt_survives_its_custom_id():
    prompt = Prompt(Address(12, 4), Ask(placeholder="front | back", long=True, file=True))
    assert Prompt.parse(prompt.custom_id) == prompt
    assert Prompt.parse("12.4.show") is None


def test_every_tone_has_a_colour_of_its_own():
    screens = (Screen(text("x"), tone=tone) for tone in Tone)
    pages = (render(screen, Attachments(), Surface())[0] for screen in screens)
    assert len({page.fields()["embeds"][0].colour for page in pages}) == len(Tone)


def test_files_are_spread_by_number_and_by_size():
    small, large = (Attachment("a", MediaKind.SOUND, b"x" * size) for size in (1, 9 * MIB))
    assert [len(batch) for batch in batches([small] * 12 + [large] * 3)] == [10, 4, 1]
