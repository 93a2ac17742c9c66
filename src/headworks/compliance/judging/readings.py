"""What a data sheet says of each of its structures. It outlives a review, so that a correction is quick."""

from collections.abc import Sequence
from functools import cache, cached_property

from headworks.compliance.judging.facts import Reading
from headworks.compliance.judging.passages import Passages
from headworks.compliance.judging.scope import Scope
from headworks.compliance.sheet.data_sheet import DataSheet
from headworks.compliance.sheet.entries import Value


class Readings:
    def __init__(self, sheet: DataSheet) -> None:
        self.sheet, self.of = sheet, cache(self._of)

    def _of(self, structure: str, host: str | None = None) -> Reading:
        return Reading(Scope(self.sheet, structure, None if host is None else self.of(host, None).scope, self._all))

    def _all(self) -> list[Scope]:
        return [self.of(name, None).scope for name in ("", *self.sheet.structures)]

    def corrected(self, structure: str, host: str | None, pointed: Sequence[Value]) -> Reading:
        """`pointed` are the values that people have pointed at."""
        return self.of(structure, host).with_values(pointed) if pointed else self.of(structure, host)

    @cached_property
    def passages(self) -> Passages:
        return Passages(self.sheet)
