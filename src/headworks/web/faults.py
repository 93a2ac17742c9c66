"""Every way in which a request fails, as a status and a message."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from headworks.messages import HeadworksError, Message, catalogue
from headworks.web.visit import Visit

KINDS = (HeadworksError, RequestValidationError, HTTPException, ClientDisconnect)
_STATUSES = dict.fromkeys(("no_document", "no_entity", "no_fact", "no_correction", "no_job", "no_scheme"), 404)
_STATUSES |= dict.fromkeys(("changed_meanwhile", "fact_changed", "already_corrected", "editions_changed"), 409)
_STATUSES |= {"no_such_pack": 404, "clause_changed": 409}
_STATUSES |= dict.fromkeys(("store", "store_busy", "store_disk", "store_damaged", "store_changed"), 503)
_CAUSES = {"missing": "missing", "extra_forbidden": "unknown", "string_too_long": "too_long", "too_long": "too_long"}


def _cause(error: Mapping[str, Any]) -> Message:
    """The checker's own words are in English, and may show a pattern."""
    name = next((own for own in error["loc"][1:] if isinstance(own, str)), "")
    label = Message.of(f"field.{name}") if f"field.{name}" in catalogue() else name or Message.of("field.request")
    context = error.get("ctx", {})
    cause = "choice" if error["type"] == "literal_error" else _CAUSES.get(error["type"], "unusable")
    values = {
        "value": str(error.get("input"))[:60],
        "limit": context.get("max_length"),
        "choices": context.get("expected"),
    }
    return Message.of(f"error.field_{cause}", name=label, **values)


def answer(request: Request, error: Exception) -> Response:
    visit = Visit.of(request)
    match error:
        case HeadworksError(message=message):
            return visit.refusal(message, _STATUSES.get(message.key.partition(".")[2], 400))
        case RequestValidationError():
            return visit.refusal(Message.of("error.invalid", cause=_cause(error.errors()[0])), 422)
        case HTTPException():
            said = (
                error.detail if isinstance(error.detail, Message) else Message.of("error.invalid", cause=error.detail)
            )
            refusal = visit.refusal(
                Message.of("error.no_page") if error.status_code == 404 else said, error.status_code
            )
            refusal.headers.update(error.headers or {})
            return refusal
    # The sender has gone, and nobody reads this.
    return Response(status_code=400)
