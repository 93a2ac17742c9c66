"""Results as JSON, with locators and messages in the reader's language."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from headworks.compliance.in_force import StandardRule
from headworks.compliance.rules import Rule
from headworks.compliance.triples import triples
from headworks.conditions.logic import AllOf, leaves
from headworks.documents.model import Notice
from headworks.emergency.planning.plan import Plan
from headworks.graph.model import Source
from headworks.messages import Language, Message, Wording, say
from headworks.reports.subgraph import subgraph
from headworks.text.folding import mended


def to_data(value: Any, language: Language) -> Any:
    match value:
        case Source():
            where = value.locator.text(language) or say("report.file_name", language)
            return vars(value) | {"locator": where, "position": value.locator.position()}
        case Notice(message, locator):
            return to_data(message, language) | {"locator": locator.text(language), "position": locator.position()}
        case Message():
            return {"code": value.key.partition(".")[2], "text": value.text(language)}
        case Rule():
            return value.sentence(language)
        case Wording():
            return value.text(language)
        case Decimal() | Fraction():
            return float(value)
        case Mapping():
            return {key: to_data(item, language) for key, item in value.items()}
        case list() | tuple():
            return [to_data(item, language) for item in value]
    # Known by its name, so that a plan need not load the schemes' libraries.
    if type(value).__name__ == "Shelf":
        from headworks.reports.scheme_report import shelf_data

        return to_data(shelf_data(value), language)
    if not is_dataclass(value):
        return value
    data = {field.name: to_data(getattr(value, field.name), language) for field in fields(value) if field.repr}
    if isinstance(value, StandardRule):
        from headworks.compliance.forms import fields_of

        data |= {"type": value.rule.type(), "conditional": value.rule.when != AllOf(), "severity": value.rule.severity}
        data |= {"structure": value.rule.structure or None, "parameter": value.rule.parameter or None}
        data["conditions"] = list(dict.fromkeys(leaf.term for leaf in leaves(value.rule.when) if leaf.term))
        data["fields"] = fields_of(value.rule)
        derived = () if value.draft else triples(value.rule)
        data["triples"] = [[own.head.name, own.comparison or own.relation, own.tail.name] for own in derived]
    if isinstance(value, Plan):
        tree = subgraph(value, value.work, language) if value.status == "ok" and value.work else None
        data["subgraph"] = to_data(tree, language)
    return data


def to_json(value: Any, language: Language, indent: int | None = None) -> str:
    """With no indent, one line: the separators that some readers also take for line ends are escaped."""
    text = json.dumps(to_data(value, language), ensure_ascii=False, indent=indent)
    return mended(text).replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
