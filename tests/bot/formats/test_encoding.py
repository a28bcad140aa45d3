from random import Random

import pytest

from bot.formats.encoding import decode, decode_with_notices
from core.engine.errors import Refusal

WORDS = "река,river\n\n猫,cat\nañejo,aged"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_unicode_reads_the_same_however_it_is_saved(encoding, line_end):
    assert decode(WORDS.replace("\n", line_end).encode(encoding)) == WORDS


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("rápido,fast", "cp1252"),
        ("it’s – x²", "cp1252"),
        ("café,coffee\nGrüße,greetings", "mac-roman"),
        ("Grüße,greetings\nschön,lovely", "cp850"),
        ("łódź,boat", "cp1250"),
        ("řeka,river\nčaj,tea\nbílý,white", "cp1250"),
        ("ağaç,tree\nışık,light", "cp1254"),
        ("река,river\nдом,house", "cp1251"),
        ("река,river\nдом,house", "koi8-r"),
        ("νερό,water\nθάλασσα,sea", "cp1253"),
        ("שלום,hello\nמים,water", "cp1255"),
        ("ねこ,cat", "cp932"),
        ("猫,cat\n你好,hello\n谢谢,thanks", "gbk"),
        ("사랑,love\n학교,school", "cp949"),
    ],
)
def test_a_few_words_are_enough_to_find_an_old_code_page(words, encoding):
    assert decode(words.encode(encoding)) == words


def test_one_bad_byte_does_not_spoil_the_rest_of_utf8():
    assert decode("привет, мир".encode()[:-1]).startswith("привет, ми")


def test_stray_zeros_and_terminal_colours_are_dropped():
    rows = "sol,sun\n" * 50
    assert decode(f"{rows}río,\x1b[32mriver\x1b[0m\0".encode()) == f"{rows}río,river"


def test_an_accent_counts_however_late_it_comes():
    words = "the dog,el perro\n" * 15_000 + "the boy,el niño\nfast,rápido"
    assert decode(words.encode("cp1252")) == decode(words.encode()) == words


@pytest.mark.parametrize("data", [b"sol,sun", WORDS.encode(), WORDS.encode("utf-8-sig")])
def test_utf8_needs_no_notice(data):
    assert decode_with_notices(data)[1] == ()


def test_a_short_file_full_of_terminal_colours_is_refused_with_that_cause():
    with pytest.raises(Refusal, match="terminal colours"):
        decode(b"sol,\x1b[32msun\x1b[0m")


def test_binary_is_refused():
    with pytest.raises(Refusal, match="not text"):
        decode(Random(1).randbytes(2000))


def test_any_bytes_give_storable_text_or_a_refusal():
    chance = Random(2)
    for _ in range(60):
        data = bytes(chance.choices(b"ab ,\n\r\0\xd8\xff\xfe\xe9\x82", k=chance.randrange(40)))
        try:
            text = decode(data)
        except Refusal:
            continue
        assert not set(text.encode()) & set(b"\0\r")
