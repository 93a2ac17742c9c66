"""The pages' templates. Whatever goes into one is escaped."""

from collections.abc import Sequence
from functools import cache, partial
from math import ceil
from typing import Any, NamedTuple
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from headworks import __version__
from headworks.messages import Language, say
from headworks.reports import layout
from headworks.reports.model import citation, signed
from headworks.text.folding import printable
from headworks.workspace import vocabulary
from headworks.workspace.results import MAX_FILE_MB, Source

# Enough of a quote to find it in its cell or paragraph.
_OPENING = 24


class Page(NamedTuple):
    """One of `count` pages of a long list."""

    items: Sequence[Any]
    number: int
    count: int  # type: ignore[assignment]


def paged(items: Sequence[Any], number: int, size: int = 100) -> Page:
    count = max(ceil(len(items) / size), 1)
    number = min(max(number, 1), count)
    return Page(items[(number - 1) * size : number * size], number, count)


def source_link(source: Source) -> str:
    quote = {"opening": source.quote[:_OPENING], "length": len(source.quote)} if source.quote else {}
    return f"/source/{source.document_id}?{urlencode(source.locator.position() | quote, errors='replace')}"


@cache
def _environment(language: Language) -> Environment:
    environment = Environment(
        loader=PackageLoader("headworks.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "type": lambda block: type(block).__name__,
        "said": lambda sayable: sayable.text(language),
        "link": source_link,
        "citation": partial(citation, language=language),
        "signed": partial(signed, language=language),
        "kind": partial(vocabulary.kind_label, language=language),
        "relation": partial(vocabulary.relation_label, language=language),
    }
    environment.globals |= {
        "t": lambda key, /, **values: say(key if "." in key else f"web.{key}", language, **values),
        "language": language,
        "layout": layout,
        "MAX_FILE_MB": MAX_FILE_MB,
        "Source": Source,
        "version": __version__,
    }
    return environment


def filled(template: str, language: Language, **values: Any) -> str:
    return printable(_environment(language).get_template(f"{template}.html").render(**values))
