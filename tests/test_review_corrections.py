"""What a reviewer does to a kept review: its profiles, numbers, misreadings, standards and files."""

import json
from pathlib import Path

import pytest

from headworks.workspace import HeadworksError, Workspace

DAMS = (
    "# 土坝设计规范\n\n1.0.1 2级坝的坝顶宽度不应小于8m，3级坝的坝顶宽度不应小于6m。\n\n"
    "1.0.2 岩基上的心墙厚度不应小于3m。\n\n1.0.3 护坡应设置排水孔。"
)
BRIDGES = "# 公路桥梁设计规范\n\n1.0.1 桥面宽度不应小于7m。"
REPORT = (
    "# 青山水库初步设计报告\n\n## 1 主坝\n\n主坝为2级建筑物，坝顶宽7m，心墙厚2.5m。主坝护坡设排水孔。\n\n"
    "## 2 副坝\n\n副坝为3级建筑物，坝顶宽7m。副坝护坡不设排水孔。\n\n"
    "## 3 其他\n\n| 名称 | 数值 |\n|---|---|\n| 甲项（m） | 8.5 |"
)


@pytest.fixture
def reviews(workspace, standard):
    standard(DAMS)
    return workspace.reviews()


@pytest.fixture
def report(reviews):
    return reviews.add("报告.md", REPORT.encode())


def verdicts(review, clause):
    return {
        own.structure: own.verdict
        for own in review.findings
        if own.clause == clause and own.verdict != "not_applicable"
    }


def finding(review, clause, structure):
    return next(own for own in review.findings if (own.clause, own.structure) == (clause, structure) and own.found)


def test_each_structure_is_judged_by_its_own_grade_and_its_own_features(reviews, report):
    made = reviews.review(report)
    assert verdicts(made, "1.0.1") == {"主坝": "fail", "副坝": "pass"}
    assert verdicts(made, "1.0.3") == {"主坝": "pass", "副坝": "fail"}
    assert [(own.name, own.works) for own in made.structures] == [("主坝", "dam"), ("副坝", "dam")]


def test_a_profile_has_one_field_for_conditions_that_exclude_each_other(reviews, report):
    profile = {
        own.name: (own.value, own.options[:2]) for own in reviews.review(report).conditions if own.structure == "主坝"
    }
    assert profile == {"级别": ("2级", ("1级", "2级")), "地基": (None, ("土基", "岩基"))}


def test_a_confirmed_profile_changes_its_own_structure_alone_and_lapses_with_a_later_change(reviews, report):
    reviews.confirm_profile(report, "主坝", {"级别": "3级", "地基": None}, author="李工")
    made = reviews.review(report)
    assert (verdicts(made, "1.0.1"), made.given) == ({"主坝": "pass", "副坝": "pass"}, {"主坝/级别": "3级"})
    assert [(own.structure, own.author) for own in made.confirmed] == [("主坝", "李工")]
    reviews.set_condition(report, "地基", "岩基")
    assert reviews.review(report).confirmed == ()


@pytest.mark.parametrize(("first", "second", "verdict"), [("土基", "岩基", "fail"), ("岩基", "土基", None)])
def test_a_second_answer_in_one_field_replaces_the_first_also_after_a_restart(
    reviews, report, tmp_path, first, second, verdict
):
    reviews.set_condition(report, first, "是")
    reviews.set_condition(report, second, "是")
    with Workspace(tmp_path / "store.db") as again:
        both = [verdicts(own.review(report), "1.0.2").get("主坝") for own in (reviews, again.reviews())]
    assert (both, reviews.conditions(report)) == ([verdict, verdict], {second: True})


def test_conditions_that_contradict_each_other_are_refused(review):
    with pytest.raises(HeadworksError, match="土基"):
        review(DAMS, REPORT, 岩基=True, 土基=True)


def test_a_number_that_is_pointed_at_replaces_the_value_until_it_is_taken_back(reviews, report):
    (passage, *_) = reviews.passages(report, "甲项")
    (number,) = [key for _, key in passage.pieces if key]
    name = finding(reviews.review(report), "1.0.1", "主坝").rule.measure()
    reviews.point(report, number, name, structure="主坝", author="李工")
    made = reviews.review(report)
    assert (finding(made, "1.0.1", "主坝").working, finding(made, "1.0.1", "副坝").found) == ("8.5 m ≥ 8 m", "7 m")
    assert [(own.value, own.given_by) for own in made.values if own.given_by] == [("8.5 m", "李工")]
    reviews.point(report, number, None)
    assert verdicts(reviews.review(report), "1.0.1")["主坝"] == "fail"


@pytest.mark.parametrize(("number", "structure"), [("0-99-0-0-0", ""), ("x", ""), ("", "东坝")])
def test_a_number_or_a_structure_that_the_report_lacks_is_refused(reviews, report, number, structure):
    with pytest.raises(HeadworksError):
        reviews.point(report, number or reviews.review(report).values[0].number, "坝顶宽度", structure=structure)


def test_a_finding_that_was_misread_is_left_to_a_person_and_never_passes(reviews, report):
    failure = finding(reviews.review(report), "1.0.1", "主坝")
    reviews.mark_misread(report, failure.id, author="李工")
    made = reviews.review(report)
    assert (verdicts(made, "1.0.1")["主坝"], made.counts["fail"], failure.id in made.to_check) == ("manual", 1, True)
    reviews.unmark_misread(report, failure.id)
    assert reviews.review(report).counts["fail"] == 2


def test_label_exports_what_reviewers_pointed_at_and_marked(reviews, report, workspace, headworks):
    failure = finding(reviews.review(report), "1.0.1", "副坝")
    reviews.mark_misread(report, finding(reviews.review(report), "1.0.3", "副坝").id)
    reviews.point(report, failure.number, "马道宽度", structure="副坝", standing="existing")
    assert headworks("--store", "store.db", "label", "reports", "-o", "a.jsonl").status == 0
    examples = [json.loads(line) for line in Path("a.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [(own["text"][start:end], label) for own in examples for start, end, label in own["label"]] == [
        ("7m", "existing|副坝|马道宽度|"),
        ("副坝护坡不设排水孔", "misread|排水孔"),
    ]
    assert all(own.what.text("en") for own in workspace.history().all())


def test_a_kept_review_keeps_its_standards_until_others_are_chosen(reviews, report, standard, workspace):
    before = reviews.review(report)
    standard("# 土坝补充规定\n\n2.0.1 坝顶宽度不应小于9m。", "补充.md")
    assert reviews.review(report).findings == before.findings
    reviews.choose_standards(report, [own.document.id for own in workspace.documents()])
    assert len(reviews.review(report).standards) == 2
    workspace.remove("补充.md")
    assert [own.key for own in reviews.review(report).cautions] == ["review.standard_removed"]


@pytest.mark.parametrize(("cites", "count"), [("", 1), ("\n\n依据《公路桥梁设计规范》。", 2)])
def test_a_standard_for_other_works_is_proposed_only_if_the_report_cites_it(reviews, standard, cites, count):
    standard(BRIDGES, "桥.md")
    assert len(reviews.standards(reviews.add("报告.md", (REPORT + cites).encode()))) == count


def test_a_bridge_s_flood_level_is_not_set_against_a_sluice_s_crest(review):
    made = review(
        "# 水闸设计规范\n\n1.0.1 闸顶高程不应低于设计洪水位加0.5m。",
        "## 1 节制闸\n\n节制闸闸顶高程12.0m，闸室长20m。\n\n## 2 公路桥\n\n公路桥设计洪水位13.0m。",
    )
    assert [(own.structure, own.verdict in ("missing", "manual")) for own in made.findings] == [("节制闸", True)]


def test_a_further_file_is_reviewed_with_its_report_and_removed_with_it(reviews, report):
    part = reviews.add_file(report, "计算书.md", "主坝坝基为岩基。\n\n副坝坝顶宽6m。".encode())
    made = reviews.review(report)
    assert (made.files, verdicts(made, "1.0.2")["主坝"]) == (("报告.md", "计算书.md"), "fail")
    assert [{own.document for own in (remark.source, *remark.sources)} for remark in made.remarks] == [set(made.files)]
    assert ([own.id for own in reviews.all()], reviews.file_ids(report)) == ([report], [report, part])
    reviews.remove(report)
    assert reviews.all() == []


def test_what_the_report_lacks_is_kept_apart_from_what_was_not_found(review):
    clause = "1.0.1 消力池底板厚度不应小于0.5m。"
    (lacking,) = review(clause, "闸室长20m。").findings
    (unread,) = review(clause, "消力池底板厚度与闸室底板相同。").findings
    assert (lacking.verdict, lacking.source) == ("missing", None)
    assert (unread.verdict, unread.reason.key, unread.source.quote) == (
        "manual",
        "review.not_found",
        "消力池底板厚度与闸室底板相同",
    )
