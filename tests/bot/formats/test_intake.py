import json
import zipfile

import pytest

from bot.formats.detect import Format, detect
from bot.formats.intake import read_file
from core.engine.errors import Refusal
from core.library.importing.preparing import cards_of, without_repeats
from core.study.cards.file_layout import Layout, Purpose
from core.study.readings.reading import ReadingFile
from tests.bot.formats.decks.workbooks import write_ods, write_xlsx
from tests.samples import shared_file

SAMPLES = [
    "ankitxt-ml-multiline.txt",
    "ankitxt-thiguka.tsv",
    "goethe-a1-id-first.txt",
    "hashcards-math.md",
    "hsk1-bom-crlf.txt",
    "jlpt-n5.csv",
    "obsidian-triboelectric.md",
    "quizlet-gov-dashes.txt",
]


def read(path, **choices):
    return read_file(path, detect(path), "My_words (1).bin", Layout(**choices), path.parent)


def cards(file):
    return [(c.deck, c.content.front.plain, c.content.back.plain) for c in cards_of(file)]


def saved(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    return tmp_path / "file"


@pytest.mark.parametrize("name", SAMPLES)
def test_a_real_deck_gives_its_expected_cards(name):
    expected = json.loads(shared_file("samples/expected.json").read_text())[f"decks/{name}"]
    file = read(shared_file(f"samples/decks/{name}"))
    assert len(cards(file)) == expected["cards"]
    assert len(file.skipped) == expected.get("incomplete_rows", 0)
    assert without_repeats(file)[1] == expected.get("exact_duplicate_cards", 0)
    assert cards(file)[0][1] == expected["first_card"]["front"].replace("$", "")
    if file.columns:
        columns = file.columns.front + 1, file.columns.back + 1
        assert columns == (expected["front_column"], expected["back_column"])


@pytest.mark.parametrize("write", [write_xlsx, write_ods])
def test_each_sheet_of_cards_becomes_a_subdeck(tmp_path, write):
    sheets = {
        "About": [["Made for class"]],
        "Dates": [["History"], [""], ["Question", "Answer"], ["Hastings", 1066], ["Half", 0.5]],
        "Pasted": [["uno;one"], ["dos;two"]],
    }
    file = read(write(tmp_path / "file", sheets))
    assert cards(file) == [
        ("My words::Dates", "Hastings", "1066"),
        ("My words::Dates", "Half", "0.5"),
        ("My words::Pasted", "uno", "one"),
        ("My words::Pasted", "dos", "two"),
    ]
    assert [entry.where for entry in file.skipped] == ["sheet “About”"]


def test_a_hidden_sheet_is_reported_and_not_read(tmp_path):
    file = read(write_xlsx(tmp_path / "file", {"A": [["a", "b"]], "B": [["c", "d"]]}, hidden="B"))
    assert cards(file) == [("My words", "a", "b")]
    assert file.skipped == (("sheet “B”", "It is hidden"),)


def test_a_byte_order_mark_is_no_part_of_the_first_card(tmp_path):
    path = saved(tmp_path, "\ufeffQ: река\nA: river".encode())
    assert cards(read(path)) == [("My words", "река", "river")]


def test_the_learner_overrules_deck_or_reading(tmp_path):
    assert isinstance(read(saved(tmp_path, b"a,b\nc,d"), purpose=Purpose.READING), ReadingFile)
    prose = saved(tmp_path, b"Well then, we go.\nAfter that, we rest.")
    assert isinstance(read(prose), ReadingFile)
    assert len(cards(read(prose, purpose=Purpose.DECK))) == 2


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
        (bytes(60) + b"BOOKMOBI", "Kindle"),
        (b"\x1f\x8b\x08\0", "an archive"),
        (b"SQLite format 3\0", "File › Export"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old Word"),
        (b'[{"front": "a", "back": "b"}]', "JSON from another program"),
        (b"front,back\n", "no rows of cards"),
        (b" \n\n", "no text"),
    ],
)
def test_a_kind_that_we_do_not_read_is_refused_by_name(tmp_path, content, named):
    with pytest.raises(Refusal, match=named):
        read(saved(tmp_path, content))


def test_an_export_in_a_code_fence_is_not_taken_for_cards(tmp_path):
    fenced = b'```json\n{"format": "lorebound", "version": 1}\n```'
    assert detect(saved(tmp_path, fenced)) is Format.EXPORT


@pytest.mark.parametrize(("member", "named"), [("a.csv", "Unpack"), ("xl/workbook.xml", "damaged")])
def test_a_zip_of_something_else_is_refused(tmp_path, member, named):
    with zipfile.ZipFile(tmp_path / "file", "w") as archive:
        archive.writestr(member, "a,b")
    with pytest.raises(Refusal, match=named):
        read(tmp_path / "file")
