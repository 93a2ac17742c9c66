"""A new bridge's description, as a form asks for it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from headworks.messages import Sayable
from headworks.schemes.project import CATEGORIES, SETS, WEIGHTS
from headworks.schemes.vocabulary import entries_of

__all__ = ["WEIGHTS", "choices", "described"]
_WEIGHT = "weight_"


def choices() -> dict[str, Mapping[str, Sayable]]:
    """Return the entries of each field that has a fixed list."""
    return {name: entries_of(table) for name, table in CATEGORIES.items()}


def described(form: Mapping[str, str], fields: Iterable[str]) -> dict[str, Any]:
    """Return what `recommend` takes. A form's fields are all text, and most are empty."""
    given: dict[str, Any] = {name: form[name].strip() for name in fields if form.get(name, "").strip()}
    for name in given.keys() & {*SETS, "geology", "exclude_methods"}:
        given[name] = re.split("[、,，;；\n]", given[name])
    return given | {"weights": {name: own for name in WEIGHTS if (own := form.get(_WEIGHT + name))}}
