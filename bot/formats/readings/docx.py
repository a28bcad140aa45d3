"""Word documents, by way of HTML."""

import io
import zipfile
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from bot.formats.archive import DAMAGED, Archive
from bot.formats.readings import omml
from bot.formats.readings.document import Document
from bot.formats.readings.html import parse, read_page
from bot.formats.readings.latex import delimited
from bot.formats.readings.package import office_title, read_xml
from bot.formats.readings.pictures import Gallery
from core.engine.errors import Refusal
from core.engine.screen import Media

BODY = "word/document.xml"

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLES = """
p[style-name='Title'] => p.title:fresh
p[style-name^='toc '] => !
p[style-name='TOC Heading'] => !
p[style-name='Contents Heading'] => !
p[style-name^='Contents '] => !
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='Preformatted Text'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='Caption'] => p.caption:fresh
p[style-name='Image Caption'] => p.caption:fresh
p[style-name='Table Caption'] => p.caption:fresh
p[style-name='Bibliography'] => p.biblioentry:fresh
p[style-name='EndNote Bibliography'] => p.biblioentry:fresh
r[style-name='Verbatim Char'] => code
r[style-name='Emphasis'] => em
"""


def read_docx(path: Path, archive: Archive, gallery: Gallery | None = None) -> Document:
    import mammoth

    pictures: dict[str, Media | None] = {}

    def keep(image: Any) -> dict[str, str]:
        def read() -> bytes:
            try:
                with image.open() as file:
                    return bytes(file.read())
            except (KeyError, mammoth.docx.files.InvalidFileReferenceError) as error:
                raise OSError("it is linked, or missing") from error

        pictures[address := str(len(pictures))] = gallery.add_file(read) if gallery else None
        return {"src": address}

    # Our own reading bounds the size and refuses entity tricks before the library sees the file.
    rewritten = _with_latex(archive, read_xml(archive, BODY))
    try:
        with rewritten or path.open("rb") as source:
            markup = mammoth.convert_to_html(
                source,
                style_map=_STYLES,
                include_embedded_style_map=False,
                ignore_empty_paragraphs=False,
                external_file_access=False,
                convert_image=mammoth.images.img_element(keep),
            ).value
    except MemoryError:
        raise
    except Exception as error:  # it has no error of its own, and raises whatever it runs into
        raise Refusal(DAMAGED) from error
    tree = parse(markup)
    shown = tree.css_first("p.title")
    title = " ".join(shown.text().split()) if shown else ""
    # Word goes on counting after a picture or a paragraph, where mammoth starts a new list.
    blocks = (
        one if one.is_heading else one._replace(rank=0)
        for one in read_page(tree.body, pictures.get).blocks
    )
    return Document(tuple(blocks), title or office_title(archive))


def _with_latex(archive: Archive, body: Element) -> io.BytesIO | None:
    """A copy of the file whose equations are LaTeX in plain runs, since mammoth skips them."""
    displayed = {one for para in body.iterfind(".//{*}oMathPara") for one in para}
    equations = body.findall(".//{*}oMath")
    for equation in equations:
        latex = omml.to_latex(equation)
        equation.clear()
        equation.tag = f"{_WORD}r"
        written = delimited(latex, display=equation in displayed)
        SubElement(equation, f"{_WORD}t").text = written if latex.strip() else ""
    for paragraph in body.findall(".//{*}oMathPara"):
        paragraph.tag = f"{_WORD}smartTag"  # whose runs are read as if they stood alone
    if not equations:
        return None
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as packed:
        for name in archive.names:
            packed.writestr(name, tostring(body) if name == BODY else archive.read(name))
    return copy
