"""What judging one rule gives, before it is cited and put in order."""

from dataclasses import dataclass

from headworks.compliance.report.values import Value
from headworks.compliance.review import Verdict
from headworks.conditions.logic import Condition
from headworks.graph.model import Evidence
from headworks.messages import Message
from headworks.text.quantities import Quantity


@dataclass(frozen=True)
class Outcome:
    """`evidence` is the report's, the main one first. `value` and `limit` are what was compared, if anything was,
    and `used` the values that went into the limit. The least sure of them all has that `chance` of being meant.

    `failed` is how the comparison came out, even where an `open` condition keeps that from being the verdict.
    """

    verdict: Verdict
    reason: Message | None = None
    found: str = ""
    required: str = ""
    working: str = ""
    case: str = ""
    evidence: tuple[Evidence, ...] = ()
    value: Value | None = None
    limit: Quantity | None = None
    used: tuple[Value, ...] = ()
    chance: float = 1.0
    open: tuple[Condition, ...] = ()
    failed: bool = False
