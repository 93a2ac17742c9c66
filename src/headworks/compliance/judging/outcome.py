"""What judging one rule gives, before it is cited and put in order."""

from dataclasses import dataclass

from headworks.compliance.review import Verdict
from headworks.compliance.sheet.entries import Entry, Quote, Value
from headworks.conditions.logic import Condition
from headworks.messages import Message
from headworks.text.quantities import Quantity


@dataclass(frozen=True)
class Outcome:
    """`quotes` are the report's, the main one first. It rests on an `entry`, if any. `limit` is what that was
    compared with, and `used` the values that went into the limit. The least sure of them all has that `fit`.

    `failed` is how the comparison came out, even where an `open` condition or a poor fit keeps that from being the
    verdict. It `is_silent` if nothing on the matter was read, and `is_shaky` if a condition holds only somewhere.
    It `is_far_fetched` if there is more than one doubt about its failing.
    """

    verdict: Verdict
    reason: Message | None = None
    found: str = ""
    required: str = ""
    working: str = ""
    quotes: tuple[Quote, ...] = ()
    entry: Entry | None = None
    limit: Quantity | None = None
    used: tuple[Value, ...] = ()
    fit: float = 1.0
    open: tuple[Condition, ...] = ()
    failed: bool = False
    is_silent: bool = False
    is_shaky: bool = False
    is_far_fetched: bool = False
    structure: str = ""

    @property
    def value(self) -> Value | None:
        return self.entry if isinstance(self.entry, Value) else None
