import hashlib

import pytest

from bot.formats.media import kind_of, save_media
from core.engine.screen import MediaKind


@pytest.mark.parametrize(
    ("head", "name", "kind"),
    [
        (b"\x89PNG\r\n\x1a\n", "wrongly-named.mp3", MediaKind.PICTURE),
        (b"\xff\xd8\xff\xe0", "", MediaKind.PICTURE),
        (b"RIFF\n\0\0\0WEBPVP8", "", MediaKind.PICTURE),
        (b"RIFF\n\0\0\0WAVEfmt", "", MediaKind.SOUND),
        (b"ID3\x04", "wrongly-named.png", MediaKind.SOUND),
        (b"\xff\xfb\x90\x64", "", MediaKind.SOUND),
        (b"\0\0\0\x18ftypmp42", "clip.mp4", MediaKind.VIDEO),
        (b"\0\0\0\x18ftypmp42", "word.M4A", MediaKind.SOUND),
        (b"\xff\xf3\x44\xc4\0\x12", "speech.mp3", MediaKind.SOUND),
        (b"OggS\0\x02", "word", MediaKind.SOUND),
        (b"OggS\0\x02", "clip.ogv", MediaKind.VIDEO),
        (b"<html>Not found", "word.mp3", MediaKind.FILE),
        (b"", "empty.png", MediaKind.FILE),
        (b"<svg xmlns=", "map.svg", MediaKind.FILE),
        (b"\xff\xfeh\0i\0", "utf-16.txt", MediaKind.FILE),
        (b"BMW is a make of car", "a.png", MediaKind.FILE),
    ],
)
def test_content_decides_the_kind(head, name, kind):
    assert kind_of(head, name) is kind


def test_a_file_is_saved_once_under_its_hash(tmp_path):
    save_media(tmp_path, "copy.gif", [b"GIF89a..."])
    file, media = save_media(tmp_path, "../up.gif", [b"GI", b"F89a..."])
    digest = hashlib.sha256(b"GIF89a...").hexdigest()
    assert [path.name for path in tmp_path.iterdir()] == [digest]
    assert (file.digest, file.size, media.kind) == (digest, 9, MediaKind.PICTURE)
