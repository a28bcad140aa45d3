"""The smallest XLSX and ODS files that a spreadsheet would open."""

import zipfile
from xml.sax.saxutils import escape

OFFICE = "http://schemas.openxmlformats.org"
RELATION = f"{OFFICE}/officeDocument/2006/relationships"
MAIN = f'xmlns="{OFFICE}/spreadsheetml/2006/main"'
ODF = "urn:oasis:names:tc:opendocument:xmlns"


def write_xlsx(path, sheets, hidden=(), merged=()):
    def cell(column, number, value):
        place = f'r="{chr(65 + column)}{number}"'
        if isinstance(value, str):
            return f'<c {place} t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c {place}><v>{value}</v></c>"

    def relations(*targets):
        links = "".join(
            f'<Relationship Id="r{at}" Type="{RELATION}/{kind}" Target="{target}"/>'
            for at, (kind, target) in enumerate(targets, 1)
        )
        return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{links}</Relationships>'

    listed = ""
    with zipfile.ZipFile(path, "w") as archive:
        for at, (name, rows) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            listed += f'<sheet name="{name}" sheetId="{at}" state="{state}" r:id="r{at}"/>'
            data = "".join(
                f'<row r="{n}">{"".join(cell(c, n, value) for c, value in enumerate(row))}</row>'
                for n, row in enumerate(rows, 1)
            )
            merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
            merges = merges and f"<mergeCells>{merges}</mergeCells>"
            sheet = f"<worksheet {MAIN}><sheetData>{data}</sheetData>{merges}</worksheet>"
            archive.writestr(f"xl/worksheets/sheet{at}.xml", sheet)
        book = f'<workbook {MAIN} xmlns:r="{RELATION}"><sheets>{listed}</sheets></workbook>'
        parts = [("worksheet", f"worksheets/sheet{at + 1}.xml") for at in range(len(sheets))]
        archive.writestr("xl/workbook.xml", book)
        archive.writestr("xl/_rels/workbook.xml.rels", relations(*parts))
        archive.writestr("_rels/.rels", relations(("officeDocument", "xl/workbook.xml")))
    return path


def write_ods(path, sheets):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        shown = f"<text:p>{escape(str(value))}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{shown}</table:table-cell>"

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>{tables}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path
