"""A model's scores as a report; and a training's, which is its model's card, with the plot of its loss."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from headworks.learning.card import Epoch, Trial
from headworks.learning.scoring import Evaluation, Score
from headworks.messages import Language, say
from headworks.reports.model import Content, Fields, Grid, Report, Section, Sentence, Text

if TYPE_CHECKING:
    from headworks.workspace.teaching import Training

_WIDTH, _HEIGHT, _MARGIN = 640, 320, 48


def _row(*cells: object) -> tuple[Content, ...]:
    return tuple((Text(f"{cell:.3f}" if isinstance(cell, float) else str(cell)),) for cell in cells)


def _settings(settings: Mapping[str, object]) -> str:
    return " ".join(f"{name}={value}" for name, value in settings.items() if value is not None)


def _scores(evaluation: Evaluation, language: Language) -> Iterator[Section]:
    headers = tuple(say(f"train.{name}", language) for name in ("label", "precision", "recall", "f1", "support"))
    for unit in ("relation", "span", "character")[not evaluation.relation :]:
        scores: dict[str, Score] = {
            **getattr(evaluation, f"{unit}_by_label"),
            say("train.all", language): getattr(evaluation, unit),
        }
        rows = tuple(_row(label, own.precision, own.recall, own.f1, own.support) for label, own in scores.items())
        yield Section(say(f"train.by_{unit}", language), (Grid(headers, (2, 1, 1, 1, 1), rows),))
    confusion = evaluation.confusion
    rows = tuple(_row(label, *counts.values()) for label, counts in confusion.items())
    yield Section(say("train.confusion", language), (Grid(("", *confusion), (1,) * (len(confusion) + 1), rows),))


def _trials(trials: Sequence[Trial], language: Language) -> Iterator[Section]:
    headers = tuple(say(f"train.{name}", language) for name in ("settings", "mean", "folds"))
    rows = tuple(
        _row(_settings(trial.changes) or "—", trial.mean, " ".join(f"{score:.3f}" for score in trial.scores))
        for trial in sorted(trials, key=lambda trial: -trial.mean)
    )
    yield from [Section(say("train.trials", language), (Grid(headers, (2, 1, 2), rows),))] * bool(rows)


def evaluation_report(evaluation: Evaluation, language: Language) -> Report:
    return Report(
        language, say("train.evaluation", language), "", "clear", tuple(_scores(evaluation, language)), (), ""
    )


def training_report(training: "Training", language: Language) -> Report:
    card = training.card
    facts = {"settings": _settings(card.settings), "hardware": card.hardware, "folder": training.folder}
    facts["examples"] = " / ".join(map(str, card.examples.values()))
    fields = Fields(tuple((say(f"train.{name}", language), (Text(value),)) for name, value in facts.items()))
    verdict = Sentence(training.verdict.text(language), not training.adopted)
    sections = (
        *_trials(card.trials, language),
        *_scores(training.evaluation, language),
        Section(say("train.model", language), (fields, verdict)),
    )
    title = say("train.card", language, task=card.task, language=card.language)
    return Report(
        language, title, "", "clear" if training.adopted else "ask", sections, (), say("train.footer", language)
    )


def loss_plot(history: Sequence[Epoch], language: Language) -> str:
    """As SVG: the loss against the left axis, and the tuning F1 against the right."""
    left, right, top, bottom = _MARGIN, _WIDTH - _MARGIN, _MARGIN, _HEIGHT - _MARGIN
    xs = [left + (right - left) * (n + 0.5) / len(history) for n in range(len(history))]
    parts = [f'<path d="M{left} {top}V{bottom}H{right}V{top}" fill="none" stroke="#888"/>']
    parts += [
        f'<text x="{x:.0f}" y="{bottom + 18}">{n + 1}</text>' for n, x in enumerate(xs) if not n % (len(xs) // 20 + 1)
    ]
    parts.append(f'<text x="{_WIDTH // 2}" y="{_HEIGHT - 8}">{say("train.epoch", language)}</text>')
    for name, colour, edge in (("loss", "#b3261e", left - 22), ("f1", "#14407a", right + 22)):
        values = [getattr(epoch, name) for epoch in history]
        most = 1 if name == "f1" else max(values) or 1
        points = [(x, bottom - (bottom - top) * value / most) for x, value in zip(xs, values, strict=True)]
        line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        parts += [f'<g fill="{colour}"><polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>']
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>' for x, y in points]
        parts += [
            f'<text x="{edge}" y="{bottom + 4 - (bottom - top) * n // 4}">{most * n / 4:.2f}</text>' for n in range(5)
        ]
        parts += [f'<text x="{edge}" y="{top - 16}">{say(f"train.{name}", language)}</text></g>']
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" {style}>{"".join(parts)}</svg>\n'
