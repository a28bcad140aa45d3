import random

import pytest
from anki.template import TemplateRenderContext

from bot.formats.anki.colours import without_dots
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.render import EMPTY, OCCLUSION, UNSEEN, Note, Placement
from bot.formats.markup.html import html_to_side
from core.engine.screen import Media, MediaKind
from core.engine.text import plain
from core.study.cards.card import CardKind
from core.study.cards.utterances import Utterance

AFTER_FRONT = "{{FrontSide}}\n\n<hr id=answer>\n\n"


def rendered(fields, question, answer, css="", ordinal=0, cloze=False):
    template = {"name": "Card 1", "qfmt": question, "afmt": answer}
    names = [{"name": name} for name in fields]
    kind = NoteType(
        {"name": "Kind", "type": int(cloze), "flds": names, "tmpls": [template], "css": css}
    )
    note = Note(
        kind, "\x1f".join(fields.values()), " a b ", lambda name: Media(name, MediaKind.SOUND, name)
    )
    return note.cards([Placement(ordinal, "Top::Sub")])[0]


def shown(*args, **options):
    card = rendered(*args, **options)
    assert card.unusable == ""
    return card.content


def names(side):
    return [media.name for media in side.media]


@pytest.mark.parametrize(
    "answer",
    [
        AFTER_FRONT + "{{Back}}",
        "{{Front}}<hr id=answer>{{Back}}",
        "<div>Say it:</div><h1>{{Front}}</h1>{{Back}}",
        "{{Front}}<hr id=answer>{{type:Back}}",
        "{{FrontSide}}",
    ],
)
def test_the_back_does_not_repeat_the_front(answer):
    fields = {"Front": "perro[sound:perro.mp3]", "Back": "dog"}
    card = shown(fields, "<div>Say it:</div>{{Front}}{{type:Back}}", answer)
    assert (card.front.plain, names(card.front)) == ("Say it:\nperro", ["perro.mp3"])
    assert (card.back.plain, names(card.back), card.answer) == ("dog", [], "dog")


def test_an_answer_that_is_one_of_the_choices_on_the_front_stays_on_the_back():
    fields = {"Front": "Capital?<br>Paris<br>Lyon", "Back": "Paris"}
    assert shown(fields, "{{Front}}", "{{Front}}<hr>{{Back}}").back.plain == "Paris"


@pytest.mark.parametrize(
    ("fields", "answer"),
    [
        ({"Part of Speech": "V.", "Definition": "lower", "Sentence": "He abased it."}, "lower"),
        ({"Example": "Der Hund bellt.", "Pinyin": "gǒu", "English": "dog"}, "dog"),
        ({"Ton": "[sound:a.mp3]", "Wort": "Hund", "Mehrzahl": "Hunde"}, "Hund"),
        ({"SentenceTranslation": "It barks.", "WordMeaning": "dog"}, "dog"),
        ({"Back": "<img src=dog.png>", "Mehr": "from the textbook"}, ""),
        ({"Back": "dog<br><br><i>The dog barks at night.</i>"}, "dog"),
    ],
)
def test_the_answer_is_the_field_that_answers_and_not_those_around_it(fields, answer):
    back = AFTER_FRONT + "<br>".join(f"{{{{{name}}}}}" for name in fields)
    assert shown({"Word": "?"} | fields, "{{Word}}", back).answer == answer


def test_the_field_that_anki_has_typed_is_the_answer():
    fields = {"Q": "dog", "Meaning": "an animal", "Spanish": "perro"}
    card = shown(fields, "{{Q}}{{type:nc:Spanish}}", "{{Meaning}}<br>{{Spanish}}")
    assert (card.back.plain, card.answer) == ("an animal\nperro", "perro")


def test_a_listening_card_takes_the_words_heard_as_well_as_their_meaning():
    fields = {"Audio": "[sound:a.mp3]", "Expression": "el perro", "Meaning": "the dog"}
    card = shown(fields, "{{Audio}}", AFTER_FRONT + "{{Expression}}<br>{{Meaning}}")
    assert {card.answer, *card.accepted} == {"el perro", "the dog"}


@pytest.mark.parametrize(
    ("back", "answer"),
    [
        ("<h2>Taxi</h2><p>" + "A car that is hired with its driver. " * 10, ""),
        ('<img src="https://example.org/taxi.png"><br>Source: a guide', ""),
        ("Taxi", "Taxi"),
    ],
)
def test_neither_a_heading_nor_a_linked_picture_is_an_answer_to_type(back, answer):
    assert shown({"Front": "Taxi", "Back": back}, "{{Front}}", "{{Back}}").answer == answer


def test_a_hint_stays_off_the_front_and_so_does_its_sound():
    fields = {"Q": "dog", "A": "perro", "Clue": "p…[sound:perro.mp3]", "More": "masculine"}
    card = shown(fields, "{{Q}}{{hint:Clue}}", AFTER_FRONT + "{{A}}{{hint:More}}")
    assert (card.front.plain, card.front.media, plain(card.hint)) == ("dog", (), "p…")
    assert (card.extra.plain, names(card.extra)) == ("masculine", ["perro.mp3"])


def test_furigana_is_shown_and_either_spelling_answers():
    fields = {"Q": "Japan", "Word": "日本[にほん]"}
    card = shown(fields, "{{Q}}", "{{furigana:Word}}")
    assert (card.back.plain, card.answer, card.accepted) == ("日本(にほん)", "日本", ("にほん",))
    card = shown(fields, "{{kanji:Word}}", "{{furigana:Word}}")
    assert (card.front.plain, card.answer, card.accepted) == ("日本", "にほん", ())


@pytest.mark.parametrize(
    ("css", "front"),
    [
        (".answer { color: red; display: none }", "Q"),
        ("/* .answer { display: none } */", "Q A"),
        ("@import url(x); p, .card1 .answer { visibility:hidden }", "Q"),
        (".card2 .answer { display: none }", "Q A"),
        ("span.answer { display: inline } .answer { display: none }", "Q A"),
        ("@media print { .answer { display: none } }", "Q A"),
        (".answer::after { display: none } ?! { display: none }", "Q A"),
        ("#qa { visibility: hidden }", "Q A"),
    ],
)
def test_what_the_css_hides_is_not_shown(css, front):
    fields = {"Front": "Q", "Back": "A[sound:a.mp3]"}
    card = shown(fields, "{{Front}} <span class=answer>{{Back}}</span>", "{{Back}}", css)
    assert (card.front.plain, bool(card.front.media)) == (front, front != "Q")


def test_a_back_that_only_uncovers_the_front_shows_the_answer():
    css = ".gap { display: none } .back .gap { display: inline }"
    back = "<div class=back>{{FrontSide}}</div>"
    card = shown({"Q": "2+2=", "A": "4"}, "{{Q}}<b class=gap>{{A}}</b>", back, css)
    assert (card.front.plain, card.back.plain) == ("2+2=", "2+2=4")


def test_a_cloze_hides_the_media_inside_its_deletion():
    fields = {"Text": "{{c1::perro[sound:a.mp3]::animal}} y {{c2::gato[sound:b.mp3]}}", "X": "x"}
    card = shown(fields, "{{cloze:Text}}{{type:cloze:Text}}", "{{cloze:Text}}<br>{{X}}", cloze=True)
    assert (card.front.plain, names(card.front)) == ("[animal] y gato", ["b.mp3"])
    assert (card.back.plain, card.answer, card.kind) == ("perro y gato", "perro", CardKind.CLOZE)
    assert card.extra.plain == "x"


@pytest.mark.parametrize(
    ("front", "question", "options", "reason"),
    [
        ("<div> <br></div>", "Say {{Front}}", {}, EMPTY),
        ("{{c1::a}}", "{{cloze:Front}}", {"cloze": True, "ordinal": 1}, EMPTY),
        ("{{c1::image-occlusion:rect:top=.1}}", "{{cloze:Front}}", {"cloze": True}, OCCLUSION),
        ("<img src=a.png>", "{{tts es_ES:Front}}", {}, UNSEEN),
        ("hola", "<script>show('{{Front}}')</script>", {}, UNSEEN),
        ("a", "{{Fornt}}", {}, "Its template is broken: there is no field Fornt."),
        ("a", "{{#Front}}", {}, "Its template is broken: {{#Front}} is never closed."),
        ("a", "{{Front}}", {"ordinal": 3}, "Its template is broken: it is missing."),
    ],
)
def test_a_card_that_cannot_be_studied_says_why(front, question, options, reason):
    assert rendered({"Front": front}, question, "", **options).unusable == reason


def test_random_templates_render_as_in_anki(anki):
    chance = random.Random(7)
    names = ["A", "B b", "C", "Tags", "Deck", "Subdeck", "Type", "Card"]
    filters = ["", "", "text:", "kana:", "kanji:", "furigana:", "edit:", "cloze:", "kana:cloze:"]
    values = [
        "",
        " <br>",
        "x <b>y</b>",
        "日本[にほん] 語[ご]",
        "{{c1::a {{c2::b::h}}}} {{c1,2::c}}",
    ]

    def template(depth):
        name = chance.choice(names)
        if depth and chance.random() < 0.5:
            name = chance.choice([name, "c1", "c2"])
            body = template(depth - 1) + template(depth - 1)
            return f"{{{{{chance.choice('#^')}{name}}}}}{body}{{{{/{name}}}}}"
        slot = f"{{{{ {chance.choice(filters)}{name} }}}}"
        return chance.choice([slot, slot, f"<i>{slot}</i> - ", f"<!-- {slot} -->"])

    kind = anki.note_type("Kind", ["Z", *names[:3]], ("{{cloze:Z}}",) * 2, cloze=True)
    note = anki.add("{{c1::y}} {{c2::z}}", kind=kind, deck="Top::Sub", tags=["a", "b"])
    for _ in range(150):
        note.fields[1:] = chance.choices(values, k=3)
        question, ordinal = "{{cloze:Z}}" + template(3) + template(3), chance.randrange(2)
        custom = note.note_type()["tmpls"][0] | {"qfmt": question}
        card = note.cards()[ordinal]
        theirs = render_in_anki(note, card, custom)
        ours = shown(dict(note.items()), question, "", ordinal=ordinal, cloze=True)
        assert ours.front.plain == html_to_side(theirs).plain, question


def render_in_anki(note, card, template):
    context = TemplateRenderContext.from_card_layout(
        note, card, note.note_type(), template | {"ord": card.ord}, fill_empty=False
    )
    return context.render().question_text


def test_no_template_or_css_breaks_the_renderer():
    chance = random.Random(11)
    parts = ["{{", "}}", "{", "}", "#", "^", "/", ":", "A", "B", "cloze:", "hint:", "type:", "<b>"]
    parts += ["FrontSide", "{{A}}", "{{B}}", "<!--", "-->", "[", "]", "{{c1::", "display:none", "."]
    usable = 0
    for _ in range(1500):
        a, b, question, answer, css = (
            "".join(chance.choices(parts, k=chance.randrange(8))) for _ in range(5)
        )
        card = rendered({"A": a, "B": b}, question + "{{A}}", answer, css, 0, chance.random() < 0.3)
        assert card.unusable or card.content.front
        usable += not card.unusable
    assert usable > 300


@pytest.mark.parametrize(
    ("text", "front", "answer"),
    [
        (r"It is {{c1::\(\frac{x^{2}}{2}\)}}.", "It is [...].", "x²/2"),
        (r"\(y = {{c1::e^{x^{2}}}}\) {{c2::z}}", "y = [...] z", "e^(x²)"),
        (r"\({{c1::\sqrt{2}::root}}\)", "[root]", "√2"),
        (r"\(\frac{{{c1::\sqrt{2}}}}{3}\)", "([...])/3", "√2"),
        (r"\({{c1::[HCO_3^-]}}\)", "[...]", "[HCO₃⁻]"),
        ("{{c1::if (x) {}} y }}", "[...] y }}", "if (x) {"),
    ],
)
def test_a_formulas_braces_do_not_close_its_gap(text, front, answer):
    card = shown({"Text": text}, "{{cloze:Text}}", "{{cloze:Text}}", cloze=True)
    assert (card.front.plain, card.answer) == (front, answer)


def test_a_latex_block_without_its_picture_reads_as_prose():
    block = (
        r"[latex]% lecture 3<br>A set $G$ with \emph{two} things: \begin{enumerate}<br>"
        r"\item an identity $e$ and<br>\item 100\% inverses\end{enumerate}[/latex]"
    )
    assert html_to_side(block).plain == (
        "A set G with two things:\n1. an identity e and\n2. 100% inverses"
    )


@pytest.mark.parametrize(
    ("part", "more"),
    [
        ('<button>Go</button> <div style="display: none">{{Notes}}</div>', "Notes\nwhy"),
        ("<p id=n class=off>{{Notes}}</p><a onclick=\"show('n')\"></a>", "Notes\nwhy"),
        ("<div hidden>{{Notes}}</div><button>Flip</button>", ""),
        ("<button>Go</button><script hidden>{{Notes}}</script>", ""),
        ("{{Notes}}<button>Go</button><div hidden>{{Notes}}</div>", ""),
    ],
)
def test_only_a_field_behind_a_button_is_kept_for_more(part, more):
    fields = {"Front": "Q", "Back": "A", "Notes": "why[sound:n.mp3]"}
    card = shown(fields, "{{Front}}", "{{Back}}<br>" + part, css=".off { display: none }")
    assert (card.more.plain, names(card.more)) == (more, ["n.mp3"] if more else [])
    assert card.answer == "A"


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ('Name the one in red: <font color="#e00">ulnar</font>', "Name the one in red: 🔴ulnar"),
        ('<span style="color: rgba(0, 0, 255, 0.9)"><b>Hund</b></span>', "🔵Hund"),
        ('<span style="color: rgb(32, 33, 36)">Hund</span>', "Hund"),
        ('<span style="background-color: red">Hund</span>', "Hund"),
        ('It is only <b style="color: red">stressed</b> here', "It is only stressed here"),
    ],
)
def test_colour_with_a_meaning_gets_a_dot_that_is_no_part_of_the_answer(field, expected):
    card = shown({"Front": "Q", "Back": field}, "{{Front}}", "{{Back}}")
    assert card.back.plain == expected
    assert card.answer == html_to_side(field).plain


@pytest.mark.parametrize(
    ("word", "back", "expected"),
    [
        ('<span class="big die">Katze</span>', "{{Word}}", "🔴Katze"),
        ("<b class=der>Hund</b>", "{{Word}}", "🔵Hund"),
        ("Katze", '<div class="word {{Gender}}"> <b>{{Word}}</b></div>', "🔴Katze"),
        ("Katze", '<i style="color: {{Colour}}">{{Word}}</i>', "🟢Katze"),
        ("Katze", '<div class="die">{{Word}}</div><p class="{{Colour}}"></p>', "Katze"),
        ('<span class="cloze">Katze</span>', "{{Word}}", "Katze"),
        ('It is only <b class="die">stressed</b> here', "{{Word}}", "It is only stressed here"),
    ],
)
def test_a_colour_from_the_css_gets_a_dot_only_on_the_side_that_has_it(word, back, expected):
    css = ".die{color:#d00} #qa b.der, .cloze { color: blue } .nightMode .die { color: yellow }"
    fields = {"Word": word, "Gender": "die", "Colour": "lime"}
    card = shown(fields, "Gender of {{text:Word}}", back, css)
    assert (card.back.plain, card.front.plain) == (expected, f"Gender of {card.answer or 'Katze'}")
    kind = NoteType({"name": "", "flds": [], "tmpls": [{"qfmt": "", "afmt": back}], "css": css})
    assert without_dots(card, word, kind).back.plain == html_to_side(word).plain


@pytest.mark.parametrize(
    ("question", "front", "said"),
    [
        ("{{tts es_ES voices=Apple_Monica:Word}}", "el gato", ("el gato", "es_ES", True)),
        ("Listen: {{tts es-MX:Word}}", "Listen:\nel gato", ("el gato", "es_MX", True)),
        ("[anki:tts lang=es]Es {{Word}}[/anki:tts]", "Es el gato", ("Es el gato", "es", True)),
        ("{{Word}} {{tts es_ES:Word}}", "el gato", ("el gato", "es_ES", False)),
        ("{{Kanji}}{{tts ja_JP:kana:Reading}}", "猫", ("ねこ", "ja_JP", False)),
    ],
)
def test_speech_is_kept_and_a_listening_card_has_its_words_to_fall_back_on(question, front, said):
    fields = {"Word": "el <b>gato</b>", "Kanji": "猫", "Reading": "猫[ねこ]", "Back": "cat"}
    card = shown(fields, question, AFTER_FRONT + "{{Back}}{{tts en_US:Back}}")
    assert (card.front.plain, card.front.speech) == (front, (Utterance(*said),))
    assert (card.answer, card.back.speech) == ("cat", (Utterance("cat", "en_US"),))


def test_a_dictation_falls_back_on_its_meaning_and_not_on_its_answer():
    sides = "{{tts de_DE:Word}}{{type:Word}}", "{{Word}}<br>{{Meaning}}"
    card = shown({"Word": "Hund", "Meaning": "dog"}, *sides)
    assert (card.front.plain, card.front.speech[0].words, card.answer) == ("dog", "Hund", "Hund")


def test_a_spoken_cloze_does_not_say_its_gap():
    sides = (
        "{{cloze:Text}}{{tts en_US:cloze:Text}}",
        "{{cloze:Text}}{{tts en_US:cloze-only:Text}}",
    )
    card = shown({"Text": "It is {{c1::Paris}} now"}, *sides, cloze=True)
    assert [side.speech[0].words for side in card.sides[:2]] == ["It is … now", "Paris"]
