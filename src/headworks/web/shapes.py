"""The API's types. Those of results are derived from the results' own classes, as `to_data` writes them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, create_model

from headworks.messages import Message, Wording
from headworks.workspace.results import (
    ALSO,
    FIGURES,
    LISTS,
    SINGLE,
    Account,
    Locator,
    Notice,
    Plan,
    Rule,
    Severity,
    Source,
    StandardRule,
    Value,
)

Name = Annotated[str, Field(max_length=500)]
Words = Annotated[str, Field(max_length=20_000)]
Format = Literal["json", "html", "docx", "xlsx"]
Count = Annotated[int, Field(ge=0, le=10_000_000)]
Limit = Annotated[int, Field(ge=1, le=10_000)]
Terms = Annotated[list[Name], Field(default_factory=list)]
Standards = Annotated[list[Name], Query(alias="standard", default_factory=list, description="Ids or parts of titles")]
MEDIA_TYPES = {
    "json": "application/json",
    "html": "text/html",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_SAID = {"code": str, "text": str}
_PLACED = {"locator": str, "position": dict[str, str | int | bool]}
_PLAIN: dict[Any, Any] = {Decimal: float, Fraction: float, Wording: str, Rule: str, Locator: list[str | int | bool]}
_INSTEAD: dict[Any, dict[str, Any]] = {
    Message: _SAID,
    Notice: _SAID | _PLACED,
    Source: {"document": str, "document_id": str, "quote": str} | _PLACED,
}
_BESIDES: dict[Any, dict[str, Any]] = {
    Plan: {"subgraph": dict[str, Any] | None},
    StandardRule: {"type": str, "conditional": bool, "severity": Severity, "triples": list[list[str]]},
}


class Body(BaseModel):
    """A misspelt field must not pass for one that took effect."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


@dataclass(frozen=True)
class Fault:
    error: Message


@cache
def _model(kind: Any) -> Any:
    hints = _INSTEAD.get(kind) or {f.name: shape(get_type_hints(kind)[f.name]) for f in fields(kind) if f.repr}
    own: dict[str, Any] = {name: (hint, ...) for name, hint in (hints | _BESIDES.get(kind, {})).items()}
    return create_model(kind.__name__, __module__=kind.__module__, **own)


def shape(hint: Any) -> Any:
    """
    >>> shape(tuple[Decimal, ...])
    list[float]
    """
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return Union[tuple(map(shape, parts))]  # noqa: UP007
    if origin in (tuple, list):
        return list[shape(parts[0])]  # type: ignore[misc]
    if origin in (Mapping, dict):
        return dict[str, shape(parts[1])]  # type: ignore[misc]
    return _PLAIN.get(hint) or (_model(hint) if hasattr(hint, "__dataclass_fields__") else hint)


def gives(hint: Any, *, as_files: bool = False, status: int = 200) -> dict[str, Any]:
    """The settings of a route that answers with this; `as_files` if it takes a `format`."""
    files = {media: {} for media in MEDIA_TYPES.values() if as_files and "json" not in media}  # type: ignore[var-annotated]
    return {
        "response_model": shape(hint),
        "status_code": status,
        "responses": {status: {"content": files}} if files else {},
    }


FAULTS: dict[int | str, dict[str, Any]] = {
    status: {"model": shape(Fault), "description": about}
    for status, about in {
        400: "The input cannot be used",
        401: "No valid token or session",
        403: "It needs an editor",
        404: "There is no such thing",
        409: "Someone else has changed it since the revision or the id that was given",
        413: "The body is too large",
        422: "A field is missing or malformed",
        503: "The store cannot be used",
    }.items()
}
_OF_A_CASE: dict[str, Any] = dict.fromkeys(("id", "name", "document"), str) | dict.fromkeys((*LISTS, ALSO), list[str])
_OF_A_CASE |= dict.fromkeys(SINGLE, str | None) | dict.fromkeys((*FIGURES, "carbon_kg_m2"), float | None)
_MATERIAL = create_model("Material", name=str, quantity=float | None, unit=str, source=shape(Source))
_OF_A_CASE |= {"materials": list[_MATERIAL], "carbon_complete": bool, "source": shape(Source)}  # type: ignore[valid-type]
_CASE = create_model("Case", **_OF_A_CASE, cited=shape(dict[str, list[Value]]))
SCHEME = create_model("Scheme", __base__=_CASE, account=shape(Account), cautions=shape(list[Message]))
SCHEMES = create_model("Schemes", schemes=list[_CASE], cautions=shape(list[Message]))  # type: ignore[valid-type]
