import csv
import io
from contextlib import suppress
from random import Random

import pytest

from bot.formats.decks.reader import is_deck, read_deck
from core.engine.errors import Refusal
from core.engine.text import bold, text
from core.study.cards.card import CardKind
from core.study.cards.file_layout import Direction, Layout

NUMBERS = [("uno", "one"), ("dos", "two"), ("tres", "three")]


def read(content, **choices):
    return read_deck(content, "Deck", Layout(**choices))


def cards(content, **choices):
    return [card for note in read(content, **choices).notes for card in note.cards]


def sides(content, **choices):
    found = cards(content, **choices)
    return [(card.content.front.plain, card.content.back.plain) for card in found]


@pytest.mark.parametrize(
    "separator", ["\t", ",", ", ", ";", "|", " - ", " – ", "---", " = ", ": ", "::", "=>", "    "]
)
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_any_usual_separator_is_found(separator, between):
    content = between.join(map(separator.join, NUMBERS))
    assert is_deck(content)
    assert sides(content) == NUMBERS


@pytest.mark.parametrize(
    "content",
    [
        "uno,one;dos,two;tres,three;",
        "uno\tone;dos\ttwo;tres\tthree",
        "uno##one@@dos##two@@tres##three",
        "```csv\nuno,\xa0one\ndos,\xa0two\ntres,\xa0three\n```",
        "uno,one;\ndos,two;\ntres,three;",
        "uno\tone\n####\ndos\ttwo\n####\ntres\tthree\n####\n",
        "uno\none\n\ndos\ntwo\n\ntres\nthree",
        "# Numbers\n\n- **uno**: one\n- **dos:** two\n- **tres**: three",
        "uno\t\tone\ndos\t\t\ttwo\ntres\tthree",
        "uno,one,a::b\ndos,two,a::c\ntres,three,a::d",
        "Number Name,Its Sense\nuno,one\ndos,two\ntres,three",
        "sep=;\nuno;one\ndos;two\ntres;three",
        '"uno", "one"\n"dos", "two"\n"tres", "three"',
        "1. uno - one\n2. dos - two\n3. tres - three",
        "Numbers\n\nuno,one\n,\ndos,two\ntres,three\n\n",
        "Numbers, week 1\nFront,Back\nuno,one\ndos,two\nFront,Back\ntres,three",
        "Spanish;English;;\nuno;one;;\ndos;two;;\ntres;three;;",
        ",Answer,Question\n,one,uno\n,two,dos\n,three,tres",
        "1,uno,one\n2,dos,two\n3,tres,three",
        "1.0,uno,one\n2.0,dos,two\n3.0,tres,three",
        "8.48865E+10,uno,one\n8.48865E+10,dos,two\n8.48866E+10,tres,three",
        "84.886.454.452;uno;one\n84.886.454.531;dos;two\n84.886.454.763;tres;three",
        "uno,noun,one\ndos,noun,two\ntres,noun,three",
        "uno\tSolo tengo uno.\tone\ndos\tSon las dos.\ttwo\ntres\tHay tres gatos.\tthree",
        "Zahl,Englisch\nuno,one\ndos,two\ntres,three",
        "Q: uno\nA: one\n\nQ: dos\nA:\n\ntwo\n\n---\n\n**Q:** tres\n**A:** three",
        "| es | en |\n| --- | --- |\n| uno | one |\n| **dos** | two |\n| tres | three |",
    ],
)
def test_the_same_cards_come_out_however_they_are_laid_out(content):
    assert is_deck(content)
    assert sides(content) == NUMBERS
    assert read(content).skipped == ()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            'front,back\n"roses\nviolets",flowers\n#FF0000,red',
            [("roses\nviolets", "flowers"), ("#FF0000", "red")],
        ),
        ("rápido\tfast; quick\nlento\tslow", [("rápido", "fast; quick"), ("lento", "slow")]),
        ("poles\tnorth\nsouth\nsun\tstar", [("poles", "north\nsouth"), ("sun", "star")]),
        ("uno,one\ndos,two\nhola,hello, hi", [*NUMBERS[:2], ("hola", "hello, hi")]),
        ("sí - yes, yeah\nno - no, not", [("sí", "yes, yeah"), ("no", "no, not")]),
        ("half;0,5\nquarter;0,25", [("half", "0,5"), ("quarter", "0,25")]),
        ('"I do" vow\ta promise\n"open\tajar', [('"I do" vow', "a promise"), ('"open', "ajar")]),
        ("Pick:\nA\nB\tB\n\nsun\ta\nstar", [("Pick:\nA\nB", "B"), ("sun", "a\nstar")]),
        ("a\tb; c;d\te;f\tg;h\ti", [("a", "b; c"), ("d", "e"), ("f", "g"), ("h", "i")]),
        ("Who? Me.\nWhere? Here.", [("Who?", "Me."), ("Where?", "Here.")]),
        ("Q: Pick\nA: x\nB: y\nC: z", [("Pick", "x\nB: y\nC: z")]),
        ("cat,neko,猫\ndog,inu,犬", [("cat", "猫"), ("dog", "犬")]),
        ("ri\u0301o,river", [("río", "river")]),
        ("Mine\nGUID;Back;Front;extra;deck;tags;answer;\ng;'-b;a;;;;", [("a", "-b")]),
        ("word,palabra\nuno,one", [("word", "palabra"), ("uno", "one")]),
        ("猫,neko,cat\n犬,inu,dog", [("猫", "cat"), ("犬", "dog")]),
        ("1066,Hastings,UK\n1789,Bastille,FR", [("1066", "Hastings"), ("1789", "Bastille")]),
        ("c,3E+08,m/s\nNA,6.02E+23,/mol", [("c", "3E+08"), ("NA", "6.02E+23")]),
        ("<b>,bold\na < b,*less*", [("<b>", "bold"), ("a < b", "*less*")]),
    ],
)
def test_a_side_keeps_what_only_looks_like_notation(content, expected):
    assert sides(content) == expected


def test_a_first_row_with_a_spoilt_id_is_no_header():
    rows = ["#REF!,uno,one,Solo tengo uno.", *(f"{n},w{n}x,m{n}x,Es el {n}." for n in range(2, 6))]
    assert not read("\n".join(rows)).columns.header


def test_a_row_with_one_side_is_reported_by_its_line():
    file = read('uno,"one\n1"\ndos,\n,three\ncuatro,four')
    assert len(file.notes) == 2
    assert file.skipped == (("line 3", "“dos” has no back"), ("line 4", "“three” has no front"))


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("core.study.cards.drafts.MAX_CARDS", 400)
    with pytest.raises(Refusal, match="more than 400 cards"):
        read("a,b\n" * 401)


def test_a_text_with_too_many_deletions_is_refused():
    with pytest.raises(Refusal, match="Split that text"):
        read("C: " + "[a] " * 600)


def test_our_own_export_is_plain_text_and_loses_its_formula_guards():
    header = "front,back,extra,deck,tags,guid,answer\n"
    (note,) = read(header + "'=1+1,<b>2</b>,,A,t,g,2\n<b>2</b>,'=1+1,''-x,A,t,g,\n").notes
    first, second = (card.content for card in note.cards)
    assert (first.front.plain, first.back.plain, first.answer) == ("=1+1", "<b>2</b>", "2")
    assert (second.extra.plain, second.kind) == ("'-x", CardKind.PAIRED)


def test_other_columns_become_extra_tags_deck_and_guid():
    header = "id,word,reading,meaning,tags,deck,guid\n"
    (note,) = read(header + "7,猫,ねこ,<b>cat</b>,pets n5,Animals,x1").notes
    (card,) = note.cards
    assert (note.tags, note.guid, card.deck) == (("pets", "n5"), "x1", "Animals")
    assert (card.content.back.text, card.content.extra.text) == (bold("cat"), text("ねこ"))


def test_the_learner_overrules_columns_header_and_direction():
    content = "ser,be,soy\nir,go,voy"
    assert sides(content, front=2, back=0) == [("soy", "ser"), ("voy", "ir")]
    assert sides(content, header=True) == [("ir", "go")]
    assert sides("front,back", header=False) == [("front", "back")]
    assert sides("uno,one", direction=Direction.REVERSED) == [("one", "uno")]
    assert sides("uno,one", direction=Direction.BOTH) == [("uno", "one"), ("one", "uno")]


def test_an_anki_text_export_brings_its_note_types_decks_and_tags():
    file = read(
        "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n"
        "#tags column:6\n"
        "g1\tBasic (and reversed card)\tA::B\tH<sub>2</sub>O\twater\tchem easy\n"
        "g2\tCloze\tA\t{{c1::Au}} is {{c2::gold}}\tLatin aurum\t\n"
        'g3\tBasic\tA\t"<img src=""flag.png"">"\tPeru\t\n'
    )
    pair, cloze, picture = file.notes
    assert (pair.guid, pair.tags, pair.cards[0].deck) == ("g1", ("chem", "easy"), "A::B")
    assert [card.content.answer for card in pair.cards] == ["water", "H₂O"]
    assert [card.content.front.plain for card in cloze.cards] == ["[...] is gold", "Au is [...]"]
    assert cloze.cards[0].content.extra.plain == "Latin aurum"
    assert picture.cards[0].content.front.plain == "[flag.png]"
    assert "1 picture or sound" in file.notices[0]


@pytest.mark.parametrize(
    ("row", "back", "answer"),
    [
        ("Who wrote Emma?\tWho wrote Emma?<hr>Austen", "Austen", "Austen"),
        ("Fill this in<br>x = ?\tFill this in<br>x = 1", "Fill this in\nx = 1", ""),
        ("hotel\thotel<br><i>un hotel caro</i>", "hotel\nun hotel caro", "hotel"),
    ],
)
def test_a_question_that_the_back_repeats_is_not_its_answer(row, back, answer):
    (card,) = cards("#separator:tab\n#html:true\n" + row)
    assert (card.content.back.plain, card.content.answer) == (back, answer)


def test_an_anki_export_without_html_is_plain_text():
    assert sides("#separator:semicolon\n#html:false\n<b>x</b>;y") == [("<b>x</b>", "y")]


def test_obsidian_cards_are_found_among_prose_but_not_in_code():
    content = (
        "---\nalias: x\n---\nSome prose on `std::map`.\n\n#flashcards/a/b\n\n"
        "- one::[[Spanish|uno]]\ntwo:::dos\n<!--SR:!2024-03-20,124,270-->\n\n"
        "Two\nlines\n?\nback\n\nThe ==sun== is ==hot==^[heat]\n\n```\na::b\n\nx ==1== y\n```\n"
    )
    assert sides(content) == [
        ("one", "uno"),
        ("two", "dos"),
        ("dos", "two"),
        ("Two\nlines", "back"),
        ("The [...] is hot", "The sun is hot"),
        ("The sun is [heat]", "The sun is hot"),
    ]
    assert {card.deck for card in cards(content)} == {"a::b"}


def test_brackets_make_clozes_except_in_links_code_and_maths():
    found = cards(r"C: [$\frac{1}{2}$] of `a[0]` and $[x]$, see [this](https://x.test) [now]")
    assert [card.content.answer for card in found] == ["1/2", "now"]
    assert {card.content.kind for card in found} == {CardKind.CLOZE}


@pytest.mark.parametrize(
    "prose",
    [
        "Well, she said, it is late.\nWe walked home, slowly, in the rain.\nNobody spoke, at all.",
        "# Maps\n\nA std::map keeps its keys in order.\n\n" + "It is a balanced tree. " * 9,
        "Intro. " * 90 + "\n\n| a | b |\n| - | - |\n| 1 | 2 |\n",
        "ANN: Hello there.\nBOB: Good day.\nANN: All well?\nBOB: Quite well.",
        "\tThe first paragraph is indented.\n\tSo is the second one, of course.",
        "El agua pesa 1,0 g por mililitro.\n\nEl hielo, que flota, pesa 0,92 g.\n\n"
        "El oro pesa 19,3 g y la plata 10,5 g.\n\nPor eso, sin duda, 2,5 g de oro ocupan 0,13 ml.",
    ],
)
def test_prose_is_not_a_deck(prose):
    assert not is_deck(prose)


def test_whatever_a_spreadsheet_writes_is_read_back():
    chance = Random(6)
    for _ in range(150):
        separator = chance.choice(",;\t")
        rows = [
            tuple("w" + "".join(chance.choices(',;"\n é|:-', k=4)) + "z" for _ in range(2))
            for _ in range(chance.randint(1, 6))
        ]
        out = io.StringIO()
        writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        writer.writerows([("front", "back"), *rows])
        assert sides(out.getvalue()) == rows, out.getvalue()


def test_jumbled_notation_never_gives_a_card_without_a_front():
    pieces = [*'a,;\t\n\n"|?#$[]` ', "::", "Q: ", "A: ", "C: ", "==", "{{c1::", "}}", "---", "<b>"]
    starts = [
        "",
        "",
        "#separator:tab\n#tags column:3\n",
        "front,back,extra,deck,tags,guid,answer\n",
    ]
    chance = Random(7)
    for _ in range(600):
        content = chance.choice(starts) + "".join(chance.choices(pieces, k=chance.randrange(30)))
        is_deck(content)
        with suppress(Refusal):
            assert all(card.content.front for card in cards(content)), content


@pytest.mark.parametrize(("usual", "other"), [("-", "–"), ("–", "-"), ("-", "—")])
def test_a_line_with_another_kind_of_dash_is_a_card_too(usual, other):
    content = f"uno {usual} one\ndos {other} two\ntres {usual} three\nseis {usual} 6 {other} six"
    assert is_deck(content)
    assert sides(content) == [*NUMBERS, ("seis", f"6 {other} six")]


@pytest.mark.parametrize(
    "content",
    [
        "filename,answer\nfig_1,oak\nfig_2,elm",
        "img_path,answer\nleaves/1.png,oak\nleaves/2.png,elm",
        "riddle,answer\nwhat grows from an acorn,oak\nwhat did the beetle kill,elm",
    ],
)
def test_a_header_with_one_unusual_heading_is_no_card(content):
    assert [card.content.back.plain for card in cards(content)] == ["oak", "elm"]


def test_a_word_that_means_answer_is_still_a_card():
    assert len(cards("cevap,answer\nkedi,cat\nsu,water")) == 3
