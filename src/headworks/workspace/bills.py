"""Bills of quantities that are kept, and the emission factors that people have entered."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from headworks.documents.model import Document, Locator, Table
from headworks.documents.outline import plain_cells
from headworks.documents.respelling import Respelt
from headworks.graph.keeping import KeptFile
from headworks.graph.model import Decision, content_id
from headworks.messages import HeadworksError, Message, in_file
from headworks.schemes.amounts import unit_of
from headworks.schemes.carbon.account import Account
from headworks.schemes.carbon.factor_table import read_factors
from headworks.schemes.carbon.factors import EmissionFactor, Factors, regions
from headworks.text.folding import name_key
from headworks.workspace import bridges
from headworks.workspace.readings import document_of, keep
from headworks.workspace.topic import Topic

__all__ = ["Bills", "EnteredFactor", "regions"]
_FACTOR = "factor"
# A bill that is refused for these is kept, since a column or a sheet can still be chosen.
_OPEN_QUESTIONS = ("error.several_quantities", "error.several_sheets", "error.measurement_sheet")


@dataclass(frozen=True)
class EnteredFactor:
    """`kgco2e` is as it was typed, for one `per`. `source` says where the figure comes from."""

    id: str
    name: str
    kgco2e: str
    per: str
    source: str
    author: str
    made_at: str


def _factor(name: str, kgco2e: str, per: str, source: str) -> EmissionFactor:
    """Read as a row of a user's table would be."""
    rows = [("名称", "排放因子", "单位", "备注"), (name, kgco2e, f"kgCO2e/{per}", source)]
    try:
        (factor,), _ = read_factors(
            Respelt(Document("", (Table(tuple(plain_cells(rows)), Locator()),)), are_amounts=True).document, ""
        )
    except (HeadworksError, ValueError) as error:
        raise HeadworksError("error.entered_factor", name=Message.of("field.kgco2e"), value=kgco2e) from error
    return replace(factor, cell=None)


class Bills(Topic):
    def all(self) -> list[KeptFile]:
        with self._store.reading():
            return self._store.files.all("bill")

    def check(self, name: str, content: bytes) -> None:
        """Refuse a bill that has no quantities."""
        with in_file(name):
            try:
                bridges.account_of(document_of(self._store, name, content), content, Factors())
            except HeadworksError as error:
                if error.message.key not in _OPEN_QUESTIONS:
                    raise

    def add(self, name: str, content: bytes, *, author: str = "") -> str:
        """Keep a bill, if it has quantities. Returns its id."""
        self.check(name, content)
        return keep(self._store, name, content, "bill", author)

    def remove(self, bill: str) -> None:
        self._store.files.remove(bill, "bill")

    def account(
        self,
        bill: str,
        *,
        region: str | None = None,
        year: int | None = None,
        column: str | None = None,
        sheets: Sequence[str] = (),
    ) -> Account:
        with self._store.reading():
            name, content = self._store.files.get(bill, "bill")
        book = bridges.factors_from(None, region, year, self.emission_factors())
        return bridges.account_of(document_of(self._store, name, content), content, book, column, sheets)

    def factors(self) -> list[EnteredFactor]:
        with self._store.reading():
            entered = self._store.graph.decisions(_FACTOR)
        found = (EnteredFactor(d.subject, *json.loads(d.value), d.reason, d.author, d.made_at) for d in entered)  # type: ignore[call-arg]
        return sorted(found, key=lambda own: own.name)

    def emission_factors(self) -> list[EmissionFactor]:
        return [_factor(own.name, own.kgco2e, own.per, own.source) for own in self.factors()]

    def enter_factor(self, name: str, kgco2e: str, per: str, *, source: str, author: str = "") -> None:
        """For every bill and scheme of the store. It replaces one of that name and kind of unit."""
        for label, text in (("name", name), ("kgco2e", kgco2e), ("per", per), ("source", source)):
            if not text.strip():
                raise HeadworksError("error.empty_field", name=Message.of(f"field.{label}"))
        if not unit_of(per):
            raise HeadworksError("error.factor_per", name=Message.of("field.per"), value=per)
        factor = _factor(name, kgco2e, per, source)
        bridges.check_are_not_negative([factor])
        unit = unit_of(factor.per)
        assert unit is not None
        key, value = content_id(name_key(name), unit.dimension), json.dumps([name, kgco2e, per], ensure_ascii=False)
        self._store.decisions.replace(_FACTOR, [key], [Decision(_FACTOR, key, value, author, source)])

    def remove_factor(self, factor: str) -> None:
        self._store.decisions.replace(_FACTOR, [factor], [])
