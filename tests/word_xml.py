"""Word files, built from their XML."""

import io
import shutil
import subprocess
import zipfile

import pytest

from headworks.documents.reading import read_document
from tests import samples

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
NAMES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
)
RAISED = '<w:vertAlign w:val="superscript"/>'


def r(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(run if run.startswith('<') else r(run) for run in runs)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{cell if cell.startswith('<') else p(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def numbered(text, depth, key=1):
    return p(text, settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>')


def level(depth, style, text, more="", start=1):
    said = f'<w:start w:val="{start}"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/>{more}'
    return f'<w:lvl w:ilvl="{depth}">{said}</w:lvl>'


def pattern(*levels, more=""):
    own = f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
    return f'{own}<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>{more}'


def package(*blocks, changed=lambda name, content: content, **parts):
    parts = {"document": f"<w:body>{''.join(blocks)}</w:body>", **parts}
    own = {f"word/{name}.xml": f"<w:{name} {NAMES}>{xml}</w:{name}>" for name, xml in parts.items()}
    with zipfile.ZipFile(io.BytesIO(samples.word())) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        for name in dict.fromkeys((*old.namelist(), *own)):
            new.writestr(name, changed(name, own.get(name) or old.read(name).decode("latin-1")))
    return buffer.getvalue()


def texts(*blocks, **parts):
    return [own.text for own in read_document("a.docx", package(*blocks, **parts)).paragraphs]


def grids(*blocks, **parts):
    tables = read_document("a.docx", package(*blocks, **parts)).tables
    return [[[cell.text for cell in dict.fromkeys(row.values())] for row in own.grid.values()] for own in tables]


def field(code):
    steps = (
        '<w:fldChar w:fldCharType="begin"/>',
        f"<w:instrText>{code}</w:instrText>",
        '<w:fldChar w:fldCharType="end"/>',
    )
    return "".join(f"<w:r>{step}</w:r>" for step in steps)


def embedded(program):
    return f'<w:r><w:object><v:shape><v:imagedata/></v:shape><o:OLEObject ProgID="{program}"/></w:object></w:r>'


def referring(kind, key=2):
    return f'<w:r><w:{kind}Reference w:id="{key}"/></w:r>'


def entry(kind, text, key=2):
    return f'<w:{kind} w:id="{key}">{p(text)}</w:{kind}>'


PICTURE = "<w:r><w:drawing><a:blip/></w:drawing></w:r>"


def converted(folder, content, extension):
    (folder / "a.docx").write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", extension, "a.docx"], cwd=folder, check=True)
    return (folder / f"a.{extension}").read_bytes()
