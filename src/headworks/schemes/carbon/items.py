"""One line of a bill, apart from the table that it stood in."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from headworks.graph.model import Evidence
from headworks.schemes.amounts import unit_of
from headworks.schemes.carbon.materials import Material, identify


@dataclass(frozen=True)
class Item:
    """All but the quantity is as written, so that what cannot be read is reported when the line is counted.

    `per_shift` pairs a kind of energy with its amount. `doubt` is the code of a reason not to count the line.
    """

    name: str
    quantity: Fraction | None
    unit: str
    evidence: Evidence = field(compare=False)
    spec: str = ""
    headings: tuple[str, ...] = ()
    uses: str = ""
    distance: str = ""
    vehicle: str = ""
    density: str = ""
    per_shift: tuple[tuple[str, str], ...] = ()
    only_hauled: bool = False
    doubt: str = ""

    @property
    def dimension(self) -> str:
        unit = unit_of(self.unit)
        return unit.dimension if unit else ""

    @property
    def material(self) -> Material | None:
        return identify(self.name, self.spec, self.headings, self.dimension)

    @property
    def title(self) -> str:
        """The name, with a short specification or else the grade."""
        material = self.material
        detail = self.spec if len(self.spec) <= 24 and "\n" not in self.spec else ""
        grade = material.grade if material and material.grade.lower() not in f"{self.name}{detail}".lower() else ""
        return " ".join(dict.fromkeys(filter(None, (self.name, detail * (detail not in self.name), grade))))

    def attributes(self) -> dict[str, Any]:
        """As a fact of the graph holds it."""
        kept = {name: value for name, value in vars(self).items() if value and name != "evidence"}
        return kept | ({} if self.quantity is None else {"quantity": str(self.quantity)})

    @classmethod
    def from_attributes(cls, attributes: dict[str, Any], evidence: Evidence) -> "Item":
        quantity = Fraction(attributes["quantity"]) if "quantity" in attributes else None
        lists = {
            "headings": tuple(attributes.get("headings", ())),
            "per_shift": tuple(map(tuple, attributes.get("per_shift", ()))),
        }
        given: dict[str, Any] = {"unit": "", **attributes, **lists, "quantity": quantity, "evidence": evidence}
        return cls(**given)
