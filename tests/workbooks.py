"""The smallest spreadsheets that hold some rows of text and numbers."""

import io
import zipfile
from xml.sax.saxutils import escape

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def xlsx(rows, more="", hidden=()):
    """Rows, or a dict from the names of sheets to their rows, with None for a chart."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def link(key, kind, target):
        return f'<Relationship Id="{key}" Type="{OFFICE}/{kind}" Target="{target}"/>'

    parts, links, sheets = {}, "", ""
    for name, its_rows in (rows if isinstance(rows, dict) else {"Words": rows}).items():
        kind, key = "chartsheet" if its_rows is None else "worksheet", len(parts) + 1
        cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in its_rows or []) + more
        parts[f"xl/{kind}s/sheet{key}.xml"] = f"<{kind}><sheetData>{cells}</sheetData></{kind}>"
        links += link(f"r{key}", kind, f"{kind}s/sheet{key}.xml")
        state = "hidden" if name in hidden else "visible"
        sheets += f'<sheet name="{name}" sheetId="{key}" state="{state}" r:id="r{key}"/>'
    book = link("a", "officeDocument", "xl/workbook.xml")
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{book}</Relationships>",
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{sheets}</sheets></workbook>',
            **parts,
        }
    )


def ods(rows):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{escape(str(value))}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    cells = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Words">{cells}</table:table>',
        }
    )
