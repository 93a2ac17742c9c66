"""Units that are implausible for the parameter that the report's own words name."""

from collections.abc import Iterator

from headworks.compliance.catalogue import catalogue
from headworks.compliance.consistency.faults import Fault
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Value
from headworks.compliance.terms import wording
from headworks.messages import Message

_SURE = 0.8
# A slip of the pen turns one of these kinds of unit into the other: m³/s into m³, cm/s into cm.
_SLIPS = {"flow": ("volume", "speed", "area"), "speed": ("length", "flow"), "pressure": ("force", "line_load")}


def _fault(value: Value) -> Fault | None:
    head = value.named.head
    parameter = catalogue().parameters.get(head.name) if head else None
    is_named_beside_it = (
        value.is_in_a_table or value.name in value.clause.partition(value.written)[0][-len(value.name) - 6 :]
    )
    if (
        head is None
        or parameter is None
        or not is_named_beside_it
        or value.named.text[head.end :].strip("abcdefghijklmnopqrstuvwxyz′ ")
    ):
        return None
    about = {"name": value.title, "value": value.shown}
    wanted = min(parameter.dimensions) if len(parameter.dimensions) == 1 else ""
    if value.quantity.dimension in _SLIPS.get(wanted, ()) and not parameter.is_general:
        return Fault(Message.of("remark.wrong_unit", kind=Message.of(f"dimension.{wanted}"), **about), (value.quote,))
    things = value.said.things[-1:] or wording(value.structure).things[-1:]
    sizes = (own for names, own in catalogue().usual_sizes.items() if set(things) & set(names.split("|")))
    usual = next((own[head.name] for own in sizes if head.name in own), None)
    usual = usual or catalogue().usual_sizes["anything"].get(head.name)
    if not usual or not value.quantity.unit or usual.dimension != value.quantity.dimension or value.quantity.value <= 0:
        return None
    if value.quantity.ends[1] < usual.ends[0] or value.quantity.value > usual.ends[1]:
        return Fault(Message.of("remark.implausible", usual=usual, **about), (value.quote,))
    return None


def implausible_units(sheet: DataSheet) -> Iterator[Fault]:
    stated = (own for own in sheet.values if own.is_adopted and own.certainty >= _SURE and not own.base)
    yield from {fault.quotes: fault for fault in map(_fault, stated) if fault}.values()
