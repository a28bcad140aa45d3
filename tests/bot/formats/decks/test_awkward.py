"""Kinds of file that people really have, and that are easily misread."""

import zipfile

import pytest

from bot.formats.decks.reader import is_deck
from bot.formats.detect import detect
from bot.formats.intake import read_file
from core.engine.errors import Refusal
from core.study.cards.file_layout import Layout, Purpose
from core.study.readings.reading import ReadingFile
from tests.bot.formats.decks.test_reader import cards, read, sides
from tests.bot.formats.decks.workbooks import write_ods, write_xlsx

PART_FILLED = (
    "No.,English,Kana,Kanji\n1,mouth,くち,口\n2,hello,こんにちは,\n3,eye,め,目\n4,this,これ,"
)
TABLE = "| one | many |\n| --- | --- |\n| mouse | ... |"


def opened(path, **choices):
    return read_file(path, detect(path), "Words", Layout(**choices), path.parent)


def pairs(file):
    return [(c.content.front.plain, c.content.back.plain) for n in file.notes for c in n.cards]


def grid(content):
    return [line.split(",") for line in content.split("\n")]


def write_docx(path, body):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(path, "w") as archive:
        document = f"<w:document {space}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
    return path


def paragraph(words):
    pieces = "<w:tab/>".join(f"<w:t>{piece}</w:t>" for piece in words.split("\t"))
    return f"<w:p><w:r>{pieces}</w:r></w:p>"


@pytest.mark.parametrize("header", ["Text,Extra\n", ""])
@pytest.mark.parametrize("separator", ",;\t")
def test_cloze_rows_with_an_empty_second_column_are_a_card_each(header, separator):
    content = header + "The {{c1::Nile}} flows north.,\nThe {{c1::Amazon}} flows east.,"
    content = content.replace(",", separator)
    assert is_deck(content)
    assert [back for _, back in sides(content)] == [
        "The Nile flows north.",
        "The Amazon flows east.",
    ]


def test_kana_stand_in_for_a_word_without_kanji():
    assert sides(PART_FILLED) == [
        ("口", "mouth"),
        ("こんにちは", "hello"),
        ("目", "eye"),
        ("これ", "this"),
    ]
    assert [card.content.extra.plain for card in cards(PART_FILLED)] == ["くち", "", "め", ""]


def test_each_sheet_is_judged_by_itself(tmp_path):
    sheets = {
        "Full": grid("No.,English,Kana,Kanji\n1,hand,て,手"),
        "Part": grid(PART_FILLED),
        "None": grid("No.,English,Kana,Kanji\n1,yes,はい,\n2,no,いいえ,"),
        "Blank": grid("No.,English,Kana,Kanji\n1,,やま,\n2,,かわ,"),
    }
    file = opened(write_xlsx(tmp_path / "file", sheets))
    assert len(file.notes) == 7
    assert [(at, "“English” is empty" in why) for at, why in file.skipped] == [
        ("sheet “Blank”", True)
    ]


@pytest.mark.parametrize("write", [write_xlsx, write_ods])
@pytest.mark.parametrize(
    "header",
    ["Word,Translation,,\n,noun,verb,adjective", ",Translation,,\nWord,noun,verb,adjective"],
)
def test_a_heading_that_spans_columns_takes_every_sense(tmp_path, write, header):
    rows = grid(f"{header}\nbook,libro,reservar,\neat,,comer,\nred,,,rojo")
    file = opened(write(tmp_path / "file", {"Words": rows}))
    assert pairs(file) == [
        ("book", "libro (noun); reservar (verb)"),
        ("eat", "comer (verb)"),
        ("red", "rojo (adjective)"),
    ]
    assert not file.skipped


def test_notes_in_a_column_without_a_heading_are_no_senses():
    assert sides("Word,Meaning,\nuno,one,easy\ndos,two,") == [("uno", "one"), ("dos", "two")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("序号,英文,中文\n1,,山\n2,,河", "“英文” is empty"),
        ("No.,Word,Meaning\n1,hill,\n2,river,", "“Meaning” is empty"),
        ("1,,山\n2,,河", "Column 2 is empty"),
        ("No.,Word\n1,hill\n2,river", "“No.” only numbers the rows"),
    ],
)
def test_serial_numbers_never_become_a_side(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


@pytest.mark.parametrize("header", ["", "Number,Spanish\n"])
def test_a_deck_may_teach_the_numbers(header):
    assert sides(header + "1,uno\n2,dos") == [("1", "uno"), ("2", "dos")]


@pytest.mark.parametrize("between", ["\t\t", " – "])
def test_a_list_in_word_is_a_deck_from_its_first_line(tmp_path, between):
    words = [("ue", "up"), ("shita", "down"), ("Anomaly", "something unusual")]
    path = write_docx(tmp_path / "file", "".join(paragraph(between.join(w)) for w in words))
    assert pairs(opened(path)) == words
    assert isinstance(opened(path, purpose=Purpose.READING), ReadingFile)


def test_what_a_content_control_wraps_keeps_its_place(tmp_path):
    def controlled(inner):
        return f"<w:sdt><w:sdtPr/><w:sdtContent>{inner}</w:sdtContent></w:sdt>"

    def row(front, back, wrap=str):
        return (
            f"<w:tr>{wrap(f'<w:tc>{paragraph(front)}</w:tc>')}<w:tc>{paragraph(back)}</w:tc></w:tr>"
        )

    rows = row("Word", "Meaning"), controlled(row("uno", "one")), row("dos", "two", controlled)
    path = write_docx(tmp_path / "file", f"<w:tbl>{''.join(rows)}</w:tbl>")
    assert pairs(opened(path)) == [("uno", "one"), ("dos", "two")]


def word_table(content):
    rows = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in grid(content))
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("No.,Word,Meaning\n1,uno,\n2,dos,", "“Meaning” is empty"),
        ("Question,A,B,C,Answer\nWhich is red?,sky,rose,grass,", "“Answer” is empty"),
    ],
)
def test_a_worksheet_in_word_is_a_reading_unless_a_deck_is_asked_for(tmp_path, content, cause):
    path = write_docx(tmp_path / "file", word_table(content))
    assert content.split("\n")[1].split(",")[1] in opened(path).chapters[0].plain
    with pytest.raises(Refusal, match=cause):
        opened(path, purpose=Purpose.DECK)


def test_a_word_document_of_countless_tags_is_refused_before_a_list_is_looked_for(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "file", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("word/document.xml", "<unparsable>" * 300_000)
    with pytest.raises(Refusal, match="tags of markup"):
        opened(path)


def test_a_table_in_word_is_a_deck_and_prose_is_not(tmp_path):
    table = word_table("Word,Meaning\nuno,one\ndos,two")
    assert pairs(opened(write_docx(tmp_path / "a", table))) == [("uno", "one"), ("dos", "two")]
    prose = paragraph("The moon pulls on the sea – and the sea rises.") + paragraph("It falls too.")
    assert isinstance(opened(write_docx(tmp_path / "b", prose + table)), ReadingFile)


@pytest.mark.parametrize(
    ("cell", "back"),
    [
        ("- iodine<br>- bromine", "- iodine\n- bromine"),
        ("-5<br>-7", "-5\n-7"),
        ("a <br /> (b)", "a\n(b)"),
        ("the tag `<br>`", "the tag `<br>`"),
    ],
)
def test_a_break_before_a_sign_is_a_break(cell, back):
    assert sides(f"front,back\nName two,{cell}") == [("Name two", back)]


def test_the_end_of_a_tag_is_no_separator():
    found = sides("halogens,- iodine<br>- bromine\nroots,-5<br>-7")
    assert found == [("halogens", "- iodine\n- bromine"), ("roots", "-5\n-7")]


def test_chemistry_needs_no_delimiters():
    found = sides("sulfate,\\ce{SO4^2-}\ndose,\\pu{5 mmol L-1}\nwater,`\\ce{H2O}`")
    assert [back for _, back in found] == ["SO₄²⁻", "5 mmol L⁻¹", "`\\ce{H2O}`"]


def test_a_table_after_a_blank_line_stays_on_its_side():
    content = (
        f"#flashcards\n\nFill in the plural.\n\n{TABLE}\n?\nmice\n\nDecline.\n?\nSo:\n\n{TABLE}"
    )
    (front, back), (question, answer) = sides(content)
    assert (front.split("\n")[0], back) == ("Fill in the plural.", "mice")
    assert (question, answer.split("\n")[0]) == ("Decline.", "So:")
    assert "mouse" in front
    assert "mouse" in answer


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "#flashcards\n\nWater is ==1;;hydrogen== and ==1;;oxygen==.\n\n"
            "It is ==Nairobi;;city==.",
            [
                ("Water is [...] and [...].", "Water is hydrogen and oxygen."),
                ("It is [city].", "It is Nairobi."),
            ],
        ),
        ("#flashcards\n\n==a== ==1;;b;;x==", [("a [x]", "a b"), ("[...] b", "a b")]),
        (
            "> #flashcards\n>\n> Largest planet?::Jupiter\n<!--SR:!2027-01-01,1,230-->",
            [("Largest planet?", "Jupiter")],
        ),
        (
            "#flashcards\n\n> [!note]- Planets\n> Largest?\n> ?\n> Jupiter\n\n> A quotation.",
            [("Largest?", "Jupiter")],
        ),
        (f"#flashcards\n\nOne\n?\nuno\n<!--SR:!2027-01-01,1,230-->\n\n{TABLE}", [("One", "uno")]),
        (
            "- Capital of Chile? #card\n  card-repeats:: 2\n\t- Santiago\n"
            "- It ends in the {{cloze Black Sea}} #card",
            [
                ("Capital of Chile?", "Santiago"),
                ("It ends in the [...]", "It ends in the Black Sea"),
            ],
        ),
        (
            "title:: Gases\n\n- Notes\n\t- Two [[noble]] ones [[card]]\n\t  id:: 64\n\t\t- neon\n"
            "\t\t- argon\n\t- No card",
            [("Two noble ones", "• neon\n• argon")],
        ),
        ("## Largest planet? #card\nJupiter\n\nProse.", [("Largest planet?", "Jupiter")]),
        (
            "#flashcards\n\nExtend the path::PATH=$HOME/bin:$PATH\nAdd $a+$b::the $n$th, for $5",
            [("Extend the path", "PATH=$HOME/bin:$PATH"), ("Add $a+$b", "the nth, for $5")],
        ),
        ("#flashcards\n\nIs $5 much?::Less than $6", [("Is $5 much?", "Less than $6")]),
    ],
)
def test_notes_give_the_cards_that_their_own_program_would(content, expected):
    assert is_deck(content)
    assert sides(content) == expected
    assert not read(content).skipped


@pytest.mark.parametrize(
    ("content", "warning", "likelier"),
    [
        ("Word,Meaning,English\nuno,,one\ndos,2,two\ntres,,three", "2 of 3 rows", "uno → one"),
        ("Front,Back,Notes\nuno,uno,one\ndos,dos,two", "backs of 2 cards", "uno → one"),
        ("uno\tone\n\ndos\ttwo\n\ntres - three", "1 of 3 rows", "tres → three"),
        ("hotel,hotel\nuno,one", "“hotel” only repeats", ""),
        ("uno,one\ndos,\ntres,three", "1 of 3 rows", ""),
    ],
)
def test_a_doubtful_reading_is_named_and_a_likelier_one_offered(
    tmp_path, content, warning, likelier
):
    (path := tmp_path / "file").write_text(content)
    file = opened(path)
    assert warning in file.warnings[0]
    assert file.likelier.partition("such as ")[2] == likelier
    assert bool(opened(path, likelier=True).warnings) == (not likelier)


def test_a_tenth_of_the_rows_may_be_skipped_without_a_warning(tmp_path):
    (path := tmp_path / "file").write_text("".join(f"w{n}x,m{n}x\n" for n in range(9)) + "last,")
    assert (len(opened(path).skipped), opened(path).warnings) == (1, ())


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("Word,Explanation,Mark\nthe,這,\nbe,是,\nwill,將,*", ("the", "這")),
        (
            "".join(f"2,Loops,Fact number {n} holds.,T\n" for n in range(4)),
            ("Fact number 0 holds.", "T"),
        ),
        ("문제,정답,url\n수도는?,서울,\n강은?,한강,", ("수도는?", "서울")),
        (
            "# Notes\n## Largest planet\nJupiter\n<!--ID: 1675-->\n\n## Prose\nMore.",
            ("Largest planet", "Jupiter"),
        ),
    ],
)
def test_marks_categories_and_headings_are_no_sides(content, first):
    assert is_deck(content)
    assert sides(content)[0] == first
    assert not read(content).skipped


def test_prose_that_mentions_a_tag_is_no_deck():
    assert not is_deck("Style the #card element with a border.\n\nThen reload the page to see it.")


def test_a_cell_merged_down_rows_counts_for_each(tmp_path):
    rows = grid("Word,Meaning,Topic\nbank,orilla,land\n,banco,\nbig,grande,\nlarge,,")
    merged = ("A2:A3", "B4:B5", "C2:C5")
    file = opened(write_xlsx(tmp_path / "file", {"Words": rows}, merged=merged))
    assert pairs(file) == [("bank", "orilla; banco"), ("big", "grande"), ("large", "grande")]
    assert {note.tags for note in file.notes} == {("land",)}


@pytest.mark.parametrize(
    "content",
    [
        "Extra,Text\n,A {{c1::b}}.\n,C {{c1::d}}.",
        "Text, Extra\nA {{c1::b}}., \nx y, \nC {{c1::d}}., ",
    ],
)
def test_a_cloze_table_is_never_read_as_one_paragraph(content):
    assert sides(content) == [("A [...].", "A b."), ("C [...].", "C d.")]


def test_a_labelled_note_under_a_spanning_heading_is_no_sense():
    content = "Word,Translation,,\n,noun,verb,Remarks\nbook,libro,,easy\neat,,comer,"
    assert sides(content) == [("book", "libro (noun)"), ("eat", "comer (verb)")]


@pytest.mark.parametrize("card", ["## {}\n\n{}\n\n{}\n", "- {}\n\n    {}\n\n    {}\n"])
def test_an_outline_that_is_asked_for_as_a_deck_gives_a_card_a_question(tmp_path, card):
    backs = {
        "Ebb": ("The tide runs out, and the shore dries.", "It lasts about six hours."),
        "Neap": ("The range is at its least.", "It follows a quarter moon by a day or two."),
        "Bore": ("A wave runs up a river.", "Few estuaries have one."),
    }
    notes = "\n".join(card.format(front, *back) for front, back in backs.items())
    (path := tmp_path / "tides.md").write_text(f"# Tides\n\n{notes}")
    expected = [(front, "\n\n".join(back)) for front, back in backs.items()]
    assert pairs(opened(path, purpose=Purpose.DECK)) == expected
