"""What a store answers through the public library, as plain data.

The script that writes a released store asks this of the released code, and the tests ask it of the present code.
"""

import json
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from headworks.workspace import Workspace

# Each note's plan depends on the decision that it is filed under.
NOTES = {
    "an alias and a changed risk value": "老龙槽槽身渗漏",
    "a changed measure": "芦花河节制闸闸门卡阻",
    "an added measure and a rejected factor": "杏坪东公路桥车辆坠渠",
    "an accepted merge": "青岚K9+000边坡塌滑",
}
# This meets level II as the plan was written, and level I by a changed criterion.
INCIDENT = "连降暴雨，青岚渠沿线已转移群众1200人"


def _fields(records: Iterable[Any], *names: str) -> list[dict[str, Any]]:
    """The order is fixed here, because the library's may rest on the second in which a record was made."""
    return sorted(({name: getattr(record, name) for name in names} for record in records), key=str)


def _files(workspace: Workspace, files: Iterable[Any]) -> dict[str, dict[str, str]]:
    return {file.name: {"id": file.id, "sha256": sha256(workspace.file(file.id)[1]).hexdigest()} for file in files}


def _plan(workspace: Workspace, note: str) -> dict[str, Any]:
    plan = workspace.plan(note)
    return {
        "work": plan.work and plan.work.name,
        "event": plan.event,
        "value": str(plan.risk_value),
        "level": plan.risk_level,
        "factors": [factor.name for factor in plan.factors],
        "measures": [measure.text for measure in plan.measures],
    }


def _review(workspace: Workspace, report: str) -> dict[str, Any]:
    reviews = workspace.reviews()
    findings = [
        [finding.clause, finding.verdict, finding.working, finding.departure and vars(finding.departure)]
        for finding in reviews.review(report).findings
    ]
    return {"conditions": reviews.conditions(report), "findings": findings}


def _bill(workspace: Workspace, bill: str) -> dict[str, Any]:
    account = workspace.bills().account(bill)
    return {"complete": account.complete, "total_tco2e": f"{float(account.total_tco2e):.3f}"}


def _corrected_clauses(workspace: Workspace) -> dict[str, Any]:
    return {
        clause.number: {
            "rules": [[entry.rule.sentence("zh"), entry.corrected] for entry in clause.rules],
            "replaced": clause.replaced,
            "stale": clause.stale,
        }
        for clause in workspace.rules().clauses
        if clause.replaced or clause.stale or any(entry.corrected for entry in clause.rules)
    }


def answers(workspace: Workspace) -> dict[str, Any]:
    """Returns them by topic, as they are once written to JSON and read back."""
    documents = [status.document for status in workspace.documents()]
    reports, bills = workspace.reviews().all(), workspace.bills().all()
    signature = "author", "reason", "made_at"
    found = {
        "documents": _files(workspace, documents),
        "kinds": {document.name: document.kind for document in documents},
        "kept files": _files(workspace, [*reports, *bills]),
        "decisions": sorted((record for record in workspace.export() if record["type"] == "decision"), key=str),
        "corrections": _fields(
            workspace.corrections().all(), "id", "action", "document", "relation", "old", "new", "applies", *signature
        ),
        "merges": sorted(
            [merge.action, merge.first.name, merge.second.name, merge.in_force, merge.author, merge.reason]
            for merge in workspace.fusion().verdicts()
        ),
        "factors": _fields(workspace.bills().factors(), "id", "name", "kgco2e", "per", "source", "author", "made_at"),
        "accounts": _fields(workspace.accounts().all(), "name", "role", "kind"),
        "checked labels": {
            task: _fields(workspace.checked_labels(task), "text", "tags", "group")
            for task in ("patrol", "clauses", "schemes")
        },
        "plans": {decision: _plan(workspace, note) for decision, note in NOTES.items()},
        "responses": [[plan.title, plan.level] for plan in workspace.respond(INCIDENT).plans],
        "rules": _corrected_clauses(workspace),
        "reviews": {report.name: _review(workspace, report.id) for report in reports},
        "bills": {bill.name: _bill(workspace, bill.id) for bill in bills},
    }
    return dict(json.loads(json.dumps(found)))
