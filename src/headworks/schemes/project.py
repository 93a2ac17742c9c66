"""The new bridge, as its project file describes it."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, Literal

from headworks.messages import HeadworksError
from headworks.schemes.amounts import amount_of, converted
from headworks.schemes.reading.figures import spans_of
from headworks.schemes.vocabulary import key_of, names_of
from headworks.text.folding import fold

SETS = ("environment", "organizations", "machinery", "materials", "members", "risks")
CATEGORIES = {"method": "methods", "bridge_type": "bridge_types", "part": "parts"}
WEIGHTS = {"environment": 3.0, "span": 1.5, "machinery": 2.0, "materials": 1.0, "members": 1.0, "risks": 1.0}
WEIGHTS |= {"organizations": 0.5, "method": 2.0, "bridge_type": 1.0, "carbon": 0.0}
# Each number, with its unit and whether it may be zero.
_NUMBERS = {
    "span_m": ("m", False),
    "deck_area_m2": ("m2", False),
    "max_carbon_kg_m2": ("", False),
    "max_closure_days": ("天", True),
    "max_duration_days": ("天", False),
    "max_cost_yuan": ("元", False),
    "threshold": ("", True),
    "top": ("", False),
    "year": ("", False),
}
_TEXTS = ("name", "measure", "factors", "region")
KEYS = (*SETS, "geology", *CATEGORIES, "exclude_methods", *_NUMBERS, *_TEXTS, "weights")
_ALSO = {"organisations": "organizations", "span_m": "span"}
# As a Chinese keyboard types them.
_TYPED = str.maketrans("“”，＝【】［］\u3000", '"",=[][] ')
_MOST_TERMS, _LONGEST_TERM = 200, 200


@dataclass(frozen=True)
class Project:
    """`sets` holds only the dimensions that were given; geology is among the environment."""

    name: str = ""
    sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    method: str = ""
    bridge_type: str = ""
    part: str = ""
    exclude_methods: tuple[str, ...] = ()
    span_m: Fraction | None = None
    deck_area_m2: Fraction | None = None
    max_carbon_kg_m2: Fraction | None = None
    max_closure_days: Fraction | None = None
    max_duration_days: Fraction | None = None
    max_cost_yuan: Fraction | None = None
    weights: Mapping[str, float] = field(default_factory=lambda: WEIGHTS)
    threshold: float = 0.35
    top: int = 5
    measure: Literal["default", "paper"] = "default"
    factors: str = ""
    region: str | None = None
    year: int | None = None


def _known(
    table: Mapping[str, Any], choices: tuple[str, ...], also: Mapping[str, str], within: str = ""
) -> dict[str, Any]:
    found = {}
    for written, value in table.items():
        key = fold(written) if fold(written) in choices else also.get(fold(written), "")
        if key not in choices or key in found:
            if within and fold(written) in KEYS:
                raise HeadworksError("error.project_after_weights", name=written)
            nearest = get_close_matches(fold(written), choices, 1)
            ordered = dict.fromkeys((*nearest, *choices))
            raise HeadworksError("error.project_key", name=within + written, choices=", ".join(ordered))
        found[key] = value
    return found


def _number(key: str, value: object, unit: str = "", may_be_zero: bool = True) -> Fraction:
    number = None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15 and math.isfinite(value):
        number = Fraction(str(value))
    elif isinstance(value, str) and (amount := amount_of(value)):
        number = converted(amount, unit) if amount.unit else amount.value
    elif isinstance(value, str) and key == "span_m" and re.fullmatch(r"[\d.()+×x* m米]{1,200}", fold(value)):
        number = max(spans_of(fold(value)), default=None)
    if number is None or (key in ("top", "year") and number.denominator != 1):
        raise HeadworksError("error.project_number", name=key, text=value)
    if number < 0 or (number == 0 and not may_be_zero):
        raise HeadworksError(
            "error.project_negative" if may_be_zero else "error.project_positive", name=key, text=value
        )
    return number


def _terms(key: str, value: object) -> tuple[str, ...]:
    terms = re.split("[、；;]", value) if isinstance(value, str) else value
    if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
        raise HeadworksError("error.project_list", name=key)
    if len(terms) > _MOST_TERMS or any(len(term) > _LONGEST_TERM for term in terms):
        raise HeadworksError("error.project_long", name=key, terms=_MOST_TERMS, length=_LONGEST_TERM)
    return tuple(dict.fromkeys(term.strip() for term in terms if term.strip()))


def _category(key: str, value: object, table: str) -> str:
    if not isinstance(value, str) or not (found := key_of(table, value.strip())):
        raise HeadworksError("error.project_choice", name=key, text=value, choices=names_of(table))
    return found


def project_from(settings: Mapping[str, Any]) -> Project:
    """
    >>> project_from({"span_m": "(60+110+60)m", "geology": "岩溶"}).span_m
    Fraction(110, 1)
    """
    given = _known(settings, KEYS, _ALSO)
    made: dict[str, Any] = {key: _number(key, given[key], *_NUMBERS[key]) for key in _NUMBERS if key in given}
    made |= {key: kind(made[key]) for key, kind in (("threshold", float), ("top", int), ("year", int)) if key in made}
    made |= {key: _category(key, given[key], table) for key, table in CATEGORIES.items() if given.get(key, "") != ""}
    made |= {key: str(given[key]) for key in _TEXTS if key in given}
    excluded = _terms("exclude_methods", given.get("exclude_methods", []))
    made["exclude_methods"] = tuple(_category("exclude_methods", name, "methods") for name in excluded)
    sets = {key: _terms(key, given.get(key, [])) for key in (*SETS, "geology")}
    sets["environment"] += sets.pop("geology")
    made["sets"] = {key: terms for key, terms in sets.items() if terms}
    if not isinstance(weights := given.get("weights", {}), dict):
        raise HeadworksError("error.project_weights")
    own = _known(weights, tuple(WEIGHTS), _ALSO, "weights.")
    defaults = dict.fromkeys(WEIGHTS, 1.0) | {"carbon": 0.0} if made.get("measure") == "paper" else WEIGHTS
    project = Project(**made, weights=defaults | {key: float(_number(f"weights.{key}", own[key])) for key in own})
    if project.measure not in ("default", "paper"):
        raise HeadworksError("error.project_choice", name="measure", text=project.measure, choices="default, paper")
    if project.threshold > 1:
        raise HeadworksError("error.project_choice", name="threshold", text=project.threshold, choices="0 … 1")
    described = [
        *project.sets,
        *(key for key in ("method", "bridge_type") if key in made),
        *["span"] * ("span_m" in made),
    ]
    if not any(project.weights[key] for key in described) and not project.weights["carbon"] and not project.part:
        raise HeadworksError("error.project_empty", choices=", ".join(("span_m", *SETS, *CATEGORIES)))
    return project


def parse_project(text: str) -> Project:
    lines = (line if '"' in line else line.translate(_TYPED) for line in text.replace("\xa0", " ").splitlines())
    text = "\n".join(lines)
    try:
        return project_from(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        # TOML's own message has only a line's number.
        number = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1 if number else -1]
        raise HeadworksError("error.project_syntax", line=line.strip()[:120], cause=error) from error
