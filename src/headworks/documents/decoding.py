"""Bytes to text."""

import chardet

from headworks.messages import HeadworksError

# Windows-1252 fits nearly any bytes. As a rival, it would win short GBK texts, so it is only what remains.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")


def decode(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )
    try:
        return content.decode(found["encoding"] or "cp1252").lstrip("\ufeff")
    except UnicodeDecodeError as error:
        raise HeadworksError("error.encoding") from error
