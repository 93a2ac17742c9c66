"""Merges, corrections, defects and backups."""

import json
import sqlite3
import tempfile
import threading
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headworks import examples
from headworks.graph.model import StoredModel
from headworks.graph.names import Named, bar, spelling
from headworks.workspace import HeadworksError, Workspace, restore
from headworks.workspace.topic import open_store

MANUAL = (examples.documents("zh") / "青岚管理处风险手册.md").read_text(encoding="utf-8")
LEAK, WHO = "芦花河渡槽槽身漏水", {"author": "值班员", "reason": "复核"}


@pytest.fixture
def manual(workspace, tmp_path):
    """Ingests the example manual, with each of some texts replaced by the next."""

    def ingest(*changes, name="手册.md"):
        text = MANUAL
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        assert workspace.ingest(path)[0].cause is None

    return ingest


def fact_id(workspace, subject, relation):
    return next(fact.id for fact in workspace.show(subject).facts if fact.relation == relation)


def with_a_row(row):
    return "| 杏坪东公路桥<br>", f"{row}\n| 杏坪东公路桥<br>"


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("1号闸", "2号闸", "number"),
        ("C30混凝土", "C40混凝土", "number"),
        ("雾山(一)隧洞", "雾山(二)隧洞", "number"),
        ("Q345B钢板", "Q345D钢板", "number"),
        ("1.5m钢管", "15m钢管", "number"),
        ("左岸滑坡", "右岸滑坡", "direction"),
        ("上游冲刷", "冲刷", "direction"),
        ("无法开启", "无法关闭", "opposite"),
        ("排水不畅", "排水畅", "opposite"),
        ("gate fails to open", "gate fails to close", "opposite"),
        ("upstream scour", "downstream scour", "direction"),
        ("过流能力下降", "过流能力减小", ""),
        ("渗流破坏", "渗透破坏", ""),
    ],
)
def test_names_that_differ_by_a_number_a_direction_or_an_opposite_are_barred(first, second, cause):
    pair = Named("a", "event", first), Named("b", "event", second)
    assert bar(*pair) == bar(*pair[::-1]) == cause
    assert spelling(first) != spelling(second)


@pytest.mark.parametrize(
    ("office", "chainage", "cause"),
    [
        ("o", "K5+200", ""),
        ("o", "", ""),
        ("o", "K9+200", "place"),
        ("o", "K5+100～K6+000", "place"),
        ("p", "K5+200", "place"),
    ],
)
def test_works_of_one_name_at_different_places_are_barred(office, chainage, cause):
    assert bar(Named("a", "work", "渡槽", "o", "K5+100～K5+420"), Named("b", "work", "渡槽", office, chainage)) == cause


def test_spellings_merge_unasked_until_someone_parts_them(workspace, manual):
    manual("坡顶堆载 | 1-4", "粘土开裂 | 1-4", "下游闸门误关 | 1-5", "黏土（开裂） | 1-5")
    assert workspace.show("粘土开裂").entity == workspace.show("黏土（开裂）").entity
    before = workspace.status().entities["factor"]
    workspace.fusion().reject("粘土开裂", "黏土（开裂）")
    assert workspace.show("粘土开裂").entity != workspace.show("黏土（开裂）").entity
    assert workspace.status().entities["factor"] == before + 1


def test_a_proposal_is_accepted_outlives_an_edit_and_is_undone_exactly(workspace, manual):
    row = with_a_row("| 芦花河渡槽工程 | K5+200 | 6.0 | 槽身裂缝 | 温度应力 | / |")
    manual(*row)
    fusion, graph, note = workspace.fusion(), list(workspace.export()), "芦花河渡槽工程槽墩被冲刷"
    (proposal,) = fusion.proposals("work")
    assert {proposal.first.entity.name, proposal.second.entity.name} == {"芦花河渡槽", "芦花河渡槽工程"}
    assert not workspace.plan(note, work="芦花河渡槽工程").event_listed
    fusion.accept(proposal.first.entity.id[:8], proposal.second.entity.id)
    manual(*row, "每月比对", "每周比对")
    assert [workspace.plan(text).risk_value for text in (note, "芦花河渡槽槽身裂缝")] == [Decimal("8.1"), 6]
    assert (fusion.proposals("work"), len(workspace.search("芦花河渡槽工程"))) == ([], 2)
    manual(*row)
    fusion.undo("芦花河渡槽", "芦花河渡槽工程")
    assert list(workspace.export()) == graph


def test_a_barred_pair_is_refused_even_through_a_third_name(workspace, manual):
    manual("| 卡阻 | 门槽", "| 无法开启 | 门槽", "| 车辆坠渠 | 护栏", "| 无法关闭 | 护栏")
    workspace.fusion().accept("无法开启", "无法动作")
    with pytest.raises(HeadworksError, match="opposite"):
        workspace.fusion().accept("无法动作", "无法关闭")


def test_decisions_train_the_ranker(workspace, manual):
    things = ("闸墩", "翼墙", "护坦", "铺盖", "底板", "胸墙", "岸墙", "排架", "桥台", "支座", "栏杆", "门槽")
    manual(
        *with_a_row(
            "\n".join(f"| | | | 卡阻 | {thing}混凝土{word} | / |" for thing in things for word in ("破坏", "破损"))
        )
    )

    def last():
        (own,) = (
            p for p in workspace.fusion().proposals() if {p.first.expanded[:2], p.second.expanded[:2]} == {"门槽"}
        )
        return own.score

    before = last()
    workspace.fusion().reject("闸墩混凝土破坏", "闸墩混凝土破损")
    assert last() < before
    for thing in things[1:-1]:
        workspace.fusion().reject(f"{thing}混凝土破坏", f"{thing}混凝土破损")
    assert not [own for own in workspace.fusion().proposals() if "门槽混凝土" in own.first.expanded]


def test_a_merged_event_has_its_other_names_measures_in_its_own_office_only(workspace, manual):
    manual("| 无法动作 | 供电中断", "| 蛙鸣失调 | 供电中断")
    manual("青岚管理处", "白沙管理处", "转为现地操作", "别处的办法", name="other.md")
    workspace.fusion().accept("蛙鸣失调", "无法动作")
    plan = workspace.plan("青岚管理处芦花河节制闸无法动作")
    assert (plan.event, [measure.text[:6] for measure in plan.measures]) == ("蛙鸣失调", ["转为现地操作"])
    assert plan.factors[0].prevention[0].text == "备用电源每月带负荷试一次。"


def test_merged_machinery_is_matched_in_a_recommendation(workspace, tmp_path):
    scheme = (examples.documents("zh") / "芦花河大桥顶推方案.md").read_text(encoding="utf-8")
    (tmp_path / "a.md").write_text(scheme.replace("龙门吊", "铁牛机"), encoding="utf-8")
    (tmp_path / "b.md").write_text(scheme.replace("龙门吊", "巨灵车"), encoding="utf-8")
    workspace.ingest([tmp_path / "a.md", tmp_path / "b.md"])

    def fitting():
        return [own.document for own in workspace.recommend({"machinery": ["巨灵车"]}).recommendations]

    assert fitting() == ["b.md"]
    workspace.fusion().accept(
        *(h.id for n in ("铁牛机", "巨灵车") for h in workspace.search(n) if h.kind == "machinery")
    )
    assert fitting() == ["a.md", "b.md"]


def test_a_changed_value_brings_its_level_and_outlives_rereading_editing_and_removing(workspace, manual):
    manual()
    workspace.corrections().change(fact_id(workspace, "芦花河渡槽", "has_value"), "１２.0", **WHO)
    steps = (
        workspace.reread,
        lambda: manual("## 2 风险等级", "新增一段。\n\n## 2 等级"),
        lambda: (workspace.remove("手册.md"), manual()),
    )
    for step in steps:
        step()
        plan = workspace.plan(LEAK)
        assert (plan.risk_value, plan.risk_level) == (12, "III")
        assert plan.risk_value_source.locator.text("en").endswith("corrected by 值班员: 复核")


def test_a_correction_whose_fact_is_gone_is_reported_and_changes_nothing(workspace, manual, headworks, tmp_path):
    manual()
    workspace.corrections().change(fact_id(workspace, "芦花河渡槽", "has_value"), "12", **WHO)
    (tmp_path / "手册.md").write_text(MANUAL.replace("| 8.1 |", "| 7.5 |"), encoding="utf-8")
    assert (
        "1 correction(s) no longer apply" in headworks("--store", "store.db", "--lang", "en", "ingest", "手册.md").err
    )
    assert workspace.plan(LEAK).risk_value == Decimal("7.5")
    (stale,) = workspace.status().stale_corrections
    assert (stale.old, stale.new, stale.author, stale.made_at[:2]) == (
        ("芦花河渡槽", "8.1"),
        ("芦花河渡槽", "12"),
        "值班员",
        "20",
    )


def test_a_correction_stays_with_its_own_of_two_files_of_one_name(workspace, manual):
    manual(name="a/手册.md")
    (measure,) = (f for f in workspace.show("槽身渗漏").facts if f.relation == "controlled_by")
    manual("青岚管理处", "白沙管理处", name="b/手册.md")
    workspace.corrections().change(measure.id, "先停水。", **WHO)
    manual("每月比对", "每周比对", name="a/手册.md")
    assert [workspace.plan(office + LEAK).measures[0].text[:4] for office in ("青岚", "白沙")] == [
        "先停水。",
        "在漏点下",
    ]


def test_an_added_measure_mends_a_defect(workspace, manual):
    manual(*with_a_row("| 鹤鸣泵站 | K20+100 | 6.0 | 蛙鸣失调 | 温度应力 | 9-9 |"))
    assert [defect.kind for defect in workspace.status().defects] == ["dangling", "no_measure"]
    workspace.corrections().add("蛙鸣失调", "控制措施", "请人来听。", **WHO)
    workspace.corrections().add("温度应力", "prevented_by", "遮阳。", **WHO)
    plan = workspace.plan("鹤鸣泵站蛙鸣失调")
    assert (plan.measures[0].text, plan.factors[0].prevention[0].text) == ("请人来听。", "遮阳。")
    assert [defect.kind for defect in workspace.status().defects] == ["dangling"]


def test_a_subject_in_several_statements_needs_within(workspace, manual):
    manual()
    with pytest.raises(HeadworksError, match="--within"):
        workspace.corrections().add("槽身渗漏", "has_factor", "冻融", **WHO)
    workspace.corrections().add("槽身渗漏", "has_factor", "冻融", within="芦花河渡槽", **WHO)
    assert [factor.name for factor in workspace.plan(LEAK).factors] == ["止水老化", "冻融"]


def test_two_values_for_one_event_are_a_contradiction_until_one_is_rejected(workspace, manual):
    manual(*with_a_row("| 芦花河渡槽 | K5+100～K5+420 | 6.0 | 槽身渗漏 | 止水老化 | 2-2 |"))
    (defect,) = workspace.status().defects
    assert (defect.kind, "8.1 / 6" in defect.message.text("en")) == ("contradiction", True)
    workspace.corrections().reject(defect.facts[1], **WHO)
    assert workspace.status().defects == ()


def test_what_the_answers_could_not_follow_is_refused(workspace, manual):
    manual()
    with pytest.raises(HeadworksError, match="is a number"):
        workspace.corrections().change(fact_id(workspace, "芦花河渡槽", "has_value"), "高", **WHO)
    with pytest.raises(HeadworksError, match="Edit the document"):
        workspace.corrections().reject(fact_id(workspace, "芦花河渡槽", "belongs_to"), **WHO)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    with Workspace(path := tmp_path_factory.mktemp("whole") / "store.db") as opened:
        opened.ingest(examples.documents("zh"))
        return path, list(opened.export())


@settings(max_examples=15)
@given(st.data())
def test_any_corrections_leave_the_questions_answerable_and_are_undone_exactly(whole, data):
    path, graph = whole
    with tempfile.TemporaryDirectory() as folder:
        restore(path, Path(folder, "a.db"))
        with Workspace(Path(folder, "a.db")) as workspace:
            corrections, by_relation, renamed = workspace.corrections(), {}, set()
            for fact in (own for own in graph if own["type"] == "fact"):
                by_relation.setdefault(fact["relation"], []).append(fact)
            for fact in (data.draw(st.sampled_from(own)) for own in by_relation.values()):
                name = {"has_value": "20", "has_level": "IV"}.get(fact["relation"], "别的")
                within = {"within": fact["scope"], **WHO}
                ends = (name, fact["relation"], fact["object"]) if fact["relation"] == "considered_in" else None
                actions = {
                    corrections.reject: ((fact["id"],), WHO),
                    corrections.change: ((fact["id"], name), WHO),
                    corrections.add: (ends or (fact["subject"], fact["relation"], name), within),
                }
                action, (arguments, named) = list(actions.items())[data.draw(st.integers(0, 2))]
                try:
                    assert action(*arguments, **named).applies
                except HeadworksError as error:
                    # What is read from words goes with them, and a level goes with its value.
                    is_gone = fact["relation"] in ("needs_equipment", "needs_material", "measures", "has_level")
                    excused = {"error.no_fact": is_gone, "error.no_statement": fact["subject"] in renamed}
                    assert error.message.key.startswith("error.cannot_") or excused.get(error.message.key)
                else:
                    renamed |= {fact["object"]} if action == corrections.change else set()
            assert workspace.plan(LEAK).work.name == "芦花河渡槽"
            assert workspace.plan("K15+500堤脚冒浑水").work
            workspace.respond("青岚渠堤决口，死亡3人")
            workspace.recommend({"span_m": 60, "environment": ["通航"]})
            assert workspace.status().stale_corrections == ()
            assert len(corrections.all()) > 15
            for own in corrections.all():
                corrections.undo(own.id)
            assert list(workspace.export()) == graph


def test_the_commands_show_a_facts_id_and_record_who_and_why(headworks):
    headworks("ingest", examples.documents("zh"))
    (fact,) = (own for own in headworks("show", "芦花河渡槽", "--json").json["facts"] if own["relation"] == "has_value")
    assert fact["id"] in headworks("show", "芦花河渡槽").out
    assert headworks("correct", "change", fact["id"], "12").status == 2
    assert "8.1  ⇒" in headworks("correct", "change", fact["id"], "12", "--reason", "复核", "--by", "甲").out
    assert "人工更正（甲: 复核）" in headworks("plan", LEAK).out
    headworks("fuse", "accept", "渠坡失稳", "边坡塌滑")
    assert "边坡塌滑" in headworks("fuse", "list").out
    assert headworks("fuse", "accept", "杏坪东公路桥", "杏坪西公路桥", "--json").json["error"]["code"] == "never_merged"
    assert {json.loads(line).get("action") for line in headworks("export").out.splitlines()} >= {"same", "correct-fact"}


def test_a_backup_carries_corrections_and_models_and_is_restored_under_an_open_store(workspace, manual, tmp_path):
    manual()
    workspace.corrections().change(fact_id(workspace, "芦花河渡槽", "has_value"), "12", **WHO)
    with closing(open_store(tmp_path / "store.db")) as store:
        store.put_model(StoredModel("m", "clauses", "zh"), "{}", b"weights")
        workspace.back_up(tmp_path / "backup")
        workspace.remove("手册.md")
        store.remove_models("clauses")
        kept = restore(tmp_path / "backup", tmp_path / "store.db")
        assert (workspace.plan(LEAK).risk_value, store.model("m")) == (12, b"weights")
    with Workspace(kept) as before:
        assert before.status().documents == ()
    with pytest.raises(HeadworksError, match="exists"):
        workspace.back_up(tmp_path / "backup")


def test_a_backup_made_during_a_write_has_none_of_it(workspace, manual, tmp_path):
    manual()
    with closing(sqlite3.connect(tmp_path / "store.db", isolation_level=None)) as writer:
        writer.executescript("BEGIN IMMEDIATE; DELETE FROM facts")
        (thread := threading.Thread(target=workspace.back_up, args=[tmp_path / "backup"])).start()
        thread.join()
    with Workspace(tmp_path / "backup") as copy:
        assert list(copy.export()) == list(workspace.export())


@pytest.mark.parametrize("damage", [lambda _: b"", lambda _: b"words " * 99, lambda whole: whole[: len(whole) // 2]])
def test_a_damaged_backup_is_refused_and_the_store_untouched(workspace, manual, tmp_path, damage):
    manual()
    workspace.back_up(path := tmp_path / "backup")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(HeadworksError, match="backup"):
        restore(path, tmp_path / "store.db")
    assert workspace.plan(LEAK).status == "ok"
