"""Bytes to text."""

from charset_normalizer import from_bytes

from headworks.messages import HeadworksError


def decode(content: bytes) -> str:
    best = from_bytes(content, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0).best()
    if best is None:
        raise HeadworksError("error.encoding")
    return str(best).lstrip("\ufeff")
