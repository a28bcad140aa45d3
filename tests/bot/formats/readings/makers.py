"""Small books of our own, in each format."""

import io
import tempfile
import zipfile
from pathlib import Path

from PIL import Image

from bot.formats.readings.reader import read_reading

PROSE = "The tide rises twice a day, because the moon pulls the sea towards itself."
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read(data, name="book.bin", media=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_reading(path, name, media)


def titles(reading):
    return [chapter.title for chapter in reading.chapters]


def texts(reading):
    return [paragraph.plain for chapter in reading.chapters for paragraph in chapter.paragraphs]


def kinds(reading):
    return [paragraph.kind for chapter in reading.chapters for paragraph in chapter.paragraphs]


def png(size=(300, 200), colour="teal"):
    Image.new("RGB", size, colour).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def epub_members(pages, nav="", ncx=""):
    items = "".join(
        f'<item id="p{at}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for at, name in enumerate(pages)
    )
    members = {
        f"book/{name}": f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body>'
        for name, body in pages.items()
    }
    if nav:
        items += '<item id="nav" href="nav/toc.xhtml" properties="nav"/>'
        members["book/nav/toc.xhtml"] = f'<nav epub:type="toc"><ol>{nav}</ol></nav>'
    if ncx:
        items += '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        members["book/toc.ncx"] = f"<ncx><navMap>{ncx}</navMap></ncx>"
    spine = "".join(f'<itemref idref="p{at}"/>' for at in range(len(pages)))
    return members | {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": (
            '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="urn:dc"><metadata>'
            "<dc:title>Tides</dc:title><dc:language>en-GB</dc:language></metadata>"
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
        ),
    }


def docx_members(*paragraphs):
    """Each paragraph is a style's name and its text. The style "bold" is direct formatting."""
    word = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    names = sorted({style for style, _ in paragraphs})
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="s{names.index(style)}"/></w:pPr><w:r>'
        f"{'<w:rPr><w:b/></w:rPr>' * (style == 'bold')}<w:t>{words}</w:t></w:r></w:p>"
        for style, words in paragraphs
    )
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="s{at}"><w:name w:val="{name}"/></w:style>'
        for at, name in enumerate(names)
    )
    return {
        "word/document.xml": f"<w:document {word}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {word}>{styles}</w:styles>",
    }


def _shape(role, lines):
    paragraphs = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    return (
        f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr><txBody>{paragraphs}</txBody></sp>'
    )


def _relations(*links):
    listed = "".join(
        f'<Relationship Id="{key}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for key, kind, target in links
    )
    return f"<Relationships>{listed}</Relationships>"


def pptx_members(slides, sections=()):
    """Each slide is a title, its points and its notes. The files are numbered backwards."""
    members, links = {}, []
    for at, (title, points, notes) in enumerate(slides):
        number = len(slides) - at
        links.append((f"r{at}", "slide", f"slides/slide{number}.xml"))
        shapes = _shape("body", points) + _shape("title", [title]) + _shape("sldNum", [at + 1])
        members[f"ppt/slides/slide{number}.xml"] = f"<sld>{shapes}</sld>"
        members[f"ppt/notesSlides/n{at}.xml"] = f"<notes>{_shape('body', [notes])}</notes>"
        members[f"ppt/slides/_rels/slide{number}.xml.rels"] = _relations(
            ("r1", "notesSlide", f"../notesSlides/n{at}.xml")
        )
    order = "".join(f'<sldId id="{at}" r:id="r{at}"/>' for at in range(len(slides)))
    named = "".join(
        f'<section name="{name}"><sldIdLst><sldId id="{at}"/></sldIdLst></section>'
        for name, at in sections
    )
    return members | {
        "ppt/presentation.xml": (
            f'<presentation xmlns:r="{RELATIONS}"><sldIdLst>{order}</sldIdLst>'
            f"<extLst><sectionLst>{named}</sectionLst></extLst></presentation>"
        ),
        "ppt/_rels/presentation.xml.rels": _relations(*links),
    }


def typeset(*lines, top=700, left=72):
    """Drawing commands for lines of 11 points. A pair gives a line's size, and "" is a gap."""
    commands, y = [], top
    for line in lines:
        words, size = line if isinstance(line, tuple) else (line, 11)
        y -= 1.25 * size
        commands.append(f"BT /F {size} Tf {left} {y} Td ({words}) Tj ET" if words else "")
    return "\n".join(commands) + "\n"


def runs(y, *pieces, left=72):
    """A line of pieces. One that is no plain string gives its font, and may give size and rise."""
    commands = []
    for piece in pieces:
        given = (piece,) if isinstance(piece, str) else piece
        words, font, size, rise = given + ("", "F", 11, 0)[len(given) :]
        commands.append(f"/{font} {size} Tf {rise} Ts ({words}) Tj")
    return f"q BT {left} {y} Td {' '.join(commands)} ET Q\n"


FONTS = "".join(
    f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} >> "
    for key, name in (
        {"B": "Times-Bold", "I": "Times-Italic", "C": "Courier", "S": "CMSY10", "N": "MSBM10"}
    ).items()
)
PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def _outline(bookmarks, first):
    objects = []
    for at, (title, page, *under) in enumerate(bookmarks, 1):
        number = first + len(objects)
        inner = _outline(under[0], number + 1) if under else []
        links = f"/First {number + 1} 0 R " * bool(inner)
        links += f"/Next {number + 1 + len(inner)} 0 R" * (at < len(bookmarks))
        objects += [f"<< /Title ({title}) /Dest [{5 + 2 * page} 0 R /Fit] {links} >>", *inner]
    return objects


def pdf(pages, bookmarks=(), trailer=""):
    """`pages` are drawing commands. A bookmark is a title, its page's index and any under it."""
    first_mark = 5 + 2 * len(pages)
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 4 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
        f"<< /First {first_mark} 0 R >>" if bookmarks else "<< >>",
    ]
    for at, commands in enumerate(pages):
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {6 + 2 * at} 0 R "
            f"/Resources << /Font << /F 3 0 R {FONTS}>> >> >>",
            f"<< /Length {len(commands)} >>\nstream\n{commands}\nendstream",
        ]
    objects += _outline(bookmarks, first_mark)
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Root 1 0 R /Size {len(objects) + 1} {trailer} >>\nstartxref\n{len(body)}"
    return f"{body}{table}{end}\n%%EOF\n".encode()
