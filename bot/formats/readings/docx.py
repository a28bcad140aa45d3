"""Word documents, by way of HTML."""

from pathlib import Path

from bot.formats.archive import DAMAGED, Archive
from bot.formats.readings.document import Document
from bot.formats.readings.html import parse, read_page
from bot.formats.readings.package import office_title, read_xml
from core.engine.errors import Refusal

BODY = "word/document.xml"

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
r[style-name='Verbatim Char'] => code
r[style-name='Emphasis'] => em
"""


def read_docx(path: Path, archive: Archive) -> Document:
    import mammoth

    # Our own reading bounds the size and refuses entity tricks before the library sees the file.
    read_xml(archive, BODY)
    try:
        with path.open("rb") as source:
            markup = mammoth.convert_to_html(
                source,
                style_map=_STYLES,
                include_embedded_style_map=False,
                ignore_empty_paragraphs=False,
                external_file_access=False,
                convert_image=lambda _picture: [],
            ).value
    except MemoryError:
        raise
    except Exception as error:  # it has no error of its own, and raises whatever it runs into
        raise Refusal(DAMAGED) from error
    tree = parse(markup)
    shown = tree.css_first("p.title")
    title = " ".join(shown.text().split()) if shown else ""
    return Document(tuple(read_page(tree.body).blocks), title or office_title(archive))
