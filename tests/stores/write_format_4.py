"""Writes format-4.db.xz, a store with every kind of decision, and format-4.json, with what it answered.

Run it only with the code of the released commit 312db8e, since its files stand for the stores that users have:

    PYTHONPATH=CHECKOUT/src python -m tests.stores.write_format_4

The documents, the people, the password and the token are all fictional.
"""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from headworks import examples
from headworks.graph.model import Fact
from headworks.workspace import Workspace
from headworks.workspace.outcomes import Upload
from tests.stores.answers import answers

PASSWORD = "only-for-tests"
SIGNED = {"author": "工程师甲", "reason": "现场复核"}


def fact_of(workspace: Workspace, entity: str, relation: str, target: str) -> Fact:
    """Returns the entity's one fact whose object's name holds `target`."""
    (fact,) = (own for own in workspace.show(entity).facts if own.relation == relation and target in own.object.name)
    return fact


def curate_the_graph(workspace: Workspace) -> None:
    workspace.alias("芦花河渡槽", "老龙槽", **SIGNED)
    corrections = workspace.corrections()
    (criterion,) = (hit for hit in workspace.search("5000人以上") if hit.kind == "criterion")
    for entity, relation, old, new in (
        ("芦花河渡槽", "has_value", "8.1", "12"),
        ("卡阻", "controlled_by", "立即停机", "立即停机，放下检修门。"),
        ("鹤鸣沟节制闸", "has_event", "无法动作", "启闭机失灵"),
        (criterion.id, "triggered_by", "5000人以上", "需转移群众1100人以上"),
    ):
        corrections.change(fact_of(workspace, entity, relation, old).id, new, **SIGNED)
    rescue = fact_of(workspace, "车辆坠渠", "controlled_by", "先救人")
    corrections.add("车辆坠渠", "controlled_by", "通知下游水厂暂停取水。", within=rescue.scope, **SIGNED)
    corrections.reject(fact_of(workspace, "车辆坠渠", "has_factor", "护栏缺损").id, **SIGNED)
    workspace.fusion().accept("渠坡失稳", "边坡塌滑", **SIGNED)
    workspace.fusion().reject("槽墩冲刷破坏", "槽墩冲刷", **SIGNED)


def correct_the_rules(workspace: Workspace) -> None:
    first_rule = {clause.number: clause.rules[0].id for clause in workspace.rules().clauses}
    thickness = {"subject": "消力池底板", "property": "厚度", "limit": "≥ 0.8 m", "when": "级别 ≤ 3级"}
    length = {"subject": "海漫", "property": "长度", "limit": "≥ 2倍消力池长度"}
    workspace.correct_rule({"clause": "2.0.1", "replaces": first_rule["2.0.1"], **thickness, **SIGNED})
    workspace.correct_rule({"clause": "1.0.4", "replaces": "all", **length, **SIGNED})
    workspace.correct_rule({"clause": "2.0.5", "subject": "闸室", "needs": "检修门槽", **SIGNED})
    workspace.correct_rule({"clause": "2.0.2", "replaces": first_rule["2.0.2"], **SIGNED})


def keep_a_report_and_a_bill(workspace: Workspace) -> None:
    reviews, bills, author = workspace.reviews(), workspace.bills(), SIGNED["author"]
    report = reviews.add("设计报告.md", examples.report("zh").read_bytes(), author=author)
    reviews.set_condition(report, "严寒地区", "是", author=author)
    (failure,) = (finding for finding in reviews.review(report).findings if finding.clause == "1.0.2")
    reviews.accept(report, failure.id, author=author, reason="闸顶另设防浪墙")
    bills.add("材料表.csv", examples.bill("zh").read_bytes(), author=author)
    bills.enter_factor("钢绞线", "2500", "t", source="虚构的产品声明", author=author)


def check_labels(workspace: Workspace) -> None:
    for task in ("patrol", "clauses", "schemes"):
        example = next(own for own in workspace.label(task) if len(own.tags) > 1)
        workspace.check_labels(task, example._replace(tags=example.tags[:1]), author=SIGNED["author"])


def write(store: Path, folder: Path) -> None:
    with Workspace(store) as workspace:
        # An upload, unlike a path, leaves no trace of where the file was.
        workspace.ingest([Upload(path.name, path) for path in sorted(examples.documents("zh").iterdir())])
        curate_the_graph(workspace)
        correct_the_rules(workspace)
        keep_a_report_and_a_bill(workspace)
        check_labels(workspace)
        workspace.accounts().add("工程师甲", PASSWORD, "editor")
        token = workspace.accounts().token("patrol-app")
        record = {"commit": "312db8e", "password": PASSWORD, "token": token, "answers": answers(workspace)}
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if connection.execute("PRAGMA user_version").fetchone() != (4,):
            raise SystemExit("This code does not write format 4. Run the script with that of commit 312db8e.")
    (folder / "format-4.db.xz").write_bytes(lzma.compress(store.read_bytes()))
    (folder / "format-4.json").write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        write(Path(scratch, "store.db"), Path(__file__).parent)
