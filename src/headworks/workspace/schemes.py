"""Bridge schemes: the library, and recommendations from it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from headworks.graph.store import Store
from headworks.messages import HeadworksError
from headworks.workspace import bridges
from headworks.workspace.editions import cautions_on_editions
from headworks.workspace.topic import AnyPath, Loaded, Topic

if TYPE_CHECKING:
    from headworks.schemes.carbon.factors import Factors
    from headworks.schemes.comparison import Comparison
    from headworks.schemes.library import Library, Shelf


class Schemes(Topic):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._library: Loaded[Library] = Loaded()

    def _factors(self, path: AnyPath | None, region: str | None, year: int | None) -> "Factors":
        from headworks.workspace.bills import Bills

        return bridges.factors_from(path, region, year, Bills(self._store).emission_factors())

    def shelf(
        self,
        name: str | None = None,
        *,
        factors: AnyPath | None = None,
        region: str | None = None,
        year: int | None = None,
    ) -> "Shelf":
        """Every scheme with its carbon; or the one with this id, or this text in its name or its file's."""
        from headworks.schemes.case import load_cases
        from headworks.schemes.library import Shelf, carbon_of

        book = self._factors(factors, region, year)
        with self._store.reading():
            cases, cautions = load_cases(self._graph), cautions_on_editions(self._store, ["scheme"])
        chosen = cases if name is None else [bridges.find(cases, name)]
        return Shelf(tuple((case, carbon_of(case, book)) for case in chosen), name is not None, tuple(cautions))

    def recommend(
        self,
        project: AnyPath | Mapping[str, Any],
        *,
        factors: AnyPath | None = None,
        region: str | None = None,
        year: int | None = None,
    ) -> "Comparison":
        """The schemes that fit a project: a file, or a mapping of the same keys. The options override its own."""
        from headworks.schemes.case import load_cases
        from headworks.schemes.library import Library
        from headworks.schemes.recommending import recommend

        described = bridges.project_of(project)
        book = self._factors(factors or described.factors, region or described.region, year or described.year)

        def load() -> Library:
            if not (cases := load_cases(self._graph)):
                raise HeadworksError("error.no_schemes")
            return Library(cases, book, self._graph.synonyms("machinery", "building_material"))

        with self._store.reading():
            library = self._library.get((self._store.state(), book.identity), load)
            editions = cautions_on_editions(self._store, ["scheme"])
        made = recommend(library, described)
        return replace(made, cautions=(*made.cautions, *book.remarks, *editions))
