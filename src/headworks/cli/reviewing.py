"""`rules` and `review`."""

from pathlib import Path

from headworks.cli.context import Call, write
from headworks.cli.output import check_output, present
from headworks.workspace import read_conditions


def rules(call: Call) -> None:
    options = call.options
    with call.open() as workspace:
        check_output(call, workspace, "Rulebook", options.correct)
        if options.correct:
            write(
                call.say("cli.corrected", count=workspace.correct_rules(options.correct, options.standard)), aside=True
            )
        present(call, workspace.rules(options.standard))


def review(call: Call) -> int:
    report: Path = call.options.report
    file: Path | None = call.options.conditions
    with call.open() as workspace:
        check_output(call, workspace, "Review", report, file)
        made = workspace.review(
            report, standard=call.options.standard, conditions=read_conditions(file) if file else {}
        )
    present(call, made)
    if not call.as_json:
        from headworks.reports.review_report import headline, summary

        # A long review has scrolled its own summary away.
        cautions = (own.text(call.language) for own in made.cautions)
        write(headline(made, call.language), summary(made, call.language), *cautions)
    return int(made.counts["fail"] > 0)
