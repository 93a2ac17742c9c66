"""On the real manuals, where HEADWORKS_SHARED names the folder that holds them."""

import html
import re
import zipfile
from decimal import Decimal

import pytest

from benchmarks import plan_accuracy
from headworks.workspace import Workspace


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("real") / "store") as workspace:
        workspace.ingest(shared / "data/manuals", processes=2)
        yield workspace


def test_nearly_every_row_is_used_and_the_rest_are_reported(real):
    documents = real.status().documents
    rows, used = sum(d.document.rows for d in documents), sum(d.document.rows_used for d in documents)
    reported = [n for d in documents for n in d.notices if n.message.key.startswith("notice.row_without")]
    assert (len(documents), used / rows >= 0.99, len(reported)) == (37, True, rows - used)


def test_every_quote_stands_in_its_manual(real, shared):
    texts = {}
    for path in (shared / "data/manuals").iterdir():
        with zipfile.ZipFile(path) as package:
            runs = re.findall(r"<w:t(?: [^>]*)?>([^<]*)", package.read("word/document.xml").decode())
        texts[path.name] = re.sub("[^一-鿿]", "", html.unescape("".join(runs)))
    quotes = {(r["source"]["document"], r["source"]["quote"]) for r in real.export() if r["type"] == "fact"}
    assert [q for document, q in quotes if q != document and re.sub("[^一-鿿]", "", q) not in texts[document]] == []


def test_the_inspector_s_note_gets_its_reach_its_risk_and_the_manual_s_measures(real):
    plan = real.plan("邓州K15+500堤脚冒浑水")
    assert (plan.work.chainage, plan.event, plan.risk_value) == ("K15+125～K16+140", "渗流破坏", Decimal("6.1"))
    assert (plan.measures[0].when, plan.measures[0].source.document) == ("渗流破坏 / 管涌", "02邓州管理处.docx")


@pytest.mark.parametrize("name", ["shared", "tuning-1", "tuning-2"])
def test_plans_meet_their_targets(real, shared, name):
    file = shared / "cases/plan.jsonl" if name == "shared" else plan_accuracy.NOTES / f"{name}.jsonl"
    figures = plan_accuracy.figures(real, file)
    targets = {"work": 0.95, "event": 0.95, "top five": 0.97, "whole plan": 0.9, "abstains": 0.9}
    assert {name: figures[name] for name, least in targets.items() if figures[name] < least} == {}
    assert figures["false all-clear"] == 0
