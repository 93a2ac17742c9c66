"""Drafts, confirming them, and packs. Every clause is fictional."""

import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headworks.compliance import forms
from headworks.compliance.packs import holds_a_sentence, read_pack
from headworks.workspace import HeadworksError, Workspace

NAME = "QL 7-2026 试验规范.md"
CLAUSES = """# 试验规范

1.0.1 消力池深度不应小于1.2m。

1.0.2 闸室抗滑安全系数不应小于125。

1.0.3 闸墩厚度不应小于0.9m。
"""
PACK = """standard = "QL 7"
edition = "2026"
checked_by = "person"

[[rule]]
clause = "1.0.1"
subject = "消力池"
property = "深度"
limit = "≥ 1.2 m"
when = ["土基"]
"""
SHIPPED = sorted(files("headworks.compliance").joinpath("data", "packs").iterdir(), key=str)


def shown(workspace, number):
    (clause,) = (own for own in workspace.rules().clauses if own.number == number)
    return [(entry.rule.sentence("zh"), entry.draft) for entry in clause.rules]


@pytest.fixture
def judged(workspace, tmp_path):
    def run(text, number, **options):
        (path := tmp_path / "report.md").write_text(text, encoding="utf-8")
        return [own for own in workspace.review(path, **options).findings if own.clause == number]

    return run


def test_a_draft_gives_no_verdict_and_shows_the_likely_passage_until_it_is_confirmed(standard, workspace, judged):
    standard(CLAUSES, NAME)
    report = "消力池深1.5m。\n\n闸室抗滑安全系数为1.31。"
    (draft,) = judged(report, "1.0.2")
    assert (draft.verdict, draft.draft, draft.required) == ("manual", True, "")
    assert "抗滑安全系数为1.31" in draft.source.quote
    workspace.confirm_rules("1.0.2", author="审查人")
    assert shown(workspace, "1.0.2") == [("闸室抗滑安全系数 ≥ 125", False)]
    workspace.unconfirm_rules("1.0.2")
    assert judged(report, "1.0.2") == [draft]


def test_a_confirmation_outlives_rereading_and_lapses_when_the_clause_changes(standard, workspace):
    standard(CLAUSES, NAME)
    workspace.confirm_rules("1.0.2", author="审查人")
    workspace.reread()
    assert [own.check and own.check.author for own in workspace.rules().clauses] == [None, "审查人", None]
    assert [own.check for own in standard(CLAUSES.replace("125", "130"), NAME).clauses] == [None] * 3
    assert [own.what.key for own in workspace.history().all()] == ["history.rules_confirmed"]


def test_a_clause_that_is_classed_as_the_builder_s_is_left_out_and_counted(standard, workspace, judged, tmp_path):
    standard(CLAUSES, NAME)
    workspace.confirm_rules("1.0.3", sort="builder")
    assert judged("闸墩厚度为0.5m。", "1.0.3") == []
    (caution,) = workspace.review(tmp_path / "report.md").cautions
    assert (caution.key, dict(caution.values)["builder"]) == ("review.left_out", "1")
    assert [own.verdict for own in judged("闸墩厚度为0.5m。", "1.0.3", all_clauses=True)] == ["fail"]


def test_a_corrected_rule_can_be_corrected_again_and_the_first_reading_stays_replaced(standard, workspace):
    standard(CLAUSES, NAME)
    for limit in ("≥ 1.25", "≥ 1.35"):
        (entry,) = workspace.rules().clauses[1].rules
        workspace.correct_rule({"clause": "1.0.2", "replaces": entry.id, **forms.fields_of(entry.rule), "limit": limit})
    assert shown(workspace, "1.0.2") == [("闸室抗滑安全系数 ≥ 1.35", False)]
    assert len(workspace.corrections().to_rules()) == 1


def test_conditions_that_nothing_can_meet_are_refused(standard, workspace):
    standard(CLAUSES, NAME)
    with pytest.raises(HeadworksError, match="No works can meet"):
        workspace.correct_rule({"clause": "1.0.1", "needs": "护坦", "when": ["级别 = 1级", "级别 = 2级"]})


def test_checked_rules_go_to_another_store_in_a_pack_that_has_no_sentence(standard, workspace, tmp_path):
    (entry,) = standard(CLAUSES, NAME).clauses[0].rules
    workspace.correct_rule({"clause": "1.0.1", "replaces": entry.id, **forms.fields_of(entry.rule), "when": "土基"})
    workspace.confirm_rules("1.0.3")
    workspace.export_pack(path := tmp_path / "pack.toml")
    pack = tomllib.loads(text := path.read_text(encoding="utf-8"))
    assert (pack["standard"], pack["edition"], pack["checked_by"]) == ("QL 7", "2026", "person")
    assert ([own["clause"] for own in pack["rule"]], "不应" in text) == (["1.0.1", "1.0.3"], False)
    with Workspace(tmp_path / "other.db") as other:
        assert other.import_pack(path).key == "pack.waiting"
        other.ingest(tmp_path / NAME, "standard")
        assert shown(other, "1.0.1") == [("当 土基：消力池深度 ≥ 1.2 m", False)]
        assert [own.check and own.check.pack for own in other.rules().clauses] == ["QL 7-2026", None, "QL 7-2026"]
        other.remove_pack("ql7-2026")
        assert shown(other, "1.0.1") == [("消力池深度 ≥ 1.2 m", False)]
    with pytest.raises(HeadworksError):
        workspace.export_pack(path)


def test_a_pack_does_not_apply_where_the_user_s_copy_has_other_numbers(standard, workspace):
    standard(CLAUSES.replace("1.2m", "1.4m"), NAME)
    assert workspace.add_pack(PACK).key == "pack.partly_applied"
    assert shown(workspace, "1.0.1") == [("消力池深度 ≥ 1.4 m", False)]
    assert workspace.rules().clauses[0].not_in_pack == ("1.2", "1.4")


def test_a_pack_does_not_apply_to_another_edition(standard, workspace):
    standard(CLAUSES, NAME.replace("2026", "2019"))
    assert workspace.add_pack(PACK).key == "pack.waiting"
    assert shown(workspace, "1.0.1") == [("消力池深度 ≥ 1.2 m", False)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('checked_by = "person"', "", "no rule pack"),
        ("≥ 1.2 m", "够深", "Clause 1.0.1: The limit “够深”"),
        ("when =", "wen =", "“wen” is not known"),
        ('clause = "1.0.1"', "", "The clause"),
        ("[[rule]]", "[[rule", "Not valid TOML"),
    ],
)
def test_a_faulty_pack_names_its_fault_and_is_not_kept(standard, workspace, old, new, cause):
    standard(CLAUSES, NAME)
    with pytest.raises(HeadworksError, match=cause):
        workspace.add_pack(PACK.replace(old, new))
    assert workspace.packs() == []


def test_nothing_is_exported_before_something_is_checked(standard, workspace):
    standard(CLAUSES, NAME)
    with pytest.raises(HeadworksError, match="nothing to export"):
        workspace.pack()


LIMITS = ["≥ 0.5 m", "= 2～3%", "≥ C30", "≤ 1:2.5", "≤ 1/4 × 底宽", "≤ 死水位 − 2.5 m", "≥ 0.002 × 梁宽 × 梁高"]
LIMITS += ["≥ 作用水头 ÷ 允许比降", "≤ 150 mm 或 15 × 箍筋直径", "≥ 设计水位 + 安全加高 0.8 m", "≤ 4 × d85"]
LEAVES = [
    "级别 ≤ 2级",
    "跨径 > 100 m",
    "地震烈度 = 8度",
    "岩基",
    "构件 = “墩身、台身”",
    "基本组合 〔完建、正常蓄水位〕",
]
CONDITIONS = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.one_of(
        st.builds("非 ({})".format, inner), st.builds("({}) {} ({})".format, inner, st.sampled_from("或且"), inner)
    ),
    max_leaves=5,
)


@given(st.sampled_from(LIMITS), st.lists(CONDITIONS, max_size=2))
def test_the_fields_of_a_rule_read_back_as_that_rule(limit, when):
    rule = forms.rule_from({"subject": "闸墩", "limit": limit, "when": when})
    fields = forms.fields_of(rule)
    assert (fields["limit"], forms.rule_from(fields)) == (limit, rule)


@pytest.mark.parametrize("file", SHIPPED, ids=lambda own: own.name)
def test_a_shipped_pack_is_sound_is_marked_model_checked_and_holds_no_sentence(file):
    pack = read_pack(file.read_text(encoding="utf-8"))
    assert (pack.checked_by, f"{pack.name}.toml".replace(" ", "")) == ("model", file.name)
    assert len(pack.clauses) > 50
    assert [entry["clause"] for entry in pack.entries if holds_a_sentence(entry)] == []


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("≥设计洪水位+0.5m", "≥ 设计洪水位 + 0.5 m"),
        ("＜＝死水位－2m", "≤ 死水位 − 2 m"),
        ("≧作用水头/允许比降", "≥ 作用水头 ÷ 允许比降"),
        ("≥1.5*池长", "≥ 1.5 × 池长"),
        ("≥设计水位与安全加高之和", "≥ 设计水位 + 安全加高"),
    ],
)
def test_a_limit_may_be_typed_without_spaces(typed, printed):
    assert forms.fields_of(forms.rule_from({"property": "高程", "limit": typed}))["limit"] == printed


@pytest.mark.parametrize("typed", ["≥ 5 m 且 ≤ 8 m", "≥ 5 m, ≤ 8 m", "\u200b", "≥", "≥ 水头 ÷ 0"])
def test_what_is_not_one_limit_is_refused(typed):
    with pytest.raises(HeadworksError):
        forms.rule_from({"property": "宽度", "limit": typed})


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("级别 ≦ 4级", ["级别 ≤ 4级"]),
        ("30 m < 坝高 ≤ 70 m", ["坝高 > 30 m", "坝高 ≤ 70 m"]),
        ("坝高 > 30 m or 级别 = 1级", ["坝高 > 30 m 或 级别 = 1级"]),
        ("坝高 > 30 m，级别 = 1级", ["坝高 > 30 m", "级别 = 1级"]),
        ("严寒地区 = False", ["非 严寒地区"]),
    ],
)
def test_a_condition_may_be_typed_in_the_usual_ways(typed, printed):
    assert forms.fields_of(forms.rule_from({"needs": "护坦", "when": typed}))["when"] == printed


@pytest.mark.parametrize("clause", ["消力池深度不应小于1.5m，底板厚度不应小于1.2m。", "消力池深度不应小于1.2cm。"])
def test_a_pack_does_not_apply_to_a_clause_that_has_its_figure_but_says_something_else(standard, workspace, clause):
    standard(f"1.0.1 {clause}", NAME)
    assert workspace.add_pack(PACK).key == "pack.partly_applied"


def test_neither_a_pack_nor_a_confirmation_takes_a_mandatory_clause_out_of_a_review(standard, workspace):
    standard(CLAUSES.replace("\n\n", "\n\n其中，第1.0.1、1.0.3条为强制性条文。\n\n", 1), NAME)
    workspace.add_pack(PACK + 'sort = "definition"\n')
    workspace.confirm_rules("1.0.3", sort="builder")
    first, _, third = workspace.rules().clauses
    assert [(own.sort, own.rules[0].rule.severity) for own in (first, third)] == [("design", "mandatory")] * 2


def test_a_rule_that_was_corrected_away_comes_back_as_a_draft_and_not_as_confirmed(standard, workspace):
    (entry,) = standard(CLAUSES, NAME).clauses[0].rules
    workspace.correct_rule({"clause": "1.0.1", "replaces": entry.id, **forms.fields_of(entry.rule), "limit": "≥ 2 m"})
    workspace.confirm_rules("1.0.1")
    workspace.correct_rule({"clause": "1.0.1", "restore": True})
    assert shown(workspace, "1.0.1") == [("消力池深度 ≥ 1.2 m", True)]


def test_a_rule_that_is_added_to_a_clause_brings_it_back_into_the_review(standard, workspace):
    standard(CLAUSES, NAME)
    workspace.confirm_rules("1.0.3", sort="method")
    workspace.correct_rule({"clause": "1.0.3", "needs": "门槽"})
    assert workspace.rules().clauses[2].sort == "design"


def test_a_correction_to_a_pack_s_rule_still_replaces_its_like_once_the_pack_is_gone(standard, workspace):
    standard(CLAUSES, NAME)
    workspace.add_pack(PACK)
    (entry,) = workspace.rules().clauses[0].rules
    workspace.correct_rule({"clause": "1.0.1", "replaces": entry.id, **forms.fields_of(entry.rule), "limit": "≥ 2 m"})
    workspace.remove_pack("QL 7-2026")
    assert shown(workspace, "1.0.1") == [("当 土基：消力池深度 ≥ 2 m", False)]
