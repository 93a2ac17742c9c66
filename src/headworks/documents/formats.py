"""What a file really is. Its extension is believed only where its bytes cannot tell."""

import io
import re
from pathlib import PurePath

from headworks.messages import HeadworksError

_TEXTS = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html", ".txt": "text"}
_TEXTS |= {".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "json"}
EXTENSIONS = (".docx", ".doc", ".wps", ".rtf", ".odt", ".pdf", ".xlsx", ".xlsm", ".xls", ".et", *_TEXTS)
_PARTS = {"word/": "word", "xl/": "workbook"}
_STREAMS = {"EncryptedPackage": "encrypted", "WordDocument": "doc", "Workbook": "workbook", "Book": "workbook"}
_A_WEB_PAGE = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html|table|meta|head|body|style)", re.IGNORECASE)


def _of_a_package(content: bytes) -> str:
    from headworks.documents import packages

    with packages.opened(content, "Office") as package:
        names = [name.lower().replace("\\", "/") for name in package.namelist()]
    found = (kind for folder, kind in _PARTS.items() if any(name.startswith(folder) for name in names))
    return next(found, "odt" if b"opendocument.text" in content[:100] else "")


def _of_an_old_office_file(content: bytes) -> str:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(content)) as file:
            return next((kind for stream, kind in _STREAMS.items() if file.exists(stream)), "")
    except (OSError, ValueError) as error:
        raise HeadworksError("error.corrupt", format="Office", cause=error) from error


def _of_its_bytes(content: bytes) -> str:
    if content.startswith(b"PK\x03\x04"):
        return _of_a_package(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _of_an_old_office_file(content)
    return "pdf" if content[:1024].lstrip().startswith(b"%PDF-") else "rtf" if content.startswith(b"{\\rtf") else ""


def format_of(name: str, content: bytes) -> str:
    """
    >>> format_of("台账.xls", b"<html><table>"), format_of("台账.xls", b"a\\tb\\n1\\t2")
    ('html', 'csv')
    """
    import filetype

    extension, kind = PurePath(name).suffix.lower(), _of_its_bytes(content)
    if kind == "encrypted":
        raise HeadworksError("error.encrypted")
    if kind:
        return kind
    # Some signatures are two letters, which a text may begin with too.
    is_binary = re.search(rb"[\0-\x08]", content[:1024]) and not content.startswith((b"\xff\xfe", b"\xfe\xff"))
    if is_binary and (real := filetype.guess_extension(content)):
        raise HeadworksError("error.other_type", real=real, choices=" ".join(EXTENSIONS))
    if extension not in EXTENSIONS:
        raise HeadworksError("error.unsupported", extension=extension or name, choices=" ".join(EXTENSIONS))
    if extension in _TEXTS:
        return _TEXTS[extension]
    # Many programs' "export to Excel" or "to Word" writes a web page, or text with tabs.
    opening = content[:1024].decode("ascii", "ignore").replace("\0", "")
    if _A_WEB_PAGE.match(opening):
        return "html"
    if opening.lstrip().startswith(("<?xml", "MIME-Version")):
        raise HeadworksError("error.other_type", real="xml" if "<?xml" in opening[:9] else "mht", choices=".docx .xlsx")
    if not is_binary and extension.startswith(".xls") and re.search("[\t,;].*\n", opening):
        return "csv"
    raise HeadworksError("error.not_its_type", extension=extension)
