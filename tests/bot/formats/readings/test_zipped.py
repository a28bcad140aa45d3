import pytest

from core.engine.errors import Refusal
from tests.bot.formats.readings.makers import (
    PROSE,
    docx_members,
    epub_members,
    kinds,
    pptx_members,
    read,
    texts,
    titles,
    zipped,
)

P = f"<p>{PROSE}</p>"


def item(title, address, *children):
    inner = f"<ol>{''.join(children)}</ol>" if children else ""
    return f'<li><a href="../{address}">{title}</a>{inner}</li>'


def point(title, address):
    return (
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{address}"/></navPoint>'
    )


def test_an_epub_follows_its_contents_list_and_leaves_out_the_cover():
    pages = {"cover.html": "<p>A Book</p>", "the sea.html": f"<h1>Sea</h1>{P}", "b.html": P}
    nav = item("Cover", "cover.html") + item("Sea", "the%20sea.html") + item("Moon", "b.html")
    reading = read(zipped(epub_members(pages, nav)))
    assert (reading.title, reading.language) == ("Tides", "en")
    assert titles(reading) == ["Sea", "Moon"]
    assert texts(reading) == [PROSE, PROSE]


def test_chapters_may_start_inside_a_file_and_run_into_the_next():
    pages = {"a.html": '<a id="x"/><p>One.</p><p id="y">Two.</p>', "b.html": "<p>Still two.</p>"}
    ncx = point("Salt & Sand", "a.html#x") + point("Foam", "a.html#y")
    reading = read(zipped(epub_members(pages, ncx=ncx)))
    assert [(one.title, one.plain) for one in reading.chapters] == [
        ("Salt & Sand", "One."),
        ("Foam", "Two.\n\nStill two."),
    ]


def test_parts_give_way_to_their_chapters_and_sections_do_not():
    pages = {f"{name}.html": P for name in "bcef"} | {"a.html": "", "d.html": ""}
    pages = dict(sorted(pages.items()))
    nav = item("Part One", "a.html", item("Chapter 1", "b.html", item("1.1 Ebb", "c.html")))
    nav += item("Part Two", "d.html", item("Chapter 1", "e.html"), item("Chapter 2", "f.html"))
    assert titles(read(zipped(epub_members(pages, nav)))) == [
        "Part One · Chapter 1",
        "Part Two · Chapter 1",
        "Chapter 2",
    ]


def test_an_epub_with_a_useless_contents_list_goes_by_its_headings():
    pages = {"a.html": f"<h2>Ebb</h2>{P}<h2>Flood</h2>{P}"}
    assert titles(read(zipped(epub_members(pages, item("Start", "a.html"))))) == ["Ebb", "Flood"]


def test_page_numbers_and_note_marks_are_not_text():
    page = (
        '<p>Spring <span epub:type="pagebreak" id="p9">9</span>tides'
        '<a epub:type="noteref" href="n.html#1">1</a> lift 10 m<sup>3</sup>.</p>'
    )
    assert texts(read(zipped(epub_members({"a.html": page})))) == ["Spring tides lift 10 m³."]


def encrypted(algorithm, member):
    listing = (
        f'<encryption><EncryptedData><EncryptionMethod Algorithm="{algorithm}"/><CipherData>'
        f'<CipherReference URI="{member}"/></CipherData></EncryptedData></encryption>'
    )
    return zipped(epub_members({"a.html": P}) | {"META-INF/encryption.xml": listing})


def test_drm_is_refused_by_name():
    with pytest.raises(Refusal, match="DRM"):
        read(encrypted("http://www.w3.org/2001/04/xmlenc#aes128-cbc", "book/a.html"))


def test_a_scrambled_font_is_no_drm():
    assert texts(read(encrypted("http://www.idpf.org/2008/embedding", "book/f.dat"))) == [PROSE]


def test_an_entity_bomb_is_refused():
    bomb = '<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><package>&c;</package>'
    with pytest.raises(Refusal, match="damaged"):
        read(zipped(epub_members({"a.html": P}) | {"book/a.opf": bomb}))


def test_a_docx_goes_by_its_heading_styles_and_drops_its_contents_page():
    members = docx_members(
        ("Title", "Tides"),
        ("toc 1", "The ebb and how it comes about, at some length. 1"),
        ("heading 1", "Ebb"),
        ("heading 2", "Causes"),
        ("List Bullet", "The moon"),
        ("heading 1", "Flood"),
        ("Normal", PROSE),
    )
    reading = read(zipped(members))
    assert (reading.title, titles(reading)) == ("Tides", ["Ebb", "Flood"])
    assert kinds(reading) == ["heading", "bullet", "prose"]


def test_bold_lines_stand_in_for_heading_styles():
    body = ("Normal", f"{PROSE} " * 8)
    members = docx_members(("bold", "Ebb"), body, ("bold", "Flood"), body)
    assert titles(read(zipped(members))) == ["Ebb", "Flood"]


SLIDES = [("Tides", ["Twice a day"], PROSE), ("Neaps", ["Weak", "Monthly"], "Say why.")]


def test_slides_come_in_the_order_of_the_show_with_their_notes():
    reading = read(zipped(pptx_members(SLIDES)))
    assert titles(reading) == ["Tides"]
    assert texts(reading) == ["Twice a day", PROSE, "Neaps", "Weak", "Monthly", "Say why."]
    assert kinds(reading) == ["bullet", "prose", "heading", "bullet", "bullet", "prose"]


def test_the_sections_of_a_show_are_its_chapters():
    members = pptx_members(SLIDES, [("Basics", 0), ("Beyond", 1)])
    assert titles(read(zipped(members))) == ["Basics", "Beyond"]


def test_another_kind_of_zip_is_refused():
    with pytest.raises(Refusal, match="not an EPUB, DOCX or PPTX"):
        read(zipped({"notes.txt": PROSE}))


def test_an_epub_that_is_not_utf8_says_so():
    members = epub_members({"one.xhtml": P})
    assert read(zipped(members)).notices == ()
    members["book/one.xhtml"] = members["book/one.xhtml"].encode("utf-16")
    [notice] = read(zipped(members)).notices
    assert "UTF-16" in notice
