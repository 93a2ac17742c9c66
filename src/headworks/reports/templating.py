"""The reports' templates. Whatever goes into one is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from headworks.reports import layout
from headworks.text.folding import printable

_EMU_A_POINT = 12700


@cache
def _environment() -> Environment:
    loader = PackageLoader("headworks.reports")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["type"] = lambda block: type(block).__name__
    environment.filters["emu"] = lambda points: round(points * _EMU_A_POINT)
    return environment


def fill(template: str, **values: object) -> str:
    return printable(_environment().get_template(template).render(layout=layout, **values)).strip()
