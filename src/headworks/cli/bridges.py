"""`schemes` and `carbon`."""

from headworks import workspace as api
from headworks.cli.context import Call, write
from headworks.cli.output import check_output, present
from headworks.reports.saving import save_case
from headworks.workspace.bridges import factors_named_by


def carbon(call: Call) -> None:
    options = call.options
    entered = []
    if call.store.exists():
        with call.open() as workspace:
            check_output(call, workspace, "Account")
            entered = workspace.bills().emission_factors()
    check_output(call, None, "Account", options.quantities, options.factors)
    made = api.carbon(
        options.quantities,
        factors=options.factors,
        region=options.region,
        year=options.year,
        column=options.column,
        sheets=options.sheet,
        entered=entered,
    )
    present(call, made)
    if not call.as_json:
        from headworks.reports.account_report import headline

        # A long account has scrolled its own total away.
        write(headline(made, call.language))


def _adopt(call: Call) -> None:
    output = call.options.output
    with call.open() as workspace:
        ((case, _),) = workspace.schemes(call.options.scheme).cases
    save_case(case, output, call.language)
    if call.as_json:
        call.print_json({"written": str(output)})
    write(call.say("cli.written", path=output), call.say("cli.adopted", path=output), aside=call.as_json)


def schemes(call: Call) -> None:
    options = call.options
    if options.action == "adopt":
        _adopt(call)
        return
    counting = {name: getattr(options, name) for name in ("factors", "region", "year")}
    with call.open() as workspace:
        if options.action == "recommend":
            check_output(
                call, workspace, "Comparison", options.project, options.factors, factors_named_by(options.project)
            )
            present(call, workspace.recommend(options.project, **counting))
        else:
            check_output(call, workspace, "Shelf", options.factors)
            present(call, workspace.schemes(options.scheme, **counting))
