"""The zip packages of Word and Excel: their limits, and their parts as XML that can reach nothing outside."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from headworks.documents.limits import MAX_NESTING
from headworks.messages import HeadworksError

MAX_UNZIPPED_MB, MAX_ELEMENTS = 200, 6_000_000
# A drawing's sizes are in these.
UNITS_A_POINT = 12700
_PICTURES = (".png", ".jpg", ".jpeg", ".emf", ".wmf", ".tif", ".tiff", ".bmp", ".gif")
_STRICT = b"http://purl.oclc.org/ooxml/"
_STRICT_NAME = re.compile(re.escape(_STRICT) + rb"(\w+)/([\w/]+)(?=[\"'])")
_FAULTS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OverflowError, etree.LxmlError)


@contextmanager
def opened(content: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    """Whatever goes wrong with it meanwhile is said to be damage."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            sizes = [0, 0]
            for part in package.infolist():
                sizes[part.filename.lower().endswith(_PICTURES)] += part.file_size
            if sizes[0] > MAX_UNZIPPED_MB << 20 or sizes[1] > 5 * MAX_UNZIPPED_MB << 20:
                raise HeadworksError("error.too_large_unzipped", limit=MAX_UNZIPPED_MB)
            yield package
    except _FAULTS as error:
        raise HeadworksError("error.corrupt", format=kind, cause=error) from error


def _transitional_name(found: re.Match[bytes]) -> bytes:
    name = re.sub(rb"(?<=[a-z])Properties$", b"-properties", found[2])
    return b"http://schemas.openxmlformats.org/" + found[1] + b"/2006/" + name


def transitional(xml: bytes) -> bytes:
    """Return a part of a Strict file with the names that the usual form has. They differ in little else."""
    return (
        _STRICT_NAME.sub(_transitional_name, xml).replace(b' w:conformance="strict"', b"", 1) if _STRICT in xml else xml
    )


def part_of(package: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that it declares is ever unzipped."""
    with package.open(name) as part:
        return part.read(min(package.getinfo(name).file_size, MAX_UNZIPPED_MB << 20) + 1)


def check_elements(markup: bytes) -> None:
    if markup.count(b"<") - markup.count(b"</") > MAX_ELEMENTS:
        raise HeadworksError("error.too_many_elements", limit=f"{MAX_ELEMENTS:,}")


def parsed(xml: bytes) -> etree._Element:
    check_elements(xml)
    try:
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, collect_ids=False, remove_comments=True))
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise HeadworksError("error.too_deep", limit=MAX_NESTING) from error
        raise
    if root.getroottree().docinfo.doctype:
        raise ValueError("it has a DOCTYPE")
    return root


def target_of(link: etree._Element, links: str) -> str:
    """Return the name of the part that a link leads to. `links` is the name of the part that holds the link."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(links), "..", link.get("Target", ""))).lstrip("/")


def rezipped(package: zipfile.ZipFile, changed: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(package.namelist()):
            copy.writestr(name, changed.get(name) or part_of(package, name))
    return buffer.getvalue()
