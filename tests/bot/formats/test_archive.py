import random
import zipfile

import pytest

from bot.formats import archive
from bot.formats.archive import MB, open_archive, zstd
from bot.formats.decks.sheets import read_workbook
from bot.formats.readings.reader import read_reading
from core.engine.errors import Refusal
from core.study.cards.file_layout import Layout


def packed(tmp_path, members, method=zipfile.ZIP_DEFLATED):
    path = tmp_path / "file.zip"
    with zipfile.ZipFile(path, "w", method) as target:
        for name, content in members.items():
            target.writestr(name, content)
    return path


def read_all(path, **options):
    with open_archive(path) as source:
        return {name: source.read(name, **options) for name in source.names}


@pytest.fixture
def small_allowance(monkeypatch):
    monkeypatch.setattr(archive, "ALWAYS_UNPACKED", 2 * MB)


def test_a_name_is_only_a_key(tmp_path):
    inner = tmp_path / "inner"
    inner.mkdir()
    members = {"../outside.txt": b"one", "folder/a.txt": b"two"}
    assert read_all(packed(inner, members)) == members
    assert [path.name for path in tmp_path.iterdir()] == ["inner"]


def test_a_bomb_is_refused_before_it_is_unpacked(tmp_path, small_allowance):
    path = packed(tmp_path, {"zeros": bytes(3 * MB)})
    with pytest.raises(Refusal, match="more than 2 MB"), open_archive(path):
        pass


def test_a_second_packing_counts_against_the_same_allowance(tmp_path, small_allowance):
    path = packed(tmp_path, {"zeros": zstd.compress(bytes(3 * MB))})
    with pytest.raises(Refusal, match="more than 2 MB"):
        read_all(path, zstandard=True)


def test_a_member_too_large_for_memory_is_refused(tmp_path):
    with pytest.raises(Refusal, match="more than 1 MB"):
        read_all(packed(tmp_path, {"zeros": bytes(MB + 1)}), most=MB)


def test_a_method_with_no_bound_on_memory_is_refused(tmp_path):
    with pytest.raises(Refusal, match="packed in a way"):
        read_all(packed(tmp_path, {"a": b"text"}, zipfile.ZIP_BZIP2))


def test_a_file_cut_short_is_called_damaged(tmp_path):
    path = packed(tmp_path, {"a": b"text" * 100})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(Refusal, match="cut short"):
        read_all(path)


def test_any_damage_gives_the_right_bytes_or_a_refusal(tmp_path):
    chance = random.Random(1)
    content = b"some text " * 20
    path = packed(tmp_path, {"a": content, "b": content})
    whole, refused = path.read_bytes(), 0
    for _ in range(400):
        damaged = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(whole))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            assert set(read_all(path).values()) <= {content}
        except Refusal:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("members", "read"),
    [
        (("word/document.xml",), read_reading),
        (("word/document.xml", "word/footnotes.xml"), read_reading),
        (("ppt/presentation.xml", "ppt/slides/slide1.xml"), read_reading),
        (("META-INF/container.xml", "chapter"), read_reading),
        (("xl/workbook.xml", "xl/worksheets/sheet1.xml"), read_workbook),
        (("mimetype", "content.xml"), read_workbook),
    ],
)
def test_a_small_file_of_countless_empty_tags_is_refused_unparsed(tmp_path, members, read):
    path = packed(tmp_path, dict.fromkeys(members, "<a/>") | {members[-1]: "<w:p/>" * 300_000})
    with pytest.raises(Refusal, match="tags of markup, which is the limit"):
        read(path, "name", *[Layout()][: read is read_workbook])


def test_tags_that_hold_words_pass_up_to_the_limit_and_pictures_do_not_count(tmp_path):
    cells = "".join(f"<c><v>{number}</v></c>" for number in range(75_000))
    path = packed(tmp_path, {"sheet.xml": cells, "drawing.svg": "<g/>" * 1000})
    with open_archive(path, 300_000) as source:
        assert source.read("sheet.xml") == cells.encode()
    with pytest.raises(Refusal, match="299,999 tags"), open_archive(path, 299_999):
        pass
