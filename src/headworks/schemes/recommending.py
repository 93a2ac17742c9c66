"""A ranking, with its reasons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from headworks.messages import Message
from headworks.schemes.case import Case
from headworks.schemes.comparison import Comparison, Exclusion, Match, Recommendation
from headworks.schemes.library import Library, terms_of
from headworks.schemes.project import Project
from headworks.schemes.ranking import LIMITS, Ranking
from headworks.schemes.similarity import SetIndex
from headworks.schemes.vocabulary import name_of
from headworks.text.folding import name_key
from headworks.text.quantities import decimal

_MOST_EXCLUDED = 20


def _matches(library: Library, case: Case, project: Project) -> Iterator[Match]:
    for dimension, wanted in project.sets.items():
        names = {library.called(name): name for name in terms_of(case, dimension)}
        fields = (dimension, "geology") if dimension == "environment" else (dimension,)
        sources = {value.text: value.source for name in fields for value in case.values.get(name, ())}
        sources |= {item.title: case.cited(item) for item in case.materials if dimension == "materials"}
        own = SetIndex(dimension, [names])
        for text in wanted:
            if project.measure == "paper":
                scores = {name_key(text): 1.0}
                score = float(name_key(text) in map(name_key, names))
            else:
                scores = {key: score for _, scored in reversed(own.wants(text)) for key, score in scored.items()}
                score = float(own.coverage([text])[0])
            found = max(
                (name for name in names if name_key(name) in scores), key=lambda n: scores[name_key(n)], default=None
            )
            yield Match(
                dimension, text, round(score, 4), found and names[found], sources[names[found]] if found else None
            )


def _cautions(library: Library, n: int, project: Project) -> Iterator[Message]:
    case, carbon = library.cases[n], library.carbon[n]
    for figure, key in LIMITS.items():
        if getattr(project, key) is not None and figure not in case.figures:
            yield Message.of("compare.unchecked", name=Message.of(f"case.{figure}"))
    if project.part and not case.key("part"):
        yield Message.of("compare.unchecked", name=Message.of("case.part"))
    if carbon.tco2e is None:
        yield Message.of("compare.no_quantities")
    elif not carbon.complete:
        names = list(dict.fromkeys(line.name for line in carbon.account.unmatched))
        yield Message.of("compare.incomplete", names=", ".join(names[:6]) + "…" * (len(names) > 6))
    if carbon.tco2e is not None and carbon.kg_m2 is None:
        yield Message.of("compare.no_area")


def _recommendation(library: Library, ranking: Ranking, n: int, project: Project) -> Recommendation:
    case, (account, tco2e, kg_m2, complete) = library.cases[n], library.carbon[n]
    is_stated, area = "carbon_tco2e" in case.figures, case.figures.get("deck_area_m2")
    return Recommendation(
        id=case.id,
        name=case.name,
        document=case.source.document,
        method=next(iter(case.names("method")), None),
        span_m=case.figures.get("span_m"),
        similarity=round(float(ranking.similarity[n]), 4),
        fit=round(float(ranking.fit[n]), 4),
        by_dimension={name: round(float(scores[n]), 4) for name, scores in ranking.by_dimension.items()},
        matches=tuple(_matches(library, case, project)),
        carbon_tco2e=tco2e,
        carbon_kg_m2=kg_m2,
        scaled_tco2e=kg_m2 * project.deck_area_m2 / 1000 if kg_m2 is not None and project.deck_area_m2 else None,
        by_stage_kg_m2={stage: own * 1000 / area for stage, own in account.by_stage.items()}
        if area and not is_stated
        else {},
        carbon_complete=complete,
        carbon_estimated=account.estimated and not is_stated,
        cap=None if not project.max_carbon_kg_m2 else "within" if complete and kg_m2 is not None else "unknown",
        duration_days=case.figures.get("duration_days"),
        closure_days=case.figures.get("closure_days"),
        cost_yuan=case.figures.get("cost_yuan"),
        risks=tuple(case.names("risks")),
        cautions=tuple(_cautions(library, n, project)),
        source=case.source,
        case=case,
        account=account,
    )


def _reason(obstacle: str, library: Library, n: int, project: Project) -> Message:
    case, carbon = library.cases[n], library.carbon[n]
    if obstacle == "part":
        return Message.of(
            "compare.other_part", found=name_of("parts", case.key("part")), wanted=name_of("parts", project.part)
        )
    if obstacle == "method":
        return Message.of("compare.excluded_method", name=name_of("methods", case.key("method")))
    if obstacle == "span":
        ends = {"low": f"{library.least_span[n]:g}", "high": f"{library.greatest_span[n]:g}".replace("inf", "∞")}
        return Message.of("compare.span_outside", span=decimal(project.span_m or Fraction(0)), **ends)
    if obstacle == "carbon":
        key = "compare.over_cap" if carbon.complete else "compare.already_over_cap"
        return Message.of(key, found=f"{library.kg_m2[n]:.1f}", limit=decimal(project.max_carbon_kg_m2 or Fraction(0)))
    found, limit = decimal(case.figures[obstacle]), decimal(getattr(project, LIMITS[obstacle]))
    return Message.of("compare.over_limit", name=Message.of(f"case.{obstacle}"), found=found, limit=limit)


def _least_carbon(shown: Sequence[Recommendation]) -> str | None:
    """Only if no other could be lower: an incomplete total can only grow, and an unknown one could be anything."""
    if len(shown) < 2 or any(own.carbon_kg_m2 is None for own in shown):
        return None
    least = min(shown, key=lambda own: (own.carbon_kg_m2, not own.carbon_complete))
    return least.name if least.carbon_complete else None


def recommend(library: Library, project: Project) -> Comparison:
    project = replace(project, sets={name: tuple(map(library.called, own)) for name, own in project.sets.items()})
    ranking = Ranking(library, project)
    shown = tuple(_recommendation(library, ranking, n, project) for n in ranking.order.tolist())
    barred = np.flatnonzero(np.any(list(ranking.obstacles.values()), axis=0))
    excluded = [
        Exclusion(
            library.cases[n].name,
            library.cases[n].source.document,
            round(float(ranking.fit[n]), 4),
            tuple(_reason(name, library, n, project) for name, mask in ranking.obstacles.items() if mask[n]),
            library.cases[n].source,
        )
        for n in barred[np.argsort(-ranking.fit[barred], kind="stable")][:_MOST_EXCLUDED].tolist()
    ]
    weighed = [own for own in shown if own.by_stage_kg_m2]
    cautions = [Message.of("compare.other_stages")] * (len({tuple(own.by_stage_kg_m2) for own in weighed}) > 1)
    cautions += [Message.of("compare.other_parts")] * (len({own.case.key("part") for own in weighed}) > 1)
    if (first := ranking.first_without_cap()) is not None:
        cautions.insert(0, Message.of("compare.cap_decides", name=library.cases[first].name))
    below = int(np.count_nonzero(np.delete(ranking.fit, barred) < project.threshold))
    sensitivity = ranking.sensitivity() if shown else None
    return Comparison(
        shown,
        tuple(excluded),
        len(barred),
        below,
        len(library.cases),
        _least_carbon(shown),
        sensitivity,
        tuple(cautions),
        project,
    )
