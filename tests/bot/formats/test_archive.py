import random
import zipfile

import pytest

from bot.formats import archive
from bot.formats.archive import MB, open_archive, zstd
from core.engine.errors import Refusal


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
